//! A score as the bytes that the player reads. A phrase that comes again, in any key, is kept once.
//!
//! A tune starts with a `GO` for each voice.
//!
//! | Byte | Means |
//! |---|---|
//! | Below `REST` | A note |
//! | `REST`, `HOLD` | The note is let go, or goes on |
//! | `RETURN` | Back to after the last `GO`, with no shift |
//! | Around `NO_SHIFT` | The semitones that are added to notes |
//! | From `INSTRUMENT` | The instrument of the notes that follow, or a drum, which is struck |
//! | From `LENGTH` | The length of all that follows |
//! | From `GO` | With the next byte, an offset in the tune |

use std::collections::BTreeMap;

use rpg64_assembler::Source;

use super::instruments::Band;
use super::notation::{Act, Event, LONGEST_NOTE, NOTES, Phrase, Score};

const REST: u8 = NOTES as u8;
const HOLD: u8 = REST + 1;
const RETURN: u8 = REST + 2;
const NO_SHIFT: u8 = 0x6B;
const WIDEST_SHIFT: i64 = 20;
const INSTRUMENT: u8 = 0x80;
const LENGTH: u8 = 0xC0;
const GO: u8 = 0xE0;
pub const MOST_BYTES: usize = 0x2000;
/// With a shift.
const CALL_BYTES: usize = 3;

const PAL_CLOCK: f64 = 985_248.0;
const NTSC_CLOCK: f64 = 1_022_727.0;
const TICKS_A_SECOND: f64 = PAL_CLOCK / 19_656.0;
/// The note that has 440 Hz.
const A4: i64 = 45;

/// What the player has in force, where that is known.
#[derive(Clone, Copy, Default)]
struct State {
    instrument: Option<usize>,
    length: Option<i64>,
}

fn written_out(phrase: &[Event], state: &mut State, band: &Band) -> Vec<u8> {
    let (mut bytes, code) = (Vec::new(), |place| INSTRUMENT + band.number(place) as u8);
    for event in phrase {
        if state.length.replace(event.length) != Some(event.length) {
            bytes.push(LENGTH + event.length as u8 - 1);
        }
        match event.act {
            Act::Note { pitch, instrument } => {
                if state.instrument.replace(instrument) != Some(instrument) {
                    bytes.push(code(instrument));
                }
                bytes.push(pitch as u8);
            }
            Act::Drum(drum) => bytes.push(code(drum)),
            Act::Rest => bytes.push(REST),
            Act::Hold => bytes.push(HOLD),
        }
    }
    bytes
}

/// The pitch of its first note, and the phrase as it would be if that were 0.
fn shape(phrase: &Phrase) -> (i64, Phrase) {
    let (mut first, mut shape) = (None, phrase.clone());
    for event in &mut shape {
        if let Act::Note { pitch, .. } = &mut event.act {
            *pitch -= *first.get_or_insert(*pitch);
        }
    }
    (first.unwrap_or(0), shape)
}

fn go(offset: usize) -> [u8; 2] {
    [GO | (offset >> 8) as u8, offset as u8]
}

/// They mean nothing if there are more than `MOST_BYTES`.
pub fn bytes(score: &Score, band: &Band) -> Vec<u8> {
    let mut alike = BTreeMap::<Phrase, Vec<&Phrase>>::new();
    for phrase in score.voices.iter().flatten() {
        alike.entry(shape(phrase).1).or_default().push(phrase);
    }
    let (mut bytes, mut shared) = (vec![0; 2 * score.voices.len()], BTreeMap::new());
    for (shape_of_all, phrases) in alike {
        let body = written_out(phrases[0], &mut State::default(), band);
        if phrases.len() * (body.len() - 1) > body.len() + 1 + phrases.len() * (CALL_BYTES - 1) {
            shared.insert(shape_of_all, (shape(phrases[0]).0, bytes.len()));
            bytes.extend(body.into_iter().chain([RETURN]));
        }
    }
    for (number, voice) in score.voices.iter().enumerate() {
        let (mut start, mut state) = (bytes.len(), State::default());
        bytes[2 * number..][..2].copy_from_slice(&go(start));
        for phrase in voice {
            let ((first, shape), notes) = (shape(phrase), written_out(phrase, &mut state, band));
            match shared.get(&shape).map(|(pitch, offset)| (first - pitch, *offset)) {
                Some((shift, offset)) if shift.abs() <= WIDEST_SHIFT => {
                    bytes.extend((shift != 0).then_some(NO_SHIFT.wrapping_add(shift as u8)));
                    bytes.extend(go(offset));
                }
                _ => bytes.extend(notes),
            }
        }
        if voice.is_empty() || !score.repeats {
            start = bytes.len();
            bytes.extend(written_out(&[Event { act: Act::Rest, length: LONGEST_NOTE }], &mut state, band));
        }
        bytes.extend(go(start));
    }
    bytes
}

/// The eighths of a tick that a sixteenth note lasts.
pub fn beat(tempo: i64) -> i64 {
    (8.0 * TICKS_A_SECOND * 60.0 / 4.0 / tempo as f64).round() as i64
}

pub fn constants(band: &Band) -> Source {
    let mut source = Source::named("the bytes of a score");
    source.constant("NOTES", NOTES).constant("SCORE_FIRST_DRUM", usize::from(INSTRUMENT) + band.first_drum());
    source.constants([
        ("SCORE_REST", REST),
        ("SCORE_RETURN", RETURN),
        ("SCORE_NO_SHIFT", NO_SHIFT),
        ("SCORE_LENGTH", LENGTH),
        ("SCORE_GO", GO),
    ]);
    source
}

/// What the SID takes for the twelve highest notes, on PAL and then on NTSC.
pub fn top_octaves() -> impl Iterator<Item = i64> {
    let hertz = |note: i64| 440.0 * ((note - A4) as f64 / 12.0).exp2();
    let octave = move |clock: f64| {
        (NOTES - 12..NOTES).map(move |note| (hertz(note) * 16_777_216.0 / clock).round() as i64)
    };
    octave(PAL_CLOCK).chain(octave(NTSC_CLOCK))
}
