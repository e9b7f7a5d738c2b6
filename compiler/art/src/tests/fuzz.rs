//! Feeds damaged files to their parsers, which may neither panic nor hang.

use std::panic::{AssertUnwindSafe, catch_unwind};

use fastrand::Rng;

use super::formats::{CTM_VERSIONS, ctm, koala, spd};
use super::{drawn, png_of, rounds_and_rng, tiled};
use crate::{Fit, chars, read};

/// What means something as a version, a mode, a count or a marker.
const TELLING_BYTES: [u8; 14] = [0, 1, 2, 3, 4, 5, 8, 9, 10, 16, 0x80, 0xB0, 0xDA, 0xFF];
const TELLING_NUMBERS: [&str; 10] =
    ["0", "1", "3", "-1", "0.5", "128", "65535", "4294967295", "18446744073709551615", "1e308"];
/// The structure of a file lies in its first bytes.
const HEAD: usize = 120;

/// `accepts` damages a sample, and says whether the parser took it.
fn fuzz(accepts: impl Fn(&mut Rng) -> bool) {
    let (rounds, mut rng) = rounds_and_rng();
    let mut accepted = 0;
    for round in 0..rounds {
        let outcome = catch_unwind(AssertUnwindSafe(|| accepts(&mut rng)));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("round {round} panicked")));
    }
    println!("{accepted} of {rounds} were accepted");
    assert!((1..rounds).contains(&accepted), "the damage must leave some files sound, and not all");
}

fn damaged(samples: &[Vec<u8>], rng: &mut Rng) -> Vec<u8> {
    let mut bytes = samples[rng.usize(..samples.len())].clone();
    for _ in 0..1 << rng.usize(..3) {
        let place = rng.usize(..bytes.len().min(HEAD));
        bytes[place] = if rng.bool() { rng.u8(..) } else { TELLING_BYTES[rng.usize(..TELLING_BYTES.len())] };
    }
    match rng.usize(..8) {
        0 => bytes.truncate(rng.usize(..bytes.len())),
        1 => bytes.resize(bytes.len() + rng.usize(..5000), 0),
        _ => {}
    }
    bytes
}

fn is_read(name: &str, bytes: &[u8]) -> bool {
    let Ok(sheet) = read(name, bytes, Fit::Convert) else { return false };
    assert_eq!(sheet.image.pixels.len(), sheet.image.width * sheet.image.height);
    assert!(sheet.image.pixels.iter().flatten().chain(sheet.shared.iter().flatten()).all(|it| *it < 16));
    chars::encode(&sheet.map_picture().unwrap_or(sheet.image).crop(0, 0, 16, 16), [0, 1, 2], Fit::Convert)
        .is_ok()
}

#[test]
fn damaged_charpad_files_never_panic() {
    let kinds = |version| (0..6).map(move |kind| ctm(version, true, kind % 3, kind < 3));
    let samples = Vec::from_iter(CTM_VERSIONS.into_iter().flat_map(kinds));
    fuzz(|rng| is_read("a.ctm", &damaged(&samples, rng)));
}

#[test]
fn damaged_spritepad_files_never_panic() {
    fuzz(|rng| is_read("a.spd", &damaged(&[0, 1, 3, 5].map(spd), rng)));
}

#[test]
fn damaged_koala_files_never_panic() {
    fuzz(|rng| is_read("a.kla", &damaged(&[koala()], rng)));
}

#[test]
fn damaged_png_files_never_panic() {
    let samples = [png_of(&drawn(4, 4, &["01.5"]))];
    fuzz(|rng| {
        let mut bytes = damaged(&samples, rng);
        // With its checksum mended, a damaged header gets further.
        if let Some((header, sum)) = bytes.get_mut(12..33).map(|chunk| chunk.split_at_mut(17)) {
            let mut crc = flate2::Crc::new();
            crc.update(header);
            sum.copy_from_slice(&crc.sum().to_be_bytes());
        }
        is_read("a.png", &bytes)
    });
}

#[test]
fn damaged_tiled_files_never_panic() {
    let mut samples = tiled::files();
    let packed = str::from_utf8(&samples[0].1).unwrap().replace(tiled::GROUND, &tiled::packed_ground("zlib"));
    samples.insert(0, ("maps/b.tmx", packed.into()));
    fuzz(|rng| {
        let mut files = samples.clone();
        for _ in 0..1 << rng.usize(..3) {
            let (_, bytes) = &mut files[rng.usize(..samples.len())];
            let [place, other] = [(); 2].map(|()| rng.usize(..=bytes.len()));
            let digit = (place..bytes.len()).find(|place| bytes[*place].is_ascii_digit());
            let stretch = |start: usize| start..bytes.len().min(start + other % 40);
            let (old, new) = match (rng.usize(..6), digit) {
                (0, _) => (stretch(place), Vec::new()),
                (1, _) => (place..place, bytes[stretch(other)].to_vec()),
                (2, _) | (_, None) => (place..place, vec![rng.u8(..)]),
                (_, Some(at)) => (at..at + 1, TELLING_NUMBERS[rng.usize(..TELLING_NUMBERS.len())].into()),
            };
            bytes.splice(old, new);
        }
        let Ok(map) = tiled::read(files[rng.usize(..3)].0, &files) else { return false };
        assert!(
            map.cells.len() == map.width * map.height && map.cells.iter().all(|it| *it < map.tiles.len())
        );
        map.objects
            .iter()
            .for_each(|it| assert!(it.x + it.width <= map.width && it.y + it.height <= map.height));
        true
    });
}
