//! Makes a subroutine of each stretch of code that several routines have in common.
//!
//! `jsr` and `rts` keep every register and flag, so any stretch will do that no branch enters or leaves.
//! That covers loops, common subexpressions and common endings alike.

use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::print::{Line, Procedure};

/// The most units in a stretch. A longer one is shared in parts, which a later round can join.
const MAX_UNITS: usize = 24;
const ROUNDS: usize = 3;
const CALL_BYTES: usize = 3;

/// One instruction, or a group that holds both ends of all its branches. Its labels count from 0.
type Unit = Vec<Line>;

/// A procedure by its number, and a unit in it.
type Place = (usize, usize);

/// Adds the new subroutines to `procedures`, and numbers the labels of each in order.
pub fn share(procedures: &mut Vec<Procedure>) {
    let originals = procedures.len();
    for _ in 0..ROUNDS {
        let before = procedures.len();
        share_once(procedures, originals);
        if procedures.len() == before {
            break;
        }
    }
}

fn share_once(procedures: &mut Vec<Procedure>, originals: usize) {
    let units: Vec<Vec<Unit>> = procedures.iter().map(|procedure| units(&procedure.lines)).collect();
    let mut is_taken: Vec<Vec<bool>> = units.iter().map(|units| vec![false; units.len()]).collect();
    let mut calls: FxHashMap<Place, (Line, usize)> = FxHashMap::default();
    let mut repeats = repeats(procedures, &units);
    while let Some((hoped_for, length, mut places)) = repeats.pop() {
        let mut free_from = (0, 0);
        places.retain(|&(procedure, start)| {
            let is_free = (procedure, start) >= free_from
                && !is_taken[procedure][start..start + length].contains(&true);
            free_from = if is_free { (procedure, start + length) } else { free_from };
            is_free
        });
        let Some(&(owner, start)) = places.first() else { continue };
        let stretch = &units[owner][start..start + length];
        match saving(stretch, places.len()) {
            0 => {}
            less if less < hoped_for => repeats.push((less, length, places)),
            _ => {
                let name = format!("shared_code{}", procedures.len() - originals + 1);
                let mut lines = joined(stretch);
                let call = Line::call(&name, ends_routine(stretch));
                lines.extend((!ends_routine(stretch)).then(Line::rts));
                procedures.push(Procedure { name, lines, tables: Vec::new(), ..procedures[owner] });
                for (procedure, start) in places {
                    is_taken[procedure][start..start + length].fill(true);
                    calls.insert((procedure, start), (call.clone(), length));
                }
            }
        }
    }
    for (number, units) in units.into_iter().enumerate() {
        let (mut kept, mut place) = (Vec::new(), 0);
        while place < units.len() {
            let (unit, length) = calls
                .remove(&(number, place))
                .map_or_else(|| (units[place].clone(), 1), |(call, length)| (vec![call], length));
            kept.push(unit);
            place += length;
        }
        procedures[number].lines = joined(&kept);
    }
}

/// The stretches that occur more than once: what each could save, its length in units, and its places.
fn repeats(procedures: &[Procedure], units: &[Vec<Unit>]) -> BinaryHeap<(usize, usize, Vec<Place>)> {
    let sharers = (0..units.len()).filter(|number| procedures[*number].may_share);
    let mut groups: Vec<Vec<Place>> =
        vec![sharers.flat_map(|number| (0..units[number].len()).map(move |start| (number, start))).collect()];
    let mut repeats = BinaryHeap::new();
    for length in 1..=MAX_UNITS {
        let mut longer: FxHashMap<(usize, &str, &Unit), Vec<Place>> = FxHashMap::default();
        for (group, places) in groups.iter().enumerate() {
            for &(number, start) in places {
                // A return in the middle would leave only the subroutine.
                let next = units[number].get(start + length - 1);
                let is_last = start + length == units[number].len();
                if let Some(unit) = next.filter(|unit| is_last || !unit.iter().any(Line::leaves)) {
                    longer
                        .entry((group, procedures[number].segment, unit))
                        .or_default()
                        .push((number, start));
                }
            }
        }
        groups = longer.into_values().filter(|places| places.len() > 1).collect();
        for places in &groups {
            let (number, start) = places[0];
            repeats.push((
                saving(&units[number][start..start + length], places.len()),
                length,
                places.clone(),
            ));
        }
    }
    repeats
}

fn ends_routine(stretch: &[Unit]) -> bool {
    stretch.iter().flatten().any(Line::leaves)
}

fn saving(stretch: &[Unit], count: usize) -> usize {
    let bytes: usize = stretch.iter().flatten().map(|line| line.bytes).sum();
    (count * bytes).saturating_sub(count * CALL_BYTES + bytes + usize::from(!ends_routine(stretch)))
}

fn units(lines: &[Line]) -> Vec<Unit> {
    let last_mentions: FxHashMap<usize, usize> =
        lines.iter().enumerate().filter_map(|(place, line)| Some((line.label?, place))).collect();
    let (mut units, mut start, mut end) = (Vec::new(), 0, 0);
    for (place, line) in lines.iter().enumerate() {
        end = end.max(line.label.map_or(place, |label| last_mentions[&label]));
        if end == place {
            units.push(renumbered(&lines[start..=end], 0));
            start = end + 1;
        }
    }
    units
}

fn joined(units: &[Unit]) -> Vec<Line> {
    let (mut lines, mut labels) = (Vec::new(), 0);
    for unit in units {
        lines.extend(renumbered(unit, labels));
        labels += unit.iter().filter(|line| line.is_label()).count();
    }
    lines
}

/// Labels are numbered from `first`, in the order in which they are defined.
fn renumbered(lines: &[Line], first: usize) -> Vec<Line> {
    let numbers: FxHashMap<usize, usize> =
        lines.iter().filter(|line| line.is_label()).filter_map(|line| line.label).zip(first..).collect();
    lines.iter().map(|line| Line { label: line.label.map(|label| numbers[&label]), ..line.clone() }).collect()
}
