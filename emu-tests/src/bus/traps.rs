//! For each 4 KB, the marks that take an access to a byte off the fast path.

type Marks = [u8; 0x1_0000];

#[derive(Clone, Copy, Default)]
pub struct Traps {
    reads: [u8; 16],
    writes: [u8; 16],
    /// Those for reads three times over, for all the bytes of an instruction at once.
    code: [u32; 16],
}

impl Traps {
    pub fn new(reads: [u8; 16], writes: [u8; 16]) -> Self {
        Self { reads, writes, code: reads.map(|traps| u32::from_le_bytes([traps, traps, traps, 0])) }
    }

    /// The marks that trap a read of this byte.
    #[inline(always)]
    pub fn of_read(&self, address: u16, marks: &Marks) -> u8 {
        marks[usize::from(address)] & self.reads[usize::from(address >> 12)]
    }

    #[inline(always)]
    pub fn of_write(&self, address: u16, marks: &Marks) -> u8 {
        marks[usize::from(address)] & self.writes[usize::from(address >> 12)]
    }

    /// Whether none of the three bytes from this address is trapped. At the end of a bank it errs towards no.
    #[inline(always)]
    pub fn spare_code(&self, address: u16, marks: &Marks) -> bool {
        let first = usize::from(address);
        let Some(marks) = marks[first..].first_chunk() else { return false };
        u32::from_le_bytes(*marks) & (self.code[first >> 12] | self.code[(first + 2) >> 12]) == 0
    }
}
