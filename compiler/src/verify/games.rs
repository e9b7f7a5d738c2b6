//! Plays whole games on a machine, from its `SYS` line and through the key matrix, beside the interpreted rules.
//!
//! The interpreter leads. Whenever it waits for a key, the machine catches up, the two are compared, the features'
//! laws are checked, and a script or a feature's bot chooses the next key.

use std::collections::VecDeque;

use fastrand::Rng;
use rpg64_emu::{Disk, Format, Key, Ram, Video};
use rpg64_language::rules::program::FunctionId;
use rpg64_language::rules::{Host, Interpreter, Stop};

use super::layout;
use crate::features::Witness;
use crate::features::bench::{
    self, Build, Caller, Driven, Drivers, Machine, Prompt, model_dice, set_model_dice,
};
use crate::features::forms::Awaited;
use crate::features::menu::Shell;
use crate::features::menu::bot::{RETURN, STOP, unshifted};
use crate::features::saves::Medium;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::reference::Dice;

/// Far longer than any key may take, yet soon over for a program that hangs.
const KEY_LIMIT: u64 = 200_000_000;
/// No two players take the same time to press their first key.
const LONGEST_HESITATION: u64 = 200_000;

/// What to do on the title screen.
#[derive(Clone, Copy)]
pub enum Step {
    Redefine,
    /// A key that does nothing there.
    Stray,
    /// With a fixed seed, only this makes one game differ from the next.
    Reseed,
    Play,
    /// Up to this many more games, for as long as a witness wants them.
    PlayWhileWanted(usize),
}

/// One machine, which may start and leave the game several times.
pub struct Games<'a, 'w> {
    pub machine: Machine<'a>,
    /// In PETSCII, but for the X that ends each run.
    pub keys_pressed: Vec<u8>,
    /// As the first key of the latest run left them.
    pub first_dice: Option<Dice>,
    /// The games that the witnesses have followed, on any machine.
    pub games_played: usize,
    shell: &'a Shell,
    drivers: Drivers<'a>,
    medium: Medium,
    witnesses: Vec<&'w mut dyn Witness>,
    rng: Rng,
    script: VecDeque<Step>,
    /// The interpreter has answered this key, and the machine has yet to.
    pending_key: Option<u8>,
    is_leaving: bool,
}

impl Host for Games<'_, '_> {
    type Error = Diagnostic;

    fn watch(&mut self, rules: &Interpreter, function: FunctionId, arguments: &[i64]) {
        let name = &rules.program().functions[function].name;
        for witness in &mut self.witnesses {
            witness.watch(rules, name, arguments);
        }
    }

    fn drive(&mut self, rules: &mut Interpreter, driver: FunctionId, arguments: &[i64]) -> Driven {
        let name = &rules.program().functions[driver].name;
        if let Some(result) = self.medium.drive(rules, name, arguments) {
            return Ok(result);
        }
        if name == "key_wait" {
            return self.next_key(rules).map(|key| unshifted(key).into()).map_err(Stop::host);
        }
        self.drivers.build.drive(self, rules, driver, arguments)
    }
}

impl Caller for Games<'_, '_> {
    fn call(&mut self, rules: &mut Interpreter, function: &str, arguments: &[i64]) -> Driven {
        rules.call_named(self, function, arguments)
    }

    fn calculate(&mut self, rules: &Interpreter, routine: &str) -> Checked<&[u8]> {
        self.drivers.calculate(rules, routine)
    }
}

impl<'a, 'w> Games<'a, 'w> {
    /// What one game counts for in a build's progress, where entering a part counts for 1.
    pub const PROGRESS: u64 = 50;

    /// `witnesses` are in the order of their features.
    pub fn new(
        build: &'a Build<'a>,
        shell: &'a Shell,
        (video, ram): (Video, Ram),
        witnesses: Vec<&'w mut dyn Witness>,
        rng: &mut Rng,
    ) -> Checked<Self> {
        let mut machine = build.machine(video, ram)?;
        if shell.slots > 0 && !shell.layout.has_parts() {
            machine.c64.insert_disk(Disk::blank(Format::D64 { tracks: 35 }, "saves"));
        }
        Ok(Self {
            machine,
            keys_pressed: Vec::new(),
            first_dice: None,
            games_played: 0,
            shell,
            drivers: Drivers::new(build),
            medium: Medium::default(),
            witnesses,
            rng: rng.fork(),
            script: VecDeque::new(),
            pending_key: None,
            is_leaving: false,
        })
    }

    /// Types `RUN`, follows the script, and leaves for BASIC.
    pub fn run(&mut self, script: &[Step]) -> Checked<()> {
        let borrowed = self.boot()?;
        let build = self.drivers.build;
        let mut rules = build.interpreter();
        self.script = script.iter().copied().collect();
        self.first_dice = None;
        self.pending_key = None;
        self.is_leaving = false;
        rules.call_named(self, "menu", &[]).map_err(|stop| build.explain(stop, &rules, &self.machine))?;

        self.machine.doing = "leaving for BASIC".to_owned();
        let c64 = &mut self.machine.c64;
        let outcome = Key::from_petscii(b'X')
            .map(|key| c64.press(key, KEY_LIMIT).and_then(|()| c64.run_until_idle(KEY_LIMIT)));
        self.machine.expect("the end of the run", Some(Err(rpg64_emu::Stop::Basic)), outcome)?;
        self.machine.c64.hold(None);
        layout::check_memory(&self.machine, self.shell)?;
        layout::check_given_back(&self.machine, &borrowed)
    }

    /// Gives what the game has to give back to BASIC.
    fn boot(&mut self) -> Checked<Vec<(u16, u8)>> {
        self.machine.doing = "starting".to_owned();
        self.machine.start()?;
        let borrowed = layout::borrowed_state(&self.machine);
        self.press_slowly(&[])?;
        if Awaited::in_state(self.drivers.build.addresses.in_ram(self.machine.c64.ram())) == Awaited::Picture
        {
            // It covers the font, and has colours of its own. Memory is checked at the end too.
            return Ok(borrowed);
        }
        layout::check_memory(&self.machine, self.shell)?;
        layout::check_colours(&self.machine, self.shell)?;
        self.machine.doing = "holding SHIFT and the Commodore key".to_owned();
        self.press_slowly(&Key::parse_all("{shift+commodore}").unwrap_or_default())?;
        self.machine.c64.run(self.rng.u64(..LONGEST_HESITATION));
        if self.shell.frames.is_needed() {
            // Within the interrupt the chips may be out of view.
            self.press_slowly(&[])?;
        }
        layout::check_memory(&self.machine, self.shell)?;
        Ok(borrowed)
    }

    /// With the machine's timers left as they are.
    fn press_slowly(&mut self, keys: &[Key]) -> Checked<()> {
        let c64 = &mut self.machine.c64;
        let pressed = keys.iter().try_for_each(|key| c64.press(*key, KEY_LIMIT));
        let outcome = pressed.and_then(|()| c64.run_until_idle(KEY_LIMIT));
        self.machine.ran(outcome)
    }

    fn next_key(&mut self, rules: &mut Interpreter) -> Checked<u8> {
        rules.refuel();
        if self.is_leaving {
            return Err(self.machine.failure("X", "BASIC", "the game goes on"));
        }
        self.catch_up(rules)?;
        bench::compare(rules, &self.machine)?;
        let build = self.drivers.build;
        let mut prompt = Prompt { rules, c64: &mut self.machine.c64, rng: &mut self.rng, build };
        if let Err(law) = self.witnesses.iter_mut().try_for_each(|witness| witness.laws(&prompt)) {
            return Err(self.machine.failure("a law of the game", &law, "it does not hold"));
        }
        let is_on_the_title_screen = prompt.rules.callers().count() == 1;
        if !is_on_the_title_screen && self.keys_pressed.ends_with(&[STOP, STOP]) {
            return Err(self.machine.failure("RUN/STOP", "the title screen", "the game goes on"));
        }
        let key = if !is_on_the_title_screen {
            self.witnesses.iter_mut().rev().find_map(|witness| witness.key(&mut prompt)).unwrap_or(STOP)
        } else {
            self.key_on_the_title_screen(rules)
        };
        self.pending_key = Some(key);
        Ok(key)
    }

    fn catch_up(&mut self, rules: &mut Interpreter) -> Checked<()> {
        let Some(code) = self.pending_key.take() else { return Ok(()) };
        self.keys_pressed.push(code);
        let dice = self.machine.dice().map_or(0, |dice| dice.0);
        self.machine.doing =
            format!("answering key {} (PETSCII {code}) with dice={dice}", self.keys_pressed.len());
        let Some(key) = Key::from_petscii(code) else {
            return Err(self.machine.failure("the bot's key", "one on the keyboard", &code.to_string()));
        };
        if self.first_dice.is_some() {
            let outcome = self.machine.c64.press_in_haste(key, KEY_LIMIT);
            return self.machine.ran(outcome);
        }
        self.press_slowly(&[key])?;
        self.first_dice = self.machine.dice();
        if let (None, Some(from_the_timers)) = (model_dice(rules), self.first_dice) {
            set_model_dice(rules, from_the_timers);
        }
        Ok(())
    }

    fn key_on_the_title_screen(&mut self, rules: &mut Interpreter) -> u8 {
        // The first key does nothing but seed the dice.
        if self.first_dice.is_none() {
            return RETURN;
        }
        while let Some(step) = self.script.pop_front() {
            match step {
                Step::Redefine => return b'R',
                Step::Stray => return b'Z',
                Step::Reseed => {
                    let dice = Dice(self.rng.u32(..));
                    set_model_dice(rules, dice);
                    self.machine.set_dice(dice);
                }
                Step::Play => return self.start_game(),
                Step::PlayWhileWanted(0) => {}
                Step::PlayWhileWanted(most) => {
                    if self.witnesses.iter().any(|witness| witness.wants_more_games()) {
                        self.script.push_front(Step::PlayWhileWanted(most - 1));
                        self.drivers.build.progress.inc_length(Self::PROGRESS);
                        return self.start_game();
                    }
                }
            }
        }
        self.is_leaving = true;
        b'X'
    }

    fn start_game(&mut self) -> u8 {
        for witness in &mut self.witnesses {
            witness.start_game(self.games_played);
        }
        self.games_played += 1;
        self.drivers.build.progress.inc(Self::PROGRESS);
        b' '
    }
}
