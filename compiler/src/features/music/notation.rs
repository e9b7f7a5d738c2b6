//! Reads the notes of a tune's voices.

use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use super::instruments::Band;
use super::kinds::TuneData;
use crate::pack::Json;

/// From `c1` to `a#7`, the highest that a SID has on PAL.
pub const NOTES: i64 = 83;
pub const LONGEST_NOTE: i64 = 32;
const VOICES: usize = 3;
const MOST_WORDS: usize = 50_000;
const DEEPEST_PATTERN: usize = 8;
const FIRST_INSTRUMENT: &str = "lead";

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Act {
    Note { pitch: i64, instrument: usize },
    Drum(usize),
    Rest,
    Hold,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Event {
    pub act: Act,
    /// In sixteenths.
    pub length: i64,
}

/// What lies between bar lines and the ends of patterns. It is never empty.
pub type Phrase = Vec<Event>;

pub struct Score {
    pub tempo: i64,
    pub repeats: bool,
    pub voices: Vec<Vec<Phrase>>,
}

/// Each with its place. A bar line needs no spaces around it.
pub fn words(text: &Json) -> Checked<Vec<Location>> {
    let (whole, mut words, mut start) = (text.as_lines()?, Vec::new(), 0);
    let offset = whole.bytes.start;
    for (place, sign) in whole.text().char_indices().chain([(whole.text().len(), ' ')]) {
        if sign.is_whitespace() || sign == '|' {
            words.extend((start < place).then(|| whole.at(offset + start..offset + place)));
            words.extend((sign == '|').then(|| whole.at(offset + place..offset + place + 1)));
            start = place + sign.len_utf8();
        }
    }
    Ok(words)
}

/// In semitones from `c1`, if the word has the form of a note.
pub fn pitch_of(word: &str) -> Option<i64> {
    let (letter, sharps, octave) = match *word.as_bytes() {
        [letter, octave] => (letter, 0, octave),
        [letter, b'#', octave] => (letter, 1, octave),
        [letter, b'b', octave] => (letter, -1, octave),
        _ => return None,
    };
    let semitone = b"c d ef g a b".iter().position(|known| *known == letter)? as i64;
    octave.is_ascii_digit().then(|| 12 * (i64::from(octave) - i64::from(b'1')) + semitone + sharps)
}

pub fn check_pitch(pitch: i64, at: &Location) -> Checked<i64> {
    match pitch {
        ..0 => Err(at.error("this goes below `c1`, the lowest note")),
        NOTES.. => Err(at.error("this goes above `a#7`, the highest note")),
        _ => Ok(pitch),
    }
}

/// The word without its `:LENGTH`, which replaces `length` if it is there.
pub fn without_length<'w>(word: &'w str, length: &mut i64, most: i64, at: &Location) -> Checked<&'w str> {
    let Some((name, written)) = word.split_once(':') else { return Ok(word) };
    let number = written.parse().ok().filter(|number| (1..=most).contains(number));
    *length = number.ok_or_else(|| at.error(format!("expected a length from 1 to {most} after the `:`")))?;
    Ok(name)
}

struct Voice<'a, 'b> {
    band: &'a mut Band<'b>,
    patterns: &'a [(String, Vec<Location>)],
    bar: i64,
    phrases: Vec<Phrase>,
    instrument: Option<usize>,
    length: i64,
    time: i64,
    words_read: usize,
}

impl Voice<'_, '_> {
    fn read(&mut self, words: &[Location], shift: i64, depth: usize) -> Checked<()> {
        self.phrases.push(Vec::new());
        for at in words {
            self.word(at, shift, depth)?;
        }
        self.phrases.push(Vec::new());
        Ok(())
    }

    fn count_word(&mut self, at: &Location) -> Checked<()> {
        self.words_read += 1;
        if self.words_read > MOST_WORDS {
            return Err(
                at.error(format!("with its patterns written out, this voice has over {MOST_WORDS} notes"))
            );
        }
        Ok(())
    }

    fn word(&mut self, at: &Location, shift: i64, depth: usize) -> Checked<()> {
        self.count_word(at)?;
        let written = at.text().to_lowercase();
        if written == "|" {
            return self.bar_line(at);
        } else if let Some(id) = written.strip_prefix('@') {
            self.instrument = Some(self.band.instrument(id, at)?);
            return Ok(());
        }
        let word = without_length(&written, &mut self.length, LONGEST_NOTE, at)?;
        let act = match (word, word.strip_prefix('!'), pitch_of(word)) {
            ("r", ..) => Act::Rest,
            ("-", ..) => Act::Hold,
            (_, Some(id), _) => Act::Drum(self.band.drum(id, at)?),
            (.., Some(pitch)) => self.note(pitch + shift, at)?,
            _ => return self.pattern(&written, at, shift, depth),
        };
        self.time += self.length;
        self.phrases
            .last_mut()
            .into_iter()
            .for_each(|phrase| phrase.push(Event { act, length: self.length }));
        Ok(())
    }

    fn bar_line(&mut self, at: &Location) -> Checked<()> {
        let (bar, into) = (self.time / self.bar + 1, self.time % self.bar);
        if into != 0 {
            return Err(at.error(format!(
                "this bar line comes {into} sixteenths into bar {bar}, which has {}",
                self.bar
            )));
        }
        self.phrases.push(Vec::new());
        Ok(())
    }

    fn note(&mut self, pitch: i64, at: &Location) -> Checked<Act> {
        let instrument = self.instrument.map_or_else(|| self.band.instrument(FIRST_INSTRUMENT, at), Ok)?;
        check_pitch(pitch, at)?;
        for distance in self.band.distances(instrument) {
            check_pitch(pitch + distance, at)?;
        }
        Ok(Act::Note { pitch, instrument })
    }

    /// As in `walk+5*2`.
    fn pattern(&mut self, word: &str, at: &Location, shift: i64, depth: usize) -> Checked<()> {
        let (shifted, times) = word.split_once('*').unwrap_or((word, "1"));
        let (name, semitones) = shifted.split_at(shifted.find(['+', '-']).unwrap_or(shifted.len()));
        let Some((_, words)) = self.patterns.iter().find(|(known, _)| known == name) else {
            let hint = did_you_mean(name, self.patterns.iter().map(|(known, _)| known));
            return Err(
                at.error(format!("`{name}` is no note, such as `c#4:2`, and no pattern of this tune{hint}"))
            );
        };
        let semitones = if semitones.is_empty() { Ok(0) } else { semitones.parse::<i8>() };
        let (Ok(semitones), Ok(times @ 1..)) = (semitones, times.parse::<u8>()) else {
            return Err(at.error(format!("expected semitones and repeats as in `{name}+5*2`")));
        };
        if depth == DEEPEST_PATTERN {
            return Err(at.error(format!("patterns may lie {DEEPEST_PATTERN} deep, and none within itself")));
        }
        (0..times).try_for_each(|_| {
            self.count_word(at)?;
            self.read(words, shift + i64::from(semitones), depth + 1)
        })
    }
}

fn patterns(tune: &TuneData) -> Checked<Vec<(String, Vec<Location>)>> {
    let mut patterns = Vec::new();
    for member in tune.patterns().members()? {
        let name = member.key.to_lowercase();
        let is_a_word = !name.is_empty() && name.chars().all(|sign| sign.is_alphanumeric() || sign == '_');
        if !is_a_word || name == "r" || pitch_of(&name).is_some() {
            return Err(member
                .key_at
                .error("a pattern's name is made of letters, digits and `_`, and is no note"));
        }
        patterns.push((name, words(&member.value)?));
    }
    Ok(patterns)
}

impl Score {
    pub fn read(tune: &TuneData, band: &mut Band) -> Checked<Self> {
        if !tune.voices().is_given() {
            return Err(tune.at.error("a tune needs `Voices` or a `File`"));
        }
        let (patterns, bar) = (&patterns(tune)?, tune.bar().number_or(16)?);
        let repeats = tune.repeats().get().map_or(Ok(true), Json::flag)?;
        let (mut voices, mut times) = (Vec::new(), Vec::new());
        for text in tune.voices().list(VOICES)? {
            let phrases = Vec::new();
            let mut voice =
                Voice { band, patterns, bar, phrases, instrument: None, length: 4, time: 0, words_read: 0 };
            voice.read(&words(text)?, 0, 0)?;
            voice.phrases.retain(|phrase| !phrase.is_empty());
            times.push((voice.time, &text.at));
            voices.push(voice.phrases);
        }
        let longest = times.iter().map(|(time, _)| *time).max().unwrap_or(0);
        if let Some((time, at)) = times.iter().find(|(time, _)| repeats && *time > 0 && longest % time != 0) {
            return Err(at.error(format!(
                "this voice lasts {time} sixteenths and the longest {longest}, so they would drift apart"
            )));
        }
        voices.resize(VOICES, Vec::new());
        Ok(Self { tempo: tune.tempo().number_or(125)?, repeats, voices })
    }
}
