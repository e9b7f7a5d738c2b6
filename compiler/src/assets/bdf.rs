//! Takes single glyphs from a font in Adobe's Bitmap Distribution Format.

use std::collections::HashMap;

use encoding_rs::{EUC_JP, EUC_KR, Encoding, GBK, SHIFT_JIS};
use rpg64_language::diagnostics::{Checked, Location};

const SIDE: i64 = 8;
/// The widest row that is looked into for its ink.
const MAX_WIDTH: i64 = 64;
/// No letters in ISO 8859, although its encoders put those of Windows' pages there.
const ISO_CONTROLS: std::ops::Range<u32> = 0x80..0xA0;

/// What the number after `ENCODING` means.
enum CodePage {
    Unicode,
    /// The character's bytes in this encoding, with these bits cleared.
    Other {
        encoding: &'static Encoding,
        cleared: u32,
    },
    /// Only ASCII can be trusted.
    Unknown(String),
}

impl CodePage {
    /// `name` is the registry and the encoding, as in `ISO8859-7`.
    fn named(name: &str, has_wide_codes: bool) -> Self {
        let lower = name.to_lowercase();
        // Fonts of these number their glyphs by row and cell, which is EUC without its top bits.
        let by_row = [("jisx0208", EUC_JP), ("ksc5601", EUC_KR), ("ksx1001", EUC_KR), ("gb2312", GBK)];
        if let Some((_, encoding)) = by_row.into_iter().find(|(registry, _)| lower.starts_with(registry)) {
            return Self::Other { encoding, cleared: if lower.ends_with("-1") { 0 } else { 0x8080 } };
        }
        let (registry, page) = lower.split_once('-').unwrap_or((&lower, ""));
        let family = registry.split_once('.').map_or(registry, |(family, _)| family);
        let labels = [&lower, page, family, &format!("windows-{page}")].map(str::to_owned);
        let encoding = labels.iter().find_map(|label| Encoding::for_label(label.as_bytes()));
        let says_unicode =
            ["10646", "unicode", "utf", "fontspecific"].iter().any(|word| lower.contains(word));
        match encoding.or(registry.starts_with("jisx0201").then_some(SHIFT_JIS)) {
            _ if says_unicode || registry.is_empty() => Self::Unicode,
            // Editors keep a font's old name when it outgrows its page.
            known if has_wide_codes && known.is_none_or(Encoding::is_single_byte) => Self::Unicode,
            Some(encoding) => Self::Other { encoding, cleared: 0 },
            None => Self::Unknown(name.to_owned()),
        }
    }

    fn code(&self, character: char) -> Option<u32> {
        match self {
            Self::Unicode => Some(character.into()),
            Self::Unknown(_) => character.is_ascii().then_some(character.into()),
            Self::Other { encoding, cleared } => {
                let text = character.to_string();
                let (bytes, _, is_missing) = encoding.encode(&text);
                let code = bytes.iter().fold(0, |code, byte| code << 8 | u32::from(*byte));
                (!is_missing && code & cleared == *cleared).then_some(code & !cleared)
            }
        }
    }
}

/// Pixels right of and above the point at which a glyph stands on the baseline.
#[derive(Clone, Copy)]
struct Bounds {
    width: i64,
    height: i64,
    left: i64,
    bottom: i64,
}

/// What follows `keyword` on the first line that starts with it.
fn value<'a>(text: &'a str, keyword: &str) -> Option<&'a str> {
    let mut lines = text.lines().filter_map(|line| line.trim().split_once(char::is_whitespace));
    lines.find(|(first, _)| *first == keyword).map(|(_, rest)| rest.trim().trim_matches('"'))
}

fn bounds(text: &str, keyword: &str) -> Option<Bounds> {
    let numbers =
        value(text, keyword)?.split_whitespace().map(|word| word.parse::<i16>().ok().map(i64::from));
    let [width, height, left, bottom] = numbers.collect::<Option<Vec<_>>>()?.try_into().ok()?;
    Some(Bounds { width, height, left, bottom })
}

/// From the font's properties, or else from the last two fields of its X11 name.
fn code_page_name(header: &str) -> String {
    if let Some(registry) = value(header, "CHARSET_REGISTRY") {
        return format!("{registry}-{}", value(header, "CHARSET_ENCODING").unwrap_or_default());
    }
    const FIELDS_BEFORE: usize = 13;
    let fields = value(header, "FONT").unwrap_or_default().split('-');
    Vec::from_iter(fields.skip(FIELDS_BEFORE)).join("-")
}

pub struct Bdf {
    bounds: Bounds,
    code_page: CodePage,
    /// By code: the text from a glyph's `ENCODING` to its end.
    glyphs: HashMap<u32, Location>,
}

impl Bdf {
    pub fn read(file: &Location) -> Checked<Self> {
        let header = file.text().split("STARTCHAR").next().unwrap_or_default();
        let bounds = bounds(header, "FONTBOUNDINGBOX")
            .ok_or_else(|| file.error("this is not a BDF font: it has no `FONTBOUNDINGBOX`"))?;
        let (mut glyphs, mut open) = (HashMap::new(), None);
        for line in file.lines() {
            if let Some(codes) = value(line.text(), "ENCODING") {
                // `-1` may be followed by the glyph's real code.
                let code = codes.split_whitespace().find_map(|word| word.parse::<u32>().ok());
                open = code.map(|code| (code, line.bytes.start));
            } else if let Some((code, start)) = open.take_if(|_| line.text() == "ENDCHAR") {
                glyphs.entry(code).or_insert_with(|| file.at(start..line.bytes.start));
            }
        }
        let name = code_page_name(header);
        if name.to_lowercase().starts_with("iso8859") {
            glyphs.retain(|code, _| !ISO_CONTROLS.contains(code));
        }
        let has_wide_codes = glyphs.keys().any(|code| *code > u8::MAX.into());
        Ok(Self { bounds, code_page: CodePage::named(&name, has_wide_codes), glyphs })
    }

    /// The name of the font's code page, if rpg64 cannot decode it.
    pub fn unknown_code_page(&self) -> Option<&str> {
        if let CodePage::Unknown(name) = &self.code_page { Some(name) } else { None }
    }

    /// The glyph stands on the font's baseline, and is moved as little as it takes to fit the cell.
    pub fn glyph(&self, character: char) -> Checked<Option<[u8; 8]>> {
        let Some(at) = self.code_page.code(character).and_then(|code| self.glyphs.get(&code)) else {
            return Ok(None);
        };
        let Bitmap { bounds: Bounds { width, height, left, bottom }, rows } = Bitmap::read(at.text())
            .ok_or_else(|| {
                at.error(format!(
                    "the glyph for `{character}` needs a `BBX` and a `BITMAP` of hexadecimal rows"
                ))
            })?
            .without_needless_margins();
        if width > SIDE || height > SIDE {
            return Err(at.error(format!(
                "`{character}` is {width} by {height} pixels, and a glyph has 8 by 8 at most"
            )));
        }
        let top = (self.bounds.height + self.bounds.bottom - height - bottom).clamp(0, SIDE - height);
        let indent = (left - self.bounds.left).clamp(0, SIDE - width);
        let mut cell = [0; 8];
        for (row, pixels) in cell[top as usize..].iter_mut().zip(rows) {
            *row = pixels.to_be_bytes()[0].unbounded_shr(indent as u32);
        }
        Ok(Some(cell))
    }
}

struct Bitmap {
    bounds: Bounds,
    /// From the top, each with its leftmost pixel in the highest bit.
    rows: Vec<u64>,
}

impl Bitmap {
    fn read(glyph: &str) -> Option<Self> {
        let bounds =
            bounds(glyph, "BBX").filter(|size| (0..=MAX_WIDTH).contains(&size.width) && size.height >= 0)?;
        let row = |digits: &str| u64::from_str_radix(format!("{digits:0<16}").get(..16)?, 16).ok();
        let rows = glyph.split_once("BITMAP")?.1.split_whitespace().take(bounds.height as usize).map(row);
        Some(Self { bounds, rows: rows.collect::<Option<_>>()? })
    }

    /// Many editors save every glyph in the whole font's box, which may be larger than a cell although its ink fits.
    fn without_needless_margins(mut self) -> Self {
        let is_inked = |row: &u64| *row != 0;
        if self.bounds.height > SIDE {
            let end = self.rows.iter().rposition(is_inked).map_or(0, |last| last + 1);
            self.rows.truncate(end);
            self.rows.drain(..self.rows.iter().position(is_inked).unwrap_or(0));
            self.bounds.bottom += self.bounds.height - end as i64;
            self.bounds.height = self.rows.len() as i64;
        }
        if self.bounds.width > SIDE {
            let ink = self.rows.iter().fold(0, |ink, row| ink | row);
            let margin = ink.leading_zeros();
            self.rows.iter_mut().for_each(|row| *row = row.unbounded_shl(margin));
            self.bounds.left += i64::from(margin);
            self.bounds.width = u64::BITS.saturating_sub(margin + ink.trailing_zeros()).into();
        }
        self
    }
}
