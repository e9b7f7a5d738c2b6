use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

#[test]
fn printing_past_the_last_row_scrolls() {
    let mut c64 = started(&ECHO);
    type_keys(&mut c64, &format!("a{{return}}b{}c", "{down}".repeat(24)));
    assert_eq!((first_row(&c64), c64.screen_text()[24].trim_end()), ("B".to_owned(), " C"));
}

const PLOT: u16 = 0xFFF0;

#[test]
fn control_codes_move_reverse_delete_and_insert() {
    let mut c64 = started(&FOREVER);
    print(&mut c64, b"GONE\x93ABXC\x9d\x14\r\x1d\x12R\x92N\x11\x9d\x9dD\x91U\x13\x94Z");
    assert_eq!(rows(&c64)[..3], ["ZABC", " RU", " D"]);
    assert_eq!(c64.ram()[0x429..0x42B], [0x80 | 18, 21]);
}

#[test]
fn a_control_code_in_quotes_is_shown_and_not_obeyed() {
    let mut c64 = started(&FOREVER);
    print(&mut c64, b"\"\x13\"\x13X");
    assert_eq!(c64.ram()[0x400..0x403], [24, 0x93, b'"']);
}

#[test]
fn a_line_of_two_rows_scrolls_away_as_one() {
    let mut c64 = started(&FOREVER);
    print(&mut c64, &[&[b'A'; 41][..], b"\rB", &[b'\r'; 23]].concat());
    assert_eq!((first_row(&c64), call(&mut c64, PLOT, [0, 0, 0, CARRY]).x), ("B".to_owned(), 23));
}

#[test]
fn plot_sets_the_pointers_that_cc65_writes_through() {
    let mut c64 = started(&FOREVER);
    call(&mut c64, PLOT, [0, 10, 5, 0]);
    assert_eq!([&c64.ram()[0xD1..0xD4], &c64.ram()[0xF3..0xF5]].concat(), [0x90, 0x05, 5, 0x90, 0xD9]);
    print(&mut c64, b"X");
    assert_eq!(rows(&c64)[10], "     X");
}

#[test]
fn chrout_goes_through_its_vector_until_restor() {
    // eor #3 / jmp $F1CA
    let mut c64 = started(&[0x49, 3, 0x4C, 0xCA, 0xF1]);
    poke_all(&mut c64, 0x326, &ENTRY.to_le_bytes());
    print(&mut c64, b"A");
    call(&mut c64, 0xFF8A, [0; 4]);
    print(&mut c64, b"A");
    assert_eq!(first_row(&c64), "BA");
}

#[test]
fn the_screen_can_be_cleared_in_a_new_colour() {
    let mut c64 = started(&FOREVER);
    print(&mut c64, b"GONE");
    call(&mut c64, 0xE536, [5, 0, 0, 0]);
    print(&mut c64, b"X");
    assert_eq!((first_row(&c64), c64.colours()), ("X".to_owned(), &[5; 1000][..]));
}

#[test]
fn basics_routines_print_a_text_and_a_number() {
    let mut c64 = started(b"N=\0");
    call(&mut c64, 0xAB1E, [0x0D, 0, 0x08, 0]);
    call(&mut c64, 0xBDCD, [0xFF, 0xFE, 0, 0]);
    assert_eq!(first_row(&c64), "N=65534");
}

#[test]
fn chrin_gives_the_edited_line_without_the_prompt() {
    // ldy #0 / next: jsr CHRIN / sta $C000,y / iny / cmp #13 / bne next / rts
    let mut c64 = started(&[0xA0, 0, 0x20, 0xCF, 0xFF, 0x99, 0, 0xC0, 0xC8, 0xC9, 13, 0xD0, 0xF5, 0x60]);
    print(&mut c64, b"NAME? ");
    c64.start().unwrap();
    type_keys(&mut c64, "anx{del}na");
    c64.tap(Key::from_petscii(13).unwrap(), SECOND).unwrap();
    assert_eq!((c64.run(SECOND), &c64.ram()[0xC000..0xC005]), (Stop::Basic, &b"ANNA\r"[..]));
}

#[test]
fn the_clock_can_be_set_and_read() {
    let mut c64 = started(&FOREVER);
    call(&mut c64, 0xFFDB, [0xFF, 0xFF, 1, 0]);
    call(&mut c64, 0xFFEA, [0; 4]);
    let Registers { a, x, y, .. } = call(&mut c64, 0xFFDE, [9; 4]);
    assert_eq!([a, x, y], [0, 0, 2]);
}

#[test]
fn a_missing_routine_is_named_with_its_caller() {
    let mut c64 = started(&[0x20, 0xA2, 0xBB]);
    let stop = c64.run(100);
    assert_eq!(
        c64.explain(stop, &Labels::default()),
        "the program jumped to $BBA2, where the built-in ROM has no routine: `jsr $BBA2` at $080D"
    );
}

#[test]
fn printing_goes_through_the_line_pointer_and_not_by_the_row_or_the_page() {
    for variable in [0xD6, 0x288] {
        let mut c64 = started(&FOREVER);
        c64.poke(variable, 10);
        print(&mut c64, b"A");
        assert_eq!(first_row(&c64), "A");
    }
}

/// `next: jsr CHRIN / sta $C000,x / inx / bne next`
const READ_LINES: [u8; 9] = [0x20, 0xCF, 0xFF, 0x9D, 0, 0xC0, 0xE8, 0xD0, 0xF7];

#[test]
fn chrin_gives_control_keys_in_quotes_and_the_commands_of_shifted_run_stop() {
    for (keys, read) in
        [("\"{home}{left}\"{return}", &b"\"\x13\x9d\"\r"[..]), ("{shift+stop}", b"LOAD\rRUN\r")]
    {
        let mut c64 = started(&READ_LINES);
        type_keys(&mut c64, keys);
        c64.run(SECOND);
        assert_eq!(&c64.ram()[0xC000..][..read.len()], read);
    }
}

#[test]
fn a_cartridge_signature_in_ram_gets_restore_and_resets() {
    let mut c64 = started(&FOREVER);
    // After the two vectors and "CBM80": lda #1 / sta $D7FF / lda #2 / sta $D7FF
    poke_all(&mut c64, 0x8000, b"\x09\x80\x0e\x80\xc3\xc2\xcd80\xa9\x01\x8d\xff\xd7\xa9\x02\x8d\xff\xd7");
    let mut reset = c64.clone();
    reset.start_at(0xFCE2);
    c64.hold(Some(Key::parse_all("{restore}").unwrap()[0]));
    assert_eq!([reset.run(SECOND), c64.run(SECOND)], [Stop::Exit(1), Stop::Exit(2)]);
}

#[test]
fn the_cursor_may_be_put_below_the_screen_but_printing_there_is_a_crash() {
    let mut c64 = started(&FOREVER);
    call(&mut c64, PLOT, [0, 25, 0, 0]);
    assert_eq!(c64.call(CHROUT, [b'A', 0, 0, 0], SECOND), Err(Stop::Crash(Crash::BelowScreen(25))));
}
