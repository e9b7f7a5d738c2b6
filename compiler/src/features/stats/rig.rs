//! Carries out acts on the compiled rules and on the interpreted ones at once, and reads the machine's answers.

use fastrand::Rng;
use rpg64_language::rules::program::FunctionKind;
use rpg64_runtime::memory;

use super::book::Act;
use super::engine::{Engine, Field, counted};
use super::laws::{self, Deed};
use super::state::Sheet;
use crate::features::bench::{Bench, Build, Program};
use crate::features::dice::DiceFeature;
use crate::features::{Assembled, Feature, Laws, require};
use crate::layout::link::link_error;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

/// The drivers that a rig calls and no rule may.
const DRIVERS: [&str; 2] = ["stat_rounded", "stat_gain"];

impl Engine {
    /// Those of a program that has no game around the engine.
    pub fn features_alone(&self) -> Vec<&dyn Feature> {
        vec![&DiceFeature, self]
    }

    /// Links the engine alone, with all its entries, and lends out a rig on it.
    pub fn with_rig<T>(&self, work: impl FnOnce(&mut Rig) -> Checked<T>) -> Checked<T> {
        let Assembled { rules, sources, roots } =
            Assembled::of(&self.features_alone(), &[], memory::ZERO_PAGE_BYTES)?;
        let entries = rules
            .functions
            .values()
            .filter(|function| function.kind != FunctionKind::Driver && function.convention.is_some());
        let roots = Vec::from_iter(entries.map(|entry| entry.name.as_str()).chain(DRIVERS).chain(roots));
        let image = rpg64_assembler::link(&sources, &memory::engine_regions(), &roots).map_err(link_error)?;
        let prg = image.prg();
        let build = Build::new(self.features_alone(), &rules, Program { prg: &prg, image: &image }, None);
        work(&mut Rig::start(self, &build)?)
    }
}

pub struct Rig<'a> {
    pub engine: &'a Engine,
    pub bench: Bench<'a>,
}

impl<'a> Rig<'a> {
    /// Every character is as its file has it.
    pub fn start(engine: &'a Engine, build: &'a Build<'a>) -> Checked<Self> {
        let mut bench = Bench::new(build, &mut Rng::with_seed(build.seed.into()))?;
        bench.set_dice(Dice(build.seed));
        let mut rig = Self { engine, bench };
        rig.reset()?;
        Ok(rig)
    }

    pub fn reset(&mut self) -> Checked<()> {
        self.bench.call("characters_reset", &[])?;
        let selected = self.engine.selected_sheet(self.bench.state()).index();
        self.obeys(require(selected == 0, "a game starts with the player selected"))?;
        let mut people = 0..self.engine.book.cast();
        self.obeys(people.try_for_each(|who| laws::of_person(self.engine, who, self.sheet(who))))
    }

    /// As the machine has it.
    pub fn sheet(&self, who: usize) -> Sheet<'_> {
        self.engine.sheet(self.bench.state(), who)
    }

    #[cfg(test)]
    pub fn count(&self, item: usize) -> i64 {
        super::bag_count(self.bench.state(), item)
    }

    /// For a pattern, that is a new copy of it.
    pub fn select(&mut self, who: usize) -> Checked<()> {
        let cast = self.engine.book.cast();
        if who < cast {
            return self.bench.call("character_select", &[who as i64]).map(drop);
        }
        self.bench.call("pattern_copy", &[who as i64, cast as i64])?;
        self.obeys(laws::of_person(self.engine, who, self.sheet(cast)))
    }

    /// Says whether the act was carried out.
    pub fn act(&mut self, who: usize, act: &Act) -> Checked<bool> {
        let call = self.engine.call(act);
        self.select(who)?;
        let old_ram = self.bench.machine.c64.ram().to_vec();
        let result = self.bench.call(call.routine, &call.arguments)?.result;
        let deed = Deed {
            engine: self.engine,
            who,
            act,
            was_done: !call.can_be_refused || result != 0,
            before: self.bench.rules.addresses().in_ram(&old_ram),
            after: self.bench.state(),
        };
        self.obeys(deed.laws())?;
        Ok(deed.was_done)
    }

    /// What a routine such as `stat_rounded` gives for a stat of the selected character.
    pub fn amount(&mut self, routine: &str, stat: usize) -> Checked<i64> {
        Ok(self.bench.call(routine, &[self.engine.stat_id(stat) as i64])?.result)
    }

    /// That of the selected character, or `None` at the highest level.
    pub fn next_level_exp(&mut self) -> Checked<Option<i64>> {
        if self.bench.call("has_next_level", &[])?.result == 0 {
            return Ok(None);
        }
        Ok(Some(self.bench.call("next_level_exp", &[])?.result))
    }

    /// Changes the selected character from outside, which leaves its sheet stale.
    pub fn set(&mut self, field: Field, numerator: i64) {
        let spot = self.engine.selected_sheet(self.bench.state()).place(field).spot();
        self.bench.set(spot, numerator);
    }

    /// Works out the selected character's sheet for this class and level. Gives the cycles that this took.
    pub fn compute_sheet(&mut self, archetype: Option<usize>, level: i64) -> Checked<u64> {
        self.set(Field::Archetype, counted(archetype) as i64);
        self.set(Field::Level, level);
        Ok(self.bench.call("sheet_compute", &[])?.cycles)
    }

    fn obeys(&self, laws: Laws) -> Checked<()> {
        laws.map_err(|law| self.bench.machine.failure("a law of the game", &law, "it does not hold"))
    }
}
