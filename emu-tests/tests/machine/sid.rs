//! What a program can read from the SID, and what a test can see of it.

use rpg64_emu::*;

use crate::support::*;

const FREQUENCY_2_HIGH: u16 = 0xD408;
const CONTROL_2: u16 = 0xD40B;
const FREQUENCY_3_HIGH: u16 = 0xD40F;
const WIDTH_3_HIGH: u16 = 0xD411;
const CONTROL_3: u16 = 0xD412;
const ATTACK_DECAY_3: u16 = 0xD413;
const SUSTAIN_RELEASE_3: u16 = 0xD414;
const ROUTING: u16 = 0xD417;
const MODE_VOLUME: u16 = 0xD418;
const PADDLE_X: u16 = 0xD419;
const PADDLE_Y: u16 = 0xD41A;
const OSC3: u16 = 0xD41B;
const ENV3: u16 = 0xD41C;
const KEYBOARD_COLUMNS: u16 = 0xDC00;
const LDA: u8 = 0xAD;
const STA: u8 = 0x8D;

/// A machine with its screen and interrupts off, so that nothing takes cycles from a program.
fn undisturbed() -> C64 {
    // sei / jmp *
    let mut c64 = started(&[0x78, 0x4C, 0x0E, 0x08]);
    c64.poke(0xD011, 0);
    c64.run(frames(2));
    c64
}

fn absolute(opcode: u8, address: u16) -> [u8; 3] {
    [opcode, address as u8, (address >> 8) as u8]
}

/// Writes voice 3's control register, and reads `register` 4 cycles later and then every 8.
fn trace(c64: &mut C64, control: u8, register: u16, count: u16) -> Vec<u8> {
    const CODE: u16 = 0x2000;
    const RESULTS: u16 = 0x8000;
    let reads = (0..count).flat_map(|index| [absolute(LDA, register), absolute(STA, RESULTS + index)]);
    let code: Vec<u8> = [absolute(STA, CONTROL_3)].into_iter().chain(reads).flatten().chain([0x60]).collect();
    poke_all(c64, CODE, &code);
    call(c64, CODE, [control, 0, 0, 0]);
    c64.ram()[RESULTS.into()..][..count.into()].to_vec()
}

/// OSC3 from a phase of 0, with a frequency at which the sawtooth rises by 1 in a cycle in two.
fn wave(c64: &mut C64, control: u8) -> Vec<u8> {
    poke_each(c64, &[(FREQUENCY_3_HIGH, 0x80), (CONTROL_3, 0x08)]);
    trace(c64, control, OSC3, 64)
}

fn cycles_until_level(c64: &mut C64, level: u8) -> u64 {
    let start = c64.cycles();
    c64.run_until(SECOND, |c64| c64.voices()[2].envelope == level).unwrap();
    c64.cycles() - start
}

#[test]
fn the_sawtooth_rises_and_the_triangle_folds_it_at_twice_the_slope() {
    let ramp: Vec<u8> = (0..64).map(|read| 2 + 4 * read).collect();
    assert_eq!(wave(&mut undisturbed(), 0x20), ramp);
    let folded: Vec<u8> = ramp.iter().map(|&saw| if saw < 128 { saw << 1 } else { !(saw << 1) }).collect();
    assert_eq!(wave(&mut undisturbed(), 0x10), folded);
}

#[test]
fn the_pulse_is_high_from_its_width_on() {
    let mut c64 = undisturbed();
    c64.poke(WIDTH_3_HIGH, 0x04);
    assert_eq!(wave(&mut c64, 0x40), [vec![0; 16], vec![0xFF; 48]].concat());
}

#[test]
fn a_ring_modulated_triangle_is_upside_down_while_its_neighbour_is_in_its_first_half() {
    let inverted: Vec<u8> = wave(&mut undisturbed(), 0x10).iter().map(|level| !level).collect();
    assert_eq!(wave(&mut undisturbed(), 0x14), inverted);
}

#[test]
fn sync_restarts_the_wave_in_each_period_of_its_neighbour() {
    let mut c64 = undisturbed();
    poke_each(&mut c64, &[(FREQUENCY_2_HIGH, 0x80), (FREQUENCY_3_HIGH, 0x20), (CONTROL_3, 0x22)]);
    c64.run(frames(1));
    let synced = trace(&mut c64, 0x22, OSC3, 256);
    assert_eq!(synced[..192], synced[64..]);
    assert_eq!(synced.iter().max(), Some(&0x3F));

    c64.poke(CONTROL_2, 0x08);
    assert_eq!(trace(&mut c64, 0x22, OSC3, 256).iter().max(), Some(&0xFF));
}

#[test]
fn combined_waveforms_are_weaker_than_their_and_and_hold_the_sawtooths_top_bit_down() {
    let mut c64 = undisturbed();
    poke_each(&mut c64, &[(FREQUENCY_3_HIGH, 0x05), (CONTROL_3, 0x08)]);
    let [triangle, with_pulse] = [0x10, 0x50].map(|control| trace(&mut c64.clone(), control, OSC3, 2000));
    assert!(triangle.iter().zip(&with_pulse).all(|(alone, mixed)| mixed & !alone == 0));
    let sum = |levels: &[u8]| levels.iter().map(|&level| u32::from(level)).sum::<u32>();
    assert!((8..25).contains(&(100 * sum(&with_pulse) / sum(&triangle))));
    assert_eq!(trace(&mut c64, 0x60, OSC3, 2000).iter().max(), Some(&0x7F));
}

#[test]
fn noise_mixed_with_another_waveform_stays_silent_until_the_test_bit_revives_it() {
    let mut c64 = undisturbed();
    poke_each(&mut c64, &[(FREQUENCY_3_HIGH, 0xFF), (CONTROL_3, 0x90)]);
    c64.run(frames(1));
    assert_eq!(trace(&mut c64, 0x80, OSC3, 100), [0; 100]);
    c64.poke(CONTROL_3, 0x88);
    c64.run(frames(2));
    assert_eq!(c64.peek(OSC3), 0);
    c64.run(frames(1));
    assert_eq!(c64.peek(OSC3), 0xFF);
}

#[test]
fn with_no_waveform_the_last_output_stays_for_a_while() {
    let mut c64 = undisturbed();
    poke_each(&mut c64, &[(CONTROL_3, 0x48), (CONTROL_3, 0)]);
    let after = [5, 5].map(|count| (c64.run(frames(count)), c64.peek(OSC3)).1);
    assert_eq!(after, [0xFF, 0]);
}

#[test]
fn the_quickest_attack_steps_every_nine_cycles() {
    let levels = trace(&mut undisturbed(), 0x01, ENV3, 200);
    assert!(levels.windows(10).all(|reads| reads[9] - reads[0] == 8));
}

#[test]
fn a_whole_release_is_756_periods_where_an_attack_is_255() {
    let mut c64 = undisturbed();
    poke_each(&mut c64, &[(ATTACK_DECAY_3, 0x88), (SUSTAIN_RELEASE_3, 0xF8), (CONTROL_3, 1)]);
    assert_eq!(cycles_until_level(&mut c64, 255) / 392, 255);
    c64.poke(CONTROL_3, 0);
    assert_eq!(cycles_until_level(&mut c64, 0) / 392, 756);
}

#[test]
fn the_level_rests_at_the_sustain_and_falls_to_zero_if_that_is_raised() {
    let mut c64 = undisturbed();
    poke_each(&mut c64, &[(SUSTAIN_RELEASE_3, 0x60), (CONTROL_3, 1)]);
    let after = [0x60, 0x30, 0x90].map(|sustain| {
        c64.poke(SUSTAIN_RELEASE_3, sustain);
        c64.run(frames(2));
        c64.peek(ENV3)
    });
    assert_eq!(after, [0x66, 0x33, 0]);
}

#[test]
fn a_quick_attack_after_a_slow_release_waits_for_the_rate_counter_to_go_round() {
    let mut c64 = undisturbed();
    c64.poke(SUSTAIN_RELEASE_3, 0x0F);
    c64.run(10_000);
    c64.poke(CONTROL_3, 1);
    let delay = cycles_until_level(&mut c64, 1);
    assert!(delay.abs_diff(0x8000 - 10_000) < 20, "{delay}");
}

#[test]
fn a_read_leaves_its_byte_on_the_data_lines_but_a_peek_does_not() {
    let mut c64 = undisturbed();
    c64.poke(CONTROL_3, 0x48);
    assert_eq!([c64.peek(OSC3), c64.peek(MODE_VOLUME)], [0xFF, 0x48]);
    trace(&mut c64, 0x48, OSC3, 1);
    assert_eq!(c64.peek(MODE_VOLUME), 0xFF);
}

#[test]
fn the_keyboards_port_chooses_which_paddles_are_read() {
    let mut c64 = undisturbed();
    let read = |c64: &mut C64, switches: u8| {
        c64.poke(KEYBOARD_COLUMNS, switches);
        [c64.peek(PADDLE_X), c64.peek(PADDLE_Y)]
    };
    c64.paddles(ControlPort::One, Some([60, 0]));
    assert_eq!([read(&mut c64, 0x40), read(&mut c64, 0x80)], [[60, 0], [255, 255]]);
    c64.paddles(ControlPort::Two, Some([120, 0]));
    assert_eq!([read(&mut c64, 0x80), read(&mut c64, 0xC0)], [[120, 0], [40, 0]]);
}

#[test]
fn a_test_sees_a_voice_and_counts_its_notes_with_the_chips_switched_out() {
    let mut c64 = undisturbed();
    poke_all(&mut c64, 0xD407, &[0x45, 0x1D, 0x00, 0xF8, 0x00, 0x12, 0xA4]);
    [0x51, 0x51, 0x50, 0x51].into_iter().for_each(|control| c64.poke(CONTROL_2, control));
    poke_all(&mut c64, 0xD415, &[0xFF, 0xFF, 0x92, 0x5B]);
    c64.poke(1, 0x34);
    c64.run(frames(5));
    let voice = c64.voices()[1];
    assert_eq!((voice.frequency, voice.hertz.round(), voice.pulse_width), (7493, 440.0, 0x800));
    assert_eq!([voice.attack, voice.decay, voice.sustain, voice.release], [1, 2, 10, 4]);
    assert_eq!(
        (voice.waveform.to_string().as_str(), voice.gate, voice.envelope),
        ("triangle+pulse", true, 0xAA)
    );
    assert_eq!(c64.voices().map(|voice| voice.notes), [0, 2, 0]);
    let filter = c64.filter();
    assert_eq!((filter.cutoff, filter.hertz, filter.resonance, c64.volume()), (2047, 12_000.0, 9, 11));
    assert_eq!([filter.low_pass, filter.band_pass, filter.high_pass], [true, false, true]);
    assert_eq!(filter.voices, [false, true, false]);
}

#[test]
fn a_note_does_not_sound_if_anything_on_its_way_is_off() {
    let mut playing = undisturbed();
    poke_all(&mut playing, FREQUENCY_3_HIGH, &[0x20, 0, 8, 0x41, 0, 0xF0]);
    playing.poke(MODE_VOLUME, 15);
    let sounds_after = |change: &[(u16, u8)]| {
        let mut c64 = playing.clone();
        poke_each(&mut c64, change);
        c64.run(frames(3));
        c64.is_sounding()
    };
    assert!(sounds_after(&[]) && sounds_after(&[(ROUTING, 4), (MODE_VOLUME, 0x9F)]));
    let controls = [0x40, 0x01, 0x49].map(|control| (CONTROL_3, control));
    let others =
        [(MODE_VOLUME, 0), (MODE_VOLUME, 0x8F), (ROUTING, 4), (FREQUENCY_3_HIGH, 0), (WIDTH_3_HIGH, 0)];
    for change in controls.into_iter().chain(others) {
        assert!(!sounds_after(&[change]), "{change:X?}");
    }
}

#[test]
fn samples_count_as_sound_but_a_fade_does_not() {
    let sounds_with_gap = |cycles: u64| {
        let mut c64 = undisturbed();
        (0..16).for_each(|volume| (c64.run(cycles), c64.poke(MODE_VOLUME, volume)).1);
        c64.is_sounding()
    };
    assert_eq!([sounds_with_gap(125), sounds_with_gap(frames(1))], [true, false]);
}

#[test]
fn waveforms_are_named_in_any_order_and_case() {
    let name = |text: &str| text.parse::<Waveform>().map(|waveform| waveform.to_string());
    assert_eq!(name("Noise + sawtooth").unwrap(), "sawtooth+noise");
    assert_eq!(name("none").unwrap(), "none");
    assert!(name("pulse+square").unwrap_err().to_string().starts_with("`square` is not a waveform"));
}
