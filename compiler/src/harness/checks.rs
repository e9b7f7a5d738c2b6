//! Whether a condition holds on a machine.

use rpg64_emu::{C64, Registers};

use super::conditions::COLUMNS;
use super::script::{Condition, Quantity};
use crate::pack::looks::COLOURS;

/// Why a step failed.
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
        !matches!(self, Self::Text { .. } | Self::Number(Quantity::Stat(_), ..))
    }
}

impl View<'_> {
    /// Whether the condition holds, or why that cannot be told.
    pub fn holds(&self, condition: &Condition) -> Result<bool, String> {
        Ok(match condition {
            Condition::Text { text, cell, is_wanted } => self.find(text, *cell).is_some() == *is_wanted,
            Condition::Bytes(address, bytes) => {
                self.bytes(*address).take(bytes.len()).eq(bytes.iter().copied())
            }
            Condition::Number(quantity, orders, value) => {
                orders.contains(&self.number(quantity, *value < 0)?.cmp(value))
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
                let actual = self.bytes(*address).take(bytes.len()).map(|byte| format!("${byte:02X}"));
                format!("they are {}", Vec::from_iter(actual).join(" "))
            }
            Condition::Number(quantity, _, value) => match (self.number(quantity, *value < 0), quantity) {
                (Ok(colour), Quantity::Colour(_) | Quantity::ColourRegister(_)) => {
                    format!("it is {}", COLOURS[colour as usize])
                }
                (
                    Ok(number @ 10..),
                    Quantity::Memory { .. }
                    | Quantity::A
                    | Quantity::X
                    | Quantity::Y
                    | Quantity::Sp
                    | Quantity::Pc,
                ) => {
                    format!("it is {number} (${number:02X})")
                }
                (Ok(number), _) => format!("it is {number}"),
                (Err(message), _) => message,
            },
        }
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
    fn bytes(&self, start: u16) -> impl Iterator<Item = u8> {
        let addresses = std::iter::successors(Some(start), |address| Some(address.wrapping_add(1)));
        addresses.map(|address| self.c64.inspect(address))
    }

    fn number(&self, quantity: &Quantity, is_signed: bool) -> Result<i64, String> {
        let extended = |value: i64, bytes: u16| {
            let unused = 64 - 8 * bytes;
            if is_signed { value << unused >> unused } else { value }
        };
        let Registers { a, x, y, flags, sp, pc } = self.registers;
        Ok(match quantity {
            Quantity::Memory { address, bytes } => {
                let shifted =
                    self.bytes(*address).zip(0..*bytes).map(|(byte, place)| i64::from(byte) << (8 * place));
                extended(shifted.sum(), *bytes)
            }
            Quantity::A => extended(a.into(), 1),
            Quantity::X => extended(x.into(), 1),
            Quantity::Y => extended(y.into(), 1),
            Quantity::Sp => sp.into(),
            Quantity::Pc => pc.into(),
            Quantity::Flag(bit) => (flags & bit != 0).into(),
            Quantity::Colour(cell) => self.c64.colours()[*cell].into(),
            Quantity::ColourRegister(address) => (self.c64.peek_chip(*address) & 0x0F).into(),
            Quantity::Cycles => {
                self.cycles.ok_or("there was no `call` or `wait` to count the cycles of")?.cast_signed()
            }
            Quantity::Stat(stat) => stat.read(self.c64)?,
        })
    }
}
