//! How an edge list is laid out: what splits its fields, and where its titles, header and edges are.

use statewalk::cli::{InputError, Source, Span};

use super::numbers::{is_digits, is_number};
use super::records::{SPACES, split_outside};
use super::settings::Settings;

const DELIMITERS: [char; 3] = [',', ';', '\t'];
const MAX_TITLES: usize = 100;

/// What a header may call the two ends, in small letters and without `_` or spaces.
const ENDS: [[&str; 2]; 11] = [
    ["source", "target"],
    ["from", "to"],
    ["u", "v"],
    ["src", "dst"],
    ["source", "destination"],
    ["origin", "destination"],
    ["node1", "node2"],
    ["fromnodeid", "tonodeid"],
    ["fromnode", "tonode"],
    ["fromid", "toid"],
    ["sourceid", "targetid"],
];

/// How the files of other forms begin, which would else pass for edge lists.
const OTHER_FORMS: [(&str, &str); 7] = [
    ("%%MatrixMarket", "Matrix Market"),
    ("*Vertices", "Pajek"),
    ("graph [", "GML"),
    ("graph {", "DOT"),
    ("digraph ", "DOT"),
    ("strict digraph", "DOT"),
    ("nodedef>", "GDF"),
];

pub(super) struct Layout<'s> {
    pub(super) delimiter: char,
    pub(super) titles: Vec<Span<'s>>,
    /// The header, or else the first edge.
    pub(super) first: Span<'s>,
    pub(super) has_header: bool,
    /// Each row begins with a label that the header has no name for.
    pub(super) has_index: bool,
}

pub(super) fn plain_name(name: &str) -> String {
    let name = name.trim().trim_matches('"').to_lowercase();
    // Databases add columns such as `_source` beside the user's own.
    if name.starts_with('_') || name.ends_with('_') { name } else { name.replace(['_', ' '], "") }
}

/// The names that these columns have for the two ends, if they are a header.
pub(super) fn ends(columns: &[&str]) -> Option<[&'static str; 2]> {
    let names: Vec<_> = columns.iter().map(|name| plain_name(name)).collect();
    // Nodes may well be called source and target.
    let is_edge = columns.iter().any(|name| name.trim().trim_matches('"').parse::<f64>().is_ok());
    ENDS.into_iter().find(|ends| !is_edge && ends.iter().all(|end| names.iter().any(|name| name == end)))
}

pub(super) fn cells(line: Span<'_>, delimiter: char) -> Vec<&str> {
    let cells = split_outside(line.trim(), delimiter).map(|cell| cell.trim().as_str());
    cells
        .filter(|cell| !cell.is_empty())
        .take_while(|cell| delimiter != SPACES || *cell != "#")
        .take(1000)
        .collect()
}

/// Whether this is a header that no other form of file could be meant by.
pub(super) fn is_header(line: Span<'_>) -> bool {
    DELIMITERS.into_iter().any(|delimiter| ends(&cells(line, delimiter)) == Some(ENDS[0]))
}

/// `#1` could be a node, so a mark alone does not make a comment.
fn is_remark(line: Span<'_>) -> bool {
    let text = line.trim().as_str();
    let is_marked = text.starts_with(['#', '%']) || text.starts_with("//") || text.starts_with("```");
    let body = line.trim().slice(text.len() - text.trim_start_matches(['#', '%', '/']).len()..);
    let is_header = |&delimiter: &char| ends(&cells(body, delimiter)).is_some();
    is_marked
        && (body.as_str().starts_with(' ') || !text.contains(DELIMITERS) || DELIMITERS.iter().any(is_header))
        || text.starts_with("sep=") && text.len() <= 5
}

fn commonest_delimiter(line: Span<'_>) -> Option<char> {
    let count = |&delimiter: &char| split_outside(line.trim(), delimiter).count();
    DELIMITERS.into_iter().max_by_key(count).filter(|delimiter| count(delimiter) > 1)
}

/// Whether spaces split this line, though it may have a decimal comma or a comment with commas.
fn is_spaced(line: Span<'_>) -> bool {
    let words = cells(line, SPACES);
    let has_dictionary = words.last().is_some_and(|word| word.starts_with('{'));
    let has_tabs = line.trim().as_str().contains('\t');
    let is_split =
        |word: &str| [',', ';', '|'].iter().any(|&mark| split_outside(line.locate(word), mark).count() > 1);
    words.len() >= 2
        && (has_dictionary || !has_tabs)
        && words.iter().enumerate().all(|(at, word)| !is_split(word) || at >= 2 && is_number(word))
}

impl<'s> Layout<'s> {
    pub(super) fn find(source: &'s Source, settings: &Settings<'_>) -> Result<Self, InputError> {
        let lines = source.span().split('\n').filter(|line| !line.trim().is_empty());
        let sample: Vec<_> = lines.clone().filter(|&line| !is_remark(line)).take(MAX_TITLES + 2).collect();
        let found = find_header(&sample, settings).map(|found| (found, true));
        if found.is_none() {
            refuse_other_forms(lines.clone())?;
        }
        let indexed = found.is_none().then(|| find_indexed(&sample)).flatten();
        let Some(((first, delimiter), has_header)) = found
            .or(indexed.map(|(first, has_header)| ((first, SPACES), has_header)))
            .or_else(|| Some((find_comma_edge(&sample, settings).or_else(|| find_edge(&sample))?, false)))
        else {
            let line = source.lines_where(|_| true)?.require("a graph")?;
            return Err(line.expected("an edge list, node-link JSON, GraphML or DIMACS"));
        };
        let titles: Vec<_> = lines.take_while(|line| line.range().start < first.range().start).collect();
        if has_header && let Some(edge) = titles.iter().find(|&&line| is_like_an_edge(line, first, delimiter))
        {
            return Err(edge.error("this looks like an edge, but it stands above the header"));
        }
        // KONECT may put a tab before the time, and spaces between the other fields.
        let is_konect =
            |title: &Span<'_>| matches!(cells(*title, SPACES)[..], ["%", "sym" | "asym" | "bip", _]);
        let is_mixed = delimiter == '\t'
            && titles.iter().any(is_konect)
            && cells(first, SPACES).into_iter().all(is_number);
        let delimiter = if is_mixed { SPACES } else { delimiter };
        Ok(Self { delimiter, titles, first, has_header, has_index: indexed.is_some() })
    }
}

fn refuse_other_forms<'s>(lines: impl Iterator<Item = Span<'s>>) -> Result<(), InputError> {
    for line in lines.take(3).map(Span::trim) {
        if let Some((_, form)) = OTHER_FORMS.iter().find(|(start, _)| line.after(start).is_some()) {
            let error = line.error(format_args!("this looks like {form}, which is not read"));
            return Err(error.hint("save the graph as an edge list, node-link JSON, GraphML or DIMACS"));
        }
    }
    Ok(())
}

/// Whether a line above the header is as wide as it, and is no phrase with commas in it.
fn is_like_an_edge(line: Span<'_>, header: Span<'_>, delimiter: char) -> bool {
    let own = cells(line, delimiter);
    let is_phrase = if delimiter == SPACES {
        !own.iter().all(|cell| is_number(cell))
    } else {
        line.trim().as_str().contains(' ')
    };
    own.len() == cells(header, delimiter).len() && !is_phrase && !is_remark(line)
}

fn find_header<'s>(sample: &[Span<'s>], settings: &Settings<'_>) -> Option<(Span<'s>, char)> {
    let mut headers = Vec::new();
    for (at, &line) in sample.iter().enumerate().take(MAX_TITLES) {
        for delimiter in [',', ';', '\t', '|', SPACES] {
            let columns = cells(line, delimiter);
            // In a title such as "Roads from Leeds to York", the ends are not the first two words.
            let Some(names) = ends(&columns) else { continue };
            if delimiter == SPACES && ends(&columns[..2]).is_none() {
                continue;
            }
            if names == ENDS[0] && DELIMITERS.contains(&delimiter) {
                return Some((line, delimiter));
            }
            // u,v is an edge if there are nodes of those names, or edges above it.
            let is_named = |id: &str| columns.contains(&id);
            let is_reused = |&other: &Span<'_>| {
                let own = cells(other, delimiter);
                own != columns && own.into_iter().take(2).any(is_named)
            };
            let is_edge = columns.len() == 2
                && (settings.ends().any(is_named)
                    || line.onward().split('\n').any(|other| {
                        columns.iter().any(|name| other.as_str().contains(name)) && is_reused(&other)
                    })
                    || sample[..at].iter().any(|&above| is_like_an_edge(above, line, delimiter)));
            let is_title = delimiter == SPACES
                && sample
                    .get(at + 1)
                    .is_some_and(|&next| cells(next, SPACES).len() < 2 || next.as_str().contains(';'));
            if !is_edge && !is_title {
                headers.push((line, delimiter));
            }
        }
    }
    // A title may name the ends too, but a header is as wide as the rows.
    let fits = |&&(line, delimiter): &&(Span<'_>, char)| {
        sample.last().is_some_and(|&row| cells(row, delimiter).len() == cells(line, delimiter).len())
    };
    headers.iter().find(fits).or(headers.iter().find(|(_, delimiter)| *delimiter != SPACES)).copied()
}

/// The header, or else the first edge, of a table as pandas and R print it: with an index that has no name.
fn find_indexed<'s>(sample: &[Span<'s>]) -> Option<(Span<'s>, bool)> {
    sample.iter().enumerate().find_map(|(at, &line)| {
        let (names, rows) = (cells(line, SPACES), &sample[at + 1..]);
        let row = *rows.iter().take(2).find(|&&row| cells(row, SPACES).len() > names.len())?;
        let index = row.locate(cells(row, SPACES)[0]);
        let is_indented =
            line.trim().range().start - line.range().start > index.range().end - row.range().start;
        let counts_from = |start: usize| {
            let label = |row| cells(row, SPACES).first()?.trim_matches('"').parse().ok();
            rows.iter().zip(start..).take(5).all(|(&row, number)| label(row) == Some(number))
        };
        if names.len() < 2 || !is_spaced(row) {
            None
        } else if ends(&names).is_some() {
            // Below `source target`, a third column is more likely a weight.
            let has_spare = names.len() > 2 && ends(&names[..2]).is_some() || names[0].starts_with('"');
            (is_indented || has_spare && (counts_from(0) || counts_from(1))).then_some((line, true))
        } else {
            let width = |line: Span<'_>| line.as_str().trim_end().chars().count();
            (is_indented && width(line) == width(row) && counts_from(0)).then_some((row, false))
        }
    })
}

/// The first edge, if commas split a list with rows such as `A B 1,2`. That may as well be an edge from
/// `A` to `B` with a decimal comma, so the other rows decide, or else the nodes that the flags name.
fn find_comma_edge<'s>(sample: &[Span<'s>], settings: &Settings<'_>) -> Option<(Span<'s>, char)> {
    let has_commas = |&line: &Span<'_>| commonest_delimiter(line) == Some(',');
    let rows = &sample[sample.iter().position(has_commas)?..];
    let doubtful = rows.iter().position(|&row| is_spaced(row))?;
    if !rows.iter().all(has_commas) {
        return None;
    }
    let has_nodes = |ids: &[&str], delimiter: char, columns: usize| {
        let is_in = |id: &str, row: Span<'_>| {
            row.as_str().contains(id)
                && cells(row, delimiter).iter().take(columns).any(|cell| cell.trim_matches('"') == id)
        };
        !ids.is_empty() && ids.iter().all(|id| rows[0].onward().split('\n').any(|row| is_in(id, row)))
    };
    let ends: Vec<_> = settings.ends().collect();
    // The digits after decimal commas may pass for targets, but never for sources.
    let is_split = !rows[doubtful..].iter().all(|&row| is_spaced(row))
        || has_nodes(&ends, ',', 2) && (has_nodes(&settings.from, ',', 1) || !has_nodes(&ends, SPACES, 2));
    is_split.then_some((rows[0], ','))
}

/// The first edge of a list with no header, and its delimiter.
fn find_edge<'s>(sample: &[Span<'s>]) -> Option<(Span<'s>, char)> {
    let delimiter_of = |line: Span<'_>| {
        commonest_delimiter(line).or(line.as_str().contains('|').then_some('|')).filter(|_| !is_spaced(line))
    };
    // Titles come first, so the last lines show best what an edge looks like.
    let model = *sample.iter().rev().find(|&&line| is_spaced(line) || delimiter_of(line).is_some())?;
    let rows: Vec<_> = sample.iter().map(|&line| cells(line, SPACES)).collect();
    let usual = cells(model, SPACES);
    // A damaged edge is no title: it must become an error.
    let is_surely_an_edge = |at: usize| {
        let is_node = |word| rows[at + 1..].iter().any(|row| row.iter().take(2).any(|&id| id == word));
        let [source, target, ..] = rows[at][..] else { return false };
        is_number(source) && is_number(target)
            || rows[at].len() <= usual.len() + 1 && is_node(source)
            || rows[at].len() <= usual.len() && !is_digits(target) && is_node(target)
    };

    // A bar splits only a list that nothing else does.
    let is_wanted = |delimiter| (delimiter == '|') == (delimiter_of(model) == Some('|'));
    let delimited: Vec<_> = (0..sample.len())
        .filter_map(|at| Some((at, delimiter_of(sample[at]).filter(|&found| is_wanted(found))?)))
        .collect();
    if let Some(&(first, delimiter)) = delimited.first() {
        let is_spaced_edge = |at: usize| {
            is_spaced(sample[at]) && rows[at].len() == usual.len() && (at > first || is_surely_an_edge(at))
        };
        let has_both = delimiter == '\t' && (0..sample.len()).any(is_spaced_edge);
        if !has_both && (!is_spaced(model) || delimited.len() > sample.len() / 2) {
            return Some((sample[first], delimiter));
        }
    }
    let is_like_model = |row: &[&str]| {
        row.len() == usual.len()
            && row.iter().zip(&usual).take(3).all(|(own, other)| is_number(own) == is_number(other))
    };
    let first = (0..sample.len()).find(|&at| is_like_model(&rows[at]) || is_surely_an_edge(at))?;
    Some((sample[first], SPACES))
}
