//! From sectors to tracks and back.

use super::super::surface::Surface;
use super::super::track::Track;
use super::super::{gcr, sectors};
use super::*;

const ID: sectors::Id = *b"ID";

#[test]
fn a_header_and_a_data_block_start_with_the_bytes_that_loaders_look_for() {
    assert_eq!(gcr::encode(&[0x08, 0x10, 0x00, 0x01]).collect::<Vec<_>>(), [0x52, 0x56, 0xA5, 0x29, 0x4B]);
    assert_eq!(gcr::encode(&[0x07, 0, 0, 0]).next(), Some(0x55));
}

#[test]
fn every_sector_of_every_size_of_disk_reads_back() {
    for disk in [35, 40, 42].map(random_disk) {
        for track in 1..=disk.format().tracks() {
            let readings =
                sectors::read(&sectors::record(&disk, track, ID), track, disk.format().sectors(track));
            for (sector, reading) in (0..).zip(readings) {
                assert_eq!(reading.data.as_ref(), disk.sector(Block { track, sector }));
                assert_eq!(reading.error(ID), None);
            }
        }
    }
}

#[test]
fn an_error_byte_becomes_that_fault_in_that_sector_alone() {
    // One sector with no sync mark on a track that has others is just not found.
    for (error, found) in [(20, 20), (21, 20), (22, 22), (23, 23), (24, 23), (27, 27), (29, 29)] {
        let mut disk = random_disk(35);
        disk.set_error(Block { track: 5, sector: 1 }, Some(error));
        let readings = sectors::read(&sectors::record(&disk, 5, ID), 5, 3);
        assert_eq!(
            readings.iter().map(|reading| reading.error(ID)).collect::<Vec<_>>(),
            [None, Some(found), None]
        );
    }
    let mut disk = random_disk(35);
    (0..21).for_each(|sector| disk.set_error(Block { track: 5, sector }, Some(21)));
    assert_eq!(sectors::read(&sectors::record(&disk, 5, ID), 5, 1)[0].error(ID), Some(21));
}

#[test]
fn a_sector_with_a_wrong_mark_still_starts_at_the_same_bit() {
    let starts = |error: Option<u8>| {
        let mut disk = random_disk(35);
        disk.set_error(Block { track: 5, sector: 1 }, error);
        sectors::ends_of_syncs(&sectors::record(&disk, 5, ID))
    };
    assert_eq!([starts(Some(20)), starts(Some(22))], [starts(None), starts(None)]);
}

#[test]
fn any_bits_at_all_can_be_stored_in_an_image() {
    let (mut random, mut disk) = (fastrand::Rng::with_seed(1), random_disk(35));
    let before = Surface::of(&disk);
    let mut surface = before.clone();
    for (half_track, length) in [1, 2, 9, 400, 8000].into_iter().enumerate() {
        let bytes = (0..length).map(|_| if random.bool() { 0xFF } else { random.u8(..) });
        surface.0[2 * half_track] = Arc::new(Track::new(bytes.collect()));
    }
    surface.store_changes(&before, &mut disk);
    assert!(disk.format().blocks().all(|block| disk.error(block).is_some() == (block.track <= 5)));
}
