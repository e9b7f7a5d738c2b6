//! Generates `sheet_compute` and `exp_curve`.

use rpg64_backend::codegen::{self, Labels};
use rpg64_backend::lower::Input;
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use rpg64_language::formula::{Expr, Operator};

use super::Engine;
use super::record::Field;
use super::scales::{ARCHETYPE, SUM, WHO, numerator_name, own_choices, worn_name};
use crate::emit::assembly::{jump_table, label_for};
use crate::emit::standalone::approximation_notice;
use crate::features::stats::book::{Formula, MAX_EXP};

impl Engine {
    /// Gives the routine's label, which is an earlier one's if that has the same code.
    pub fn add_routine(
        &mut self,
        expr: Expr,
        inputs: Vec<Input>,
        labels: Labels,
        at: &Location,
    ) -> Checked<String> {
        let routine = codegen::compile(expr, inputs, labels, self.book.goal)
            .map_err(|fault| at.error(fault.message))?;
        if let Some(twin) = self.routines.iter().find(|other| other.has_same_code(&routine)) {
            return Ok(twin.labels.routine.clone());
        }
        self.routines.push(routine);
        Ok(self.routines[self.routines.len() - 1].labels.routine.clone())
    }

    fn add_sheet_routine(&mut self, stat: usize, part: &str, expr: Expr) -> Checked<String> {
        let inputs: Vec<Input> =
            self.scales[stat].inputs.iter().filter(|input| expr.reads(&input.name)).cloned().collect();
        let stats = (0..self.book.stats.len()).map(|stat| (numerator_name(stat), Field::Stat(stat)));
        let worn = (0..self.book.slots.len()).map(|slot| (worn_name(slot), Field::Worn(slot)));
        let fields: Vec<_> = stats
            .chain(worn)
            .chain([("level".to_owned(), Field::Level), (ARCHETYPE.to_owned(), Field::Archetype)])
            .collect();
        let cell = |input: &Input| match input.name.as_str() {
            SUM => "stat_sum".to_owned(),
            WHO => "my_index".to_owned(),
            name => fields
                .iter()
                .filter(|(known, _)| known == name)
                .map(|(_, field)| self.cell(*field).0)
                .collect(),
        };
        let labels = Labels {
            segment: "SHEET",
            routine: format!("{}_{part}", label_for("stat", stat, &self.book.stats[stat].id)),
            inputs: inputs.iter().map(cell).collect(),
            result: "stat_result".to_owned(),
            result_bytes: self.record.width,
        };
        self.add_routine(expr, inputs, labels, &self.book.stats[stat].at.clone())
    }

    pub(super) fn compile_sheet(&mut self) -> Checked<()> {
        let width = self.record.width;
        let mut steps = format!("    lda #0\n    ldx #{}\n@clear:\n", self.book.stats.len() * width);
        steps += &format!(
            "{}    bne @clear\n    jsr sheet_add_gear\n",
            "    sta gear_sums-1,x\n    dex\n".repeat(width)
        );
        for stat in self.book.order.clone() {
            let (own, offset) = (self.compile_own_value(stat)?, self.record.stat(stat));
            steps += &format!("    jsr {own}\n    ldx #{offset}\n");
            steps += &match self.scales[stat].traits.clone() {
                Some(expr) => format!(
                    "    jsr sheet_gather\n    jsr {}\n    ldx #{offset}\n    jsr sheet_store_result\n",
                    self.add_sheet_routine(stat, "traits", expr)?
                ),
                None => "    jsr sheet_gather_and_store\n".to_owned(),
            };
            steps += if self.scales[stat].max.is_some() { "    jsr sheet_cap\n" } else { "" };
        }
        self.glue += &format!(".segment \"SHEET\"\n.proc sheet_compute\n{steps}    rts\n.endproc\n");
        Ok(())
    }

    /// The routine that gives the character's own entry, else the archetype's, else the stat's.
    fn compile_own_value(&mut self, stat: usize) -> Checked<String> {
        let exprs = self.scales[stat].own.clone().into_iter().enumerate();
        let labels = exprs
            .map(|(number, expr)| self.add_sheet_routine(stat, &format!("own{number}"), expr))
            .collect::<Checked<Vec<_>>>()?;
        let book = &self.book;
        let label = |wanted: Option<&Formula>| {
            let place = own_choices(book, stat)
                .position(|choice| choice.map(std::ptr::from_ref) == wanted.map(std::ptr::from_ref));
            labels[place.unwrap_or(0)].clone()
        };
        let by_archetype: Vec<String> = book
            .archetype_choices()
            .map(|archetype| {
                archetype.and_then(|archetype| book.archetypes[archetype].layer.stats.get(&stat))
            })
            .map(|entry| label(entry.unwrap_or(&book.stats[stat].formula).as_ref()))
            .collect();
        let name = label_for("stat", stat, &book.stats[stat].id);
        let (mut entry, mut code) =
            jump_table(&format!("{name}_by_archetype"), "my_archetype", &by_archetype);
        let own_entries = book.people.iter().map(|person| person.layer.stats.get(&stat));
        let by_person: Vec<String> =
            own_entries.map(|own| own.map_or(entry.clone(), |formula| label(formula.as_ref()))).collect();
        if !by_person.is_empty() {
            let (first, more_code) = jump_table(&format!("{name}_by_person"), "my_index", &by_person);
            (entry, code) = (first, code + &more_code);
        }
        self.glue += &format!(".segment \"SHEET\"\n{code}");
        Ok(entry)
    }

    pub(super) fn compile_curves(&mut self, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
        let mut labels = Vec::new();
        for (number, archetype) in self.book.archetype_choices().enumerate() {
            let Formula { expr, written } = self.book.curve_of(archetype).clone();
            if expr.rolls_dice() {
                return Err(written.at.error("an exp curve cannot roll dice"));
            }
            let expr =
                expr.substituted(&mut |name| if name == "level" { Expr::name(name) } else { Expr::whole(0) });
            let level = Input {
                name: "level".to_owned(),
                range: Range::new(2, self.book.max_level(archetype).max(2)),
            };
            let cells = vec!["next_level".to_owned()];
            let names = Labels {
                segment: "RULES",
                routine: format!("exp_curve{number}"),
                inputs: cells,
                result: "amount".to_owned(),
                result_bytes: 4,
            };
            labels.push(self.add_routine(
                Expr::of(Operator::Clamp, [expr, Expr::whole(0), Expr::whole(MAX_EXP)]),
                vec![level],
                names,
                &written.at,
            )?);
            self.warn_if_approximate(&labels[number], &written.at, warnings);
        }
        let (entry, code) = jump_table("exp_curve_by_archetype", "my_archetype", &labels);
        self.glue += &format!(".segment \"RULES\"\n{code}exp_curve = {entry}\n");
        Ok(())
    }

    pub fn warn_if_approximate(&self, label: &str, at: &Location, warnings: &mut Vec<Diagnostic>) {
        let routine = self.routines.iter().filter(|routine| routine.labels.routine == label);
        warnings.extend(routine.filter_map(approximation_notice).map(|notice| at.warning(notice)));
    }
}
