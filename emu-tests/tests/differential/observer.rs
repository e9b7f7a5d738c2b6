//! Calls routines on one machine, and writes down what they do.

use std::fmt::Write;

use rpg64_emu::{C64, Registers};

const MAX_CYCLES: u64 = 5_000_000;
const RETURN_ADDRESS: u16 = 0x0900;
/// Where CHRIN waits for keys.
const TYPING: u16 = 0xE5D4;
const STACK: u16 = 0x0100;
/// The zero page with the digits of a number after it, and pages 2 and 3. The stack holds only rubbish.
const VARIABLES: [std::ops::Range<usize>; 2] = [0..0x010B, 0x0200..0x0400];
const REST_OF_MEMORY: usize = 0x0400;
/// Those that the KERNAL sets, and that do not change by themselves.
const CHIP_REGISTERS: [u16; 12] =
    [0xD015, 0xD016, 0xD018, 0xD020, 0xD021, 0xD02E, 0xD418, 0xDC00, 0xDC02, 0xDC03, 0xDD00, 0xDD02];

pub struct Observer {
    pub c64: C64,
    pub lines: Vec<String>,
    /// Pokes have led the cursor off the screen, where the real editor's addresses come from its own code, or
    /// have made a line of more than two rows. Nothing more is run or written down.
    pub has_lost_cursor: bool,
    ram: Vec<u8>,
    colours: Vec<u8>,
    chips: [u8; CHIP_REGISTERS.len()],
}

/// `a=00 x=03 y=00 p=24`
pub fn describe([a, x, y, flags]: [u8; 4]) -> String {
    format!("a={a:02X} x={x:02X} y={y:02X} p={flags:02X}")
}

/// ` D3:05` for each byte that differs.
pub fn changes(first_address: usize, old: &[u8], new: &[u8]) -> String {
    let mut text = String::new();
    for (address, (old, new)) in (first_address..).zip(old.iter().zip(new)) {
        if old != new {
            write!(text, " {address:02X}:{new:02X}").unwrap();
        }
    }
    text
}

/// FNV-1a.
fn checksum(text: &str) -> u32 {
    text.bytes().fold(0x811C_9DC5, |sum, byte| (sum ^ u32::from(byte)).wrapping_mul(0x0100_0193))
}

impl Observer {
    pub fn new(c64: C64) -> Self {
        let (ram, colours) = (c64.ram().to_vec(), c64.colours().to_vec());
        Self {
            chips: CHIP_REGISTERS.map(|register| c64.inspect(register)),
            c64,
            lines: Vec::new(),
            has_lost_cursor: false,
            ram,
            colours,
        }
    }

    pub fn peek(&self, address: u16) -> u8 {
        self.c64.peek(address)
    }

    /// What is poked shows among the changes of the next call.
    pub fn poke(&mut self, start: u16, bytes: &[u8]) {
        (start..).zip(bytes).for_each(|(address, byte)| self.c64.poke(address, *byte));
    }

    fn push(&mut self, bytes: &[u8]) {
        let mut registers = self.c64.registers();
        for byte in bytes {
            self.c64.poke(STACK + u16::from(registers.sp), *byte);
            registers.sp -= 1;
        }
        self.c64.set_registers(registers);
    }

    /// Runs until the routine returns, or waits for keys.
    pub fn call(&mut self, routine: u16, given @ [a, x, y, flags]: [u8; 4]) {
        if self.has_lost_cursor {
            return;
        }
        self.push(&(RETURN_ADDRESS - 1).to_be_bytes());
        self.c64.set_registers(Registers { a, x, y, flags, pc: routine, ..self.c64.registers() });
        self.go_on(&format!("{routine:04X} {}", describe(given)));
    }

    pub fn go_on(&mut self, cause: &str) {
        if self.has_lost_cursor {
            return;
        }
        let outcome =
            self.c64.run_until(MAX_CYCLES, |c64| c64.registers().pc == RETURN_ADDRESS || is_waiting(c64));
        assert_eq!(outcome, Ok(()), "{cause}, after {:#?}", self.lines.last_chunk::<5>());
        self.write_down(cause);
    }

    pub fn is_waiting(&self) -> bool {
        !self.has_lost_cursor && is_waiting(&self.c64)
    }

    /// Enters a handler as the processor would, and runs to its end.
    pub fn interrupt(&mut self, handler: u16) {
        if self.has_lost_cursor {
            return;
        }
        let before = self.c64.registers();
        let [high, low] = before.pc.to_be_bytes();
        self.push(&[high, low, before.flags]);
        self.c64.set_registers(Registers { pc: handler, flags: before.flags | 0x04, ..self.c64.registers() });
        self.c64.run_until(MAX_CYCLES, |c64| c64.registers() == before).unwrap();
        self.write_down(&format!("{handler:04X}"));
    }

    fn write_down(&mut self, cause: &str) {
        let [last_column, row, first_link] = [0xD5, 0xD6, 0xD9].map(|variable| self.peek(variable));
        if row > 24 || last_column > 79 || first_link < 0x80 {
            self.has_lost_cursor = true;
            return;
        }
        let Registers { a, x, y, flags, sp, pc } = self.c64.registers();
        let state = if pc == TYPING { "waits".to_owned() } else { describe([a, x, y, flags]) };
        let mut line = format!("{cause} -> {state} s={sp:02X}");
        let ram = self.c64.ram();
        for range in VARIABLES {
            line += &changes(range.start, &self.ram[range.clone()], &ram[range]);
        }
        let chips = CHIP_REGISTERS.map(|register| self.c64.inspect(register));
        for (index, register) in CHIP_REGISTERS.into_iter().enumerate() {
            line += &changes(register.into(), &self.chips[index..=index], &chips[index..=index]);
        }
        let mut rest = changes(0xD800, &self.colours, self.c64.colours());
        for start in (REST_OF_MEMORY..ram.len()).step_by(1024) {
            let (old, new) = (&self.ram[start..][..1024], &ram[start..][..1024]);
            if old != new {
                rest += &changes(start, old, new);
            }
        }
        // A cleared or scrolled screen would fill pages.
        line += &if rest.len() > 40 { format!(" memory:{:08X}", checksum(&rest)) } else { rest };
        self.lines.push(line);
        self.ram.copy_from_slice(ram);
        self.colours.copy_from_slice(self.c64.colours());
        self.chips = chips;
    }
}

/// CHRIN has found the key buffer empty, and has said so in the two variables that it copies the count to.
fn is_waiting(c64: &C64) -> bool {
    c64.registers().pc == TYPING && [0xC6, 0xCC, 0x292].iter().all(|variable| c64.ram()[*variable] == 0)
}
