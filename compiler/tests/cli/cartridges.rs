//! Programs on cartridges.

use pretty_assertions::assert_eq;
use rpg64_assembler::{Region, Source};
use serde_json::json;

use crate::workspace::Workspace;

/// Clears one more byte of its flash at each start, leaves their number at address 2, and idles in bank 3.
const COUNTS_ITS_STARTS: &str = r#"
.segment "CODE"
.proc reset
    ldx #$ff
@next:
    inx
    lda $8000,x
    beq @next
    lda #$aa
    sta $8555
    lda #$55
    sta $82aa
    lda #$a0
    sta $8555
    lda #0
    sta $8000,x
@busy:
    cmp $8000,x
    bne @busy
    inx
    stx 2
    ldx #5
@copy:
    lda idle,x
    sta $10,x
    dex
    bpl @copy
    lda #3
    jmp $10
.endproc
idle: .byte $8d, $00, $de, $4c, $13, $00
"#;
const EASYFLASH: u8 = 32;
const BANK_BYTES: usize = 0x2000;

fn with_cartridge(kind: u8) -> Workspace {
    let regions = [Region::loaded("ROM", 0xE000..0xF000, &["CODE"])];
    let image = rpg64_assembler::link(&[Source::new("cartridge", COUNTS_ITS_STARTS)], &regions, &["reset"]);
    let mut bank = image.unwrap().prg().split_off(2);
    bank.resize(BANK_BYTES, 0xE0);
    bank[BANK_BYTES - 4] = 0x00;
    let mut file = [b"C64 CARTRIDGE   \0\0\0\x40\x01\0\0".as_slice(), &[kind, 1, 0]].concat();
    file.resize(0x40, 0);
    file.extend(b"CHIP\0\0\x20\x10\0\x02\0\0\xa0\0\x20\0".iter().chain(&bank));
    let workspace = Workspace::new();
    workspace.write("game.crt", file);
    workspace
}

#[test]
fn flash_is_kept_only_with_write_and_a_run_without_it_says_so() {
    let workspace = with_cartridge(EASYFLASH);
    let run = |options: &str| {
        let json = workspace.succeed(&format!("run game.crt --json --frames 5 --memory 2{options}")).json();
        (json["memory"][0]["bytes"][0].as_u64().unwrap(), json["diagnostics"].as_array().unwrap().len())
    };
    assert_eq!(["", " --write", " --write", ""].map(run), [(1, 1), (1, 0), (2, 0), (3, 1)]);
}

#[test]
fn a_test_keeps_flash_over_a_power_cycle_and_never_changes_the_file() {
    let workspace = with_cartridge(EASYFLASH);
    let before = workspace.read("game.crt");
    workspace.write("game.c64test", "wait cartridge bank == 3\nrepeat 2 power cycle\nexpect byte 2 == 3");
    assert_eq!(workspace.succeed("test --json").json()["passed"], 1);
    assert!(workspace.read("game.crt") == before);
    workspace.write("game.c64test", "run\nrun");
    let failure = &workspace.run("test --json").json()["tests"][0]["failure"];
    assert_eq!(failure["message"], json!("a cartridge starts again only with `power cycle`"));
}

#[test]
fn a_cartridge_that_cannot_be_run_is_explained() {
    let workspace = with_cartridge(1);
    workspace.write("short.crt", &with_cartridge(EASYFLASH).read("game.crt")[..100]);
    for (name, message) in [("game.crt", "Action Replay"), ("short.crt", "cannot read `short.crt`")] {
        let outcome = workspace.run(&format!("run {name}"));
        assert!(outcome.status == 1 && outcome.stderr.contains(message), "{}", outcome.stderr);
    }
}
