//! How long to wait for a program, when some of the wait may be for its disk.

use rpg64_emu::{C64, Key, Stop};

/// Ten minutes on the C64, in which a 1541 reads a whole disk.
const MOST_LOADING_FRAMES: u64 = 30_000;
/// A key that is taken this soon was wanted, even if the drive was working.
const FRAMES_FOR_A_WANTED_KEY: u64 = 5;
/// A drive that has rested this long is taken to have finished.
const FRAMES_OF_REST: u64 = 50;

#[derive(Clone, Copy)]
pub struct Patience {
    pub cycles: u64,
    /// The wait starts again if the drive has worked during it.
    pub outlasts_loading: bool,
}

/// A wait that has begun.
pub struct Deadline {
    cycles: u64,
    end: u64,
    last_renewal: u64,
    drive_work: u64,
}

fn frames(c64: &C64, frames: u64) -> u64 {
    frames * c64.video().cycles_per_frame()
}

impl Patience {
    /// For a wait that cannot be taken up again.
    pub fn longest(self, c64: &C64) -> u64 {
        let has_slow_drive = self.outlasts_loading && c64.disk().is_some();
        if has_slow_drive { frames(c64, MOST_LOADING_FRAMES) } else { self.cycles }
    }

    pub fn start(self, c64: &C64) -> Deadline {
        let loading = if self.outlasts_loading { frames(c64, MOST_LOADING_FRAMES) } else { 0 };
        Deadline {
            cycles: self.cycles,
            end: c64.cycles().saturating_add(self.cycles),
            last_renewal: c64.cycles() + loading,
            drive_work: c64.drive_work(),
        }
    }

    /// Calls `attempt` with the cycles that it may take, and again whenever the wait starts again.
    pub fn wait(
        self,
        c64: &mut C64,
        mut attempt: impl FnMut(&mut C64, u64) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut deadline, mut cycles) = (self.start(c64), self.cycles);
        loop {
            let outcome = attempt(c64, cycles);
            cycles = deadline.cycles_left(c64);
            if outcome != Err(Stop::Limit) || cycles == 0 {
                return outcome;
            }
        }
    }

    pub fn run(self, c64: &mut C64) -> Stop {
        self.wait(c64, |c64, cycles| Err(c64.run(cycles))).err().unwrap_or(Stop::Limit)
    }

    /// A key that is held while a program loads would repeat, or be thrown away. So it is tried on a copy, and put
    /// off if the drive works before it is taken.
    pub fn tap(self, c64: &mut C64, key: Key) -> Result<(), Stop> {
        let last_try = self.start(c64).last_renewal;
        while c64.cycles() < last_try && c64.drive_status().is_some() {
            let mut copy = c64.clone();
            let outcome = copy.tap(key, self.cycles);
            let waited = copy.cycles() - c64.cycles();
            let is_wanted = outcome.is_ok() && waited <= frames(c64, FRAMES_FOR_A_WANTED_KEY);
            if is_wanted || copy.drive_work() == c64.drive_work() {
                *c64 = copy;
                return outcome;
            }
            let rest = Self { cycles: frames(c64, FRAMES_OF_REST), ..self };
            for patience in [Self { cycles: waited, outlasts_loading: false }, rest] {
                match patience.run(c64) {
                    Stop::Limit => {}
                    stop => return Err(stop),
                }
            }
        }
        c64.tap(key, self.cycles)
    }
}

impl Deadline {
    pub fn cycles_left(&mut self, c64: &C64) -> u64 {
        let now = c64.cycles();
        if now >= self.end && now < self.last_renewal && c64.drive_work() != self.drive_work {
            (self.end, self.drive_work) = (now.saturating_add(self.cycles), c64.drive_work());
        }
        self.end.saturating_sub(now)
    }
}
