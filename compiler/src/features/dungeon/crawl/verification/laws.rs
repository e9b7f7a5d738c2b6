//! What the manual says of a crawl, checked against the machine's own state.

use super::board::{Board, Creature, DIRECTIONS, HERO, Place, beside, offset_of, places};
use super::bot::{BAG, NEXT_SKILL, SHEET, SKILL, WAIT};
use super::sight;
use crate::features::bench::Prompt;
use crate::features::dungeon::crawl::floors::{Floor, Metatile, reachable};
use crate::features::dungeon::crawl::minds::Behaviour;
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::dungeon::crawl::{Crawl, MAX_MONSTERS};
use crate::features::menu::lines::{COLUMNS, Part};
use crate::features::stats::book::MAX_EXP;
use crate::features::stats::rounded;
use crate::features::{Laws, require};

/// As it is built, before anybody has acted.
pub fn of_a_new_floor(floor: &Floor, board: &Board) -> Laws {
    of_the_creatures(board)?;
    let joined = reachable(board.hero, |place| board[place].tile.joins_cells());
    let is_cut_off = |place: Place| board[place].tile.is_open() && !joined.contains(&place);
    require(!places().any(is_cut_off), "all of a floor can be reached")?;
    require(joined.iter().any(|place| board[*place].tile.has_stairs()), "a floor has stairs")?;
    require(board.monsters().count() <= MAX_MONSTERS, "a floor may have 16 monsters")?;
    for monster in board.monsters() {
        let belongs = floor.tiles().any(|tile| tile.occupant() == Some(monster.person));
        require(belongs, "each monster is drawn on the floor, or is one of its `Spawns`")?;
    }
    for number in 0..floor.grid[0] * floor.grid[1] {
        let in_grid = [number % floor.grid[0], number / floor.grid[0]];
        let corner = [0, 1].map(|axis| floor.corner[axis] + in_grid[axis] * (floor.room_size[axis] + 1));
        require(floor.rooms.iter().any(|room| is_laid(room, corner, board)), "each room is one of `Rooms`")?;
    }
    Ok(())
}

/// Anything may have been strewn on its ground.
fn is_laid(room: &Metatile, [left, top]: Place, board: &Board) -> bool {
    (top..).zip(room).all(|(y, row)| {
        (left..).zip(row).all(|(x, tile)| *tile == Tile::Ground || board[[x, y]].tile == tile.terrain())
    })
}

fn of_the_creatures(board: &Board) -> Laws {
    let mut standing = 0;
    for (who, creature) in board.creatures.iter().enumerate() {
        let Some(place) = creature.place else { continue };
        require(board[place].tile.is_open(), "nobody can enter a solid tile")?;
        require(board[place].occupant == Some(who), "no two creatures share a cell")?;
        standing += 1;
    }
    let occupied = board.cells.iter().filter(|cell| cell.occupant.is_some()).count();
    require(occupied == standing, "a cell is free once its occupant has left")
}

/// What holds whenever the hero is to act.
pub fn of_the_map(crawl: &Crawl, board: &Board) -> Laws {
    of_the_creatures(board)?;
    for member in board.creatures.iter().filter(|creature| !creature.is_monster) {
        require(member.place.is_none() || member.health > 0, "one of the party with no health falls")?;
    }
    for monster in board.monsters() {
        require(monster.place.is_some() || monster.health == 0, "a monster stays until it falls")?;
    }
    let in_sight = sight::seen_from(board.hero, crawl.sight as usize, |place| board[place].tile.is_open());
    let is_visible = board.cells.iter().map(|cell| cell.is_visible);
    require(is_visible.eq(in_sight), "the hero sees what is within `Sight`, and not behind a wall")
}

/// The hero is back on a floor of a world.
pub fn of_a_return(left: &Board, now: &Board) -> Laws {
    let cells_stay = left
        .cells
        .iter()
        .zip(&now.cells)
        .all(|(then, cell)| cell.tile == then.tile && cell.is_seen == (then.is_seen || cell.is_visible));
    let is_as_it_was = |(then, monster): (&Creature, &Creature)| {
        monster.health == then.health
            && (monster.place == then.place || then.place.is_some_and(|place| now[place].occupant.is_some()))
    };
    require(
        cells_stay && left.monsters().zip(now.monsters()).all(is_as_it_was),
        "a floor stays as it was left",
    )
}

pub fn of_the_status_lines(crawl: &Crawl, board: &Board, prompt: &Prompt) -> Laws {
    let hero = board.creatures[HERO];
    let sheet = crawl.story.engine.sheet(prompt.state(), HERO);
    // A line shows 16 bits of a number.
    let pool = |stat| [sheet.pool(stat), sheet.value(stat)].map(|value| i64::from(rounded(&value) as i16));
    let chosen = sheet.skills().get(prompt.state().get("chosen_skill") as usize).copied();
    let no_skill = &crawl.shell.names[crawl.minds.len()];
    let skill = chosen.map_or(no_skill, |skill| &crawl.names.skills[skill].codes);
    for line in &crawl.shell.texts {
        let [value, maximum] = match line.name.as_str() {
            "status" => [hero.health, hero.max_health],
            "skill_status" => crawl.pool.map_or([0; 2], pool),
            _ => continue,
        };
        let number = |label: &str| match label {
            "shown_value" => value,
            "shown_maximum" => maximum,
            "shown_level" => hero.level,
            _ => board.depth as i64,
        };
        let codes = |part: &Part| match part {
            Part::Codes(codes) => codes.clone(),
            Part::Spaces(count) => vec![b' '; *count],
            Part::Number { label, .. } => number(label).to_string().into_bytes(),
            Part::Name("shown_status") => {
                crawl.shell.names[prompt.state().get("shown_status") as usize].clone()
            }
            _ => skill.clone(),
        };
        let mut expected = Vec::from_iter(line.parts.iter().flat_map(codes));
        expected.resize(COLUMNS, b' ');
        let shown = prompt.screen_row(line.row);
        require(shown == expected, "the status lines show the hero as the sheet does")?;
    }
    Ok(())
}

/// A key that was pressed on the map, and all that followed until the hero was to act again.
pub struct Move {
    pub before: Board,
    pub action: Option<usize>,
    /// A scene may change any sheet.
    pub has_played_a_scene: bool,
}

impl Move {
    pub fn laws(&self, crawl: &Crawl, now: &Board) -> Laws {
        let before = &self.before;
        let Some(action) = self.action else {
            return require(before == now, "a key with no action changes nothing");
        };
        let descends = action == WAIT && before.is_on_stairs();
        require(now.depth == before.depth + usize::from(descends), "just waiting on stairs leads down")?;
        if descends {
            return self.laws_of_the_stairs(now);
        }
        let aim = if DIRECTIONS.contains(&action) { beside(before.hero, action) } else { before.hero };
        let is_wall = !before[aim].tile.is_open();
        let stands = if is_wall || before.monster_at(aim).is_some() { before.hero } else { aim };
        require(now.hero == stands, "the hero moves, unless a monster or a solid tile is there")?;
        let trodden = offset_of(stands);
        for (offset, (then, cell)) in before.cells.iter().zip(&now.cells).enumerate() {
            let left = if offset == trodden { then.tile.remains() } else { then.tile };
            require(cell.tile == left, "the first step on a tile takes its item and its scene")?;
            require(cell.is_seen == (then.is_seen || cell.is_visible), "what was seen is remembered")?;
        }
        // The action that follows the bag's opens the game's menu.
        let takes_no_time =
            is_wall || self.has_played_a_scene || action > BAG || [NEXT_SKILL, SHEET, BAG].contains(&action);
        let has_slain =
            before.monsters().zip(now.monsters()).any(|(then, monster)| has_fallen(then, monster));
        if self.has_played_a_scene && has_slain {
            // That was a `DeathScene`, which follows a whole turn and may have changed any sheet.
            return Ok(());
        } else if takes_no_time {
            return require(before.monsters().eq(now.monsters()), "monsters act only once time has passed");
        }
        self.laws_of_a_turn(crawl, action, now)
    }

    fn laws_of_the_stairs(&self, now: &Board) -> Laws {
        let fallen = self.before.monsters().filter(|monster| monster.place.is_none());
        let earned: i64 = fallen.map(|monster| monster.exp).sum();
        let others = self.before.creatures.iter().zip(&now.creatures).skip(HERO + 1);
        let mut people = others.filter(|(then, _)| !then.is_monster);
        let are_paid = people.all(|(then, person)| {
            person.exp == MAX_EXP.min(then.exp + if then.is_in_party { earned } else { 0 })
        });
        require(are_paid || self.has_played_a_scene, "companions get the `Exp` of each kill on the stairs")
    }

    fn laws_of_a_turn(&self, crawl: &Crawl, action: usize, now: &Board) -> Laws {
        let [hero_then, hero] = [&self.before, now].map(|board| board.creatures[HERO]);
        // A new level may bring points.
        let has_points_left = action != SKILL && hero_then.points > 1 && hero.level == hero_then.level;
        let has_paid = hero.points == hero_then.points - 1;
        require(!has_points_left || has_paid, "a step, an attack and a wait each take one point")?;
        let mut exp = hero_then.exp;
        for (then, monster) in self.before.monsters().zip(now.monsters()) {
            if has_fallen(then, monster) {
                exp += monster.exp;
            } else if monster.place != then.place {
                require(!has_points_left, "monsters act once the hero's points are spent")?;
                require(crawl.minds[monster.person].behaviour != Behaviour::Guard, "a guard never moves")?;
            }
        }
        require(hero.exp == exp.min(MAX_EXP), "a monster's `Exp` goes to the hero at once")
    }
}

fn has_fallen(then: &Creature, now: &Creature) -> bool {
    then.place.is_some() && now.place.is_none()
}
