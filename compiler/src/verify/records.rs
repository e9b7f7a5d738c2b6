//! A party as the bytes that the runtime keeps, to compare with a machine or to put into one.

use num_rational::BigRational;
use num_traits::ToPrimitive;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

use super::party::{Character, Party};
use crate::features::bench::Machine;
use crate::features::stats::engine::Engine;

/// In the top byte of what is left of a pool.
const POOL_IS_SPENT: u8 = 0x80;

/// `None` is a byte that means nothing at present.
type Bytes = Vec<Option<u8>>;

pub struct State<'a> {
    engine: &'a Engine,
    records: Vec<Bytes>,
    bag: Vec<i64>,
    dice: Dice,
}

fn bytes(values: impl IntoIterator<Item = Option<i64>>, width: usize) -> Bytes {
    values
        .into_iter()
        .flat_map(|value| (0..width).map(move |offset| value.map(|value| value.to_le_bytes()[offset])))
        .collect()
}

fn field(engine: &Engine, (index, character): (usize, &Character), label: &str) -> Bytes {
    let (build, width) = (&character.build, engine.record.width);
    let counted = |index: &Option<usize>| Some(index.map_or(0, |index| index as i64 + 1));
    let numerators = |values: Vec<Option<&BigRational>>, is_final: bool| {
        let denominators = engine
            .scales
            .iter()
            .map(|scale| if is_final { scale.denominator } else { scale.base_denominator });
        // A value that is no whole numerator gets one that no machine has, so that the comparison fails.
        let numerator =
            |value: &BigRational, denominator: i64| match (value.numer().to_i64(), value.denom().to_i64()) {
                (Some(above), Some(below)) if denominator % below == 0 => above * (denominator / below),
                _ => 1 << (8 * width - 1),
            };
        bytes(
            values
                .into_iter()
                .zip(denominators)
                .map(|(value, denominator)| Some(numerator(value?, denominator))),
            width,
        )
    };
    match label {
        "my_index" => bytes([Some(index as i64)], 1),
        "my_level" => bytes([Some(build.level)], 1),
        "my_archetype" => bytes([counted(&build.archetype)], 1),
        "my_is_in_party" => bytes([Some(character.is_in_party.into())], 1),
        "my_stunned_turns" => bytes([Some(character.stunned_turns)], 1),
        "my_skill_count" => bytes([Some(character.skills.len() as i64)], 1),
        "my_exp" => bytes([Some(character.exp)], 3),
        "my_current" => bytes(character.current.map(Some), 2),
        "my_maximum" => bytes(character.maximum.map(Some), 2),
        "my_debt" => bytes(character.debts.map(|debt| Some(-debt)), 2),
        "my_worn" => bytes(build.worn.iter().map(counted), 1),
        "my_skills" => bytes(
            (0..engine.book.skills.len()).map(|place| character.skills.get(place).map(|skill| *skill as i64)),
            1,
        ),
        "my_bonus" => numerators(build.bonuses.iter().map(Some).collect(), false),
        "my_base" => numerators(character.bases.iter().map(Some).collect(), false),
        "my_value" => numerators(character.values.iter().map(Some).collect(), true),
        _ => {
            let mut pools = numerators(character.pools.iter().map(Option::as_ref).collect(), true);
            for top in pools.iter_mut().skip(width - 1).step_by(width) {
                *top = Some(top.map_or(0, |byte| byte | POOL_IS_SPENT));
            }
            pools
        }
    }
}

impl<'a> Party<'a> {
    pub fn state(&self) -> State<'a> {
        let engine = self.engine;
        let record = |character| {
            engine.record.fields.iter().flat_map(|(label, _)| field(engine, character, label)).collect()
        };
        State {
            engine,
            records: self.people.iter().enumerate().map(record).collect(),
            bag: self.bag.clone(),
            dice: self.dice,
        }
    }
}

impl State<'_> {
    fn bag_tables(&self) -> [(&str, Vec<u8>); 2] {
        [("bag_low", 0), ("bag_high", 1)]
            .map(|(label, half)| (label, self.bag.iter().map(|count| count.to_le_bytes()[half]).collect()))
    }

    pub fn store(&self, machine: &mut Machine, selected: usize) {
        for (who, record) in self.records.iter().enumerate() {
            let (label, offset) = if who == selected { ("my", 0) } else { ("records", who * record.len()) };
            machine.poke(label, offset, &Vec::from_iter(record.iter().map(|byte| byte.unwrap_or(0))));
        }
        self.bag_tables().iter().for_each(|(label, counts)| machine.poke(label, 1, counts));
        machine.set_dice(self.dice);
    }

    pub fn compare(&self, machine: &Machine) -> Checked<()> {
        let (book, record, selected) = (&self.engine.book, &self.engine.record, machine.bytes("my", 0, 1)[0]);
        for (who, expected) in self.records.iter().enumerate() {
            let (label, offset) =
                if who == usize::from(selected) { ("my", 0) } else { ("records", who * expected.len()) };
            let actual = machine.bytes(label, offset, expected.len());
            let Some(wrong) = expected
                .iter()
                .zip(actual)
                .position(|(expected, actual)| expected.is_some_and(|byte| byte != *actual))
            else {
                continue;
            };
            let (name, size) = record
                .fields
                .iter()
                .rfind(|(name, _)| record.offset(name) <= wrong)
                .copied()
                .unwrap_or_default();
            let span = record.offset(name)..record.offset(name) + size;
            let stat = book
                .stats
                .get((wrong - span.start) / record.width)
                .filter(|_| size == record.stat(book.stats.len()));
            let what = format!(
                "{name}{} of `{}`",
                stat.map_or(String::new(), |stat| format!(" {}", stat.id)),
                book.people.get(who).map_or("a monster", |person| &person.id)
            );
            let expected = expected[span.clone()]
                .iter()
                .zip(&actual[span.clone()])
                .map(|(expected, actual)| expected.unwrap_or(*actual));
            return machine.expect(&what, &Vec::from_iter(expected)[..], &actual[span]);
        }
        for (label, counts) in self.bag_tables().iter().filter(|(label, _)| machine.address(label).is_some())
        {
            machine.expect(label, &counts[..], machine.bytes(label, 1, counts.len()))?;
        }
        machine.dice().map_or(Ok(()), |dice| machine.expect("the dice", self.dice, dice))
    }
}
