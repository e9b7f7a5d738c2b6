//! Turns the troops, once all are known, into the constants and tables that the rules are given.

use rpg64_assembler::code::{Expr, Source};
use rpg64_language::diagnostics::Checked;

use super::{Battles, Muster};
use crate::assets::font::{Look, Role};
use crate::features::constants;
use crate::features::forms::Wording;
use crate::features::stats::NONE;
use crate::features::stats::book::{Book, Effect, Skill};
use crate::features::stats::engine::{Engine, counted};
use crate::features::story::NO_SCENE;
use crate::features::story::scenario::Script;

const NO_FLAG: usize = 0xFFFF;
const WORDS: [&str; 28] = [
    "blow",
    "attack",
    "item",
    "wait",
    "flee",
    "whom",
    "points",
    "stun",
    "harm",
    "heal",
    "shield",
    "use",
    "uses",
    "dazed",
    "stunned",
    "falls",
    "no_target",
    "no_effect",
    "caught",
    "lost",
    "won",
    "fled",
    "exp",
    "level",
    "learns",
    "found",
    "afflicted",
    "cured",
];
const WORDS_OF_STATUSES: [&str; 2] = ["suffers", "recovers"];

impl Skill {
    pub(super) fn harms(&self) -> bool {
        self.has_amount()
            && matches!(self.effect, Effect::Damage | Effect::Pierce)
            && !self.is_for_self
            && !self.extras.is_for_an_ally
    }

    /// It costs no more than an attack, which it then replaces.
    pub(super) fn is_a_blow(&self) -> bool {
        self.harms() && self.cost.is_none() && self.points <= 1 && self.extras.element.is_none()
    }
}

impl Battles {
    pub fn new(
        muster: Muster,
        has_statuses: bool,
        engine: &Engine,
        script: &Script,
        wording: &mut Wording,
    ) -> Checked<Self> {
        let (book, foe_seats, Muster { troops, foes }) = (&engine.book, muster.foe_seats(), muster);
        let words = [&WORDS[..], if has_statuses { &WORDS_OF_STATUSES } else { &[] }].concat();
        let tables = wording.source("the battles", "battle", &words)?;
        let mut battles = Self { troops, foes, has_statuses, constants: Vec::new(), tables };
        battles.add_troops(script);
        battles.add_foes(book, script, wording)?;
        battles.add_the_party(book, wording)?;
        let pool = book.stats.iter().position(|stat| stat.is_pool);
        if let Some(item) = pool.and_then(|pool| book.stats[pool].item.as_ref()) {
            battles.tables.constant("word_battle_pool", wording.name(item.name())?);
        }
        battles.constants = constants([
            ("TROOPS", battles.troops.len()),
            ("FOES", battles.foes.len()),
            ("FOE_SEATS", foe_seats),
            ("HAS_BATTLE_POOL", pool.is_some().into()),
            ("BATTLE_POOL", pool.map_or(0, |pool| engine.stat_id(pool))),
            ("HAS_REMEDIES", book.items.iter().any(|item| item.is_a_remedy()).into()),
        ]);
        Ok(battles)
    }

    fn add_troops(&mut self, script: &Script) {
        let label = |number: usize| format!("troop_foes{number}");
        for (number, troop) in self.troops.iter().enumerate() {
            self.tables.byte_table(label(number), troop.foes.iter().chain([&NONE]));
        }
        self.tables
            .split_table("troop_foes", (0..self.troops.len()).map(label))
            .split_table("troop_flag", self.troops.iter().map(|troop| troop.flag.unwrap_or(NO_FLAG)))
            .split_table("troop_sequel", self.troops.iter().map(|troop| address_of(troop.sequel, script)))
            .byte_table("troop_lets_flee", self.troops.iter().map(|troop| troop.lets_flee));
    }

    fn add_foes(&mut self, book: &Book, script: &Script, wording: &mut Wording) -> Checked<()> {
        let label = |number: usize| format!("foe_spoils{number}");
        let (mut names, mut looks) = (Vec::new(), Vec::new());
        for (number, foe) in self.foes.iter().enumerate() {
            let person = &book.people[foe.person];
            let name = wording.context.name_of_person(person)?;
            names.push(wording.texts.plain(name, wording.context)?);
            looks.push(wording.context.look_of_person(person, Role::Creature, &foe.at)?);
            let rows = foe.spoils.iter().flat_map(|spoil| {
                let item = counted(Some(spoil.item)).to_le_bytes().into_iter().take(book.item_bytes());
                [spoil.percent as u8]
                    .into_iter()
                    .chain(item)
                    .chain([spoil.least as u8, (spoil.most - spoil.least) as u8])
            });
            self.tables.byte_table(label(number), rows.chain([NONE as u8]));
        }
        add_looks("foe", &looks, &mut self.tables);
        add_exp("foe_worth", self.foes.iter().map(|foe| foe.worth), &mut self.tables);
        add_exp("foe_third", self.foes.iter().map(|foe| foe.worth / 3), &mut self.tables);
        self.tables
            .split_table("foe_name", names)
            .byte_table("foe_person", self.foes.iter().map(|foe| foe.person))
            .split_table("foe_spoils", (0..self.foes.len()).map(label))
            .split_table("foe_death_scene", self.foes.iter().map(|foe| address_of(foe.death_scene, script)));
        Ok(())
    }

    fn add_the_party(&mut self, book: &Book, wording: &mut Wording) -> Checked<()> {
        let cast = book.people[..book.cast()].iter();
        let looks =
            cast.map(|person| wording.context.look_of_person(person, Role::Creature, &self.foes[0].at));
        add_looks("member", &looks.collect::<Checked<Vec<_>>>()?, &mut self.tables);
        let remedies = book.items.iter().map(|item| item.is_a_remedy());
        self.tables
            .byte_table("item_is_for_battle", [false].into_iter().chain(remedies))
            .byte_table("skill_is_a_blow", book.skills.iter().map(Skill::is_a_blow))
            .byte_table("skill_stun_is_long", book.skills.iter().map(|skill| skill.extras.has_a_long_stun))
            .split_table(
                "skill_price",
                book.skills.iter().map(|skill| skill.cost.map_or(0, |(_, price)| price)),
            );
        Ok(())
    }
}

fn address_of(scene: Option<usize>, script: &Script) -> Expr {
    scene.map_or(NO_SCENE.into(), |scene| script.scene_label(scene))
}

fn add_looks(whose: &str, looks: &[Look], tables: &mut Source) {
    tables.byte_table(format!("{whose}_glyph"), looks.iter().map(|look| look.glyph));
    tables.byte_table(format!("{whose}_colour"), looks.iter().map(|look| look.colour));
}

fn add_exp(name: &str, values: impl Iterator<Item = i64> + Clone, tables: &mut Source) {
    for (place, part) in ["low", "middle", "high"].into_iter().enumerate() {
        tables.byte_table(format!("{name}_{part}"), values.clone().map(|value| value.to_le_bytes()[place]));
    }
}
