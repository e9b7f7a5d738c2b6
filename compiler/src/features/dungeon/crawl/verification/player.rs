//! Follows games of a crawl: presses the bot's keys, checks the laws after each, and keeps a record.

use std::collections::BTreeMap;

use rpg64_language::rules::Interpreter;

use super::board::{Board, HERO};
use super::bot::{self, BAG, Choice, WAIT};
use super::descent;
use super::laws::{self, Move};
use super::record::{Ending, Played};
use crate::features::bench::{Prompt, Tally};
use crate::features::dungeon::crawl::Crawl;
use crate::features::menu::bot::{NO_ACTION_KEY, STOP, any_key, key_of, spare_action, unshifted};
use crate::features::stats::Field;
use crate::features::stats::book::HEALTH;
use crate::features::story::bot::key_for_item;
use crate::features::{Laws, Witness};

/// Verification plays its first game to the end if that takes no more keys than this, and cuts the others short.
const KEYS_IN_A_WHOLE_GAME: usize = 2500;
const KEYS_IN_A_SHORT_GAME: usize = 120;
/// In a world, after which the hero is taken back to the map.
const KEYS_BELOW_A_MAP: usize = 400;

/// How a game is played.
#[derive(Clone, Copy)]
pub struct Manner {
    /// On the map, before it gives up.
    pub keys: usize,
    /// The share of those, out of 8, that are any key at all.
    pub strays: u8,
}

impl Manner {
    /// `game` counts from 0.
    fn of_verification(game: usize) -> Self {
        match game {
            0 => Self { keys: KEYS_IN_A_WHOLE_GAME, strays: 0 },
            _ => Self { keys: KEYS_IN_A_SHORT_GAME, strays: ((game + 1) % 4) as u8 },
        }
    }
}

/// What is done to the hero's health before each key.
#[derive(Clone, Copy, PartialEq)]
enum Fortune {
    Fair,
    Spared,
    Doomed,
}

pub struct Player<'a> {
    /// One for each game so far.
    pub games: Vec<Played>,
    /// The cycles of each, in all games.
    pub turns: Vec<u64>,
    crawl: &'a Crawl,
    manner_of: Box<dyn Fn(usize) -> Manner + 'a>,
    /// With the keys that are left.
    manner: Manner,
    /// Its second game is led to the ending that its first did not have.
    seeks_both_endings: bool,
    /// Most of its short games start further down.
    may_descend: bool,
    is_to_descend: bool,
    failure: Laws,
    fortune: Fortune,
    /// While the hero is to act.
    board: Option<Board>,
    last_move: Option<Move>,
    /// In a world: the floors that were left by their stairs, as they were then.
    left: BTreeMap<usize, Board>,
    /// The key that is being answered has taken time.
    is_in_a_turn: bool,
    /// What it has opened the bag for.
    wanted_item: Option<usize>,
}

impl<'a> Player<'a> {
    /// `manner_of` takes the number of a game.
    pub fn new(crawl: &'a Crawl, manner_of: impl Fn(usize) -> Manner + 'a) -> Self {
        Self {
            games: Vec::new(),
            turns: Vec::new(),
            crawl,
            manner: manner_of(0),
            manner_of: Box::new(manner_of),
            seeks_both_endings: false,
            may_descend: false,
            is_to_descend: false,
            failure: Ok(()),
            fortune: Fortune::Fair,
            board: None,
            last_move: None,
            left: BTreeMap::new(),
            is_in_a_turn: false,
            wanted_item: None,
        }
    }

    pub fn verifying(crawl: &'a Crawl) -> Self {
        // Flags that no game leads to must not be what sends a sound story round in circles.
        let may_descend =
            crawl.floors.len() > 1 && crawl.stairs_up.is_none() && !crawl.story.script.could_loop_silently();
        Self { seeks_both_endings: true, may_descend, ..Self::new(crawl, Manner::of_verification) }
    }

    fn apply_fortune(&self, board: &mut Board, prompt: &mut Prompt) {
        let hero = &mut board.creatures[HERO];
        hero.health = match self.fortune {
            Fortune::Fair => return,
            Fortune::Spared => hero.max_health,
            Fortune::Doomed => hero.health.min(1),
        };
        let spot = self.crawl.story.engine.sheet(prompt.state(), HERO).place(Field::Current(HEALTH)).spot();
        prompt.set(spot, hero.health);
    }

    fn keep_record(&mut self, prompt: &Prompt) {
        let Some(game) = self.games.last_mut() else { return };
        let hero = self.crawl.story.engine.sheet(prompt.state(), HERO);
        game.archetype = hero.archetype();
        game.level = hero.level();
        if let (true, Some(stay)) = (std::mem::take(&mut self.is_in_a_turn), game.stays.last_mut()) {
            stay.turns += 1;
            self.turns.push(prompt.c64.response_cycles());
        }
    }

    fn key_on_the_map(&mut self, mut board: Board, prompt: &mut Prompt) -> u8 {
        if self.manner.keys == 0 && self.crawl.stairs_up.is_some() {
            let spot = prompt.state().variable("is_floor_quit").spot();
            prompt.set(spot, 1);
            self.manner.keys = KEYS_IN_A_SHORT_GAME;
            return NO_ACTION_KEY;
        } else if self.manner.keys == 0 {
            return STOP;
        }
        self.manner.keys -= 1;
        if std::mem::take(&mut self.is_to_descend) {
            let prepared = descent::prepare(self.crawl, &board, prompt);
            self.failure = prepared.map_err(|fault| format!("a party can be changed ({})", fault.message));
            return key_of(WAIT, prompt);
        }
        self.apply_fortune(&mut board, prompt);
        let actions = 0..self.crawl.shell.keys.len();
        let Choice { action, item } = bot::choose(self.crawl, &board, prompt.state());
        let key = if prompt.rng.u8(..8) >= self.manner.strays {
            key_of(action, prompt)
        } else if prompt.rng.u8(..5) > 0 {
            key_of(prompt.rng.usize(actions.clone()), prompt)
        } else {
            any_key(prompt.rng)
        };
        let action = actions.into_iter().find(|action| key_of(*action, prompt) == unshifted(key));
        let action = action.or(spare_action(unshifted(key)).filter(|_| self.crawl.annexes.world.is_some()));
        self.wanted_item = item.filter(|_| action == Some(BAG));
        self.last_move = Some(Move { before: board, action, has_played_a_scene: false });
        key
    }
}

impl Witness for Player<'_> {
    fn start_game(&mut self, number: usize) {
        let seeks_the_other_ending = self.seeks_both_endings && number == 1;
        self.fortune = match self.games[..] {
            [Played { ending: Ending::Died, .. }] if seeks_the_other_ending => Fortune::Spared,
            [Played { ending: Ending::Won, .. }] if seeks_the_other_ending => Fortune::Doomed,
            _ => Fortune::Fair,
        };
        self.games.push(Played::default());
        self.is_to_descend = self.may_descend && number > 1 && number % 4 != 2;
        // Only a whole game gets to an ending.
        self.manner = (self.manner_of)(if self.fortune == Fortune::Fair { number } else { 0 });
        self.last_move = None;
        self.left.clear();
        if self.crawl.stairs_up.is_some() {
            self.manner.keys = self.manner.keys.min(KEYS_BELOW_A_MAP);
        }
    }

    fn watch(&mut self, rules: &Interpreter, function: &str, arguments: &[i64]) {
        match (function, &mut self.last_move) {
            // A hero who falls by its own blow does not get to the end of the action.
            ("action_end" | "fight_attack" | "fight_skill", _) => self.is_in_a_turn = true,
            ("floor_keep", last_move) => {
                self.left.remove(&(rules.state().get("depth") as usize));
                let by_the_stairs =
                    last_move.take().filter(|last| last.action == Some(WAIT) && last.before.is_on_stairs());
                self.left.extend(by_the_stairs.map(|last| (last.before.depth, last.before)));
            }
            ("scenes_play", Some(last_move)) => last_move.has_played_a_scene = true,
            _ => {}
        }
        if let Some(game) = self.games.last_mut() {
            game.note(self.crawl, rules, function, arguments);
        }
    }

    fn laws(&mut self, prompt: &Prompt) -> Laws {
        self.failure.clone()?;
        if prompt.is_in("game_play") {
            self.keep_record(prompt);
        }
        if prompt.rules.callers().next() != Some("floor_explore") {
            return Ok(());
        }
        let board = Board::of(self.crawl, prompt.state(), prompt.c64.ram())?;
        laws::of_the_map(self.crawl, &board)?;
        self.left.remove(&board.depth).map_or(Ok(()), |left| laws::of_a_return(&left, &board))?;
        // The game does not redraw a health that was changed from outside.
        if self.fortune == Fortune::Fair {
            laws::of_the_status_lines(self.crawl, &board, prompt)?;
        }
        if let Some(last_move) = self.last_move.take() {
            last_move.laws(self.crawl, &board)?;
        }
        self.board = Some(board);
        Ok(())
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        if let Some(board) = self.board.take() {
            return Some(self.key_on_the_map(board, prompt));
        }
        if prompt.is_in("game_lose") && !prompt.is_in("game_end") {
            return Some(b' ');
        }
        if !prompt.is_in("bag_screen") {
            return None;
        }
        let key = key_for_item(prompt, self.wanted_item?);
        if key != b' ' {
            // Should the item be refused, it is not tried again.
            self.wanted_item = None;
        }
        Some(key)
    }

    fn report(&mut self, tally: &mut Tally) {
        tally.turns.append(&mut self.turns);
    }
}
