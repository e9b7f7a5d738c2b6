//! The lines of sight, as offsets from the hero.

use rpg64_assembler::Source;

use crate::features::dungeon::kinds::MAX_RADIUS;

use crate::features::menu::lines::COLUMNS;

/// The hero's offset. It leaves 0 free to end a table.
const ORIGIN: i64 = MAX_RADIUS + 2;

pub type Offset = (i64, i64);

pub fn is_within((x, y): Offset, radius: i64) -> bool {
    x * x + y * y <= radius * (radius + 1)
}

/// The two cells nearer to the hero that the line to this one passes between, the nearer to the line first.
pub fn parents((x, y): Offset) -> [Offset; 2] {
    let (long, short) = (x.abs().max(y.abs()), x.abs().min(y.abs()));
    let diagonal = (x - x.signum(), y - y.signum());
    let straight = if x.abs() > y.abs() { (x - x.signum(), y) } else { (x, y - y.signum()) };
    match 2 * short {
        _ if long == short => [diagonal; 2],
        twice if twice > long => [diagonal, straight],
        _ => [straight, diagonal],
    }
}

/// From the hero outwards, so that each cell comes after its parents.
pub fn cells(reach: i64) -> Vec<Offset> {
    let mut cells = Vec::from_iter(
        (-reach..=reach).flat_map(|y| (-reach..=reach).map(move |x| (x, y))).filter(|cell| *cell != (0, 0)),
    );
    cells.sort_by_key(|(x, y)| x * x + y * y);
    cells
}

/// As `drivers/sight.s` describes them.
pub(super) fn add_tables(radius: i64, source: &mut Source) {
    let was_within = |(x, y): &Offset| {
        [(0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)].iter().any(|(dx, dy)| is_within((x + dx, y + dy), radius))
    };
    let half = Vec::from_iter(cells(radius + 1).into_iter().filter(|cell| cell.1 >= 0 && was_within(cell)));
    let within = half.iter().take_while(|cell| is_within(**cell, radius)).count();
    let offset = |(x, y): Offset| y * COLUMNS as i64 + x + ORIGIN;
    let parent_offsets = |which: usize| half[..within].iter().map(move |cell| offset(parents(*cell)[which]));
    let own_offsets = half.iter().copied().map(offset);
    let lines =
        Vec::from_iter(parent_offsets(1).chain(parent_offsets(0)).chain([0]).chain(own_offsets).chain([0]));
    source
        .constants([("SIGHT_CELLS", within), ("SIGHT_BYTES", lines.len()), ("SIGHT_ORIGIN", ORIGIN as usize)])
        .byte_table("sight_lines", lines);
}
