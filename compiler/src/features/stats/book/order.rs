//! Puts stats after those that they read, and warns of names that will read as 0.

use rpg64_language::diagnostics::Diagnostic;

use super::{Book, Formula, Layer};
use crate::emit::standalone::unknown_names;

impl Book {
    pub fn layers(&self) -> impl Iterator<Item = &Layer> {
        self.archetypes
            .iter()
            .map(|archetype| &archetype.layer)
            .chain(self.people.iter().map(|person| &person.layer))
    }

    /// Every formula that can give the stat's own value.
    pub fn own_formulas(&self, stat: usize) -> impl Iterator<Item = &Formula> {
        self.stats[stat]
            .formula
            .iter()
            .chain(self.layers().filter_map(move |layer| layer.stats.get(&stat)?.as_ref()))
    }

    fn formulas(&self, stat: usize) -> impl Iterator<Item = &Formula> {
        let traits = self
            .layers()
            .flat_map(|layer| &layer.traits)
            .chain(self.items.iter().flat_map(|item| &item.traits));
        self.own_formulas(stat)
            .chain(traits.filter(move |found| found.stat == stat).filter_map(|found| found.formula.as_ref()))
    }

    /// All that a formula over `a.` and `b.` may read.
    pub fn fighter_names(&self) -> Vec<String> {
        let names = self
            .stats
            .iter()
            .map(|stat| stat.id.as_str())
            .chain(["level", "hp", "hp_max", "attack", "defence", "point"]);
        names.flat_map(|name| [format!("a.{name}"), format!("b.{name}")]).collect()
    }

    /// Call this once all people have been named.
    pub fn finish(&mut self, warnings: &mut Vec<Diagnostic>) {
        let mut order = Vec::new();
        (0..self.stats.len()).for_each(|stat| self.place(stat, &mut Vec::new(), &mut order, warnings));
        self.order = order;
        let names: Vec<&str> = self.stats.iter().map(|stat| stat.id.as_str()).chain(["level"]).collect();
        let fighters = self.fighter_names();
        let mut warn = |formula: &Formula, known: &[&str]| {
            let unknown = unknown_names(&formula.expr, known).into_iter();
            warnings
                .extend(unknown.map(|fault| formula.written.place_of(&fault.span).warning(fault.message)));
        };
        (0..self.stats.len()).flat_map(|stat| self.formulas(stat)).for_each(|formula| warn(formula, &names));
        self.archetype_choices().for_each(|archetype| warn(self.curve_of(archetype), &["level"]));
        self.skills
            .iter()
            .for_each(|skill| warn(&skill.formula, &Vec::from_iter(fighters.iter().map(String::as_str))));
    }

    /// `chain` holds the stats that are still being worked out.
    fn place(
        &self,
        stat: usize,
        chain: &mut Vec<usize>,
        order: &mut Vec<usize>,
        warnings: &mut Vec<Diagnostic>,
    ) {
        if order.contains(&stat) {
            return;
        }
        chain.push(stat);
        for formula in self.formulas(stat) {
            for (name, span) in formula.expr.names() {
                let Some(read) = self.stat(name).filter(|_| name != "level") else { continue };
                let Some(start) = chain.iter().position(|entered| *entered == read) else {
                    self.place(read, chain, order, warnings);
                    continue;
                };
                let ids: String =
                    chain[start..].iter().map(|stat| format!("{} -> ", self.stats[*stat].id)).collect();
                warnings.push(
                    formula
                        .written
                        .place_of(span)
                        .warning(format!("`{name}` reads as 0 here, since stats form a loop: {ids}{name}")),
                );
            }
        }
        chain.pop();
        order.push(stat);
    }
}
