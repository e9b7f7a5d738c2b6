//! Recordings, measured against the SID's data sheet.

use std::f64::consts::TAU;

use rpg64_emu::*;

use crate::support::*;

const RATE: f64 = Sound::SAMPLE_RATE as f64;
const CONTROL: u16 = 0xD404;
const ATTACK_DECAY: u16 = 0xD405;
const SUSTAIN_RELEASE: u16 = 0xD406;
const CUTOFF: u16 = 0xD415;
const MODE_VOLUME: u16 = 0xD418;
const TRIANGLE: u8 = 0x11;
const SAWTOOTH: u8 = 0x21;
const SQUARE: u8 = 0x41;
const LOW_PASS: u8 = 0x10;
const BAND_PASS: u8 = 0x20;
const HIGH_PASS: u8 = 0x40;

/// Voice 1 holding a note at full volume.
fn playing_on(video: Video, control: u8, hertz: f64) -> C64 {
    let mut c64 = started_on(video, &FOREVER);
    let frequency = (hertz * f64::from(1 << 24) / video.cycles_per_second() as f64).round() as u16;
    let [low, high] = frequency.to_le_bytes();
    poke_all(&mut c64, 0xD400, &[low, high, 0, 8, control, 0, 0xF0]);
    c64.poke(MODE_VOLUME, 15);
    c64
}

fn playing(control: u8, hertz: f64) -> C64 {
    playing_on(Video::Pal, control, hertz)
}

fn wait(c64: &mut C64, seconds: f64) {
    c64.run((seconds * c64.video().cycles_per_second() as f64) as u64);
}

fn record(c64: &mut C64, seconds: f64) -> Vec<i16> {
    c64.record_sound();
    wait(c64, seconds);
    c64.take_sound().unwrap().samples().to_vec()
}

/// A tenth of a second, after the start has died away.
fn steady(c64: &mut C64) -> Vec<i16> {
    record(c64, 0.15).split_off(Sound::SAMPLE_RATE as usize / 20)
}

/// The amplitude at one frequency, through a Hann window.
fn amplitude(samples: &[i16], hertz: f64) -> f64 {
    let length = samples.len() as f64;
    let (mut real, mut imaginary) = (0.0, 0.0);
    for (index, &sample) in samples.iter().enumerate() {
        let windowed = f64::from(sample) * (1.0 - (TAU * index as f64 / length).cos());
        let (sine, cosine) = (TAU * hertz * index as f64 / RATE).sin_cos();
        real += windowed * cosine;
        imaginary += windowed * sine;
    }
    2.0 * real.hypot(imaginary) / length
}

fn decibels(ratio: f64) -> f64 {
    20.0 * ratio.log10()
}

#[track_caller]
fn assert_near(measured: f64, expected: f64, tolerance: f64) {
    assert!((measured - expected).abs() <= tolerance, "{measured} is not {expected}");
}

#[test]
fn one_frequency_has_the_pitch_of_each_machines_clock() {
    for (video, expected) in [(Video::Pal, 440.03), (Video::Ntsc, 456.77)] {
        let mut c64 = playing_on(video, TRIANGLE, 0.0);
        poke_all(&mut c64, 0xD400, &7493_u16.to_le_bytes());
        let samples = record(&mut c64, 1.0);
        assert_near(samples.len() as f64, RATE, 1.0);
        let rises: Vec<usize> =
            (4000..44_000).filter(|&at| samples[at - 1] < 0 && samples[at] >= 0).collect();
        let periods = rises.len() - 1;
        assert_near(periods as f64 * RATE / (rises[periods] - rises[0]) as f64, expected, 0.03);
    }
}

#[test]
fn each_waveform_has_its_harmonics() {
    for (control, second, third) in
        [(SAWTOOTH, 0.5, 1.0 / 3.0), (SQUARE, 0.0, 1.0 / 3.0), (TRIANGLE, 0.0, 1.0 / 9.0)]
    {
        let samples = steady(&mut playing(control, 300.0));
        assert_near(amplitude(&samples, 600.0) / amplitude(&samples, 300.0), second, 0.005);
        assert_near(amplitude(&samples, 900.0) / amplitude(&samples, 300.0), third, 0.005);
    }
}

#[test]
fn harmonics_that_are_too_high_do_not_fold_back() {
    let samples = steady(&mut playing(SAWTOOTH, 3700.0));
    for harmonic in 7..60 {
        let hertz = 3700.0 * f64::from(harmonic);
        let folded = (hertz - (hertz / RATE).round() * RATE).abs();
        let level = decibels(amplitude(&samples, folded) / amplitude(&samples, 3700.0));
        assert!(level < -50.0, "harmonic {harmonic} is at {level} dB");
    }
}

/// The swing of a high note in each millisecond.
fn swings(samples: &[i16]) -> Vec<f64> {
    let swing =
        |part: &[i16]| f64::from(*part.iter().max().unwrap()) - f64::from(*part.iter().min().unwrap());
    samples.chunks_exact(Sound::SAMPLE_RATE as usize / 1000).map(swing).collect()
}

#[test]
fn attacks_and_decays_take_the_times_of_the_data_sheet() {
    // Its times are for a clock of 1 MHz.
    let slowdown = 1e6 / Video::Pal.cycles_per_second() as f64;
    for (rate, attack, decay) in [(4, 38.0, 114.0), (8, 100.0, 300.0), (9, 250.0, 750.0)] {
        let mut c64 = playing(0, 3000.0);
        poke_each(&mut c64, &[(ATTACK_DECAY, rate * 0x11), (SUSTAIN_RELEASE, 0), (CONTROL, SQUARE)]);
        let swings = swings(&record(&mut c64, (attack + decay) / 900.0));
        let peak = (0..swings.len()).max_by(|&one, &other| swings[one].total_cmp(&swings[other])).unwrap();
        // The last step is a 255th of the peak.
        let end = swings.iter().rposition(|&swing| swing > swings[peak] / 400.0).unwrap();
        assert_near(peak as f64, attack * slowdown, 1.0 + attack * 0.03);
        assert_near((end - peak) as f64, decay * slowdown, 1.0 + decay * 0.03);
    }
}

#[test]
fn sustain_and_volume_are_linear() {
    let loudness = |register: u16, value: u8| {
        let mut c64 = playing(TRIANGLE, 1000.0);
        c64.poke(register, value);
        amplitude(&steady(&mut c64), 1000.0)
    };
    let full = loudness(MODE_VOLUME, 15);
    assert_near(loudness(MODE_VOLUME, 5) / full, 1.0 / 3.0, 0.005);
    assert_near(loudness(SUSTAIN_RELEASE, 0xA0) / full, 2.0 / 3.0, 0.005);
}

/// The filter's gain in dB, with its cutoff at 778 Hz.
fn response(mode: u8, resonance: u8, octaves_from_cutoff: f64) -> f64 {
    let hertz = 778.0 * octaves_from_cutoff.exp2();
    let mut filtered = playing(TRIANGLE, hertz);
    poke_all(&mut filtered, CUTOFF, &[0, 16, resonance << 4 | 1, mode | 15]);
    decibels(
        amplitude(&steady(&mut filtered), hertz) / amplitude(&steady(&mut playing(TRIANGLE, hertz)), hertz),
    )
}

#[test]
fn low_and_high_pass_fall_by_12_db_an_octave_beyond_the_cutoff() {
    for (mode, beyond) in [(LOW_PASS, 1.0), (HIGH_PASS, -1.0)] {
        assert_near(response(mode, 0, -2.0 * beyond), 0.0, 0.2);
        assert_near(response(mode, 0, 0.0), -3.0, 0.2);
        assert_near(response(mode, 0, 2.0 * beyond), -24.0, 0.2);
    }
}

#[test]
fn band_pass_falls_by_6_db_an_octave_on_both_sides() {
    assert_near(response(BAND_PASS, 0, -2.0), -12.0, 0.2);
    assert_near(response(BAND_PASS, 0, 2.0), -12.0, 0.2);
}

#[test]
fn resonance_makes_a_peak_and_low_with_high_pass_a_notch() {
    assert_near(response(LOW_PASS, 15, 0.0), 4.6, 0.2);
    assert!(response(LOW_PASS | HIGH_PASS, 0, 0.0) < -40.0);
}

#[test]
fn changing_the_volume_plays_a_sample_with_no_voice() {
    let mut c64 = started(&FOREVER);
    c64.record_sound();
    let start = c64.cycles();
    for half_period in 1..200 {
        c64.poke(MODE_VOLUME, half_period % 2 * 15);
        c64.run(start + u64::from(half_period) * 985 - c64.cycles());
    }
    assert!(amplitude(c64.take_sound().unwrap().samples(), 500.0) > 2000.0);
}

#[test]
fn a_recording_of_silence_has_no_click_at_its_start() {
    let mut c64 = started(&FOREVER);
    c64.poke(MODE_VOLUME, 15);
    assert!(record(&mut c64, 0.05).iter().all(|&sample| sample == 0));
}

#[test]
fn a_snapshot_goes_on_with_the_same_recording() {
    let mut c64 = playing(SAWTOOTH, 440.0);
    assert_eq!(c64.take_sound(), None);
    c64.record_sound();
    wait(&mut c64, 1.1);
    c64.poke(CONTROL, SQUARE);
    let sounds = [c64.clone(), c64].map(|mut c64| (wait(&mut c64, 0.1), c64.take_sound().unwrap()).1);
    assert_near(sounds[1].samples().len() as f64, 1.2 * RATE, 1.0);
    assert!(sounds[0] == sounds[1] && !sounds[0].was_cut());
}

#[test]
fn a_recording_goes_on_in_silence_after_a_power_cut() {
    let mut c64 = playing(SAWTOOTH, 440.0);
    c64.record_sound();
    wait(&mut c64, 0.1);
    c64.power_cycle();
    c64.load(b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0\x4c\x0d\x08").unwrap();
    c64.start().unwrap();
    wait(&mut c64, 0.2);
    let sound = c64.take_sound().unwrap();
    assert_near(sound.samples().len() as f64, 0.3 * RATE, 2.0);
    let [before, after] = [0, 8820].map(|start| amplitude(&sound.samples()[start..][..4400], 440.0));
    assert!(before > 3000.0 && after < 1.0, "{before}, then {after}");
}

#[test]
fn the_wav_file_holds_the_samples() {
    let mut c64 = playing(SAWTOOTH, 440.0);
    c64.record_sound();
    wait(&mut c64, 0.02);
    let sound = c64.take_sound().unwrap();
    let wav = sound.to_wav();
    assert_eq!(wav[4..8], (wav.len() as u32 - 8).to_le_bytes());
    assert_eq!(wav[48..62], *b"ISFT\x06\0\0\0rpg64\0");
    let mut reader = hound::WavReader::new(&wav[..]).unwrap();
    let format = reader.spec();
    assert_eq!((format.channels, format.sample_rate, format.bits_per_sample), (1, 44_100, 16));
    assert_eq!(reader.samples().collect::<Result<Vec<i16>, _>>().unwrap(), sound.samples());
}
