//! `rpg64 export`: the stats engine alone, as a library for other people's programs.

mod assemblers;
mod cc65;
mod gate;
mod names;
pub mod routines;

use std::ops::Range;

use rpg64_assembler::{Image, Program, Region, Source};
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_language::rules::program::Program as Rules;

use crate::features::Assembled;
use crate::features::stats::Engine;
use crate::layout::link::link_error;
pub use assemblers::NOTICE;
use gate::Gate;
pub use names::{Constant, constants as named_constants};

/// Its routines take the number of one in a byte.
const MAX_ITEMS: usize = 250;
/// The chips begin here.
const END_OF_RAM: usize = 0xD000;
const END_OF_ZERO_PAGE: usize = 0x100;
/// The zero page is the host program's, so past this a library takes only what its code cannot do without.
const WANTED_ZERO_PAGE_BYTES: usize = 45;
const LOADED: &[&str] = &["GATE", "CODE", "RULES", "SHEET", "RODATA"];
/// The gate's entries keep their order and their distances.
const SHRUNK: &[&str] = &["CODE", "RULES", "SHEET", "RODATA"];

pub struct Library {
    pub image: Image,
    pub rules: Rules,
    pub code: Range<usize>,
    /// These follow the code, and are not in the PRG.
    pub variables: Range<usize>,
    pub zero_page: Range<usize>,
}

impl Library {
    pub fn link(engine: &Engine, address: usize, zero_page: usize) -> Checked<Self> {
        let items = engine.book.items.len();
        if items > MAX_ITEMS {
            return Err(Diagnostic::error(format!(
                "a library may have {MAX_ITEMS} items at most, and these packs have {items}"
            )));
        }
        let gate = Gate(engine);
        let features = [engine.features_alone(), vec![&gate]].concat();
        let assembled = Assembled::of(&features, &[zero_page_settings(2, 1)], WANTED_ZERO_PAGE_BYTES)?;
        // No size depends on an address, so a library linked with room to spare gives them all.
        let trial = |zero_page_bytes| Self::link_at(&assembled, 0x200..0xC000, 2, zero_page_bytes);
        let sizes = trial(trial(1)?.zero_page.len())?;
        let (bytes, zero_page_bytes) = (sizes.code.len() + sizes.variables.len(), sizes.zero_page.len());
        let fits = |flag: &str, start: usize, bytes: usize, end: usize| match end.checked_sub(bytes) {
            Some(highest) if start <= highest => Ok(()),
            highest => Err(Diagnostic::error(format!(
                "the library needs {bytes} bytes from ${start:02X}, which reach past ${:02X}; `{flag}` may be {1} (${1:02X}) at most",
                end - 1,
                highest.unwrap_or(0)
            ))),
        };
        fits("--address", address, bytes, END_OF_RAM)?;
        fits("--zero-page", zero_page, zero_page_bytes, END_OF_ZERO_PAGE)?;
        Self::link_at(&assembled, address..address + sizes.code.len(), zero_page, zero_page_bytes)
    }

    fn link_at(
        assembled: &Assembled,
        code: Range<usize>,
        zero_page: usize,
        zero_page_bytes: usize,
    ) -> Checked<Self> {
        let sources = [&[zero_page_settings(zero_page, zero_page_bytes)], &assembled.sources[..]].concat();
        let regions = [
            Region::working("ZP", zero_page..END_OF_ZERO_PAGE, &["ZEROPAGE"]),
            Region::loaded("MAIN", code.clone(), LOADED),
            Region::working("WORK", code.end..0x1_0000, &["BSS"]),
        ];
        let entries = gate::entry_labels();
        let roots = Vec::from_iter(entries.iter().map(String::as_str));
        let program = Program::new(&sources, &roots).map_err(link_error)?;
        let image = program.shrunk(SHRUNK).link(&regions).map_err(link_error)?;
        let used = |segments: &[&str], start: usize| {
            let pieces = image.pieces().iter().filter(|piece| segments.contains(&piece.segment.as_str()));
            start..start + pieces.map(|piece| piece.size).sum::<usize>()
        };
        let (variables, zero_page) = (used(&["BSS"], code.end), used(&["ZEROPAGE"], zero_page));
        Ok(Self {
            code: used(LOADED, code.start),
            variables,
            zero_page,
            image,
            rules: assembled.rules.clone(),
        })
    }

    /// Each with its name.
    pub fn files(&self, constants: &[Constant]) -> Vec<(&'static str, Vec<u8>)> {
        let texts =
            assemblers::DIALECTS.iter().map(|dialect| (dialect.file, dialect.source(self, constants)));
        let texts = texts.chain([
            ("rules-cc65.s", cc65::source(self)),
            ("rules.h", cc65::header(constants)),
            ("rules.lbl", self.image.vice_labels()),
        ]);
        let texts = texts.map(|(name, text)| (name, text.into_bytes()));
        [("rules.prg", self.image.prg())].into_iter().chain(texts).collect()
    }
}

fn zero_page_settings(start: usize, bytes: usize) -> Source {
    let mut source = Source::named("the library's constants");
    source.constants([("ZERO_PAGE", start), ("ZERO_PAGE_BYTES", bytes)]);
    source
}
