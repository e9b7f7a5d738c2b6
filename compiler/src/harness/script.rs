//! A test as it is run: every name already an address, and every setting chosen.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use rpg64_emu::{ControlPort, Joystick, Key};

use super::packs::Stat;
use super::program::{Program, Setup};
use super::stored::Stored;

/// One test, on one of the machines that it asks for.
pub struct Case {
    pub file: String,
    pub name: String,
    pub program: Arc<Program>,
    pub setup: Setup,
    pub timeout_frames: u64,
    pub steps: Arc<[Step]>,
}

impl Case {
    /// What `--filter` looks at.
    pub fn id(&self) -> String {
        format!("{}: {}", self.file, self.name)
    }

    pub fn stored_screens(&self) -> impl Iterator<Item = PathBuf> {
        self.steps.iter().filter_map(|step| match &step.action {
            Action::Compare(stored) => Some(stored.path.clone()),
            _ => None,
        })
    }

    /// All that it presses.
    pub fn keys(&self) -> Vec<Key> {
        let pressed = self.steps.iter().filter_map(|step| match &step.action {
            Action::Press(keys) => Some(keys),
            _ => None,
        });
        pressed.flatten().copied().collect()
    }
}

pub struct Step {
    pub line: usize,
    pub text: String,
    pub action: Action,
}

pub enum Action {
    /// Through the `SYS` line, unless there is an address.
    Run(Option<u16>),
    Press(Vec<Key>),
    Hold(Option<Key>),
    Joystick(ControlPort, Joystick),
    Poke(u16, Vec<u8>),
    /// With A, X, Y and the flags.
    Call(u16, [u8; 4]),
    Protect(RangeInclusive<u16>),
    Budget(Option<u64>),
    Wait(Event),
    Expect(Condition),
    Compare(Stored),
}

pub enum Event {
    Frames(u64),
    Label(u16),
    Idle,
    Basic,
    Exit(u8),
    /// With this in its explanation.
    Crash(String),
    Holds(Condition),
}

pub enum Condition {
    Text { text: String, cell: Option<usize>, is_wanted: bool },
    Bytes(u16, Vec<u8>),
    Number(Quantity, Comparison, i64),
}

#[derive(Clone)]
pub enum Quantity {
    Memory { address: u16, bytes: u16 },
    A,
    X,
    Y,
    Sp,
    Pc,
    Flag(u8),
    Colour(usize),
    ColourRegister(u16),
    Cycles,
    Stat(Stat),
}

/// The orders of the actual and the expected number that are right.
pub type Comparison = &'static [Ordering];
