//! The computer's end of the serial bus, a byte at a time. It is the only way from the KERNAL to the drive.

use super::*;

/// Bits of [`STATUS`].
pub const READ_TIMED_OUT: u8 = 0x02;
pub const END_OF_FILE: u8 = 0x40;
pub const NO_ANSWER: u8 = 0x80;

/// The commands that address a device. Its number is added.
const LISTEN: u8 = 0x20;
const TALK: u8 = 0x40;
const UNLISTEN: u8 = 0x3F;
const UNTALK: u8 = 0x5F;
/// The commands that may follow. The channel's number is added.
pub const DATA: u8 = 0x60;
pub const CLOSE: u8 = 0xE0;
pub const OPEN: u8 = 0xF0;
const CHANNEL: u8 = 0x0F;

/// Bits of [`SERIAL_PORT`].
pub const CLOCK_OUT: u8 = 0x10;
const DATA_OUT: u8 = 0x20;
const ALL_LINES_OUT: u8 = 0x38;

/// What the drive has been told to do.
#[derive(Clone, Default)]
pub enum Role {
    #[default]
    Idle,
    /// The channel, and the name so far.
    Opening(u8, Vec<u8>),
    Listening(u8),
    Talking(u8),
}

/// A secondary address with bit 7 set is not sent.
pub fn is_sent(secondary: u8) -> bool {
    secondary & 0x80 == 0
}

pub fn has_no_answer(c64: &C64) -> bool {
    c64.cpu.memory.ram[STATUS] & NO_ANSWER != 0
}

fn is_present(c64: &C64, device: u8) -> bool {
    device == DRIVE && c64.kernal.disk.is_some()
}

/// Pulls these lines, lets the others go, and gives what the port then reads.
fn pull_lines(bus: &mut Bus, lines: u8) -> u8 {
    bus.set_byte(SERIAL_PORT, bus.peek(SERIAL_PORT) & !ALL_LINES_OUT | lines);
    bus.peek(SERIAL_PORT)
}

/// The real routines time each byte with the first CIA's timer B, which a program thus loses.
fn use_timer(bus: &mut Bus, high_byte: u8) {
    bus.set_byte(0xDC07, high_byte);
    bus.set_byte(0xDC0F, 0x19);
}

/// What sending leaves behind. The byte is shifted out of its variable, and ones come in.
fn transmit(cpu: &mut Cpu, is_answered: bool) {
    let bus = &mut cpu.memory;
    if is_answered {
        (bus.ram[SERIAL_OUT], bus.ram[SERIAL_BITS]) = (0xFF, 0);
        use_timer(bus, 4);
        let marks = bus.ram[SERIAL_IS_LAST];
        leave(cpu).overflow_of(marks);
    } else {
        bus.ram[STATUS] |= NO_ANSWER;
    }
    pull_lines(&mut cpu.memory, if is_answered { CLOCK_OUT } else { 0 });
    leave(cpu).carry(false).interrupts(true);
}

/// Both flags of the bus are set by shifting a one in at the top, and cleared by shifting a zero in.
fn shift_flag(bus: &mut Bus, flag: usize, is_set: bool) {
    bus.ram[flag] = bus.ram[flag] >> 1 | u8::from(is_set) << 7;
}

fn send_held_byte(c64: &mut C64) {
    let Kernal { disk, role } = &mut c64.kernal;
    let byte = c64.cpu.memory.ram[SERIAL_OUT];
    match (&mut *role, disk) {
        (Role::Opening(_, name), _) => name.extend((name.len() < u8::MAX.into()).then_some(byte)),
        (Role::Listening(channel), Some(disk)) if disk.is_open(*channel) => disk.write(*channel, byte),
        _ => return transmit(&mut c64.cpu, false),
    }
    transmit(&mut c64.cpu, true);
}

/// Every device on the bus takes the first byte of a command.
fn command(c64: &mut C64, byte: u8) {
    let is_held = c64.cpu.memory.ram[SERIAL_IS_HELD];
    leave(&mut c64.cpu).overflow_of(is_held);
    if is_held & 0x80 != 0 {
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_LAST, true);
        send_held_byte(c64);
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_HELD, false);
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_LAST, false);
    }
    match (std::mem::take(&mut c64.kernal.role), &mut c64.kernal.disk) {
        (Role::Opening(channel, name), Some(disk)) => disk.open(channel, &name),
        (Role::Listening(_), Some(disk)) => disk.finish_command(),
        _ => {}
    }
    c64.cpu.memory.ram[SERIAL_OUT] = byte;
    transmit(&mut c64.cpu, c64.kernal.disk.is_some());
}

/// Only the device that was addressed takes the second.
fn second_command(c64: &mut C64, device: u8, byte: u8) {
    let is_answered = is_present(c64, device);
    c64.cpu.memory.ram[SERIAL_OUT] = byte;
    transmit(&mut c64.cpu, is_answered);
}

/// `secondary` is one of [`DATA`], [`OPEN`] and [`CLOSE`] with a channel.
pub fn listen(c64: &mut C64, device: u8, secondary: Option<u8>) {
    command(c64, LISTEN | device);
    if let Some(secondary) = secondary {
        second_command(c64, device, secondary);
    }
    let Some(disk) = c64.kernal.disk.as_mut().filter(|_| device == DRIVE) else { return };
    let secondary = secondary.unwrap_or(DATA);
    match secondary & !CHANNEL {
        OPEN => c64.kernal.role = Role::Opening(secondary & CHANNEL, Vec::new()),
        CLOSE => disk.close(secondary & CHANNEL),
        _ => c64.kernal.role = Role::Listening(secondary & CHANNEL),
    }
}

pub fn talk(c64: &mut C64, device: u8, secondary: Option<u8>) {
    command(c64, TALK | device);
    if let Some(secondary) = secondary {
        second_command(c64, device, secondary);
    }
    if !is_present(c64, device) {
        return c64.cpu.memory.raise(Alarm::AbsentTalker(device));
    }
    c64.kernal.role = Role::Talking(secondary.unwrap_or(DATA) & CHANNEL);
    pull_lines(&mut c64.cpu.memory, DATA_OUT);
}

pub fn unlisten(c64: &mut C64) {
    command(c64, UNLISTEN);
    release_bus(&mut c64.cpu);
}

pub fn untalk(c64: &mut C64) {
    command(c64, UNTALK);
    release_bus(&mut c64.cpu);
}

fn release_bus(cpu: &mut Cpu) {
    let port = pull_lines(&mut cpu.memory, 0);
    leave(cpu).result(port);
}

/// Each byte is held back until the next, since the last one must be marked as such. Leaves it in A.
pub fn send(c64: &mut C64, byte: u8) {
    let is_held = c64.cpu.memory.ram[SERIAL_IS_HELD];
    leave(&mut c64.cpu).overflow_of(is_held);
    if is_held & 0x80 != 0 {
        send_held_byte(c64);
        leave(&mut c64.cpu).flags_of(byte);
    } else {
        shift_flag(&mut c64.cpu.memory, SERIAL_IS_HELD, true);
        leave(&mut c64.cpu).flags_of(0x80);
    }
    c64.cpu.memory.ram[SERIAL_OUT] = byte;
    leave(&mut c64.cpu).a(byte).carry(false);
}

/// Gives the next byte, also in A. If none comes, that is whatever the port reads.
pub fn receive(c64: &mut C64) -> u8 {
    let received = match &mut c64.kernal {
        Kernal { role: Role::Talking(channel), disk: Some(disk) } => disk.read(*channel),
        _ => None,
    };
    let cpu = &mut *c64.cpu;
    use_timer(&mut cpu.memory, 1);
    if let Some((byte, is_last)) = received {
        let bus = &mut cpu.memory;
        (bus.ram[SERIAL_IN], bus.ram[SERIAL_BITS]) = (byte, 0);
        bus.ram[STATUS] |= if is_last { END_OF_FILE } else { 0 };
        pull_lines(bus, if is_last { 0 } else { DATA_OUT });
        let status = bus.ram[STATUS];
        leave(cpu).result(byte).overflow_of(status);
    } else {
        cpu.memory.ram[STATUS] |= END_OF_FILE | READ_TIMED_OUT;
        cpu.memory.ram[SERIAL_BITS] = 1;
        release_bus(cpu);
    }
    leave(cpu).carry(false).interrupts(true);
    cpu.registers.accumulator
}
