//! One circle of a disk, as a ring of bits. A one is a reversal of the magnetic flux.

/// The disk turns 300 times a minute.
pub const CYCLES_PER_TURN: u64 = 200_000;
/// The crystal is this much faster than the processor.
pub const TICKS_PER_CYCLE: u64 = 16;

/// One of the four rates of bits. The DOS uses 3, the fastest, on the outermost tracks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Zone(pub u8);

impl Zone {
    pub fn of_track(number: u8) -> Self {
        Self(match number {
            ..=17 => 3,
            18..=24 => 2,
            25..=30 => 1,
            _ => 0,
        })
    }

    pub fn ticks_per_bit(self) -> u64 {
        4 * (16 - u64::from(self.0))
    }

    pub fn bytes_per_turn(self) -> usize {
        (CYCLES_PER_TURN * TICKS_PER_CYCLE / self.ticks_per_bit() / 8) as usize
    }
}

/// Never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Track(Vec<u8>);

impl Track {
    pub fn new(bytes: Vec<u8>) -> Self {
        if bytes.is_empty() { Self::blank() } else { Self(bytes) }
    }

    pub fn blank() -> Self {
        Self(vec![0; Zone(0).bytes_per_turn()])
    }

    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    pub fn bits(&self) -> usize {
        self.0.len() * 8
    }

    #[inline]
    pub fn bit(&self, index: usize) -> bool {
        self.0[index / 8] << (index % 8) & 0x80 != 0
    }

    pub fn set_bit(&mut self, index: usize, bit: bool) {
        let mask = 0x80 >> (index % 8);
        self.0[index / 8] = self.0[index / 8] & !mask | if bit { mask } else { 0 };
    }

    /// Round and round from this bit.
    pub fn bits_from(&self, start: usize) -> impl Iterator<Item = bool> {
        (start..).map(|index| self.bit(index % self.bits()))
    }

    /// Whether the bits are as long as those of a zone, give or take what motors differ by.
    pub fn suits(&self, zone: Zone) -> bool {
        self.0.len().abs_diff(zone.bytes_per_turn()) * 32 <= zone.bytes_per_turn()
    }

    /// Makes room for the bits of another zone, since all the bits of a track have one length here.
    pub fn resize(&mut self, zone: Zone) {
        self.0.resize(zone.bytes_per_turn(), 0);
    }
}
