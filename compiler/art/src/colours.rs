//! The sixteen colours: their names, their looks, and how far apart they are.

/// By colour number.
pub const COLOUR_NAMES: [&str; 16] = [
    "black",
    "white",
    "red",
    "cyan",
    "purple",
    "green",
    "blue",
    "yellow",
    "orange",
    "brown",
    "light red",
    "dark grey",
    "grey",
    "light green",
    "light blue",
    "light grey",
];
/// Stands beside the colour numbers for a sprite's transparent pixel.
pub const CLEAR: u8 = 16;

/// Red, green and blue for each colour number.
pub type Palette = [u32; 16];

pub const COLODORE: Palette = [
    0x000000, 0xFFFFFF, 0x813338, 0x75CEC8, 0x8E3C97, 0x56AC4D, 0x2E2C9B, 0xEDF171, 0x8E5029, 0x553800,
    0xC46C71, 0x4A4A4A, 0x7B7B7B, 0xA9FF9F, 0x706DEB, 0xB2B2B2,
];
/// What artists draw with.
pub const PALETTES: [Palette; 6] = [
    // Pepto, as in the emulator's screenshots.
    [
        0x000000, 0xFFFFFF, 0x68372B, 0x70A4B2, 0x6F3D86, 0x588D43, 0x352879, 0xB8C76F, 0x6F4F25, 0x433900,
        0x9A6759, 0x444444, 0x6C6C6C, 0x9AD284, 0x6C5EB5, 0x959595,
    ],
    COLODORE,
    // What VICE computes by default.
    [
        0x000000, 0xFFFFFF, 0xAF3C58, 0x7EF3D6, 0xAA40F5, 0x62D532, 0x2C3DEC, 0xFFFF46, 0xB7631E, 0x775300,
        0xEE7B95, 0x626262, 0x949494, 0xB7FF86, 0x7385FF, 0xCDCDCD,
    ],
    // VICE's `vice.vpl`.
    [
        0x000000, 0xFDFEFC, 0xBE1A24, 0x30E6C6, 0xB41AE2, 0x1FD21E, 0x211BAE, 0xDFF60A, 0xB84104, 0x6A3304,
        0xFE4A57, 0x424540, 0x70746F, 0x59FE59, 0x5F53FE, 0xA4A7A2,
    ],
    // Lospec's.
    [
        0x000000, 0xFFFFFF, 0x9F4E44, 0x6ABFC6, 0xA057A3, 0x5CAB5E, 0x50459B, 0xC9D487, 0xA1683C, 0x6D5412,
        0xCB7E75, 0x626262, 0x898989, 0x9AE29B, 0x887ECB, 0xADADAD,
    ],
    // The C64-Wiki's.
    [
        0x000000, 0xFFFFFF, 0x880000, 0xAAFFEE, 0xCC44CC, 0x00CC55, 0x0000AA, 0xEEEE77, 0xDD8855, 0x664400,
        0xFF7777, 0x333333, 0x777777, 0xAAFF66, 0x0088FF, 0xBBBBBB,
    ],
];

/// The square of a distance, in which brightness counts for more than hue.
const fn difference(one: u32, other: u32) -> u64 {
    let ([_, r, g, b], [_, other_r, other_g, other_b]) = (one.to_be_bytes(), other.to_be_bytes());
    let (r, g, b) = (r as i64 - other_r as i64, g as i64 - other_g as i64, b as i64 - other_b as i64);
    let brightness = (3 * r + 6 * g + b) / 10;
    (r * r + g * g + b * b + 3 * brightness * brightness) as u64
}

/// The colour number that looks most like `rgb`, and how far off it is.
pub fn nearest(palette: &Palette, rgb: u32) -> (u8, u64) {
    let all = (0..).zip(palette).map(|(colour, look)| (colour, difference(rgb, *look)));
    all.min_by_key(|(_, off)| *off).unwrap_or_default()
}

/// How wrong it looks to show one colour for another. Any colour is far from [`CLEAR`].
pub fn distance(one: u8, other: u8) -> u64 {
    static DISTANCES: [[u64; 17]; 17] = {
        let mut table = [[difference(0, 0xFFFFFF); 17]; 17];
        let mut place = 0;
        while place < 256 {
            table[place / 16][place % 16] = difference(COLODORE[place / 16], COLODORE[place % 16]);
            place += 1;
        }
        table[16][16] = 0;
        table
    };
    DISTANCES[usize::from(one)][usize::from(other)]
}

/// A set of colour numbers. It never holds [`CLEAR`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Colours(u16);

impl Colours {
    pub fn of(pixels: &[u8]) -> Self {
        Self(pixels.iter().fold(0u32, |set, colour| set | 1 << colour) as u16)
    }

    pub fn without(self, others: Self) -> Self {
        Self(self.0 & !others.0)
    }

    pub fn has(self, colour: u8) -> bool {
        self.0 >> colour & 1 == 1
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Whether all are among the first eight.
    pub fn are_low(self) -> bool {
        self.0 < 1 << 8
    }

    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        (0..16).filter(move |colour| self.has(*colour))
    }
}

impl std::fmt::Display for Colours {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &Vec::from_iter(self.iter().map(|colour| COLOUR_NAMES[usize::from(colour)]))[..] {
            [] => write!(out, "no colour"),
            [only] => write!(out, "{only}"),
            [others @ .., last] => write!(out, "{} and {last}", others.join(", ")),
        }
    }
}

/// How many pixels have each colour.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Histogram(pub [u32; 16]);

impl Histogram {
    pub fn of(pixels: &[u8]) -> Self {
        let mut counts = [0; 16];
        pixels.iter().filter(|pixel| **pixel != CLEAR).for_each(|pixel| counts[usize::from(*pixel)] += 1);
        Self(counts)
    }

    /// How wrong it looks if each pixel takes the nearest of `inks`.
    pub fn error(&self, inks: &[u8]) -> u64 {
        let off = |colour| inks.iter().map(|ink| distance(colour, *ink)).min().unwrap_or_default();
        let used = (0..).zip(self.0).filter(|(_, count)| *count > 0);
        used.map(|(colour, count)| u64::from(count) * off(colour)).sum()
    }
}
