//! Whole games, replayed key by key, so that no change to what a player sees or rolls goes unnoticed.
//!
//! A file in `tests/recordings` names a pack and the texts that its game must show on the way. Each further row
//! has some keys in PETSCII, a checksum of the pixels, colours and dice after each of them, and the screen's first
//! words for the reader. The replay knows nothing of the rules. `BLESS=1` records anew the games that differ.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rayon::prelude::*;
use rpg64_assembler::Image;
use rpg64_emu::{C64, Key, Ram, Video};
use rpg64_runtime::memory::{FONT, SCREEN};
use rpg64_runtime::{DICE_BYTES, DICE_STATE};

use super::support::checked;
use crate::features::dungeon::crawl::verification::player::{Manner, Player};
use crate::features::story::bot::Reader;
use crate::game::kinds::MODEL;
use crate::game::product::{Mode, Product};
use crate::layout::link::Layout;
use crate::pack::Catalogue;
use crate::verify::{Games, Program, Step};

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/recordings");
const KEYS_IN_A_ROW: usize = 16;
const KEY_LIMIT: u64 = 20_000_000;
const SEEDS_TO_TRY: u32 = 60;
const MOST_KEYS_OF_THE_BOT: usize = 4000;
/// Out of 8, the keys of the bot's that are any at all. They open the sheet and the bag, and walk into walls.
const STRAYS: u8 = 1;
const GAMES_IN_A_DUNGEON: usize = 4;

pub struct Recording {
    /// A built-in pack, or a folder in `recordings/packs`.
    pack: String,
    shows: Vec<String>,
    pub seed: u32,
    pub keys: Vec<u8>,
}

struct Replay {
    /// The file as today's build would have it. It breaks off if the program stops.
    text: String,
    /// What the game had to show, and did not.
    unseen: Vec<String>,
}

impl Recording {
    pub fn named(name: &str) -> Self {
        Self::parse(&std::fs::read_to_string(Path::new(FOLDER).join(format!("{name}.txt"))).unwrap())
    }

    fn parse(text: &str) -> Self {
        let mut recording = Self { pack: String::new(), shows: Vec::new(), seed: 0, keys: Vec::new() };
        for line in text.lines() {
            match line.split_once(' ').unwrap() {
                ("pack", name) => recording.pack = name.to_owned(),
                ("shows", words) => recording.shows.push(words.to_owned()),
                ("seed", seed) => recording.seed = seed.parse().unwrap(),
                (keys, _) => {
                    let code = |start| u8::from_str_radix(&keys[start..start + 2], 16).unwrap();
                    recording.keys.extend((0..keys.len()).step_by(2).map(code));
                }
            }
        }
        recording
    }

    pub fn product(&self) -> Product {
        let folder = Path::new(FOLDER).join("packs").join(&self.pack);
        let pack = if folder.exists() { folder } else { PathBuf::from(&self.pack) };
        let catalogue = checked(Catalogue::load(&MODEL, &[pack], "en", &[], |_| None, &mut Vec::new()));
        checked(Product::read(&catalogue, &mut Vec::new()))
    }

    /// Shows `goes_on` the machine after each key, until that says no or the program stops.
    pub fn play(&self, prg: &[u8], mut goes_on: impl FnMut(&C64) -> bool) {
        let mut c64 = C64::new(Video::Pal, Ram::Junk(9));
        if c64.load(prg).and_then(|()| c64.start()).is_err() || c64.run_until_idle(KEY_LIMIT).is_err() {
            return;
        }
        for &code in &self.keys {
            if c64.press_in_haste(Key::from_petscii(code).unwrap(), KEY_LIMIT).is_err() || !goes_on(&c64) {
                return;
            }
        }
    }

    /// The screen and the dice after each key.
    pub fn moments(&self, image: &Image) -> Vec<Vec<u8>> {
        let mut moments = Vec::new();
        self.play(&image.prg(), |c64| {
            moments.push(moment(c64, image));
            true
        });
        moments
    }

    /// Whether this program, which has the labels of `image`, goes through just these moments.
    pub fn replays(&self, prg: &[u8], image: &Image, moments: &[Vec<u8>]) -> bool {
        let mut alike = 0;
        self.play(prg, |c64| {
            let is_alike = moment(c64, image) == moments[alike];
            alike += usize::from(is_alike);
            is_alike
        });
        alike == moments.len()
    }

    fn replayed(&self, image: &Image) -> Replay {
        let mut unseen = self.shows.clone();
        let shows = String::from_iter(self.shows.iter().map(|words| format!("shows {words}\n")));
        let mut text = format!("pack {}\n{shows}seed {}\n", self.pack, self.seed);
        let mut checksum = crc32fast::Hasher::new();
        let mut pressed = 0;
        self.play(&image.prg(), |c64| {
            write!(text, "{:02X}", self.keys[pressed]).unwrap();
            pressed += 1;
            checksum.update(&moment(c64, image));
            if !unseen.is_empty() {
                let screen = c64.screen_text().join("\n");
                unseen.retain(|words| !screen.contains(words));
            }
            if pressed % KEYS_IN_A_ROW == 0 || pressed == self.keys.len() {
                writeln!(text, " {:08x} {}", std::mem::take(&mut checksum).finalize(), first_words(c64))
                    .unwrap();
            }
            true
        });
        Replay { text, unseen }
    }

    /// Tries seeds until a game shows all that it must.
    fn recorded_anew(mut self, product: &Product) -> String {
        let game = |seed| {
            let image = checked(product.link(Some(seed), Layout::Extended));
            self.seed = seed;
            self.keys = keys_of_a_game(product, &image, seed);
            let replay = self.replayed(&image);
            replay.unseen.is_empty().then_some(replay.text)
        };
        (1..=SEEDS_TO_TRY).find_map(game).unwrap_or_else(|| panic!("no game shows {:?}", self.shows))
    }
}

/// The pixels of each cell and their colour, whichever codes the glyphs happen to have, and then the dice.
fn moment(c64: &C64, image: &Image) -> Vec<u8> {
    let mut bytes = Vec::new();
    for (code, colour) in c64.ram()[SCREEN.into()..][..1000].iter().zip(c64.colours()) {
        let pixels = &c64.ram()[usize::from(FONT) + 8 * usize::from(*code)..][..8];
        bytes.extend(pixels);
        bytes.push(if pixels == [0; 8] { 0 } else { colour & 0x0F });
    }
    bytes.extend(&c64.ram()[image.address(DICE_STATE).unwrap().into()..][..DICE_BYTES]);
    bytes
}

fn first_words(c64: &C64) -> String {
    let is_plain = |word: &&str| word.chars().all(|sign| sign.is_ascii_alphanumeric() || sign == '/');
    let screen = c64.screen_text().join(" ");
    Vec::from_iter(screen.split_whitespace().filter(is_plain).take(6)).join(" ")
}

/// The verifier's bots play the dungeons. A story gets random keys.
fn keys_of_a_game(product: &Product, image: &Image, seed: u32) -> Vec<u8> {
    let rng = &mut Rng::with_seed(seed.into());
    let program = Program { prg: &image.prg(), image };
    let build = product.build(program, Some(seed));
    let machine = (Video::Ntsc, Ram::Junk(1));
    match &product.mode {
        Mode::Crawl(crawl) => {
            let mut reader = Reader::steady(&crawl.story);
            let mut bot = Player::new(crawl, |_| Manner { keys: MOST_KEYS_OF_THE_BOT, strays: STRAYS });
            let mut games =
                checked(Games::new(&build, &crawl.shell, machine, vec![&mut reader, &mut bot], rng));
            checked(games.run(&[Step::Play]));
            games.keys_pressed
        }
        Mode::Dungeon(game) => {
            let mut bot = crate::features::dungeon::arena::bot::Hunter::new(game);
            let mut games = checked(Games::new(&build, &game.shell, machine, vec![&mut bot], rng));
            checked(games.run(&[Step::Play; GAMES_IN_A_DUNGEON]));
            games.keys_pressed
        }
        Mode::Story(_) => {
            let is_a_new_start = |number: usize| number % 80 == 79;
            let key =
                |number| if is_a_new_start(number) { 3 } else { rng.choice(*b"     112233CBOP").unwrap() };
            (0..400).map(key).collect()
        }
    }
}

fn difference(file: &Path) -> Option<String> {
    let stored = std::fs::read_to_string(file).unwrap();
    let recording = Recording::parse(&stored);
    let product = recording.product();
    let replay = recording.replayed(&checked(product.link(Some(recording.seed), Layout::Extended)));
    let rows_now = replay.text.lines().chain(["(the program has stopped)"]);
    let mut rows = (1..).zip(stored.lines().zip(rows_now));
    let what = match rows.find(|(_, (then, now))| then != now) {
        Some((line, (then, now))) => format!("line {line} differs\n  stored: {then}\n  now:    {now}"),
        None => format!("the game does not show `{}`", replay.unseen.first()?),
    };
    if std::env::var_os("BLESS").is_some() {
        std::fs::write(file, recording.recorded_anew(&product)).unwrap();
        return None;
    }
    Some(format!("{}: {what}", file.display()))
}

#[test]
fn every_recorded_game_replays_with_the_same_screens_and_dice() {
    let entries = std::fs::read_dir(FOLDER).unwrap().map(|entry| entry.unwrap().path());
    let files = Vec::from_iter(entries.filter(|path| path.is_file()));
    assert!(files.len() > 10, "the recordings are missing");
    let differences: Vec<String> = files.par_iter().filter_map(|file| difference(file)).collect();
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}
