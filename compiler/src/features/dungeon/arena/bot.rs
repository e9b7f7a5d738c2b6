//! A player who hunts monsters, with enough stray steps to bump into things.

use std::collections::VecDeque;

use super::Game;
use super::laws::{self, Position, Scene};
use crate::features::bench::{Prompt, Tally};
use crate::features::menu::bot::{any_key, key_of, unshifted};
use crate::features::menu::keys::STEPS;
use crate::features::menu::lines::COLUMNS;
use crate::features::{Laws, Witness};

const MAX_TURNS: usize = 250;
/// For the games in turn, the share of turns out of 8 that take any action at all.
const STRAYS: [u8; 4] = [6, 0, 1, 0];

pub struct Hunter<'a> {
    game: &'a Game,
    strays: u8,
    turns_left: usize,
    /// As the laws have just read it.
    now: Option<Scene>,
    /// As the game stood before the key that has just been answered, with that key's action.
    before: Option<(Scene, Option<usize>)>,
    /// The cycles of each.
    turns: Vec<u64>,
}

impl<'a> Hunter<'a> {
    pub fn new(game: &'a Game) -> Self {
        Self { game, strays: 0, turns_left: 0, now: None, before: None, turns: Vec::new() }
    }
}

impl Witness for Hunter<'_> {
    fn start_game(&mut self, number: usize) {
        self.strays = STRAYS[number % STRAYS.len()];
        self.turns_left = MAX_TURNS;
    }

    fn laws(&mut self, prompt: &Prompt) -> Laws {
        let before = self.before.take();
        if before.is_none() && !prompt.is_in("game_play") {
            return Ok(());
        }
        let now = Scene::of(self.game, prompt);
        laws::of_the_floor(self.game, &now, prompt)?;
        let now = &*self.now.insert(now);
        let Some((before, action)) = before else { return laws::of_a_new_game(self.game, now) };
        self.turns.push(prompt.c64.response_cycles());
        laws::of_a_turn(&before, action, now, prompt.is_in("game_play"))
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        if !prompt.is_in("game_play") || self.turns_left == 0 {
            return None;
        }
        self.turns_left -= 1;
        let scene = self.now.take()?;
        let stray = prompt.rng.usize(..STEPS.len());
        let hunts = prompt.rng.u8(..8) >= self.strays;
        let action = hunts.then(|| first_step_to_a_monster(&scene)).flatten().unwrap_or(stray);
        let key = if prompt.rng.u8(..16) == 0 { any_key(prompt.rng) } else { key_of(action, prompt) };
        let is_meant = |action: &usize| key_of(*action, prompt) == unshifted(key);
        self.before = Some((scene, (0..STEPS.len()).find(is_meant)));
        Some(key)
    }

    fn report(&mut self, tally: &mut Tally) {
        tally.turns.append(&mut self.turns);
    }
}

fn first_step_to_a_monster(scene: &Scene) -> Option<usize> {
    let mut seen = vec![[false; COLUMNS]; scene.terrain.len()];
    let mut frontier =
        VecDeque::from_iter((0..STEPS.len()).map(|first| (first, scene.player.position.after(first))));
    while let Some((first, position)) = frontier.pop_front() {
        if scene.monster_at(position).is_some() {
            return Some(first);
        }
        let Position { x, y } = position;
        if scene.is_free(position) && !std::mem::replace(&mut seen[y as usize][x as usize], true) {
            frontier.extend((0..STEPS.len()).map(|action| (first, position.after(action))));
        }
    }
    None
}
