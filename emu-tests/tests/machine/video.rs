use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

/// A colour in each register that can show, and a pattern in the first cell, the bitmap and sprite 0.
fn scene(registers: &[(u16, u8)]) -> C64 {
    let mut c64 = started(&FOREVER);
    poke_all(&mut c64, 0x2000, &[0; 0x2000]);
    poke_all(&mut c64, 0xD020, &[0, 1, 2, 3, 4, 5, 6, 7, 8]);
    poke_each(&mut c64, &[(0xD018, 0x18), (0x400, 0xCD), (0xD800, 9), (0x7F8, 0xFF), (0x7F9, 0xFF)]);
    [0x2000, 0x2000 + 0xCD * 8, 0x2000 + 0x0D * 8, 0x3FC0]
        .into_iter()
        .for_each(|row| c64.poke(row, 0b0001_1011));
    poke_each(&mut c64, registers);
    c64
}

/// The top row of the first cell.
fn first_pixels(c64: &C64) -> Vec<u8> {
    c64.picture().pixels()[35 * Picture::WIDTH + 32..][..8].to_vec()
}

const SPRITE_ON_FIRST_CELL: [(u16, u8); 3] = [(0xD000, 24), (0xD001, 50), (0xD015, 1)];

#[test]
fn each_graphics_mode_takes_its_colours_from_the_right_places() {
    for (control, control_2, pixels) in [
        (0x1B, 0x08, [1, 1, 1, 9, 9, 1, 9, 9]),
        (0x1B, 0x18, [1, 1, 2, 2, 3, 3, 1, 1]),
        (0x5B, 0x08, [4, 4, 4, 9, 9, 4, 9, 9]),
        (0x3B, 0x08, [13, 13, 13, 12, 12, 13, 12, 12]),
        (0x3B, 0x18, [1, 1, 12, 12, 13, 13, 9, 9]),
        (0x1B, 0x0A, [1, 1, 1, 1, 1, 9, 9, 1]),
        (0x1B, 0x00, [0, 0, 0, 0, 0, 0, 0, 9]),
        (0x7B, 0x08, [0; 8]),
        (0x0B, 0x08, [0; 8]),
    ] {
        assert_eq!(
            first_pixels(&scene(&[(0xD011, control), (0xD016, control_2)])),
            pixels,
            "{control:X} {control_2:X}"
        );
    }
}

#[test]
fn a_sprite_can_be_multicoloured_wide_or_behind_the_text() {
    for (register, pixels) in [
        ((0xD000, 23), [1, 1, 7, 7, 9, 7, 7, 9]),
        ((0xD01C, 1), [1, 1, 5, 5, 7, 7, 6, 6]),
        ((0xD01D, 1), [1, 1, 1, 9, 9, 1, 7, 7]),
        ((0xD01B, 1), [1, 1, 1, 9, 9, 1, 9, 9]),
    ] {
        assert_eq!(
            first_pixels(&scene(&[&SPRITE_ON_FIRST_CELL[..], &[register]].concat())),
            pixels,
            "{register:X?}"
        );
    }
}

#[test]
fn collisions_count_only_pixels_that_meet() {
    // Sprite 1 has the same pattern, 00011011, moved to the right.
    for (x, hits) in [(24, [3, 3]), (26, [3, 3]), (29, [0, 1])] {
        let mut c64 = scene(&[&SPRITE_ON_FIRST_CELL[..], &[(0xD002, x), (0xD003, 50), (0xD015, 3)]].concat());
        c64.run(frames(1));
        assert_eq!([c64.peek(0xD01E), c64.peek(0xD01F)], hits, "{x}");
    }
}

#[test]
fn the_second_cia_picks_the_bank_of_the_screen() {
    let mut c64 = started(&FOREVER);
    poke_each(&mut c64, &[(0xDD00, 0x16), (0x4400, 8), (0x4401, 9)]);
    assert!(first_row(&c64).starts_with("hi"));
}

#[test]
fn a_raster_split_shows_wherever_the_run_stops_but_a_single_change_fills_the_picture() {
    // sei / top: lda $D012 / cmp #100 / lda #0 / rol / sta $D020 / jmp top
    let mut c64 =
        started(&[0x78, 0xAD, 0x12, 0xD0, 0xC9, 100, 0xA9, 0, 0x2A, 0x8D, 0x20, 0xD0, 0x4C, 0x0E, 8]);
    c64.run(frames(2));
    for background in (0..16).cycle().take(40) {
        c64.run(frames(1) + 500);
        c64.poke(0xD021, background);
        let picture = c64.picture();
        let colours =
            |x: usize| [60, 110, 240].map(|line| picture.pixels()[(line - 16) * Picture::WIDTH + x]);
        assert_eq!([colours(0), colours(100)], [[0, 1, 1], [background; 3]]);
        c64.run(frames(1));
    }
}

#[test]
fn a_png_reads_back_as_the_same_picture() {
    let picture = scene(&SPRITE_ON_FIRST_CELL).picture();
    let png = picture.to_png();
    assert!(Picture::from_png(&png).unwrap() == picture);
    assert!(Picture::from_png(&png[..png.len() / 2]).is_err());
}

#[test]
fn a_gif_has_a_frame_for_each_change_at_the_speed_of_the_machine() {
    let mut c64 = started(&FOREVER);
    c64.start_filming();
    for colour in [2, 5, 7] {
        c64.poke(0xD020, colour);
        c64.run(frames(50) - 100);
    }
    let mut decoder = gif::Decoder::new(std::io::Cursor::new(c64.gif())).unwrap();
    let frames =
        std::iter::from_fn(|| decoder.read_next_frame().unwrap().map(|frame| (frame.buffer[0], frame.delay)));
    assert_eq!(Vec::from_iter(frames), [(2, 99), (5, 100), (7, 200)]);
}

#[test]
fn a_known_glyph_reads_as_its_character_unless_it_stands_at_a_letters_code() {
    let mut c64 = scene(&[(0x401, 0x0D), (0x402, 0x8D)]);
    c64.recognise([0b0001_1011, 0, 0, 0, 0, 0, 0, 0], 'ж');
    assert_eq!(first_row(&c64), "жmm");
}

#[test]
fn the_text_is_blank_while_the_display_is_off() {
    let mut c64 = started(&FOREVER);
    print(&mut c64, b"HI");
    let rows = [0x0B, 0x1B].map(|control| {
        c64.poke(0xD011, control);
        first_row(&c64)
    });
    assert_eq!(rows, ["", "HI"]);
}

#[test]
fn a_display_that_is_on_at_the_top_of_each_frame_shows_its_text() {
    // top: lda #$1B / sta $D011 / lda #100 / wait: cmp $D012 / bne wait
    //      lda #$0B / sta $D011 / wait: bit $D011 / bpl wait / bmi top
    let on = [0xA9, 0x1B, 0x8D, 0x11, 0xD0, 0xA9, 100, 0xCD, 0x12, 0xD0, 0xD0, 0xFB];
    let off = [0xA9, 0x0B, 0x8D, 0x11, 0xD0, 0x2C, 0x11, 0xD0, 0x10, 0xFB, 0x30, 0xE8];
    let mut c64 = started(&[on, off].concat());
    poke_each(&mut c64, &[(0x0400, 1), (0xDC0D, 0x7F)]);
    c64.run(frames(3) + frames(1) / 2);
    assert_eq!((c64.peek(0xD011) & 0x10, first_row(&c64)), (0, "A".to_owned()));
}

#[test]
fn a_sign_of_ascii_is_known_by_its_pixels_where_the_c64_has_an_arrow() {
    let (mut c64, underscore) = (started(&FOREVER), [0, 0, 0, 0, 0, 0, 0, 0xFF]);
    poke_all(&mut c64, 0x3000 + 31 * 8, &underscore);
    poke_each(&mut c64, &[(0xD018, 0x1C), (0x0400, 31), (0x0401, 30)]);
    c64.recognise(underscore, '_');
    assert_eq!(first_row(&c64), "_↑");
}
