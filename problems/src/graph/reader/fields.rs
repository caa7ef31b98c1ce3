//! The fields of a file's edges, and the choice of the one that is their cost.

use std::collections::HashMap;

use statewalk::cli::{InputError, Span};

use super::numbers::is_number;

/// The names of a cost, the likeliest first.
const COSTS: [&str; 5] = ["weight", "cost", "length", "distance", "dist"];
/// These may follow such a name bare. In brackets any unit may, but `cost_centre` is no cost.
const UNITS: &str = "m km cm mm mi ft yd nm nmi meter metre kilometer kilometre mile feet foot yard \
    s ms sec second min minute h hr hour day usd eur gbp chf jpy cny inr cad aud dollar euro cent $ € £ ¥ kg";
/// Fields that are known to be no cost, even if they are numbers.
const BOOKKEEPING: [&str; 9] =
    ["", "id", "key", "osmid", "label", "action", "index", "unnamed: 0", "edge id"];
/// Fields that may speak of direction, in ways that differ from one program to the next.
const DIRECTIONS: [&str; 7] =
    ["directed", "undirected", "direction", "bidirectional", "oneway", "twoway", "bothways"];
const MAX_FIELDS: usize = 20_000;
const NAMES_SHOWN: usize = 5;

pub(super) struct Field<'s> {
    pub(super) name: String,
    /// Where it is first named.
    place: Span<'s>,
    /// How well the name fits a cost; lower is better. Values are kept only if it fits.
    rank: Option<usize>,
    is_used: bool,
    has_number: bool,
    says_undirected: bool,
    /// The first value that contradicts another on the same edge. It matters only if this is the cost.
    contradiction: Option<Span<'s>>,
    /// The number of each edge that has a value, in order, and that value.
    pub(super) values: Vec<(usize, Span<'s>)>,
    pub(super) default: Option<Span<'s>>,
}

pub(super) struct Fields<'s> {
    /// What `--cost-field` names.
    wanted: Option<String>,
    all: Vec<Field<'s>>,
    numbers: HashMap<String, usize>,
}

impl<'s> Fields<'s> {
    pub(super) fn new(wanted: Option<&str>) -> Self {
        Self { wanted: wanted.map(str::to_owned), all: Vec::new(), numbers: HashMap::new() }
    }

    /// The number of the field called `name`, which is added if it is new.
    pub(super) fn number(&mut self, name: &str, place: Span<'s>) -> Result<usize, InputError> {
        if let Some(&number) = self.numbers.get(name) {
            return Ok(number);
        }
        if self.all.len() == MAX_FIELDS {
            return Err(place.error(format_args!("edges have at most {MAX_FIELDS} different fields")));
        }
        let rank = match self.wanted.as_deref() {
            Some("none") => None,
            Some(wanted) => (wanted.to_lowercase() == name.to_lowercase()).then_some((wanted != name).into()),
            None => rank(name),
        };
        self.numbers.insert(name.to_owned(), self.all.len());
        let (name, values) = (name.to_owned(), Vec::new());
        self.all.push(Field {
            name,
            place,
            rank,
            is_used: false,
            has_number: false,
            says_undirected: false,
            contradiction: None,
            values,
            default: None,
        });
        Ok(self.all.len() - 1)
    }

    /// Makes a field the cost, unless a flag or another field's name says otherwise.
    pub(super) fn fall_back_on(&mut self, field: usize) {
        if self.wanted.is_none() {
            self.all[field].rank.get_or_insert(usize::MAX);
        }
    }

    /// Gives an edge its value. With no edge, it is the value of all that have none.
    pub(super) fn give(&mut self, field: usize, edge: Option<usize>, value: Span<'s>) {
        let field = &mut self.all[field];
        field.is_used = true;
        field.has_number = field.has_number || is_number(value.as_str());
        field.says_undirected |= value.as_str().trim_matches('"').eq_ignore_ascii_case("undirected");
        match edge {
            _ if field.rank.is_none() => {}
            None => field.default = Some(value),
            Some(edge) => match field.values.last() {
                Some(&(last, earlier)) if last == edge => {
                    if earlier.as_str() != value.as_str() {
                        field.contradiction.get_or_insert(value);
                    }
                }
                _ => field.values.push((edge, value)),
            },
        }
    }

    pub(super) fn note_directions(&self) {
        let is_direction = |field: &&Field<'_>| {
            field.says_undirected
                || field.is_used
                    && DIRECTIONS.contains(&&*field.name.to_lowercase().replace(['_', '-', ' '], ""))
        };
        for field in self.all.iter().filter(is_direction) {
            field.place.note(format_args!(
                "the field {:.40} is not used; --directed or --undirected sets the direction of all edges",
                field.name
            ));
        }
    }

    /// Why there is no cost, if `--cost-field` names a field that no edge has.
    pub(super) fn lack_of_wanted(&self, graph: Span<'_>) -> Option<InputError> {
        let name = self.wanted.as_deref().filter(|&name| name != "none")?;
        let used: Vec<_> = self.all.iter().filter(|field| field.is_used).collect();
        used.iter().all(|field| field.rank.is_none()).then(|| {
            let error = graph.error(format_args!("--cost-field names {name}, but no edge has such a field"));
            match used[..] {
                [] => error.hint("these edges have no fields"),
                _ => error.hint(format_args!("their fields are {}", names(&used))),
            }
        })
    }

    /// The field that is the cost, if any, with a note for each guess and for what is passed over.
    pub(super) fn into_cost(self) -> Result<Option<Field<'s>>, InputError> {
        let Self { wanted, mut all, .. } = self;
        all.retain(|field| field.is_used);
        // A weight that is no number is an error, as is a cost of $4. A length of "short" is merely no cost.
        let may_be_cost = |field: &Field<'_>| {
            let has_digit =
                |(_, value): &(usize, Span<'_>)| value.as_str().bytes().any(|byte| byte.is_ascii_digit());
            wanted.is_some()
                || field.has_number
                || field.values.iter().any(has_digit)
                || field.is_weight()
                || field.rank == Some(usize::MAX)
        };
        let best =
            (0..all.len()).filter(|&at| may_be_cost(&all[at])).filter_map(|at| Some((all[at].rank?, at)));
        let cost = best.min().map(|(_, at)| all.remove(at));
        if let Some(Field { name, contradiction: Some(value), .. }) = &cost {
            let error = value.error(format_args!("this edge has {name:.40} twice, with different values"));
            return Err(error.hint("keep one, or choose another cost with --cost-field NAME or none"));
        }
        if wanted.is_some() {
            return Ok(cost);
        }
        all.retain(|field| !BOOKKEEPING.contains(&&*field.name.to_lowercase()));
        match (&cost, all.first()) {
            (Some(cost), _) if !cost.is_weight() => cost.place.note(format_args!(
                "the cost is taken from the field {:.40}; --cost-field NAME chooses another, and --cost-field none counts moves",
                cost.name
            )),
            (None, Some(first)) if !all.iter().any(|field| field.has_number) => first.place.note(
                "no field is a weight, cost, length or distance, so every edge weighs 1; --cost-field NAME chooses one",
            ),
            _ => {}
        }
        all.retain(|field| field.has_number);
        if let Some(first) = all.first() {
            let used = cost.as_ref().map_or("1 for every edge", |cost| &cost.name);
            first.place.note(format_args!(
                "the cost is {used:.40}, and the numbers in {} are not used; --cost-field NAME chooses",
                names(&all.iter().collect::<Vec<_>>())
            ));
        }
        Ok(cost)
    }
}

impl Field<'_> {
    fn is_weight(&self) -> bool {
        self.name.eq_ignore_ascii_case("weight")
    }
}

fn rank(name: &str) -> Option<usize> {
    let lower = name.trim().to_lowercase();
    let is_unit = |text: &str| {
        let text = text.trim_start_matches([' ', '_', '-', '.', '/', ',']);
        let bare = text.strip_prefix("in ").or(text.strip_prefix("in_")).unwrap_or(text);
        text.starts_with(['(', '[']) && text.ends_with([')', ']'])
            || UNITS.split(' ').any(|unit| bare == unit || bare.strip_suffix('s') == Some(unit))
    };
    COSTS.iter().enumerate().find_map(|(order, cost)| match lower.strip_prefix(cost)? {
        "" => Some(3 * order + usize::from(name != *cost)),
        rest => (rest == "s" || is_unit(rest)).then_some(3 * order + 2),
    })
}

fn names(fields: &[&Field<'_>]) -> String {
    let shown: Vec<_> = fields.iter().take(NAMES_SHOWN).map(|field| format!("{:.40}", field.name)).collect();
    match fields.len() - shown.len() {
        0 => shown.join(", "),
        more => format!("{} and {more} more", shown.join(", ")),
    }
}
