//! Writes games of any size, in a made-up language. The benchmark `big` uses this file too.

use fastrand::Rng;

/// A name in the pack, and the file's text.
pub type File = (String, String);

const WORDS: usize = 6000;
const STARTS: [&str; 20] =
    ["", "", "t", "th", "s", "w", "h", "b", "m", "f", "d", "l", "c", "r", "n", "p", "g", "st", "sh", "wh"];
const VOWELS: [&str; 12] = ["e", "e", "e", "a", "a", "o", "o", "i", "i", "u", "ou", "ea"];
const ENDS: [&str; 14] = ["", "", "", "", "", "n", "r", "s", "t", "d", "l", "ng", "nd", "re"];
const LEAST_CHARACTERS_IN_A_PARAGRAPH: usize = 120;
const ANSWERS: usize = 3;
/// Of a drawn floor.
const COLUMNS: usize = 38;
const ROWS: usize = 17;

/// Sentences that do not repeat. As in a real language, the nth commonest word has about 1/n of the first's uses.
pub struct Prose {
    words: Vec<String>,
    rng: Rng,
    /// How many it has given.
    pub characters: usize,
}

impl Prose {
    pub fn new() -> Self {
        let mut rng = Rng::with_seed(1);
        let mut pick = |parts: &[&'static str]| parts[rng.usize(..parts.len())];
        let mut syllable = |_| [pick(&STARTS), pick(&VOWELS), pick(&ENDS)].concat();
        let word = |rank: usize| (0..1 + usize::from(rank > 150)).map(&mut syllable).collect();
        let words = (0..WORDS).map(word).collect();
        Self { words, rng, characters: 0 }
    }

    fn sentence(&mut self) -> String {
        let length = self.rng.usize(4..14);
        let word = |_| self.words[(WORDS as f64).powf(self.rng.f64()) as usize - 1].as_str();
        let mut sentence = Vec::from_iter((0..length).map(word)).join(" ") + ".";
        sentence[..1].make_ascii_uppercase();
        self.characters += sentence.len();
        sentence
    }

    fn paragraph(&mut self) -> String {
        let mut paragraph = self.sentence();
        while paragraph.len() < LEAST_CHARACTERS_IN_A_PARAGRAPH {
            paragraph = format!("{paragraph} {}", self.sentence());
            self.characters += 1;
        }
        paragraph
    }

    /// Lines of a scenario, with at least this many characters of text.
    pub fn passage(&mut self, characters: usize) -> String {
        let goal = self.characters + characters;
        let mut lines = String::new();
        while self.characters < goal {
            lines += &format!("text \"{}\"\n", self.paragraph());
        }
        lines
    }

    /// A passage, a talk that comes back to its choice, a check, and a last passage.
    fn chapter(&mut self, number: usize, characters: usize) -> String {
        let goal = self.characters + characters;
        let mut lines =
            format!("title \"Chapter {number}\"\n{}:talk\nselect\n", self.passage(characters / 3));
        for answer in 0..ANSWERS {
            let question = self.sentence();
            lines += &format!("option \"{question}\" if=asked{number}_{answer} == 0 -> :answer{answer}\n");
        }
        lines += "option \"Go on.\" -> :on\n";
        for answer in 0..ANSWERS {
            let passage = self.passage(characters / 12);
            lines += &format!(":answer{answer}\n{passage}flag asked{number}_{answer} 1\ngoto :talk\n");
        }
        let earlier = number.saturating_sub(1);
        lines +=
            &format!(":on\nwhen asked{earlier}_0 == 1 and level() < 9 -> :last\ncheck luk 12 -> :last\n");
        lines += &self.passage(1);
        lines + ":last\n" + &self.passage(goal.saturating_sub(self.characters))
    }

    /// Pillars and pools that no other floor has, on every other row so that they cut nothing off.
    fn drawing(&mut self) -> String {
        let mut row = |y: usize| {
            let cell = |x: usize| match y % 2 == 1 && !x.is_multiple_of(4) {
                true => ['.', '#', '#', 'O', '~'][self.rng.usize(..5)],
                false => '.',
            };
            format!("\"{}\"", String::from_iter((0..COLUMNS).map(cell)))
        };
        Vec::from_iter((0..ROWS).map(&mut row)).join(",\n")
    }
}

fn manifest(pack: &str, layout: &str) -> File {
    let text = format!(r#"{{"depends": ["{pack}"], "settings": {{"layout": "{layout}"}}}}"#);
    ("manifest.json".to_owned(), text)
}

fn items(kind: &str, items: &str) -> String {
    format!(r#"{{"Kind": "{kind}", "Items": [{items}]}}"#)
}

/// Each chapter has about this many characters, and leads to the next.
pub fn novel(layout: &str, chapters: usize, characters: usize) -> Vec<File> {
    let mut prose = Prose::new();
    let mut files = vec![manifest("classic", layout)];
    files.push(("character.json".to_owned(), items("character", r#"{"Id": "player"}"#)));
    for number in 0..chapters {
        let mut text = format!("scene: chapter{number}\n---\n{}", prose.chapter(number, characters));
        if number + 1 < chapters {
            text += &format!("switch_scene chapter{}\n", number + 1);
        }
        files.push((format!("chapter{number}.scenario"), text));
    }
    files
}

/// Each floor is drawn, and opens with a chapter of about this many characters.
pub fn crawl(layout: &str, floors: usize, characters: usize) -> Vec<File> {
    let mut prose = Prose::new();
    let mut files = vec![manifest("crawl", layout)];
    let mut drawn = Vec::new();
    for number in 0..floors {
        files.push((format!("chapter{number}.scenario"), prose.chapter(number, characters)));
        drawn.push(format!(
            r#"{{"Id": "level{number}", "Scene": "chapter{number}", "Rows": [{}], "Spawns": [
                {{"Count": 2, "Monsters": {{"rat": 1}}}}, {{"Count": 1, "Tiles": {{"shrine": 1}}}}]}}"#,
            prose.drawing()
        ));
    }
    let ids = Vec::from_iter((0..floors).map(|number| format!("\"level{number}\""))).join(", ");
    let game = format!(
        r##"{{"Id": "deep", "Player": "hero", "Floors": [{ids}], "Combat": "d20", "Wall": "#", "Ground": ".",
            "Stairs": ">", "Prologue": "prologue", "Victory": "victory", "Defeat": "defeat"}}"##
    );
    files.push(("floors.json".to_owned(), items("floor", &drawn.join(",\n"))));
    files.push(("game.json".to_owned(), items("game", &game)));
    files
}
