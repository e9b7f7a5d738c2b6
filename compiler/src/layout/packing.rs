//! Packs bytes for `unpack.s`.

use rpg64_backend::memo::Memo;

/// How long to look for repeats.
#[derive(Clone, Copy, PartialEq)]
pub enum Effort {
    /// Within the last 2 KB, in a time that grows with the size.
    Quick,
    /// Within the last 32 KB, which saves about 2% more in a time that grows with the square of the size.
    Thorough,
}

#[derive(Clone)]
pub struct Packed {
    pub bytes: Vec<u8>,
    /// They can be unpacked in place if they end at least this far after the unpacked bytes do.
    pub lead: usize,
}

pub fn pack(bytes: &[u8], effort: Effort) -> Packed {
    static PACKED: Memo<(Vec<u8>, bool), Packed> = Memo::empty();
    // The format cannot say "nothing".
    let (bytes, is_quick) = (if bytes.is_empty() { &[0] } else { bytes }, effort == Effort::Quick);
    PACKED.recall((bytes.to_vec(), is_quick), || {
        let packed = zx0::Compressor::new().classic_mode(true).quick_mode(is_quick).compress(bytes);
        Packed { bytes: packed.output, lead: packed.delta }
    })
}
