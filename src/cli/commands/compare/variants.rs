//! Puzzles' flags that hold a list, each of whose values makes a variant of every instance.

use crate::cli::failure::{Failure, tell};
use crate::cli::flags::{Flag, Flags};
use crate::cli::job::Job;
use crate::cli::puzzle::Slot;
use crate::cli::text::Source;

/// Each variant holds a copy of every instance.
const MOST_VARIANTS: usize = 64;

/// The input as one choice of flags reads it.
pub(super) struct Variant<'a> {
    /// Such as `heuristic=tables`. `None` if no flag holds a list.
    pub(super) name: Option<String>,
    pub(super) flags: Flags,
    pub(super) slots: Vec<Slot<'a>>,
    pub(super) notes: Vec<String>,
}

/// Reads `source` once for each variant.
///
/// A value of a flag may have commas of its own, as a board does. So it is a list only if the puzzle refuses it whole.
pub(super) fn read<'a>(job: &Job<'a>, source: &Source) -> Result<Vec<Variant<'a>>, Failure> {
    let declared = job.puzzle.flags();
    let has_commas = |flag: &&Flag| {
        let values: Vec<&str> = job.flags().all(flag.name).collect();
        matches!(values[..], [value] if value.contains(',') && !flag.choices.contains(&value))
    };
    let (lists, doubtful): (Vec<&Flag>, Vec<&Flag>) =
        declared.iter().filter(has_commas).partition(|flag| !flag.choices.is_empty());

    let guesses =
        [&[][..]].into_iter().chain(doubtful.chunks(1)).chain((doubtful.len() > 1).then_some(&doubtful[..]));
    let mut refusal = None;
    for guess in guesses {
        let choices = combinations(job.flags(), lists.iter().chain(guess).map(|flag| flag.name));
        let Some(choices) = choices else {
            refusal
                .get_or_insert(Failure::usage(format!("the lists make more than {MOST_VARIANTS} variants")));
            continue;
        };
        let read = |(name, flags): (Option<String>, Flags)| {
            let (slots, notes) = (job.puzzle.read(source, &flags), source.take_notes());
            slots.map(|slots| Variant { name, flags, slots, notes })
        };
        let (variants, errors): (Vec<_>, Vec<_>) = choices.into_iter().map(read).partition(Result::is_ok);
        match errors.into_iter().find_map(Result::err) {
            None => {
                for flag in doubtful.iter().filter(|flag| !guess.contains(flag)) {
                    tell(format_args!(
                        "note: --{} is one value and no list, as the puzzle takes it whole",
                        flag.name
                    ));
                }
                return of_equal_length(variants.into_iter().flatten().collect());
            }
            // Some of the values were taken, so it is a list.
            Some(error) if !variants.is_empty() => return Err(error.into()),
            Some(error) => drop(refusal.get_or_insert(error.into())),
        }
    }
    Err(refusal.expect("there is always a guess"))
}

/// Each way to take one value from each of the `lists`, with its name. `None` if there are too many.
fn combinations<'n>(
    given: &Flags,
    lists: impl Iterator<Item = &'n str>,
) -> Option<Vec<(Option<String>, Flags)>> {
    let mut choices = vec![(None, given.clone())];
    for list in lists {
        let mut values = Vec::new();
        for value in given.all(list).flat_map(|list| list.split(',')).map(str::trim) {
            if !values.contains(&value) {
                values.push(value);
            }
            if values.len() * choices.len() > MOST_VARIANTS {
                return None;
            }
        }
        let extended = choices.iter().flat_map(|(name, flags): &(Option<String>, Flags)| {
            let before = name.as_ref().map_or(String::new(), |name| format!("{name} "));
            let choose =
                move |value| (Some(format!("{before}{list}={value}")), flags.clone().only(list, value));
            values.iter().copied().map(choose)
        });
        choices = extended.collect();
    }
    Some(choices)
}

fn of_equal_length(variants: Vec<Variant<'_>>) -> Result<Vec<Variant<'_>>, Failure> {
    let Some([one, other]) = variants.windows(2).find(|pair| pair[0].slots.len() != pair[1].slots.len())
    else {
        return Ok(variants);
    };
    let count = |variant: &Variant<'_>| {
        format!("{} with {}", variant.slots.len(), variant.name.as_deref().unwrap_or(""))
    };
    Err(Failure::usage(format!(
        "the variants must have the same instances, but there are {} and {}",
        count(one),
        count(other)
    )))
}
