//! Checks that long strides end where single cycles do, and that a recording is bounded.

use super::envelope::Envelope;
use super::noise::Noise;
use super::recorder::Recorder;
use super::registers::{Adsr, CONTROL, PER_VOICE, TEST, VOICES};
use super::voices::Voices;

/// Mostly short, since the edge cases are a few cycles wide.
fn gap(random: &mut fastrand::Rng) -> u64 {
    let longest = [4, 12, 40, 600, 40_000][random.usize(..5)];
    random.u64(1..=longest)
}

#[test]
fn an_envelope_in_strides_ends_where_it_does_cycle_by_cycle() {
    let mut random = fastrand::Rng::with_seed(1);
    let (mut lazy, mut eager, mut time) = (Envelope::SILENT, Envelope::SILENT, 0);
    let mut levels = std::collections::BTreeSet::new();
    for _ in 0..8000 {
        let cycles = gap(&mut random);
        time += cycles;
        lazy.advance_to(time);
        (0..cycles).for_each(|_| eager.tick());
        assert_eq!(lazy, eager);
        levels.insert(lazy.output());
        if random.bool() {
            lazy.gate = !lazy.gate;
        } else if random.u8(..8) == 0 {
            let [attack, decay, release] = [(); 3].map(|()| random.u8(..4));
            lazy.settings = Adsr { attack, decay, sustain: random.u8(..16), release };
        }
        eager = lazy;
    }
    assert!(levels.len() > 240, "too few levels were tried");
}

#[test]
fn oscillators_in_strides_give_what_they_do_cycle_by_cycle() {
    let mut random = fastrand::Rng::with_seed(2);
    let (mut lazy, mut eager, mut time) = (Voices::new(), Voices::new(), 0);
    for _ in 0..4000 {
        for _ in 0..gap(&mut random).min(3000) {
            time += 1;
            (0..VOICES).for_each(|voice| _ = eager.wave(voice, time));
        }
        let voice = random.usize(..VOICES);
        assert_eq!(lazy.wave(voice, time), eager.wave(voice, time), "voice {voice} at {time}");
        let register = random.usize(..=CONTROL);
        // Few bits are set, or a voice would hardly ever play one waveform by itself.
        let control = random.u8(..) & random.u8(..) & (random.u8(..) | !TEST);
        let value = if register == CONTROL { control } else { random.u8(..) };
        for voices in [&mut lazy, &mut eager] {
            voices.write(voice * PER_VOICE + register, value, time);
        }
    }
}

#[test]
fn noise_shifted_many_times_at_once_is_as_if_shifted_singly() {
    let (mut at_once, mut singly) = (Noise::AT_RESET, Noise::AT_RESET);
    for count in 0..100 {
        at_once.shift(count);
        (0..count).for_each(|_| singly.shift(1));
        assert_eq!(at_once, singly);
    }
}

#[test]
fn noise_goes_through_every_state_but_zero() {
    let mut noise = Noise::AT_RESET;
    let period = (1..).find(|_| (noise.shift(1), noise == Noise::AT_RESET).1);
    assert_eq!(period, Some((1 << 23) - 1));
}

#[test]
fn a_recording_stops_at_its_limit_and_says_so() {
    // An earlier end saves running for ten minutes.
    let mut recorder = Recorder::new(Voices::new(), 0, 1_000_000);
    recorder.ends_at = 10_000;
    assert!(!recorder.clone().finish(10_000).was_cut());
    let sound = recorder.finish(u64::MAX);
    assert_eq!((sound.samples().len(), sound.was_cut()), (441, true));
}
