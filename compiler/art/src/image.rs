//! A picture in the C64's colours.

/// C64 colour numbers, row by row; `None` is transparent. Hires pixels: a multicolour pixel is two wide.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Image {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<Option<u8>>,
}

impl Image {
    /// Transparent all over.
    pub fn blank(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![None; width * height] }
    }

    /// Asks for each pixel by its x and y.
    pub fn from_fn(width: usize, height: usize, mut pixel: impl FnMut(usize, usize) -> Option<u8>) -> Self {
        let pixels = (0..width * height).map(|place| pixel(place % width, place / width)).collect();
        Self { width, height, pixels }
    }

    /// All that lies outside is transparent.
    pub fn get(&self, x: usize, y: usize) -> Option<u8> {
        if x < self.width && y < self.height { self.pixels[y * self.width + x] } else { None }
    }

    /// Does nothing outside.
    pub fn set(&mut self, x: usize, y: usize, pixel: Option<u8>) {
        if x < self.width && y < self.height {
            self.pixels[y * self.width + x] = pixel;
        }
    }

    /// All that lies outside is transparent.
    pub fn crop(&self, x: usize, y: usize, width: usize, height: usize) -> Self {
        Self::from_fn(width, height, |right, down| self.get(x + right, y + down))
    }

    /// The nth whole block of this size, row by row.
    pub fn cell(&self, [width, height]: [usize; 2], index: usize) -> Option<Self> {
        let (columns, rows) = (self.width.checked_div(width)?, self.height.checked_div(height)?);
        (index < columns * rows)
            .then(|| self.crop(index % columns * width, index / columns * height, width, height))
    }

    /// `self` over `below`, which has the same size.
    pub fn over(&self, below: &Self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.get(x, y).or(below.get(x, y)))
    }

    pub fn recoloured(&self, change: impl Fn(u8) -> u8) -> Self {
        Self { pixels: self.pixels.iter().map(|pixel| pixel.map(&change)).collect(), ..*self }
    }

    /// With left and right swapped.
    pub fn mirrored(&self) -> Self {
        Self::from_fn(self.width, self.height, |x, y| self.get(self.width - 1 - x, y))
    }

    /// Blocks of one size, row by row. What the last row lacks is transparent.
    pub(crate) fn of_cells(cells: &[Self], columns: usize) -> Self {
        let Some(&Self { width, height, .. }) = cells.first().filter(|_| columns > 0) else {
            return Self::blank(0, 0);
        };
        Self::from_fn(columns * width, cells.len().div_ceil(columns) * height, |x, y| {
            cells.get(y / height * columns + x / width)?.get(x % width, y % height)
        })
    }

    /// The 8 by 8 cells that it touches, as column and row.
    pub(crate) fn char_places(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let columns = self.width.div_ceil(8);
        (0..columns * self.height.div_ceil(8)).map(move |index| [index % columns, index / columns])
    }

    /// The pixels of an 8 by 8 cell, with `background` where it is transparent.
    pub(crate) fn char_at(&self, [column, row]: [usize; 2], background: u8) -> [u8; 64] {
        std::array::from_fn(|place| {
            self.get(8 * column + place % 8, 8 * row + place / 8).unwrap_or(background) & 15
        })
    }
}
