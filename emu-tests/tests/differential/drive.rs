//! The routines that talk to a drive. The real one is the 1541 of VICE, which runs the drive's own ROM.
//!
//! One program makes all the calls, notes the registers and variables after each, and saves its notes.

use std::path::{Path, PathBuf};
use std::process::Command;

use rpg64_emu::{C64, Disk, Format, Ram, Stop, Video};

use crate::entries::*;
use crate::observer::{changes, describe};
use crate::{ENTRY, prg, recording};

const RECORDING: &str = "drive.txt";
const NOTES: u16 = 0x4000;
const NEXT_NOTE: u8 = 0xFB;
/// A note has A, X, Y and the flags, and then these variables.
const VARIABLES: std::ops::Range<u8> = 0x90..0xC5;
const NOTE_LENGTH: u8 = 4 + VARIABLES.end - VARIABLES.start;
const CLOCK: std::ops::RangeInclusive<usize> = 0xA0..=0xA2;
const NAME: u16 = 0xC800;
const SAVED_BYTES: u16 = 0xC900;
const START_POINTER: u8 = 0xFD;

/// Machine code that makes calls.
struct Program {
    code: Vec<u8>,
    calls: Vec<String>,
}

impl Program {
    /// It starts with a jump over the routine that takes a note.
    fn new() -> Self {
        #[rustfmt::skip]
        let take_note = [
            0x08, 0x48, 0x98, 0xA0, 2, 0x91, NEXT_NOTE,  // php / pha / tya / ldy #2 / sta (next),y
            0x8A, 0x88, 0x91, NEXT_NOTE,                 // txa / dey / sta (next),y
            0x68, 0x88, 0x91, NEXT_NOTE,                 // pla / dey / sta (next),y
            0x68, 0xA0, 3, 0x91, NEXT_NOTE, 0xC8,        // pla / ldy #3 / sta (next),y / iny
            0xB9, VARIABLES.start - 4, 0,                // copy: lda variables-4,y
            0x91, NEXT_NOTE, 0xC8,                       // sta (next),y / iny
            0xC0, NOTE_LENGTH, 0xD0, 0xF6,               // cpy #length / bne copy
            0x98, 0x18, 0x65, NEXT_NOTE, 0x85, NEXT_NOTE, // tya / clc / adc next / sta next
            0x90, 2, 0xE6, NEXT_NOTE + 1, 0x60,          // bcc *+4 / inc next+1 / rts
        ];
        let [low, high] = (ENTRY + 3 + take_note.len() as u16).to_le_bytes();
        let mut program = Self { code: [&[0x4C, low, high], &take_note[..]].concat(), calls: Vec::new() };
        // What autostart left in the variables of the bus and the files.
        program.poke(0x92, &[0; 7]);
        program.poke(0xA3, &[0; 0x22]);
        program.poke(NEXT_NOTE.into(), &NOTES.to_le_bytes());
        program
    }

    fn poke(&mut self, start: u16, bytes: &[u8]) {
        for (address, byte) in (start..).zip(bytes) {
            let [low, high] = address.to_le_bytes();
            // lda #byte / sta address
            self.code.extend([0xA9, *byte, 0x8D, low, high]);
        }
    }

    /// Calls start by turns with all flags clear and with N, V, I, Z and C set.
    fn call_unnoted(&mut self, routine: u16, [a, x, y]: [u8; 3]) -> [u8; 4] {
        let ([low, high], flags) = (routine.to_le_bytes(), [0x20, 0xE7][self.calls.len() % 2]);
        // lda #flags / pha / lda #a / ldx #x / ldy #y / plp / jsr routine
        self.code.extend([0xA9, flags, 0x48, 0xA9, a, 0xA2, x, 0xA0, y, 0x28, 0x20, low, high]);
        [a, x, y, flags]
    }

    fn call(&mut self, routine: u16, registers: [u8; 3]) {
        let given = self.call_unnoted(routine, registers);
        let [low, high] = (ENTRY + 3).to_le_bytes();
        self.code.extend([0x20, low, high]);
        self.calls.push(format!("{routine:04X} {}", describe(given)));
    }

    fn repeat(&mut self, routine: u16, times: usize) {
        (0..times).for_each(|_| self.call(routine, [0x55, 0x66, 0x77]));
    }

    fn name_file(&mut self, name: &str, number_device_secondary: [u8; 3]) {
        let [low, high] = NAME.to_le_bytes();
        self.poke(NAME, name.as_bytes());
        self.call_unnoted(SETNAM, [name.len() as u8, low, high]);
        self.call_unnoted(SETLFS, number_device_secondary);
    }

    fn open(&mut self, name: &str, number_device_secondary: [u8; 3]) {
        self.name_file(name, number_device_secondary);
        self.repeat(OPEN, 1);
    }

    /// For the routines that take a file's number.
    fn with_file(&mut self, routine: u16, number: u8) {
        self.call(routine, [number, number, 0x77]);
    }

    fn write(&mut self, number: u8, text: &str) {
        self.with_file(CHKOUT, number);
        text.bytes().for_each(|byte| self.call(CHROUT, [byte, 0x66, 0x77]));
        self.repeat(CLRCHN, 1);
    }

    fn read(&mut self, number: u8, routine: u16, bytes: usize) {
        self.with_file(CHKIN, number);
        self.repeat(routine, bytes);
        self.repeat(READST, 1);
        self.repeat(CLRCHN, 1);
    }

    fn save(&mut self, name: &str, device: u8) {
        self.name_file(name, [1, device, 0]);
        self.poke(START_POINTER.into(), &SAVED_BYTES.to_le_bytes());
        let [low, high] = (SAVED_BYTES + 3).to_le_bytes();
        self.call(SAVE, [START_POINTER, low, high]);
    }

    fn load(&mut self, name: &str, device: u8, secondary: u8, verifies: bool) {
        self.name_file(name, [1, device, secondary]);
        self.call(LOAD, [verifies.into(), 0x00, 0xCA]);
    }

    fn finish(mut self) -> Self {
        self.name_file("NOTES", [1, 8, 0]);
        self.poke(START_POINTER.into(), &NOTES.to_le_bytes());
        let [low, high] = (NOTES + self.calls.len() as u16 * u16::from(NOTE_LENGTH)).to_le_bytes();
        self.call_unnoted(SAVE, [START_POINTER, low, high]);
        self.poke(0xD7FF, &[0]);
        self
    }

    /// `saved` is the file that the program saves at its end.
    fn lines(&self, saved: &[u8]) -> Vec<String> {
        let mut before = vec![0; VARIABLES.len()];
        let line = |(call, note): (&String, &[u8])| {
            let (registers, variables) = note.split_first_chunk().unwrap();
            let mut variables = variables.to_vec();
            CLOCK.for_each(|address| variables[address - usize::from(VARIABLES.start)] = 0);
            let changed = changes(VARIABLES.start.into(), &before, &variables);
            before = variables;
            format!("{call} -> {}{changed}", describe(*registers))
        };
        self.calls.iter().zip(saved[2..].chunks(NOTE_LENGTH.into())).map(line).collect()
    }
}

fn save_and_load(program: &mut Program) {
    program.poke(SAVED_BYTES, b"ABC");
    program.save("CODE", 8);
    for (secondary, verifies) in [(1, false), (0, true), (0, false), (0, true)] {
        program.load("CODE", 8, secondary, verifies);
    }
    program.load("MISSING", 8, 1, false);
    program.save("CODE", 8);
    program.save("@0:CODE", 8);
    program.load("CODE", 9, 1, false);
    program.save("CODE", 9);
}

fn write_and_read(program: &mut Program) {
    program.open("", [15, 8, 15]);
    program.open("TEXT,S,W", [2, 8, 2]);
    program.write(2, "AB");
    program.write(2, "C");
    program.with_file(CLOSE, 2);
    program.read(15, CHRIN, 14);
    program.open("TEXT,S,R", [2, 8, 2]);
    program.read(2, GETIN, 1);
    program.read(2, CHRIN, 3);
    program.read(2, CHRIN, 2);
    program.open("MISSING,S,R", [3, 8, 3]);
    program.read(3, CHRIN, 2);
    program.read(15, CHRIN, 3);
    program.with_file(CLOSE, 2);
    program.with_file(CLOSE, 3);
    program.write(15, "S:TEXT");
    program.read(15, CHRIN, 3);
    // Closing the command channel closes the file on the drive, though not in the computer.
    program.open("LATE,S,W", [4, 8, 4]);
    program.write(4, "XYZ");
    program.with_file(CLOSE, 15);
    program.repeat(CLALL, 1);
    program.open("LATE,S,R", [4, 8, 4]);
    program.read(4, CHRIN, 1);
    // An error in between ends the talking.
    program.with_file(CHKIN, 4);
    program.with_file(CHKOUT, 7);
    program.with_file(CLOSE, 4);
}

/// Sends a name or a command with the routines of the bus.
fn send(program: &mut Program, secondary: u8, text: &str) {
    program.call(LISTEN, [8, 0x66, 0x77]);
    program.call(SECOND, [secondary, 0x66, 0x77]);
    text.bytes().for_each(|byte| program.call(CIOUT, [byte, 0x66, 0x77]));
    program.repeat(UNLSN, 1);
}

fn use_the_bus(program: &mut Program) {
    program.poke(0x90, &[0]);
    program.call(SETTMO, [0x80, 0x66, 0x77]);
    for (secondary, text) in [(0xF2, "B,S,W"), (0x62, "XY"), (0xE2, ""), (0xF2, "B")] {
        send(program, secondary, text);
    }
    program.call(TALK, [8, 0x66, 0x77]);
    program.call(TKSA, [0x62, 0x66, 0x77]);
    program.repeat(ACPTR, 3);
    program.repeat(UNTLK, 1);
    send(program, 0xE2, "");
    // The usual way to find out which drives there are.
    for device in [9, 8] {
        program.poke(0x90, &[0]);
        program.call_unnoted(LISTEN, [device, 0x66, 0x77]);
        program.call(SECOND, [0x6F, 0x66, 0x77]);
        program.repeat(UNLSN, 1);
    }
}

fn use_absent_device(program: &mut Program) {
    program.open("", [5, 9, 15]);
    program.with_file(CHKOUT, 5);
    program.open("I", [6, 9, 15]);
    program.open("", [7, 4, 255]);
    program.write(7, "AB");
    [5, 6, 7].into_iter().for_each(|number| program.with_file(CLOSE, number));
}

fn program() -> Program {
    let mut program = Program::new();
    save_and_load(&mut program);
    write_and_read(&mut program);
    use_absent_device(&mut program);
    use_the_bus(&mut program);
    program.call(SETMSG, [0xC0, 0, 0]);
    save_and_load(&mut program);
    program.finish()
}

#[test]
fn the_routines_leave_what_they_were_recorded_to_leave_with_a_1541() {
    let program = program();
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    c64.insert_disk(Disk::blank(Format::STANDARD, "disk"));
    c64.load(&prg(&program.code)).and_then(|()| c64.start()).unwrap();
    assert_eq!(c64.run(10_000_000), Stop::Exit(0));
    let saved = c64.disk().unwrap().file("notes").unwrap().unwrap();
    recording::assert_same(&recording::read(RECORDING), &program.lines(&saved));
}

fn run_tool(folder: &Path, tool: &Path, arguments: &str) {
    let output = Command::new(tool).args(arguments.split(' ')).current_dir(folder).output().unwrap();
    assert!(output.status.success(), "{}: {}", tool.display(), String::from_utf8_lossy(&output.stdout));
}

#[test]
#[ignore = "needs VICE and cbmconvert"]
fn the_recording_is_what_the_routines_leave_with_a_1541() {
    let (program, folder) = (program(), tempfile::tempdir().unwrap());
    let folder = folder.path();
    let vice = PathBuf::from(std::env::var_os("VICE").expect("VICE names the folder of x64sc and c1541"));
    std::fs::write(folder.join("calls.prg"), prg(&program.code)).unwrap();
    run_tool(folder, &vice.join("c1541"), "-format disk,id d64 disk.d64");
    let machine = "-default +logcolorize -pal -warp +sound -debugcart -limitcycles 90000000";
    let drive = "-drive8type 1541 -drive8truedrive -8 disk.d64";
    run_tool(
        folder,
        &vice.join("x64sc"),
        &format!("{machine} {drive} -autostartprgmode 1 -autostart calls.prg"),
    );
    run_tool(folder, Path::new("cbmconvert"), "-N -d disk.d64");
    recording::store_or_compare(RECORDING, &program.lines(&std::fs::read(folder.join("notes.prg")).unwrap()));
}
