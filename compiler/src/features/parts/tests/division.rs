//! What goes together, on plans made up for the purpose.

use std::collections::BTreeSet;

use fastrand::Rng;

use crate::features::parts::division::{FAR_STEP_BYTES, Room, divide};
use crate::features::parts::{Exit, Plan, Tie, Unit};

const ROOM: Room = Room { part_bytes: 1000, parts: 100, resident_bytes: 300 };

/// A place whose units follow one another. Gives the first.
fn add_passage(plan: &mut Plan, units: usize, bytes: usize) -> usize {
    let place = plan.add_place(String::new());
    let first = plan.units.len();
    for unit in first..first + units {
        plan.add_unit(Unit { place, bytes, ..Unit::default() });
        if unit > first {
            plan.link(unit - 1, unit, Tie::Next);
        }
    }
    first
}

fn sorted(plan: &Plan, room: Room) -> Vec<Vec<usize>> {
    let mut parts = divide(plan, room);
    parts.iter_mut().for_each(|part| part.sort_unstable());
    parts
}

#[test]
fn places_stay_whole_until_parts_run_short() {
    let mut plan = Plan::default();
    for _ in 0..10 {
        add_passage(&mut plan, 6, 100);
    }
    let whole = Vec::from_iter((0..10).map(|place| Vec::from_iter(6 * place..6 * place + 6)));
    assert_eq!(sorted(&plan, ROOM), whole);
    assert_eq!(divide(&plan, Room { parts: 6, ..ROOM }).len(), 6);
}

#[test]
fn what_follows_shares_a_part_wherever_it_was_written() {
    let mut plan = Plan::default();
    let [first, other, second, last] = [(); 4].map(|()| add_passage(&mut plan, 1, 500));
    plan.link(first, second, Tie::Onward);
    plan.link(other, last, Tie::Onward);
    assert_eq!(sorted(&plan, ROOM), [[first, second], [other, last]]);
}

#[test]
fn a_hub_is_resident_if_it_is_small_and_a_unit_if_no_part_holds_it() {
    let mut plan = Plan::default();
    let [small_hub, large_hub, _huge] = [200, 400, 1001].map(|bytes| add_passage(&mut plan, 1, bytes));
    plan.places[small_hub].callers = 3;
    plan.places[large_hub].callers = 9;
    assert_eq!(sorted(&plan, ROOM), [[large_hub]]);
}

#[test]
fn no_part_overflows_and_each_unit_has_one() {
    for seed in 0..50 {
        let rng = &mut Rng::with_seed(seed);
        let mut plan = Plan::default();
        let place = plan.add_place(String::new());
        let count = rng.usize(1..300);
        for from in 0..count {
            let mut need = |_| plan.need(&rng.u8(..40).to_string(), rng.usize(..150));
            let needs = (0..2).map(&mut need).collect();
            let exits = Vec::from_iter((0..rng.usize(..4)).map(|row| Exit { unit: rng.usize(..count), row }));
            let tie = [Tie::Instant, Tie::Next, Tie::Onward][rng.usize(..3)];
            exits.iter().for_each(|exit| plan.link(from, exit.unit, tie));
            plan.add_unit(Unit {
                place,
                bytes: rng.usize(1..100),
                needs,
                exits,
                stays: false,
                keeps_apart: false,
            });
        }
        let parts = divide(&plan, Room { parts: rng.usize(1..60), ..ROOM });
        for part in &parts {
            let units = || part.iter().map(|unit| &plan.units[*unit]);
            let needs = BTreeSet::from_iter(units().flat_map(|unit| &unit.needs));
            let exits = units().flat_map(|unit| &unit.exits).filter(|exit| !part.contains(&exit.unit));
            let bytes =
                units().map(|unit| unit.bytes).chain(needs.iter().map(|need| plan.need_bytes[**need]));
            assert!(
                bytes.sum::<usize>() + FAR_STEP_BYTES * BTreeSet::from_iter(exits).len() <= ROOM.part_bytes
            );
        }
        let mut all = parts.concat();
        all.sort_unstable();
        assert_eq!(all, Vec::from_iter(0..count), "seed {seed}");
    }
}
