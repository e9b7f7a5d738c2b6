//! Assembly text, from its lines to its bytes.

use pretty_assertions::assert_eq;

use super::link_within;
use crate::{Error, Region, Source, link};

fn bytes(text: &str) -> Vec<u8> {
    link_within(text, 0x1000).unwrap().prg()[2..].to_vec()
}

fn error(text: &str) -> String {
    link_within(text, 0x1000).unwrap_err().to_string()
}

#[test]
fn each_addressing_mode_is_encoded() {
    for (line, expected) in [
        ("asl", &[0x0A][..]),
        ("ASL A", &[0x0A]),
        ("lda #'0'", &[0xA9, 0x30]),
        ("lda $ff", &[0xA5, 0xFF]),
        ("lda $100", &[0xAD, 0, 1]),
        ("lda 3,x", &[0xB5, 3]),
        ("lda 3,y", &[0xB9, 3, 0]),
        ("ldx 3,y", &[0xB6, 3]),
        ("lda (3,x)", &[0xA1, 3]),
        ("lda (3),y", &[0xB1, 3]),
        ("jmp ($0314)", &[0x6C, 0x14, 3]),
        ("jmp 3", &[0x4C, 3, 0]),
        ("bne main", &[0xD0, 0xFE]),
    ] {
        assert_eq!(bytes(&format!("main: {line}")), expected, "{line}");
    }
}

#[test]
fn expressions_have_the_precedence_of_ca65() {
    let text =
        "main: .byte 1 + 2 * 3, 1 + 1 << 4, 6 | 1 & 3, >main + 1, <-1, 2 > 1, \"a;\"\n.word __MAIN_LAST__";
    assert_eq!(bytes(text), [7, 17, 7, 0x11, 255, 1, b'a', b';', 0x0A, 0x10]);
}

#[test]
fn a_variable_in_the_zero_page_gets_the_short_form() {
    let text = "main: lda count\n.segment \"ZEROPAGE\"\nunused: .res 4\ncount: .res 1";
    assert_eq!(bytes(text), [0xA5, 0x10]);
}

#[test]
fn unused_routines_are_dropped_with_what_only_they_use() {
    let text = ".proc spare\njmp table\n.endproc\n.proc main\njmp ALIAS\n.endproc\nALIAS = used\ntable: .byte 1\nused: rts";
    assert_eq!(bytes(text), [0x4C, 0x03, 0x10, 0x60]);
}

#[test]
fn conditions_and_repeats_nest() {
    let text = "N = 3\nmain:\n.repeat ::N, i\n.if i = 1\n.byte 9\n.else\n.repeat 2\n.byte i\n.endrepeat\n.endif\n.endrepeat";
    assert_eq!(bytes(text), [0, 0, 9, 2, 2]);
}

#[test]
fn a_branch_is_widened_only_when_it_cannot_reach() {
    let forward = |gap| bytes(&format!("main: beq @end\n.res {gap}\n@end: rts"));
    assert_eq!(forward(127)[..2], [0xF0, 127]);
    assert_eq!(forward(128)[..5], [0xD0, 3, 0x4C, 0x85, 0x10]);
    let backward = |gap: usize| bytes(&format!("main: .res {gap}\nbcc main"))[gap..].to_vec();
    assert_eq!(backward(126), [0x90, 0x80]);
    assert_eq!(backward(127), [0xB0, 3, 0x4C, 0x00, 0x10]);
}

#[test]
fn one_widened_branch_pushes_out_another() {
    let code = bytes("main: beq @near\nbcs @far\n.res 125\n@near: .res 3\n@far: rts");
    assert_eq!(code[..10], [0xD0, 3, 0x4C, 0x87, 0x10, 0x90, 3, 0x4C, 0x8A, 0x10]);
}

#[test]
fn one_byte_too_many_lists_what_takes_the_room() {
    let text = "main: jmp table\ntable: .res 7";
    assert_eq!(link_within(text, 10).unwrap().prg().len(), 12);
    let Err(Error::Overflow { excess, pieces, .. }) = link_within(text, 9) else { panic!("it fit") };
    let sizes = Vec::from_iter(pieces.iter().map(|piece| (piece.name.as_str(), piece.size)));
    assert_eq!((excess, sizes), (1, vec![("main", 3), ("table", 7)]));
}

#[test]
fn what_overflows_fills_a_spare_region_with_its_first_segment_first() {
    let text =
        "main: .word a1, a2, a3, code\ncode: .res 6\n.segment \"DATA\"\na1: .res 1\na2: .res 4\na3: .res 5";
    let spilled = |room: usize| {
        let regions = [
            Region::loaded("MAIN", 0..room, &["CODE", "DATA"]),
            Region::loaded("GAP", 100..106, &["DATA", "CODE"]).spare(),
        ];
        let image = link(&[Source::new("test.s", text)], &regions, &["main"]).ok()?;
        let in_gap = image.pieces().iter().filter(|piece| piece.address >= 100);
        Some(String::from_iter(in_gap.map(|piece| piece.name.as_str())))
    };
    let expected = [Some(""), Some("a3"), Some("a1a3"), None].map(|names| names.map(str::to_owned));
    assert_eq!([24, 23, 18, 17].map(spilled), expected);
}

#[test]
fn overlapping_regions_are_refused() {
    let regions = [Region::loaded("A", 0..10, &["CODE"]), Region::working("B", 9..20, &[])];
    let error = link(&[Source::new("test.s", "main: rts")], &regions, &["main"]).unwrap_err();
    assert_eq!(error.to_string(), "regions A and B overlap");
}

#[test]
fn faults_name_their_line() {
    for (text, expected) in [
        ("main:\nlda missing", "test.s:2: `missing` is not defined"),
        ("main:\nmain:", "test.s:2: `main` is defined twice"),
        ("main: lda #256", "test.s:1: 256 does not fit 8 bits"),
        ("main: sta #1", "test.s:1: the instruction has no such addressing mode"),
        ("main: lax 3", "test.s:1: `lax` is unknown, or out of place"),
        ("main: .byte 1 / 0", "test.s:1: 1 / 0 has no value"),
        ("main: lda é", "test.s:1: cannot read `é`"),
        ("main: jmp ($10ff)", "test.s:1: the 6502 cannot jump through a vector that crosses a page"),
        ("Z = Z\nmain: lda Z", "test.s:2: `Z` is defined through itself, or through too many others"),
        (".proc main\nrts", "test.s:1: this `.proc` has no `.endproc`"),
        ("main:\n.if 1", "test.s:2: this `.if` has no `.endif`"),
        ("main:\n.assert 1 > 2, error, \"too few\"", "test.s:2: too few"),
    ] {
        assert_eq!(error(text), expected);
    }
}

#[test]
fn labels_map_and_listing_describe_the_program() {
    let image = link_within(".proc main\n@spin: bne @spin\n.endproc", 16).unwrap();
    assert!(image.vice_labels().contains("al C:1000 .main\nal C:1000 .main__spin\n"));
    assert_eq!(image.map(), "start  bytes  segment   name\n$1000      2  CODE      main\n");
    assert!(
        image.listing().ends_with("1000               .proc main\n1000  D0 FE        @spin: bne @spin\n")
    );
}
