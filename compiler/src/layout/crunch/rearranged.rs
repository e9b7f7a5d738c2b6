//! Rearranges a game so that it packs better. Takes its image, and gives bytes that end with `restore.s`.
//!
//! Code repeats its runs of opcodes far more often than whole instructions, so each sort of operand goes apart.

use rpg64_assembler::{Image, Region, Source};
use rpg64_language::diagnostics::Checked;
use rpg64_runtime::Part as Runtime;
use rpg64_runtime::memory::{FONT, PROGRAM, UNDER_KERNAL};

use super::{LOAD_ADDRESS_BYTES, PAGE};
use crate::layout::link::link_error;

const REVERSED_GLYPHS: u16 = FONT + 0x400;
/// The glyphs of text lie in these pages of each half of the font.
const MIRRORED_PAGES: usize = 3;
const CODE_SEGMENTS: [&str; 4] = ["STARTUP", "CODE", "RULES", "SHEET"];
/// Kept free after the streams, for `restore.s` and for the lead of the packed bytes.
const SPARE_BYTES: usize = 1500;
const JSR: u8 = 0x20;
const JMP: u8 = 0x4C;
const RTS: u8 = 0x60;

#[derive(Clone, Copy, PartialEq, PartialOrd)]
enum Stream {
    Opcodes,
    ZeroPage,
    Branches,
    Numbers,
    Addresses,
    Jumps,
}

impl Stream {
    const COUNT: usize = Self::Jumps as usize + 1;
    const FIRST_WIDE: Self = Self::Addresses;

    /// Goes by the opcode's low bits, so that the table of these packs well. A wrong guess only costs bytes.
    fn of_operand(opcode: u8) -> Self {
        match (opcode, opcode & 0x1F) {
            (JSR | JMP, _) => Self::Jumps,
            (RTS, _) | (_, 0x08 | 0x0A | 0x18 | 0x1A) => Self::Opcodes,
            (_, 0x10) => Self::Branches,
            (_, 0x00 | 0x02 | 0x09) => Self::Numbers,
            (_, 0x0C..=0x0F | 0x19..) => Self::Addresses,
            _ => Self::ZeroPage,
        }
    }

    fn operand_bytes(self) -> usize {
        usize::from(self != Self::Opcodes) + usize::from(self >= Self::FIRST_WIDE)
    }
}

/// What follows a game's code, then the code's streams, then `restore.s`.
pub(super) struct Rearranged {
    pub bytes: Vec<u8>,
    /// Where they are to be unpacked.
    pub start: usize,
    /// The address of the routine `restore`.
    pub restore: usize,
}

impl Rearranged {
    pub fn of(image: &Image) -> Checked<Self> {
        let mut game = image.prg().split_off(LOAD_ADDRESS_BYTES);
        let (plain, reversed) = (usize::from(FONT - PROGRAM), usize::from(REVERSED_GLYPHS - PROGRAM));
        for offset in 0..MIRRORED_PAGES * PAGE {
            game[reversed + offset] ^= game[plain + offset];
        }
        let game_end = usize::from(PROGRAM) + game.len();
        let room = usize::from(UNDER_KERNAL.end) - SPARE_BYTES - game_end;
        let streams = deal(&game[..code_bytes(image).min(room)]);
        let dealt = streams.concat();
        let code_end = usize::from(PROGRAM) + dealt.len();
        let restore = game_end + dealt.len();
        let restorer = restorer(&streams, game_end, code_end)?;
        Ok(Self { bytes: [&game[dealt.len()..], &dealt, &restorer].concat(), start: code_end, restore })
    }
}

/// How far the code at the start of the game reaches.
fn code_bytes(image: &Image) -> usize {
    let is_low_code =
        |piece: &&rpg64_assembler::Placed| CODE_SEGMENTS.contains(&&*piece.segment) && piece.address < FONT;
    let ends = image.pieces().iter().filter(is_low_code).map(|piece| usize::from(piece.address) + piece.size);
    ends.max().unwrap_or(0).saturating_sub(PROGRAM.into())
}

/// Leaves out a last instruction that is not whole.
fn deal(mut code: &[u8]) -> [Vec<u8>; Stream::COUNT] {
    let mut streams = [const { Vec::new() }; Stream::COUNT];
    while let Some((&opcode, rest)) = code.split_first() {
        let stream = Stream::of_operand(opcode);
        let Some((operand, rest)) = rest.split_at_checked(stream.operand_bytes()) else { break };
        streams[Stream::Opcodes as usize].push(opcode);
        streams[stream as usize].extend(operand);
        code = rest;
    }
    streams
}

/// Links `restore.s` to lie after the streams.
fn restorer(streams: &[Vec<u8>], streams_start: usize, code_end: usize) -> Checked<Vec<u8>> {
    let mut starts = Vec::new();
    let mut address = streams_start;
    for stream in streams {
        starts.push(address);
        address += stream.len();
    }
    let mut tables = Source::named("the streams of the packed game");
    tables.constants([
        ("CODE_START", PROGRAM.into()),
        ("CODE_END", code_end),
        ("FIRST_WIDE_STREAM", Stream::FIRST_WIDE as usize),
        ("FONT", FONT.into()),
        ("REVERSED_GLYPHS", REVERSED_GLYPHS.into()),
        ("MIRRORED_PAGES", MIRRORED_PAGES),
    ]);
    tables
        .segment("RODATA")
        .byte_table("stream_low", starts.iter().map(|&start| start as u8))
        .byte_table("stream_high", starts.iter().map(|&start| (start / PAGE) as u8))
        .byte_table("operand_stream", (0..=u8::MAX).map(|opcode| Stream::of_operand(opcode) as u8));
    let sources = [vec![tables], Runtime::Restorer.sources()].concat();
    let regions = [Region::loaded("MAIN", address..address + SPARE_BYTES, &["CODE", "RODATA"])];
    let image = rpg64_assembler::link(&sources, &regions, &["restore"]).map_err(link_error)?;
    Ok(image.prg().split_off(LOAD_ADDRESS_BYTES))
}
