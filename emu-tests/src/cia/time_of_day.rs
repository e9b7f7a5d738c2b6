//! The time of day: a clock in BCD that counts the pulses of the mains, and its alarm.

use crate::Video;

/// Tenths, seconds, minutes and hours.
type Time = [u8; 4];
const TENTHS: usize = 0;
const SECONDS: usize = 1;
const MINUTES: usize = 2;
const HOURS: usize = 3;
const BITS_THAT_EXIST: Time = [0x0F, 0x7F, 0x7F, 0x9F];
const PM: u8 = 0x80;
const ONE_O_CLOCK: Time = [0, 0, 0, 1];

/// The divider goes round after this many pulses, also if it has missed the count for 50 Hz.
const DIVIDER_STATES: u8 = 6;

#[derive(Clone)]
pub struct TimeOfDay {
    /// The cycle of the next pulse of the mains, or never while the clock is stopped.
    pub next_pulse: u64,
    video: Video,
    time: Time,
    alarm: Time,
    /// What reads give, from a read of the hours to one of the tenths.
    latched: Option<Time>,
    divider: u8,
}

impl TimeOfDay {
    pub fn new(video: Video) -> Self {
        Self { next_pulse: u64::MAX, video, time: ONE_O_CLOCK, alarm: [0; 4], latched: None, divider: 0 }
    }

    fn pulse_after(&self, cycle: u64) -> u64 {
        let hertz = if self.video == Video::Pal { 50 } else { 60 };
        let second = self.video.cycles_per_second();
        let pulses = cycle * hertz / second + 1;
        (pulses * second).div_ceil(hertz)
    }

    /// Takes the pulse that is due. Gives whether the alarm rings.
    pub fn pulse(&mut self, expects_50_hertz: bool) -> bool {
        self.next_pulse = self.pulse_after(self.next_pulse);
        let pulses_in_a_tenth = if expects_50_hertz { 5 } else { 6 };
        if self.divider + 1 != pulses_in_a_tenth {
            self.divider = (self.divider + 1) % DIVIDER_STATES;
            return false;
        }
        self.divider = 0;
        add_a_tenth(&mut self.time);
        self.time == self.alarm
    }

    pub fn peek(&self, part: usize) -> u8 {
        self.latched.unwrap_or(self.time)[part]
    }

    pub fn note_read(&mut self, part: usize) {
        match part {
            HOURS => _ = self.latched.get_or_insert(self.time),
            TENTHS => self.latched = None,
            _ => {}
        }
    }

    /// Sets a part of the time or of the alarm. Gives whether that makes them meet, which rings too.
    pub fn write(&mut self, part: usize, value: u8, is_for_alarm: bool, cycle: u64) -> bool {
        let were_apart = self.time != self.alarm;
        let value = value & BITS_THAT_EXIST[part];
        if is_for_alarm {
            self.alarm[part] = value;
        } else if part == HOURS {
            self.time[HOURS] = arrive_at_hour(value);
            self.next_pulse = u64::MAX;
            self.divider = 0;
        } else {
            self.time[part] = value;
            if part == TENTHS {
                self.next_pulse = self.pulse_after(cycle);
            }
        }
        were_apart && self.time == self.alarm
    }
}

/// Each digit is a binary counter that carries only from its last proper value. So a digit that is not BCD
/// counts on, and goes round to 0 with no carry.
fn add_a_tenth(time: &mut Time) {
    const UNITS: (u8, u8) = (0x0F, 0x09);
    const TENS: (u8, u8) = (0x70, 0x50);
    let digits = [(TENTHS, UNITS), (SECONDS, UNITS), (SECONDS, TENS), (MINUTES, UNITS), (MINUTES, TENS)];
    for (part, (bits, last)) in digits {
        if time[part] & bits != last {
            time[part] = count_within(time[part], bits);
            return;
        }
        time[part] &= !bits;
    }
    let half = time[HOURS] & PM;
    time[HOURS] = match time[HOURS] & !PM {
        0x09 => half | 0x10,
        0x12 => half | 0x01,
        _ => arrive_at_hour(count_within(time[HOURS], 0x0F)),
    };
}

/// Adds 1 to the counter that has these bits of the byte.
fn count_within(byte: u8, bits: u8) -> u8 {
    let one = 1 << bits.trailing_zeros();
    byte & !bits | byte.wrapping_add(one) & bits
}

/// AM and PM change places whenever the hour becomes 12, even by a write.
fn arrive_at_hour(hours: u8) -> u8 {
    if hours & !PM == 0x12 { hours ^ PM } else { hours }
}
