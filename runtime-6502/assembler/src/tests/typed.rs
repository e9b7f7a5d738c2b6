//! Sources that are built from typed pieces.

use pretty_assertions::assert_eq;

use super::{link_within, regions};
use crate::code::*;
use crate::{link, outline};

fn sample() -> Source {
    let mut source = Source::named("sample");
    source.segment("ZEROPAGE").variable("pointer", 2).constant("ALIAS", at("pointer") + 1);
    let main = code![
        lda(imm_low(at("jumps_low") - 1)),
        label("@again"),
        sta(at("pointer").indirect_y()),
        ldx(at("ALIAS") + 3 - 3),
        lda((at("jumps_high") - "main" + "main").x()),
        asl(A),
        bne("@again"),
        jmp(at("vector").indirect()),
    ];
    source.segment("CODE").cold_procedure("main", main);
    source.segment("RODATA").split_table("jumps", [at("main") - 1, at(0x1234)]);
    source.word_table("vector", ["main"]);
    source
}

#[test]
fn a_typed_source_gives_the_same_bytes_as_its_text() {
    let image = link(&[sample()], &regions(99), &["main"]).unwrap();
    let code = [0xA9, 0x0E, 0x91, 0x10, 0xA6, 0x11, 0xBD, 0x11, 0x10, 0x0A, 0xD0, 0xF6, 0x6C, 0x13, 0x10];
    let tables = [0xFF, 0x34, 0x0F, 0x12, 0x00, 0x10];
    assert_eq!(image.prg()[2..], [&code[..], &tables].concat());
    assert_eq!(link_within(&sample().text(), 99).unwrap().prg(), image.prg());
    assert_eq!(["ALIAS", "main", "other"].map(|name| image.value(name)), [Some(0x11), Some(0x1000), None]);
    assert!(image.listing().contains("1004  A6 11            ldx ALIAS\n"));
}

#[test]
fn a_fault_in_a_typed_source_names_the_line_of_its_text() {
    let mut source = Source::named("sample");
    source.procedure("main", code![clc(), lda("missing")]);
    assert_eq!(source.text().lines().nth(3), Some("    lda missing"));
    let error = link(&[source], &regions(99), &["main"]).unwrap_err();
    assert_eq!(error.to_string(), "sample:4: `missing` is not defined");
}

#[test]
fn an_outline_follows_constants_and_lists_what_is_not_defined() {
    let caller = Source::new("caller.s", "caller: lda ALIAS\njsr main__again\njmp elsewhere");
    let pieces = outline(&[sample(), caller]).unwrap();
    let (pointer, caller) = (&pieces[0], &pieces[5]);
    assert_eq!((pointer.segment.as_str(), pointer.size), ("ZEROPAGE", Some(2)));
    assert_eq!(caller.size, None);
    assert_eq!(Vec::from_iter(&caller.refers_to), ["elsewhere", "main", "pointer"]);
}
