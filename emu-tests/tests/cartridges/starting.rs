//! From the reset to a cartridge's own code, on the built-in KERNAL.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

/// `lda #7 / sta $D7FF`
const EXIT_7: [u8; 5] = [0xA9, 7, 0x8D, 0xFF, 0xD7];
const KERNAL_SETUP: [u16; 4] = [0xFDA3, 0xFD50, 0xFD15, 0xFF5B];
const BASIC_SETUP: [u16; 3] = [0xE453, 0xE3BF, 0xE422];
const MEMORY_TOP: u16 = 0x284;

fn calls(routines: &[u16]) -> Vec<u8> {
    routines.iter().flat_map(|routine| [0x20, *routine as u8, (routine >> 8) as u8]).collect()
}

fn rom_8k(code: &[&[u8]]) -> Vec<u8> {
    crt(PLAIN, &[(0, 0x8000, with_signature(&code.concat()))])
}

fn guarded(file: &[u8]) -> C64 {
    let mut c64 = plugged_in(file);
    c64.guard(Guard::ALL);
    c64
}

#[test]
fn a_cartridge_with_the_signature_starts_before_anything_is_set_up_and_again_after_a_power_cycle() {
    let mut c64 = guarded(&rom_8k(&[&EXIT_7]));
    for _ in 0..2 {
        assert_eq!((c64.run(SECOND), c64.peek(0x314), c64.peek(0xD011) & 0x7F), (Stop::Exit(7), 0xEE, 0));
        c64.power_cycle();
    }
}

#[test]
fn a_cartridge_can_set_up_the_kernal_and_print_and_finds_less_memory() {
    // lda #'A' / jsr CHROUT
    let mut c64 = guarded(&rom_8k(&[&calls(&KERNAL_SETUP), &[0xA9, 0x41, 0x20, 0xD2, 0xFF], &EXIT_7]));
    assert_eq!((c64.run(SECOND), c64.peek(MEMORY_TOP)), (Stop::Exit(7), 0x80));
    assert_eq!(c64.screen_text()[0].trim_end(), "A");
}

#[test]
fn what_the_editor_sets_up_counts_as_written_even_with_no_test_of_memory() {
    // lda #4 / sta $0288, and later lda $02A6 / lda $D6
    let screen_page = [0xA9, 4, 0x8D, 0x88, 0x02];
    let code: [&[u8]; 4] =
        [&screen_page, &calls(&[0xFDA3, 0xFF5B]), &[0xAD, 0xA6, 0x02, 0xA5, 0xD6], &EXIT_7];
    assert_eq!(guarded(&rom_8k(&code)).run(SECOND), Stop::Exit(7));
}

#[test]
fn ultimax_starts_at_its_own_vector_and_16k_with_no_signature_in_place_of_basic() {
    let mut high = [&[0x04, 0xA0, 0, 0][..], &EXIT_7].concat();
    high.resize(BANK, 0);
    high[0x1FFC..0x1FFE].copy_from_slice(&[0x04, 0xE0]);
    for address in [0xA000, 0xE000] {
        assert_eq!(guarded(&crt(PLAIN, &[(0, address, high.clone())])).run(SECOND), Stop::Exit(7));
    }
}

#[test]
fn an_easyflash_with_its_jumper_off_leaves_the_machine_at_the_prompt() {
    let mut cartridge = Cartridge::from_crt(&crt(EASYFLASH, &numbered_banks(1))).unwrap();
    cartridge.set_boot_jumper(false);
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    c64.insert_cartridge(cartridge);
    assert_eq!((c64.run(SECOND), c64.peek(MEMORY_TOP)), (Stop::Basic, 0xA0));
}

/// It sets up BASIC, puts a program at $0801, and runs it as unpackers do.
fn starter_of(program: &[u8]) -> Vec<u8> {
    // lda #byte / sta address
    let store = |(offset, byte): (u8, &u8)| [0xA9, *byte, 0x8D, offset, 0x08];
    let copy: Vec<u8> = (1..).zip(program).flat_map(store).collect();
    let jump_to_interpreter = [0x4C, 0xAE, 0xA7];
    rom_8k(&[
        &calls(&KERNAL_SETUP),
        &calls(&BASIC_SETUP),
        &copy,
        &calls(&[0xA533, 0xA659]),
        &jump_to_interpreter,
    ])
}

fn sys_program() -> Vec<u8> {
    [b"\x01\x01\x0a\x00\x9e2061\0\0\0", &EXIT_7[..]].concat()
}

#[test]
fn a_cartridge_can_run_a_program_by_its_sys_line_but_not_other_basic() {
    assert_eq!(guarded(&starter_of(&sys_program())).run(SECOND), Stop::Exit(7));
    let print = b"\x01\x01\x0a\x00\x991\0\0\0";
    assert_eq!(guarded(&starter_of(print)).run(SECOND), Stop::Crash(Crash::UnknownRom(0xA7AE)));
}

#[test]
fn a_loop_in_a_cartridge_is_a_hang_but_waiting_for_its_flash_is_not() {
    // jmp *
    assert_eq!(guarded(&rom_8k(&[&[0x4C, 0x09, 0x80]])).run(SECOND), Stop::Crash(Crash::Hang));
    let mut c64 = parked(&crt(EASYFLASH, &numbered_banks(1)));
    c64.guard(Guard::ALL);
    // lda $8000 / bpl *-3
    (0x200..)
        .zip([&[0xAD, 0x00, 0x80, 0x10, 0xFB], &EXIT_7[..]].concat())
        .for_each(|(at, byte)| c64.poke(at, byte));
    for command in [0x80, 0x30] {
        poke_each(&mut c64, &[(0x8555, 0xAA), (0x82AA, 0x55), (0x8555, command)]);
    }
    assert_eq!(c64.run(2 * SECOND), Stop::Exit(7));
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn each_step_of_a_start_leaves_the_registers_and_pointers_that_commodores_does() {
    let roms = Roms::read(std::env::var("COMMODORE_ROMS").unwrap().as_ref()).unwrap();
    let file = starter_of(&sys_program());
    let mut real = C64::with_roms(Video::Pal, Ram::Filled(0xEE), roms).unwrap();
    real.insert_cartridge(Cartridge::from_crt(&file).unwrap());
    let [real, built_in] = [real, plugged_in(&file)].map(|mut c64| {
        let mut steps = Vec::new();
        let is_own = |c64: &C64| matches!(c64.registers().pc, 0x0801..0xA000);
        while c64.run_until(10 * SECOND, is_own).is_ok() && c64.registers().pc >= 0x8000 {
            let Registers { a, x, y, sp, pc, flags } = c64.registers();
            let pointers =
                [&c64.ram()[0x2B..0x35], &c64.ram()[0x37..0x39], &c64.ram()[0x281..0x285]].concat();
            steps.push(format!("{pc:04X}: {:02X?} {pointers:02X?}", [a, x, y, sp, flags & !0x40]));
            c64.run(1);
        }
        (steps, c64.registers().pc, c64.registers().sp)
    });
    assert_eq!(real.1, 2061);
    assert_eq!(real, built_in);
}

#[test]
fn the_zero_page_is_unwritten_at_the_reset_but_a_bit_that_skips_a_byte_does_not_use_it() {
    // bit $8A, which hides a `txa`
    assert_eq!(guarded(&rom_8k(&[&[0x24, 0x8A], &EXIT_7])).run(SECOND), Stop::Exit(7));
    // bit $8A / bmi *+2
    assert_eq!(
        guarded(&rom_8k(&[&[0x24, 0x8A, 0x30, 0]])).run(SECOND),
        Stop::Crash(Crash::UnwrittenRead(0x8A))
    );
}
