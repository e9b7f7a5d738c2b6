//! EAPI: the driver for the flash chips, which an EasyFlash program carries and calls.
//!
//! A tool that flashes a cartridge puts in the driver for its chips, so a file may have any there, or none.

use std::sync::Arc;

use super::Bank;

/// Where it is in the first bank of the high chip.
const PLACE: std::ops::Range<usize> = 0x1800..0x1B00;
const SIGNATURE: &[u8] = b"eapi";
const NAME_LENGTH: usize = 16;
/// The part of a driver's name that says which chip it is for, in both cases of PETSCII.
const OUR_CHIP: [&[u8]; 2] = [b"29F040", b"29\xC6040"];
/// Assembled from `eapi.s`.
pub const OUR_DRIVER: &[u8] = include_bytes!("eapi.bin");

/// Puts our driver in the place of one for other chips, or of a bare signature.
pub fn supply(first_high_bank: &mut Bank) {
    let Some(after_signature) = first_high_bank[PLACE].strip_prefix(SIGNATURE) else { return };
    let mut parts_of_name = after_signature[..NAME_LENGTH].windows(OUR_CHIP[0].len());
    if !parts_of_name.any(|part| OUR_CHIP.contains(&part)) {
        Arc::make_mut(first_high_bank)[PLACE][..OUR_DRIVER.len()].copy_from_slice(OUR_DRIVER);
    }
}
