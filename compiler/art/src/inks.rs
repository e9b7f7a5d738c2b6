//! Pixels to bits and back. Inks are the colours that bit patterns stand for: two of them make hires pixels of
//! one bit, and four make multicolour pixels of two bits and twice the width.

use crate::colours::{Colours, distance};

/// How many hires pixels one pattern covers, which is also its number of bits.
fn width(inks: &[u8]) -> usize {
    inks.len() / 2
}

/// For each run of pixels that one pattern covers, the first pattern that shows it best, and how wrong that is.
pub fn choices(pixels: &[u8], inks: &[u8], weight: impl Fn(usize) -> u64) -> impl Iterator<Item = (u8, u64)> {
    (0..pixels.len()).step_by(width(inks)).map(move |start| {
        let run = start..start + width(inks);
        let error = |ink| run.clone().map(|place| weight(place) * distance(pixels[place], ink)).sum();
        let patterns = (0..).zip(inks).map(|(pattern, ink)| (pattern, error(*ink)));
        patterns.min_by_key(|(_, error)| *error).unwrap_or_default()
    })
}

/// How wrong the pixels look in these inks: 0 if they can be shown as they are.
pub fn error(pixels: &[u8], inks: &[u8]) -> u64 {
    choices(pixels, inks, |_| 1).map(|(_, error)| error).sum()
}

/// The bytes that show the pixels best. `N` is an eighth of their number.
pub fn pack<const N: usize>(pixels: &[u8], inks: &[u8]) -> [u8; N] {
    std::array::from_fn(|place| {
        let patterns = choices(&pixels[8 * place..][..8], inks, |_| 1);
        patterns.fold(0, |byte, (pattern, _)| byte << width(inks) | pattern)
    })
}

/// Eight hires pixels for each byte.
pub fn unpack<T: Copy>(bytes: &[u8], inks: &[T]) -> Vec<T> {
    let bits = inks.len() / 2;
    let pixel = |byte: u8, x: usize| inks[usize::from(byte >> ((7 - x) / bits * bits)) % inks.len()];
    bytes.iter().flat_map(|byte| (0..8).map(move |x| pixel(*byte, x))).collect()
}

/// The place of the first pixel that differs from the other half of its multicolour pixel.
pub fn first_narrow(pixels: &[u8]) -> Option<usize> {
    pixels.chunks_exact(2).position(|pair| pair[0] != pair[1]).map(|pair| 2 * pair)
}

/// Names an 8 by 8 cell in a fault.
pub fn cell_name([column, row]: [usize; 2]) -> String {
    format!("the cell in column {column}, row {row} (at pixel {}, {})", 8 * column, 8 * row)
}

/// Where [`first_narrow`] points, for one or more frames of a cell.
pub fn narrow_in_cell([column, row]: [usize; 2], place: usize) -> String {
    format!("{}, {}", 8 * column + place % 8, 8 * row + place / 8 % 8)
}

/// The candidate that breaks the rules least often, then looks least wrong, then is most like `usual`.
pub fn best_shared<const N: usize>(
    usual: [u8; N],
    breaches: impl Fn([u8; N]) -> usize,
    error: impl Fn([u8; N]) -> u64,
) -> [u8; N] {
    let all = (0..1usize << (4 * N)).map(|digits| std::array::from_fn(|n| (digits >> (4 * n) & 15) as u8));
    let distinct = all.filter(|shared: &[u8; N]| Colours::of(shared).len() as usize == N);
    let counted =
        Vec::from_iter([usual].into_iter().chain(distinct).map(|shared| (breaches(shared), shared)));
    let least = counted.iter().map(|(count, _)| *count).min();
    let best = counted.iter().filter(|(count, _)| Some(*count) == least).map(|(_, shared)| *shared);
    let changes = |shared: [u8; N]| shared.iter().zip(usual).filter(|(one, other)| **one != *other).count();
    best.min_by_key(|shared| (error(*shared), changes(*shared))).unwrap_or(usual)
}
