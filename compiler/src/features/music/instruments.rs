//! Instruments, drums and effects, and the tables that the player has of them.

use rpg64_assembler::Source;
use rpg64_language::diagnostics::{Checked, Location, did_you_mean};

use super::kinds::{InstrumentData, WAVES};
use super::library::Shelf;
use super::notation::{check_pitch, pitch_of, without_length, words};
use crate::pack::Json;

/// Number 0 is silence.
const MOST_INSTRUMENTS: usize = 63;
const MOST_STEPS: usize = 255;
/// The player takes a step that is any longer for one that lasts.
const LONGEST_STEP: i64 = 200;
const GATE: u8 = 1;
const IS_FIXED: i64 = 0x80;

#[derive(Clone, Copy)]
enum Pitch {
    Fixed(i64),
    /// In semitones from the note that is played.
    Distance(i64),
}

struct Step {
    wave: u8,
    pitch: Pitch,
    ticks: i64,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    Instrument,
    Drum,
    Effect,
}

struct Instrument {
    id: String,
    role: Role,
    /// As the SID has them, with the decay and the sustain.
    attack: i64,
    release: i64,
    pulse: i64,
    sweep: i64,
    vibrato: i64,
    steps: Vec<Step>,
    /// The step that follows the last.
    loops_to: Option<usize>,
}

impl Instrument {
    fn read(id: &str, role: Role, item: &InstrumentData) -> Checked<Self> {
        let wave = item.wave().get().map_or(Ok(2), |wave| wave.one_of("wave", WAVES))?;
        let mut instrument = Self {
            id: id.to_owned(),
            role,
            attack: item.attack().number_or(0)? << 4 | item.decay().number_or(9)?,
            release: item.sustain().number_or(10)? << 4 | item.release().number_or(9)?,
            pulse: item.pulse().number_or(50)? * 256 / 100 - 16,
            sweep: item.sweep().number_or(0)?,
            vibrato: item.vibrato().number_or(0)?,
            steps: Vec::new(),
            loops_to: None,
        };
        match item.steps().filled() {
            Some(text) => instrument.read_steps(text, wave)?,
            None if role == Role::Effect => return Err(item.at.error("a sound needs `Steps`")),
            None => {
                instrument.steps.push(Step { wave: 0x10 << wave | GATE, pitch: Pitch::Distance(0), ticks: 1 })
            }
        }
        Ok(instrument)
    }

    fn read_steps(&mut self, text: &Json, mut wave: usize) -> Checked<()> {
        let (mut gate, mut ticks) = (GATE, 1);
        for at in words(text)? {
            let written = at.text().to_lowercase();
            match (written.as_str(), WAVES.iter().position(|known| *known == written)) {
                (_, Some(named)) => wave = named,
                ("on", _) => gate = GATE,
                ("off", _) => gate = 0,
                ("loop", _) if self.role == Role::Effect => return Err(at.error("a sound cannot loop")),
                ("loop", _) => self.loops_to = Some(self.steps.len()),
                _ => {
                    let pitch = self.pitch(without_length(&written, &mut ticks, LONGEST_STEP, &at)?, &at)?;
                    self.steps.push(Step { wave: 0x10 << wave | gate, pitch, ticks });
                }
            }
        }
        if self.loops_to.unwrap_or(0) == self.steps.len() {
            return Err(text.at.error("these steps need a note at their end, such as `c4` or `+0`"));
        }
        Ok(())
    }

    fn pitch(&self, word: &str, at: &Location) -> Checked<Pitch> {
        match (pitch_of(word), word.parse::<i8>()) {
            (Some(pitch), _) => check_pitch(pitch, at).map(Pitch::Fixed),
            (_, Ok(_)) if self.role == Role::Effect => Err(at.error("a sound names its notes, such as `c4`")),
            (_, Ok(distance)) => Ok(Pitch::Distance(distance.into())),
            _ => {
                let hint = did_you_mean(word, WAVES.iter().chain(&["on", "off", "loop"]));
                Err(at.error(format!(
                    "expected a note, semitones such as `+7`, a wave, `on`, `off` or `loop`{hint}"
                )))
            }
        }
    }

    fn distances(&self) -> impl Iterator<Item = i64> {
        self.steps.iter().filter_map(|step| match step.pitch {
            Pitch::Distance(distance) => Some(distance),
            Pitch::Fixed(_) => None,
        })
    }
}

/// Those that a game uses. They are known by their places here until all have been gathered.
pub struct Band<'a> {
    shelf: &'a Shelf<'a>,
    members: Vec<Instrument>,
}

impl<'a> Band<'a> {
    pub fn new(shelf: &'a Shelf) -> Self {
        Self { shelf, members: Vec::new() }
    }

    pub fn instrument(&mut self, id: &str, at: &Location) -> Checked<usize> {
        self.member(id, Role::Instrument, at)
    }

    pub fn drum(&mut self, id: &str, at: &Location) -> Checked<usize> {
        let place = self.member(id, Role::Drum, at)?;
        if self.distances(place).next().is_some() {
            return Err(at.error(format!(
                "`{id}` is no drum, as its steps depend on a note; write `@{id}` and a note"
            )));
        }
        Ok(place)
    }

    pub fn effect(&mut self, id: &str, at: &Location) -> Checked<usize> {
        self.member(id, Role::Effect, at)
    }

    pub fn distances(&self, place: usize) -> impl Iterator<Item = i64> {
        self.members[place].distances()
    }

    fn member(&mut self, id: &str, role: Role, at: &Location) -> Checked<usize> {
        let id = id.trim().to_lowercase();
        if let Some(place) = self.members.iter().position(|known| known.id == id && known.role == role) {
            return Ok(place);
        }
        let items = if role == Role::Effect { &self.shelf.sounds } else { &self.shelf.instruments };
        self.members.push(Instrument::read(&id, role, items.find(&id, at)?)?);
        if self.members.len() > MOST_INSTRUMENTS {
            return Err(at.error(format!("a game may use {MOST_INSTRUMENTS} instruments and sounds at most")));
        } else if self.members.iter().map(|member| member.steps.len()).sum::<usize>() > MOST_STEPS {
            return Err(
                at.error(format!("a game's instruments and sounds may have {MOST_STEPS} steps in all"))
            );
        }
        Ok(self.members.len() - 1)
    }

    fn first_of(&self, role: Role) -> usize {
        1 + self.members.iter().filter(|member| (member.role as u8) < role as u8).count()
    }

    /// What the player calls it. Those of one role lie together.
    pub fn number(&self, place: usize) -> usize {
        let role = self.members[place].role;
        self.first_of(role) + self.members[..place].iter().filter(|member| member.role == role).count()
    }

    pub fn first_drum(&self) -> usize {
        self.first_of(Role::Drum)
    }

    pub fn add_tables(&self, source: &mut Source) {
        let mut members = Vec::from_iter(&self.members);
        members.sort_by_key(|member| member.role as u8);
        let (mut firsts, mut steps) = (vec![0], vec![[0, IS_FIXED, 0, 0]]);
        for member in &members {
            let first = steps.len();
            firsts.push(first);
            for (place, step) in member.steps.iter().enumerate() {
                let (ticks, next) = match member.loops_to {
                    _ if place + 1 < member.steps.len() => (step.ticks, first + place + 1),
                    _ if member.role == Role::Effect => (step.ticks, 0),
                    Some(start) => (step.ticks, first + start),
                    None => (0, first + place),
                };
                let note = match step.pitch {
                    Pitch::Fixed(pitch) => IS_FIXED | pitch,
                    Pitch::Distance(distance) => distance & (IS_FIXED - 1),
                };
                steps.push([step.wave.into(), note, ticks, next as i64]);
            }
        }
        for (column, name) in ["step_wave", "step_note", "step_ticks", "step_next"].into_iter().enumerate() {
            source.byte_table(name, steps.iter().map(|step| step[column]));
        }
        source.byte_table("instrument_step", firsts);
        for (column, name) in ["attack", "release", "pulse", "sweep", "vibrato"].into_iter().enumerate() {
            let values =
                members.iter().map(|it| [it.attack, it.release, it.pulse, it.sweep, it.vibrato][column]);
            source.byte_table(format!("instrument_{name}"), [0].into_iter().chain(values));
        }
    }
}
