//! An emulated C64 that holds the program under test, and the report when a check fails.

use std::fmt::Debug;

use rpg64_assembler::{Image, Placed};
use rpg64_emu::{C64, Guard, Labels, Ram, Stop, Video};
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use crate::layout::booting;
use crate::layout::link::ROMS_HIDE;
use crate::layout::shipping::Medium;
use rpg64_language::rules::Spot;

/// The host of an exported library that lies there switches the ROM out.
const BASIC_ROM: std::ops::Range<u16> = 0xA000..0xC000;
const PROCESSOR_PORT: u16 = 1;
const WITHOUT_BASIC: u8 = 0x36;
const HIDING_LIMIT: u64 = 1000;

/// The bytes to be shipped: a PRG, a D64 or a CRT. The image serves to find labels, and what is to be protected.
#[derive(Clone, Copy)]
pub struct Program<'a> {
    pub prg: &'a [u8],
    pub image: &'a Image,
}

pub struct Machine<'a> {
    pub c64: C64,
    image: &'a Image,
    /// A file that unpacks or loads the game has been started already.
    is_at_start: bool,
    /// For the report: what the machine is, and what is being done with it.
    setup: String,
    pub doing: String,
}

impl<'a> Machine<'a> {
    /// Any write to the loaded bytes will be a failure, and so will whatever a guard finds.
    pub fn load(program: Program<'a>, video: Video, ram: Ram, seed: u32) -> Checked<Self> {
        let mut c64 = C64::new(video, ram);
        c64.guard(Guard::ALL);
        let booted = booting::boot(&mut c64, program.prg, program.image);
        let is_under_basic =
            |piece: &Placed| (piece.address..=u16::MAX).take(piece.size).any(|at| BASIC_ROM.contains(&at));
        if program.image.address(ROMS_HIDE).is_none() && program.image.pieces().iter().any(is_under_basic) {
            c64.poke(PROCESSOR_PORT, WITHOUT_BASIC);
        }
        let setup = format!("seed: {seed}\nmachine: {video:?}, RAM {ram:?}");
        let is_at_start = Medium::of(program.prg) != Medium::Prg;
        let machine = Self { c64, image: program.image, is_at_start, setup, doing: "starting".to_owned() };
        booted.map_err(|why| machine.failure("the shipped file", "it loads the game", &why))?;
        Ok(machine)
    }

    /// Does what `RUN` does, unless that was needed to load the game.
    pub fn start(&mut self) -> Checked<()> {
        let outcome = if std::mem::take(&mut self.is_at_start) { Ok(()) } else { self.c64.start() };
        outcome.map_err(|error| self.failure("the BASIC line", "`SYS` and an address", &error.to_string()))
    }

    /// Gives a game that has not been started the memory map that its routines count on.
    pub fn ready_for_calls(mut self) -> Checked<Self> {
        if let Some(entry) = self.address(ROMS_HIDE) {
            let outcome = self.c64.call(entry, [0; 4], HIDING_LIMIT);
            self.ran(outcome)?;
        }
        Ok(self)
    }

    pub fn address(&self, label: &str) -> Option<u16> {
        self.image.value(label)
    }

    /// The same for a label that the program must have.
    pub fn label(&self, label: &str) -> Checked<u16> {
        self.address(label).ok_or_else(|| self.failure("the labels", label, "no such label"))
    }

    /// A little-endian number as wide as `range` needs.
    pub fn read(&self, address: u16, range: Range) -> i64 {
        Spot::at(address, range).read(self.c64.ram())
    }

    pub fn write(&mut self, address: u16, range: Range, value: i64) {
        super::poke(&mut self.c64, Spot::at(address, range), value);
    }

    pub fn expect<T: PartialEq + Debug>(&self, what: &str, expected: T, actual: T) -> Checked<()> {
        if expected == actual {
            Ok(())
        } else {
            Err(self.failure(what, &format!("{expected:?}"), &format!("{actual:?}")))
        }
    }

    /// Makes a failure of a run that stopped.
    pub fn ran<T>(&self, outcome: Result<T, Stop>) -> Checked<T> {
        outcome.map_err(|stop| {
            self.failure("the run", "the program carries on", &self.c64.explain(stop, &labels(self.image)))
        })
    }

    pub fn failure(&self, what: &str, expected: &str, actual: &str) -> Diagnostic {
        let screen: String = self.c64.screen_text().iter().map(|row| format!("|{row}|\n")).collect();
        let trace = self.c64.trace(&labels(self.image));
        let details = format!(
            "expected: {expected}\nactual:   {actual}\n{}\n\nscreen:\n{screen}\ntrace:\n{trace}",
            self.setup
        );
        Diagnostic::error(format!("verification failed on {what}, while {}", self.doing))
            .with_details(details)
    }
}

fn labels(image: &Image) -> Labels {
    let mut labels = Labels::default();
    image.pieces().iter().for_each(|piece| labels.insert(&piece.name, piece.address));
    labels
}
