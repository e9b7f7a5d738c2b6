//! Makes a game into a PRG that unpacks itself.

mod rearranged;

use rpg64_assembler::{Image, Region, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::Part as Runtime;
use rpg64_runtime::memory::{self, BASIC_ROM, CHIPS, FONT, PROGRAM};

use self::rearranged::Rearranged;
use super::link::link_error;
use super::packing::{Effort, Packed, pack};

const PAGE: usize = 256;
const LOAD_ADDRESS_BYTES: usize = 2;
/// The tape's buffer, with the free bytes on both sides of it.
const UNPACKER: std::ops::Range<u16> = 0x0334..0x0400;
/// In `start`: `sta UNPACKER-1,x`, `dex`, `bne` and `ldx #`.
const TAKES_UNPACKER: &[u8] = b"\x9d\x33\x03\xca\xd0\xf7\xa2";
/// Those lie within this many bytes of the file's start.
const HEAD_BYTES: usize = 40;

pub fn is_crunched(prg: &[u8]) -> bool {
    let head = &prg[..prg.len().min(HEAD_BYTES)];
    head.starts_with(&PROGRAM.to_le_bytes())
        && head.windows(TAKES_UNPACKER.len()).any(|code| code == TAKES_UNPACKER)
}

pub(super) fn crunch(image: &Image, effort: Effort) -> Checked<Vec<u8>> {
    let game = Rearranged::of(image)?;
    let packed = pack(&game.bytes, effort);
    let unpacked_end = game.start + game.bytes.len();
    // The unpacker's size depends on where the packed bytes go, and the other way round, so a guess comes first.
    let guess = Move::of(0, &packed, unpacked_end);
    let head_bytes = |reaches_roms| Ok(head(&game, &guess, reaches_roms)?.len());
    let planned = |reaches_roms| head_bytes(reaches_roms).map(|bytes| Move::of(bytes, &packed, unpacked_end));
    let reaches_roms = planned(false)?.end > BASIC_ROM.into();
    let file = [head(&game, &planned(reaches_roms)?, reaches_roms)?, packed.bytes].concat();
    if file.len() > (PROGRAM..CHIPS).len() {
        return Err(Diagnostic::error(
            "this game does not pack, and is too large to carry an unpacker as well",
        ));
    }
    Ok([&PROGRAM.to_le_bytes()[..], &file].concat())
}

/// How the packed bytes get from the end of the file to where they can be unpacked in place.
struct Move {
    file_end: usize,
    end: usize,
    bytes: usize,
}

impl Move {
    fn of(head_bytes: usize, packed: &Packed, unpacked_end: usize) -> Self {
        let bytes = packed.bytes.len();
        let file_end = usize::from(PROGRAM) + head_bytes + bytes;
        Self { file_end, end: (unpacked_end + packed.lead).max(file_end), bytes }
    }
}

/// All of the file before the packed bytes, without its load address.
fn head(game: &Rearranged, moved: &Move, reaches_roms: bool) -> Checked<Vec<u8>> {
    let in_last_page = (moved.bytes - 1) % PAGE + 1;
    let mut constants = Source::named("the places of the packed game");
    constants.constants([
        ("REACHES_ROMS", reaches_roms.into()),
        ("MOVE_FROM", moved.file_end - in_last_page),
        ("MOVE_TO", moved.end - in_last_page),
        ("BYTES_IN_LAST_PAGE", in_last_page % PAGE),
        ("MOVE_PAGES", moved.bytes.div_ceil(PAGE)),
        ("PACKED", moved.end - moved.bytes),
        ("UNPACKER", UNPACKER.start.into()),
        ("UNPACKED", game.start),
        ("RESTORE", game.restore),
    ]);
    let regions = [
        Region::loaded("MAIN", memory::wide(PROGRAM..FONT), &["STARTUP"]),
        Region::part("UNPACKER", memory::wide(UNPACKER), &["UNPACKER"], &["start"]),
    ];
    let sources = [vec![constants], Runtime::Crunched.sources()].concat();
    let image: Image =
        rpg64_assembler::link(&sources, &regions, &["sys_line", "start"]).map_err(link_error)?;
    Ok([&image.prg()[LOAD_ADDRESS_BYTES..], &image.parts()[0].bytes].concat())
}
