//! A test as it is run: every name already an address, and every setting chosen.

use std::cmp::Ordering;
use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use rpg64_emu::{ControlPort, Joystick, Key, Labels};

use super::disks::{DriveStep, FileCheck};
use super::game::{Playable, Reading};
use super::gauges::Gauge;
use super::packs::Stat;
use super::printing::Subject;
use super::program::Program;
use super::setup::Setup;
use super::stored::Stored;

/// One test, on one of the machines that it asks for.
pub struct Case {
    pub file: String,
    pub name: String,
    pub program: Arc<Program>,
    pub setup: Setup,
    /// If it has a `timeout` line.
    pub timeout_frames: Option<u64>,
    pub steps: Arc<[Step]>,
    /// The points in its steps that other tests may pass too, the earliest first.
    pub starts: Vec<Start>,
    /// Whether it ever presses RETURN.
    pub enters_a_line: bool,
}

pub struct Start {
    pub key: StartKey,
    /// How many lead to it.
    pub steps: usize,
}

/// Cases that agree in this have done the same on the same machine.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct StartKey {
    pub file: usize,
    pub settings: usize,
    pub variant: usize,
    pub mark: usize,
    pub enters_a_line: bool,
}

impl Case {
    /// What `--filter` looks at.
    pub fn id(&self) -> String {
        format!("{}: {}", self.file, self.name)
    }

    pub fn stored_screens(&self) -> impl Iterator<Item = PathBuf> {
        actions(&self.steps).into_iter().filter_map(|action| match action {
            Action::Compare(stored) => Some(stored.path.clone()),
            _ => None,
        })
    }
}

/// With those inside repeats, each once.
fn actions(steps: &[Step]) -> Vec<&Action> {
    let mut all = Vec::new();
    for step in steps {
        match &step.action {
            Action::Repeat(_, body) => all.extend(actions(body)),
            action => all.push(action),
        }
    }
    all
}

/// All that these steps press.
pub fn keys(steps: &[Step]) -> Vec<Key> {
    let pressed = actions(steps).into_iter().filter_map(|action| match action {
        Action::Press(keys) => Some(keys),
        _ => None,
    });
    pressed.flatten().copied().collect()
}

pub fn inserts_a_disk(steps: &[Step]) -> bool {
    actions(steps).into_iter().any(|action| matches!(action, Action::Drive(DriveStep::Insert(_))))
}

pub struct Step {
    /// The test's own, or one that it includes.
    pub file: String,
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
    Print(Subject),
    /// A further PRG, and the labels that hold from then on.
    Load(Arc<Program>, Arc<Labels>),
    Drive(DriveStep),
    PowerCycle,
    Skip,
    Choose(String),
    Fight(Arc<Playable>),
    Travel(Arc<Playable>, [usize; 2]),
    Walk {
        game: Arc<Playable>,
        goal: [usize; 2],
        acts: bool,
    },
    Repeat(u64, Vec<Step>),
}

pub enum Event {
    Frames(u64),
    Cycles(u64),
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
    File(String, FileCheck),
    Number(Operand, Comparison, Expected),
}

pub enum Expected {
    Number(i64),
    Operand(Operand),
}

/// A number in the machine, and how it is read.
pub struct Operand {
    pub quantity: Quantity,
    pub mask: Option<i64>,
    pub is_signed: bool,
}

pub enum Quantity {
    Memory {
        address: u16,
        bytes: u16,
    },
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
    OfTheGame(Reading),
    FileSize(String),
    /// With the number of its sprite or voice.
    Gauge(&'static Gauge, usize),
}

/// The orders of the actual and the expected number that are right.
pub type Comparison = &'static [Ordering];
