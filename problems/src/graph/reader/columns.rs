//! What the columns of an edge list mean, with those that Gephi and `export` add.

use statewalk::cli::{InputError, Span};

use super::draft::{Draft, read_mark};
use super::layout::plain_name;
use super::records::{Field, split_outside};
use crate::graph::rules::Passage;

/// SNAP's names for a third column that is no cost.
const NO_COSTS: [&str; 4] = ["timestamp", "unixts", "sign", "rating"];

/// The columns that describe one end of an edge.
#[derive(Default)]
struct End {
    id: usize,
    label: Option<usize>,
    start: Option<usize>,
    goal: Option<usize>,
    expanded: Option<usize>,
}

#[derive(Default)]
pub(super) struct Columns {
    count: usize,
    source: End,
    target: End,
    weight: Option<usize>,
    action: Option<usize>,
    cut: Option<usize>,
    /// Gephi's `Type`.
    kind: Option<usize>,
    directed: Option<usize>,
    /// Each column that might be the cost, and its number among the draft's fields.
    fields: Vec<(usize, usize)>,
    /// The third column is a Python dictionary, as NetworkX writes.
    has_dictionary: bool,
    /// Some row has said which way its edge leads.
    pub(super) gave_direction: bool,
    /// The first edge whose row has not.
    pub(super) first_unsaid: Option<usize>,
    /// A last column has no name, and so may be pandas' index.
    may_end_in_index: bool,
}

impl Columns {
    /// The two ends, the weight and any others, which are known by their numbers.
    pub(super) fn unnamed<'s>(
        first: &[Field<'s>],
        count: usize,
        draft: &mut Draft<'s>,
    ) -> Result<Self, InputError> {
        let has_dictionary = count == 3 && first[2].span.as_str().starts_with('{');
        let mut columns =
            Self { count, target: End { id: 1, ..End::default() }, has_dictionary, ..Self::default() };
        for column in (2..count).filter(|_| !has_dictionary) {
            let name = if column == 2 { "weight".to_owned() } else { format!("column{}", column + 1) };
            columns.fields.push((column, draft.fields.number(&name, first[column].span)?));
        }
        Ok(columns)
    }

    pub(super) fn named<'s>(
        header: &[Field<'s>],
        ends: [&str; 2],
        draft: &mut Draft<'s>,
    ) -> Result<Self, InputError> {
        let names: Vec<_> = header.iter().map(|field| plain_name(field.span.as_str())).collect();
        let find = |name: &str| {
            let mut found = (0..header.len()).filter(|&at| names[at] == name);
            match (found.next(), found.next()) {
                (_, Some(second)) => {
                    Err(header[second].span.error(format_args!("two columns are called {name}")))
                }
                (first, None) => Ok(first),
            }
        };
        let end = |name: &str| {
            Ok::<_, InputError>(End {
                id: find(name)?
                    .ok_or_else(|| draft.place.error(format_args!("expected a column called {name}")))?,
                label: find(&format!("{name}label"))?,
                start: find(&format!("{name}start"))?,
                goal: find(&format!("{name}goal"))?,
                expanded: names.iter().position(|column| *column == format!("{name}expanded")),
            })
        };
        let mut columns = Self {
            count: header.iter().rposition(|field| !field.span.is_empty()).map_or(0, |last| last + 1),
            source: end(ends[0])?,
            target: end(ends[1])?,
            weight: find("weight")?,
            action: find("action")?,
            cut: find("cut")?,
            kind: names.iter().position(|name| name == "type"),
            directed: names.iter().position(|name| name == "directed"),
            ..Self::default()
        };
        columns.may_end_in_index = header.len() > columns.count;
        draft.marks_goals = columns.source.goal.or(columns.target.goal).is_some();
        for column in 0..columns.count {
            let is_of_a_node = [&columns.source, &columns.target]
                .iter()
                .any(|end| [Some(end.id), end.label, end.start, end.goal].contains(&Some(column)))
                || columns.is_export() && ends.iter().any(|end| names[column].starts_with(end));
            if !is_of_a_node
                && !names[column].is_empty()
                && ![columns.directed, columns.kind].contains(&Some(column))
            {
                let (name, place) = (header[column].text(), header[column].span);
                let mut field = draft.fields.number(name.trim(), place)?;
                if columns.fields.iter().any(|&(_, earlier)| earlier == field) {
                    field = draft.fields.number(&format!("column{}", column + 1), place)?;
                }
                columns.fields.push((column, field));
            }
        }
        Ok(columns)
    }

    /// For a header that is only a comment: the third column is the cost, as it is with no header.
    pub(super) fn fall_back_on_third(&self, header: &[Field<'_>], draft: &mut Draft<'_>) {
        if let Some(&(2, field)) = self.fields.first()
            && !NO_COSTS.contains(&&*plain_name(header[2].span.as_str()))
        {
            draft.fields.fall_back_on(field);
        }
    }

    pub(super) fn read_edge<'s>(
        &mut self,
        record: &[Field<'s>],
        usual: Passage,
        draft: &mut Draft<'s>,
    ) -> Result<(), InputError> {
        let miscount = |place: Span<'_>| {
            place.error(format_args!("expected {} fields but found {}", self.count, record.len()))
        };
        let Some(extra) = record.get(self.count..) else {
            return Err(miscount(record[record.len() - 1].span.end()));
        };
        let is_index =
            |field: &Field<'_>| self.may_end_in_index && field.span.as_str().parse() == Ok(draft.edges.len());
        if let Some(field) = extra.iter().find(|field| !field.span.is_empty() && !is_index(field)) {
            return Err(miscount(field.span));
        }
        let source = self.read_node(&self.source, record, draft)?;
        // An export gives a node with no edges a row of its own.
        if self.is_export() && given(record, Some(self.target.id)).or(given(record, self.weight)).is_none() {
            return Ok(());
        }
        let target = self.read_node(&self.target, record, draft)?;
        let passage = self.read_passage(record);
        self.gave_direction |= passage.is_some();
        let edge = draft.add_edge(source, target, passage.unwrap_or(usual), record[0].span);
        self.first_unsaid = self.first_unsaid.or(passage.is_none().then_some(edge));
        draft.builder.links[edge].action = self.text(record, self.action);
        if self.has_dictionary {
            read_dictionary(record[2].span, edge, draft)?;
        }
        for &(column, field) in &self.fields {
            draft.fields.give(field, Some(edge), record[column].span.trim());
        }
        Ok(())
    }

    fn read_passage(&self, record: &[Field<'_>]) -> Option<Passage> {
        // Other programs keep the kind of road in a column called type, so no word is an error.
        let said = |column| given(record, column).map(|field| field.span.trim().as_str());
        let by_word = |word: &str| {
            let is = |known| word.eq_ignore_ascii_case(known);
            (is("directed") || is("undirected") || is("mutual")).then(|| Passage::new(is("directed")))
        };
        let directed =
            said(self.directed).and_then(|word| read_mark(word).map(Passage::new).or(by_word(word)));
        directed.or_else(|| by_word(said(self.kind)?))
    }

    /// Whether a column may be meant to give directions.
    pub(super) fn may_give_direction(&self) -> bool {
        self.directed.or(self.kind).is_some()
    }

    fn read_node(&self, end: &End, record: &[Field<'_>], draft: &mut Draft<'_>) -> Result<usize, InputError> {
        let id = given(record, Some(end.id)).ok_or_else(|| record[end.id].span.expected("a node's name"))?;
        let number = draft.builder.number(&id.text());
        // Most files say no more of a node, and to look at it would miss the cache.
        if end.start.or(end.goal).or(end.label).is_some() {
            let node = &mut draft.builder.nodes[number];
            node.is_start |= given(record, end.start).map_or(Ok(false), read_switch)?;
            node.is_goal |= given(record, end.goal).map_or(Ok(false), read_switch)?;
            node.label = node.label.take().or_else(|| self.text(record, end.label));
        }
        if self.is_export() {
            if given(record, end.expanded).is_some_and(|field| read_mark(field.span.as_str()) == Some(false))
            {
                draft.part.unexpanded.push(number);
            }
            if let Some(cut) = given(record, self.cut).filter(|_| draft.part.cut.is_none()) {
                draft.part.read_cut(cut.span.as_str());
            }
            draft.part.infer_scope();
        }
        Ok(number)
    }

    fn is_export(&self) -> bool {
        self.cut.is_some() && self.source.goal.is_some()
    }

    /// Free text, without the apostrophe that keeps a spreadsheet from running an export's text.
    fn text(&self, record: &[Field<'_>], column: Option<usize>) -> Option<Box<str>> {
        let text = given(record, column)?.text();
        Some(text.strip_prefix('\'').filter(|_| self.is_export()).unwrap_or(&text).into())
    }
}

/// The field in a column, if there is such a column and the field is not empty.
fn given<'s>(record: &[Field<'s>], column: Option<usize>) -> Option<Field<'s>> {
    column.map(|column| record[column]).filter(|field| !field.span.is_empty())
}

fn read_switch(field: Field<'_>) -> Result<bool, InputError> {
    read_mark(field.span.as_str()).ok_or_else(|| field.span.expected("true or false"))
}

/// `{'weight': 7, 'colour': 'green'}`
fn read_dictionary<'s>(text: Span<'s>, edge: usize, draft: &mut Draft<'s>) -> Result<(), InputError> {
    let inside = text.as_str().strip_prefix('{').and_then(|rest| rest.strip_suffix('}'));
    let inside = text.locate(inside.ok_or_else(|| text.expected("a dictionary, such as {'weight': 7},"))?);
    for entry in split_outside(inside, ',').map(Span::trim).filter(|entry| !entry.is_empty()) {
        let name = split_outside(entry, ':').next().filter(|name| name.range() != entry.range());
        let name = name.ok_or_else(|| entry.expected("a name, a colon and a value"))?;
        let value = entry.slice(name.as_str().len() + 1..).trim().as_str();
        // NumPy's numbers print as np.float64(7.5).
        let wrapped = value.strip_prefix("np.").and_then(|call| call.split_once('(')?.1.strip_suffix(')'));
        let field = draft.fields.number(name.trim().as_str().trim_matches(['\'', '"']), name)?;
        draft.fields.give(
            field,
            Some(edge),
            entry.locate(wrapped.unwrap_or(value).trim_matches(['\'', '"'])),
        );
    }
    Ok(())
}
