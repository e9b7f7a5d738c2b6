//! `rpg64 export`.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};

use clap::Args;
use rpg64_backend::optimise::Goal;
use rpg64_emu::Labels;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location, did_you_mean};
use rpg64_runtime::memory;
use serde_json::{Map, json};

use super::output::{Kind, Outputs};
use super::{Answer, build};
use crate::export::{Library, named_constants};
use crate::features::stats::book::Book;
use crate::features::stats::engine::Engine;
use crate::features::stats::kinds::{ActionData, CharacterData};
use crate::game::packs::{self, PackOptions};
use crate::harness::words;
use crate::pack::{Json, Purpose, Source};
use crate::verify;

/// Above the zero page, the stack and the KERNAL's variables.
const ADDRESSES: RangeInclusive<i64> = 0x0400..=0xCFFF;
/// Above the processor's port.
const ZERO_PAGE: RangeInclusive<i64> = 0x02..=0xFF;
const END_OF_BASIC_ROM: usize = 0xC000;

#[derive(Args)]
pub struct Export {
    /// Folders, or names of built-in packs
    #[arg(value_name = "PACK", required = true)]
    packs: Vec<PathBuf>,
    /// The folder to write the library's files in
    #[arg(short, long, value_name = "DIR", default_value = "rules")]
    output: PathBuf,
    /// Where the library lies, such as 32768, 0x8000 or '$8000'
    #[arg(long, value_name = "N", default_value = "0x8000", value_parser = |text: &str| address(text, ADDRESSES))]
    address: usize,
    /// Where its scratch bytes in the zero page begin
    #[arg(long, value_name = "N", default_value = "0x39", value_parser = |text: &str| address(text, ZERO_PAGE))]
    zero_page: usize,
    /// A character to have a sheet; may be repeated [default: the player, then every character]
    #[arg(long, value_name = "ID")]
    who: Vec<String>,
    /// What the code of formulas favours
    #[arg(long, value_enum, default_value_t)]
    opt: Goal,
    #[command(flatten)]
    options: PackOptions,
}

fn address(text: &str, range: RangeInclusive<i64>) -> Result<usize, String> {
    words::number(text, &Labels::default(), range).map(|address| address as usize)
}

fn kind_of(file: &str) -> Kind {
    match Path::new(file).extension().and_then(|extension| extension.to_str()) {
        Some("prg") => Kind::Program,
        Some("lbl") => Kind::Labels,
        _ => Kind::ExportedSource,
    }
}

impl Export {
    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let mut catalogue = self.options.load(&self.packs, warnings)?;
        catalogue.goal = self.opt;
        let player = packs::player(&catalogue);
        let player = player.text()?.trim();
        let book = self.book(player, &mut Source { catalogue: &catalogue, warnings })?;
        let engine = Engine::compile(book, warnings)?;
        let library = Library::link(&engine, self.address, self.zero_page)?;
        let Library { code, variables, zero_page, .. } = &library;
        warnings.extend(catalogue.unused(Purpose::Rules));
        self.options.judge(warnings)?;
        let constants = named_constants(&engine.book, player, &catalogue);
        let files = library.files(&constants);
        let report = verify::verify_library(&engine, &library, &files[0].1)?;
        let names = Vec::from_iter(files.iter().map(|(name, _)| *name));
        let mut outputs = Outputs::sparing(catalogue.files_read());
        for (name, contents) in files {
            outputs.add(self.output.join(name), kind_of(name), contents);
        }
        outputs.write()?;
        let parts = [("code", code), ("variables", variables), ("zero page", zero_page)];
        let mut text = String::from_iter(parts.map(|(name, part)| {
            format!("{name:9} ${:04X}-${:04X} {:6} bytes\n", part.start, part.end - 1, part.len())
        }));
        if code.start < END_OF_BASIC_ROM && variables.end > memory::BASIC_ROM.into() {
            text += "it lies under BASIC's ROM: switch that out to call it, which a BASIC program cannot\n";
        }
        text += &format!(
            "\n{}\nwrote {} in {}\n",
            build::describe(&report),
            names.join(", "),
            self.output.display()
        );
        let place = |part: &Range<usize>| json!({"address": part.start, "bytes": part.len()});
        let constants =
            Map::from_iter(constants.into_iter().map(|constant| (constant.name, constant.value.into())));
        let json = json!({
            "code": place(code), "variables": place(variables), "zero_page": place(zero_page),
            "constants": constants, "verification": report,
        });
        Ok(Answer { text, json, succeeded: true })
    }

    /// With every action as a skill, since the host may have anyone use any.
    fn book(&self, player: &str, source: &mut Source) -> Checked<Book> {
        let (catalogue, mut book) = (source.catalogue, Book::read(source)?);
        let characters = || catalogue.ids::<CharacterData>();
        let chosen = self.who.iter().map(|id| if id == "player" { player } else { id });
        let people = Vec::from_iter(chosen);
        for id in if people.is_empty() { [player].into_iter().chain(characters()).collect() } else { people }
        {
            let hint = did_you_mean(id, characters());
            if catalogue.get::<CharacterData>(id).is_none() && !hint.is_empty() {
                let message = format!("there is no character `{id}`, so this is a new sheet{hint}");
                source.warnings.push(Diagnostic::warning(message));
            }
            book.person(id, &Location::whole("--who", id), source)?;
        }
        for action in catalogue.all::<ActionData>() {
            book.skill(&Json::literal(&action.id, &action.item.at), source)?;
        }
        Ok(book)
    }
}
