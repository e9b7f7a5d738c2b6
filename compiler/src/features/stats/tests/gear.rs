//! The bag, slots, and who may wear what.

use pretty_assertions::assert_eq;

use super::{act, give, health, with_rig};
use crate::features::stats::book::{Act, MAX_COUNT};
use crate::features::stats::{Rig, fraction};
use crate::tests::support::checked;

const JEWELLER: [(&str, &str); 5] = [
    ("stat", r#"{"Id": "life", "Default": 20, "Binds": "health", "BonusMin": -3, "BonusMax": 3}"#),
    ("archetype", r#"{"Id": "thief"}, {"Id": "priest"}, {"Id": "king"}"#),
    (
        "equip_slot",
        r#"{"Id": "head", "Order": 1}, {"Id": "left", "Order": 2, "Accepts": ["ring"]},
        {"Id": "right", "Order": 3, "Accepts": ["ring"]}"#,
    ),
    (
        "item",
        r#"{"Id": "tin", "Equip": "ring"}, {"Id": "gold", "Equip": "ring", "Traits": [{"Stat": "life", "Add": 1}]},
        {"Id": "mitre", "Equip": "head", "Archetypes": ["priest", "king"]}, {"Id": "pebble"},
        {"Id": "poison", "StatUp": {"life": -2}}, {"Id": "feast", "StatUp": {"life": 3}, "Heal": 1}"#,
    ),
    ("character", r#"{"Id": "hero", "Health": 7}"#),
];
const TIN: usize = 0;
const GOLD: usize = 1;
const MITRE: usize = 2;
const PEBBLE: usize = 3;
const POISON: usize = 4;
const FEAST: usize = 5;
const HEAD: usize = 0;
const LEFT: usize = 1;
const RIGHT: usize = 2;

fn at_the_jeweller(test: impl FnOnce(&mut Rig)) {
    checked(with_rig(&JEWELLER, &["hero"], test));
}

fn give_into(item: usize, slot: usize) -> Act {
    Act::Equip { item, slot: Some(slot), give: true }
}

#[test]
fn gear_takes_the_first_empty_slot_that_accepts_it_and_else_the_first() {
    at_the_jeweller(|rig| {
        let worn = [TIN, TIN, GOLD].map(|item| {
            assert!(act(rig, give(item)));
            rig.sheet(0).gear()
        });
        assert_eq!(
            worn,
            [[None, Some(TIN), None], [None, Some(TIN), Some(TIN)], [None, Some(GOLD), Some(TIN)]]
        );
        assert_eq!([TIN, GOLD].map(|item| rig.count(item)), [1, 0]);
    });
}

#[test]
fn a_slot_that_is_asked_for_is_taken_if_it_accepts_the_item() {
    at_the_jeweller(|rig| {
        assert!(act(rig, give_into(TIN, RIGHT)) && act(rig, give_into(GOLD, RIGHT)));
        assert!(!act(rig, give_into(TIN, HEAD)) && !act(rig, give(PEBBLE)));
        assert_eq!(rig.sheet(0).gear(), [None, None, Some(GOLD)]);
    });
}

#[test]
fn archetypes_are_checked_only_when_gear_is_put_on() {
    at_the_jeweller(|rig| {
        let is_put_on = [None, Some(0), Some(1), Some(2)].map(|class| {
            act(rig, Act::SetArchetype(class));
            act(rig, give(MITRE))
        });
        assert_eq!(is_put_on, [false, false, true, true]);
        act(rig, Act::SetArchetype(Some(0)));
        assert_eq!(rig.sheet(0).worn(HEAD), Some(MITRE));
    });
}

#[test]
fn gear_comes_from_the_bag_and_goes_back_to_it() {
    at_the_jeweller(|rig| {
        assert!(!act(rig, Act::UseItem(TIN)));
        act(rig, Act::AddItem(TIN, 1));
        assert!(act(rig, Act::UseItem(TIN)));
        assert_eq!(rig.count(TIN), 0);
        act(rig, Act::Unequip(LEFT));
        act(rig, Act::Unequip(LEFT));
        assert_eq!(rig.count(TIN), 1);
        assert_eq!(rig.bench.state().variable("bag").entry(0).get(), 0, "an empty slot gives nothing");
    });
}

#[test]
fn items_are_removed_only_if_there_are_enough() {
    at_the_jeweller(|rig| {
        act(rig, Act::AddItem(PEBBLE, 300));
        let steps =
            [301, 45, 256, 255, 1].map(|count| (act(rig, Act::RemoveItem(PEBBLE, count)), rig.count(PEBBLE)));
        assert_eq!(steps, [(false, 300), (true, 255), (false, 255), (true, 0), (false, 0)]);
        act(rig, Act::AddItem(PEBBLE, MAX_COUNT));
        checked(rig.reset());
        assert_eq!(rig.count(PEBBLE), 0);
    });
}

#[test]
fn a_class_a_bonus_or_gear_with_traits_replaces_the_numbers_of_the_file() {
    let changes = [
        (give(TIN), 7),
        (give_into(GOLD, RIGHT), 21),
        (Act::AddBonus(0, fraction(-1)), 19),
        (Act::SetArchetype(Some(0)), 20),
    ];
    for (change, maximum) in changes {
        at_the_jeweller(|rig| {
            act(rig, change);
            assert_eq!(health(rig, 0), (maximum, maximum));
        });
    }
}

#[test]
fn a_tonic_works_until_its_bonus_is_at_a_limit_and_only_from_the_bag() {
    at_the_jeweller(|rig| {
        assert!(!act(rig, Act::UseItem(POISON)));
        act(rig, Act::AddItem(POISON, 3));
        act(rig, Act::AddItem(FEAST, 3));
        let steps = [POISON, POISON, POISON, FEAST, FEAST, FEAST]
            .map(|item| (act(rig, Act::UseItem(item)), health(rig, 0).1));
        // With its bonus back at 0, the hero has the health of its file again.
        assert_eq!(steps, [(true, 18), (true, 17), (false, 17), (true, 7), (true, 23), (false, 23)]);
    });
}
