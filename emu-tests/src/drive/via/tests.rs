use super::*;

const HIGH: Inputs = Inputs { a: 0xFF, b: 0xFF };

/// All are written in cycle 0.
fn via_after(writes: &[(u8, u8)]) -> Via {
    let mut via = Via::new(0);
    writes.iter().for_each(|&(register, value)| via.write(register, value));
    via
}

/// What a register would read in cycles 1 to `COUNT`, each time with no read before it.
fn readings<const COUNT: usize>(via: &Via, register: u8) -> [u8; COUNT] {
    std::array::from_fn(|index| {
        let mut via = via.clone();
        via.advance_to(index as u64 + 1);
        via.read(register, HIGH)
    })
}

#[test]
fn timer_1_passes_through_minus_one_and_reloads_even_in_one_shot_mode() {
    let via = via_after(&[(TIMER_1_LOW, 2), (TIMER_1_HIGH, 0)]);
    assert_eq!(readings(&via, TIMER_1_LOW), [2, 1, 0, 0xFF, 2, 1, 0, 0xFF, 2]);
    assert_eq!(readings(&via, FLAGS), [0, 0, 0, TIMER_1_FLAG, TIMER_1_FLAG]);
}

#[test]
fn timer_1_interrupts_again_only_when_it_runs_free() {
    for (mode, next) in [(0, u64::MAX), (TIMER_1_RUNS_FREE, 24)] {
        let enable = (ENABLED, TOP_BIT | TIMER_1_FLAG);
        let mut via = via_after(&[enable, (AUXILIARY_CONTROL, mode), (TIMER_1_LOW, 10), (TIMER_1_HIGH, 0)]);
        assert_eq!(via.next_interrupt(), 12);
        via.advance_to(13);
        assert_eq!(via.read(FLAGS, HIGH), TOP_BIT | TIMER_1_FLAG);
        via.read(TIMER_1_LOW, HIGH);
        assert_eq!((via.is_interrupting(), via.next_interrupt()), (false, next));
    }
}

#[test]
fn timer_1_gives_a_pulse_or_a_square_wave_on_pb7() {
    let levels = |mode: u8| {
        let via = via_after(&[(AUXILIARY_CONTROL, mode), (TIMER_1_LOW, 1), (TIMER_1_HIGH, 0)]);
        readings(&via, PORT_B).map(|pins| pins >> 7)
    };
    assert_eq!(levels(TIMER_1_DRIVES_PB7), [0, 0, 1, 1, 1, 1, 1, 1, 1]);
    assert_eq!(levels(TIMER_1_DRIVES_PB7 | TIMER_1_RUNS_FREE), [0, 0, 1, 1, 1, 0, 0, 0, 1]);
}

#[test]
fn timer_2_counts_on_past_zero_and_stands_while_it_waits_for_pulses() {
    let start = [(TIMER_2_LOW, 1), (TIMER_2_HIGH, 0)];
    assert_eq!(readings(&via_after(&start), TIMER_2_LOW), [1, 0, 0xFF, 0xFE]);
    assert_eq!(readings(&via_after(&start), FLAGS), [0, 0, TIMER_2_FLAG]);
    let waiting = via_after(&[(AUXILIARY_CONTROL, TIMER_2_COUNTS_PULSES), start[0], start[1]]);
    assert_eq!(readings(&waiting, TIMER_2_LOW), [1; 4]);
}

#[test]
fn the_shift_register_takes_two_cycles_or_two_periods_of_timer_2_for_a_bit() {
    const IN_BY_CLOCK: u8 = 0x08;
    const OUT_BY_TIMER_2: u8 = 0x14;
    let shifting_in = via_after(&[(AUXILIARY_CONTROL, IN_BY_CLOCK), (SHIFT, 0)]);
    assert_eq!(readings(&shifting_in, SHIFT), [0, 1, 1, 3, 3, 7]);
    assert_eq!(readings::<16>(&shifting_in, FLAGS)[14..], [0, SHIFT_FLAG]);
    let period = [(TIMER_2_LOW, 1), (TIMER_2_HIGH, 0x7F)];
    let shifting_out = via_after(&[(AUXILIARY_CONTROL, OUT_BY_TIMER_2), period[0], period[1], (SHIFT, 0x81)]);
    assert_eq!(readings::<9>(&shifting_out, SHIFT), [0x81, 0x81, 3, 3, 3, 3, 3, 3, 6]);
    assert_eq!(readings::<48>(&shifting_out, FLAGS)[46..], [0, SHIFT_FLAG]);
}

#[test]
fn the_chosen_edge_of_ca1_latches_port_a_and_reading_that_clears_the_flag() {
    let mut via = via_after(&[(AUXILIARY_CONTROL, LATCHES_PORT_A), (PERIPHERAL_CONTROL, CA1_ACTS_ON_RISE)]);
    via.edge_on_ca1(true, 0x52);
    via.edge_on_ca1(false, 0x55);
    let registers = [QUIET_PORT_A, FLAGS, PORT_A, FLAGS];
    assert_eq!(registers.map(|register| via.read(register, HIGH)), [0x52, CA1_FLAG, 0x52, 0]);
}

#[test]
fn running_many_cycles_at_once_is_the_same_as_one_by_one_and_no_interrupt_comes_unforeseen() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut via = Via::new(0);
    for _ in 0..20_000 {
        let register = random.u8(..16);
        let is_high_byte = matches!(register, TIMER_1_HIGH | LATCH_1_HIGH | TIMER_2_HIGH);
        via.write(register, if is_high_byte { random.u8(..2) } else { random.u8(..) >> random.u8(..2) });
        let (mut stepped, was_interrupting) = (via.clone(), via.is_interrupting());
        let (foreseen, end) = (via.next_interrupt(), via.now + random.u64(1..300));
        for time in via.now + 1..=end {
            stepped.advance_to(time);
            assert!(was_interrupting || time >= foreseen || !stepped.is_interrupting());
        }
        via.advance_to(end);
        assert_eq!(via, stepped);
    }
}
