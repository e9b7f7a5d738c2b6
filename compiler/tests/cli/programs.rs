//! A small program to test, as another toolchain would leave it: a PRG and its labels.

use rpg64_assembler::{Image, Region, Source};

use crate::workspace::Workspace;

/// Greets, and then counts and echoes keys. Some digits do more.
const COUNTER: &str = r#"
.segment "CODE"
sys_line:
    .byte $0b, $08, 10, 0, $9e, '2', '0', '6', '1', 0, 0, 0
.proc start
    lda #0
    sta count
    lda #'H'
    jsr $ffd2
    lda #'I'
    jsr $ffd2
    jmp read
.endproc
.proc read
    jsr $ffe4
    beq read
    inc count
    cmp #'1'
    beq @leave
    cmp #'2'
    beq @exit
    cmp #'3'
    beq @overrun
    cmp #'4'
    beq @stick
    cmp #'5'
    beq @peek
    jsr echo
    jmp read
@leave:
    rts
@exit:
    sta $d7ff
@overrun:
    jmp overrun
@peek:
    lda $c900
    sta $0400
    jmp read
@stick:
    jmp wait_for_fire
.endproc
.proc echo
    jmp $ffd2
.endproc
.proc overrun
    ldx #0
@next:
    sta $2f80,x
    inx
    bne @next
    jmp read
.endproc
.proc wait_for_fire
    lda $dc00
    and #16
    bne wait_for_fire
    lda #2
    sta $d020
    jmp read
.endproc
.proc add
    adc count
    rts
.endproc
.segment "BSS"
count: .res 2
"#;

/// At BASIC's start, with whatever the `roots` use.
pub fn assemble(source: &str, roots: &[&str]) -> Image {
    let regions =
        [Region::loaded("MAIN", 0x801..0x2000, &["CODE"]), Region::working("WORK", 0xC000..0xC100, &["BSS"])];
    rpg64_assembler::link(&[Source::new("program", source)], &regions, roots).unwrap()
}

impl Workspace {
    /// With `counter.prg` and `counter.lbl`.
    pub fn with_counter() -> Self {
        let image = assemble(COUNTER, &["sys_line", "start", "add"]);
        let workspace = Self::new();
        workspace.write("counter.prg", image.prg());
        workspace.write("counter.lbl", image.vice_labels());
        workspace
    }

    /// The JSON and the status of `rpg64 test`, with these as the tests of `counter.prg`.
    pub fn test(&self, tests: &str, options: &str) -> (serde_json::Value, i32) {
        self.write("counter.c64test", tests);
        let outcome = self.run(format!("test --json {options}").trim());
        (outcome.json(), outcome.status)
    }
}
