use super::{drawn, png};
use crate::colours::PALETTES;
use crate::{Fit, Image, Sheet, TileMap, read};

/// With all four multicolour patterns in each row, and in the other order.
const CHARS: [[u8; 8]; 2] = [[0b00_01_10_11; 8], [0b11_10_01_00; 8]];
const GLOBAL: u8 = 0;
const PER_TILE: u8 = 1;
const PER_CHAR: u8 = 2;
/// `0` stands for the first form of version 8.
pub const CTM_VERSIONS: [u8; 7] = [5, 6, 7, 0, 8, 82, 9];

/// Two characters in red and green, two tiles of 2 by 1 in cyan and yellow, or white for all. The map is 3 by 1.
pub fn ctm(version: u8, is_multicolour: bool, colouring: u8, has_tiles: bool) -> Vec<u8> {
    let (mode, tiles, bit) = (u8::from(is_multicolour), u8::from(has_tiles), 8 * u8::from(is_multicolour));
    let mut file = b"CTM".to_vec();
    file.extend(match version {
        5 => vec![5, 6, 11, 12, bit + 1, colouring, mode << 2 | tiles, 1, 0, 1, 0, 2, 1, 3, 0, 1, 0],
        6 => vec![6, 6, 11, 12, bit + 1, colouring, tiles << 1 | mode],
        7 => vec![7, 6, 11, 12, 0, bit + 1, colouring, mode, tiles],
        0 => vec![8, mode, colouring, tiles, 6, 11, 12, 0, 0, 0, 0, bit + 1],
        9 => vec![9, mode, colouring, tiles, 40, 0, 25, 0, 0, 6, 11, 12, 0, bit + 1, 0, 0],
        _ => vec![version, mode, colouring, tiles, 6, 11, 12, 0, bit + 1, 0, 0],
    });
    let mut markers = 0xB0..;
    let mut block = |counts: &[u8], data: &[u8]| {
        if version != 5 {
            file.extend([&[0xDA, markers.next().unwrap()], counts].concat());
        }
        file.extend(data);
    };
    let colours = |[one, two]: [u8; 2]| match version {
        0 => vec![0, 0, 0, bit + one, 0, 0, 0, bit + two],
        _ => vec![bit + one, bit + two],
    };
    block(&[1, 0], CHARS.as_flattened());
    if (5..=7).contains(&version) {
        block(&[], &colours([0x32, 0x45]));
    } else {
        block(&[], &[3, 4]);
        if colouring == PER_CHAR {
            block(&[], &colours([2, 5]));
        }
    }
    if has_tiles {
        block(&[1, 0, 2, 1], &[0, 0, 1, 0, 1, 0, 1, 0]);
        if colouring == PER_TILE {
            block(&[], &colours([3, 7]));
        }
        if version != 5 {
            block(&[], &[0, 0]);
            block(&[], b"wall\0\0");
        }
    }
    block(&[3, 0, 1, 0], &[1, 0, 0, 0, 1, 0]);
    file
}

/// A multicolour sprite and a hires one. `0` stands for the form without a header.
pub fn spd(version: u8) -> Vec<u8> {
    let header: &[u8] = match version {
        0 => &[6, 9, 10],
        1 => b"SPD\x01\x01\0\x06\x09\x0A",
        3 => b"SPD\x03\0\x02\0\0\0\0\0\0\0\x06\x09\x0A",
        _ => &[b"SPD".as_slice(), &[version], b"\0\x02\0\0\0\0\0\0\0\x06\x09\x0A\x01\0\x01\0"].concat(),
    };
    [header, &[0x1B; 63], &[0x85], &[0x1B; 63], &[0x0D]].concat()
}

pub fn koala() -> Vec<u8> {
    [&[0, 0x60][..], &[0x1B; 8000], &[0x2A; 1000], &[0xFD; 1000], &[6]].concat()
}

fn sheet(name: &str, file: &[u8]) -> Sheet {
    read(name, file, Fit::Exact).unwrap()
}

fn fault(name: &str, file: &[u8]) -> String {
    read(name, file, Fit::Exact).unwrap_err().to_string()
}

#[test]
fn every_palette_keeps_its_colours_apart_even_if_it_is_a_little_off() {
    for (palette, off) in PALETTES.iter().flat_map(|palette| [(palette, 0), (palette, 0x030203)]) {
        let looks = palette.map(|rgb| (rgb ^ off) << 8 | 0xFF);
        assert_eq!(sheet("", &png(16, &looks)).image, drawn(16, 1, &["0123456789abcdef"]));
    }
}

#[test]
fn alpha_under_half_is_transparent() {
    assert_eq!(sheet("", &png(2, &[0xFFFFFF7F, 0xFFFFFF80])).image, drawn(2, 1, &[".1"]));
}

#[test]
fn a_png_of_many_colours_must_be_converted() {
    let file = png(300, &Vec::from_iter((0..300).map(|n| (n / 20) << 24 | (n % 20) << 16 | 0xFF)));
    assert_eq!(fault("", &file), "it has more colours than the C64's 16");
    assert_eq!(read("", &file, Fit::Convert).unwrap().image, drawn(300, 1, &["0"]));
}

#[test]
fn every_version_of_charpad_gives_the_same_tiles() {
    let cases = [
        (true, GLOBAL, "66bbcc1111ccbb6611ccbb6611ccbb66"),
        (true, PER_TILE, "66bbcc3333ccbb6677ccbb6677ccbb66"),
        (true, PER_CHAR, "66bbcc2255ccbb6655ccbb6655ccbb66"),
        (false, PER_CHAR, "66622622555665665556656655566566"),
    ];
    for (version, (is_multicolour, colouring, row)) in
        CTM_VERSIONS.iter().flat_map(|it| cases.map(|case| (*it, case)))
    {
        let map = Some(TileMap { width: 3, height: 1, tiles: vec![1, 0, 1] });
        let expected =
            Sheet { image: drawn(32, 8, &[row]), cell: Some([16, 8]), shared: Some([6, 11, 12]), map };
        assert_eq!(sheet("", &ctm(version, is_multicolour, colouring, true)), expected, "version {version}");
        assert_eq!(expected.map_picture(), Some(drawn(48, 8, &[&format!("{}{row}", &row[16..])])));
    }
}

#[test]
fn charpad_without_tiles_gives_its_map_or_else_its_characters() {
    for version in CTM_VERSIONS {
        let mut file = ctm(version, true, PER_CHAR, false);
        let Sheet { image, cell, .. } = sheet("", &file);
        assert_eq!((image, cell), (drawn(24, 8, &["55ccbb6666bbcc22"]), None));
        *file.iter_mut().nth_back(3).unwrap() = 1;
        let Sheet { image, cell, .. } = sheet("", &file);
        assert_eq!((image, cell), (drawn(16, 8, &["66bbcc2255ccbb66"]), Some([8, 8])));
    }
}

#[test]
fn expanded_tiles_have_characters_of_their_own() {
    let header = b"CTM\x05\x06\x0B\x0C\x09\0\x07\x01\0\0\0\x01\x02\0\0\0\0";
    let Sheet { image, cell, map, .. } = sheet("", &[header, CHARS.as_flattened(), &[0, 0]].concat());
    assert_eq!(
        (image.crop(0, 7, 8, 2), cell, map),
        (drawn(8, 2, &["66bbcc11", "11ccbb66"]), Some([8, 16]), None)
    );
}

#[test]
fn charpad_bitmaps_take_their_colours_from_the_screen() {
    for (mode, row) in [(3, "99988988"), (4, "66889911")] {
        let mut file = ctm(8, false, GLOBAL, true);
        (file[4], file[12], file[13]) = (mode, 9, 8);
        assert_eq!(sheet("", &file).image.crop(0, 0, 8, 8), drawn(8, 8, &[row]));
    }
}

#[test]
fn every_version_of_spritepad_gives_the_same_sprites() {
    for version in [0, 1, 3, 4, 5] {
        let Sheet { image, cell, shared, .. } = sheet("HERO.SPD", &spd(version));
        let sprites = [0, 1, 2].map(|index| image.cell(cell.unwrap(), index));
        assert_eq!(sprites, [Some(drawn(24, 21, &["..9955aa"])), Some(drawn(24, 21, &["...dd.dd"])), None]);
        assert_eq!(shared, Some([6, 9, 10]));
    }
}

#[test]
fn koala_is_read_with_or_without_its_load_address() {
    let (file, expected): (_, Image) = (koala(), drawn(320, 200, &["6622aadd"]));
    for (name, bytes) in [("a.prg", &file[..]), ("a", &file[2..]), ("a.kla", &[&file[..], &[0; 3]].concat())]
    {
        assert!(sheet(name, bytes).image == expected);
    }
}

#[test]
fn what_cannot_be_read_is_refused_with_a_reason() {
    let patched = |place: usize, byte| {
        let mut file = ctm(5, true, GLOBAL, true);
        file[place] = byte;
        fault("", &file)
    };
    assert_eq!(patched(3, 4), "it is version 4 of CharPad's format: 5 to 9 are read");
    assert_eq!(patched(11, 1), "the file ends too soon");
    assert!(patched(13, 0xFF).contains("more pixels than the limit"));
    assert!(patched(14, 0).starts_with("its tiles are 0 by 1 characters"));
    assert!(patched(17, 0x80).starts_with("its map is 32771 by 1"));
    assert_eq!(patched(38, 2), "a tile has character 2, but there are only 2");
    assert_eq!(patched(46, 2), "the map has tile 2, but there are only 2");
    assert_eq!(fault("", &png(2049, &[0; 2049])), "it is 2049 by 1 pixels, and the limit is 2048 by 2048");
    assert_eq!(fault("a.kla", &[0; 9]), "a Koala file has 10003 bytes, or 10001, but this has 9");
    assert_eq!(fault("a.png", b"GIF89a"), "it is not a PNG, CharPad, SpritePad or Koala file");
}
