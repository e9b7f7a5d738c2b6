//! The built-in art. Each PNG in `stock` is named for its id, and has its frames side by side.

use include_dir::{Dir, include_dir};
use rpg64_art::{Fit, Image};

use crate::pack::looks::SIDE;

static FILES: Dir = include_dir!("$CARGO_MANIFEST_DIR/stock");

/// The colours that all its tiles share: the background, earth and stone.
pub const TILE_COLOURS: [u8; 3] = [0, 8, 15];
pub const FIGURE_COLOURS: [u8; 2] = [0, 10];
pub const FOE_COLOURS: [u8; 3] = [0, 11, 15];
pub const PORTRAIT_COLOURS: [u8; 2] = [10, 9];

#[derive(Clone, Copy, PartialEq)]
pub enum Shelf {
    Tiles,
    Figures,
    Foes,
    Portraits,
}

impl Shelf {
    fn folder(self) -> &'static str {
        ["tiles", "figures", "foes", "portraits"][self as usize]
    }

    pub fn ids(self) -> impl Iterator<Item = &'static str> {
        let files = FILES.get_dir(self.folder()).into_iter().flat_map(Dir::files);
        files.filter_map(|file| file.path().file_stem()?.to_str())
    }

    pub fn image(self, id: &str) -> Option<Image> {
        let id = self.ids().find(|known| known.eq_ignore_ascii_case(id))?;
        let file = FILES.get_file(format!("{}/{id}.png", self.folder()))?;
        rpg64_art::read("stock.png", file.contents(), Fit::Exact).ok().map(|sheet| sheet.image)
    }
}

/// A tile or a figure at half its size, in one colour. Its commonest colour is left out.
pub fn as_a_glyph(id: &str) -> Option<[u8; SIDE]> {
    let tile = Shelf::Tiles.image(id).map(|frames| frames.crop(0, 0, 2 * SIDE, 2 * SIDE));
    let image =
        tile.or_else(|| Some(super::studio::as_a_tile(&Shelf::Figures.image(id)?.crop(48, 0, 24, 21))))?;
    let count = |pixel: &&Option<u8>| image.pixels.iter().filter(|other| other == pixel).count();
    let commonest = *image.pixels.iter().max_by_key(count)?;
    let is_ink = |x: usize, y: usize| ![None, Some(0), commonest].contains(&image.get(2 * x, 2 * y));
    Some(std::array::from_fn(|y| (0..SIDE).fold(0, |bits, x| bits << 1 | u8::from(is_ink(x, y)))))
}
