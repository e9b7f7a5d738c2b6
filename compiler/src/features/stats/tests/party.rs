//! Joining, learning, and what skills cost and do at their edges.

use pretty_assertions::assert_eq;

use super::{act, give, health, known_skills, skill, with_rig};
use crate::features::stats::book::{Act, DEFENCE, MAX_BOUND, POINT};
use crate::features::stats::{Rig, fraction};
use crate::tests::support::checked;
use rpg64_language::reference::Dice;

const GUILD: [(&str, &str); 6] = [
    (
        "stat",
        r#"{"Id": "life", "Default": 20, "Binds": "health", "BonusMin": -99}, {"Id": "mp", "Default": 8, "Pool": true},
        {"Id": "ki", "Default": 5, "Pool": true, "BonusMax": 2}"#,
    ),
    (
        "archetype",
        r#"{"Id": "mage", "ExpCurve": "level * 100",
            "Learnings": [{"Level": 3, "Action": "ward"}, {"Level": 2, "Action": "spark"}, {"Level": 1, "Action": "jab"}]}"#,
    ),
    ("equip_slot", r#"{"Id": "belt"}"#),
    (
        "item",
        r#"{"Id": "girdle", "Equip": "belt", "Traits": [{"Stat": "life", "Add": 40000}]}, {"Id": "salve", "Heal": 4},
        {"Id": "tea", "StatUp": {"ki": 2}}"#,
    ),
    (
        "character",
        r#"{"Id": "hero", "Archetype": "mage", "Point": 4, "Actions": ["jab", "kick", "mend", "daze", "slay", "duel", "lull"]},
        {"Id": "stranger"}, {"Id": "friend", "Archetype": "mage", "Level": 2, "Exp": 250}"#,
    ),
    (
        "action",
        r#"{"Id": "jab", "Values": ["Formula=7"]}, {"Id": "spark", "Values": ["Formula=1", "Cost=mp:4"]},
        {"Id": "ward", "Values": ["Defence=20000"]}, {"Id": "kick", "Values": ["Formula=1", "Cost=ki:2", "RequiredPoint=2"]},
        {"Id": "mend", "Values": ["Formula=4", "Effect=heal"]},
        {"Id": "daze", "Values": ["State=stun", "StateTurns=1", "StateChance=30"]},
        {"Id": "duel", "Values": ["Formula=a.level * 3 + b.level"]},
        {"Id": "lull", "Values": ["Formula=1", "Effect=heal", "State=stun", "StateTurns=3"]},
        {"Id": "slay", "Values": ["Formula=20", "State=stun"]}"#,
    ),
];
const HERO: usize = 0;
const STRANGER: usize = 1;
const FRIEND: usize = 2;
const LIFE: usize = 0;
const MP: usize = 1;
const KI: usize = 2;
const GIRDLE: usize = 0;
const SALVE: usize = 1;
const TEA: usize = 2;

fn in_the_guild(test: impl FnOnce(&mut Rig)) {
    checked(with_rig(&GUILD, &["hero", "stranger", "friend"], test));
}

fn pools(rig: &mut Rig) -> [i64; 2] {
    [MP, KI].map(|pool| checked(rig.amount("pool_rounded", pool)))
}

#[test]
fn only_members_learn_and_joining_takes_the_level_and_exp_of_the_file_again() {
    in_the_guild(|rig| {
        checked(rig.act(FRIEND, &Act::AddExp(50)));
        assert_eq!((rig.sheet(FRIEND).level(), known_skills(rig, FRIEND).as_str()), (3, ""));
        assert_eq!([FRIEND, FRIEND, HERO].map(|who| checked(rig.act(who, &Act::Join))), [true, false, false]);
        assert_eq!((rig.sheet(FRIEND).level(), rig.sheet(FRIEND).exp()), (2, 250));
        assert_eq!(known_skills(rig, FRIEND), "spark jab");
        checked(rig.act(FRIEND, &Act::AddExp(49)));
        assert_eq!(known_skills(rig, FRIEND), "spark jab");
        checked(rig.act(FRIEND, &Act::AddExp(1)));
        assert_eq!(known_skills(rig, FRIEND), "spark jab ward");
    });
}

#[test]
fn the_party_is_gone_through_in_order_and_passes_over_outsiders() {
    let members = |rig: &mut Rig| {
        checked(rig.select(HERO));
        let mut found = Vec::new();
        while checked(rig.bench.interpret("party_next", &[])) != 0 {
            found.push(rig.engine.selected_sheet(rig.bench.rules.state()).index());
        }
        found
    };
    in_the_guild(|rig| {
        assert_eq!(members(rig), [0; 0]);
        checked(rig.act(FRIEND, &Act::Join));
        assert_eq!(members(rig), [FRIEND]);
        checked(rig.act(STRANGER, &Act::Join));
        assert_eq!(members(rig), [STRANGER, FRIEND]);
    });
}

#[test]
fn a_pool_can_be_spent_to_the_last_and_each_is_restored_on_its_own() {
    in_the_guild(|rig| {
        let is_paid =
            ["spark", "spark", "spark", "kick", "kick", "kick"].map(|id| act(rig, skill(rig, id, FRIEND)));
        assert_eq!(is_paid, [true, true, false, true, true, false]);
        assert_eq!((pools(rig), rig.sheet(HERO).current(POINT)), ([0, 1], 0));
        act(rig, Act::RestorePool(MP));
        assert_eq!(pools(rig), [8, 1]);
    });
}

#[test]
fn what_is_left_of_a_pool_is_held_within_a_maximum_that_falls() {
    in_the_guild(|rig| {
        act(rig, skill(rig, "spark", FRIEND));
        let left = [-5, 5].map(|points| {
            act(rig, Act::AddBonus(MP, fraction(points)));
            pools(rig)[0]
        });
        assert_eq!(left, [3, 4]);
    });
}

#[test]
fn an_outsider_pays_nothing_from_its_pools() {
    in_the_guild(|rig| {
        let spark = skill(rig, "spark", HERO);
        assert_eq!([(); 3].map(|()| checked(rig.act(FRIEND, &spark))), [true; 3]);
        assert_eq!((pools(rig), health(rig, HERO)), ([8, 5], (17, 20)));
    });
}

#[test]
fn healing_stops_at_the_maximum_and_revives_nobody() {
    in_the_guild(|rig| {
        let seen = ["jab", "mend", "mend", "slay", "mend"].map(|id| {
            act(rig, skill(rig, id, FRIEND));
            health(rig, FRIEND).0
        });
        assert_eq!(seen, [13, 17, 20, 0, 0]);
        assert_eq!(rig.sheet(FRIEND).stunned_turns(), 0, "the dead are not stunned");
        act(rig, Act::AddItem(SALVE, 1));
        assert!(!checked(rig.act(FRIEND, &Act::UseItem(SALVE))));
    });
}

#[test]
fn a_remedy_heals_its_amount_and_a_rest_heals_all() {
    in_the_guild(|rig| {
        act(rig, Act::AddItem(SALVE, 1));
        let seen = [skill(rig, "jab", HERO), Act::UseItem(SALVE), Act::RestoreAll].map(|step| {
            act(rig, step);
            health(rig, HERO).0
        });
        assert_eq!(seen, [13, 17, 20]);
    });
}

#[test]
fn a_skill_with_no_target_is_for_its_user() {
    in_the_guild(|rig| {
        let Act::UseSkill { skill, .. } = skill(rig, "jab", HERO) else { unreachable!() };
        checked(rig.act(FRIEND, &Act::UseSkill { skill, target: None }));
        assert_eq!([HERO, FRIEND].map(|who| health(rig, who).0), [20, 13]);
    });
}

#[test]
fn a_formula_reads_its_user_as_a_and_its_target_as_b() {
    in_the_guild(|rig| {
        checked(rig.act(FRIEND, &skill(rig, "duel", HERO)));
        act(rig, skill(rig, "duel", FRIEND));
        assert_eq!([HERO, FRIEND].map(|who| health(rig, who).0), [13, 15]);
    });
}

#[test]
fn a_skill_that_helps_can_stun_its_target_too() {
    in_the_guild(|rig| {
        act(rig, skill(rig, "lull", FRIEND));
        assert_eq!([HERO, FRIEND].map(|who| rig.sheet(who).stunned_turns()), [0, 3]);
    });
}

#[test]
fn a_tonic_at_its_limit_is_refused_even_for_the_hurt() {
    in_the_guild(|rig| {
        act(rig, Act::AddItem(TEA, 2));
        act(rig, skill(rig, "jab", HERO));
        assert_eq!([TEA; 2].map(|item| act(rig, Act::UseItem(item))), [true, false]);
    });
}

#[test]
fn defence_and_maxima_stop_at_their_ends() {
    in_the_guild(|rig| {
        let defence = ["ward", "jab", "ward"].map(|id| {
            act(rig, skill(rig, id, FRIEND));
            rig.sheet(FRIEND).current(DEFENCE)
        });
        assert_eq!((defence, health(rig, FRIEND)), ([20_000, 19_993, MAX_BOUND], (20, 20)));
        let steps = [
            give(GIRDLE),
            Act::Unequip(0),
            Act::AddBonus(LIFE, fraction(-30)),
            Act::AddBonus(LIFE, fraction(11)),
        ];
        let seen = steps.map(|step| {
            act(rig, step);
            health(rig, HERO)
        });
        assert_eq!(seen, [(MAX_BOUND, MAX_BOUND), (20, 20), (0, 0), (1, 1)]);
    });
}

#[test]
fn a_stun_lands_on_a_roll_from_0_to_99_that_is_below_its_chance() {
    in_the_guild(|rig| {
        let dice_that_roll =
            |wanted: u64| (1..).map(Dice).find(|dice| Dice(dice.0).roll(99) == wanted).unwrap();
        let stunned = [99, 30, 29].map(|roll| {
            let mut dice = dice_that_roll(roll);
            rig.bench.set_dice(dice);
            act(rig, skill(rig, "daze", FRIEND));
            dice.roll(99);
            assert_eq!(rig.bench.machine.dice(), Some(dice));
            rig.sheet(FRIEND).stunned_turns()
        });
        assert_eq!(stunned, [0, 0, 1]);
        let before = rig.bench.machine.dice();
        act(rig, skill(rig, "jab", FRIEND));
        assert_eq!(rig.bench.machine.dice(), before, "a skill with no stun rolls nothing");
    });
}
