//! Takes a game straight to a deep floor, so that short games meet all kinds of monster, and with companions.

use rpg64_language::Range;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::Spot;

use super::board::{Board, HERO, SEEN, Terrain, VISIBLE, offset_of};
use crate::features::bench::Prompt;
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::floors::Floor;
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::stats::book::MAX_EXP;

/// The hero who now waits goes down to any floor but the first, with about the exp that the way there brings.
pub fn prepare(crawl: &Crawl, board: &Board, prompt: &mut Prompt) -> Checked<()> {
    let floors_above = prompt.rng.usize(1..crawl.floors.len());
    let depth = prompt.state().variable("depth").spot();
    prompt.set(depth, floors_above as i64);

    let terrain = Terrain::of(&crawl.tiles, prompt.state());
    for (address, byte) in terrain.bytes_of(offset_of(board.hero), Tile::Stairs(0), VISIBLE | SEEN) {
        prompt.set(Spot::at(address, Range::BYTE), byte.into());
    }

    let companions = (0..crawl.cast()).filter(|person| crawl.minds[*person].role.is_companion);
    for companion in prompt.rng.choose_multiple(companions, 2) {
        prompt.call("character_select", &[companion as i64])?;
        prompt.call("party_join", &[])?;
    }
    let monsters = crawl.floors[..floors_above].iter().flat_map(Floor::tiles).filter_map(Tile::occupant);
    let exp: i64 = monsters.map(|person| crawl.story.engine.book.people[person].exp).sum();
    prompt.call("character_select", &[HERO as i64])?;
    prompt.call("exp_add", &[exp.min(MAX_EXP)]).map(drop)
}
