//! Branch and bound, beside the recursion that one would write by hand.

use statewalk::{Options, dp, from_weighted_fn};

use super::super::{Row, work};

pub(super) fn rows() -> Vec<Row> {
    vec![
        Row::new(
            "robot factory, 32 minutes",
            ("maximize_bounded", || work(BLUEPRINTS, |all| all.iter().map(geodes).sum::<u64>())),
            ("recursion by hand", || work(BLUEPRINTS, |all| all.iter().map(geodes_by_hand).sum::<u64>())),
        ),
        Row::new(
            "longest path on a 6 x 6 lattice",
            ("maximize_bounded", || work(lattice(), longest)),
            ("recursion by hand", || {
                work(lattice(), |roads| u64::from(longest_by_hand(roads, 0, 1).unwrap()))
            }),
        ),
    ]
}

/// What each of four robots costs in ore, clay and obsidian. The last one cracks geodes.
type Blueprint = [[u16; 3]; 4];

const BLUEPRINTS: [Blueprint; 2] =
    [[[4, 0, 0], [2, 0, 0], [3, 14, 0], [2, 0, 7]], [[2, 0, 0], [3, 0, 0], [3, 8, 0], [3, 0, 12]]];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
struct Factory {
    minutes: u16,
    stock: [u16; 3],
    robots: [u16; 3],
}

impl Factory {
    const NEW: Self = Self { minutes: 32, stock: [0; 3], robots: [1, 0, 0] };

    /// Waits for one robot and builds it. A geode robot earns all its geodes at once.
    fn builds(self, costs: &Blueprint) -> impl Iterator<Item = (Self, u32)> {
        (0..4).rev().filter_map(move |robot| {
            if robot < 3 && costs.iter().all(|cost| self.robots[robot] >= cost[robot]) {
                return None;
            }
            let mut wait = 0;
            for (kind, &cost) in costs[robot].iter().enumerate() {
                if cost > self.stock[kind] {
                    if self.robots[kind] == 0 {
                        return None;
                    }
                    wait = wait.max((cost - self.stock[kind]).div_ceil(self.robots[kind]));
                }
            }
            let minutes = self.minutes.checked_sub(wait + 1).filter(|&left| left > 0)?;
            let stock = std::array::from_fn(|kind| {
                self.stock[kind] + self.robots[kind] * (wait + 1) - costs[robot][kind]
            });
            let mut next = Self { minutes, stock, ..self };
            if robot < 3 {
                next.robots[robot] += 1;
            }
            Some((next, if robot == 3 { minutes.into() } else { 0 }))
        })
    }

    /// The geodes if only obsidian counted, and each minute brought a free robot for it.
    fn most_geodes(&self, costs: &Blueprint) -> u32 {
        let (mut obsidian, mut geodes) = (self.stock[2], 0);
        for (robots, left) in (self.robots[2]..).zip((0..self.minutes).rev()) {
            if obsidian >= costs[3][2] {
                obsidian -= costs[3][2];
                geodes += u32::from(left);
            }
            obsidian += robots;
        }
        geodes
    }
}

fn geodes(costs: &Blueprint) -> u64 {
    let problem = from_weighted_fn(Factory::NEW, |factory| factory.builds(costs), |_| true);
    let answer = dp::maximize_bounded(&problem, |factory| factory.most_geodes(costs), &Options::new());
    answer.unwrap().value.unwrap().reward.into()
}

fn geodes_by_hand(costs: &Blueprint) -> u64 {
    fn search(costs: &Blueprint, factory: Factory, earned: u32, best: &mut u32) {
        *best = earned.max(*best);
        if earned + factory.most_geodes(costs) > *best {
            for (next, reward) in factory.builds(costs) {
                search(costs, next, earned + reward, best);
            }
        }
    }
    let mut best = 0;
    search(costs, Factory::NEW, 0, &mut best);
    best.into()
}

/// For each crossing, its neighbours and how far they are.
type Roads = Vec<Vec<(usize, u32)>>;

const SIDE: usize = 6;
const EXIT: usize = SIDE * SIDE - 1;

fn lattice() -> Roads {
    let (mut roads, mut random) = (vec![Vec::new(); EXIT + 1], fastrand::Rng::with_seed(23));
    for from in 0..EXIT {
        let right = Some(from + 1).filter(|to| to % SIDE != 0);
        for to in right.into_iter().chain(Some(from + SIDE).filter(|&to| to <= EXIT)) {
            let length = random.u32(50..450);
            roads[from].push((to, length));
            roads[to].push((from, length));
        }
    }
    roads
}

/// Neither side has a bound, and states seldom repeat, so this measures the bare walk.
fn longest(roads: &Roads) -> u64 {
    let onward = |&(at, seen): &(usize, u64)| {
        let open = roads[at].iter().filter(move |&&(to, _)| at != EXIT && seen >> to & 1 == 0);
        open.map(move |&(to, length)| ((to, seen | 1 << to), length))
    };
    let problem = from_weighted_fn((0, 1), onward, |&(at, _)| at == EXIT);
    dp::maximize_bounded(&problem, |_| u32::MAX, &Options::new()).unwrap().value.unwrap().reward.into()
}

fn longest_by_hand(roads: &Roads, at: usize, seen: u64) -> Option<u32> {
    if at == EXIT {
        return Some(0);
    }
    let open = roads[at].iter().filter(|&&(to, _)| seen >> to & 1 == 0);
    open.filter_map(|&(to, length)| Some(length + longest_by_hand(roads, to, seen | 1 << to)?)).max()
}
