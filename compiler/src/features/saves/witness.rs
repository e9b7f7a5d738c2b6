//! Saves now and then in the games that verification plays, and holds saving to what the manual says.
//!
//! After each save a copy of the machine is switched off and on, and continues. It must then be the same as the
//! machine that played on, and stay so under further keys.

use fastrand::Rng;
use rpg64_emu::{C64, Key, Stop};
use rpg64_language::rules::Interpreter;
use rpg64_runtime::memory::SCREEN;
use rpg64_runtime::{DICE_BYTES, DICE_STATE};

use super::Saves;
use crate::features::bench::screen::{COLUMNS, ROWS};
use crate::features::bench::{Program, Prompt, Tally};
use crate::features::forms::Awaited;
use crate::features::menu::bot::{RETURN, key_of};
use crate::features::menu::saving::{FIRST_SLOT_ROW, summary_column};
use crate::features::{Laws, Witness, require};
use crate::layout::booting;
use crate::layout::shipping::Medium;
use rpg64_language::rules::State;

const KEY_LIMIT: u64 = 200_000_000;
const SAVES_ON_A_MACHINE: usize = 3;
/// The most keys before each save of a game, in turn: the first falls in a prologue, and the others later.
const DELAYS: [usize; 3] = [4, 40, 15];
const KEYS_AFTER_CONTINUING: usize = 12;
/// The last row tells that the game is saved.
const COMPARED_CELLS: usize = (ROWS - 1) * COLUMNS;

pub struct Saver<'a> {
    saves: &'a Saves,
    saves_left: usize,
    /// Until it opens the menu. `None` while the delay has yet to be chosen.
    keys_left: Option<usize>,
    /// It has opened the menu, and not another witness by a stray key.
    means_to_save: bool,
    /// The latest key has saved the game there.
    fresh_slot: Option<usize>,
    games_continued: usize,
}

impl<'a> Saver<'a> {
    pub fn new(saves: &'a Saves) -> Self {
        Self {
            saves,
            saves_left: SAVES_ON_A_MACHINE,
            keys_left: None,
            means_to_save: false,
            fresh_slot: None,
            games_continued: 0,
        }
    }

    fn shows(&self, c64: &C64, name: &str) -> bool {
        let line = self.saves.lines.iter().find(|line| line.name == name);
        line.is_some_and(|line| row(c64, line.row).starts_with(&line.codes()))
    }

    fn laws_of_a_save(&self, slot: usize, prompt: &Prompt) -> Laws {
        require(self.shows(prompt.c64, "saved"), "the game says that it is saved")?;
        let mut played_on = prompt.c64.clone();
        let mut continued = self.continued(slot, prompt)?;
        let mut rng = prompt.rng.clone();
        require_the_same(&played_on, &continued, prompt, "a game continues where it was saved")?;
        for _ in 0..KEYS_AFTER_CONTINUING {
            let key = key_in_play(prompt, &mut rng);
            let outcomes = [&mut played_on, &mut continued].map(|c64| press(c64, key));
            // A story that verification has meddled with may never wait again.
            if outcomes.iter().all(Result::is_err) {
                break;
            }
            require_the_same(
                &played_on,
                &continued,
                prompt,
                "a game that is continued goes on as if never left",
            )?;
            if self.shows(&played_on, "start") {
                break;
            }
        }
        Ok(())
    }

    /// A copy of the machine that has been switched off and on, and has continued from the slot.
    fn continued(&self, slot: usize, prompt: &Prompt) -> Result<C64, String> {
        let stopped = |stop: Stop| format!("a saved game can be continued ({stop})");
        let mut c64 = prompt.c64.clone();
        switch_off_and_on(&mut c64, prompt.build.program)?;
        c64.run_until_idle(KEY_LIMIT).map_err(stopped)?;
        if shows_a_picture(prompt.rules.addresses().in_ram(c64.ram())) {
            press(&mut c64, RETURN).map_err(stopped)?;
        }
        require(self.shows(&c64, "continue"), "the title screen offers to continue once a save exists")?;
        let summary = &row(&c64, FIRST_SLOT_ROW + slot)[summary_column(&self.saves.lines)..];
        let level = prompt.state().variable("records").entry(0).field("level").get().to_string();
        let has_level = summary.split(|code| *code == b' ').any(|word| word == level.as_bytes());
        let has_room = summary.iter().filter(|code| **code != b' ').count() < summary.len() / 2;
        require(has_level || !has_room, "the title screen shows the level of each slot's hero")?;

        // The player's keys are no part of a save.
        for key in prompt.state().variable("key_table").entries() {
            c64.poke(key.address(), key.get() as u8);
        }
        press(&mut c64, b'C').map_err(stopped)?;
        if self.saves.slots > 1 {
            press(&mut c64, b'1' + slot as u8).map_err(stopped)?;
        }
        Ok(c64)
    }

    fn key_in_the_menu(&self, prompt: &mut Prompt) -> u8 {
        match self.means_to_save {
            true if prompt.is_in("slot_pick") => b'1' + prompt.rng.u8(..self.saves.slots as u8),
            true => b'1',
            false => [b'2', b' '][prompt.rng.usize(..2)],
        }
    }
}

/// Then starts the game again. The disk or the cartridge keeps what was written.
pub fn switch_off_and_on(c64: &mut C64, program: Program) -> Result<(), String> {
    c64.unprotect();
    c64.power_cycle();
    booting::boot_again(c64, program.prg, program.image)?;
    if Medium::of(program.prg) == Medium::Prg {
        c64.start().map_err(|error| error.to_string())?;
    }
    Ok(())
}

fn shows_a_picture(state: State) -> bool {
    Awaited::in_state(state) == Awaited::Picture
}

fn row(c64: &C64, row: usize) -> &[u8] {
    &c64.ram()[usize::from(SCREEN) + row * COLUMNS..][..COLUMNS]
}

fn press(c64: &mut C64, code: u8) -> Result<(), Stop> {
    Key::from_petscii(code).map_or(Ok(()), |key| c64.press_in_haste(key, KEY_LIMIT))
}

fn menu_action(prompt: &Prompt) -> usize {
    prompt.state().variable("key_table").entries().count() - 1
}

/// Any that does something in a game, but the menu's.
fn key_in_play(prompt: &Prompt, rng: &mut Rng) -> u8 {
    let menu = menu_action(prompt);
    let key = match rng.u8(..3) {
        0 => b' ',
        1 => rng.u8(b'1'..=b'3'),
        _ => key_of(rng.usize(..menu), prompt),
    };
    if key == key_of(menu, prompt) { b' ' } else { key }
}

fn require_the_same(played_on: &C64, continued: &C64, prompt: &Prompt, law: &str) -> Laws {
    let addresses = prompt.rules.addresses();
    let seen = |c64: &C64| {
        // A window has the notice in its frame.
        let glyphs = &c64.ram()[SCREEN.into()..][..COMPARED_CELLS - prompt.margin() * COLUMNS];
        let colour = |(glyph, colour): (&u8, &u8)| (*glyph, if *glyph == b' ' { 0 } else { colour & 0x0F });
        Vec::from_iter(glyphs.iter().zip(c64.colours()).map(colour))
    };
    let dice = |c64: &C64| addresses.of(DICE_STATE).map(|at| c64.ram()[at.into()..][..DICE_BYTES].to_vec());
    if seen(played_on) != seen(continued) {
        let shown = String::from_iter(continued.screen_text().iter().map(|row| format!("\n|{row}|")));
        return Err(format!("{law}, but the screen differs:{shown}"));
    }
    require(dice(played_on) == dice(continued), &format!("{law}, but the dice differ"))?;
    let mut model = rpg64_language::rules::Memory::default();
    model.write(0, played_on.ram());
    match addresses.first_difference(&model, continued.ram()) {
        Some(found) => {
            Err(format!("{law}, but `{}` is {} and not {}", found.name, found.actual, found.expected))
        }
        None => Ok(()),
    }
}

/// The sheet can be opened here.
fn is_at_rest(prompt: &Prompt) -> bool {
    let key = key_of(menu_action(prompt), prompt);
    let is_needed = matches!(key, b' ' | RETURN | b'1'..=b'9');
    let mut callers = prompt.rules.callers();
    matches!(callers.next(), Some("floor_explore" | "land_walk")) || prompt.is_in("place_key") && !is_needed
}

impl Witness for Saver<'_> {
    fn watch(&mut self, _rules: &Interpreter, function: &str, arguments: &[i64]) {
        if function == "game_save" {
            self.fresh_slot = Some(arguments[0] as usize);
        }
    }

    fn laws(&mut self, prompt: &Prompt) -> Laws {
        let is_in_the_menu = prompt.is_in("game_menu");
        if is_in_the_menu && !prompt.is_in("slot_pick") {
            let line = self.saves.lines.iter().find(|line| line.name == "menu_save");
            let is_listed =
                line.is_some_and(|line| row(prompt.c64, line.row)[1..].starts_with(&line.codes()[1..]));
            require(is_listed, "the game's menu has a line that saves")?;
        }
        if is_in_the_menu || !std::mem::take(&mut self.means_to_save) {
            return require(self.fresh_slot.is_none(), "a game is saved only when the player asks");
        }
        let Some(slot) = self.fresh_slot.take() else {
            return require(
                self.shows(prompt.c64, "not_here"),
                "the menu saves, or says that it cannot here",
            );
        };
        self.saves_left -= 1;
        self.games_continued += 1;
        self.laws_of_a_save(slot, prompt)
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        if prompt.is_in("game_menu") {
            return Some(self.key_in_the_menu(prompt));
        }
        if self.saves_left == 0 || !is_at_rest(prompt) {
            return None;
        }
        let delay = DELAYS[self.games_continued % DELAYS.len()];
        self.keys_left = self.keys_left.unwrap_or_else(|| prompt.rng.usize(..delay)).checked_sub(1);
        self.means_to_save = self.keys_left.is_none();
        self.means_to_save.then(|| key_of(menu_action(prompt), prompt))
    }

    fn report(&mut self, tally: &mut Tally) {
        *tally.saves.get_or_insert_default() += std::mem::take(&mut self.games_continued);
    }
}
