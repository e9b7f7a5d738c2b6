//! Logical files and channels. All that is known of an open file is in the KERNAL's three tables.

use super::*;

const MAX_FILES: u8 = 10;
/// Each variable that describes the current file, with the table that holds it for every open one.
const TABLES: [(usize, usize); 3] =
    [(FILE_NUMBER, FILE_NUMBERS), (DEVICE, FILE_DEVICES), (SECONDARY_ADDRESS, FILE_SECONDARY_ADDRESSES)];
/// Bits of [`MESSAGE_MODE`].
const SHOWS_ERRORS: u8 = 0x40;
pub const SHOWS_PROGRESS: u8 = 0x80;

/// The numbers that the KERNAL gives in A, with carry set.
#[derive(Clone, Copy)]
pub enum Failure {
    TooManyFiles = 1,
    FileOpen = 2,
    FileNotOpen = 3,
    FileNotFound = 4,
    DeviceNotPresent = 5,
    NotInputFile = 6,
    NotOutputFile = 7,
    MissingName = 8,
    IllegalDevice = 9,
}

/// Does a routine's work, and tells its caller how that went. A failure also resets the channels.
pub fn attempt(c64: &mut C64, work: fn(&mut C64) -> Result<(), Failure>) {
    leave(&mut c64.cpu).carry(false);
    if let Err(failure) = work(c64) {
        fail(c64, failure);
    }
}

pub fn fail(c64: &mut C64, failure: Failure) {
    clear_channels(c64);
    let (number, mode) = (failure as u8, c64.cpu.memory.ram[MESSAGE_MODE]);
    leave(&mut c64.cpu).y(0).overflow_of(mode);
    if mode & SHOWS_ERRORS != 0 {
        let message = b"\rI/O ERROR #";
        say(c64, message);
        say(c64, &[b'0' + number]);
        leave(&mut c64.cpu).y(message.len() as u8);
    }
    leave(&mut c64.cpu).result(number).carry(true);
}

pub fn say(c64: &mut C64, text: &[u8]) {
    text.iter().for_each(|code| printing::send(c64, *code));
}

pub fn name(bus: &mut Bus) -> Vec<u8> {
    let start = bus.word(NAME);
    (0..bus.ram[NAME_LENGTH]).map(|offset| bus.get_byte(start.wrapping_add(offset.into()))).collect()
}

pub fn read_status(cpu: &mut Cpu) {
    let ram = &mut cpu.memory.ram;
    let device = ram[DEVICE];
    let status = if device == RS232 { std::mem::take(&mut ram[RS232_STATUS]) } else { ram[STATUS] };
    leave(cpu).result(status).carry(device >= RS232);
}

pub fn set_message_mode(cpu: &mut Cpu) {
    cpu.memory.ram[MESSAGE_MODE] = cpu.registers.accumulator;
    let status = cpu.memory.ram[STATUS];
    leave(cpu).result(status);
}

/// SETTMO. Only an IEEE-488 card would look at the flag.
pub fn set_timeout(cpu: &mut Cpu) {
    cpu.memory.ram[TIMEOUT_FLAG] = cpu.registers.accumulator;
}

pub fn set_file(cpu: &mut Cpu) {
    cpu.memory.ram[FILE_NUMBER] = cpu.registers.accumulator;
    cpu.memory.ram[DEVICE] = cpu.registers.index_x;
    cpu.memory.ram[SECONDARY_ADDRESS] = cpu.registers.index_y;
}

pub fn set_name(cpu: &mut Cpu) {
    cpu.memory.ram[NAME_LENGTH] = cpu.registers.accumulator;
    cpu.memory.set_ram_word(NAME, xy(cpu));
}

/// A file's place in the tables.
fn find(bus: &Bus, number: u8) -> Option<u8> {
    (0..bus.ram[OPEN_FILES]).rev().find(|place| bus.ram[FILE_NUMBERS + usize::from(*place)] == number)
}

fn make_current(bus: &mut Bus, place: u8) {
    for (variable, table) in TABLES {
        bus.ram[variable] = bus.ram[table + usize::from(place)];
    }
}

pub fn open(c64: &mut C64) -> Result<(), Failure> {
    let bus = &mut c64.cpu.memory;
    let (number, device, place) = (bus.ram[FILE_NUMBER], bus.ram[DEVICE], bus.ram[OPEN_FILES]);
    if number == 0 {
        return Err(Failure::NotInputFile);
    }
    bus.ram[STATUS] = 0;
    if find(bus, number).is_some() {
        return Err(Failure::FileOpen);
    }
    if place >= MAX_FILES {
        return Err(Failure::TooManyFiles);
    }
    // The file stays in the tables even if its device does not answer.
    bus.ram[OPEN_FILES] += 1;
    bus.ram[SECONDARY_ADDRESS] |= serial::DATA;
    for (variable, table) in TABLES {
        bus.ram[table + usize::from(place)] = bus.ram[variable];
    }
    leave(&mut c64.cpu).a(device).x(place).flags_of(0);
    match device {
        KEYBOARD | SCREEN => {}
        TAPE | RS232 => c64.cpu.memory.raise(Alarm::UnknownDevice(device)),
        _ => open_on_device(c64)?,
    }
    Ok(())
}

/// With no name or no secondary address nothing is sent, so a missing device is not noticed.
pub fn open_on_device(c64: &mut C64) -> Result<(), Failure> {
    let ram = &c64.cpu.memory.ram;
    let (device, secondary, length) = (ram[DEVICE], ram[SECONDARY_ADDRESS], ram[NAME_LENGTH]);
    leave(&mut c64.cpu).result(secondary);
    if !serial::is_sent(secondary) {
        return Ok(());
    }
    leave(&mut c64.cpu).y(length).flags_of(length);
    if length == 0 {
        return Ok(());
    }
    c64.cpu.memory.ram[STATUS] = 0;
    serial::listen(c64, device, Some(secondary | serial::OPEN));
    if serial::has_no_answer(c64) {
        return Err(Failure::DeviceNotPresent);
    }
    name(&mut c64.cpu.memory).into_iter().for_each(|byte| serial::send(c64, byte));
    serial::unlisten(c64);
    Ok(())
}

/// Closes file A. The last file in the tables takes its place.
pub fn close(c64: &mut C64) {
    let Some(place) = find(&c64.cpu.memory, c64.cpu.registers.accumulator) else {
        leave(&mut c64.cpu).x(0xFF).flags_of(0xFF).carry(false);
        return;
    };
    make_current(&mut c64.cpu.memory, place);
    if c64.cpu.memory.ram[DEVICE] >= FIRST_SERIAL_DEVICE {
        close_on_device(c64);
    }
    let cpu = &mut *c64.cpu;
    let last = cpu.memory.subtract(OPEN_FILES, 1);
    leave(cpu).a(place).x(place).flags_of(0).carry(false);
    if place != last {
        for (_, table) in TABLES {
            let value = cpu.memory.ram[table + usize::from(last)];
            cpu.memory.ram[table + usize::from(place)] = value;
            leave(cpu).result(value).y(last);
        }
    }
}

pub fn close_on_device(c64: &mut C64) {
    let (device, secondary) = (c64.cpu.memory.ram[DEVICE], c64.cpu.memory.ram[SECONDARY_ADDRESS]);
    leave(&mut c64.cpu).overflow_of(secondary);
    if serial::is_sent(secondary) {
        serial::listen(c64, device, Some(secondary & !serial::OPEN | serial::CLOSE));
        serial::unlisten(c64);
    }
    leave(&mut c64.cpu).carry(false);
}

/// CHKIN.
pub fn choose_input(c64: &mut C64) -> Result<(), Failure> {
    let device = choose_file_x(&mut c64.cpu)?;
    if device >= FIRST_SERIAL_DEVICE {
        address_device(c64, serial::talk)?;
    }
    c64.cpu.memory.ram[INPUT_DEVICE] = device;
    Ok(())
}

/// CHKOUT.
pub fn choose_output(c64: &mut C64) -> Result<(), Failure> {
    let device = choose_file_x(&mut c64.cpu)?;
    if device == KEYBOARD {
        return Err(Failure::NotOutputFile);
    }
    if device >= FIRST_SERIAL_DEVICE {
        address_device(c64, serial::listen)?;
    }
    c64.cpu.memory.ram[OUTPUT_DEVICE] = device;
    Ok(())
}

/// Gives its device.
fn choose_file_x(cpu: &mut Cpu) -> Result<u8, Failure> {
    cpu.memory.ram[STATUS] = 0;
    let place = find(&cpu.memory, cpu.registers.index_x).ok_or(Failure::FileNotOpen)?;
    make_current(&mut cpu.memory, place);
    let device = cpu.memory.ram[DEVICE];
    leave(cpu).a(device).x(place).flags_of(0);
    Ok(device)
}

fn address_device(c64: &mut C64, address: fn(&mut C64, u8, Option<u8>)) -> Result<(), Failure> {
    let (device, secondary) = (c64.cpu.memory.ram[DEVICE], c64.cpu.memory.ram[SECONDARY_ADDRESS]);
    address(c64, device, serial::is_sent(secondary).then_some(secondary));
    let status = c64.cpu.memory.ram[STATUS];
    leave(&mut c64.cpu).a(device).x(device).flags_of(status).overflow_of(status);
    if serial::has_no_answer(c64) { Err(Failure::DeviceNotPresent) } else { Ok(()) }
}

/// CLRCHN.
pub fn clear_channels(c64: &mut C64) {
    if c64.cpu.memory.ram[OUTPUT_DEVICE] >= FIRST_SERIAL_DEVICE {
        serial::unlisten(c64);
    }
    let was_on_bus = c64.cpu.memory.ram[INPUT_DEVICE] >= FIRST_SERIAL_DEVICE;
    if was_on_bus {
        serial::untalk(c64);
    }
    (c64.cpu.memory.ram[INPUT_DEVICE], c64.cpu.memory.ram[OUTPUT_DEVICE]) = (KEYBOARD, SCREEN);
    leave(&mut c64.cpu).result(KEYBOARD).x(SCREEN).carry(!was_on_bus);
}

/// CLALL. The drive is not told, so its files stay open.
pub fn forget_all(c64: &mut C64) {
    c64.cpu.memory.ram[OPEN_FILES] = 0;
    clear_channels(c64);
}
