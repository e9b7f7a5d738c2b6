//! Plays a dungeon through the keyboard, and checks the map and the messages after each key.

use fastrand::Rng;
use rpg64_language::diagnostics::Checked;

use super::dungeon::{Attack, Dungeon};
use super::machine::Machine;
use super::menu::{Mode, STOP, Values, unshifted};
use super::party::Party;
use super::player::choose_action;
use super::session::{RETURN, Session, any_key};
use crate::features::dungeon::game::Game;
use crate::features::dungeon::game::cast::PLAYER;
use crate::features::menu::keys::STEPS;

const MAX_TURNS: usize = 250;

pub struct Play<'a> {
    pub game: &'a Game,
    pub calculator: Machine<'a>,
    pub party: Option<Party<'a>>,
}

impl Play<'_> {
    /// Plays from the menu until the game ends, or breaks it off.
    /// `strays` is the share of turns, out of 8, in which the player takes any action at all.
    pub fn game(&mut self, session: &mut Session, strays: u8, rng: &mut Rng) -> Checked<()> {
        if let Some(party) = &mut self.party {
            party.dice = session.dice;
            party.reset()?;
            session.dice = party.dice;
        }
        let mut dungeon = Dungeon::new(self.game, self.party.as_ref(), &mut session.dice);
        session.menu.mode = Mode::Playing;
        session.menu.clear();
        draw(session, self.game, &dungeon, None);
        session.answer(b' ')?;
        for _ in 0..MAX_TURNS {
            let key = session.menu.keys[choose_action(&dungeon, strays, rng)];
            let key = if rng.u8(..16) == 0 { any_key(rng) } else { key };
            if let Some(action) = session.menu.keys.iter().position(|bound| *bound == unshifted(key)) {
                let (dx, dy) = STEPS[action];
                let attack = dungeon.turn((dx.into(), dy.into()), &mut session.dice, &mut self.calculator)?;
                draw(session, self.game, &dungeon, attack);
            }
            session.answer(key)?;
            session.note_turn();
            compare_health(&session.machine, &dungeon)?;
            if session.menu.mode != Mode::Playing {
                return session.press(RETURN);
            }
        }
        session.press(STOP)
    }
}

fn draw(session: &mut Session, game: &Game, dungeon: &Dungeon, attack: Option<Attack>) {
    let (menu, (left, top), (columns, rows)) = (&mut session.menu, game.map_corner(), game.floor.size());
    for (x, y) in (0..rows).flat_map(|y| (0..columns).map(move |x| (x, y))) {
        if let Some(tile) = dungeon.tile((x as i64, y as i64)) {
            menu.screen[top + y][left + x] = tile.look;
        }
    }
    for creature in dungeon.living_monsters().chain([&dungeon.player]) {
        menu.screen[top + creature.position.1 as usize][left + creature.position.0 as usize] =
            game.cast[creature.character].look;
    }
    let (numbers, monsters_left) = (attack.unwrap_or_default(), dungeon.living_monsters().count() as i64);
    let number = |label: &str| match label {
        "player_health" => dungeon.player.health,
        "player_max_health" => dungeon.full_health(PLAYER),
        "monsters_left" => monsters_left,
        "roll" => numbers.roll,
        "bonus" => numbers.bonus,
        "armour_class" => numbers.armour_class,
        _ => numbers.damage,
    };
    let outcome = match (numbers.hits, numbers.kills) {
        (true, false) => "hit",
        (true, true) if monsters_left == 0 => "victory",
        (true, true) => "kill",
        (false, false) => "miss",
        (false, true) => "defeat",
    };
    menu.show("status", &Values { name: &|_| Vec::new(), number: &number });
    for line in ["roll", outcome] {
        if attack.is_some() {
            menu.show(line, &Values { name: &|_| game.cast[numbers.opponent].name.clone(), number: &number })
        } else {
            menu.erase(line)
        }
    }
    if matches!(outcome, "victory" | "defeat") {
        menu.mode = Mode::Menu;
    }
}

/// The screen does not show it, so a wrong wound might otherwise go unseen.
fn compare_health(machine: &Machine, dungeon: &Dungeon) -> Checked<()> {
    (1..).zip(&dungeon.monsters).try_for_each(|(creature, monster)| {
        let bytes =
            ["creature_health_low", "creature_health_high"].map(|table| machine.bytes(table, creature, 1)[0]);
        machine.expect("a monster's health", monster.health, u16::from_le_bytes(bytes).into())
    })
}
