//! Logical files and channels: the keyboard, the screen, and sequential files on the drive.

use super::disk::Transfer;
use super::*;

const MAX_FILES: usize = 10;
pub const END_OF_FILE: u8 = 0x40;
pub const READ_TIMED_OUT: u8 = 0x02;
const NO_ANSWER: u8 = 0x80;

/// The numbers that the KERNAL gives in A, with carry set.
#[derive(Clone, Copy)]
pub enum Failure {
    TooManyFiles = 1,
    FileOpen = 2,
    FileNotOpen = 3,
    FileNotFound = 4,
    DeviceNotPresent = 5,
    NotOutputFile = 7,
    MissingName = 8,
    IllegalDevice = 9,
}

#[derive(Clone)]
pub struct OpenFile {
    number: u8,
    device: u8,
    transfer: Transfer,
}

impl C64 {
    /// The files that the program has opened for writing and not closed, by the paths that they would have.
    /// They are not among the [`saved_files`](Self::saved_files), as a real drive could not read them back.
    pub fn unclosed_files(&self) -> Vec<std::path::PathBuf> {
        let Some(disk) = &self.kernal.disk else { return Vec::new() };
        self.kernal.files.iter().filter_map(|file| disk.path_being_written(&file.transfer)).collect()
    }
}

pub fn report(cpu: &mut Cpu, outcome: Result<(), Failure>) {
    set_carry(cpu, outcome.is_err());
    if let Err(failure) = outcome {
        cpu::load_accumulator(cpu, failure as u8);
        if let Failure::DeviceNotPresent = failure {
            cpu.memory.ram[STATUS] |= NO_ANSWER;
        }
    }
}

pub fn name(bus: &Bus) -> Vec<u8> {
    (0..bus.ram[NAME_LENGTH]).map(|offset| bus.peek(bus.word(NAME).wrapping_add(offset.into()))).collect()
}

pub fn read_status(c64: &mut C64) {
    let status = c64.cpu.memory.ram[STATUS];
    cpu::load_accumulator(&mut c64.cpu, status);
}

pub fn set_file(c64: &mut C64) {
    let Cpu { registers, memory, .. } = &mut *c64.cpu;
    (memory.ram[FILE_NUMBER], memory.ram[DEVICE], memory.ram[SECONDARY_ADDRESS]) =
        (registers.accumulator, registers.index_x, registers.index_y);
}

pub fn set_name(c64: &mut C64) {
    let cpu = &mut *c64.cpu;
    cpu.memory.ram[NAME_LENGTH] = cpu.registers.accumulator;
    cpu.memory.set_ram_word(NAME, xy(cpu));
}

pub fn open(c64: &mut C64) {
    let outcome = try_open(&mut c64.kernal, &mut c64.cpu.memory);
    report(&mut c64.cpu, outcome);
}

fn try_open(kernal: &mut Kernal, bus: &mut Bus) -> Result<(), Failure> {
    let (number, device) = (bus.ram[FILE_NUMBER], bus.ram[DEVICE]);
    if kernal.files.iter().any(|file| file.number == number) {
        return Err(Failure::FileOpen);
    }
    if kernal.files.len() == MAX_FILES {
        return Err(Failure::TooManyFiles);
    }
    bus.ram[STATUS] = 0;
    let transfer = match (device, &mut kernal.disk) {
        (KEYBOARD | SCREEN, _) => Transfer::Nothing,
        (DRIVE, Some(disk)) => disk.open(&name(bus), bus.ram[SECONDARY_ADDRESS] & 0x0F),
        _ => return Err(Failure::DeviceNotPresent),
    };
    kernal.files.push(OpenFile { number, device, transfer });
    bus.ram[OPEN_FILES] = kernal.files.len() as u8;
    Ok(())
}

pub fn close(c64: &mut C64) {
    let Kernal { files, disk, .. } = &mut c64.kernal;
    for file in files.extract_if(.., |file| file.number == c64.cpu.registers.accumulator) {
        disk.iter_mut().for_each(|disk| disk.close(&file.transfer));
    }
    c64.cpu.memory.ram[OPEN_FILES] = files.len() as u8;
    report(&mut c64.cpu, Ok(()));
}

/// Makes file X the one to read or to write, as `variable` says.
pub fn choose_channel(c64: &mut C64, variable: usize) {
    let number = c64.cpu.registers.index_x;
    let outcome = match c64.kernal.files.iter().find(|file| file.number == number) {
        None => Err(Failure::FileNotOpen),
        Some(OpenFile { device: KEYBOARD, .. }) if variable == OUTPUT_DEVICE => Err(Failure::NotOutputFile),
        Some(file) => {
            (c64.cpu.memory.ram[variable], c64.cpu.memory.ram[STATUS]) = (file.device, 0);
            c64.kernal.channels[variable - INPUT_DEVICE] = Some(number);
            Ok(())
        }
    };
    report(&mut c64.cpu, outcome);
}

pub fn clear_channels(c64: &mut C64) {
    (c64.cpu.memory.ram[INPUT_DEVICE], c64.cpu.memory.ram[OUTPUT_DEVICE]) = (KEYBOARD, SCREEN);
    c64.kernal.channels = [None; 2];
    c64.kernal.disk.iter_mut().for_each(disk::Disk::finish_command);
}

pub fn forget_all(c64: &mut C64) {
    c64.kernal.files.clear();
    c64.cpu.memory.ram[OPEN_FILES] = 0;
    clear_channels(c64);
}

fn channel(kernal: &mut Kernal, variable: usize) -> Option<(&mut disk::Disk, &mut Transfer)> {
    let number = kernal.channels[variable - INPUT_DEVICE]?;
    let file = kernal.files.iter_mut().find(|file| file.number == number)?;
    Some((kernal.disk.as_mut()?, &mut file.transfer))
}

pub fn read(c64: &mut C64) -> u8 {
    let read = channel(&mut c64.kernal, INPUT_DEVICE).and_then(|(disk, transfer)| disk.read(transfer));
    c64.cpu.memory.ram[STATUS] |= match read {
        Some((_, false)) => 0,
        Some((_, true)) => END_OF_FILE,
        None => END_OF_FILE | READ_TIMED_OUT,
    };
    read.map_or(RETURN, |(byte, _)| byte)
}

pub fn write(c64: &mut C64, byte: u8) {
    match channel(&mut c64.kernal, OUTPUT_DEVICE) {
        Some((disk, transfer)) => disk.write(transfer, byte),
        None => c64.cpu.memory.ram[STATUS] |= NO_ANSWER,
    }
}
