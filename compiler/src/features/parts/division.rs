//! Decides which units share a part.
//!
//! Each unit starts as a group of its own. Groups are joined along their ties, the strongest first, for as long as
//! the result fits a part. The groups are then put into parts in the order of play.

use std::cmp::Reverse;
use std::collections::BTreeSet;

use super::plan::{Exit, Plan, Tie};

/// A step that leads into another part: its kind, the part and an address.
pub const FAR_STEP_BYTES: usize = 4;
/// Two places that lead to a third can mostly share its part.
const CALLERS_OF_A_HUB: usize = 3;
/// Smaller groups leave less of each part empty, but are more often parted from their neighbours.
const GROUPS_IN_A_PART: [usize; 4] = [1, 2, 4, 16];

#[derive(Clone, Copy)]
pub struct Room {
    pub part_bytes: usize,
    /// With more parts than this, filling them matters more than keeping places whole.
    pub parts: usize,
    /// For the places that many others lead to.
    pub resident_bytes: usize,
}

/// The units of each part. The rest are resident.
pub fn divide(plan: &Plan, room: Room) -> Vec<Vec<usize>> {
    let is_a_resident_hub = resident_hubs(plan, room);
    let alone = Groups::new(plan);
    let moves = Vec::from_iter(plan.units.iter().zip(&alone.all).map(|(unit, group)| {
        !unit.stays && !is_a_resident_hub[unit.place] && group.size() <= room.part_bytes
    }));
    let order = Vec::from_iter(plan.order_of_play().into_iter().filter(|unit| moves[*unit]));
    let mut rank = vec![0; plan.units.len()];
    order.iter().enumerate().for_each(|(place, unit)| rank[*unit] = place);
    let mut links = Vec::from_iter(plan.links.iter().filter(|link| moves[link.from] && moves[link.to]));
    links.sort_by_key(|link| (link.tie, rank[link.from], rank[link.to]));

    let mut parts = Vec::new();
    for share in GROUPS_IN_A_PART {
        let mut groups = alone.clone();
        for link in &links {
            let most_bytes = if link.tie == Tie::Instant { room.part_bytes } else { room.part_bytes / share };
            groups.join(link.from, link.to, most_bytes);
        }
        parts = groups.fill(&order, room.part_bytes);
        if parts.len() <= room.parts {
            break;
        }
    }
    parts
}

/// For each place, whether it is one. Those that most lead to come first.
fn resident_hubs(plan: &Plan, room: Room) -> Vec<bool> {
    let bytes = plan.place_bytes();
    let callers = |place: &usize| plan.places[*place].callers;
    let mut hubs = Vec::from_iter((0..bytes.len()).filter(|place| callers(place) >= CALLERS_OF_A_HUB));
    hubs.sort_by_key(|place| (Reverse(callers(place)), bytes[*place]));
    let mut is_resident = vec![false; bytes.len()];
    let mut left = room.resident_bytes;
    for hub in hubs {
        if let Some(rest) = left.checked_sub(bytes[hub]) {
            left = rest;
            is_resident[hub] = true;
        }
    }
    is_resident
}

#[derive(Clone, Default)]
struct Group {
    units: Vec<usize>,
    needs: BTreeSet<usize>,
    /// Of its units and their needs.
    bytes: usize,
    /// Those that lead out of it.
    exits: BTreeSet<Exit>,
}

impl Group {
    fn size(&self) -> usize {
        self.bytes + FAR_STEP_BYTES * self.exits.len()
    }
}

#[derive(Clone)]
struct Groups<'a> {
    plan: &'a Plan,
    /// One that has been joined to another is empty.
    all: Vec<Group>,
    group_of: Vec<usize>,
}

impl<'a> Groups<'a> {
    fn new(plan: &'a Plan) -> Self {
        let groups = plan.units.iter().enumerate().map(|(number, unit)| {
            let needs = BTreeSet::from_iter(unit.needs.iter().copied());
            let bytes = unit.bytes + needs.iter().map(|need| plan.need_bytes[*need]).sum::<usize>();
            let exits = unit.exits.iter().copied().filter(|exit| exit.unit != number).collect();
            Group { units: vec![number], needs, bytes, exits }
        });
        Self { plan, all: groups.collect(), group_of: (0..plan.units.len()).collect() }
    }

    /// Says whether the two units are in one group now.
    fn join(&mut self, one: usize, other: usize, most_bytes: usize) -> bool {
        let mut pair = [one, other].map(|unit| self.group_of[unit]);
        if pair[0] == pair[1] {
            return true;
        }
        pair.sort_by_key(|group| self.all[*group].units.len());
        let [small, large] = pair.map(|group| &self.all[group]);
        let common_needs = small.needs.intersection(&large.needs);
        let common_bytes: usize = common_needs.map(|need| self.plan.need_bytes[*need]).sum();
        let bytes = small.bytes + large.bytes - common_bytes;
        if bytes > most_bytes {
            return false;
        }
        let leads_out = |exit: &Exit| !pair.contains(&self.group_of[exit.unit]);
        let exits = BTreeSet::from_iter(small.exits.union(&large.exits).copied().filter(leads_out));
        if bytes + FAR_STEP_BYTES * exits.len() > most_bytes {
            return false;
        }
        let small = std::mem::take(&mut self.all[pair[0]]);
        small.units.iter().for_each(|unit| self.group_of[*unit] = pair[1]);
        let large = &mut self.all[pair[1]];
        large.units.extend(small.units);
        large.needs.extend(small.needs);
        large.bytes = bytes;
        large.exits = exits;
        true
    }

    /// Each group goes into the latest part if it fits there, and else starts the next.
    fn fill(mut self, order: &[usize], part_bytes: usize) -> Vec<Vec<usize>> {
        let mut is_met = vec![false; self.all.len()];
        let is_first_of_its_group =
            |unit: &usize| !std::mem::replace(&mut is_met[self.group_of[*unit]], true);
        let mut leaders: Vec<usize> = Vec::new();
        for unit in Vec::from_iter(order.iter().copied().filter(is_first_of_its_group)) {
            let units = &self.plan.units;
            let may_share = |other: usize| {
                units[other].place == units[unit].place
                    || !units[other].keeps_apart && !units[unit].keeps_apart
            };
            if !leaders
                .last()
                .is_some_and(|leader| may_share(*leader) && self.join(*leader, unit, part_bytes))
            {
                leaders.push(unit);
            }
        }
        leaders.into_iter().map(|unit| std::mem::take(&mut self.all[self.group_of[unit]].units)).collect()
    }
}
