//! A game on a disk: a first file that unpacks itself, a packed file for each part, and room for the saves.

use rayon::prelude::*;
use rpg64_assembler::{Image, Part};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::memory::WINDOW;

use super::crunch::crunch;
use super::d64::{self, DATA_BYTES, Disk, Reserve};
use super::link::Owners;
use super::packing::{Effort, pack};
use super::shipping::{SaveFile, Shipping};

/// The label of the digits in `disk.s` that tell this build's parts from another's.
const BUILD_MARK: &str = "part_name_pattern__build";
/// A part's own address, and the two bytes that balance its sums.
const TRAILER_BYTES: usize = 4;
/// A 1541 calls a disk full when it takes the last block, and it takes one more than a file needs.
const BLOCKS_TO_SPARE: usize = 2;
/// Thorough packing never saves more than one block in this many.
const MOST_GAINED_BY_EFFORT: usize = 20;

/// Tells the loader of a linked game what its files are called.
pub(super) fn mark_the_build(image: &mut Image) {
    let mark = build_mark(&image.parts());
    image.fill_in(BUILD_MARK, mark.as_bytes());
}

/// Two builds whose parts are the same can share a disk.
fn build_mark(parts: &[Part]) -> String {
    let mut hasher = crc32fast::Hasher::new();
    for part in parts {
        hasher.update(&(part.bytes.len() as u16).to_le_bytes());
        hasher.update(&part.bytes);
    }
    format!("{:08X}", hasher.finalize())
}

fn is_name_of_a_part(name: &str) -> bool {
    let is_hex =
        |word: &str, digits| word.len() == digits && word.bytes().all(|digit| digit.is_ascii_hexdigit());
    matches!(Vec::from_iter(name.split(' '))[..], ["PART", number, mark] if is_hex(number, 2) && is_hex(mark, 8))
}

/// As `disk.s` reads it.
fn file_of_part(part: &Part, effort: Effort) -> Vec<u8> {
    let packed = pack(&part.bytes, effort);
    let spare = WINDOW.len() - TRAILER_BYTES - part.bytes.len();
    assert!(packed.lead <= spare, "the window has room to unpack a part in place");
    let address = (WINDOW.end - (packed.bytes.len() + TRAILER_BYTES) as u16).to_le_bytes();
    let body = [&packed.bytes[..], &address].concat();
    let (sum, sum_of_sums) = body.iter().fold((0u8, 0u8), |(sum, sum_of_sums), byte| {
        let sum = sum.wrapping_add(*byte);
        (sum, sum_of_sums.wrapping_add(sum))
    });
    [&address[..], &body, &[sum.wrapping_add(sum_of_sums).wrapping_neg(), sum_of_sums]].concat()
}

struct Files {
    first: Vec<u8>,
    parts: Vec<Vec<u8>>,
}

impl Files {
    fn of(image: &Image, effort: Effort) -> Checked<Self> {
        let parts = image.parts();
        let (first, parts) = rayon::join(
            || crunch(image, effort),
            || parts.par_iter().map(|part| file_of_part(part, effort)).collect(),
        );
        Ok(Self { first: first?, parts })
    }

    fn blocks(&self) -> usize {
        self.parts.iter().chain([&self.first]).map(|file| blocks_for(file.len())).sum()
    }
}

fn blocks_for(bytes: usize) -> usize {
    bytes.div_ceil(DATA_BYTES)
}

/// The image. Of an earlier one it keeps all files but the game's own, and so the player's saves.
pub(super) fn ship(
    image: &Image,
    shipping: &Shipping,
    saves: &[SaveFile],
    owners: impl FnOnce() -> Owners,
) -> Checked<Vec<u8>> {
    let refusal = |error| refusal(error, shipping);
    let mut disk = Disk::open_or_blank(shipping.earlier.clone(), &shipping.name).map_err(refusal)?;
    disk.remove_program(&shipping.name, shipping.is_ours).map_err(refusal)?;
    disk.remove_all(is_name_of_a_part).map_err(refusal)?;

    // A save may move from one of these names to another, so only the sums count.
    let slack = if saves.is_empty() { 0 } else { BLOCKS_TO_SPARE };
    let all_saves = slack + saves.iter().map(|save| blocks_for(save.bytes)).sum::<usize>();
    let kept_free = all_saves.saturating_sub(saves.iter().map(|save| disk.blocks_of(&save.name)).sum());
    let unsaved_files = saves.iter().filter(|save| disk.blocks_of(&save.name) == 0).count();
    let entries = 1 + image.parts().len() + unsaved_files;
    let room = disk.room_for(entries).saturating_sub(kept_free);

    let mut files = Files::of(image, Effort::Quick)?;
    if (room + 1..=room + room / MOST_GAINED_BY_EFFORT).contains(&files.blocks()) {
        files = Files::of(image, Effort::Thorough)?;
    }
    if files.blocks() > room {
        let blank_room = Disk::blank("").room_for(entries).saturating_sub(all_saves);
        return Err(
            too_large(files.blocks(), room, all_saves, blank_room).with_details(owners().largest(image))
        );
    }

    let mark = build_mark(&image.parts());
    let parts =
        files.parts.iter().zip(1..=u8::MAX).map(|(file, number)| (format!("PART {number:02X} {mark}"), file));
    let all = [(shipping.name.clone(), &files.first)].into_iter().chain(parts);
    let all = Vec::from_iter(all.map(|(name, file)| (name, &file[..])));
    disk.put_first(&all, Reserve { blocks: kept_free, entries: unsaved_files }).map_err(refusal)?;
    Ok(disk.into_image())
}

pub(super) fn without_saves(file: &[u8], shipping: &Shipping, saves: &[SaveFile]) -> Checked<Vec<u8>> {
    let mut disk = Disk::open(file.to_vec()).map_err(|error| refusal(error, shipping))?;
    disk.remove_all(|name| saves.iter().any(|save| save.name == name))
        .map_err(|error| refusal(error, shipping))?;
    Ok(disk.into_image())
}

fn refusal(error: d64::Error, shipping: &Shipping) -> Diagnostic {
    Diagnostic::error(format!("cannot write {}: {error}", shipping.shown_name))
}

/// `blank_room` is what a disk with no other files would have.
fn too_large(blocks: usize, room: usize, save_blocks: usize, blank_room: usize) -> Diagnostic {
    let saves =
        if save_blocks > 0 { format!(" beside the {save_blocks} of its saves") } else { String::new() };
    let others = if blocks <= blank_room { "; it would fit without the disk's other files" } else { "" };
    Diagnostic::error(format!(
        "the packed game takes {blocks} blocks, {} more than the {room} that the disk has room for{saves}{others}",
        blocks - room
    ))
}
