//! What a game has that may go into parts, and what can follow what.

use std::collections::HashMap;

/// The least that is moved as a whole: a step of a scenario, or a floor.
#[derive(Default)]
pub struct Unit {
    /// Its number in the plan.
    pub place: usize,
    pub bytes: usize,
    /// By their numbers in the plan: what its part needs a copy of, once for all its units.
    pub needs: Vec<usize>,
    pub exits: Vec<Exit>,
    /// It is resident in any case.
    pub stays: bool,
    /// It shares a part only with units of its own place.
    pub keeps_apart: bool,
}

/// Where a unit may go on. A part needs a step for each of these that leads out of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Exit {
    pub unit: usize,
    /// Tells apart the ways into that unit.
    pub row: usize,
}

/// What the author thinks of as one thing: a scenario, or a floor.
pub struct Place {
    pub name: String,
    /// How many others lead to it.
    pub callers: usize,
}

/// Why two units should share a part. The strongest reason comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Tie {
    /// With a cut between them, one key might load two parts.
    Instant,
    /// A cut within a loop is crossed again and again.
    NextInALoop,
    JumpInALoop,
    Next,
    Jump,
    /// A floor and a scene of its tiles, or two scenarios of a scene.
    SameSpot,
    /// The next scene or floor.
    Onward,
}

#[derive(Clone, Copy)]
pub struct Link {
    pub from: usize,
    pub to: usize,
    pub tie: Tie,
}

#[derive(Default)]
pub struct Plan {
    pub places: Vec<Place>,
    pub units: Vec<Unit>,
    pub links: Vec<Link>,
    /// The units that a game begins with, in their order.
    pub starts: Vec<usize>,
    pub(super) need_bytes: Vec<usize>,
    needs_by_label: HashMap<String, usize>,
}

impl Plan {
    pub fn add_place(&mut self, name: String) -> usize {
        self.places.push(Place { name, callers: 0 });
        self.places.len() - 1
    }

    pub fn add_unit(&mut self, unit: Unit) -> usize {
        self.units.push(unit);
        self.units.len() - 1
    }

    pub fn link(&mut self, from: usize, to: usize, tie: Tie) {
        self.links.push(Link { from, to, tie });
    }

    /// The number of the text, routine or table that has this label.
    pub fn need(&mut self, label: &str, bytes: usize) -> usize {
        *self.needs_by_label.entry(label.to_owned()).or_insert_with(|| {
            self.need_bytes.push(bytes);
            self.need_bytes.len() - 1
        })
    }

    /// Of each place. What several need counts for the first.
    pub(super) fn place_bytes(&self) -> Vec<usize> {
        let mut uncounted = self.need_bytes.clone();
        let mut bytes = vec![0; self.places.len()];
        for unit in &self.units {
            let needed: usize = unit.needs.iter().map(|need| std::mem::take(&mut uncounted[*need])).sum();
            bytes[unit.place] += unit.bytes + needed;
        }
        bytes
    }

    /// All units, as a player might meet them who follows the strongest ties first.
    pub(super) fn order_of_play(&self) -> Vec<usize> {
        let mut links_from = vec![Vec::new(); self.units.len()];
        self.links.iter().for_each(|link| links_from[link.from].push((link.tie, link.to)));
        let mut is_met = vec![false; self.units.len()];
        let mut order = Vec::new();
        let mut pending = Vec::from_iter(self.starts.iter().copied().chain(0..self.units.len()).rev());
        while let Some(unit) = pending.pop() {
            if !std::mem::replace(&mut is_met[unit], true) {
                order.push(unit);
                links_from[unit].sort();
                pending.extend(links_from[unit].iter().rev().map(|(_, to)| to));
            }
        }
        order
    }
}
