//! The G64 file.

use super::super::surface::Surface;
use super::super::track::{Track, Zone};
use super::*;

const HALF_TRACKS: usize = 84;
const TABLES: usize = 12;
const ZONES: usize = TABLES + 4 * HALF_TRACKS;
const BLOCK: Block = Block { track: 3, sector: 4 };

fn g64_of(disk: &Disk) -> Vec<u8> {
    let mut file = b"GCR-1541\0\x54\xF8\x1E".to_vec();
    file.resize(ZONES + 4 * HALF_TRACKS, 0);
    let surface = Surface::of(disk);
    for half_track in (0..2 * usize::from(disk.format().tracks())).step_by(2) {
        let (start, bytes) = (file.len() as u32, surface.0[half_track].bytes());
        file[TABLES + 4 * half_track..][..4].copy_from_slice(&start.to_le_bytes());
        file.extend((bytes.len() as u16).to_le_bytes().iter().chain(bytes));
    }
    file
}

#[test]
fn a_g64_has_the_sectors_and_errors_of_the_disk_that_it_shows() {
    for mut disk in [35, 40, 42].map(random_disk) {
        disk.set_error(BLOCK, Some(23));
        let file = g64_of(&disk);
        let g64 = Disk::from_image(&file).unwrap();
        assert_eq!((g64.format(), g64.is_changed()), (disk.format(), false));
        assert!(g64.image() == file && differing_blocks(&g64, &disk).is_empty());
    }
}

#[test]
fn a_sector_that_is_written_to_a_g64_is_in_its_file() {
    let original = Disk::from_image(&g64_of(&random_disk(35))).unwrap();
    let mut disk = original.clone();
    disk.write_sector(BLOCK, &[9; 256]);
    let read_again = Disk::from_image(disk.image()).unwrap();
    assert!(disk.is_changed());
    assert_eq!(differing_blocks(&read_again, &original), [BLOCK]);
    assert_eq!((read_again.sector(BLOCK), read_again.error(BLOCK)), (Some(&[9; 256]), None));
}

#[test]
fn a_g64_keeps_a_new_half_track_and_a_track_of_another_length() {
    let mut disk = Disk::from_image(&g64_of(&random_disk(35))).unwrap();
    let before = Surface::of(&disk);
    let mut surface = before.clone();
    for half_track in [0, 1] {
        surface.0[half_track] = Arc::new(Track::new(vec![0x55; Zone(1).bytes_per_turn()]));
    }
    surface.store_changes(&before, &mut disk);
    assert!(Surface::of(&Disk::from_image(disk.image()).unwrap()) == surface);
}

#[test]
fn a_damaged_g64_is_explained() {
    let file = g64_of(&random_disk(35));
    let message = |file: &[u8]| Disk::from_image(file).err().unwrap().to_string();
    assert_eq!(message(&file[..8]), "it ends before its first track");
    assert_eq!(message(&file[..file.len() - 1]), "its track 35 goes past the end of the file");
    let mut with_speeds = file.clone();
    with_speeds[ZONES + 9] = 1;
    assert!(message(&with_speeds).starts_with("its track 2 changes speed"));
}

#[test]
fn a_g64_with_any_tables_is_refused_or_can_be_written_to() {
    let (file, mut random, mut accepted) = (g64_of(&random_disk(35)), fastrand::Rng::with_seed(1), 0);
    for _ in 0..60 {
        let mut file = file.clone();
        file[random.usize(9..TABLES + 40)] = random.u8(..) >> random.u8(..8);
        if let Ok(mut disk) = Disk::from_image(&file) {
            (1..=6).for_each(|track| _ = disk.write_sector(Block { track, sector: 0 }, &[9; 256]));
            assert_eq!(disk.sector(Block { track: 1, sector: 0 }), Some(&[9; 256]));
            accepted += 1;
        }
    }
    assert!((1..60).contains(&accepted));
}
