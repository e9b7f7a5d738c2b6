//! Gives each part its own copy of the texts and routines that its steps name, and tries those in verification.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use fastrand::Rng;
use rpg64_assembler::Source;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;
use rpg64_language::rules::Interpreter;

use crate::features::bench::formula::{self, Cases};
use crate::features::bench::{Bench, Check, Report};
use crate::features::menu::WHITE;
use crate::features::parts::{PartNumber, Plan, RESIDENT, label_in, segment};
use crate::features::story::Story;
use crate::features::story::conditions::Gatherer;
use crate::features::story::locator::{Locator, Piece};
use crate::features::story::table::Row;
use crate::features::story::texts::{Atom, TextId};
use crate::features::story::wrapping::wrap;

/// Of the rules' `Area`.
const BODY: i64 = 1;
/// A big game has thousands of conditions, most of them on one flag.
const CASES_OF_A_CONDITION: Cases = Cases { all: 8, sampled: 4, edges: 4, cycles: 1_000_000 };

/// Each is known by its place among the story's.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Original {
    Text(TextId),
    Gatherer(usize),
    Formula(usize),
}

struct Described {
    original: Original,
    /// At most.
    bytes: usize,
    /// The label of another that it cannot do without.
    goes_on_to: Option<String>,
}

/// What steps can name besides other steps, by its label.
pub struct Originals(HashMap<String, Described>);

impl Originals {
    pub fn of(story: &Story) -> Self {
        let alone = |original, bytes| Described { original, bytes, goes_on_to: None };
        let texts = story.step_texts.values().flatten().map(|text| {
            (text.to_string(), alone(Original::Text(*text), story.texts.packed_bytes(*text).len()))
        });
        let formulas = story.engine.routines.iter().enumerate().map(|(number, routine)| {
            (routine.labels.routine.clone(), alone(Original::Formula(number), routine.most_bytes()))
        });
        let gatherers = story.gatherers.iter().enumerate().map(|(number, gatherer)| {
            let described = alone(Original::Gatherer(number), gatherer.most_bytes());
            (gatherer.label.clone(), Described { goes_on_to: Some(gatherer.formula.clone()), ..described })
        });
        Self(texts.chain(formulas).chain(gatherers).collect())
    }

    /// All that must be in the part of a row, with their labels.
    fn needed_by<'a>(&'a self, row: &'a Row) -> impl Iterator<Item = (&'a String, &'a Described)> {
        let named = row.names().filter_map(|name| self.0.get_key_value(name));
        let passing = named.filter(|(_, described)| {
            !(matches!(described.original, Original::Text(_)) && row.has_lasting_texts())
        });
        passing.flat_map(|(label, _)| self.with_sequels(label))
    }

    /// What has this label, and all that it goes on to.
    fn with_sequels<'a>(
        &'a self,
        label: &str,
    ) -> impl Iterator<Item = (&'a String, &'a Described)> + use<'a> {
        std::iter::successors(self.0.get_key_value(label), |(_, last)| {
            self.0.get_key_value(last.goes_on_to.as_ref()?)
        })
    }

    pub fn add_needs(&self, row: &Row, plan: &mut Plan, needs: &mut Vec<usize>) {
        needs.extend(self.needed_by(row).map(|(label, described)| plan.need(label, described.bytes)));
    }
}

#[derive(Default)]
pub struct Copies {
    /// In order.
    texts: Vec<(PartNumber, TextId)>,
    text_locator: Locator,
}

fn text_label((part, text): (PartNumber, TextId)) -> String {
    label_in(part, &text.to_string())
}

impl Story {
    pub(super) fn copy_into_parts(&mut self, originals: &Originals) {
        let mut homes: BTreeMap<Original, BTreeSet<PartNumber>> = BTreeMap::new();
        for table in &mut self.tables {
            for row in &mut table.rows {
                let mut labels = Vec::new();
                for (label, described) in originals.needed_by(row) {
                    homes.entry(described.original).or_default().insert(table.part);
                    labels.push(label.clone());
                }
                row.rename(|name| {
                    labels.iter().any(|label| label == name).then(|| label_in(table.part, name))
                });
            }
        }
        for (_, label) in &self.numbered_conditions {
            for (_, described) in originals.with_sequels(label) {
                homes.entry(described.original).or_default().insert(RESIDENT);
            }
        }
        // The engine's own formulas are named by no step.
        let resident = BTreeSet::from([RESIDENT]);
        let parts_with = |original: Original| homes.get(&original).unwrap_or(&resident).iter().copied();
        for (number, formula) in std::mem::take(&mut self.engine.routines).into_iter().enumerate() {
            for part in parts_with(Original::Formula(number)) {
                let mut copy = formula.clone();
                copy.labels.routine = label_in(part, &formula.labels.routine);
                copy.labels.segment = if part == RESIDENT { formula.labels.segment } else { segment(part) };
                self.engine.routines.push(copy);
            }
        }
        for (number, gatherer) in std::mem::take(&mut self.gatherers).into_iter().enumerate() {
            self.gatherers.extend(parts_with(Original::Gatherer(number)).map(|part| Gatherer {
                part,
                label: label_in(part, &gatherer.label),
                code: gatherer.code.clone(),
                formula: label_in(part, &gatherer.formula),
            }));
        }
        let mut texts = Vec::new();
        for (original, parts) in &homes {
            if let Original::Text(text) = original {
                texts.extend(parts.iter().filter(|part| **part != RESIDENT).map(|part| (*part, *text)));
            }
        }
        texts.sort();
        let first_bytes = texts.iter().map(|copy| Piece { label: text_label(*copy), part: copy.0, bytes: 1 });
        self.copies = Copies { text_locator: Locator::new(first_bytes), texts };
    }

    pub(in super::super) fn add_copied_texts(&self, source: &mut Source) {
        for &(part, text) in &self.copies.texts {
            source.segment(segment(part)).byte_table(text_label((part, text)), self.texts.packed_bytes(text));
        }
    }

    /// The text that starts at this address, in the part that is present or in resident memory.
    pub(in super::super) fn text_at(&self, rules: &Interpreter, address: u16) -> Option<TextId> {
        let is_in_the_window = self.parts.as_ref().is_some_and(|parts| parts.is_in_the_window(address));
        if !is_in_the_window {
            return self.texts.at(rules, address);
        }
        self.copies.text_locator.find(rules, address).map(|found| self.copies.texts[found.piece].1)
    }

    /// Prints the texts of the part that is present, and calls its formulas. Games may not lead to all of them.
    pub(in super::super) fn try_part(
        &self,
        bench: &mut Bench,
        part: PartNumber,
        rng: &mut Rng,
    ) -> Checked<Report> {
        let first = self.copies.texts.partition_point(|copy| copy.0 < part);
        let mut texts = 0;
        let page = self.windows.body(0);
        if self.windows.are_framed() {
            bench.call("screen_clear", &[])?;
        }
        for &(_, text) in self.copies.texts[first..].iter().take_while(|copy| copy.0 == part) {
            let is_plain = self.texts.atoms(text).iter().all(|atom| matches!(atom, Atom::Glyph(_)));
            let address = bench.machine.address(&text_label((part, text)));
            if let Some(address) =
                address.filter(|_| is_plain && wrap(&self.codes(text), page.columns).len() <= page.rows.len())
            {
                bench.call("area_open", &[BODY, WHITE.into()])?;
                bench.call("print", &[address.into()])?;
                bench.call("print_newline", &[])?;
                texts += 1;
            }
        }
        let mut cases = 0;
        for routine in self.engine.routines.iter().filter(|routine| routine.labels.segment == segment(part)) {
            if bench.has(&routine.labels.routine) {
                cases += formula::check_on(&mut bench.machine, routine, CASES_OF_A_CONDITION, rng)?.cases;
            }
        }
        // Those calls have rolled the machine's dice alone.
        bench.set_dice(Dice(rng.u32(..)));
        let checks =
            vec![Check::sampled("texts_in_parts", texts), Check::sampled("conditions_in_parts", cases)];
        Ok(Report { checks, ..Report::default() })
    }
}
