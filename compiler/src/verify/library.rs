//! Calls an exported library as a host program would, in step with the model of the party.

use fastrand::Rng;
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;

use super::party::{fraction, rounded};
use super::{Check, DEFAULT_SEED, Program, Report, Rig};
use crate::export::Library;
use crate::export::routines::{Argument, ROUTINES};
use crate::features::stats::book::{Act, HEALTH};
use crate::features::stats::engine::{Engine, NONE};

const ROUNDS: usize = 6;
const CALLS_IN_A_ROUND: usize = 250;
const WARM_UP_BYTES: usize = 8;
const CALL_LIMIT: u64 = 2_000_000_000;

struct Host<'a> {
    rig: Rig<'a>,
    library: &'a Library,
    selected: usize,
}

/// `prg` is the bytes to be shipped.
pub fn verify_library(engine: &Engine, library: &Library, prg: &[u8]) -> Checked<Report> {
    let mut rng = Rng::with_seed(DEFAULT_SEED.into());
    let start = || Rig::start(engine, Program { prg, image: &library.image }, DEFAULT_SEED);
    let (mut checks, longest_sheet_cycles) = start()?.check_all(&mut rng)?;
    let mut host = Host { rig: start()?, library, selected: 0 };
    for _ in 0..ROUNDS {
        host.call(0, [rng.usize(..0x100), rng.usize(..0x100)], &mut rng)?;
        for _ in 0..CALLS_IN_A_ROUND {
            let number = rng.usize(1..=ROUTINES.len());
            let values = ROUTINES[number % ROUTINES.len()].values(&engine.book);
            let arguments = values.map(|values| match rng.u8(..12) {
                0 => NONE,
                1 => values.end.min(NONE),
                2 | 3 => rng.usize(..4),
                _ => rng.choice(values).unwrap_or(0),
            });
            host.call(number, arguments, &mut rng)?;
        }
    }
    checks.push(Check::sampled("calls", ROUNDS * (1 + CALLS_IN_A_ROUND)));
    Ok(Report { seed: DEFAULT_SEED, checks, longest_sheet_cycles, ..Report::default() })
}

impl Host<'_> {
    /// By the routine's own label or through `rpg_sys`, with junk in the library's zero page.
    fn call(&mut self, number: usize, [a, x]: [usize; 2], rng: &mut Rng) -> Checked<()> {
        let expected = self.model(number, a, x)?;
        let own_label =
            ROUTINES.get(number).filter(|_| rng.bool()).map(|routine| format!("rpg_{}", routine.name));
        let (label, machine) = (own_label.as_deref().unwrap_or("rpg_sys"), &mut self.rig.machine);
        machine.doing = format!("calling routine {number} at {label} with A = {a} and X = {x}");
        self.library.zero_page.clone().for_each(|address| machine.c64.poke(address as u16, rng.u8(..)));
        let mut zero_page = machine.c64.ram()[..0x100].to_vec();
        let y = if own_label.is_some() { rng.u8(..) } else { number as u8 };
        let entry = machine.address(label).unwrap_or(0);
        let outcome = machine.c64.call(entry, [a as u8, x as u8, y, rng.u8(..)], CALL_LIMIT);
        machine.ran(outcome)?;
        let (registers, result) = (machine.c64.registers(), machine.signed("rpg_result", 0, 4));
        machine.expect("the refusal", expected.is_none(), registers.flags & 1 == 1)?;
        machine.expect("the result", expected.unwrap_or(0), result)?;
        machine.expect("A and X", result as u16, u16::from_le_bytes([registers.a, registers.x]))?;
        if own_label.is_some() {
            let scratch = self.library.zero_page.clone();
            zero_page[scratch.clone()].copy_from_slice(&machine.c64.ram()[scratch]);
        } else {
            machine.expect("Y", u8::from(expected.is_none()), registers.y)?;
        }
        machine.expect("the host's zero page", &zero_page[..], &machine.c64.ram()[..0x100])?;
        machine.expect("the selected character", self.selected, machine.bytes("record", 0, 1)[0].into())?;
        // The comparison looks for the dice where the engine has them during a call.
        machine.set_dice(Dice(machine.signed("dice_kept", 0, 4) as u32));
        self.rig.party.state().compare(machine)
    }

    /// The result, or `None` for a refusal.
    fn model(&mut self, number: usize, a: usize, x: usize) -> Checked<Option<i64>> {
        let Some(routine) = ROUTINES.get(number) else { return Ok(None) };
        let (party, who) = (&mut self.rig.party, self.selected);
        let [firsts, seconds] = routine.values(party.book());
        if !firsts.contains(&a) || !seconds.contains(&x) && x != NONE {
            return Ok(None);
        }
        let is_word = matches!(routine.arguments, [Argument::Word(_)]);
        let (amount, optional) = (if is_word { a | x << 8 } else { x } as i64, (x != NONE).then_some(x));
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
            "reset" | "select" | "refill" | "set_health" | "set_stun" => {
                return self.set(routine.name, a, amount).map(|()| Some(0));
            }
            "roll" if x == 0 => return Ok(None),
            "roll" => return Ok(Some((0..a).map(|_| party.dice.roll(x as u64 - 1) as i64 + 1).sum())),
            "next_exp" => return party.exp_for_next_level(who),
            name => return Ok(self.read(name, a)),
        };
        Ok(party.act(who, &act)?.then_some(0))
    }

    fn set(&mut self, name: &str, a: usize, word: i64) -> Checked<()> {
        let party = &mut self.rig.party;
        let character = &mut party.people[self.selected];
        match name {
            "select" => self.selected = a,
            "refill" => character.refill(a),
            "set_health" => character.current[HEALTH] = word.min(character.maximum[HEALTH]),
            "set_stun" => character.stunned_turns = a as i64,
            _ => {
                (party.dice, self.selected) = (Dice(word as u32 * 0x1_0001), 0);
                for _ in 0..WARM_UP_BYTES {
                    party.dice.roll(0xFF);
                }
                party.reset()?;
            }
        }
        Ok(())
    }

    fn read(&self, name: &str, a: usize) -> Option<i64> {
        let (party, counted) =
            (&self.rig.party, |index: Option<usize>| index.map_or(0, |index| index as i64 + 1));
        let character = &party.people[self.selected];
        Some(match name {
            "stat" => rounded(&character.values[a]),
            "pool" => rounded(&character.pool(a)),
            "current" => character.current[a],
            "maximum" => character.maximum[a],
            "level" => character.build.level,
            "exp" => character.exp,
            "archetype" => counted(character.build.archetype),
            "stun" => character.stunned_turns,
            "count" => party.bag[a - 1],
            "worn" => counted(character.build.worn[a]),
            "knows" => character.skills.contains(&a).into(),
            _ => return None,
        })
    }
}
