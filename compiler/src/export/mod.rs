//! `rpg64 export`: the stats engine alone, as a library for other people's programs.

mod assemblers;
mod cc65;
mod names;
pub mod routines;

use std::ops::Range;

use num_rational::BigRational;
use num_traits::One;
use rpg64_assembler::{Image, Program, Region, Source};
use rpg64_backend::codegen;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::Part;

use crate::emit::assembly::{byte_table, constants, split_table};
use crate::features::stats::book::Act;
use crate::features::stats::engine::{Engine, NONE};
use crate::layout::link::link_error;
pub use assemblers::NOTICE;
pub use names::{Constant, constants as named_constants};
use routines::ROUTINES;

/// The chips begin here.
const END_OF_RAM: usize = 0xD000;
const END_OF_ZERO_PAGE: usize = 0x100;
const LOADED: &[&str] = &["GATE", "CODE", "RULES", "SHEET", "RODATA"];
/// The gate's entries keep their order and their distances.
const SHRUNK: &[&str] = &["CODE", "RULES", "SHEET", "RODATA"];

pub struct Library {
    pub image: Image,
    pub code: Range<usize>,
    /// These follow the code, and are not in the PRG.
    pub variables: Range<usize>,
    pub zero_page: Range<usize>,
}

impl Library {
    pub fn link(engine: &Engine, address: usize, zero_page: usize) -> Checked<Self> {
        // No size depends on an address, so a library linked with room to spare gives them all.
        let trial = |zero_page_bytes| Self::link_at(engine, 0x200..0xC000, 2, zero_page_bytes);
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
        Self::link_at(engine, address..address + sizes.code.len(), zero_page, zero_page_bytes)
    }

    fn link_at(
        engine: &Engine,
        code: Range<usize>,
        zero_page: usize,
        zero_page_bytes: usize,
    ) -> Checked<Self> {
        let numbers =
            [("ZERO_PAGE", zero_page), ("ZERO_PAGE_BYTES", zero_page_bytes), ("ROUTINES", ROUTINES.len())];
        let sources = [
            vec![Source::new("the library's constants", constants(&numbers))],
            rpg64_runtime::math_sources(),
            engine.sources(),
            Part::Library.sources(),
            vec![Source::new("the library's entries", entries() + &tables(engine))],
            codegen::sources(&Vec::from_iter(&engine.routines), &Engine::helpers()),
        ];
        let regions = [
            Region::working("ZP", zero_page..END_OF_ZERO_PAGE, &["ZEROPAGE"]),
            Region::loaded("MAIN", code.clone(), LOADED),
            Region::working("WORK", code.end..0x1_0000, &["BSS"]),
        ];
        let entries = entry_labels();
        let roots = Vec::from_iter(entries.iter().map(String::as_str));
        let program = Program::new(&sources.concat(), &roots).map_err(link_error)?;
        let image = program.shrunk(SHRUNK).link(&regions).map_err(link_error)?;
        let used = |segments: &[&str], start: usize| {
            let pieces = image.pieces().iter().filter(|piece| segments.contains(&piece.segment.as_str()));
            start..start + pieces.map(|piece| piece.size).sum::<usize>()
        };
        let (variables, zero_page) = (used(&["BSS"], code.end), used(&["ZEROPAGE"], zero_page));
        Ok(Self { code: used(LOADED, code.start), variables, zero_page, image })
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

fn entry_labels() -> Vec<String> {
    ["sys"]
        .into_iter()
        .chain(ROUTINES.map(|routine| routine.name))
        .map(|name| format!("rpg_{name}"))
        .collect()
}

fn entries() -> String {
    let entries = ROUTINES.iter().enumerate().map(|(number, routine)| {
        format!(".proc rpg_{}\n    ldy #{number}\n    jmp library_call\n.endproc\n", routine.name)
    });
    format!(".segment \"GATE\"\n{}", String::from_iter(entries))
}

fn tables(engine: &Engine) -> String {
    let values = || ROUTINES.iter().map(|routine| routine.values(&engine.book));
    // Where there is nothing to choose from, the lowest lies above the highest.
    let firsts =
        || values().map(|[first, _]| if first.is_empty() { (1, 0) } else { (first.start, first.end - 1) });
    let stats = 0..engine.book.stats.len();
    let point = |stat| engine.call(&Act::AddBonus(stat, BigRational::one())).amount_bytes();
    [
        ".segment \"RODATA\"\n".to_owned(),
        split_table("routine", ROUTINES.iter().map(|routine| format!("(do_{}-1)", routine.name))),
        byte_table("first_lowest", firsts().map(|(lowest, _)| lowest)),
        byte_table("first_highest", firsts().map(|(_, highest)| highest)),
        byte_table("second_limit", values().map(|[_, second]| second.end.min(NONE))),
        byte_table("stat_offset", stats.clone().map(|stat| engine.record.stat(stat))),
        byte_table("stat_point", stats.flat_map(point)),
    ]
    .concat()
}
