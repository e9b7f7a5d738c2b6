//! The motor that moves the head: four coils, of which each pulls it half a track further than the last.

/// From track 1 to track 42 and a half.
pub const HALF_TRACKS: usize = 84;
const COILS: u8 = 4;
/// Track 19, which is the nearest to the directory that the first coil can hold.
const FIRST_HALF_TRACK: usize = 36;
/// The head is too heavy to follow a coil that is on for fewer cycles than this.
const INERTIA: u64 = 700;

#[derive(Clone, Debug, PartialEq)]
pub struct Stepper {
    /// 0 is track 1, and 2 is track 2.
    pub half_track: usize,
    coil: u8,
    moves_inward: bool,
    /// When the head follows the coil.
    pub arrives_at: u64,
}

impl Stepper {
    pub fn new() -> Self {
        Self { half_track: FIRST_HALF_TRACK, coil: 0, moves_inward: true, arrives_at: u64::MAX }
    }

    pub fn energise(&mut self, coil: u8, now: u64) {
        if coil != self.coil {
            self.moves_inward = coil.wrapping_sub(self.coil) % COILS != COILS - 1;
            (self.coil, self.arrives_at) = (coil, now + INERTIA);
        }
    }

    pub fn arrive(&mut self) {
        let step = match self.coil.wrapping_sub(self.half_track as u8) % COILS {
            0 => 0,
            1 => 1,
            3 => -1,
            // The opposite coil pulls both ways, so the head goes on as it was going.
            _ if self.moves_inward => 2,
            _ => -2,
        };
        self.half_track = self.half_track.saturating_add_signed(step).min(HALF_TRACKS - 1);
        self.arrives_at = u64::MAX;
    }
}
