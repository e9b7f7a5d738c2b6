//! Calls an exported library as a host program would. The interpreted rules say what each call should do.

use fastrand::Rng;

use crate::export::Library;
use crate::export::routines::{Argument, ROUTINES};
use crate::features::Feature;
use crate::features::bench::{self, Build, Check, Program, Report, set_model_dice};
use crate::features::stats::book::{Act, HEALTH};
use crate::features::stats::engine::BIND_STEP;
use crate::features::stats::{Engine, Field, NONE, Rig, Sheet, bag_count, fraction, rounded};
use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

const ROUNDS: usize = 6;
const CALLS_IN_A_ROUND: usize = 250;
const WARM_UP_BYTES: usize = 8;
const CALL_LIMIT: u64 = 2_000_000_000;
const RESET: usize = 0;
const RESULT_RANGE: Range = Range::new(i32::MIN as i64, i32::MAX as i64);
const CARRY: u8 = 1;

struct Host<'a> {
    rig: Rig<'a>,
    library: &'a Library,
}

/// One call of the library.
#[derive(Clone, Copy)]
struct Request {
    /// That of the routine. There may be none such.
    number: usize,
    a: usize,
    x: usize,
}

/// `prg` is the bytes to be shipped.
pub fn verify_library(engine: &Engine, library: &Library, prg: &[u8]) -> Checked<Report> {
    let build =
        Build::new(engine.features_alone(), &library.rules, Program { prg, image: &library.image }, None);
    let mut rng = Rng::with_seed(build.seed.into());
    let mut report = Report { seed: build.seed, ..engine.check(&build, &mut rng)? };

    let mut host = Host { rig: Rig::start(engine, &build)?, library };
    for _ in 0..ROUNDS {
        host.call(Request { number: RESET, a: rng.usize(..0x100), x: rng.usize(..0x100) }, &mut rng)?;
        for _ in 0..CALLS_IN_A_ROUND {
            host.call(any_request(engine, &mut rng), &mut rng)?;
        }
    }
    report.checks.push(Check::sampled("calls", ROUNDS * (1 + CALLS_IN_A_ROUND)));
    Ok(report)
}

/// Some ask for a routine, or pass a value, that is just out of range.
fn any_request(engine: &Engine, rng: &mut Rng) -> Request {
    let number = rng.usize(1..=ROUTINES.len());
    let [a, x] = ROUTINES[number % ROUTINES.len()].values(&engine.book).map(|values| match rng.u8(..12) {
        0 => NONE,
        1 => values.end.min(NONE),
        2 | 3 => rng.usize(..4),
        _ => rng.choice(values).unwrap_or(0),
    });
    Request { number, a, x }
}

impl Host<'_> {
    /// By the routine's own label or through `rpg_sys`, with junk in the library's zero page.
    fn call(&mut self, request: Request, rng: &mut Rng) -> Checked<()> {
        let Request { number, a, x } = request;
        let own_label =
            ROUTINES.get(number).filter(|_| rng.bool()).map(|routine| format!("rpg_{}", routine.name));
        let label = own_label.as_deref().unwrap_or("rpg_sys");
        self.rig.bench.machine.doing =
            format!("calling routine {number} at {label} with A = {a} and X = {x}");
        let expected = self.interpret(request)?;
        let selected = self.expected_sheet().index();

        let machine = &mut self.rig.bench.machine;
        let scratch = self.library.zero_page.clone();
        scratch.clone().for_each(|address| machine.c64.poke(address as u16, rng.u8(..)));
        let mut zero_page = machine.c64.ram()[..0x100].to_vec();
        let y = if own_label.is_some() { rng.u8(..) } else { number as u8 };
        let entry = machine.label(label)?;
        let outcome = machine.c64.call(entry, [a as u8, x as u8, y, rng.u8(..)], CALL_LIMIT);
        machine.ran(outcome)?;

        let registers = machine.c64.registers();
        let result = machine.read(machine.label("rpg_result")?, RESULT_RANGE);
        machine.expect("the refusal", expected.is_none(), registers.flags & CARRY != 0)?;
        machine.expect("the result", expected.unwrap_or(0), result)?;
        machine.expect("A and X", result as u16, u16::from_le_bytes([registers.a, registers.x]))?;
        if own_label.is_some() {
            zero_page[scratch.clone()].copy_from_slice(&machine.c64.ram()[scratch]);
        } else {
            machine.expect("Y", u8::from(expected.is_none()), registers.y)?;
        }
        machine.expect("the host's zero page", &zero_page[..], &machine.c64.ram()[..0x100])?;
        // The comparison looks for the dice where the engine has them during a call.
        machine.set_dice(Dice(machine.read(machine.label("dice_kept")?, RESULT_RANGE) as u32));

        let bench = &self.rig.bench;
        let actual = self.rig.engine.selected_sheet(bench.state()).index();
        bench.machine.expect("the selected character", selected, actual)?;
        bench::compare(&bench.rules, &bench.machine)
    }

    fn expected_sheet(&self) -> Sheet<'_> {
        self.rig.engine.selected_sheet(self.rig.bench.rules.state())
    }

    /// Does to the interpreter's state what the manual says of the routine. Gives its result, or `None` for a refusal.
    fn interpret(&mut self, Request { number, a, x }: Request) -> Checked<Option<i64>> {
        let Some(routine) = ROUTINES.get(number) else { return Ok(None) };
        let [firsts, seconds] = routine.values(&self.rig.engine.book);
        if !firsts.contains(&a) || !seconds.contains(&x) && x != NONE {
            return Ok(None);
        }
        let is_word = matches!(routine.arguments, [Argument::Word(_)]);
        let amount = if is_word { a | x << 8 } else { x } as i64;
        let optional = (x != NONE).then_some(x);
        let act = match routine.name {
            "join" => Act::Join,
            "set_archetype" => Act::SetArchetype(a.checked_sub(1)),
            "add_exp" => Act::AddExp(amount),
            "add_bonus" => Act::AddBonus(a, fraction((x as i8).into())),
            "restore" => Act::RestoreAll,
            "add_item" => Act::AddItem(a - 1, amount),
            "remove_item" => Act::RemoveItem(a - 1, amount),
            "use_item" => Act::UseItem(a - 1),
            "equip" => Act::Equip { item: a - 1, slot: optional, give: false },
            "unequip" => Act::Unequip(a),
            "use_skill" => Act::UseSkill { skill: a, target: optional },
            "reset" => return self.reset(amount).map(|()| Some(0)),
            "select" => return self.rig.bench.interpret("character_select", &[a as i64]).map(Some),
            "refill" => return self.rig.bench.interpret("bind_refill", &[(BIND_STEP * a) as i64]).map(Some),
            "set_health" | "set_stun" => {
                self.set(routine.name, a, amount);
                return Ok(Some(0));
            }
            "roll" => return self.roll(a, amount),
            "next_exp" if self.rig.bench.interpret("has_next_level", &[])? == 0 => return Ok(None),
            "next_exp" => return self.rig.bench.interpret("next_level_exp", &[]).map(Some),
            name => return Ok(self.read(name, a)),
        };
        self.act(&act)
    }

    /// No act changes who is selected.
    fn act(&mut self, act: &Act) -> Checked<Option<i64>> {
        let call = self.rig.engine.call(act);
        let selected = self.expected_sheet().index();
        let result = self.rig.bench.interpret(call.routine, &call.arguments)?;
        self.rig.bench.interpret("character_select", &[selected as i64])?;
        Ok((!call.can_be_refused || result != 0).then_some(0))
    }

    fn reset(&mut self, seed: i64) -> Checked<()> {
        let bench = &mut self.rig.bench;
        set_model_dice(&mut bench.rules, Dice(seed as u32 * 0x1_0001));
        for _ in 0..WARM_UP_BYTES {
            bench.interpret("dice_byte", &[])?;
        }
        bench.interpret("characters_reset", &[]).map(drop)
    }

    fn roll(&mut self, dice: usize, faces: i64) -> Checked<Option<i64>> {
        if faces == 0 {
            return Ok(None);
        }
        let mut sum = 0;
        for _ in 0..dice {
            sum += 1 + self.rig.bench.interpret("roll_byte", &[faces - 1])?;
        }
        Ok(Some(sum))
    }

    fn set(&mut self, name: &str, a: usize, word: i64) {
        let sheet = self.expected_sheet();
        let (place, value) = match name {
            "set_health" => (sheet.place(Field::Current(HEALTH)), word.min(sheet.maximum(HEALTH))),
            _ => (sheet.record.field("stunned_turns"), a as i64),
        };
        let spot = place.spot();
        self.rig.bench.rules.memory.set(spot, value);
    }

    fn read(&self, name: &str, a: usize) -> Option<i64> {
        let sheet = self.expected_sheet();
        Some(match name {
            "stat" => rounded(&sheet.value(a)),
            "pool" => rounded(&sheet.pool(a)),
            "current" => sheet.current(a),
            "maximum" => sheet.maximum(a),
            "level" => sheet.level(),
            "exp" => sheet.exp(),
            "archetype" => sheet.numerator(Field::Archetype),
            "stun" => sheet.stunned_turns(),
            "count" => bag_count(self.rig.bench.rules.state(), a - 1),
            "worn" => sheet.numerator(Field::Worn(a)),
            "knows" => sheet.skills().contains(&a).into(),
            _ => return None,
        })
    }
}
