//! What packs say of characters, stats, classes, gear and skills.

use super::book::{BINDS, MAX_BOUND, MAX_EXP};
use crate::features::menu::kinds::GameData;
use crate::pack::{Catalogue, Declaration, Field, Json, Kind, kind, settings};

pub const KINDS: &[Declaration] = &[
    GameWithHero::DECLARATION,
    CharacterData::DECLARATION,
    FoeData::DECLARATION,
    StatData::DECLARATION,
    ArchetypeData::DECLARATION,
    ItemData::DECLARATION,
    SlotData::DECLARATION,
    ActionData::DECLARATION,
    AnyStatus::DECLARATION,
    StatsSettings::DECLARATION,
];

/// Stats Engine keeps its whole numbers in 32 bits.
const LOWEST: i64 = i32::MIN as i64;
const HIGHEST: i64 = i32::MAX as i64;
const MAX_LEVEL: i64 = 255;
const MAX_BONUS: i64 = 1 << 26;

kind! {
    pub struct GameWithHero: GameData {
        player "Player": Id<CharacterData>, "The hero" .after("Title");
    }

    pub struct CharacterData = "character" .of_rules() {
        name "Name": Text, "A locale key, or the text itself" .on_demand();
        glyph "Glyph": Text, "A glyph's id, or a single character" .on_demand();
        colour "Colour": Colour, "A colour's name, or 0 to 15" .on_demand();
        health "Health": Whole(0, MAX_BOUND), "Unless a stat binds it";
        attack "Attack": Whole(0, MAX_BOUND), "Unless a stat binds it";
        defence "Defence": Whole(0, MAX_BOUND), "Unless a stat binds it";
        point "Point": Whole(0, MAX_BOUND), "Actions in a turn, unless a stat binds it";
        level "Level": Whole(0, MAX_LEVEL), "The level it starts at";
        exp "Exp": Whole(0, MAX_EXP), "What it starts with, or what a monster's death gives";
        actions "Actions": List(&Text), "The ids of its skills";
        archetype "Archetype": Id<ArchetypeData>, "Its class";
        stats "Stats": Map(&Formula), "Formulas in place of the stats' own";
        traits "Traits": Entries<TraitData>, "Changes to stats";
        [unused "Image", "RecruitmentChance"]
    }

    pub struct FoeData: CharacterData {
        loot "Loot": Entries<LootData>, "What a monster may leave" .keyed_by("ItemId");
        behaviour "Behaviour": Choice(&["chase", "guard", "wander", "flee", "shoot", "base"]), "How it moves"
            .only_in(&[Crawl]);
        death_scene "DeathScene": Text, "The scene or scenario that its death starts";
    }

    pub struct LootData {
        item_id "ItemId": Id<ItemData>, "What is left";
        probability "Probability": Whole(LOWEST, HIGHEST), "In percent; without it nothing drops";
        min_count "MinCount": Whole(LOWEST, 255), "The fewest";
        max_count "MaxCount": Whole(LOWEST, 255), "The most";
    }

    pub struct TraitData {
        stat "Stat": Text, "The id of the stat that changes";
        add "Add": Number, "Added to it";
        percent "Percent": Number, "Raises the sum";
        formula "Formula": Formula, "Added to it";
    }

    pub struct StatData = "stat" .of_rules() {
        name "Name": Text, "A locale key, or the text itself" .on_demand();
        group "Group": Text, "Its heading on the sheet" .on_demand();
        order "Order": Whole(LOWEST, HIGHEST), "Its place on the sheet" .on_demand();
        default "Default": Number, "Its value if it has no formula";
        formula "Formula": Formula, "May read `level` and other stats";
        min "Min": Number, "Its lowest value";
        max "Max": Number, "Its highest value";
        pool "Pool": Flag, "Skills can spend from it";
        binds "Binds": Word(&["health", "attack", "defence", "point"]),
            "The live number that it is the maximum of";
        hidden "Hidden": Flag, "The sheet does not show it" .on_demand();
        bonus_min "BonusMin": Whole(-MAX_BONUS, 0), "The lowest permanent bonus";
        bonus_max "BonusMax": Whole(0, MAX_BONUS), "The highest permanent bonus";
        [unused "Short", "Description", "Icon"]
    }

    pub struct ArchetypeData = "archetype" .of_rules() {
        name "Name": Text, "A locale key, or the text itself" .on_demand();
        description "Description": Text, "A locale key, or the text itself" .on_demand();
        stats "Stats": Map(&Formula), "Formulas in place of the stats' own";
        traits "Traits": Entries<TraitData>, "Changes to stats";
        exp_curve "ExpCurve": Formula, "The total exp that `level` takes";
        max_level "MaxLevel": Whole(LOWEST, MAX_LEVEL), "99 unless given";
        learnings "Learnings": Entries<LearningData>, "Its skills";
        [unused "Icon"]
    }

    pub struct LearningData {
        level "Level": Whole(0, MAX_LEVEL), "When it is learnt";
        action "Action": Text, "The skill's id";
    }

    pub struct ItemData = "item" .of_rules() {
        name "Name": Text, "A locale key, or the text itself" .on_demand();
        glyph "Glyph": Text, "A glyph's id, or a single character" .on_demand();
        colour "Colour": Colour, "A colour's name, or 0 to 15" .on_demand();
        equip "Equip": Text, "Its type, which a slot accepts";
        archetypes "Archetypes": Ids<ArchetypeData>, "Who may put it on; anyone if empty";
        traits "Traits": Entries<TraitData>, "Changes to stats";
        stat_up "StatUp": Map(&Number), "The permanent bonuses that using it gives";
        heal "Heal": Whole(0, HIGHEST), "The health that using it gives";
        revives "Revives": Flag, "Its `Heal` is for the fallen too";
        [unused "Description", "Cost", "Sprite", "ItemType", "ItemAction", "Verb"]
    }

    pub struct SlotData = "equip_slot" .of_rules() {
        name "Name": Text, "A locale key, or the text itself" .on_demand();
        order "Order": Whole(LOWEST, HIGHEST), "Its place on the sheet" .on_demand();
        accepts "Accepts": List(&Text), "Types of item; its own id if empty";
    }

    pub struct ActionData = "action" .of_rules() {
        name "Name": Text, "A locale key, or the text itself" .on_demand();
        target "Type": Word(&["ToEnemy", "ToSelf", "ToAlias", "Active"]), "`ToSelf` targets its user";
        values "Values": List(&Text), "Each is `Key=value`, such as `Formula=a.attack * 2` or `Cost=mp:4`";
        [unused "Description", "Image"]
    }

    /// A skill's `State` may name one. The feature `statuses` gives it its other keys.
    pub struct AnyStatus = "status_effect" {
        sort "Type": Word(&["Buff", "Debuff", "Stun"]), "A `Buff` is for an ally. With `Stun`, its owner loses turns";
    }
}

/// The keys of an action's `Values`, each spelt as its name is here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ValueKey {
    Formula,
    Cost,
    RequiredPoint,
    Range,
    State,
    Effect,
    Pierce,
    Attack,
    Defence,
    Turn,
    StateTurns,
    StateChance,
    Targets,
    Element,
    Cures,
}

impl ValueKey {
    /// Each with the reason why a skill may have no use for it, if there can be one.
    pub const ALL: [(Self, Option<&str>); 15] = [
        (Self::Formula, None),
        (Self::Targets, None),
        (Self::Cures, None),
        (Self::Element, Some("this skill does no damage")),
        (Self::Cost, None),
        (Self::RequiredPoint, None),
        (Self::Range, None),
        (Self::State, None),
        (Self::Effect, Some("it needs a `Formula`")),
        (Self::Pierce, Some("this skill does no damage")),
        (Self::Attack, Some("`Formula` or `Defence` gives the amount")),
        (Self::Defence, Some("`Formula` gives the amount")),
        (Self::Turn, Some("a skill with a `Formula` or a `State` stuns by `State=stun` and `StateTurns`")),
        (Self::StateTurns, Some("it needs a `State`")),
        (Self::StateChance, Some("it needs a `State`")),
    ];
    /// Stats Engine's own actions have this key, which changes none of their results.
    pub const UNUSED: &str = "AttackType";

    pub fn name(self) -> String {
        format!("{self:?}")
    }
}

settings! {
    pub struct StatsSettings {
        player "stats.player": Text, "The id of a story's hero" .only_in(&[Story]);
        exp_curve "stats.exp_curve": Formula, "The total exp that `level` takes";
        leveling "stats.leveling": Word(&["all"]), "With `all`, characters with no archetype level up too";
        [unused "battle.core", "rpg.player_charset"]
    }
}

/// The id that the game gives as its `Player`.
pub fn player_of_the_game(catalogue: &Catalogue) -> Option<Json> {
    catalogue.last::<GameWithHero>()?.player().get().cloned()
}

impl StatData {
    /// Whether the pack gives the limit for a bonus of this sign.
    pub fn states_bonus_limit(&self, is_negative: bool) -> bool {
        let limit = if is_negative { self.bonus_min() } else { self.bonus_max() };
        limit.filled().is_some()
    }
}

impl CharacterData {
    /// The numbers that stats may bind, in the order of the binds.
    pub fn bindable(&self) -> [Field<'_>; BINDS] {
        [self.health(), self.attack(), self.defence(), self.point()]
    }
}
