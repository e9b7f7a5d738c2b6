//! Encodes figures as sprites. Where there is no room for all their frames, they lose their steps, and then their sides.

use rpg64_art::Image;
use rpg64_art::sprites::{self, Sprite};
use rpg64_language::diagnostics::Checked;

use super::memory::{FIGURE_SPRITES, FIGURES, SPRITE_BYTES};
use super::tiles::in_colours;
use crate::assets::stock::FIGURE_COLOURS;
use crate::assets::studio::{Drawing, FIGURE, FIGURE_FRAMES};

/// In a sprite's pointer, for one that is not in multicolour. All the pointers have this bit.
const HIRES: u8 = 0x80;
const FACING_DOWN: usize = 2;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
pub enum Detail {
    Still,
    Facing,
    Walking,
}

impl Detail {
    fn stand_in_for(self, frame: usize) -> usize {
        [FACING_DOWN, frame & !1, frame][self as usize]
    }
}

/// The frames side by side, which have one colour of their own between them.
fn strip(frames: &[Image]) -> Image {
    Image::from_fn(FIGURE[0] * frames.len(), FIGURE[1], |x, y| frames[x / FIGURE[0]].get(x % FIGURE[0], y))
}

pub struct Cast {
    pub shared: [u8; 2],
    sprites: Vec<Sprite>,
    /// For each figure, the place among those of each frame.
    frames: Vec<[usize; FIGURE_FRAMES]>,
    /// The least that any has.
    pub detail: Detail,
}

impl Cast {
    /// The first is the hero, who keeps all. Each comes with whether it walks. `None` if even so they do not fit.
    pub fn of(figures: &[(&Drawing, bool)]) -> Checked<Option<Self>> {
        let own = Vec::from_iter(
            figures
                .iter()
                .filter(|(drawing, _)| !drawing.is_built_in)
                .map(|(drawing, _)| strip(&drawing.frames)),
        );
        let own = Vec::from_iter(&own);
        let shared = if own.is_empty() { FIGURE_COLOURS } else { sprites::best_shared(&own, FIGURE_COLOURS) };
        let encode = |(drawing, _): &(&Drawing, bool)| {
            let frames = in_colours(drawing, FIGURE_COLOURS, shared);
            sprites::encode(&frames, shared, drawing.fit).map_err(|fault| drawing.blame(&fault))
        };
        let encoded = figures.iter().map(encode).collect::<Checked<Vec<_>>>()?;
        let with = |detail: Detail| {
            let mut cast = Self { shared, sprites: Vec::new(), frames: Vec::new(), detail };
            for (number, (sprites, (_, walks))) in encoded.iter().zip(figures).enumerate() {
                let own = match (number, walks) {
                    (0, _) => Detail::Walking,
                    (_, false) if detail == Detail::Walking => Detail::Facing,
                    _ => detail,
                };
                let frames = std::array::from_fn(|frame| cast.place_of(&sprites[own.stand_in_for(frame)]));
                cast.frames.push(frames);
            }
            cast
        };
        let mut casts = [Detail::Walking, Detail::Facing, Detail::Still].into_iter().map(with);
        Ok(casts.find(|cast| cast.sprites.len() <= FIGURE_SPRITES))
    }

    fn place_of(&mut self, sprite: &Sprite) -> usize {
        self.sprites.iter().position(|known| known == sprite).unwrap_or_else(|| {
            self.sprites.push(sprite.clone());
            self.sprites.len() - 1
        })
    }

    pub fn bytes(&self) -> Vec<u8> {
        self.sprites.iter().flat_map(|sprite| sprite.bytes.into_iter().chain([0])).collect()
    }

    /// Eight for each figure.
    pub fn pointers(&self) -> impl Iterator<Item = u8> {
        self.frames.as_flattened().iter().map(|place| {
            let pointer = (FIGURES / SPRITE_BYTES + place) as u8;
            if self.sprites[*place].is_multicolour { pointer } else { pointer - HIRES }
        })
    }

    pub fn inks(&self) -> impl Iterator<Item = u8> {
        self.frames.iter().map(|frames| self.sprites[frames[0]].colour)
    }
}
