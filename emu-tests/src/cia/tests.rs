//! The chip by itself, with every access in a known cycle.

use super::*;

const TIMER_A_HIGH: usize = 5;
const TIMER_B_LOW: usize = 6;
const LOAD_AND_START: u8 = 0x11;
const ENABLE: u8 = 0x80;
const ANY: u8 = 0x80;

impl Cia {
    fn wait(&mut self, cycles: u64) {
        self.advance_to(self.time + cycles);
    }

    /// Each write takes as long as an `sta`.
    fn store(&mut self, writes: &[(usize, u8)]) {
        for &(register, value) in writes {
            self.wait(4);
            self.write(register, value);
        }
    }

    fn read(&mut self, register: usize) -> u8 {
        let value = self.peek(register);
        self.note_read(register);
        value
    }

    /// Hours first, as a program would.
    fn set_time(&mut self, time: [u8; 4]) {
        (TENTHS..=HOURS).rev().zip(time).for_each(|write| self.store(&[write]));
    }

    fn read_time(&mut self) -> [u8; 4] {
        [0, 1, 2, 3].map(|part| self.read(HOURS - part))
    }

    fn cycles_until(&mut self, source: u8) -> Option<u64> {
        (1..1000).find(|_| {
            self.wait(1);
            self.peek(INTERRUPTS) & source != 0
        })
    }
}

fn after(writes: &[(usize, u8)]) -> Cia {
    let mut cia = Cia::new(Video::Pal);
    cia.store(writes);
    cia
}

fn tenths(count: u64) -> u64 {
    count * Video::Pal.cycles_per_second() / 10
}

#[test]
fn the_clock_stands_at_one_until_its_tenths_are_written_and_stops_when_its_hours_are() {
    let mut cia = after(&[(CONTROL_A, MAINS_IS_50_HERTZ)]);
    cia.wait(tenths(20));
    assert_eq!(cia.read_time(), [1, 0, 0, 0]);
    cia.store(&[(TENTHS, 0)]);
    cia.wait(tenths(615));
    assert_eq!(cia.read_time(), [1, 1, 1, 5]);
    cia.store(&[(HOURS, 3)]);
    cia.wait(tenths(20));
    assert_eq!(cia.read_time(), [3, 1, 1, 5]);
}

#[test]
fn a_clock_set_for_the_wrong_mains_runs_slow_or_fast() {
    for (video, control, seconds) in [
        (Video::Pal, MAINS_IS_50_HERTZ, 0x30),
        (Video::Pal, 0, 0x25),
        (Video::Ntsc, 0, 0x30),
        (Video::Ntsc, MAINS_IS_50_HERTZ, 0x36),
    ] {
        let mut cia = Cia::new(video);
        cia.store(&[(CONTROL_A, control), (TENTHS, 0)]);
        cia.wait(30 * video.cycles_per_second());
        assert_eq!(cia.read_time(), [1, 0, seconds, 0]);
    }
}

#[test]
fn digits_carry_only_from_their_last_proper_value_and_twelve_turns_the_half_of_the_day() {
    for (written, a_tenth_later) in [
        ([0x09, 0x59, 0x59, 9], [0x10, 0, 0, 0]),
        ([0x11, 0x59, 0x59, 9], [0x92, 0, 0, 0]),
        ([0x91, 0x59, 0x59, 9], [0x12, 0, 0, 0]),
        ([0x12, 0x59, 0x59, 9], [0x81, 0, 0, 0]),
        ([0x1F, 0x59, 0x59, 9], [0x10, 0, 0, 0]),
        ([0x01, 0x00, 0x00, 0x0F], [0x01, 0, 0, 0]),
        ([0x01, 0x00, 0x3F, 9], [0x01, 0, 0x30, 0]),
        ([0x01, 0x00, 0x79, 9], [0x01, 0, 0, 0]),
    ] {
        let mut cia = after(&[(CONTROL_A, MAINS_IS_50_HERTZ)]);
        cia.set_time(written);
        cia.wait(tenths(1));
        assert_eq!(cia.read_time(), a_tenth_later, "{written:02x?}");
    }
}

#[test]
fn reading_the_hours_holds_the_time_until_the_tenths_are_read() {
    let mut cia = after(&[(CONTROL_A, MAINS_IS_50_HERTZ), (TENTHS, 0)]);
    cia.read(HOURS);
    cia.wait(tenths(12));
    assert_eq!([cia.read_time(), cia.read_time()], [[1, 0, 0, 0], [1, 0, 1, 2]]);
}

#[test]
fn the_alarm_interrupts_once_when_the_time_comes_or_is_written() {
    let mut cia = after(&[(CONTROL_A, MAINS_IS_50_HERTZ), (CONTROL_B, WRITES_SET_ALARM)]);
    cia.set_time([2, 0, 1, 0]);
    cia.store(&[(CONTROL_B, 0), (INTERRUPTS, ENABLE | ALARM)]);
    cia.set_time([2, 0, 0, 0]);
    cia.wait(tenths(10));
    assert_eq!(cia.line.fell_at, tenths(10) + 1);
    assert_eq!(cia.read(INTERRUPTS), ANY | ALARM);
    cia.wait(tenths(5));
    assert_eq!(cia.read(INTERRUPTS), 0);
    cia.store(&[(TENTHS, 0)]);
    assert_eq!(cia.read(INTERRUPTS), ALARM);
}

fn sending_with_period_10() -> Cia {
    let control = SERIAL_IS_OUTPUT | LOAD_AND_START;
    after(&[(TIMER_A_LOW, 9), (TIMER_A_HIGH, 0), (CONTROL_A, control), (SERIAL_DATA, 0x55)])
}

#[test]
fn a_byte_is_flagged_four_cycles_after_its_fifteenth_underflow_and_the_next_sixteen_later() {
    let mut cia = sending_with_period_10();
    cia.cycles_until(TIMER_A);
    cia.write(SERIAL_DATA, 0xAA);
    assert_eq!(cia.cycles_until(SERIAL), Some(14 * 10 + 4));
    cia.read(INTERRUPTS);
    assert_eq!(cia.cycles_until(SERIAL), Some(16 * 10));
    cia.read(INTERRUPTS);
    assert_eq!(cia.cycles_until(SERIAL), None);
}

#[test]
fn timer_b_counts_the_eight_clock_pulses_of_a_byte() {
    let mut cia = sending_with_period_10();
    cia.store(&[(CONTROL_B, 0x20 | LOAD_AND_START)]);
    cia.wait(1000);
    assert_eq!(cia.peek(TIMER_B_LOW), 0xFF - 8);
}

#[test]
fn a_read_in_the_cycle_of_an_underflow_takes_the_interrupt_away() {
    let mut cia = after(&[(TIMER_A_LOW, 50), (TIMER_A_HIGH, 0), (INTERRUPTS, ENABLE | TIMER_A)]);
    cia.store(&[(CONTROL_A, LOAD_AND_START)]);
    cia.cycles_until(TIMER_A);
    assert_eq!(cia.read(INTERRUPTS), TIMER_A);
    cia.wait(10);
    assert_eq!((cia.line.is_low(), cia.peek(INTERRUPTS)), (false, 0));
}

#[test]
fn a_read_in_the_cycle_before_an_underflow_loses_the_flag_of_timer_b_but_not_its_interrupt() {
    let mut cia = after(&[(TIMER_B_LOW, 50), (TIMER_B_HIGH, 0), (INTERRUPTS, ENABLE | TIMER_B)]);
    cia.store(&[(CONTROL_B, LOAD_AND_START)]);
    cia.wait(cia.clone().cycles_until(TIMER_B).unwrap() - 1);
    cia.read(INTERRUPTS);
    cia.wait(10);
    assert_eq!((cia.line.is_low(), cia.peek(INTERRUPTS)), (true, ANY));
}

#[test]
fn a_fast_timer_that_is_left_alone_for_a_day_keeps_its_phase() {
    let mut cia = after(&[(TIMER_A_LOW, 62), (TIMER_A_HIGH, 0), (CONTROL_A, LOAD_AND_START)]);
    cia.wait(20);
    let count = cia.peek(TIMER_A_LOW);
    cia.wait(63 * 1_400_000_000 + 5);
    assert_eq!((cia.peek(TIMER_A_LOW), cia.next_event), (count - 5, u64::MAX));
}

#[test]
fn skipping_cycles_gives_what_ticking_them_does_and_the_line_never_falls_before_the_next_event() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut lazy = Cia::new(Video::Pal);
    let mut ticked = lazy.clone();
    let mut falls = 0;
    for access in 0..60_000 {
        let longest = random.choice([2, 5, 5, 40, 600]).unwrap();
        let (was_low, next_event) = (lazy.line.is_low(), lazy.next_event);
        lazy.wait(random.u64(1..=longest));
        while ticked.time < lazy.time {
            ticked.tick();
        }
        let seen = |cia: &Cia| (std::array::from_fn::<u8, 16, _>(|at| cia.peek(at)), cia.line.fell_at);
        assert_eq!(seen(&lazy), seen(&ticked), "access {access}");
        if lazy.line.is_low() && !was_low {
            assert!(lazy.line.fell_at >= next_event, "access {access}");
            falls += 1;
        }
        let register = random.usize(TIMER_A_LOW..=CONTROL_B);
        let value = match register {
            TIMER_A_HIGH | TIMER_B_HIGH => 0,
            TIMER_A_LOW | TIMER_B_LOW | TENTHS..=HOURS => random.u8(..) >> random.u8(..8),
            _ => random.u8(..),
        };
        let acknowledges = random.u8(..4) == 0;
        for cia in [&mut lazy, &mut ticked] {
            if acknowledges { cia.note_read(INTERRUPTS) } else { cia.write(register, value) }
        }
    }
    assert!(falls > 1000, "{falls}");
}
