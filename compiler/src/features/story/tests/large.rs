//! Stories with much text, and with many flags.

use std::time::Instant;

use fastrand::Rng;
use pretty_assertions::assert_eq;

use super::{page, refusal, story};
use crate::features::story::coding::{ATOM_MARK, Coded};
use crate::features::story::packing::Packed;
use crate::features::story::phrases::{END, MOST_PHRASES};
use crate::features::story::texts::Atom;
use crate::game::product::Product;
use crate::tests::support::{Built, catalogue};

/// Made-up words, of which the earlier are the commoner.
fn paragraphs(count: usize, rng: &mut Rng) -> Vec<String> {
    let words =
        Vec::from_iter((0..600).map(|_| String::from_iter((0..rng.u8(2..9)).map(|_| rng.lowercase()))));
    let mut word = || {
        let end = 1 + rng.usize(..words.len());
        words[rng.usize(..end)].as_str()
    };
    (0..count).map(|_| Vec::from_iter((0..60).map(|_| word())).join(" ")).collect()
}

/// As `coded.s` describes it.
fn decoded(coded: &Coded, bytes: &[u8]) -> Vec<u8> {
    let mut bits = bytes.iter().flat_map(|byte| (0..8).rev().map(move |bit| usize::from(byte >> bit & 1)));
    let mut atoms = Vec::new();
    while atoms.pop_if(|atom| *atom == END).is_none() {
        let (mut first_row, mut offset) = (0, 0);
        for count in &coded.code_counts {
            offset = 2 * offset + bits.next().unwrap();
            if offset < *count {
                break;
            }
            offset -= count;
            first_row += count;
        }
        let mut rows = vec![first_row + offset];
        while let Some(entry) = rows.pop().map(|row| &coded.entries[row]) {
            let row = |high: u8, low: u8| usize::from(u16::from_be_bytes([high, low]));
            match entry.highs {
                ATOM_MARK => atoms.push(entry.first),
                highs => rows.extend([row(highs & 15, entry.second), row(highs >> 4, entry.first)]),
            }
        }
    }
    atoms
}

#[test]
fn coded_texts_come_back_as_they_were() {
    let mut rng = Rng::with_seed(1);
    let prose = Vec::from_iter(paragraphs(300, &mut rng).into_iter().map(String::into_bytes));
    let noise = Vec::from_iter((0..99).map(|length| Vec::from_iter((0..length).map(|_| rng.u8(1..)))));
    for texts in [prose, noise, vec![vec![7; 9999]], vec![vec![7]; 50], vec![Vec::new()]] {
        let coded = Coded::of(&texts, u8::MAX.into(), MOST_PHRASES);
        assert!(coded.texts.iter().map(|bytes| decoded(&coded, bytes)).eq(texts));
    }
}

#[test]
fn a_long_story_is_coded_and_shows_its_variables_and_line_breaks() {
    let paragraphs = paragraphs(80, &mut Rng::with_seed(2));
    let lines = String::from_iter(paragraphs.iter().map(|words| format!("text \"{words}\"\n")));
    let built = story(&format!("set who Mara\nptext \"Hail, ${{who}}!\\n${{check_total}} more\"\n{lines}"));
    let size = |name: &str| {
        let pieces = built.image.pieces().iter().filter(|piece| piece.name.starts_with(name));
        pieces.map(|piece| piece.size).sum::<usize>()
    };
    assert!(size("coded_first") > 512, "rows have high bits");
    assert!(2 * (size("phrase") + size("code")) < paragraphs.concat().len());
    assert_eq!(page(&built.after(" ")), "Hail, Mara!|0 more");
    assert_eq!(page(&built.after("   ")).replace('|', " "), paragraphs[1]);
    built.verified();
}

fn flags(count: usize) -> String {
    String::from_iter((0..count).map(|number| format!("flag f{number} {number}\n")))
}

#[test]
fn each_of_four_thousand_flags_keeps_its_own_value() {
    let asked = "when \"f3999 == 3999 and f256 == 256 and f0 == 0\" -> :kept\nend\n:kept\ntext Kept";
    let built = story(&format!("{}{asked}", flags(4000)));
    assert_eq!(page(&built.after(" ")), "Kept");
    built.verified();
    assert_eq!(refusal(&flags(4001)), "a game may have 4000 flags at most");
}

/// `PROSE` names a file of ASCII with a paragraph on each line.
#[test]
fn a_game_that_is_short_of_memory_gets_a_smaller_table_for_its_texts() {
    let lines = paragraphs(100, &mut Rng::with_seed(2)).into_iter().map(|words| format!("text {words}\n"));
    let files =
        [("manifest.json", r#"{"settings": {"layout": "disk"}}"#), ("a.scenario", &String::from_iter(lines))];
    let mut catalogue = catalogue(&files, "en", &mut Vec::new()).unwrap();
    let [roomy, short] = [false, true].map(|is_short| {
        catalogue.is_short_of_memory = is_short;
        Built::linked(Product::read(&catalogue, &mut Vec::new()).unwrap(), Vec::new()).unwrap()
    });
    let free = |built: &Built| built.game.usage(&built.image, built.seed).free;
    assert!(free(&short) > free(&roomy) + 1000, "{} {}", free(&short), free(&roomy));
    short.verified();
}

#[test]
#[ignore = "a measurement, which needs a file of prose"]
fn how_well_prose_packs() {
    let prose = std::fs::read(std::env::var("PROSE").unwrap()).unwrap();
    for length in [2000, 4000, 8000, 16_000, 50_000, 250_000, 1_000_000] {
        let Some(prose) = prose.get(..length) else { break };
        let paragraphs = prose.split(|code| *code == b'\n').flat_map(|line| line.chunks(400));
        let texts = Vec::from_iter(paragraphs.map(|text| text.iter().copied().map(Atom::Glyph).collect()));
        let start = Instant::now();
        let bytes = Packed::of(&texts, MOST_PHRASES).unwrap().bytes();
        let share = bytes as f64 / texts.iter().map(Vec::len).sum::<usize>() as f64;
        println!("{length} characters: {share:.3} in {:.2?}", start.elapsed());
        assert!(length < 16_000 || share <= 0.55);
    }
}
