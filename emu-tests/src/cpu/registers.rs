//! The processor's registers, and the arithmetic that sets its flags.

bitflags::bitflags! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub struct Status: u8 {
        const NEGATIVE = 0x80;
        const OVERFLOW = 0x40;
        /// This bit and the next exist only in a copy on the stack.
        const UNUSED = 0x20;
        const BRK = 0x10;
        const DECIMAL_MODE = 0x08;
        const DISABLE_INTERRUPTS = 0x04;
        const ZERO = 0x02;
        const CARRY = 0x01;
    }
}

/// N and Z for each value. Nearly every instruction needs them, and looking them up is faster.
const FLAGS_OF: &[Status; 256] = &{
    let mut flags = [Status::empty(); 256];
    flags[0] = Status::ZERO;
    let mut value = 0x80;
    while value < flags.len() {
        flags[value] = Status::NEGATIVE;
        value += 1;
    }
    flags
};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    pub program_counter: u16,
    pub accumulator: u8,
    pub index_x: u8,
    pub index_y: u8,
    pub stack_pointer: u8,
    pub status: Status,
}

impl Registers {
    /// As a reset leaves them, once it has read `start` from its vector.
    pub fn after_reset(start: u16) -> Self {
        let status = Status::DISABLE_INTERRUPTS | Status::UNUSED;
        Self { program_counter: start, stack_pointer: 0xFD, status, ..Self::default() }
    }

    /// A copy, made field by field. After a copy of the whole, the compiler keeps all six packed in one of the
    /// host's registers, and unpacks them for every instruction.
    #[inline(always)]
    pub fn copy_from(&mut self, other: &Self) {
        self.program_counter = other.program_counter;
        self.accumulator = other.accumulator;
        self.index_x = other.index_x;
        self.index_y = other.index_y;
        self.stack_pointer = other.stack_pointer;
        self.status = other.status;
    }

    #[inline(always)]
    fn carry(&self) -> u8 {
        (self.status & Status::CARRY).bits()
    }

    /// Sets N and Z to describe a value, and hands it on.
    #[inline(always)]
    pub fn test(&mut self, value: u8) -> u8 {
        self.status = (self.status - Status::NEGATIVE - Status::ZERO) | FLAGS_OF[usize::from(value)];
        value
    }

    #[inline(always)]
    pub fn load(&mut self, value: u8) {
        self.accumulator = self.test(value);
    }

    #[inline(always)]
    pub fn load_both(&mut self, value: u8) {
        self.load(value);
        self.index_x = value;
    }

    /// Gives the difference, which only SBX keeps.
    #[inline(always)]
    pub fn compare(&mut self, left: u8, right: u8) -> u8 {
        self.status.set(Status::CARRY, left >= right);
        self.test(left.wrapping_sub(right))
    }

    #[inline(always)]
    pub fn test_bits(&mut self, value: u8) {
        self.status.set(Status::ZERO, self.accumulator & value == 0);
        self.status.set(Status::NEGATIVE, value & 0x80 != 0);
        self.status.set(Status::OVERFLOW, value & 0x40 != 0);
    }

    #[inline(always)]
    pub fn shift_left(&mut self, value: u8, rotates: bool) -> u8 {
        let incoming = if rotates { self.carry() } else { 0 };
        self.status.set(Status::CARRY, value & 0x80 != 0);
        self.test(value << 1 | incoming)
    }

    #[inline(always)]
    pub fn shift_right(&mut self, value: u8, rotates: bool) -> u8 {
        let incoming = if rotates { self.carry() << 7 } else { 0 };
        self.status.set(Status::CARRY, value & 1 != 0);
        self.test(value >> 1 | incoming)
    }

    #[inline(always)]
    fn add_in_binary(&mut self, value: u8) {
        let sum = u16::from(self.accumulator) + u16::from(value) + u16::from(self.carry());
        let low = sum as u8;
        self.status.set(Status::OVERFLOW, (self.accumulator ^ low) & (value ^ low) & 0x80 != 0);
        self.status.set(Status::CARRY, sum > 0xFF);
        self.load(low);
    }

    #[inline(always)]
    pub fn add(&mut self, value: u8) {
        let (before, carry) = (self.accumulator, self.carry());
        self.add_in_binary(value);
        if self.status.contains(Status::DECIMAL_MODE) {
            (self.accumulator, self.status) = decimal_sum(before, value, carry, self.status);
        }
    }

    /// In decimal mode, all flags stay those of the binary difference.
    #[inline(always)]
    pub fn subtract(&mut self, value: u8) {
        let (before, carry) = (self.accumulator, self.carry());
        self.add_in_binary(!value);
        if self.status.contains(Status::DECIMAL_MODE) {
            self.accumulator = decimal_difference(before, value, carry);
        }
    }

    /// ARR: an AND and a ROR, whose flags and decimal correction come from the adder.
    #[inline(always)]
    pub fn mask_and_rotate(&mut self, value: u8) {
        let masked = self.accumulator & value;
        let rotated = self.shift_right(masked, true);
        self.status.set(Status::OVERFLOW, (rotated ^ masked) & 0x40 != 0);
        self.status.set(Status::CARRY, rotated & 0x40 != 0);
        self.accumulator = rotated;
        if self.status.contains(Status::DECIMAL_MODE) {
            let is_over = |digit: u8| digit + (digit & 1) > 5;
            let low = rotated.wrapping_add(6 * u8::from(is_over(masked & 0x0F))) & 0x0F;
            self.accumulator = (rotated & 0xF0 | low).wrapping_add(0x60 * u8::from(is_over(masked >> 4)));
            self.status.set(Status::CARRY, is_over(masked >> 4));
        }
    }
}

/// Z stays that of the binary sum, and N and V are taken between the two corrections.
#[cold]
fn decimal_sum(left: u8, right: u8, carry: u8, mut status: Status) -> (u8, Status) {
    let low = (left & 0x0F) + (right & 0x0F) + carry;
    let low = if low > 9 { (low + 6) & 0x0F | 0x10 } else { low };
    let sum = u16::from(left & 0xF0) + u16::from(right & 0xF0) + u16::from(low);
    let middle = sum as u8;
    status.set(Status::NEGATIVE, middle & 0x80 != 0);
    status.set(Status::OVERFLOW, (left ^ middle) & (right ^ middle) & 0x80 != 0);
    status.set(Status::CARRY, sum >= 0xA0);
    (middle.wrapping_add(if sum >= 0xA0 { 0x60 } else { 0 }), status)
}

#[cold]
fn decimal_difference(left: u8, right: u8, carry: u8) -> u8 {
    let low = i16::from(left & 0x0F) - i16::from(right & 0x0F) + i16::from(carry) - 1;
    let low = if low < 0 { ((low - 6) & 0x0F) - 0x10 } else { low };
    let difference = i16::from(left & 0xF0) - i16::from(right & 0xF0) + low;
    (difference - if difference < 0 { 0x60 } else { 0 }) as u8
}
