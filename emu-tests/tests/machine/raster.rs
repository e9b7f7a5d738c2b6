//! Effects that need a write in one exact cycle of a raster line. Cycles count from 1.

use rpg64_emu::*;

use crate::support::*;

const CODE: u16 = 0x4000;
const LINE: u64 = 63;
const NOP: u8 = 0xEA;
const BIT_ZERO_PAGE: [u8; 2] = [0x24, 0x02];
const BORDER: u8 = 14;
const BACKGROUND: u8 = 6;

struct Write {
    line: u64,
    cycle: u64,
    address: u16,
    value: u8,
}

fn write((line, cycle): (u64, u64), address: u16, value: u8) -> Write {
    Write { line, cycle, address, value }
}

/// Straight code that ends at a given time, if the bad lines are those that the manuals give.
struct Schedule {
    code: Vec<u8>,
    time: u64,
    forced_bad_lines: Vec<(u64, u64)>,
}

impl Schedule {
    fn is_free(&self, time: u64) -> bool {
        let (line, cycle) = (time / LINE % 312, time % LINE + 1);
        let usual = ((51..=243).contains(&line) && line % 8 == 3).then_some(12);
        let forced = self.forced_bad_lines.iter().find(|(bad, _)| *bad == line).map(|(_, from)| *from);
        forced.or(usual).is_none_or(|from| !(from..=54).contains(&cycle))
    }

    fn end_at(&mut self, end: u64, code: &[u8], cycles: usize) {
        let spare = (self.time..end).filter(|time| self.is_free(*time)).count() - cycles;
        let odd = &BIT_ZERO_PAGE[..spare % 2 * 2];
        self.code.extend([odd, &vec![NOP; (spare - spare % 2 * 3) / 2], code].concat());
        self.time = end;
    }
}

/// A machine that has been making these writes in every frame.
fn in_every_frame(set_up: impl FnOnce(&mut C64), writes: &[Write], forced_bad_lines: &[(u64, u64)]) -> C64 {
    let mut c64 = started(&[0x78, 0x4C, 0x0E, 0x08]);
    set_up(&mut c64);
    c64.run(frames(1));
    let mut schedule = Schedule { code: Vec::new(), time: c64.cycles(), forced_bad_lines: Vec::new() };
    schedule.end_at(frames(2), &[], 0);
    schedule.forced_bad_lines = forced_bad_lines.to_vec();
    let [low, high] = (CODE + schedule.code.len() as u16).to_le_bytes();
    for Write { line, cycle, address, value } in writes {
        let [low, high] = address.to_le_bytes();
        schedule.end_at(frames(2) + line * LINE + cycle, &[0xA9, *value, 0x8D, low, high], 6);
    }
    schedule.end_at(frames(3), &[0x4C, low, high], 3);
    poke_all(&mut c64, CODE, &schedule.code);
    c64.set_registers(Registers { pc: CODE, ..c64.registers() });
    assert_eq!(c64.run(frames(4)), Stop::Limit);
    c64
}

fn line_of(picture: &Picture, line: usize) -> &[u8] {
    &picture.pixels()[(line - 16) * Picture::WIDTH..][..Picture::WIDTH]
}

#[test]
fn a_colour_changes_in_the_middle_of_a_line_one_pixel_into_the_next_cycle() {
    let writes = [write((100, 30), 0xD021, 2), write((100, 40), 0xD021, BACKGROUND)];
    let picture = in_every_frame(|_| {}, &writes, &[]).picture();
    let is_red = |x: &usize| line_of(&picture, 100)[*x] == 2;
    assert_eq!((0..Picture::WIDTH).filter(is_red).collect::<Vec<_>>(), (137..217).collect::<Vec<_>>());
    assert!(!line_of(&picture, 101).contains(&2));
}

#[test]
fn the_side_border_opens_only_for_a_write_in_cycle_56() {
    let right_edge = |cycle: u64| {
        let writes = [write((100, cycle), 0xD016, 0xC0), write((101, 4), 0xD016, 0xC8)];
        *line_of(&in_every_frame(|_| {}, &writes, &[]).picture(), 100).last().unwrap()
    };
    assert_eq!([55, 56, 57].map(right_edge), [BORDER, BACKGROUND, BORDER]);
}

#[test]
fn fli_fetches_a_second_screen_for_all_but_three_columns() {
    let set_up = |c64: &mut C64| {
        poke_all(c64, 0x0400, &[0x11; 1000]);
        poke_all(c64, 0x0C00, &[0x22; 1000]);
        poke_all(c64, 0x2000, &[0; 8000]);
        poke_each(c64, &[(0xD011, 0x3B), (0xD018, 0x18)]);
    };
    let writes = [
        write((100, 4), 0xD018, 0x38),
        write((100, 14), 0xD011, 0x3C),
        write((101, 30), 0xD011, 0x3B),
        write((101, 40), 0xD018, 0x18),
    ];
    let picture = in_every_frame(set_up, &writes, &[(100, 15)]).picture();
    let columns = |line: usize| [0, 2, 3, 39].map(|column| line_of(&picture, line)[32 + column * 8]);
    assert_eq!([99, 100, 107].map(columns), [[1; 4], [15, 15, 2, 2], [1; 4]]);
}

#[test]
fn text_is_read_from_both_sides_of_a_split_and_not_from_a_bitmap() {
    let set_up = |c64: &mut C64| {
        poke_all(c64, 0x0400, &[1; 1000]);
        poke_all(c64, 0x0C00, &[2; 1000]);
    };
    let writes = [
        write((66, 58), 0xD018, 0x36),
        write((82, 58), 0xD011, 0x3B),
        write((260, 1), 0xD011, 0x1B),
        write((261, 1), 0xD018, 0x14),
    ];
    let mut c64 = in_every_frame(set_up, &writes, &[]);
    for _ in 0..7 {
        c64.run(frames(1) / 7);
        let first_column: String = c64.screen_text().iter().flat_map(|row| row.chars().next()).collect();
        assert_eq!(first_column, format!("{:25}", "AAbb"));
    }
}

#[test]
fn a_picture_shows_memory_as_the_beam_found_it() {
    let writes = [
        write((100, 10), 0xD800 + 7 * 40, 2),
        write((110, 10), 0xD800 + 7 * 40, 5),
        write((120, 10), 0xD020, 0),
        write((130, 10), 0xD020, BORDER),
    ];
    let reversed_space = |c64: &mut C64| c64.poke(0x0400 + 7 * 40, 0xA0);
    assert_eq!(line_of(&in_every_frame(reversed_space, &writes, &[]).picture(), 110)[32], 2);
}

#[test]
fn an_open_address_reads_what_the_vic_has_just_fetched() {
    // sei / lda $de00 / sta $c000,x / inx / bne *-7 / jmp *
    let mut c64 = started(b"\x78\xad\x00\xde\x9d\x00\xc0\xe8\xd0\xf7\x4c\x17\x08");
    poke_all(&mut c64, 0x3F00, &[0x55; 255]);
    poke_all(&mut c64, 0x07F8, &[0x77; 8]);
    poke_each(&mut c64, &[(0x3FFF, 0x99), (0xD011, 0x0B)]);
    c64.run(frames(1));
    let mut seen = c64.ram()[0xC000..0xC100].to_vec();
    seen.sort_unstable();
    seen.dedup();
    assert_eq!(seen, [0x55, 0x77, 0x99], "the refreshed page, the sprite pointers and the idle byte");
}

#[test]
fn a_collision_interrupts_when_the_beam_comes_to_it() {
    let entry = |x: u8| {
        let mut c64 = started(&FOREVER);
        poke_all(&mut c64, 0x0340, &[0xFF; 63]);
        poke_each(&mut c64, &[(0xDC0D, 0x7F), (0x07F8, 13), (0x07F9, 13), (0xD015, 3), (0xD01A, 4)]);
        poke_each(&mut c64, &[(0xD000, x), (0xD001, 100), (0xD002, x), (0xD003, 100)]);
        c64.run_until(frames(2), |c64| c64.registers().pc == 0xFF48).unwrap();
        assert_eq!(c64.collisions(), Collisions { with_sprites: 3, with_background: 0 });
        (c64.cycles() / LINE, c64.cycles() % LINE)
    };
    // Position 24 is drawn in cycle 18. Two to four cycles finish the jump, and seven enter the handler.
    assert!(matches!(entry(24), (101, 26..=28)), "{:?}", entry(24));
    assert!(matches!(entry(184), (101, 46..=48)), "{:?}", entry(184));
}
