//! Whether a condition holds on a machine.

use rpg64_emu::{C64, Registers};

use super::disks;
use super::gauges::{self, LAST_Y, Scale};
use super::quantities::COLUMNS;
use super::script::{Condition, Expected, Operand, Quantity};
use crate::pack::looks::COLOURS;

/// Why a step failed.
#[derive(Clone)]
pub struct Mismatch {
    pub message: String,
    /// To be shown in place of the plain screen.
    pub screen: Option<String>,
}

impl From<String> for Mismatch {
    fn from(message: String) -> Self {
        Self { message, screen: None }
    }
}

impl Mismatch {
    pub fn with_message(self, change: impl FnOnce(String) -> String) -> Self {
        Self { message: change(self.message), ..self }
    }
}

/// What a test can look at.
pub struct View<'a> {
    pub c64: &'a C64,
    /// Those that a `call` left, or else the machine's.
    pub registers: Registers,
    /// Of the latest `call` or `wait`.
    pub cycles: Option<u64>,
}

impl Condition {
    /// Whether it is quick enough to be tried before every instruction.
    pub fn is_quick(&self) -> bool {
        let is_slow = |it: &Quantity| {
            matches!(
                it,
                Quantity::Stat(_) | Quantity::OfTheGame(_) | Quantity::FileSize(_) | Quantity::Gauge(..)
            )
        };
        !matches!(self, Self::Text { .. } | Self::File(..)) && !self.reads(is_slow)
    }

    /// Whether it may come true when the program has drawn only a part of a screen, or of a sheet.
    pub fn may_hold_early(&self) -> bool {
        matches!(self, Self::Text { .. })
            || self.reads(|quantity| matches!(quantity, Quantity::Stat(_) | Quantity::OfTheGame(_)))
    }

    fn reads(&self, is_meant: impl Fn(&Quantity) -> bool) -> bool {
        match self {
            Self::Number(left, _, Expected::Operand(right)) => {
                is_meant(&left.quantity) || is_meant(&right.quantity)
            }
            Self::Number(operand, ..) => is_meant(&operand.quantity),
            _ => false,
        }
    }
}

impl Quantity {
    /// One of its values, as people think of it.
    pub fn describe(&self, number: i64) -> String {
        match (self, self.scale()) {
            (_, Some(Scale::Colour)) => COLOURS[number as usize].to_owned(),
            (_, Some(Scale::Waveform)) => gauges::waveform_of(number).to_string(),
            (_, Some(Scale::Position)) => format!("at {} {}", number >> 8, number & LAST_Y),
            (Self::OfTheGame(reading), _) => reading.name_of(number).unwrap_or(number.to_string()),
            (Self::Gauge(..), Some(Scale::Flag)) => if number == 0 { "not so" } else { "so" }.to_owned(),
            (Self::Memory { .. } | Self::A | Self::X | Self::Y | Self::Sp | Self::Pc, _) if number >= 10 => {
                format!("{number} (${number:02X})")
            }
            _ => number.to_string(),
        }
    }
}

pub fn in_hexadecimal(bytes: &[u8]) -> String {
    Vec::from_iter(bytes.iter().map(|byte| format!("${byte:02X}"))).join(" ")
}

pub fn numbered_rows(c64: &C64) -> String {
    c64.screen_text().iter().enumerate().map(|(row, text)| format!("  {row:2} |{text}|\n")).collect()
}

impl View<'_> {
    /// Whether the condition holds, or why that cannot be told.
    pub fn holds(&self, condition: &Condition) -> Result<bool, String> {
        Ok(match condition {
            Condition::Text { text, cell, is_wanted } => self.find(text, *cell).is_some() == *is_wanted,
            Condition::Bytes(address, bytes) => {
                self.bytes(*address).take(bytes.len()).eq(bytes.iter().copied())
            }
            Condition::File(name, check) => check.mismatch(self.c64, name).is_none(),
            // A `wait` goes on until the file is there.
            Condition::Number(Operand { quantity: Quantity::FileSize(name), .. }, ..)
                if disks::contents(self.c64, name).is_err() =>
            {
                false
            }
            Condition::Number(operand @ Operand { quantity: Quantity::OfTheGame(_), .. }, ..)
                if self.number(operand).is_err() =>
            {
                false
            }
            Condition::Number(operand, orders, expected) => {
                let expected = match expected {
                    Expected::Number(number) => *number,
                    Expected::Operand(other) => self.number(other)?,
                };
                orders.contains(&self.number(operand)?.cmp(&expected))
            }
        })
    }

    /// What there is, where a condition does not hold.
    pub fn instead(&self, condition: &Condition) -> String {
        match condition {
            Condition::Text { is_wanted: true, .. } if !self.c64.is_display_on() => {
                "the display is off (bit 4 of $D011), so no text is shown".to_owned()
            }
            Condition::Text { text, cell, .. } => match (self.find(text, *cell), cell) {
                (Some(found), _) => {
                    format!("the text is at row {}, column {}", found / COLUMNS, found % COLUMNS)
                }
                (None, Some(cell)) => {
                    let there: String =
                        self.cells().into_iter().skip(*cell).take(text.chars().count()).collect();
                    format!("the screen has \"{there}\" there")
                }
                (None, None)
                    if self.c64.screen_text().concat().to_lowercase().contains(&text.to_lowercase()) =>
                {
                    "the screen has the text only with other capitals".to_owned()
                }
                (None, None) => "the text is not on the screen".to_owned(),
            },
            Condition::Bytes(address, bytes) => {
                format!(
                    "they are {}",
                    in_hexadecimal(&Vec::from_iter(self.bytes(*address).take(bytes.len())))
                )
            }
            Condition::File(name, check) => check.mismatch(self.c64, name).unwrap_or_default(),
            Condition::Number(operand, _, expected) => {
                self.numbers_instead(operand, expected).unwrap_or_else(|message| message)
            }
        }
    }

    fn numbers_instead(&self, operand: &Operand, expected: &Expected) -> Result<String, String> {
        let shown = |operand: &Operand| self.number(operand).map(|number| operand.quantity.describe(number));
        Ok(match (expected, operand.mask) {
            (Expected::Operand(other), _) => {
                format!("the first is {}, and the second is {}", shown(operand)?, shown(other)?)
            }
            (_, Some(_)) => {
                let whole = operand.quantity.describe(self.quantity(&operand.quantity)?);
                format!("it is {}, and without the mask {whole}", shown(operand)?)
            }
            _ => format!("it is {}", shown(operand)?),
        })
    }

    fn cells(&self) -> Vec<char> {
        self.c64.screen_text().concat().chars().collect()
    }

    /// A text may run on from the end of one row into the next.
    fn find(&self, text: &str, cell: Option<usize>) -> Option<usize> {
        let (cells, text) = (self.cells(), Vec::from_iter(text.chars()));
        cell.map_or(0..cells.len(), |cell| cell..cell + 1).find(|start| cells[*start..].starts_with(&text))
    }

    /// RAM, also under a ROM, since that is what a program's labels mean.
    pub fn bytes(&self, start: u16) -> impl Iterator<Item = u8> {
        let addresses = std::iter::successors(Some(start), |address| Some(address.wrapping_add(1)));
        addresses.map(|address| self.c64.inspect(address))
    }

    pub fn number(&self, Operand { quantity, mask, is_signed }: &Operand) -> Result<i64, String> {
        let value = self.quantity(quantity)?;
        let unused_bits = quantity.bytes().filter(|_| *is_signed).map_or(0, |bytes| 64 - 8 * bytes);
        Ok(mask.map_or(value << unused_bits >> unused_bits, |mask| value & mask))
    }

    fn quantity(&self, quantity: &Quantity) -> Result<i64, String> {
        let Registers { a, x, y, flags, sp, pc } = self.registers;
        Ok(match quantity {
            Quantity::Memory { address, bytes } => {
                self.bytes(*address).zip(0..*bytes).map(|(byte, place)| i64::from(byte) << (8 * place)).sum()
            }
            Quantity::A => a.into(),
            Quantity::X => x.into(),
            Quantity::Y => y.into(),
            Quantity::Sp => sp.into(),
            Quantity::Pc => pc.into(),
            Quantity::Flag(bit) => (flags & bit != 0).into(),
            Quantity::Colour(cell) => self.c64.colours()[*cell].into(),
            Quantity::ColourRegister(address) => (self.c64.peek_chip(*address) & 0x0F).into(),
            Quantity::Cycles => {
                self.cycles.ok_or("there was no `call` or `wait` to count the cycles of")?.cast_signed()
            }
            Quantity::Stat(stat) => stat.read(self.c64)?,
            Quantity::OfTheGame(reading) => reading.number(self.c64)?,
            Quantity::FileSize(name) => disks::contents(self.c64, name)?.len() as i64,
            Quantity::Gauge(gauge, number) => (gauge.read)(self.c64, *number)?,
        })
    }
}
