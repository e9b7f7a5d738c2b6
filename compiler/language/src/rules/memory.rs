//! The interpreter's 64 KB, which knows which of its bytes have been written.

use super::Spot;

const SIZE: usize = 0x1_0000;

#[derive(Clone)]
pub struct Memory {
    bytes: Box<[u8]>,
    is_written: Box<[bool]>,
}

impl Default for Memory {
    fn default() -> Self {
        Self { bytes: vec![0; SIZE].into(), is_written: vec![false; SIZE].into() }
    }
}

impl Memory {
    /// A byte that nothing has written reads as 0 here.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// `None` if nothing has written it.
    #[inline]
    pub fn byte(&self, address: u16) -> Option<u8> {
        self.is_written[usize::from(address)].then(|| self.bytes[usize::from(address)])
    }

    pub fn write(&mut self, address: u16, bytes: &[u8]) {
        let span = usize::from(address)..usize::from(address) + bytes.len();
        self.bytes[span.clone()].copy_from_slice(bytes);
        self.is_written[span].fill(true);
    }

    #[inline]
    pub fn write_byte(&mut self, address: u16, byte: u8) {
        self.bytes[usize::from(address)] = byte;
        self.is_written[usize::from(address)] = true;
    }

    /// `None` if nothing has written one of its bytes.
    #[inline]
    pub fn get(&self, spot: Spot) -> Option<i64> {
        let is_written = spot.addresses().iter().all(|address| self.is_written[usize::from(*address)]);
        is_written.then(|| spot.read(&self.bytes))
    }

    /// Whether `ram`, which is all 64 KB, has each byte within `span` that has been written here.
    pub fn agrees_with(&self, ram: &[u8], span: std::ops::Range<usize>) -> bool {
        let own = self.bytes[span.clone()].iter().zip(&self.is_written[span.clone()]);
        // With no early end, the host compares many bytes at once.
        own.zip(&ram[span])
            .fold(true, |agrees, ((byte, is_written), other)| agrees & (!is_written | (byte == other)))
    }

    #[inline]
    pub fn set(&mut self, spot: Spot, value: i64) {
        spot.bytes_of(value).for_each(|(address, byte)| self.write_byte(address, byte));
    }

    /// Bytes that were never written stay so in the copy.
    pub fn copy(&mut self, to: u16, from: u16, count: usize) {
        let span = usize::from(from)..usize::from(from) + count;
        self.bytes.copy_within(span.clone(), to.into());
        self.is_written.copy_within(span, to.into());
    }
}
