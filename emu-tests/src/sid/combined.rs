//! What two or more waveforms give when they are selected together.
//!
//! They short the twelve lines to the DAC, so a line is low if any of them drives it low. The switches also
//! join the lines to each other: each low line drags on the others, less with distance, and a line that is
//! dragged too hard reads low as well. Chips differ. The figures here suit the OSC3 readings of one 6581.

use std::sync::OnceLock;

use super::registers::{NOISE, PULSE, SAWTOOTH, TRIANGLE};

const LINES: usize = 12;

struct Combination {
    waveforms: u8,
    /// The share of a line's drag that is left one line further on.
    reach: f32,
    /// The drag that a high line withstands.
    strength: f32,
}

const COMBINATIONS: [Combination; 5] = [
    Combination { waveforms: SAWTOOTH | TRIANGLE, reach: 0.4, strength: 0.25 },
    Combination { waveforms: PULSE | TRIANGLE, reach: 0.9, strength: 2.4 },
    Combination { waveforms: PULSE | SAWTOOTH, reach: 0.95, strength: 2.95 },
    Combination { waveforms: PULSE | SAWTOOTH | TRIANGLE, reach: 0.85, strength: 1.5 },
    Combination { waveforms: PULSE | NOISE, reach: 0.9, strength: 2.6 },
];

impl Combination {
    fn table(&self) -> Vec<u16> {
        let mut by_distance = [1.0; LINES];
        for distance in 1..LINES {
            by_distance[distance] = by_distance[distance - 1] * self.reach;
        }
        let settle = |driven: u16| {
            let low_lines = (0..LINES).filter(|line| driven >> line & 1 == 0);
            let drag_on = |line: usize| low_lines.clone().map(|low| by_distance[line.abs_diff(low)]).sum();
            let holds = |line: &usize| driven >> line & 1 != 0 && self.strength > drag_on(*line);
            (0..LINES).filter(holds).map(|line| 1 << line).sum()
        };
        (0..1 << LINES).map(settle).collect()
    }
}

/// What the DAC sees when `waveforms` drive its lines to `driven`, the AND of them all.
pub fn settled(waveforms: u8, driven: u16) -> u16 {
    static TABLES: [OnceLock<Vec<u16>>; COMBINATIONS.len()] = [const { OnceLock::new() }; COMBINATIONS.len()];
    // Other combinations have noise in them, and fall silent within a few shifts.
    let Some(index) = COMBINATIONS.iter().position(|known| known.waveforms == waveforms) else {
        return driven;
    };
    TABLES[index].get_or_init(|| COMBINATIONS[index].table())[usize::from(driven)]
}
