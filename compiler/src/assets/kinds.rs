//! What packs say of glyphs and fonts.

use crate::pack::{Declaration, Kind, kind, settings};

pub const KINDS: &[Declaration] = &[
    GlyphData::DECLARATION,
    FontSettings::DECLARATION,
    TileArt::DECLARATION,
    FigureArt::DECLARATION,
    FoeArt::DECLARATION,
    PortraitArt::DECLARATION,
    PictureArt::DECLARATION,
    ArtSettings::DECLARATION,
];
pub const FONT_ORDERS: &[&str] = &["screen", "ascii"];

kind! {
    pub struct GlyphData = "glyph" {
        rows "Rows": Pixels, "8 rows of 8 pixels, each `#` or `.`";
        file "File": Text, "In place of `Rows`: a character set or a PNG in the pack";
        index "Index": Whole(0, 16_383), "Which cell of the `File`, from 0" .unless(&["Rows"]);
    }
}

pub const GRAPHICS: &[&str] = &["tiles", "glyphs"];

/// Every kind of art has the keys of `ArtSource`, and is read through that.
macro_rules! with_a_source {
    ($view:ident $(= $name:literal)? { $($own:tt)* }) => {
        kind! {
            pub struct $view $(= $name)? {
                file "File": Text, "A PNG, or a file of CharPad, SpritePad or Koala, in the pack";
                index "Index": Whole(0, 16_383), "Which of the file's drawings of this size, from 0";
                converts "Convert": Flag, "What breaks the VIC-II's colour rules is changed, and not refused";
                $($own)*
            }
        }
    };
}

with_a_source!(ArtSource {});

#[expect(dead_code, reason = "the keys of a source are only declared here")]
mod art {
    use super::*;

    with_a_source!(TileArt = "tile_art" {
        frames "Frames": Whole(1, 4), "With 2 or 4, it is animated by the drawings that follow";
    });
    with_a_source!(FigureArt = "figure" {
        frames "Frames": Whole(1, 8), "1; 4 for up, down, left and right; or 8, with a step after each";
    });
    with_a_source!(FoeArt = "foe_art" {
        width "Width": Whole(8, 96), "In pixels; that of the file unless given";
        height "Height": Whole(8, 64), "In pixels; that of the file unless given";
    });
    with_a_source!(PortraitArt = "portrait" {});
    with_a_source!(PictureArt = "picture" {});
}
pub use art::{FigureArt, FoeArt, PictureArt, PortraitArt, TileArt};

settings! {
    pub struct ArtSettings {
        graphics "graphics": Choice(GRAPHICS), "How a world is drawn; `tiles` unless its layout is `bank`";
        title_picture "title.picture": Text, "The picture that a world starts with";
    }
}

settings! {
    pub struct FontSettings {
        font "font": Text, "A character set, a PNG or a BDF font in the pack";
        order "font.order": Choice(FONT_ORDERS), "The order of the font's glyphs";
    }
}
