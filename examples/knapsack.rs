//! The 0/1 knapsack: decide one item a step, and maximise the value taken.

use statewalk::{Error, SearchProblem, dp};

struct Item {
    name: &'static str,
    weight: u32,
    value: u32,
}

struct Knapsack {
    items: Vec<Item>,
    capacity: u32,
}

#[derive(Clone, Copy, Debug)]
struct Packing {
    decided: u32,
    room: u32,
}

impl SearchProblem for Knapsack {
    type State = Packing;
    /// The item that is taken, if one is.
    type Action = Option<&'static str>;
    type Key = u64;
    type Cost = u32;

    fn start(&self) -> Packing {
        Packing { decided: 0, room: self.capacity }
    }

    fn successors(
        &self,
        &Packing { decided, room }: &Packing,
        emit: &mut impl FnMut(Self::Action, Packing, u32),
    ) {
        let Some(item) = self.items.get(decided as usize) else { return };
        emit(None, Packing { decided: decided + 1, room }, 0);
        if let Some(room) = room.checked_sub(item.weight) {
            emit(Some(item.name), Packing { decided: decided + 1, room }, item.value);
        }
    }

    fn is_goal(&self, packing: &Packing) -> bool {
        packing.decided as usize == self.items.len()
    }

    fn memo_key(&self, packing: &Packing) -> u64 {
        u64::from(packing.decided) << 32 | u64::from(packing.room)
    }
}

fn main() -> Result<(), Error<u32>> {
    let items = [("tent", 11, 24), ("stove", 7, 13), ("rope", 12, 23), ("lamp", 8, 15), ("water", 9, 16)];
    let items = items.map(|(name, weight, value)| Item { name, weight, value }).into();
    let best = dp::maximize(&Knapsack { items, capacity: 26 })?.value.expect("taking nothing always fits");
    let taken: Vec<&str> = best.actions.into_iter().flatten().collect();
    println!("{} for {}", best.reward, taken.join(", "));
    Ok(())
}
