use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

#[test]
fn each_way_of_ending_is_told_apart() {
    for (code, stop) in [
        (&[0x60][..], Stop::Basic),
        (&[0x00], Stop::Crash(Crash::Brk(ENTRY))),
        (&[0x4C, 0x0D, 0x08], Stop::Limit),
        (&[0xA9, 7, 0x8D, 0xFF, 0xD7], Stop::Exit(7)),
        (&[0x02], Stop::Crash(Crash::Jam { address: ENTRY, opcode: 0x02 })),
        (&[0x20, 0x00, 0xB0], Stop::Crash(Crash::UnknownRom(0xB000))),
    ] {
        assert_eq!(started(code).run(SECOND), stop);
    }
}

#[test]
fn the_loader_sets_what_load_sets() {
    let c64 = started(&[0x60]);
    assert_eq!(c64.ram()[43..53], [1, 8, 14, 8, 14, 8, 14, 8, 0, 0xA0]);
}

#[test]
fn files_that_cannot_run_are_refused() {
    let refusal = |prg: &[u8]| {
        let mut c64 = C64::new(Video::Pal, Ram::Filled(0));
        c64.load(prg).and_then(|()| c64.start()).unwrap_err().to_string()
    };
    assert!(refusal(&[1, 8]).contains("load address"));
    assert!(refusal(&[0xFF, 0xFF, 1, 2]).contains("past the end"));
    assert!(refusal(b"\x01\x08\x09\x08\x0a\x00\x991\0\0\0").contains("SYS"));
    assert!(refusal(b"\x01\x08\x0d\x08\x0a\x00\x9e2048\xaaA1\0\0\0").contains("SYS"));
}

#[test]
fn a_file_cut_anywhere_before_its_code_is_refused() {
    let whole = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0\x60";
    for (length, ram) in
        (0..whole.len()).flat_map(|length| [Ram::Filled(0), Ram::Junk(3)].map(|ram| (length, ram)))
    {
        let mut c64 = C64::new(Video::Pal, ram);
        let error = c64.load(&whole[..length]).and_then(|()| c64.start()).unwrap_err();
        assert!(length < 4 || matches!(error, LoadError::Truncated(_)), "{length}: {error}");
    }
}

#[test]
fn the_sys_line_may_follow_remarks_and_have_brackets() {
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    c64.load(b"\x01\x08\x09\x08\x01\x00\x8fHI\0\x16\x08\x02\x00\x9e (2072)\0\0\0\x02").unwrap();
    c64.start().unwrap();
    assert_eq!(c64.run(100), Stop::Crash(Crash::Jam { address: 2072, opcode: 2 }));
}

#[test]
fn an_interrupt_handler_goes_on_after_the_return_to_basic() {
    // rts, and as the handler: inc $02 / jmp $EA31
    let mut c64 = started(&[0x60, 0xE6, 0x02, 0x4C, 0x31, 0xEA]);
    poke_each(&mut c64, &[(2, 0), (0x314, 0x0E), (0x315, 8)]);
    assert_eq!((c64.run(SECOND), c64.is_at_prompt()), (Stop::Basic, true));
    assert_eq!((c64.run(SECOND), c64.peek(2)), (Stop::Limit, 60));
}

#[test]
fn a_sys_line_that_only_basic_could_work_out_is_refused() {
    // A variable, `AND`, too large, a division by 0, and a bracket left open.
    for text in [&b"A"[..], b"2061\xaf4095", b"70000", b"1\xad0", b"(2061", &[b'('; 5000]] {
        let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
        c64.load(&[b"\x01\x08\x0b\x08\x0a\x00\x9e", text, b"\0\0\0"].concat()).unwrap();
        assert!(matches!(c64.start(), Err(LoadError::NoSysLine)), "{}", text.escape_ascii());
    }
}

#[test]
fn sys_passes_registers_in_and_out_through_page_3() {
    // inx / sec / rts
    let mut c64 = started(&[0xE8, 0x38, 0x60]);
    poke_all(&mut c64, 0x30C, &[1, 2, 3, 0]);
    c64.start_at(ENTRY);
    assert_eq!((c64.run(SECOND), &c64.ram()[0x30C..0x310]), (Stop::Basic, &[1, 3, 3, 0x31][..]));
}
