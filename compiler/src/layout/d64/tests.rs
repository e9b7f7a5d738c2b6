use super::*;

const MAP: usize = 0x16500;
const FIRST_ENTRY: usize = 0x16600;
/// Track 17, sector 0, where the first file starts.
const FIRST_BLOCK: usize = 0x15000;

fn bytes(length: usize) -> Vec<u8> {
    (0..length).map(|index| (index % 251) as u8).collect()
}

fn disk_with(files: &[(&str, usize)]) -> Disk {
    let mut disk = Disk::blank("disk");
    for (name, length) in files {
        disk.put(name, &bytes(*length), |_| true).unwrap();
    }
    disk
}

/// Each file's name and length, once its bytes and the map are found right.
fn files(image: Vec<u8>) -> Vec<(String, usize)> {
    let disk = Disk::open(image).unwrap();
    let (mut files, mut used) = (Vec::new(), 0);
    for entry in disk.entries().iter().filter(|entry| !entry.is_vacant()) {
        let blocks = disk.chain(entry.first_block()).blocks;
        let contents = disk.contents(&blocks);
        assert!(contents == bytes(contents.len()));
        assert!(blocks.iter().all(|block| !disk.is_free(*block, &HashSet::new())));
        used += usize::from(u16::from_le_bytes([entry.0[28], entry.0[29]]));
        files.push((entry.shown_name(), contents.len()));
    }
    let tracks = (1..=35).filter(|track| *track != 18);
    let free: usize = tracks.map(|track| usize::from(disk.image[MAP + 4 * track])).sum();
    assert_eq!(used + free, 664);
    files
}

#[test]
fn a_file_of_any_length_reads_back_and_the_rest_of_the_664_blocks_are_free() {
    for length in [3, 253, 254, 255, 21 * 254, 14_337, 65_538] {
        let image = disk_with(&[("game", length)]).into_image();
        assert_eq!(image.len(), 174_848);
        assert_eq!(files(image), [("GAME".to_owned(), length)]);
    }
}

#[test]
fn a_new_file_comes_first_and_a_replaced_one_keeps_its_place() {
    let disk = disk_with(&[("game", 900), ("notes", 300), ("game", 5000), ("intro", 10), ("game", 20)]);
    let expected =
        [("INTRO", 10), ("NOTES", 300), ("GAME", 20)].map(|(name, length)| (name.to_owned(), length));
    assert_eq!(files(disk.into_image()), expected);
}

#[test]
fn replacing_a_file_leaves_no_trace_of_the_earlier_one() {
    assert!(disk_with(&[("game", 5000), ("game", 300)]).image == disk_with(&[("game", 300)]).image);
}

#[test]
fn the_directory_grows_to_144_files() {
    let mut disk = Disk::blank("disk");
    for number in 0..144 {
        disk.put(&number.to_string(), &bytes(number + 1), |_| false).unwrap();
    }
    let expected = Vec::from_iter((0..144).rev().map(|number| (number.to_string(), number + 1)));
    assert_eq!(files(disk.image.clone()), expected);
    assert_eq!(disk.put("more", &[1], |_| false), Err(Error::DirectoryIsFull));
}

#[test]
fn a_full_disk_and_a_file_that_may_not_be_replaced_are_refused() {
    let mut disk = disk_with(&[("data", 660 * 254)]);
    assert_eq!(disk.put("game", &bytes(5 * 254), |_| true), Err(Error::Full { needed: 5, free: 4 }));
    assert_eq!(disk.put("data", &[1], |_| false), Err(Error::NameIsTaken("DATA".to_owned())));
    disk.image[FIRST_ENTRY + 2] |= 0x40;
    assert_eq!(disk.put("data", &[1], |_| true), Err(Error::Locked("DATA".to_owned())));
}

#[test]
fn a_block_that_a_file_has_or_that_cannot_be_read_is_not_taken_whatever_the_map_says() {
    let mut disk = disk_with(&[("notes", 10)]);
    disk.mark(Block { track: 17, sector: 0 }, true);
    let mut read_codes = vec![1; 683];
    read_codes[Block { track: 17, sector: 10 }.number()] = 5;
    let mut disk = Disk::open([disk.image, read_codes.clone()].concat()).unwrap();
    disk.put("game", &[9; 10], |_| false).unwrap();
    assert_eq!(disk.entries()[0].first_block(), Some(Block { track: 17, sector: 20 }));
    assert!(disk.image.ends_with(&read_codes));
}

#[test]
fn a_damaged_disk_is_told_where() {
    for (place, link, part) in [
        (FIRST_ENTRY, [18, 1], "its directory"),
        (FIRST_ENTRY, [18, 19], "its directory"),
        (FIRST_BLOCK, [17, 0], "its file `NOTES`"),
        (FIRST_BLOCK, [36, 0], "its file `NOTES`"),
    ] {
        let mut image = disk_with(&[("notes", 600)]).into_image();
        image[place..][..2].copy_from_slice(&link);
        assert_eq!(Disk::open(image).err(), Some(Error::Damaged(part.to_owned())));
    }
    assert_eq!(Disk::open(vec![1; 174_847]).err(), Some(Error::NotADisk));
}

#[test]
fn no_damage_to_the_map_or_the_directory_makes_a_panic() {
    let (sound, mut rng) = (disk_with(&[("game", 900), ("notes", 600)]), fastrand::Rng::with_seed(1));
    for _ in 0..300 {
        let mut image = sound.image.clone();
        for _ in 0..8 {
            image[MAP + rng.usize(..256 + 96)] = rng.u8(..);
        }
        _ = Disk::open(image).and_then(|mut disk| disk.put("game", &bytes(3000), |_| true));
    }
}

#[test]
fn a_name_is_one_that_can_be_typed() {
    for (name, expected) in [
        ("My_game 2", "MY-GAME 2"),
        ("@0:a*,\"?", "0A"),
        ("моя игра", "GAME"),
        ("abcdefghijklmnopqrs", "ABCDEFGHIJKLMNOP"),
    ] {
        assert_eq!(petscii_name(name).split(|byte| *byte == PADDING).next(), Some(expected.as_bytes()));
    }
}
