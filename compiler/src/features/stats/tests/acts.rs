//! Levels, gear, pools and skills. After each act the rig compares the machine with the interpreter.

use pretty_assertions::assert_eq;

use super::{act, give, health, known_skills, shown, skill, with_rig};
use crate::features::stats::book::{Act, DEFENCE, HEALTH, MAX_COUNT, MAX_EXP, POINT};
use crate::features::stats::{Rig, fraction};
use crate::tests::support::checked;

const CLASSIC: (&str, &str) = ("manifest.json", r#"{"depends": ["classic"]}"#);
// The items of the classic pack, in its order.
const IRON_SWORD: usize = 1;
const STAFF: usize = 2;
const DAGGER: usize = 3;
const TONIC: usize = 8;

#[test]
fn a_rogue_grows_through_gear_a_tonic_and_a_level() {
    checked(with_rig(
        &[CLASSIC, ("character", r#"{"Id": "hero", "Archetype": "classic/rogue"}"#)],
        &["hero"],
        |rig| {
            act(rig, give(DAGGER));
            assert_eq!(shown(rig, "agi atk hp"), "12(+2) 13(+6) 29");
            assert!(
                !act(rig, give(STAFF)) && !act(rig, Act::UseItem(IRON_SWORD)) && act(rig, give(IRON_SWORD))
            );
            assert_eq!((shown(rig, "agi atk"), rig.count(DAGGER)), ("10 14(+7)".to_owned(), 1));
            act(rig, Act::AddItem(TONIC, 1));
            assert!(act(rig, Act::UseItem(TONIC)) && !act(rig, Act::UseItem(TONIC)));
            assert_eq!(shown(rig, "str atk"), "7 15(+7)");
            act(rig, Act::AddExp(20));
            assert_eq!(
                shown(rig, "str agi int vit cha luk hp mp atk def mag"),
                "8 12 5 6 9 9 34 14 18(+8) 3 7"
            );
            assert_eq!(known_skills(rig, 0), "classic/power_strike classic/guard_break");
        },
    ));
}

#[test]
fn levels_stop_at_the_cap_and_need_an_archetype_unless_all_level() {
    let classes = ("archetype", r#"{"Id": "a", "MaxLevel": 3, "ExpCurve": "level * 5"}, {"Id": "b"}"#);
    for (settings, archetype, exp, level) in [
        ("{}", None, 60, 1),
        (r#"{"stats.leveling": "all"}"#, None, 60, 3),
        ("{}", Some(0), 99, 3),
        ("{}", Some(1), 97_019, 98),
        ("{}", Some(1), 97_020, 99),
    ] {
        checked(with_rig(
            &[classes, ("manifest.json", &format!(r#"{{"settings": {settings}}}"#))],
            &["hero"],
            |rig| {
                act(rig, Act::SetArchetype(archetype));
                act(rig, Act::AddExp(exp));
                assert_eq!((rig.sheet(0).level(), rig.sheet(0).exp()), (level, exp));
            },
        ));
    }
}

#[test]
fn stored_values_saturate() {
    checked(with_rig(&[CLASSIC], &["hero"], |rig| {
        for _ in 0..2 {
            [Act::AddExp(MAX_EXP), Act::AddItem(0, MAX_COUNT), Act::AddBonus(0, fraction(100))]
                .into_iter()
                .for_each(|next| _ = act(rig, next));
        }
        assert_eq!(
            (shown(rig, "str"), rig.sheet(0).exp(), rig.count(0)),
            ("132".to_owned(), MAX_EXP, MAX_COUNT)
        );
    }));
}

const FIGHT: [(&str, &str); 3] = [
    ("stat", r#"{"Id": "life", "Default": 30, "Binds": "HP"}, {"Id": "mp", "Default": 6.5, "Pool": true}"#),
    (
        "character",
        r#"{"Id": "hero", "Stats": {}, "Attack": 10, "Point": 9, "Actions": ["slash", "hit", "stab", "mend", "slow", "weak", "guard", "plain"]},
        {"Id": "foe", "Health": 30, "Defence": 5}, {"Id": "bare", "Health": 30}, {"Id": "odd", "Stats": {"life": 44.6}}"#,
    ),
    (
        "action",
        r#"{"Id": "slash", "Values": ["Formula=a.attack * 2 - 3"]}, {"Id": "hit", "Values": ["Formula=12"]},
        {"Id": "stab", "Values": ["Formula=12", "Pierce=1", "State=effect/physics/stun", "StateTurns=2"]},
        {"Id": "mend", "Type": "ToSelf", "Values": ["Formula=10", "Effect=heal", "Cost=mp:4"]},
        {"Id": "slow", "Values": ["Formula=1", "RequiredPoint=5"]}, {"Id": "weak", "Values": ["Formula=level - 9"]},
        {"Id": "guard", "Values": ["Defence=4"]}, {"Id": "plain", "Values": ["Attack=1.0"]}"#,
    ),
];
const FIGHTERS: [&str; 4] = ["hero", "foe", "bare", "odd"];

#[test]
fn a_shield_absorbs_a_skill_unless_it_pierces() {
    for (id, target, left, shield, stun) in [
        ("slash", 2, 13, 0, 0),
        ("hit", 1, 23, 0, 0),
        ("stab", 1, 18, 5, 2),
        ("weak", 1, 30, 5, 0),
        ("guard", 1, 30, 9, 0),
        ("plain", 1, 25, 0, 0),
    ] {
        checked(with_rig(&FIGHT, &FIGHTERS, |rig| {
            act(rig, skill(rig, id, target));
            let hit = rig.sheet(target);
            assert_eq!(
                (hit.current(HEALTH), hit.current(DEFENCE), hit.stunned_turns()),
                (left, shield, stun),
                "{id}"
            );
        }));
    }
}

#[test]
fn a_skill_is_refused_at_no_cost_and_a_spent_pool_does_not_follow_its_maximum() {
    checked(with_rig(&FIGHT, &FIGHTERS, |rig| {
        assert!(act(rig, skill(rig, "slow", 0)) && !act(rig, skill(rig, "slow", 0)));
        assert!(act(rig, skill(rig, "mend", 1)) && !act(rig, skill(rig, "mend", 1)));
        act(rig, Act::AddBonus(1, fraction(10)));
        assert_eq!((health(rig, 0), checked(rig.amount("pool_rounded", 1))), ((30, 30), 3));
        act(rig, Act::RestoreAll);
        assert_eq!(checked(rig.amount("pool_rounded", 1)), 17);
    }));
}

#[test]
fn health_grows_with_its_maximum_and_the_dead_stay_dead() {
    checked(with_rig(&FIGHT, &FIGHTERS, |rig| {
        let (wound, grow) = (skill(rig, "plain", 0), |amount| Act::AddBonus(0, fraction(amount)));
        let steps = [wound.clone(), grow(6), grow(-26), wound, grow(40), Act::RestoreAll];
        let seen = steps.map(|step| (act(rig, step), health(rig, 0)).1);
        assert_eq!(
            (seen, health(rig, 3)),
            ([(20, 30), (26, 36), (10, 10), (0, 10), (0, 50), (0, 50)], (45, 45))
        );
    }));
}

const WARDROBE: [(&str, &str); 6] = [
    (
        "stat",
        r#"{"Id": "life", "Default": 22, "Binds": "health", "BonusMax": 3}, {"Id": "guard", "Binds": "defence"},
        {"Id": "pace", "Default": 2, "Binds": "point"}, {"Id": "gold"}"#,
    ),
    ("archetype", r#"{"Id": "giant", "Stats": {"life": 40}}"#),
    ("equip_slot", r#"{"Id": "ring"}"#),
    (
        "item",
        r#"{"Id": "band", "Equip": "ring",
            "Traits": [{"Stat": "life", "Add": 10}, {"Stat": "guard", "Add": 5}, {"Stat": "pace", "Add": 1}]},
        {"Id": "salve", "Heal": 4}, {"Id": "elixir", "StatUp": {"life": 2}}, {"Id": "purse", "StatUp": {"gold": 200}}"#,
    ),
    ("character", r#"{"Id": "hero", "Stats": {}, "Actions": ["maul", "nick", "long", "short"]}"#),
    (
        "action",
        r#"{"Id": "maul", "Values": ["Formula=30", "RequiredPoint=2"]}, {"Id": "nick", "Values": ["Formula=2", "Pierce=1"]},
        {"Id": "long", "Values": ["State=stun", "StateTurns=9"]}, {"Id": "short", "Values": ["State=stun", "StateTurns=2"]}"#,
    ),
];
const BAND: usize = 0;
const SALVE: usize = 1;
const ELIXIR: usize = 2;
const PURSE: usize = 3;

fn in_the_wardrobe(test: impl FnOnce(&mut Rig)) {
    checked(with_rig(&WARDROBE, &["hero"], test));
}

/// The hero's health after each act.
fn health_after<const N: usize>(rig: &mut Rig, steps: [Act; N]) -> [(i64, i64); N] {
    steps.map(|step| (act(rig, step), health(rig, 0)).1)
}

#[test]
fn wearing_gear_again_gives_back_no_health_shield_or_point_that_was_spent() {
    in_the_wardrobe(|rig| {
        let steps = [give(BAND), skill(rig, "maul", 0), Act::Unequip(0), Act::UseItem(BAND)];
        assert_eq!(health_after(rig, steps), [(32, 32), (7, 32), (7, 22), (7, 32)]);
        assert_eq!([DEFENCE, POINT].map(|bind| rig.sheet(0).current(bind)), [0, 1]);
    });
}

#[test]
fn wearing_gear_again_gives_back_the_health_that_taking_it_off_cost() {
    in_the_wardrobe(|rig| {
        let steps = [give(BAND), skill(rig, "nick", 0), Act::Unequip(0), Act::UseItem(BAND)];
        assert_eq!(health_after(rig, steps), [(32, 32), (30, 32), (22, 22), (30, 32)]);
        let steps = [Act::Unequip(0), Act::RestoreHealth, Act::UseItem(BAND)];
        assert_eq!(health_after(rig, steps), [(22, 22), (22, 22), (32, 32)]);
    });
}

#[test]
fn changing_class_and_back_heals_nothing_but_a_bonus_still_adds_health() {
    in_the_wardrobe(|rig| {
        let (giant, own) = (Act::SetArchetype(Some(0)), Act::SetArchetype(None));
        let steps = [giant.clone(), skill(rig, "maul", 0), own, Act::AddBonus(0, fraction(2)), giant];
        assert_eq!(health_after(rig, steps), [(40, 40), (10, 40), (10, 22), (12, 24), (12, 42)]);
    });
}

#[test]
fn an_item_that_would_do_nothing_is_refused_and_kept() {
    in_the_wardrobe(|rig| {
        act(rig, Act::AddItem(SALVE, 2));
        act(rig, Act::AddItem(ELIXIR, 3));
        assert!(!act(rig, Act::UseItem(SALVE)));
        act(rig, skill(rig, "nick", 0));
        assert_eq!([SALVE, SALVE].map(|item| act(rig, Act::UseItem(item))), [true, false]);
        assert_eq!([ELIXIR; 3].map(|item| act(rig, Act::UseItem(item))), [true, true, false]);
        assert_eq!((health(rig, 0), [SALVE, ELIXIR].map(|item| rig.count(item))), ((25, 25), [1, 1]));
    });
}

#[test]
fn an_items_bonus_widens_a_limit_that_the_pack_has_not_stated() {
    in_the_wardrobe(|rig| {
        for step in [Act::AddItem(PURSE, 2), Act::UseItem(PURSE), Act::UseItem(PURSE)] {
            act(rig, step);
        }
        assert_eq!(shown(rig, "gold"), "400");
    });
}

#[test]
fn of_two_stuns_the_longer_lasts() {
    in_the_wardrobe(|rig| {
        let stunned = ["short", "long", "short"].map(|id| {
            act(rig, skill(rig, id, 0));
            rig.sheet(0).stunned_turns()
        });
        assert_eq!(stunned, [2, 9, 9]);
    });
}

#[test]
fn stats_engines_plain_actions_have_their_values_by_their_ids() {
    let files = [
        ("action", r#"{"Id": "physics/attack"}, {"Id": "physics/defence"}, {"Id": "physics/stun"}"#),
        (
            "character",
            r#"{"Id": "hero", "Health": 20, "Attack": 7, "Actions": ["physics/attack", "physics/defence", "physics/stun"]}"#,
        ),
    ];
    let warnings = checked(with_rig(&files, &["hero"], |rig| {
        for id in ["physics/defence", "physics/attack", "physics/stun"] {
            act(rig, skill(rig, id, 0));
        }
        assert_eq!((health(rig, 0), rig.sheet(0).stunned_turns()), ((17, 20), 2));
    }));
    assert_eq!(warnings, [""; 0]);
}
