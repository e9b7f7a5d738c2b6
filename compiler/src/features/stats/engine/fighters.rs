//! Formulas over `a.` and `b.`, which read the bytes that the runtime copies from two records.

use rpg64_backend::lower::Input;
use rpg64_language::formula::Expr;

use super::Engine;
use super::record::Field;
use crate::emit::assembly::byte_table;

impl Engine {
    /// The formula over the fighters' numerators, with those inputs and their cells. Other names stay.
    pub fn over_fighters(&mut self, expr: &Expr) -> (Expr, Vec<Input>, Vec<String>) {
        let (mut inputs, mut cells) = (Vec::<Input>::new(), Vec::new());
        let bound = expr.substituted(&mut |name| {
            let Some((side, field)) = Field::of_fighter(name, &self.book) else { return Expr::name(name) };
            self.fighter_fields.extend((!self.fighter_fields.contains(&field)).then_some(field));
            let (_, range, denominator) = self.cell(field);
            if inputs.iter().all(|input| input.name != name) {
                let earlier = self.fighter_fields.iter().take_while(|other| **other != field);
                cells.push(format!(
                    "fighter_{side}+{}",
                    earlier.map(|other| self.cell(*other).1.bytes()).sum::<usize>()
                ));
                inputs.push(Input { name: name.to_owned(), range });
            }
            Expr::name(name).over(denominator)
        });
        (bound, inputs, cells)
    }

    pub(super) fn fighter_offsets(&self) -> Vec<String> {
        let bytes = |(cell, range, _): (String, rpg64_language::Range, i64)| {
            (0..range.bytes()).map(move |offset| format!("<({cell}+{offset}-record)"))
        };
        self.fighter_fields.iter().flat_map(|field| bytes(self.cell(*field))).collect()
    }

    pub(super) fn fighter_table(&self) -> String {
        byte_table("fighter_offsets", self.fighter_offsets())
    }
}
