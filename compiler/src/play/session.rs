//! A machine that is given keys and a joystick frame by frame, in the very steps that a test can repeat.

use std::collections::VecDeque;

use rpg64_emu::{C64, ControlPort, Joystick, Key, Stop};

use super::stick::Stick;

/// A key is pressed only if the program takes it this soon, so that the screen never skips far.
const FRAMES_TO_TAKE_A_KEY: u64 = 10;
/// Keys that a program has not wanted for this long are forgotten.
const FRAMES_OF_PATIENCE: u64 = 150;

pub struct Event {
    /// Since the one before.
    pub after_frames: u64,
    pub input: Input,
}

pub enum Input {
    /// With its name, as a test writes it.
    Key(String, Key),
    Joystick(ControlPort, Joystick),
}

pub struct Session {
    pub at_start: C64,
    pub c64: C64,
    pub events: Vec<Event>,
    /// Whole frames since the latest event.
    pub frames: u64,
    /// `Limit` while the program runs.
    pub stop: Stop,
    pub stick: Stick,
    /// What the machine has been told of the stick, unless that is at rest.
    pushed: Option<(ControlPort, Joystick)>,
    event_cycle: u64,
    waiting: VecDeque<(String, Key)>,
    frames_unwanted: u64,
}

impl Session {
    pub fn new(c64: C64, port: Option<ControlPort>) -> Self {
        Self {
            at_start: c64.clone(),
            event_cycle: c64.cycles(),
            c64,
            events: Vec::new(),
            stick: Stick::in_port(port),
            pushed: None,
            frames: 0,
            stop: Stop::Limit,
            waiting: VecDeque::new(),
            frames_unwanted: 0,
        }
    }

    /// A name that is no key of the C64's is ignored.
    pub fn type_key(&mut self, name: String) {
        if let Ok(&[key]) = Key::parse_all(&name).as_deref() {
            self.waiting.push_back((name, key));
        }
    }

    pub fn run_frame(&mut self) {
        // In this order, a frame lies between a key and the next push, which a test then does not put off.
        self.move_stick();
        self.press_waiting_key();
        let end = self.event_cycle + (self.frames + 1) * self.c64.video().cycles_per_frame();
        self.stop = self.c64.run(end.saturating_sub(self.c64.cycles()));
        self.frames += u64::from(self.stop == Stop::Limit);
    }

    /// Every key, if there was no other input.
    pub fn only_keys(&self) -> Option<Vec<(&str, Key)>> {
        let keys = self.events.iter().map(|event| match &event.input {
            Input::Key(name, key) => Some((name.as_str(), *key)),
            Input::Joystick(..) => None,
        });
        keys.collect()
    }

    pub fn key_count(&self) -> usize {
        self.events.iter().filter(|event| matches!(event.input, Input::Key(..))).count()
    }

    fn note(&mut self, input: Input) {
        self.events.push(Event { after_frames: self.frames, input });
        (self.frames, self.event_cycle) = (0, self.c64.cycles());
    }

    fn move_stick(&mut self) {
        let position = self.stick.next_position();
        let pushed = self.stick.port.filter(|_| position != Joystick::CENTRE).map(|port| (port, position));
        let before = std::mem::replace(&mut self.pushed, pushed);
        if pushed == before {
            return;
        }
        let left = before.filter(|(port, _)| pushed.is_none_or(|(now, _)| now != *port));
        for (port, position) in left.map(|(port, _)| (port, Joystick::CENTRE)).into_iter().chain(pushed) {
            self.c64.joystick(port, position);
            self.note(Input::Joystick(port, position));
        }
    }

    fn press_waiting_key(&mut self) {
        let Some((name, key)) = self.waiting.front().cloned() else { return };
        let mut ahead = self.c64.clone();
        if ahead.tap(key, FRAMES_TO_TAKE_A_KEY * ahead.video().cycles_per_frame()).is_ok() {
            (self.c64, self.frames_unwanted) = (ahead, 0);
            self.note(Input::Key(name, key));
            self.waiting.pop_front();
        } else if self.frames_unwanted < FRAMES_OF_PATIENCE {
            self.frames_unwanted += 1;
        } else {
            (self.waiting, self.frames_unwanted) = Default::default();
        }
    }
}
