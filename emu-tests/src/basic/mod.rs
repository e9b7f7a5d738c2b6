//! A BASIC program in memory: the links between its lines, and the address that its `SYS` line names.

pub mod variables;

use crate::LoadError;
use crate::bus::{Bank, Bus, UNWRITTEN};

pub const START: u16 = 0x0801;
pub const END: u16 = 0xA000;
/// A line starts with the address of the next, and its own number.
const LINE_HEADER: usize = 4;
/// BASIC counts a line's bytes in one register.
const LONGEST_LINE: usize = 255;

const REM: u8 = 0x8F;
const SYS: u8 = 0x9E;
const PLUS: u8 = 0xAA;
const MINUS: u8 = 0xAB;
const TIMES: u8 = 0xAC;
const DIVIDED_BY: u8 = 0xAD;
const POWER: u8 = 0xAE;
/// `AND`, `OR` and the comparisons.
const OTHER_OPERATORS: std::ops::RangeInclusive<u8> = 0xAF..=0xB3;
const PEEK: u8 = 0xC2;
const PI: u8 = 0xFF;

/// The statement that starts a program's machine code.
#[derive(Clone, Copy)]
pub struct SysLine {
    pub entry: u16,
    pub line_number: u16,
    /// The address of the byte before the statement.
    pub statement: u16,
    /// The address of the first byte after the expression.
    pub rest: u16,
}

fn is_missing(bus: &Bus, address: u16) -> bool {
    bus.marks[usize::from(address)] & UNWRITTEN != 0
}

/// The bytes from BASIC's start that something has loaded or written.
fn text(bus: &Bus) -> &[u8] {
    let end = (START..END).find(|address| is_missing(bus, *address)).unwrap_or(END);
    &bus.ram[START.into()..end.into()]
}

/// A link whose high byte is 0 ends the program.
fn starts_with_line(text: &[u8]) -> bool {
    matches!(text, [_, 1..=255, ..])
}

pub fn has_program(bus: &Bus) -> bool {
    starts_with_line(text(bus))
}

/// Points each line at the next, as `LOAD` does. Assemblers' stubs often have any number there.
pub fn relink(bus: &mut Bus) {
    let (text, mut line) = (text(bus).to_vec(), 0);
    while starts_with_line(&text[line..]) {
        // The search for the end takes it that no line is empty.
        let mut searched = (line + LINE_HEADER + 1..text.len()).take(LONGEST_LINE - LINE_HEADER);
        let Some(end) = searched.find(|offset| text[*offset] == 0) else { return };
        bus.set_ram_word(START + line as u16, START + end as u16 + 1);
        line = end + 1;
    }
}

/// Finds the first statement that is no remark, which must be `SYS`.
pub fn sys_line(bus: &Bus) -> Result<SysLine, LoadError> {
    let (text, mut line) = (text(bus), 0);
    while starts_with_line(&text[line..]) {
        let body = text.get(line + LINE_HEADER..).unwrap_or_default();
        let length = body.iter().position(|byte| *byte == 0);
        let length = length.ok_or(LoadError::Truncated(START + text.len() as u16))?;
        let mut reader = Reader { bus, rest: &body[..length.min(LONGEST_LINE)] };
        let readable_end = line + LINE_HEADER + reader.rest.len();
        let mut statement = START + line as u16 - 1;
        while reader.take(b':') {
            statement = START + (readable_end - reader.rest.len()) as u16 - 1;
        }
        if reader.take(SYS) {
            let entry = reader.address().ok_or(LoadError::NoSysLine)?;
            if is_missing(bus, entry) && bus.bank(entry) == Bank::Ram {
                return Err(LoadError::Truncated(entry));
            }
            let line_number = u16::from_le_bytes([text[line + 2], text[line + 3]]);
            return Ok(SysLine {
                entry,
                line_number,
                statement,
                rest: START + (readable_end - reader.rest.len()) as u16,
            });
        }
        if !reader.take(REM) && reader.peek().is_some() {
            break;
        }
        line += LINE_HEADER + length + 1;
    }
    Err(LoadError::NoSysLine)
}

/// Works out arithmetic on numbers and `PEEK`. Like BASIC, it skips spaces everywhere, even within a number.
struct Reader<'a> {
    bus: &'a Bus,
    rest: &'a [u8],
}

impl Reader<'_> {
    fn peek(&mut self) -> Option<u8> {
        while let [b' ', rest @ ..] = self.rest {
            self.rest = rest;
        }
        self.rest.first().copied()
    }

    fn take(&mut self, wanted: u8) -> bool {
        let is_there = self.peek() == Some(wanted);
        if is_there {
            self.rest = &self.rest[1..];
        }
        is_there
    }

    /// Whatever follows the expression is not looked at, since `SYS` has jumped by then.
    fn address(&mut self) -> Option<u16> {
        /// More than the error of arithmetic in binary, so that `20.61*100` is not cut down to 2060.
        const ROUNDING: f64 = 1e-7;
        let value = self.sum()? + ROUNDING;
        let goes_on = self.peek().is_some_and(|next| OTHER_OPERATORS.contains(&next));
        (!goes_on && (0.0..65536.0).contains(&value)).then_some(value as u16)
    }

    fn sum(&mut self) -> Option<f64> {
        let mut value = self.product()?;
        loop {
            if self.take(PLUS) {
                value += self.product()?;
            } else if self.take(MINUS) {
                value -= self.product()?;
            } else {
                return Some(value);
            }
        }
    }

    fn product(&mut self) -> Option<f64> {
        let mut value = self.power()?;
        loop {
            if self.take(TIMES) {
                value *= self.power()?;
            } else if self.take(DIVIDED_BY) {
                value /= self.power()?;
            } else {
                return Some(value);
            }
        }
    }

    fn power(&mut self) -> Option<f64> {
        let mut value = self.operand()?;
        while self.take(POWER) {
            value = value.powf(self.operand()?);
        }
        Some(value)
    }

    fn operand(&mut self) -> Option<f64> {
        if self.take(PEEK) {
            let address = self.peek().filter(|next| *next == b'(').and_then(|_| self.operand())?;
            let address = u16::try_from(address as i64).ok().filter(|at| !is_missing(self.bus, *at))?;
            Some(self.bus.peek(address).into())
        } else if self.take(PLUS) {
            self.operand()
        } else if self.take(MINUS) {
            self.power().map(|value| -value)
        } else if self.take(PI) {
            Some(std::f64::consts::PI)
        } else if self.take(b'(') {
            self.sum().filter(|_| self.take(b')'))
        } else {
            self.number()
        }
    }

    /// Any part may be left out, as in `.5` and `2061E`, but not all of them.
    fn number(&mut self) -> Option<f64> {
        self.peek().filter(|first| first.is_ascii_digit() || *first == b'.')?;
        let whole = self.digits();
        let fraction = if self.take(b'.') { self.digits() } else { String::new() };
        let mut exponent = String::from("0");
        if self.take(b'E') {
            if self.take(MINUS) || self.take(b'-') {
                exponent.insert(0, '-');
            } else if !self.take(PLUS) {
                self.take(b'+');
            }
            exponent += &self.digits();
        }
        format!("0{whole}.{fraction}e{exponent}").parse().ok()
    }

    fn digits(&mut self) -> String {
        let mut digits = String::new();
        while let Some(digit) = self.peek().filter(u8::is_ascii_digit) {
            self.take(digit);
            digits.push(digit.into());
        }
        digits
    }
}
