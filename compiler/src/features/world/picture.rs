//! Draws a map, or all maps with lines for the ways between them, as the game shows them.

use rpg64_art::Image;
use rpg64_emu::Picture;

use super::atlas::Chart;
use super::events::Deed;
use super::terrain::Place;
use super::ways::{Way, exits};
use super::{Guise, World};
use crate::assets::font::stock_glyph;
use crate::pack::looks::SIDE;

const WHITE: u8 = 1;
const YELLOW: u8 = 7;
/// In cells: between maps, and the width that a row of maps is filled to.
const GAP: usize = 4;
const ROW_WIDTH: usize = 128;

struct Canvas {
    width: usize,
    /// The pixels along a cell's edge.
    side: usize,
    pixels: Vec<u8>,
}

impl Canvas {
    fn put(&mut self, [x, y]: Place, image: &Image) {
        for (offset, pixel) in image.pixels.iter().enumerate() {
            let place =
                (y * self.side + offset / image.width) * self.width + x * self.side + offset % image.width;
            self.pixels[place] = pixel.unwrap_or(self.pixels[place]);
        }
    }

    /// A dotted line between the middles of two cells, which ends in a blot.
    fn link(&mut self, from: Place, to: Place) {
        let [from, to] = [from, to].map(|place| place.map(|cell| (cell * self.side + self.side / 2) as i64));
        let length = (to[0] - from[0]).abs().max((to[1] - from[1]).abs()).max(1);
        let dots = (0..length)
            .filter(|step| step % 4 < 2)
            .map(|step| [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * step / length));
        let blot = (-2..2).flat_map(|down| (-2..2).map(move |across| [to[0] + across, to[1] + down]));
        dots.chain(blot).for_each(|[x, y]| self.pixels[y as usize * self.width + x as usize] = YELLOW);
    }
}

pub fn image_of_a_glyph(rows: &[u8], [colour, background]: [u8; 2], side: usize) -> Image {
    let is_ink = |x: usize, y: usize| rows[y * SIDE / side] << (x * SIDE / side) & 0x80 != 0;
    Image::from_fn(side, side, |x, y| Some(if is_ink(x, y) { colour } else { background }))
}

/// The cell of each one's top left corner, below a row for its id, and the size of the whole.
fn arranged(charts: &[&Chart]) -> (Vec<Place>, Place) {
    let (mut corners, mut size, mut next) = (Vec::new(), [0, 0], [1, 2]);
    for chart in charts {
        let width = chart.terrain.size[0].max(chart.id.chars().count());
        if next[0] > 1 && next[0] + width > ROW_WIDTH {
            next = [1, size[1] + GAP - 1];
        }
        corners.push(next);
        size = [size[0].max(next[0] + width + 1), size[1].max(next[1] + chart.terrain.size[1] + 1)];
        next[0] += width + GAP;
    }
    (corners, size)
}

impl World {
    /// As a PNG: the map at this place, or all. Events show the look that they have of their own, with no fog.
    /// `image_of` is also given the place of the map.
    pub fn picture(&self, only: Option<usize>, image_of: &dyn Fn(Guise, usize) -> Image) -> Vec<u8> {
        let numbers =
            Vec::from_iter((0..self.atlas.charts.len()).filter(|map| only.is_none_or(|only| only == *map)));
        let charts = Vec::from_iter(numbers.iter().map(|map| &self.atlas.charts[*map]));
        let (corners, size) = arranged(&charts);
        let side = image_of(self.hero[0], 0).width;
        let mut canvas =
            Canvas { width: size[0] * side, side, pixels: vec![0; size[0] * size[1] * side * side] };
        for ((chart, map), [left, top]) in charts.iter().zip(&numbers).zip(&corners) {
            for (x, letter) in (*left..).zip(chart.id.chars()) {
                let rows = stock_glyph(letter).or(stock_glyph('?')).unwrap_or_default();
                canvas.put([x, top - 1], &image_of_a_glyph(&rows, [WHITE, 0], side));
            }
            let cells =
                chart.terrain.places().zip(&chart.terrain.cells).map(|(place, cell)| (place, cell.look));
            let events =
                chart.events.iter().rev().filter_map(|event| {
                    Some((event.home, event.pages.iter().rev().find_map(|page| page.look)?))
                });
            for ([x, y], guise) in cells.chain(events).chain([(chart.spawn, self.hero[chart.facing])]) {
                canvas.put([left + x, top + y], &image_of(guise, *map));
            }
        }
        for (chart, corner) in charts.iter().zip(&corners) {
            for (from, way) in self.ways_from(chart) {
                let Way::ToMap { map: Some(map), arrival, .. } = way else { continue };
                let Some(place) = numbers.iter().position(|number| *number == map) else { continue };
                let to = arrival
                    .from(from)
                    .filter(|to| charts[place].terrain.get(*to).is_some())
                    .unwrap_or(charts[place].spawn);
                canvas.link(
                    [0, 1].map(|axis| corner[axis] + from[axis]),
                    [0, 1].map(|axis| corners[place][axis] + to[axis]),
                );
            }
        }
        Picture::png_of(canvas.width, &canvas.pixels)
    }

    /// Each with the cell that it starts from. An edge has that of its middle.
    fn ways_from(&self, chart: &Chart) -> Vec<(Place, Way)> {
        let mut ways = Vec::new();
        for (event, page) in chart.pages() {
            let home = chart.events[event].home;
            match page.deed {
                Deed::Travel(way) => ways.push((home, way)),
                Deed::Script(script) => ways.extend(self.script_ways[script].iter().map(|way| (home, *way))),
                Deed::Nothing => {}
            }
        }
        for (direction, way) in chart.edges.iter().enumerate() {
            let exits = Vec::from_iter(exits(&chart.terrain, direction));
            ways.extend(exits.get(exits.len() / 2).copied().zip(*way));
        }
        ways
    }
}
