//! Calls to the runtime's helpers.

use rpg64_runtime::Helper;

use super::machine::Cell;

pub const MATH_A: u8 = 0;
pub const MATH_B: u8 = 1;
pub const MATH_C: u8 = 2;
pub const MATH_BYTES: u8 = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Service {
    Multiply,
    Divide,
    SquareRoot,
    Log2,
    Exp2,
    Roll,
    /// Takes its highest face in the accumulator, and gives the outcome there.
    RollByte,
    Chance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Call {
    pub service: Service,
    /// The bytes passed in `math_a` and in `math_b`.
    pub widths: [u8; 2],
}

impl Call {
    /// `None` for a routine that is not made to a width.
    pub fn helper(self) -> Option<Helper> {
        let name = match self.service {
            Service::Multiply => "multiply",
            Service::Divide => "divide",
            Service::SquareRoot => "square_root",
            Service::Log2 => "log2",
            Service::Exp2 => "exp2",
            Service::Roll => "roll",
            Service::RollByte => return None,
            Service::Chance => "chance",
        };
        let [a, b] = self.widths.map(usize::from);
        Some(Helper::new(name, a, if b == 0 { a } else { b }))
    }

    pub fn label(self) -> String {
        self.helper().map_or("roll_byte".to_owned(), |helper| helper.label())
    }

    pub fn reads(self) -> impl Iterator<Item = Cell> {
        (0..).zip(self.widths).flat_map(|(operand, width)| (0..width).map(move |at| Cell::Math(operand, at)))
    }

    pub fn writes() -> impl Iterator<Item = Cell> {
        (MATH_A..=MATH_C).flat_map(|operand| (0..MATH_BYTES).map(move |offset| Cell::Math(operand, offset)))
    }

    /// Rough bytes and cycles of the helpers that compete with code in line. The others cost every plan the same.
    pub fn cost(self) -> (u32, u32) {
        let [a, b] = self.widths.map(u32::from);
        match self.service {
            Service::Multiply => (6 + 10 * a + 6 * b, 6 * b * (6 + 10 * a + 10 * b)),
            Service::Divide => (14 + 2 * a + 14 * b, 8 * a * (12 + 5 * a + 15 * b)),
            _ => (0, 200),
        }
    }
}
