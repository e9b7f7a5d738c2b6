//! Seeded random packs, each built and verified: sheets at every level, acts, and a walk of the scenario.

use fastrand::Rng;

use super::support::Built;

const NUMBERS: [&str; 10] = ["0", "1", "2", "3", "7", "12", "0.5", "1.25", "-4", "100"];

struct Author {
    rng: Rng,
    stats: usize,
}

impl Author {
    fn pick(&mut self, choices: &[&str]) -> String {
        self.rng.choice(choices).unwrap().to_string()
    }

    fn some(
        &mut self,
        most: usize,
        separator: &str,
        mut make: impl FnMut(&mut Self, usize) -> String,
    ) -> String {
        Vec::from_iter((0..self.rng.usize(..=most)).map(|number| make(self, number))).join(separator)
    }

    fn maybe(&mut self, key: &str, value: String) -> String {
        if self.rng.u8(..3) == 0 { format!(r#", "{key}": "{value}""#) } else { String::new() }
    }

    fn stat(&mut self) -> String {
        format!("s{}", self.rng.usize(..self.stats))
    }

    fn formula(&mut self, prefix: &str, depth: u32) -> String {
        if depth == 0 {
            return [self.pick(&NUMBERS), format!("{prefix}level"), format!("{prefix}{}", self.stat())]
                [self.rng.usize(..3)]
            .clone();
        }
        let shapes = [
            "A + B",
            "A - B",
            "A + B * 2",
            "(A) * 1.5",
            "(A) / 4",
            "floor((A) / 3)",
            "min(A, B)",
            "(A > B ? B : 3)",
            "A + rand(1, 4)",
            "A + 3d4kh2",
            "A",
            "sqrt(A)",
            "round((A) / (B))",
        ];
        let (a, b) = (self.formula(prefix, depth - 1), self.formula(prefix, 0));
        self.pick(&shapes).replace('A', &a).replace('B', &b)
    }

    fn traits(&mut self) -> String {
        let one = |author: &mut Self, _| {
            let parts = [
                ("Add", author.pick(&NUMBERS)),
                ("Percent", author.pick(&["10", "25", "-50", "15"])),
                ("Formula", author.formula("", 1)),
            ];
            format!(
                r#"{{"Stat": "{}"{}}}"#,
                author.stat(),
                parts.map(|(key, value)| author.maybe(key, value)).concat()
            )
        };
        format!(r#""Traits": [{}]"#, self.some(2, ",", one))
    }

    fn layer(&mut self) -> String {
        let entries = self.some(self.stats.min(3), ",", |author, stat| {
            format!(r#""s{stat}": "{}""#, author.formula("", 1))
        });
        format!(r#""Stats": {{{entries}}}, {}"#, self.traits())
    }

    fn each(&mut self, count: usize, prefix: &str, mut fields: impl FnMut(&mut Self) -> String) -> String {
        Vec::from_iter((0..count).map(|number| format!(r#"{{"Id": "{prefix}{number}", {}}}"#, fields(self))))
            .join(",")
    }

    fn line(&mut self, number: usize) -> String {
        let conditions = [
            "stat(WHO, STAT) > NUMBER",
            "level(WHO) >= 2 || f == 1",
            "!equipped(WHO, ITEM)",
            "item(ITEM) > 1",
            "archetype(WHO, c1)",
            "chance(50)",
        ];
        let lines = [
            "ptext \"Line ${check_total} of the tale, which runs on past the edge of the screen.\"",
            "select Well?\noption Yes \"if=TEST\" -> NEXT\noption No -> NEXT",
            "when \"TEST\" -> NEXT",
            "check STAT 9 who=WHO dice=2d6 else=NEXT",
            "check STAT 12 who=WHO dice=4d6kh3+1 -> NEXT",
            "text \"One line\\nand the next\" if=TEST",
            "flag f 1",
            "action stat.add who=ALL stat=STAT value=NUMBER",
            "action stat.archetype who=ALL id=c1",
            "action stat.exp who=ALL value=70",
            "action stat.restore",
            "action equip.put who=WHO item=ITEM give=1",
            "action equip.remove who=ALL slot=t0",
            "action item.add id=ITEM count=2",
            "action item.remove id=ITEM",
            "action party.add id=p1",
        ];
        let words = [
            ("TEST", self.pick(&conditions)),
            ("WHO", self.pick(&["player", "p1", "p2"])),
            ("ALL", self.pick(&["player", "p1", "party"])),
            ("STAT", self.stat()),
            ("NUMBER", self.pick(&NUMBERS)),
            ("ITEM", format!("i{}", self.rng.usize(..4))),
            ("NEXT", format!("l{}", number + self.rng.usize(1..=3))),
        ];
        words.iter().fold(format!(":l{number}\n{}", self.pick(&lines)), |line, (word, value)| {
            line.replace(word, value)
        })
    }

    fn pack(&mut self) -> Vec<(&'static str, String)> {
        let stats = self.each(self.stats, "s", |author| {
            let parts = [
                ("Formula", author.formula("", 2)),
                ("Min", author.pick(&["0", "1", "-9.5"])),
                ("Max", author.pick(&["20", "999"])),
                ("Pool", "true".to_owned()),
                ("Group", author.pick(&["combat", "Other"])),
                ("Binds", author.pick(&["health", "attack", "defence", "point"])),
            ];
            format!(
                r#""Default": {}{}"#,
                author.pick(&NUMBERS),
                parts.map(|(key, value)| author.maybe(key, value)).concat()
            )
        });
        let classes = self.each(2, "c", |author| {
            let curve = author.pick(&["level * 7.5", "level ^ 2.5", "level ^ 3"]);
            format!(
                r#"{}, "MaxLevel": 12, "Learnings": [{{"Level": 2, "Action": "k1"}}]{}"#,
                author.layer(),
                author.maybe("ExpCurve", curve)
            )
        });
        let people = self.each(3, "p", |author| {
            let own = if author.rng.bool() { author.layer() } else { r#""Level": 3"#.to_owned() };
            format!(
                r#"{own}, "Health": 20, "Defence": 2, "Point": 9, "Actions": ["k0"]{}"#,
                author.maybe("Archetype", "c0".to_owned())
            )
        });
        let items = self.each(4, "i", |author| match author.rng.u8(..4) {
            0 => format!(r#""Heal": 5, "StatUp": {{"{}": {}}}"#, author.stat(), author.pick(&NUMBERS)),
            _ => format!(
                r#""Equip": "{}", "Archetypes": [{}], {}"#,
                author.pick(&["t0", "t1"]),
                author.pick(&["", "", "\"c1\""]),
                author.traits()
            ),
        });
        let skills = self.each(2, "k", |author| {
            let more = author.pick(&[
                "Pierce=1",
                "Effect=heal",
                "State=stun\", \"StateChance=50",
                "RequiredPoint=2",
            ]);
            format!(
                r#""Values": ["Formula={} + b.defence", "Cost={}:2", "{more}"]"#,
                author.formula("a.", 1),
                author.stat()
            )
        });
        let lines = Vec::from_iter((0..16).map(|number| self.line(number))).join("\n");
        vec![
            ("manifest.json", r#"{"settings": {"stats.player": "p0"}}"#.to_owned()),
            ("equip_slot", r#"{"Id": "t0"}, {"Id": "both", "Accepts": ["t0", "t1"]}"#.to_owned()),
            ("a.scenario", format!("text Once\n{lines}\n:l16\n:l17\n:l18")),
            ("stat", stats),
            ("archetype", classes),
            ("character", people),
            ("item", items),
            ("action", skills),
        ]
    }
}

fn verify_packs(seeds: std::ops::Range<u64>) {
    let mut refused = 0;
    for seed in seeds.clone() {
        let pack = Author { rng: Rng::with_seed(seed), stats: 2 + seed as usize % 5 }.pack();
        let files = Vec::from_iter(pack.iter().map(|(name, text)| (*name, text.as_str())));
        match Built::of(&files, "en").and_then(|built| built.verify(&built.image.prg())) {
            Ok(report) => {
                assert!(report.checks.iter().any(|check| check.name == "sheets" && check.cases > 70))
            }
            Err(error) if error.message.contains("could grow too large") => refused += 1,
            Err(error) => panic!("seed {seed}\n{}\n{pack:#?}", error.render()),
        }
    }
    assert!(refused * 4 <= seeds.count(), "{refused} were refused");
}

#[test]
fn random_packs_match_the_reference() {
    verify_packs(0..12);
}

#[test]
#[ignore = "takes minutes"]
fn soak_random_packs() {
    verify_packs(12..12 + super::support::soaked(400) as u64);
}
