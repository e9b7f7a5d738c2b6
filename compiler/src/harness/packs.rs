//! Makes a game into a program to test, and reads a character's numbers by name.

use std::path::PathBuf;

use num_rational::Ratio;
use rpg64_assembler::Image;
use rpg64_emu::{C64, Guard, Labels};
use rpg64_language::Range;
use rpg64_language::diagnostics::{Checked, Diagnostic};
use rpg64_runtime::memory::PROGRAM;

use super::game::Playable;
use super::media::{GameFile, Medium};
use super::program::{Program, SeedByte, code_id};
use super::words::Words;

use crate::features::stats::book::{ATTACK, DEFENCE, HEALTH, POINT};
use crate::features::stats::{Engine, Field};
use crate::game::options::Game;
use crate::game::product::Product;
use crate::layout::link::{Layout, ROMS_HIDE};
use crate::layout::shipping::Shipping;

const SELECT: &str = "character_select";
const PATTERN_COPY: &str = "pattern_copy";
const PROCESSOR_PORT: u16 = 1;
const WITHOUT_ROMS: u8 = 0x35;
const SELECT_LIMIT: u64 = 1_000_000;
/// A stat of the same name hides one of these.
const LIVE_NUMBERS: [(&str, Field); 6] = [
    ("level", Field::Level),
    ("health", Field::Current(HEALTH)),
    ("attack", Field::Current(ATTACK)),
    ("defence", Field::Current(DEFENCE)),
    ("point", Field::Current(POINT)),
    ("exp", Field::Exp),
];

/// Empty for a game in which nobody has a sheet.
#[derive(Default)]
pub struct Stats {
    /// The player is the first.
    people: Vec<String>,
    /// How many of them have a record.
    cast: u8,
    /// The routine that makes a record for one of the others.
    pattern_copy: Option<u16>,
    numbers: Vec<(String, Stat)>,
}

/// Where a number lies once its character is selected.
#[derive(Clone)]
pub struct Stat {
    select: u16,
    hides_roms: bool,
    /// What `select` takes in A and X.
    arguments: [u8; 2],
    address: u16,
    range: Range,
    denominator: i64,
}

/// `paths` are the game's packs.
pub fn program(Game { product, files_read, hints, .. }: Game, paths: &[PathBuf]) -> Checked<Program> {
    let image = product.link(Some(0), product.layout)?;
    let (prg, label_file) = (image.prg(), image.vice_labels());
    let labels = Labels::parse(&label_file).map_err(|error| Diagnostic::error(error.to_string()))?;
    let stats = product.engine().and_then(|engine| Stats::of(engine, &image)).unwrap_or_default();
    let name = Vec::from_iter(paths.iter().map(|pack| pack.display().to_string())).join(" ");
    Ok(Program {
        // Builds that differ only in a text or a setting have their code at the same addresses.
        code_id: code_id(&name, label_file.as_bytes()),
        seed_bytes: find_seed(&product, &prg)?,
        letters: product.shell().font.text_glyphs(),
        stats: Some(stats),
        name,
        medium: Medium::Game(Box::new(GameFile {
            file: product.ship(&image, &Shipping::default())?,
            saves_to_disk: product.layout != Layout::Cartridge && !product.save_files().is_empty(),
            image: image.clone(),
        })),
        labels: labels.into(),
        files_read,
        hints,
        game: Some(Playable { product, image }.into()),
    })
}

/// Where the game holds its seed, so that tests with any number of seeds share one build. Those are the bytes
/// that differ between the seed 0 and a seed whose every byte is its own number.
fn find_seed(product: &Product, with_seed_0: &[u8]) -> Checked<Vec<SeedByte>> {
    let numbered = product.link(Some(u32::from_le_bytes([1, 2, 3, 4])), product.layout)?.prg();
    let places = (0..numbered.len()).filter(|place| numbered[*place] != with_seed_0[*place]);
    let seed_byte = |place: usize| SeedByte {
        address: PROGRAM + place as u16 - 2,
        byte: usize::from(numbered[place]) - 1,
    };
    Ok(places.map(seed_byte).collect())
}

impl Stats {
    fn of(engine: &Engine, image: &Image) -> Option<Self> {
        let select = image.value(SELECT)?;
        let hides_roms = image.address(ROMS_HIDE).is_some();
        let number = |(name, field): (&str, Field)| {
            let cell = engine.cell(field);
            let address = image.value(cell.array)? + cell.offset as u16;
            let stat = Stat {
                select,
                hides_roms,
                arguments: [0; 2],
                address,
                range: cell.range,
                denominator: cell.denominator,
            };
            Some((name.to_owned(), stat))
        };
        let stats = engine.book.stats.iter().enumerate();
        let fields = stats.map(|(index, stat)| (stat.id.as_str(), Field::Stat(index))).chain(LIVE_NUMBERS);
        let people = engine.book.people.iter().map(|person| person.id.clone()).collect();
        Some(Self {
            people,
            cast: engine.book.cast() as u8,
            pattern_copy: image.value(PATTERN_COPY),
            numbers: fields.filter_map(number).collect(),
        })
    }
}

/// Reads `NAME`, or `NAME of CHARACTER`.
pub fn read_stat(words: &mut Words, program: &Program) -> Checked<Stat> {
    let name = words.next("a stat's id")?;
    let Some(stats) = program.stats.as_ref().filter(|stats| !stats.people.is_empty()) else {
        return Err(name.at.error(format!(
            "`{}` has no stats; only a pack whose characters have sheets does",
            program.name
        )));
    };
    let found = stats.numbers.iter().find(|(known, _)| *known == name.text);
    let (_, stat) =
        found.ok_or_else(|| name.unknown(stats.numbers.iter().map(|(known, _)| known.as_str())))?;
    let people: Vec<_> =
        stats.people.iter().map(String::as_str).zip(0..=u8::MAX).chain([("player", 0)]).collect();
    let person = if words.take("of") { words.choice(&people)? } else { 0 };
    let select = stats.pattern_copy.filter(|_| person >= stats.cast).unwrap_or(stat.select);
    Ok(Stat { select, arguments: [person, stats.cast], ..stat.clone() })
}

impl Stat {
    /// Rounded as on the sheet. The character is selected on a copy, so the game does not notice.
    pub fn read(&self, c64: &C64) -> Result<i64, String> {
        let mut copy = c64.clone();
        copy.guard(&[Guard::UnwrittenReads]);
        if self.hides_roms {
            // The game may be in the KERNAL just now.
            copy.poke(PROCESSOR_PORT, WITHOUT_ROMS);
        }
        let [a, x] = self.arguments;
        let selected = copy.call(self.select, [a, x, 0, 0], SELECT_LIMIT);
        selected.map_err(|_| "the characters have no stats before the game has begun")?;
        let bytes = &copy.ram()[self.address.into()..][..self.range.bytes()];
        let extension = if self.range.is_signed() && bytes[bytes.len() - 1] >= 0x80 { -1 } else { 0 };
        let numerator = bytes.iter().rev().fold(extension, |value, byte| value << 8 | i64::from(*byte));
        Ok(Ratio::new(numerator, self.denominator).round().to_integer())
    }
}
