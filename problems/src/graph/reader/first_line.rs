//! The first line of an edge list with no header, which may look like an edge and be none.

use statewalk::cli::{InputError, Span};

use super::layout::cells;
use super::records::SPACES;

/// The most rows that are asked what the list is like.
const JUDGED: usize = 100;
const ARROWS: [&str; 10] = ["->", "-->", "<-", "<->", "=>", "--", "-", ">", "→", "↔"];

/// `first` and the lines below it, but for comments and blank ones.
fn rows(first: Span<'_>) -> impl Iterator<Item = Span<'_>> + Clone {
    first.onward().split('\n').filter(|row| {
        let text = row.trim().as_str();
        !(text.is_empty()
            || text.starts_with(['#', '%'])
            || text.starts_with("//")
            || text.starts_with("```"))
    })
}

/// The first edge, past a contest's line `n m`, `n m start` or `n m start goal`.
pub(super) fn pass_counts(first: Span<'_>, delimiter: char) -> Result<Span<'_>, InputError> {
    let figures: Result<Vec<usize>, _> = cells(first, delimiter).into_iter().map(str::parse).collect();
    let Ok(figures @ (&[nodes, edges] | &[nodes, edges, _] | &[nodes, edges, _, _])) = figures.as_deref()
    else {
        return Ok(first);
    };
    let rows = rows(first).skip(1);
    let Some(row) = rows.clone().next().filter(|_| edges > 0) else { return Ok(first) };
    let has_its_nodes = rows.clone().take(edges.min(JUDGED)).all(|row| {
        cells(row, delimiter).iter().take(2).all(|id| id.parse().is_ok_and(|id: usize| id <= nodes))
    });
    if !has_its_nodes && figures.len() > 2 {
        return Ok(first);
    }
    let found = rows.clone().take(edges.saturating_add(2)).count();
    let width = cells(row, delimiter).iter().take_while(|cell| !cell.starts_with('#')).count();
    if width == figures.len() || width < 2 {
        // A query may follow the edges.
        if found == edges || has_its_nodes && found - 1 == edges {
            first.note("this line is read as an edge; if it counts the nodes and edges, put # before it");
        }
        return Ok(first);
    }
    if found == edges {
        first.note(match figures.len() {
            2 => "this line is read as the numbers of nodes and of edges",
            _ => "this line is read as the numbers of nodes and of edges, and the rest of it is not used; --from and --to name the ends",
        });
        return Ok(row);
    }
    match rows.clone().nth(edges) {
        _ if !has_its_nodes => Ok(first),
        Some(extra) => {
            let error = extra
                .trim()
                .error(format_args!("this line is past the {edges} edges that the first line counts"));
            Err(error.hint("if it is a query, take it out, and give its ends as --from and --to"))
        }
        None => Err(first.error(format_args!("this line seems to count {edges} edges, but {found} follow"))),
    }
}

/// pandas numbers the columns that have no names, and writes that as a header.
pub(super) fn note_column_numbers(first: Span<'_>, delimiter: char) {
    if cells(first, delimiter).iter().enumerate().all(|(column, cell)| cell.parse() == Ok(column)) {
        first.note("this line is read as an edge; if it numbers the columns, as pandas does, take it out");
    }
}

/// An arrow between the ends would be read as a node, or as part of one.
pub(super) fn refuse_arrow(first: Span<'_>) -> Result<(), InputError> {
    let arrow = match cells(first, SPACES)[..] {
        [_, arrow, _, ..] if ARROWS.contains(&arrow) => arrow,
        [ends, ..] if ends.contains("->") => ends,
        _ => return Ok(()),
    };
    let error = first.locate(arrow).error("an edge list has no arrows or dashes between the ends");
    Err(error.hint("write each edge as source target weight; --undirected makes edges lead both ways"))
}

/// Whether there are four columns and the last holds Unix times, as in SNAP's CSV files.
pub(super) fn ends_in_times(first: Span<'_>, delimiter: char) -> bool {
    // From 1989 to 2039.
    let is_time = |cell: &str| cell.parse().is_ok_and(|time: f64| (6e8..2.2e9).contains(&time));
    rows(first).take(JUDGED).all(|row| matches!(cells(row, delimiter)[..], [_, _, _, last] if is_time(last)))
}
