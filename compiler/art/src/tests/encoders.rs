use fastrand::Rng;

use super::{drawn, rounds_and_rng};
use crate::bitmap::{self, Bitmap};
use crate::chars::{self, Char};
use crate::sprites::{self, Sprite};
use crate::{Fit, Image};

const SHARED: [u8; 3] = [0, 11, 12];

fn any_chars(count: usize, rng: &mut Rng) -> Vec<Char> {
    (0..count)
        .map(|_| Char { rows: (rng.u64(..) & rng.u64(..)).to_le_bytes(), colour: rng.u8(..16) })
        .collect()
}

fn noise(width: usize, height: usize, rng: &mut Rng) -> Image {
    let colours = Vec::from_iter((0..rng.usize(1..8)).map(|_| Some(rng.u8(..18)).filter(|it| *it < 16)));
    let wide = rng.usize(1..=2);
    let narrow = Image::from_fn(width, height, |_, _| colours[rng.usize(..colours.len())]);
    Image::from_fn(width, height, |x, y| narrow.get(x / wide, y))
}

#[test]
fn an_image_is_cut_stacked_and_turned() {
    let image = drawn(5, 2, &["12345", "6.8.a"]);
    assert_eq!(image.cell([2, 1], 3), Some(drawn(2, 1, &["8."])));
    assert_eq!([image.cell([2, 1], 4), image.cell([0, 0], 0)], [None, None]);
    assert_eq!(image.crop(4, 1, 2, 2), drawn(2, 2, &["a.", ".."]));
    assert_eq!(image.over(&drawn(5, 2, &["f"])).mirrored(), drawn(5, 2, &["54321", "af8f6"]));
    assert_eq!(image.recoloured(|colour| colour / 2), drawn(5, 2, &["01122", "3.4.5"]));
}

#[test]
fn characters_have_the_bits_that_the_chip_reads() {
    let encoded = |row| chars::encode(&drawn(8, 8, &[row]), SHARED, Fit::Exact).unwrap();
    assert_eq!(encoded("..bbcc55"), [Char { rows: [0b00_01_10_11; 8], colour: 13 }]);
    assert_eq!(encoded("70000077"), [Char { rows: [0b1000_0011; 8], colour: 7 }]);
}

#[test]
fn whatever_characters_show_is_encoded_again_and_its_shared_colours_are_found() {
    let (rounds, mut rng) = rounds_and_rng();
    for round in 0..rounds {
        let shared = [(); 3].map(|()| rng.u8(..16));
        let image = chars::decode(&any_chars(6, &mut rng), 3, shared);
        let shared = if round % 10 == 0 { chars::best_shared(&[&image], SHARED) } else { shared };
        let encoded = chars::encode(&image, shared, Fit::Exact).unwrap();
        assert_eq!(chars::decode(&encoded, 3, shared), image);
        assert_eq!(chars::best_shared(&[], shared), shared);
    }
}

#[test]
fn converting_changes_characters_just_when_exact_refuses_them() {
    let (rounds, mut rng) = rounds_and_rng();
    for _ in 0..rounds {
        let (image, shared) = (noise(8, 8, &mut rng), [(); 3].map(|()| rng.u8(..16)));
        let shown = chars::decode(&chars::encode(&image, shared, Fit::Convert).unwrap(), 1, shared);
        let wanted = image.over(&Image::from_fn(8, 8, |_, _| Some(shared[0])));
        assert_eq!(shown == wanted, chars::encode(&image, shared, Fit::Exact).is_ok());
    }
}

#[test]
fn the_usual_shared_colours_change_only_as_far_as_they_must() {
    assert_eq!(chars::best_shared(&[&drawn(8, 8, &["00bb55"])], SHARED), SHARED);
    assert_eq!(chars::best_shared(&[&drawn(8, 8, &["0099cc55"])], SHARED), [0, 9, 12]);
    assert_eq!(
        sprites::best_shared(&[&drawn(24, 21, &["..aa0066"]), &drawn(24, 21, &["aa0022"])], [0, 1]),
        [0, 10]
    );
}

#[test]
fn a_clash_names_its_cell_and_colours() {
    let fault = |row| {
        let image =
            Image::from_fn(16, 24, |x, y| drawn(8, 1, &[row]).get(x % 8, 0).filter(|_| x >= 8 && y >= 16));
        chars::encode(&image, SHARED, Fit::Exact).unwrap_err().to_string()
    };
    let start = "the cell in column 1, row 2 (at pixel 8, 16) has red and green";
    assert!(fault("2255").starts_with(&format!("{start} besides the shared black, dark grey and grey, but")));
    assert!(fault("2225").starts_with(&format!("{start} on the background black, but")));
    assert!(fault("2225").contains("not two wide (at 10, 16)"));
}

#[test]
fn the_frames_of_a_cell_share_its_colour() {
    let frames = ["bb", "55", "22"].map(|row| drawn(8, 8, &[row]));
    let encoded = chars::encode_frames(&frames[..2], SHARED, Fit::Exact).unwrap();
    assert_eq!([encoded[0][0].colour, encoded[1][0].colour], [13, 13]);
    assert!(chars::encode_frames(&frames, SHARED, Fit::Exact).is_err());
}

#[test]
fn the_ground_gives_way_to_an_object() {
    let (rounds, mut rng) = rounds_and_rng();
    for _ in 0..rounds {
        let ground = chars::decode(&any_chars(4, &mut rng), 2, SHARED);
        let mut object = chars::decode(&any_chars(4, &mut rng), 2, SHARED);
        object.pixels.iter_mut().filter(|_| rng.bool()).for_each(|pixel| *pixel = None);
        let laid = chars::lay(&object, &ground, SHARED);
        assert_eq!(object.over(&laid), laid);
        chars::encode(&laid, SHARED, Fit::Exact).unwrap();
        assert_eq!(chars::lay(&Image::blank(16, 16), &ground, SHARED), ground);
    }
}

#[test]
fn sprites_have_the_bits_that_the_chip_reads() {
    let encoded = |row| sprites::encode(&[drawn(24, 21, &[row])], [0, 10], Fit::Exact);
    let multicolour = Sprite { bytes: [0b00_01_10_11; 63], colour: 14, is_multicolour: true };
    assert_eq!(encoded("..00eeaa").unwrap(), [multicolour]);
    assert_eq!(encoded("a...").unwrap(), [Sprite { bytes: [0x88; 63], colour: 10, is_multicolour: false }]);
    assert!(encoded("1122").unwrap_err().to_string().contains("has white and red besides the shared"));
    assert!(encoded("00a.").unwrap_err().to_string().contains("(at 2, 0 in frame 0)"));
    assert!(sprites::encode(&[Image::blank(25, 21)], [0, 1], Fit::Convert).is_err());
}

#[test]
fn whatever_sprites_show_is_encoded_again() {
    let (rounds, mut rng) = rounds_and_rng();
    for _ in 0..rounds / 4 {
        let shared = [rng.u8(..16), rng.u8(..16)];
        let shown =
            |all: Vec<Sprite>| Vec::from_iter(all.iter().map(|sprite| sprites::decode(sprite, shared)));
        let frames = [noise(24, 21, &mut rng), noise(24, 21, &mut rng)];
        let frames = shown(sprites::encode(&frames, shared, Fit::Convert).unwrap());
        assert_eq!(shown(sprites::encode(&frames, shared, Fit::Exact).unwrap()), frames);
    }
}

#[test]
fn whatever_bitmaps_show_is_encoded_again() {
    let (rounds, mut rng) = rounds_and_rng();
    for round in 0..rounds.div_ceil(50) {
        let background = rng.u8(..16);
        let [pixels, screen, colours] =
            [8000, 1000, 1000].map(|count| (0..count).map(|_| rng.u8(..)).collect());
        let image =
            bitmap::decode(&Bitmap { pixels, screen, colours, background, is_multicolour: round % 2 == 0 });
        for fit in [Fit::Exact, Fit::Convert] {
            assert!(bitmap::decode(&bitmap::encode(&image, fit).unwrap()) == image);
        }
    }
}

#[test]
fn a_bitmap_of_too_many_colours_is_refused_or_loses_the_least() {
    let image = drawn(160, 200, &["0125", "0125", "0125", "012d"]);
    let fault = bitmap::encode(&image, Fit::Exact).unwrap_err().to_string();
    assert!(fault.contains("(at pixel 0, 0) has white, red, green and light green besides"), "{fault}");
    assert!(
        bitmap::encode(&drawn(320, 200, &["012"]), Fit::Exact).unwrap_err().to_string().contains("hires")
    );
    assert!(bitmap::encode(&Image::blank(320, 199), Fit::Convert).is_err());
    let shown = bitmap::decode(&bitmap::encode(&image, Fit::Convert).unwrap());
    assert_eq!(shown.crop(0, 0, 8, 3), drawn(8, 3, &["00112255"]));
}

#[test]
fn a_colour_keeps_its_slot_from_cell_to_cell() {
    let bitmap = bitmap::encode(&drawn(160, 200, &["0125000500000020"]), Fit::Exact).unwrap();
    assert_eq!((bitmap.screen, bitmap.colours), (vec![0x12; 1000], vec![5; 1000]));
}
