//! Fills in bytes that can be known only once a program is linked, such as a checksum.

use crate::Image;

impl Image {
    /// Replaces the resident bytes at `label`, which must be in a segment that is not shrunk. Does nothing if the
    /// label was dropped.
    pub fn fill_in(&mut self, label: &str, bytes: &[u8]) {
        let Some(address) = self.address(label).map(usize::from) else { return };
        let holders = self.regions.iter_mut().filter(|filled| !filled.region.is_part());
        for filled in holders.filter(|filled| filled.region.addresses.contains(&address)) {
            let offset = address - filled.region.addresses.start;
            filled.bytes[offset..][..bytes.len()].copy_from_slice(bytes);
        }
    }
}
