//! What each way of shrinking makes of a small program, and what it must leave alone.

use pretty_assertions::assert_eq;

use super::regions;
use crate::{Image, Program, Region, Source};

/// ` / ` parts the lines. Every piece is kept.
fn program(text: &str) -> Program {
    let source = Source::new("test.s", text.replace(" / ", "\n"));
    let pieces = crate::outline(std::slice::from_ref(&source)).unwrap();
    let roots = Vec::from_iter(pieces.iter().map(|piece| piece.name.as_str()));
    Program::new(&[source], &roots).unwrap().shrunk(&["CODE"])
}

fn shown(image: &Image) -> String {
    let text = image.flat_source(".byte", &|name| name.to_owned());
    Vec::from_iter(text.lines().map(str::trim)).join(" / ").replace(": / ", ": ")
}

#[track_caller]
fn assert_shrinks(text: &str, expected: &str) {
    assert_eq!(shown(&program(text).link(&regions(0x1000)).unwrap()), expected);
}

#[track_caller]
fn assert_stays(text: &str) {
    assert_shrinks(text, text);
}

#[test]
fn a_last_call_becomes_a_jump_and_then_a_fall() {
    assert_shrinks("low: inx / rts / top: iny / jsr low / rts", "top: iny / low: inx / rts");
    assert_shrinks("one: iny / jsr 65490 / rts", "one: iny / jmp 65490");
}

#[test]
fn a_routine_that_plays_with_the_stack_is_still_called() {
    assert_stays("top: jsr out / rts / out: pla / pla / rts");
    assert_stays("top: jsr peek / rts / peek: tsx / lda 259,x / rts");
    assert_stays("top: jsr mid / rts / mid: jsr out / inx / rts / out: pla / pla / pla / pla / rts");
    assert_stays("top: jsr via / rts / via: jmp (16) / out: pla / pla / rts / list: .byte <out");
}

#[test]
fn a_loop_may_pull_what_a_loop_has_pushed() {
    let text = "top: jsr low / rts / low: @in: pha / dex / bne @in / @out: pla / dey / bne @out / rts";
    let image = program(&text.replace("low: @in", "low: / @in")).link(&regions(99)).unwrap();
    assert_eq!(image.address("top"), image.address("low"));
}

#[test]
fn code_that_runs_into_data_is_left_alone() {
    assert_stays("one: jsr 65490 / rts / .byte 44 / lda #1 / rts");
}

#[test]
fn returns_are_shared_and_jumps_to_them_go() {
    assert_shrinks(
        "one: bcc @end / bmi @on / inx / jmp @end / @on: jsr 65490 / @end: rts",
        "one: bcc one__end / bmi one__on / inx / one__end: rts / one__on: jmp 65490",
    );
}

#[test]
fn a_branch_over_a_jump_becomes_one_branch_where_its_target_can_be_near() {
    assert_shrinks(
        "one: bcc @on / jmp two / @on: rts / far: .res 200 / two: inx / rts",
        &format!("one: bcs two / one__on: rts / two: inx / rts / {}", zeros("far", 200)),
    );
}

fn zeros(name: &str, count: usize) -> String {
    shown(&program(&format!("{name}: .res {count}")).link(&regions(0x1000)).unwrap())
}

#[test]
fn a_procedure_that_is_the_end_of_another_keeps_only_its_label() {
    assert_shrinks(
        "SAME = 3 / one: ldx #SAME / @again: dex / bne @again / rts / two: iny / ldx #3 / @loop: dex / bne @loop / rts",
        "two: iny / one: ldx #3 / two__loop: one__again: dex / bne two__loop / rts",
    );
}

#[test]
fn a_table_within_another_keeps_only_its_label() {
    assert_shrinks(
        "part: .byte 2, 3 / whole: .byte 1, 2, 3, 4 / other: .byte 3, 2",
        "whole: .byte 1 / part: .byte 2, 3, 4 / other: .byte 3, 2",
    );
}

const STRETCH: &str = "lda 300 / bne @on / inc 301 / @on: sta 302";

/// Two procedures with `STRETCH` between instructions of their own.
fn bytes_of_two(marks: [&str; 2], after: [&str; 2]) -> [usize; 2] {
    let [one, two] = marks;
    let text = format!(
        ".proc one {one} / inx / {STRETCH} / {} / .endproc / .proc two {two} / iny / {STRETCH} / {} / .endproc",
        after[0], after[1]
    );
    let image = program(&text).link(&regions(99)).unwrap();
    ["one", "two"].map(|name| image.pieces().iter().find(|piece| piece.name == name).unwrap().size)
}

#[test]
fn only_cold_procedures_call_shared_code() {
    let apart = ["dex / rts", "dey / rts"];
    assert_eq!(bytes_of_two(["", ""], apart), [14, 14]);
    assert_eq!(bytes_of_two(["", "; cold"], apart), [14, 14]);
    assert_eq!(bytes_of_two(["; cold", "; cold"], apart), [6, 6]);
}

#[test]
fn a_cold_procedure_uses_the_tail_of_any_other() {
    assert_eq!(bytes_of_two(["", "; cold"], ["rts", "rts"]), [13, 4]);
    assert_eq!(bytes_of_two(["", "; cold"], ["rts", "dey / rts"]), [13, 6]);
}

#[test]
fn a_run_moves_to_a_spare_region_as_one() {
    let regions = [
        Region::loaded("MAIN", 0x1000..0x1006, &["CODE"]),
        Region::loaded("GAP", 0x2000..0x2003, &["CODE"]).spare(),
    ];
    let image = program("one: inx / jmp two / big: .res 6 / two: iny / rts").link(&regions).unwrap();
    assert_eq!(["one", "two"].map(|name| image.address(name)), [Some(0x2000), Some(0x2001)]);
}
