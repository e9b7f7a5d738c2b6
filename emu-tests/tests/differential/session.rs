//! A random sequence of what programs do with the KERNAL.

use fastrand::Rng;
use rpg64_emu::{C64, ControlPort, Joystick, Key};

use crate::entries::*;
use crate::observer::Observer;

const CARRY: u8 = 0x01;
/// N, V, I, Z and C. The real routines do not work in decimal mode.
const FREE_FLAGS: u8 = 0xC7;
const UNUSED_FLAG: u8 = 0x20;

const KEYS_WAITING: u16 = 0xC6;
const KEY_BUFFER: u16 = 0x0277;
const INPUT_DEVICE: u16 = 0x99;
const TEXT: u16 = 0xC800;
const OWN_CODE: u16 = 0x0A00;

/// RETURN, the cursor keys, DEL, INST, a quote, a space and reverse.
const EDITING_KEYS: &[u8] = b"\r\x11\x11\x91\x1d\x9d\x9d\x14\x14\x94\x94\" \x12\x92";
/// The keyboard, the screen, and two that are not there.
const DEVICES: [u8; 6] = [0, 3, 3, 3, 4, 8];

pub struct Session {
    machine: Observer,
    rng: Rng,
}

/// Each with its share of the steps.
type Activity = (fn(&mut Session), usize);
const ACTIVITIES: [Activity; 10] = [
    (Session::print, 8),
    (Session::move_cursor, 4),
    (Session::read_input, 4),
    (Session::scan_keys, 3),
    (Session::use_file, 8),
    (Session::use_basic, 2),
    (Session::use_clock, 2),
    (Session::poke_variable, 3),
    (Session::set_up, 1),
    (Session::hook, 1),
];

/// Gives about `length` lines.
pub fn run(c64: &C64, seed: u64, length: usize) -> Vec<String> {
    let mut session = Session { machine: Observer::new(c64.clone()), rng: Rng::with_seed(seed) };
    session.machine.c64.guard(&[]);
    session.stop_timer();
    let shares = ACTIVITIES.iter().flat_map(|(activity, share)| std::iter::repeat_n(activity, *share));
    let shares = Vec::from_iter(shares);
    while session.machine.lines.len() < length && !session.machine.has_lost_cursor {
        session.pick(&shares)(&mut session);
    }
    session.machine.lines
}

impl Session {
    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[usize::from(self.rng.u8(..choices.len() as u8))]
    }

    fn once_in(&mut self, times: u8) -> bool {
        self.rng.u8(..times) == 0
    }

    /// The registers that are not given are random.
    fn call(&mut self, routine: u16, a: Option<u8>, xy: Option<[u8; 2]>) {
        let [any_a, any_x, any_y, flags] = self.rng.u32(..).to_le_bytes();
        let [x, y] = xy.unwrap_or([any_x, any_y]);
        self.machine.call(routine, [a.unwrap_or(any_a), x, y, flags & FREE_FLAGS | UNUSED_FLAG]);
    }

    fn call_one_of(&mut self, routines: &[u16]) {
        let routine = self.pick(routines);
        self.call(routine, None, None);
    }

    /// The two KERNALs take different times, so interrupts come only when they are asked for.
    fn stop_timer(&mut self) {
        let (no_interrupts, load_and_stop) = (0x7F, 0x10);
        self.machine.poke(0xDC0D, &[no_interrupts, load_and_stop]);
    }

    fn character(&mut self) -> u8 {
        let code = match self.rng.u8(..8) {
            0..3 => self.pick(EDITING_KEYS),
            3 => self.rng.u8(..),
            _ => self.rng.u8(b'A'..=b'Z'),
        };
        // From beyond the end of a line, DEL and INST move 256 colours. Low on the screen, that wrecks a CIA.
        let [column, last_column, colour_page] =
            [0xD3, 0xD5, 0xF4].map(|variable| self.machine.peek(variable));
        if code & 0x7F == 0x14 && column > last_column && colour_page == 0xDB { b' ' } else { code }
    }

    fn print(&mut self) {
        let (routine, repeats) = (self.pick(&[CHROUT, CHROUT, PRINT]), self.pick(&[1, 1, 1, 1, 1, 3, 12]));
        for _ in 0..self.rng.u8(1..6) {
            let code = self.character();
            (0..repeats).for_each(|_| self.call(routine, Some(code), None));
        }
    }

    /// Most faults of an editor are at the edges.
    fn place(&mut self) -> [u8; 2] {
        let (row, column) = (self.rng.u8(..25), self.rng.u8(..40));
        [self.pick(&[row, row, 0, 23, 24, 24]), self.pick(&[column, 0, 37, 38, 39])]
    }

    fn move_cursor(&mut self) {
        let place = self.place();
        match self.rng.u8(..12) {
            0 => self.call_one_of(&[CLEAR, HOME, SCREEN, POINT_AT_COLOURS]),
            1 => {
                let routine = self.pick(&[CLEAR_ROW, SCROLL]);
                self.call(routine, None, Some(place));
                self.machine.call(PLOT, [0, place[0], place[1], UNUSED_FLAG]);
            }
            2 => {
                self.machine.poke(0xD6, &place[..1]);
                self.machine.poke(0xD3, &place[1..]);
                self.call(POINT_AT_CURSOR, None, None);
            }
            _ => self.call(PLOT, None, Some(place)),
        }
    }

    fn fill_key_buffer(&mut self, ends_line: bool) {
        let mut keys = Vec::from_iter((0..self.rng.u8(1..10)).map(|_| self.character()));
        if self.once_in(20) {
            let shifted_run_stop = 0x83;
            keys.push(shifted_run_stop);
        } else if ends_line {
            keys.push(b'\r');
        }
        self.machine.poke(KEY_BUFFER, &keys);
        self.machine.poke(KEYS_WAITING, &[keys.len() as u8]);
    }

    fn read_input(&mut self) {
        if self.once_in(3) {
            self.fill_key_buffer(false);
            self.call(TAKE_KEY, None, None);
            return (0..self.rng.u8(..6)).for_each(|_| self.call_one_of(&[GETIN, TAKE_ANY_KEY]));
        }
        for _ in 0..self.pick(&[1, 4, 20]) {
            self.call(CHRIN, None, None);
            while self.machine.is_waiting() {
                (0..self.pick(&[0, 0, 0, 3])).for_each(|_| self.machine.interrupt(IRQ));
                let ends_line = self.once_in(3);
                self.fill_key_buffer(ends_line);
                self.machine.go_on("keys");
            }
            let has_read_line = self.machine.c64.registers().a == b'\r';
            if has_read_line || self.machine.peek(INPUT_DEVICE) > 3 {
                break;
            }
        }
    }

    fn scan_keys(&mut self) {
        let names = ["", "", "{shift}", "{rshift}", "{commodore}", "{ctrl}", "{shift+commodore}", "{stop}"];
        let mut keys = Key::parse_all(self.pick(&names)).unwrap();
        for _ in 0..self.pick(&[0, 1, 1, 1, 2, 3]) {
            keys.extend(Key::from_petscii(self.character()));
        }
        self.machine.c64.hold(keys.into_iter().reduce(|held, key| held | key));
        let pushed = self.pick(&[Joystick::UP, Joystick::LEFT, Joystick::FIRE]);
        let port = self.pick(&[ControlPort::One, ControlPort::Two]);
        if self.once_in(8) {
            self.machine.c64.joystick(port, pushed);
        }
        if self.once_in(2) {
            self.machine.poke(KEYS_WAITING, &[0]);
        }
        for _ in 0..self.pick(&[1, 2, 5, 30]) {
            match self.rng.u8(..8) {
                0..4 => self.call(SCNKEY, None, None),
                4 => self.call_one_of(&[UDTIM, STOP]),
                _ => self.machine.interrupt(IRQ),
            }
        }
        if self.once_in(10) {
            self.call(SCROLL, None, None);
            self.call(HOME, None, None);
        }
        self.machine.c64.joystick(port, Joystick::CENTRE);
        self.machine.c64.hold(None);
        if self.once_in(4) {
            self.machine.poke(0xDC00, &[0x7F]);
            self.machine.interrupt(NMI);
        }
    }

    fn use_file(&mut self) {
        let number = self.pick(&[0, 1, 1, 1, 2, 2, 2, 3, 4, 5, 6, 7, 8, 9, 130, 255]);
        let (device, secondary) = (self.pick(&DEVICES), self.pick(&[0, 1, 2, 15, 255]));
        match self.rng.u8(..16) {
            0..5 => {
                let length = self.pick(&[0, 0, 4]);
                self.machine.poke(TEXT, b"NAME");
                self.call(SETNAM, Some(length), Some(TEXT.to_le_bytes()));
                self.call(SETLFS, Some(number), Some([device, secondary]));
                self.call_one_of(&[OPEN, OPEN, OPEN, OPEN, OPEN, LOAD, SAVE]);
            }
            5..7 => self.call(CLOSE, Some(number), None),
            // Reading from a device that is not there never ends.
            7..9 if self.device_of(number) <= Some(3) => self.call(CHKIN, None, Some([number, secondary])),
            9..11 => self.call(CHKOUT, None, Some([number, secondary])),
            11 if self.once_in(4) => self.call(CLALL, None, None),
            12 => self.call(SETMSG, None, None),
            _ => self.call_one_of(&[CLRCHN, READST]),
        }
    }

    fn device_of(&self, number: u8) -> Option<u8> {
        let (count, numbers, devices) = (self.machine.peek(0x98).into(), 0x0259, 0x0263);
        let place = (0..count).rfind(|place| self.machine.peek(numbers + place) == number)?;
        Some(self.machine.peek(devices + place))
    }

    fn use_basic(&mut self) {
        if self.once_in(2) {
            let [x, a] = (self.rng.u16(..) >> self.rng.u8(..16)).to_le_bytes();
            return self.call(LINPRT, Some(a), Some([x, a]));
        }
        let length = self.pick(&[0, 1, 5, 30, 70]);
        let text = Vec::from_iter((0..length).map(|_| self.character()).chain([0]));
        // The second place is BASIC's input buffer.
        let start = self.pick(&[TEXT + 3, TEXT + 0xF0, 0x0200]);
        self.machine.poke(start, &text);
        let [low, high] = start.to_le_bytes();
        self.call(STROUT, Some(low), Some([low, high]));
    }

    fn use_clock(&mut self) {
        if self.once_in(3) {
            let nearly_midnight = [0xFF, 0x19, 0x4F];
            let [a, x, y] = self.pick(&[nearly_midnight, [0xFE, 0xFF, 0], [0xFF; 3]]);
            self.call(SETTIM, Some(a), Some([x, y]));
        }
        (0..3).for_each(|_| self.call_one_of(&[UDTIM, UDTIM, UDTIM, RDTIM, SETTIM, STOP]));
    }

    /// The pokes that are found in programs.
    fn poke_variable(&mut self) {
        let ([row, column], colour) = (self.place(), self.rng.u8(..16));
        let (address, values): (u16, &[u8]) = match self.rng.u8(..14) {
            0 => (0xD6, &[row]),
            1 => (0xD3, &[column]),
            2 => (0xC7, &[0, 1]),
            3 => (0xD4, &[0, 1]),
            4 => (0xCC, &[0, 0, 1]),
            5 => (0x0286, &[colour]),
            6 => (0x0288, &[0x04, 0x44, 0xC0]),
            7 => (0x0289, &[0, 1, 10, 10]),
            8 => (0x028A, &[0, 0x40, 0x80]),
            9 => (0x0291, &[0, 0x80]),
            10 => (0x0292, &[0, 1]),
            11 => (0x98, &[0]),
            12 => (0xDC00, &[0x00, 0xFD, 0xFF]),
            _ => (0xDC02, &[0xE0, 0xFF, 0xFF, 0xFF]),
        };
        let value = self.pick(values);
        self.machine.poke(address, &[value]);
    }

    fn set_up(&mut self) {
        match self.rng.u8(..8) {
            0 => {
                let basic_variables = self.machine.c64.ram()[2..0x90].to_vec();
                for routine in [RAMTAS, RESTOR, IOINIT, CINT] {
                    self.call(routine, None, None);
                    self.stop_timer();
                }
                self.machine.poke(2, &basic_variables);
            }
            1 => {
                let [low, high] = TEXT.to_le_bytes();
                [CARRY, 0].into_iter().for_each(|carry| self.machine.call(VECTOR, [0, low, high, carry]));
            }
            2 => {
                let colour = self.rng.u8(..16);
                self.call(CLEAR_IN_COLOUR, Some(colour), None);
            }
            3..6 => self.call_one_of(&[MEMTOP, MEMBOT, IOBASE]),
            _ => self.call_one_of(&[RESTOR, IOINIT, CINT, RESET_EDITOR, RESET_VIDEO]),
        }
        self.stop_timer();
    }

    /// Puts code of the program's own into a vector for a while. It counts its calls, and goes on in the ROM.
    fn hook(&mut self) {
        let (vector, goes_on_at, activity): (u16, u16, fn(&mut Self)) = self.pick(&[
            (0x028F, 0xEB48, Self::scan_keys as fn(&mut Self)),
            (0x028F, 0xEAE0, Self::scan_keys),
            (0x028F, 0xEB42, Self::scan_keys),
            (0x0314, 0xEA34, Self::scan_keys),
            (0x0314, 0xEA61, Self::scan_keys),
            (0x0314, 0xEA7B, Self::scan_keys),
            (0x0326, 0xF1CA, Self::use_basic),
        ]);
        let ([low, high], old) =
            (goes_on_at.to_le_bytes(), [vector, vector + 1].map(|at| self.machine.peek(at)));
        // inc $02 / jmp
        self.machine.poke(OWN_CODE, &[0xE6, 0x02, 0x4C, low, high]);
        self.machine.poke(vector, &OWN_CODE.to_le_bytes());
        activity(self);
        self.machine.poke(vector, &old);
    }
}
