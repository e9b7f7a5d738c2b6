//! Runs a game from its `SYS` line and through the key matrix, on several machines.

use fastrand::Rng;
use rpg64_emu::{Key, Ram, Stop, Video};
use rpg64_language::diagnostics::Checked;
use rpg64_language::reference::Dice;
use rpg64_runtime::memory::{FIX_FLAG, FIXED, SCREEN};

use super::menu::{Menu, Mode, STOP};
use super::{Check, Report, layout};
use crate::assets::font::Look;
use crate::features::bench::{Machine, Program};
use crate::features::menu::keys::NAMED_KEYS;
use crate::features::menu::lines::COLUMNS;
use crate::features::menu::{SEED_STIRS, Shell};

/// Far longer than any key may take, yet soon over for a program that hangs.
const KEY_LIMIT: u64 = 200_000_000;
const COLOUR_RAM: u16 = 0xD800;
pub const RETURN: u8 = 0x0D;
/// SHIFT and F1, which has no name and so cannot be bound.
const F2: u8 = 0x89;

pub struct Sessions<'a> {
    pub shell: &'a Shell,
    pub program: Program<'a>,
    pub seed: u32,
    pub fixed_seed: Option<u32>,
}

impl<'a> Sessions<'a> {
    pub fn spare_machine(&self, rng: &mut Rng) -> Checked<Machine<'a>> {
        Machine::load(self.program, Video::Pal, Ram::Junk(rng.u64(..)), self.seed)
    }

    fn session(&self, video: Video, ram: Ram) -> Checked<Session<'a>> {
        let machine = Machine::load(self.program, video, ram, self.seed)?;
        Ok(Session {
            machine,
            menu: Menu::new(self.shell),
            dice: Dice(0),
            keys_pressed: Vec::new(),
            turns: Vec::new(),
        })
    }

    /// At the title screen, with the dice seeded.
    pub fn started(&self, rng: &mut Rng) -> Checked<Session<'a>> {
        let mut session = self.session(Video::Ntsc, Ram::Junk(rng.u64(..)))?;
        session.boot(self.shell, rng)?;
        session.seed_dice(self.fixed_seed).map(|_| session)
    }

    /// Starts and leaves the game twice on each machine. `play` plays one game, from the menu back to it.
    pub fn run(
        &self,
        report: &mut Report,
        rng: &mut Rng,
        play: &mut dyn FnMut(&mut Session<'a>, &mut Rng) -> Checked<()>,
    ) -> Checked<()> {
        let setups = [
            (Video::Pal, Ram::Junk(rng.u64(..)), false),
            (Video::Ntsc, Ram::Junk(rng.u64(..)), true),
            (Video::Pal, Ram::Filled(0), true),
            (Video::Ntsc, Ram::Filled(0xFF), false),
        ];
        let (mut keys_pressed, mut turns, mut first_dice) = (0, Vec::new(), None);
        for (video, ram, stray_flag) in setups {
            let mut session = self.session(video, ram)?;
            layout::check_file(&session.machine, self.program.prg)?;
            session.machine.c64.poke(FIX_FLAG, if stray_flag { FIXED } else { 0 });
            for redefines_keys in [true, false] {
                let borrowed = session.boot(self.shell, rng)?;
                let dice = session.seed_dice(self.fixed_seed)?;
                if self.fixed_seed.is_none() && first_dice.replace(dice) == Some(dice) {
                    return Err(session.machine.failure(
                        "seeding from the timers",
                        "other dice than last time",
                        "the same",
                    ));
                }
                if redefines_keys {
                    session.redefine_keys(rng)?;
                }
                play(&mut session, rng)?;
                // The first game ran on the game's own seed. With a fixed one, only this makes the rest differ.
                session.dice = Dice(rng.u32(..));
                session.machine.set_dice(session.dice);
                play(&mut session, rng)?;
                session.quit()?;
                layout::check_memory(&session.machine, self.shell)?;
                layout::check_given_back(&session.machine, &borrowed)?;
            }
            keys_pressed += session.keys_pressed.len();
            turns.extend(session.turns);
        }
        turns.sort();
        [report.usual_turn_cycles, report.longest_turn_cycles] =
            [turns.get(turns.len() / 2), turns.last()].map(|cycles| cycles.copied().unwrap_or(0));
        report.checks.extend([
            Check::sampled("boot_and_exit", 2 * setups.len()),
            Check::sampled("keys_played", keys_pressed),
        ]);
        Ok(())
    }
}

pub struct Session<'a> {
    pub machine: Machine<'a>,
    pub menu: Menu<'a>,
    pub dice: Dice,
    /// In PETSCII, since the machine was switched on.
    pub keys_pressed: Vec<u8>,
    /// The cycles of each.
    pub turns: Vec<u64>,
}

impl<'a> Session<'a> {
    /// Types `RUN`, and checks the title screen. Gives what the game has to give back to BASIC.
    fn boot(&mut self, shell: &'a Shell, rng: &mut Rng) -> Checked<Vec<(u16, u8)>> {
        (self.machine.doing, self.menu) = ("starting".to_owned(), Menu::new(shell));
        let started = self.machine.c64.start();
        started.map_err(|error| {
            self.machine.failure("the BASIC line", "`SYS` and an address", &error.to_string())
        })?;
        let borrowed = layout::borrowed_state(&self.machine);
        self.send(None)?;
        self.compare_screens()?;
        layout::check_memory(&self.machine, shell)?;
        layout::check_colours(&self.machine, shell)?;
        self.machine.doing = "holding SHIFT and the Commodore key".to_owned();
        self.send(Key::parse_all("{shift+commodore}").ok().and_then(|mut keys| keys.pop()))?;
        // No two players take the same time to press their first key.
        self.machine.c64.run(rng.u64(..200_000));
        layout::check_memory(&self.machine, shell)?;
        Ok(borrowed)
    }

    /// Presses a first key that does nothing but seed the dice, and gives their state.
    fn seed_dice(&mut self, fixed_seed: Option<u32>) -> Checked<Dice> {
        self.send(Key::from_petscii(RETURN))?;
        self.dice = self.machine.dice().unwrap_or(Dice(0));
        if let Some(seed) = fixed_seed {
            let mut expected = Dice(seed);
            (0..SEED_STIRS).for_each(|_| _ = expected.roll(u8::MAX.into()));
            self.machine.expect("the seeded dice", expected, self.dice)?;
        }
        Ok(self.dice)
    }

    fn send(&mut self, key: Option<Key>) -> Checked<()> {
        let c64 = &mut self.machine.c64;
        let outcome =
            key.map_or(Ok(()), |key| c64.press(key, KEY_LIMIT)).and_then(|()| c64.run_until_idle(KEY_LIMIT));
        self.machine.ran(outcome)
    }

    /// Runs until the game waits for the next key.
    pub fn type_key(&mut self, code: u8) -> Checked<()> {
        self.keys_pressed.push(code);
        let dice = self.machine.dice().map_or(0, |dice| dice.0);
        self.machine.doing =
            format!("answering key {} (PETSCII {code}) with dice={dice}", self.keys_pressed.len());
        let Some(key) = Key::from_petscii(code) else { return self.send(None) };
        let outcome = self.machine.c64.press_in_haste(key, KEY_LIMIT);
        self.machine.ran(outcome)
    }

    /// Presses a key whose outcome is already in `menu` and `dice`.
    pub fn answer(&mut self, code: u8) -> Checked<()> {
        self.type_key(code)?;
        self.compare_screens()?;
        self.machine.expect("the dice", Some(self.dice), self.machine.dice())
    }

    /// Presses a key that the menu answers, and that rolls no dice.
    pub fn press(&mut self, code: u8) -> Checked<()> {
        self.menu.press(code);
        self.dice = self.machine.dice().unwrap_or(self.dice);
        self.answer(code)
    }

    pub fn note_turn(&mut self) {
        self.turns.push(self.machine.c64.response_cycles());
    }

    /// Cancels once, starts over once, and then keeps new keys. Each round tries a duplicate.
    fn redefine_keys(&mut self, rng: &mut Rng) -> Checked<()> {
        for (opening, answer) in [(b'R', STOP), (b'R', b'N'), (F2, b'Y')] {
            self.press(opening)?;
            self.press(any_key(rng))?;
            self.press(self.menu.keys[0])?;
            while self.menu.mode != Mode::Redefining(self.menu.keys.len()) {
                self.press(any_key(rng))?;
            }
            self.press(RETURN)?;
            self.press(answer)?;
        }
        Ok(())
    }

    fn quit(&mut self) -> Checked<()> {
        self.machine.doing = "leaving for BASIC".to_owned();
        let outcome = Key::from_petscii(b'X').map(|key| self.machine.c64.press(key, KEY_LIMIT));
        self.machine.expect("the end of the run", Some(Err(Stop::Basic)), outcome)?;
        self.machine.c64.hold(None);
        Ok(())
    }

    fn compare_screens(&self) -> Checked<()> {
        let c64 = &self.machine.c64;
        for (cell, expected) in (0..).zip(self.menu.screen.as_flattened()) {
            let actual = Look { glyph: c64.peek(SCREEN + cell), colour: c64.peek(COLOUR_RAM + cell) & 0x0F };
            if actual != *expected {
                let place =
                    format!("the screen at row {}, column {}", cell / COLUMNS as u16, cell % COLUMNS as u16);
                return self.machine.expect(&place, *expected, actual);
            }
        }
        Ok(())
    }
}

/// A character, a shifted letter, a named key or one that cannot be bound.
pub fn any_key(rng: &mut Rng) -> u8 {
    [rng.u8(b' '..=b'_'), rng.u8(0xC1..=0xDA), NAMED_KEYS[rng.usize(..NAMED_KEYS.len())].1, F2]
        [rng.usize(..4)]
}
