//! What a character's sheet is, in exact fractions.

use num_bigint::BigInt;
use num_rational::BigRational;
use rpg64_language::reference::fractions::{product, quotient, ratio, sum};
use rpg64_language::reference::{Dice, TooLarge, evaluate_fractions};

use super::book::{Book, Formula, Trait};

/// All that a sheet depends on.
#[derive(Clone, Debug)]
pub struct Build {
    pub person: usize,
    pub archetype: Option<usize>,
    pub level: i64,
    pub worn: Vec<Option<usize>>,
    pub bonuses: Vec<BigRational>,
}

impl Build {
    /// A stat's own value. `values` are the final ones so far, and 0 for the stats still to come.
    pub fn own_value(
        &self,
        book: &Book,
        stat: usize,
        values: &[BigRational],
        dice: &mut Dice,
    ) -> Result<BigRational, TooLarge> {
        let of_archetype =
            self.archetype.and_then(|archetype| book.archetypes[archetype].layer.stats.get(&stat));
        match book.people[self.person]
            .layer
            .stats
            .get(&stat)
            .or(of_archetype)
            .unwrap_or(&book.stats[stat].formula)
        {
            Some(formula) => self.evaluate(book, formula, values, dice),
            None => Ok(book.stats[stat].default.clone()),
        }
    }

    /// `base` is the own value with the bonus.
    pub fn final_value(
        &self,
        book: &Book,
        stat: usize,
        base: &BigRational,
        values: &[BigRational],
        dice: &mut Dice,
    ) -> Result<BigRational, TooLarge> {
        let mut total = base.clone();
        let mut percent = ratio(100, 1);
        for found in self.traits(book).filter(|found| found.stat == stat) {
            if let Some(formula) = &found.formula {
                total = sum(&total, &self.evaluate(book, formula, values, dice)?);
            }
            total = sum(&total, &found.add);
            percent = sum(&percent, &found.percent);
        }
        let scaled = quotient(&product(&total, &percent), &ratio(100, 1));
        let raised = book.stats[stat].min.iter().cloned().fold(scaled, Ord::max);
        Ok(book.stats[stat].max.iter().cloned().fold(raised, Ord::min))
    }

    fn traits<'a>(&self, book: &'a Book) -> impl Iterator<Item = &'a Trait> {
        let of_archetype =
            self.archetype.into_iter().flat_map(|archetype| &book.archetypes[archetype].layer.traits);
        of_archetype
            .chain(&book.people[self.person].layer.traits)
            .chain(self.worn.iter().flatten().flat_map(|item| &book.items[*item].traits))
    }

    fn evaluate(
        &self,
        book: &Book,
        formula: &Formula,
        values: &[BigRational],
        dice: &mut Dice,
    ) -> Result<BigRational, TooLarge> {
        let names = |name: &str| match book.stat(name) {
            _ if name == "level" => BigInt::from(self.level).into(),
            stat => stat.map(|stat| values[stat].clone()).unwrap_or_default(),
        };
        Ok(evaluate_fractions(&formula.expr, &names, dice)?.snapped())
    }
}
