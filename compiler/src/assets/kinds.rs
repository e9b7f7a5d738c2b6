//! What packs say of glyphs and fonts.

use crate::pack::{Declaration, Kind, kind, settings};

pub const KINDS: &[Declaration] = &[GlyphData::DECLARATION, FontSettings::DECLARATION];
pub const FONT_ORDERS: &[&str] = &["screen", "ascii"];

kind! {
    pub struct GlyphData = "glyph" {
        rows "Rows": Pixels, "8 rows of 8 pixels, each `#` or `.`";
        file "File": Text, "In place of `Rows`: a character set or a PNG in the pack";
        index "Index": Whole(0, 16_383), "Which cell of the `File`, from 0" .unless(&["Rows"]);
    }
}

settings! {
    pub struct FontSettings {
        font "font": Text, "A character set, a PNG or a BDF font in the pack";
        order "font.order": Choice(FONT_ORDERS), "The order of the font's glyphs";
    }
}
