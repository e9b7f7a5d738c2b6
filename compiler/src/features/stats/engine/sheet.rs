//! Generates the driver `sheet_compute`: each stat's formulas in turn, with the steps of `sheet.s` between them.

use rpg64_assembler::code::{Code, at, bne, code, dex, imm, jsr, label, lda, ldx, rts, sta};

use super::dispatch::{Choices, dispatch};
use super::scales::{ARCHETYPE, SUM, WHO, numerator_name, own_choices, worn_name};
use super::{Engine, Field, Wanted};
use crate::emit::assembly::label_for;
use crate::features::stats::book::Formula;
use rpg64_backend::codegen::{Address, Labels};
use rpg64_backend::lower::Input;
use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::Expr;

impl Engine {
    pub(super) fn compile_sheet(&mut self) -> Checked<()> {
        let wanted = self.book.order.iter().flat_map(|stat| self.formulas_of(*stat)).collect();
        let mut routines = self.add_routines(wanted)?.into_iter();
        let mut steps = self.gear_summed();
        let mut choices = Choices::new("stat_by_archetype", "my_archetype");
        for stat in self.book.order.clone() {
            let own_routines = Vec::from_iter(routines.by_ref().take(self.scales[stat].own.len()));
            let own_value = self.own_value(stat, &own_routines, &mut choices);
            let name_stat = ldx(imm(self.stat_id(stat)));
            steps += code![own_value, name_stat.clone()];
            steps += match self.scales[stat].traits.as_ref().and_then(|_| routines.next()) {
                Some(with_traits) => {
                    code![jsr("sheet_gather"), jsr(with_traits), name_stat, jsr("sheet_store_result")]
                }
                None => code![jsr("sheet_gather_and_store")],
            };
            steps += self.scales[stat].max.map(|_| jsr("sheet_cap"));
        }
        self.glue.segment("SHEET").procedure("sheet_compute", steps + rts());
        choices.add_to(&mut self.glue);
        Ok(())
    }

    /// Code that fills `gear_sums`.
    fn gear_summed(&self) -> Code {
        if self.book.stats.is_empty() {
            return Code::default();
        }
        let clear_byte = |_| code![sta((at("gear_sums") - 1).x()), dex()];
        code![
            lda(imm(0)),
            ldx(imm(self.book.stats.len() * self.width)),
            label("@clear"),
            Code::from_iter((0..self.width).map(clear_byte)),
            bne("@clear"),
            (!self.book.slots.is_empty()).then(|| jsr("sheet_add_gear")),
        ]
    }

    /// Code that calls for the character's own entry, else the archetype's, else the stat's.
    /// `routines` has one for each of those entries.
    fn own_value(&mut self, stat: usize, routines: &[String], choices: &mut Choices) -> Code {
        let book = &self.book;
        let person_label = self.person_label();
        let routine_of = |entry: &Option<Formula>| {
            let wanted = entry.as_ref().map(std::ptr::from_ref);
            let place = own_choices(book, stat).position(|choice| choice.map(std::ptr::from_ref) == wanted);
            routines[place.unwrap_or(0)].clone()
        };
        let name = label_for("stat", stat, &book.stats[stat].id);
        let glue = self.glue.segment("SHEET");

        let by_archetype = Vec::from_iter(book.archetype_choices().map(|archetype| {
            let entry = archetype.and_then(|archetype| book.archetypes[archetype].layer.stats.get(&stat));
            routine_of(entry.unwrap_or(&book.stats[stat].formula))
        }));
        let has_own_entries = book.people.iter().any(|person| person.layer.stats.contains_key(&stat));
        if !has_own_entries && let Some(call) = choices.call(&by_archetype) {
            return call;
        }
        let inherited = dispatch(glue, &format!("{name}_by_archetype"), "my_archetype", &by_archetype);

        let entries = book.people.iter().map(|person| person.layer.stats.get(&stat));
        let by_person = Vec::from_iter(entries.map(|entry| entry.map_or(inherited.clone(), routine_of)));
        if by_person.is_empty() {
            return code![jsr(inherited)];
        }
        code![jsr(dispatch(glue, &format!("{name}_by_person"), person_label, &by_person))]
    }

    /// Those of its own value, and then any of its traits.
    fn formulas_of(&self, stat: usize) -> impl Iterator<Item = Wanted> {
        let scale = &self.scales[stat];
        let own =
            (0..).zip(&scale.own).map(move |(number, expr)| self.wanted(stat, &format!("own{number}"), expr));
        own.chain(scale.traits.as_ref().map(|expr| self.wanted(stat, "traits", expr)))
    }

    fn wanted(&self, stat: usize, part: &str, expr: &Expr) -> Wanted {
        let readable = self.scales[stat].inputs.iter();
        let inputs: Vec<Input> = readable.filter(|input| expr.reads(&input.name)).cloned().collect();
        let labels = Labels {
            segment: "SHEET",
            routine: format!("{}_{part}", label_for("stat", stat, &self.book.stats[stat].id)),
            inputs: inputs.iter().map(|input| self.sheet_cell(&input.name)).collect(),
            result: "stat_result".to_owned(),
            result_bytes: self.width,
        };
        Wanted { expr: expr.clone(), inputs, labels, at: self.book.stats[stat].at.clone() }
    }

    /// Where a stat's formula finds one of the inputs of its scale.
    fn sheet_cell(&self, input: &str) -> Address {
        let stat = || (0..self.book.stats.len()).find(|stat| numerator_name(*stat) == input).map(Field::Stat);
        let worn = || (0..self.book.slots.len()).find(|slot| worn_name(*slot) == input).map(Field::Worn);
        let field = match input {
            SUM => return Address::of("stat_sum"),
            WHO => return Address::of(self.person_label()),
            ARCHETYPE => Field::Archetype,
            _ => stat().or_else(worn).unwrap_or(Field::Level),
        };
        self.cell(field).address()
    }
}
