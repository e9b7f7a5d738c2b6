//! Finds the addresses that mean nothing to a linked program.

use std::ops::Range;

use rpg64_assembler::Image;
use rpg64_runtime::memory::{self, BANK_END, CHIPS, UNDER_KERNAL, WINDOW};

/// The stack, and where the chips' registers only repeat.
const NEVER_NAMED: [Range<u16>; 4] = [0x0100..0x0200, 0xD040..0xD400, 0xD420..0xD800, 0xDD10..0xE000];

pub fn gaps(image: &Image) -> Vec<Range<usize>> {
    let mut is_used = vec![false; 0x1_0000];
    for piece in image.pieces() {
        is_used[piece.address.into()..][..piece.size].fill(true);
    }
    if !image.parts().is_empty() {
        is_used[memory::wide(WINDOW)].fill(true);
    }
    let mut gaps = Vec::new();
    for area in [BANK_END..CHIPS, UNDER_KERNAL].into_iter().chain(NEVER_NAMED).map(memory::wide) {
        let mut start = area.start;
        for run in is_used[area].chunk_by(|one, next| one == next) {
            gaps.extend((!run[0]).then_some(start..start + run.len()));
            start += run.len();
        }
    }
    gaps
}
