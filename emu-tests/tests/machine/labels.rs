use pretty_assertions::assert_eq;
use rpg64_emu::Labels;

use crate::support::*;

#[test]
fn every_assemblers_file_gives_the_same_labels() {
    for text in [
        "al 000801 .start\nal 000801 .start\nal 00C000 .table\nal 010000 .__RAM_SIZE__\n",
        "\nal C:0801 .start\n\nal C:c000 .table\n",
        "\u{FEFF}al 801 .start \r\nal c000 .table\r\nbreak 801\r\n",
        ".label start=$801\n.label table=$c000 // data\n",
        "\tstart\t= $801\t; ?\n\ttable\t= 49152\nname = \"text\"\n",
    ] {
        let labels = Labels::parse(text).unwrap();
        assert_eq!(Vec::from_iter(labels.names()), ["start", "table"], "{text}");
        assert_eq!(["start", "table"].map(|name| labels.addresses(name)), [[0x801], [0xC000]], "{text}");
    }
}

#[test]
fn a_label_in_a_namespace_has_its_path_as_its_name() {
    let text = ".namespace game {\n.label loop=$900 {\n.label next=$903\n}\n.label end=$910\n}\n.label end=$a00\nal b00 .io:read";
    let labels = Labels::parse(text).unwrap();
    assert_eq!(Vec::from_iter(labels.names()), ["end", "game.end", "game.loop", "game.loop.next", "io.read"]);
}

#[test]
fn an_address_is_described_by_the_routine_that_holds_it() {
    let text =
        "al fb .pointer\nal 840 .__CODE_RUN__\nal 840 ._main\nal 843 .@loop\nal 846 .L0002\nal d000 .VIC";
    let labels = Labels::parse(text).unwrap();
    let described = [0xFC, 0x400, 0x840, 0x847, 0x8000, 0xD020].map(|address| labels.describe(address));
    assert_eq!(described, ["pointer+1", "$0400", "_main", "_main+7", "$8000", "$D020"]);
}

#[test]
fn a_line_that_is_no_label_is_named() {
    for text in ["al xyz .start", "al 801", "start = $80g", "start =", "}", "lda #0"] {
        assert_eq!(Labels::parse(&format!("al 801 .fine\n{text}")).unwrap_err().line, 2, "{text}");
    }
}

#[test]
fn symbols_of_64tass_that_are_no_plain_number_do_not_spoil_the_list() {
    let text = "slot\t\t= $10,x\nimm\t\t= #5\ntxt\t\t= \"a{;b\"\ndic\t\t= {1:2}\nlst\t\t= [1,2,3]\nvar\t\t:= 4\n\
                huge\t\t= $123456789abcdef012\nbits\t\t= %101\nt.s:20:1: blk.inner = $803";
    let labels = Labels::parse(text).unwrap();
    let found = Vec::from_iter(labels.names().map(|name| (name, labels.addresses(name)[0])));
    assert_eq!(found, [("bits", 5), ("blk.inner", 0x803), ("slot", 0x10), ("var", 4)]);
}

#[test]
fn where_cc65_lays_variables_over_its_startup_code_each_keeps_its_own_names() {
    let text = "al 80d .__ONCE_RUN__\nal 10 .__ONCE_SIZE__\nal 80d .__BSS_RUN__\nal 40 .__BSS_SIZE__\n\
                al 80d ._buffer\nal 80e .initheap";
    let labels = Labels::parse(text).unwrap();
    // nop / lda $0830 / jam
    let mut c64 = started(&[0xEA, 0xAD, 0x30, 0x08, 0x02]);
    c64.start_profiling();
    c64.run(SECOND);
    let words = |line: &str| Vec::from_iter(line.split_whitespace().take(4).skip(1)).join(" ");
    assert_eq!(words(c64.trace(&labels).lines().nth(1).unwrap()), "initheap lda _buffer+35");
    let routines = c64.profile().unwrap().routines(&labels);
    assert_eq!(Vec::from_iter(routines.iter().map(|routine| &routine.name)), ["ONCE", "initheap"]);
}

#[test]
fn an_address_that_several_overlays_share_gets_no_name() {
    let one = "al c000 .__OVERLAY1_RUN__\nal 20 .__OVERLAY1_SIZE__\nal c000 ._foo\n";
    let two = format!("{one}al c000 .__OVERLAY2_RUN__\nal 40 .__OVERLAY2_SIZE__\nal c008 ._bar");
    assert_eq!([one, &two].map(|text| Labels::parse(text).unwrap().describe(0xC010)), ["_foo+16", "$C010"]);
}
