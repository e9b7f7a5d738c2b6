//! Writes a random crawl that the manual allows, from a seed.

use std::ops::RangeInclusive;

use fastrand::Rng;
use serde_json::{Value, json};

const SKILLS: [&str; 5] = ["strike", "bolt", "mend", "bash", "brace"];
const MONSTERS: [&str; 4] = ["rat", "imp", "ogre", "chief"];
const ITEMS: [&str; 5] = ["potion", "tonic", "blade", "ring", "charm"];
const STATS: [&str; 8] = ["str", "agi", "luck", "hp", "mp", "atk", "def", "pace"];
const COLOURS: [&str; 6] = ["white", "red", "cyan", "green", "yellow", "light blue"];

pub struct Pack {
    /// Each kind, with its items.
    pub items: Vec<(&'static str, Vec<Value>)>,
    /// Each name, with its text.
    scenarios: Vec<(&'static str, String)>,
}

impl Pack {
    pub fn random(seed: u64) -> Self {
        let mut author = Author { rng: Rng::with_seed(seed) };
        let items = vec![
            ("stat", author.stats()),
            ("archetype", vec![author.archetype("knight"), author.archetype("witch")]),
            ("action", author.skills()),
            ("equip_slot", author.slots()),
            ("item", author.items()),
            ("character", author.characters()),
            ("combat", vec![author.combat()]),
            ("glyph", author.glyphs()),
            ("tile", author.tiles()),
            ("metatile", rooms()),
            (
                "floor",
                vec![author.generated_floor("top"), author.drawn_floor(), author.generated_floor("pit")],
            ),
            ("keys", vec![keys()]),
            ("game", vec![author.game()]),
        ];
        Self { items, scenarios: author.scenarios() }
    }

    /// Each name, with its text.
    pub fn files(&self) -> Vec<(String, String)> {
        let of_items = self.items.iter().map(|(kind, items)| {
            let rows = Vec::from_iter(items.iter().map(|item| format!("  {item}"))).join(",\n");
            (format!("{kind}.json"), format!("{{\"Kind\": \"{kind}\", \"Items\": [\n{rows}\n]}}\n"))
        });
        let of_scenarios =
            self.scenarios.iter().map(|(name, text)| (format!("{name}.scenario"), text.clone()));
        // Any 64 bytes are a character set of eight glyphs.
        let character_set = ("marks.bin".to_owned(), "<BZ$$ZB<".repeat(8));
        of_items.chain(of_scenarios).chain([character_set]).collect()
    }
}

struct Author {
    rng: Rng,
}

impl Author {
    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        self.rng.choice(choices).unwrap()
    }

    fn number(&mut self, range: RangeInclusive<i64>) -> i64 {
        self.rng.i64(range)
    }

    /// `always`, with about half of the keys of `optional`.
    fn with_some(&mut self, mut always: Value, optional: Value) -> Value {
        for (key, value) in optional.as_object().unwrap() {
            if self.rng.bool() {
                always[key] = value.clone();
            }
        }
        always
    }

    fn some_of(&mut self, choices: &[&'static str]) -> Vec<&'static str> {
        let mut chosen = Vec::from_iter(choices.iter().copied().filter(|_| self.rng.bool()));
        self.rng.shuffle(&mut chosen);
        chosen
    }

    fn stats(&mut self) -> Vec<Value> {
        let mut stats = Vec::new();
        for id in ["str", "agi", "luck"] {
            let always =
                json!({"Id": id, "Default": self.number(3..=9), "Min": self.number(0..=1), "Max": 60});
            let optional = json!({
                "Name": id.to_uppercase(), "Group": "attributes", "Order": self.number(1..=9),
                "Hidden": id == "luck", "BonusMin": self.number(-9..=0), "BonusMax": self.number(5..=200),
            });
            stats.push(self.with_some(always, optional));
        }
        let health =
            self.pick(&["30 + str * 3 + level * 4", "(str + 20) * 2.5", "25 + sqrt(str * 90) + level"]);
        let attack = self.pick(&["str + level", "floor((str + agi) / 2) + 2", "str * 1.25"]);
        stats.extend([
            json!({"Id": "hp", "Formula": health, "Min": self.number(0..=1), "Max": 999, "Binds": "health"}),
            json!({"Id": "mp", "Formula": self.pick(&["luck + level", "agi * 1.5"]), "Min": 0, "Pool": true}),
            json!({"Id": "atk", "Formula": attack, "Binds": "attack"}),
        ]);
        let defence = json!({"Id": "def", "Formula": self.pick(&["floor(agi / 3)", "luck - 5", "0"])});
        let pace =
            json!({"Id": "pace", "Formula": self.pick(&["1", "1 + (agi > 7)", "min(level, 3)"]), "Max": 4});
        stats.push(self.with_some(defence, json!({"Binds": "defence"})));
        stats.push(self.with_some(pace, json!({"Binds": "point"})));
        stats
    }

    fn traits(&mut self) -> Vec<Value> {
        let one = |author: &mut Self| {
            let always = json!({"Stat": author.pick(&STATS), "Add": author.number(-2..=5)});
            let optional = json!({
                "Percent": author.number(-1..=2) * 25,
                "Formula": author.pick(&["level", "floor(level / 2)", "1.5"]),
            });
            author.with_some(always, optional)
        };
        (0..self.number(1..=2)).map(|_| one(self)).collect()
    }

    fn archetype(&mut self, id: &str) -> Value {
        let learn = |skill| json!({"Level": self.number(1..=3), "Action": skill});
        let learnings = Vec::from_iter(SKILLS.into_iter().map(learn));
        let always =
            json!({"Id": id, "MaxLevel": self.number(3..=12), "Learnings": learnings[self.rng.usize(..4)..]});
        let optional = json!({
            "Name": id.to_uppercase(), "Description": "A way of life.", "Traits": self.traits(),
            "Stats": {self.pick(&["str", "agi"]): self.pick(&["7 + level", "6 + level * 1.5", "12"])},
            "ExpCurve": self.pick(&["level * 8", "level ^ 2 * 3", "level ^ 2.5"]),
        });
        self.with_some(always, optional)
    }

    fn skills(&mut self) -> Vec<Value> {
        let effects = [
            vec![self.pick(&["Attack=1.5", "Formula=a.attack + rand(0, 4)", "Formula=b.hp / 2"])],
            vec![
                self.pick(&["Formula=a.luck + rand(1, 6)", "Formula=sqrt(a.attack * 7) + rand(0, 2)"]),
                "Pierce=1",
            ],
            vec![self.pick(&["Formula=a.level * 3 + 5", "Formula=a.hp_max / 4"]), "Effect=heal"],
            match self.pick(&["StateTurns=1", "StateTurns=3", "StateChance=50", "Turn=3"]) {
                plain @ "Turn=3" => vec![plain],
                other => vec!["Formula=2", "State=stun", other],
            },
            vec![self.pick(&["Defence=4", "Defence=a.level + 1"])],
        ];
        let skill = |(id, mut values): (&str, Vec<&'static str>)| {
            let helps = matches!(id, "mend" | "brace");
            values.push(self.pick(&[
                "RequiredPoint=1",
                "RequiredPoint=1",
                "RequiredPoint=2",
                "RequiredPoint=0",
            ]));
            values.extend(self.some_of(if helps { &["Cost=mp:3"] } else { &["Cost=mp:2", "Range=3"] }));
            let optional =
                json!({"Name": id.to_uppercase(), "Type": if helps { "ToSelf" } else { "ToEnemy" }});
            self.with_some(json!({"Id": id, "Values": values}), optional)
        };
        SKILLS.into_iter().zip(effects).map(skill).collect()
    }

    fn slots(&mut self) -> Vec<Value> {
        let finger = json!({"Id": "finger", "Accepts": ["ring", "charm"]});
        vec![json!({"Id": "hand"}), self.with_some(finger, json!({"Name": "Finger", "Order": -1}))]
    }

    fn items(&mut self) -> Vec<Value> {
        let is_cursed = self.rng.u8(..8) == 0;
        let ring_health = if is_cursed { -200 } else { self.number(-9..=15) };
        let uses = [
            json!({"Id": "potion", "Heal": self.number(5..=40)}),
            json!({"Id": "tonic", "StatUp": {self.pick(&STATS): self.number(1..=3)}}),
            json!({"Id": "blade", "Equip": "hand", "Traits": self.traits()}),
            json!({"Id": "ring", "Equip": "ring", "Traits": [{"Stat": "hp", "Add": ring_health}]}),
            json!({"Id": "charm", "Equip": "charm", "Traits": self.traits(), "Archetypes": ["witch"]}),
        ];
        let item = |always: Value| {
            let name = always["Id"].as_str().unwrap().to_uppercase();
            let optional =
                json!({"Name": name, "Glyph": self.pick(&["!", "mark"]), "Colour": self.pick(&COLOURS)});
            self.with_some(always, optional)
        };
        uses.map(item).into()
    }

    fn monster(&mut self, id: &str) -> Value {
        let least = self.number(0..=2);
        let loot = json!({"ItemId": self.pick(&ITEMS), "Probability": self.number(1..=4) * 25});
        let loot = self.with_some(loot, json!({"MinCount": least, "MaxCount": least + 1}));
        let mut always = json!({"Id": id, "Glyph": &id[..1], "Exp": self.number(0..=25)});
        match self.rng.u8(..8) {
            0 => always["Archetype"] = "knight".into(),
            1 => always["Stats"] = json!({"hp": self.number(5..=30)}),
            2 => always["Traits"] = json!([{"Stat": "hp", "Percent": -75}]),
            _ => {
                always["Health"] = self.number(1..=25).into();
                always["Attack"] = self.number(0..=12).into();
                let optional =
                    json!({"Defence": self.number(1..=6), "Point": self.number(1..=3), "Stats": {"luck": 4}});
                always = self.with_some(always, optional);
            }
        }
        let optional = json!({
            "Name": id.to_uppercase(), "Colour": self.pick(&COLOURS), "Level": self.number(1..=3),
            "Behaviour": self.pick(&["chase", "guard", "wander", "flee", "shoot"]), "Range": self.number(1..=4),
            "Actions": [self.pick(&SKILLS)], "Loot": [loot],
        });
        self.with_some(always, optional)
    }

    fn characters(&mut self) -> Vec<Value> {
        let hero = json!({"Id": "hero", "Glyph": "hero", "Archetype": "knight"});
        let optional =
            json!({"Name": "Hero", "Level": 2, "Actions": self.some_of(&SKILLS), "Traits": self.traits()});
        let friend = json!({"Id": "friend", "Glyph": "f", "Archetype": "witch"});
        let mut characters =
            vec![self.with_some(hero, optional), self.with_some(friend, json!({"Range": 3}))];
        characters.extend(MONSTERS[..3].iter().map(|id| self.monster(id)));
        characters.push(json!({"Id": "chief", "Extends": "ogre", "Glyph": "C", "Exp": 40}));
        characters
    }

    fn combat(&mut self) -> Value {
        let always = json!({
            "Id": "fight",
            "Roll": self.pick(&["rand(1, 20)", "rand(1, 10) + rand(1, 10)"]),
            "ArmourClass": self.pick(&["8", "6 + floor(b.agi / 2)", "5 + b.defence"]),
            "Hit": self.pick(&["roll + bonus >= armour_class", "critical || roll > armour_class"]),
            "Damage": self.pick(&["a.attack", "a.attack * (1 + critical) - rand(0, 3)", "a.attack * 9 / (b.luck + 4) + 1"]),
        });
        let optional = json!({
            "Bonus": self.pick(&["a.level", "floor((a.agi - 10) / 2)"]),
            "Critical": self.pick(&["roll >= 19", "chance(a.luck)"]),
            "MissDamage": self.pick(&["1", "rand(0, 2)"]),
        });
        self.with_some(always, optional)
    }

    fn glyphs(&mut self) -> Vec<Value> {
        let mut row = |_| String::from_iter((0..8).map(|_| if self.rng.bool() { '#' } else { '.' }));
        let rows = Vec::from_iter((0..8).map(&mut row));
        vec![json!({"Id": "hero", "Rows": rows}), json!({"Id": "mark", "File": "marks.bin", "Index": 3})]
    }

    fn tiles(&mut self) -> Vec<Value> {
        vec![
            json!({"Id": "#", "Glyph": "#", "Colour": "floor"}),
            json!({"Id": ".", "Glyph": ".", "Colour": self.pick(&COLOURS)}),
            json!({"Id": "O", "Glyph": "O", "Solid": true}),
            json!({"Id": "~", "Glyph": "-", "Colour": "blue"}),
            json!({"Id": ">", "Glyph": ">", "Stairs": true}),
            json!({"Id": "hole", "Glyph": "0", "Stairs": true}),
            json!({"Id": "?", "Scene": "shrine"}),
            json!({"Id": "!", "Item": self.pick(&ITEMS)}),
            json!({"Id": "m", "Occupant": self.pick(&MONSTERS)}),
            json!({"Id": "+", "Glyph": "+", "Solid": true, "Scene": "shrine"}),
            self.tile_of_several_keys(),
            json!({"Id": "@", "Occupant": "hero"}),
        ]
    }

    fn tile_of_several_keys(&mut self) -> Value {
        let keys = json!({"Scene": "shrine", "Item": self.pick(&ITEMS), "Occupant": self.pick(&MONSTERS), "Stairs": true});
        self.with_some(json!({"Id": "X"}), keys)
    }

    fn spawns(&mut self, most_monsters: i64) -> Value {
        json!([
            {"Count": self.number(1..=most_monsters), "Monsters": {self.pick(&MONSTERS[1..]): 1, "rat": 2}},
            {"Count": self.number(0..=3), "Items": {self.pick(&ITEMS[1..]): 2, "potion": 1}},
            {"Tiles": {"?": 1}},
        ])
    }

    fn generated_floor(&mut self, id: &str) -> Value {
        let always = json!({
            "Id": id, "Rooms": {"hall": self.number(1..=3), "well": 1},
            "Across": self.number(3..=4), "Spawns": self.spawns(12),
        });
        let optional = json!({
            "Down": 2, "Loops": self.number(0..=4) * 25, "Halls": self.number(0..=4) * 25,
            "Colour": self.pick(&COLOURS), "Scene": "rest", "Stairs": "hole",
        });
        self.with_some(always, optional)
    }

    fn drawn_floor(&mut self) -> Value {
        let rows = ["@+.........m..", "..O..~~..O..X.", "!..m.~~.....?.", "..O......O...>", ".............."];
        let optional = json!({"Spawns": self.spawns(3), "Scene": "rest"});
        self.with_some(json!({"Id": "vault", "Rows": rows}), optional)
    }

    fn game(&mut self) -> Value {
        let always = json!({
            "Id": "game", "Player": "hero", "Floors": ["top", "vault", "pit"], "Combat": "fight",
            "Wall": "#", "Ground": ".", "Stairs": ">",
            "Prologue": "prologue", "Victory": "victory", "Defeat": "defeat",
        });
        let optional = json!({
            "Title": "CHANCE", "Keys": "arrows", "Sight": self.number(2..=5),
            "Border": self.pick(&COLOURS), "Background": "dark grey", "Ink": "light grey",
        });
        self.with_some(always, optional)
    }

    fn acts(&mut self) -> String {
        let acts = [
            "action party.add id=friend\n",
            "action equip.put item=blade give=1\n",
            "action equip.put item=ring give=1\n",
            "action equip.remove slot=finger\n",
            "action item.add id=potion count=2\n",
            "action item.remove id=potion\n",
            "action stat.add stat=str value=2\n",
            "action stat.exp value=12\n",
            "action stat.restore\n",
        ];
        self.some_of(&acts).concat()
    }

    fn scenarios(&mut self) -> Vec<(&'static str, String)> {
        let prologue = format!(
            "select \"Who are you?\"\noption \"A knight\" -> :go\noption \"A witch\" -> :witch\n\
             :witch\naction stat.archetype id=witch\n:go\n{}",
            self.acts()
        );
        let shrine = format!("check luck 14 else=cold\ntext \"The shrine glows.\"\n{}:cold\n", self.acts());
        let rest = format!("when \"level() > 1\" else=on\n{}:on\n", self.acts());
        vec![
            ("prologue", prologue),
            ("shrine", shrine),
            ("rest", rest),
            ("victory", "text \"You win.\"\n".to_owned()),
            ("defeat", "text \"You lose.\"\n".to_owned()),
        ]
    }
}

fn rooms() -> Vec<Value> {
    vec![
        json!({"Id": "hall", "Rows": [".....", ".O.O.", ".....", ".....", "....."]}),
        json!({"Id": "well", "Rows": ["#...#", "..~..", ".~O~.", "..~..", "#...#"]}),
    ]
}

fn keys() -> Value {
    json!({
        "Id": "arrows", "Up": "up", "Down": "down", "Left": "left", "Right": "right", "Wait": "return",
        "Skill": "f1", "NextSkill": "f3", "Sheet": "i", "Bag": "/", "Menu": "f5",
    })
}
