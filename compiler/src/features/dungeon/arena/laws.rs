//! What the manual says of a game of one floor, checked against the machine's own state.

use super::Game;
use super::cast::PLAYER;
use crate::features::bench::Prompt;
use crate::features::menu::keys::STEPS;
use crate::features::menu::lines::COLUMNS;
use crate::features::{Laws, require};

const BLOCKED: u8 = 0x80;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Position {
    pub x: i64,
    pub y: i64,
}

impl Position {
    pub fn after(self, action: usize) -> Self {
        Self { x: self.x + i64::from(STEPS[action].0), y: self.y + i64::from(STEPS[action].1) }
    }

    fn towards(self, goal: Self) -> Self {
        Self { x: self.x + (goal.x - self.x).signum(), y: self.y + (goal.y - self.y).signum() }
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Creature {
    pub position: Position,
    character: usize,
    health: i64,
}

/// A game between two turns.
#[derive(PartialEq)]
pub struct Scene {
    pub player: Creature,
    /// The dead ones too.
    monsters: Vec<Creature>,
    /// Row by row.
    pub terrain: Vec<Vec<u8>>,
}

impl Scene {
    pub fn of(game: &Game, prompt: &Prompt) -> Self {
        let (columns, _) = game.floor.size();
        let state = prompt.state();
        let creature = |number: i64| {
            let own = |name: &str| state.variable(name).entry(number).get();
            Creature {
                position: Position { x: own("creature_x"), y: own("creature_y") },
                character: own("creature_character") as usize,
                health: own("creature_health"),
            }
        };
        let rows = state.variable("terrain").entries();
        Self {
            player: Creature { health: state.get("player_health"), ..creature(0) },
            monsters: (1..=state.get("last_creature")).map(creature).collect(),
            terrain: rows.map(|row| prompt.c64.ram()[row.address().into()..][..columns].to_vec()).collect(),
        }
    }

    fn living_monsters(&self) -> impl Iterator<Item = &Creature> {
        self.monsters.iter().filter(|monster| monster.health > 0)
    }

    pub fn monster_at(&self, position: Position) -> Option<usize> {
        self.monsters.iter().position(|monster| monster.health > 0 && monster.position == position)
    }

    /// `None` off the map.
    fn cell(&self, Position { x, y }: Position) -> Option<u8> {
        self.terrain.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?).copied()
    }

    pub fn is_free(&self, position: Position) -> bool {
        self.cell(position).is_some_and(|cell| cell < BLOCKED)
    }
}

/// What holds at all times.
pub fn of_the_floor(game: &Game, scene: &Scene, prompt: &Prompt) -> Laws {
    let living = scene.living_monsters().count() as i64;
    require(prompt.state().get("monsters_left") == living, "the status counts the living monsters")?;
    let mut shown = Vec::from_iter(scene.terrain.iter().map(|row| vec![None; row.len()]));
    for creature in scene.living_monsters().chain([&scene.player]) {
        let Position { x, y } = creature.position;
        require(scene.cell(creature.position).is_some(), "every creature is on the map")?;
        let other = shown[y as usize][x as usize].replace(game.cast[creature.character].look);
        require(other.is_none(), "no two creatures share a cell")?;
    }
    let (left, top) = game.map_corner();
    for (y, row) in scene.terrain.iter().enumerate() {
        let glyphs = &prompt.screen_row(top + y)[left..];
        let colours = &prompt.c64.colours()[(top + y) * COLUMNS + left..];
        for (x, cell) in row.iter().enumerate() {
            let Some(tile) = game.floor.tiles.get(usize::from(cell & !BLOCKED)) else {
                return Err("each cell is a tile".to_owned());
            };
            let is_taken = tile.solid || shown[y][x].is_some();
            require((*cell >= BLOCKED) == is_taken, "just solid tiles and creatures are in the way")?;
            let look = shown[y][x].unwrap_or(tile.look);
            let glyph = glyphs[x];
            let has_colour = glyph == b' ' || colours[x] & 0x0F == look.colour;
            require(glyph == look.glyph && has_colour, "the screen shows each creature, and else the tile")?;
        }
    }
    Ok(())
}

pub fn of_a_new_game(game: &Game, scene: &Scene) -> Laws {
    let floor = &game.floor;
    let count = scene.monsters.len();
    require((floor.drawn_monsters..=floor.max_monsters).contains(&count), "there are at most `MaxMonsters`")?;
    require(scene.player.character == PLAYER, "the player is placed")?;
    for creature in scene.monsters.iter().chain([&scene.player]) {
        let is_whole = game.engine.is_some() || creature.health == game.cast[creature.character].health;
        require(is_whole && creature.health > 0, "everybody starts at full health")?;
    }
    for (top, row) in (0..).step_by(3).zip(&floor.plan) {
        for (left, drawn) in (0..).step_by(3).zip(row) {
            let tile = |part: usize| usize::from(scene.terrain[top + part / 3][left + part % 3] & !BLOCKED);
            let is_laid =
                |metatile: usize| floor.metatiles[metatile].tiles.iter().copied().eq((0..9).map(tile));
            let is_allowed =
                drawn.map_or_else(|| floor.random.iter().any(|choice| is_laid(choice.0)), is_laid);
            require(is_allowed, "each metatile is the one drawn, or one of the `Random` ones")?;
        }
    }
    Ok(())
}

pub fn of_a_turn(before: &Scene, action: Option<usize>, now: &Scene, goes_on: bool) -> Laws {
    let Some(action) = action else { return require(before == now, "a key with no action changes nothing") };
    let is_over = now.player.health == 0 || !now.monsters.is_empty() && now.living_monsters().count() == 0;
    require(goes_on != is_over, "the game ends at 0 health, or when the last monster dies")?;
    let aim = before.player.position.after(action);
    let attacked = before.monster_at(aim);
    let stands = if before.is_free(aim) { aim } else { before.player.position };
    require(now.player.position == stands, "the player steps onto a free cell, and else stays")?;
    let was_hurt = now.player.health != before.player.health;
    let could_be_hurt = attacked.is_some() && now.player.health < before.player.health;
    require(!was_hurt || could_be_hurt, "only a miss costs the player health")?;
    for (number, (then, monster)) in before.monsters.iter().zip(&now.monsters).enumerate() {
        let was_hit = attacked == Some(number) && monster.health < then.health && !was_hurt;
        require(monster.health == then.health || was_hit, "only a hit costs a monster health")?;
        let step = then.position.towards(stands);
        // Earlier monsters have moved by now, and later ones have not.
        let is_there = |(other, then): (usize, &Creature)| {
            let position = if other < number { now.monsters[other].position } else { then.position };
            now.monsters[other].health > 0 && position == step
        };
        let is_wall =
            !before.is_free(step) && before.monster_at(step).is_none() && step != before.player.position;
        let is_taken = is_wall || step == stands || before.monsters.iter().enumerate().any(is_there);
        let moves = goes_on && monster.health > 0 && !is_taken;
        let expected = if moves { step } else { then.position };
        require(
            monster.position == expected,
            "a monster steps towards the player, unless that cell is taken",
        )?;
    }
    Ok(())
}
