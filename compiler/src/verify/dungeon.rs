//! The rules of movement and combat, on the host. It shares no code with the runtime.

use rpg64_backend::codegen::Routine;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::reference::Dice;

use super::formula::allowed_results;
use super::machine::Machine;
use super::party::{Party, fraction, rounded};
use crate::features::dungeon::game::Game;
use crate::features::dungeon::game::cast::PLAYER;
use crate::features::dungeon::game::floor::{METATILE_SIDE, Tile};
use crate::features::stats::book::HEALTH;

pub type Position = (i64, i64);

#[derive(Clone, Copy)]
pub struct Creature {
    pub character: usize,
    pub position: Position,
    pub health: i64,
}

/// The numbers of one attack.
#[derive(Clone, Copy, Default)]
pub struct Attack {
    pub opponent: usize,
    pub roll: i64,
    pub bonus: i64,
    pub armour_class: i64,
    pub damage: i64,
    pub hits: bool,
    pub kills: bool,
}

pub struct Dungeon<'a> {
    game: &'a Game,
    /// For a cast with sheets.
    party: Option<&'a Party<'a>>,
    /// Row by row.
    tiles: Vec<Vec<usize>>,
    pub player: Creature,
    /// In the order in which they were placed, the dead ones too.
    pub monsters: Vec<Creature>,
}

impl<'a> Dungeon<'a> {
    pub fn new(game: &'a Game, party: Option<&'a Party<'a>>, dice: &mut Dice) -> Self {
        let floor = &game.floor;
        let (columns, rows) = floor.size();
        let player = Creature { character: PLAYER, position: (0, 0), health: 0 };
        let mut dungeon =
            Self { game, party, tiles: vec![vec![0; columns]; rows], player, monsters: Vec::new() };
        dungeon.player.health = dungeon.full_health(PLAYER);
        let pool: Vec<usize> =
            floor.random.iter().flat_map(|&(metatile, weight)| vec![metatile; weight]).collect();
        let mut random_monsters = 0..floor.max_monsters - floor.drawn_monsters;
        for (top, row) in (0..).step_by(METATILE_SIDE).zip(&floor.plan) {
            for (left, drawn) in (0..).step_by(METATILE_SIDE).zip(row) {
                let metatile = &floor.metatiles
                    [drawn.unwrap_or_else(|| pool[dice.roll(pool.len() as u64 - 1) as usize])];
                for (part, tile) in metatile.tiles.iter().enumerate() {
                    dungeon.tiles[top + part / METATILE_SIDE][left + part % METATILE_SIDE] = *tile;
                }
                let position = (left as i64 + 1, top as i64 + 1);
                match metatile.occupant {
                    Some(PLAYER) => dungeon.player.position = position,
                    Some(character) if drawn.is_some() || random_monsters.next().is_some() => {
                        dungeon.monsters.push(Creature {
                            character,
                            position,
                            health: dungeon.full_health(character),
                        });
                    }
                    _ => {}
                }
            }
        }
        dungeon
    }

    pub fn full_health(&self, character: usize) -> i64 {
        self.party
            .map_or(self.game.cast[character].health, |party| party.people[character].maximum[HEALTH].max(1))
    }

    /// `None` off the map.
    pub fn tile(&self, (x, y): Position) -> Option<&'a Tile> {
        let tile = self.tiles.get(usize::try_from(y).ok()?)?.get(usize::try_from(x).ok()?)?;
        Some(&self.game.floor.tiles[*tile])
    }

    pub fn living_monsters(&self) -> impl Iterator<Item = &Creature> {
        self.monsters.iter().filter(|monster| monster.health > 0)
    }

    pub fn monster_at(&self, position: Position) -> Option<usize> {
        self.monsters.iter().position(|monster| monster.health > 0 && monster.position == position)
    }

    fn is_free(&self, position: Position) -> bool {
        self.tile(position).is_some_and(|tile| !tile.solid)
            && self.monster_at(position).is_none()
            && position != self.player.position
    }

    /// The player's turn, then the monsters' if the player lives. `calculator` serves approximate rules.
    pub fn turn(
        &mut self,
        (dx, dy): Position,
        dice: &mut Dice,
        calculator: &mut Machine,
    ) -> Checked<Option<Attack>> {
        let target = (self.player.position.0 + dx, self.player.position.1 + dy);
        let attack =
            self.monster_at(target).map(|monster| self.attack(monster, dice, calculator)).transpose()?;
        if attack.is_none() && self.is_free(target) {
            self.player.position = target;
        }
        let (goal_x, goal_y) = self.player.position;
        for index in 0..self.monsters.len() {
            let Creature { position: (x, y), health, .. } = self.monsters[index];
            let next = (x + (goal_x - x).signum(), y + (goal_y - y).signum());
            if self.player.health > 0 && health > 0 && self.is_free(next) {
                self.monsters[index].position = next;
            }
        }
        Ok(attack)
    }

    fn attack(&mut self, monster: usize, dice: &mut Dice, calculator: &mut Machine) -> Checked<Attack> {
        let (rules, cast, party) = (&self.game.rules, &self.game.cast, self.party);
        let (attacker, defender) = (self.player, self.monsters[monster]);
        let mut apply = |rule: &Routine, so_far: &Attack| {
            let value = |name: &str| match (name, name.split_once('.')) {
                ("roll", _) => so_far.roll,
                ("bonus", _) => so_far.bonus,
                ("armour_class", _) => so_far.armour_class,
                (_, Some((side, stat))) => {
                    let fighter = if side == "a" { attacker } else { defender };
                    if stat == "health" { fighter.health } else { cast[fighter.character].number(stat) }
                }
                _ => 0,
            };
            let from_sheet = |name: &str| {
                let (is_player, field) =
                    rules.fetched[rules.fetch.inputs.iter().position(|input| input.name == name)?];
                let value = party?.field(if is_player { PLAYER } else { defender.character }, field);
                Some(rounded(&(value * fraction(party?.engine.cell(field).2))))
            };
            let values: Vec<i64> = rule
                .inputs
                .iter()
                .map(|input| from_sheet(&input.name).unwrap_or_else(|| value(&input.name)))
                .collect();
            evaluate(rule, &values, dice, calculator)
        };
        let mut attack = Attack { opponent: defender.character, ..Attack::default() };
        attack.roll = apply(&rules.roll, &attack)?;
        attack.bonus = apply(&rules.bonus, &attack)?;
        attack.armour_class = apply(&rules.armour_class, &attack)?;
        attack.hits = apply(&rules.hit, &attack)? != 0;
        attack.damage = apply(if attack.hits { &rules.damage } else { &rules.miss_damage }, &attack)?.max(0);
        let wounded = if attack.hits { &mut self.monsters[monster] } else { &mut self.player };
        wounded.health = (wounded.health - attack.damage).max(0);
        attack.kills = wounded.health == 0;
        Ok(attack)
    }
}

/// The reference allows an approximate rule more than one result, so there the compiled routine,
/// already checked against it, says which one the game will get.
fn evaluate(rule: &Routine, values: &[i64], dice: &mut Dice, calculator: &mut Machine) -> Checked<i64> {
    if rule.approximation.is_none() {
        let too_large = || {
            Diagnostic::error(format!(
                "verification failed: {} has no value for {values:?}",
                rule.labels.routine
            ))
        };
        return allowed_results(rule, values, dice).map(|result| result.low).ok_or_else(too_large);
    }
    calculator.set_dice(*dice);
    let (result, _) = calculator.call(rule, values, 0)?;
    *dice = calculator.dice().unwrap_or(*dice);
    Ok(result)
}
