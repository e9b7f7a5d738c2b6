//! The raster interrupt that music and scenery run from. A game with neither keeps the KERNAL's timer.

use rpg64_assembler::Source;
use rpg64_language::rules::File;

use super::{Constant, Feature, constants};

/// What is to be done in each frame. Whoever reads such a feature says so in the `Context`.
#[derive(Clone, Copy, Default)]
pub struct Frames {
    pub has_music: bool,
    pub has_scenery: bool,
}

impl Frames {
    pub fn is_needed(self) -> bool {
        self.has_music || self.has_scenery
    }

    /// The shell gives these, as every game's drivers ask for them.
    pub fn switches(self) -> Vec<Constant> {
        constants([
            ("HAS_FRAMES", self.is_needed().into()),
            ("HAS_MUSIC", self.has_music.into()),
            ("HAS_SCENERY", self.has_scenery.into()),
        ])
    }
}

impl Feature for Frames {
    fn rule_files(&self) -> Vec<File<'static>> {
        Vec::new()
    }

    fn sources(&self) -> Vec<Source> {
        vec![Source::new("frames.s", include_str!("frames.s"))]
    }
}
