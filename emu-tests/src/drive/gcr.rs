//! Group code recording: four bits become five, so that a disk never has more than two zeros in a row.

const CODES: [u8; 16] = [
    0b01010, 0b01011, 0b10010, 0b10011, 0b01110, 0b01111, 0b10110, 0b10111, //
    0b01001, 0b11001, 0b11010, 0b11011, 0b01101, 0b11101, 0b11110, 0b10101,
];
const CODE_BITS: usize = 5;

/// Five bytes for every four.
pub fn encode(bytes: &[u8]) -> impl Iterator<Item = u8> {
    bytes.chunks_exact(4).flat_map(|group| {
        let nibbles = group.iter().flat_map(|byte| [byte >> 4, byte & 0x0F]);
        let bits = nibbles.fold(0, |bits, nibble| bits << CODE_BITS | u64::from(CODES[usize::from(nibble)]));
        let [_, _, _, coded @ ..] = bits.to_be_bytes();
        coded
    })
}

/// The byte that the next ten bits stand for, if they are two codes.
pub fn decode(bits: &mut impl Iterator<Item = bool>) -> Option<u8> {
    let mut nibble = || {
        let code = bits.take(CODE_BITS).fold(0, |code, bit| code << 1 | u8::from(bit));
        CODES.iter().position(|known| *known == code)
    };
    let (high, low) = (nibble(), nibble());
    Some((high? << 4 | low?) as u8)
}
