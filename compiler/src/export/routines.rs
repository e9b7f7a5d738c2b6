//! The routines of an exported library. Their names and numbers are public, so new ones go at the end.

use std::ops::Range;

use crate::features::stats::book::{BINDS, Book};

/// The first argument comes in A and the second in X, where any but a number may also be `NONE`.
#[derive(Clone, Copy, PartialEq)]
pub enum Argument {
    /// Fills both A and X.
    Word(&'static str),
    Byte(&'static str),
    SignedByte(&'static str),
    Dice,
    Character,
    Archetype,
    Stat,
    Bind,
    Item,
    Slot,
    Skill,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Gives {
    /// Only whether it was carried out.
    Success,
    Signed,
    Unsigned,
    Long,
}

pub struct Routine {
    pub name: &'static str,
    pub arguments: &'static [Argument],
    pub gives: Gives,
    pub about: &'static str,
}

const fn routine(
    name: &'static str,
    arguments: &'static [Argument],
    gives: Gives,
    about: &'static str,
) -> Routine {
    Routine { name, arguments, gives, about }
}

use Argument::{Archetype, Bind, Byte, Character, Dice, Item, SignedByte, Skill, Slot, Stat, Word};
use Gives::{Long, Signed, Success, Unsigned};

#[rustfmt::skip]
pub const ROUTINES: [Routine; 29] = [
    routine("reset", &[Word("seed")], Success, "Seeds the dice, starts everyone afresh and selects character 0; call it first"),
    routine("select", &[Character], Success, "Chooses whom the other routines are about"),
    routine("join", &[], Success, "Joins the party, whose members learn skills and pay from pools; refused for a member"),
    routine("set_archetype", &[Archetype], Success, "Changes the class; 0 is that of the character's file"),
    routine("add_exp", &[Word("exp")], Success, "Adds exp, and any levels that it brings"),
    routine("add_bonus", &[Stat, SignedByte("points")], Success, "Adds to a stat's permanent bonus"),
    routine("restore", &[], Success, "Refills every pool, and the health of the living"),
    routine("refill", &[Bind], Success, "Sets health, attack, defence or points to the maximum"),
    routine("set_health", &[Word("health")], Success, "Sets health, to the maximum at most"),
    routine("set_stun", &[Byte("turns")], Success, "Sets the turns of stun that are left"),
    routine("add_item", &[Item, Byte("count")], Success, "Puts items in the party's bag"),
    routine("remove_item", &[Item, Byte("count")], Success, "Takes items from the bag; refused if there are too few"),
    routine("use_item", &[Item], Success, "Uses up or puts on an item from the bag; refused if nothing happens"),
    routine("equip", &[Item, Slot], Success, "Puts on an item from the bag; the slot may be RPG_NONE for any that fits"),
    routine("unequip", &[Slot], Success, "Returns what is in a slot to the bag"),
    routine("use_skill", &[Skill, Character], Success, "Uses a skill on a target, or with RPG_NONE on its user; refused if it costs too much"),
    routine("roll", &[Dice, Byte("faces")], Unsigned, "The sum of dice"),
    routine("stat", &[Stat], Signed, "A stat, rounded as on the sheet"),
    routine("pool", &[Stat], Signed, "What is left of a pool"),
    routine("current", &[Bind], Signed, "Present health, attack, defence or points"),
    routine("maximum", &[Bind], Signed, "Full health, attack, defence or points"),
    routine("level", &[], Signed, "The level"),
    routine("exp", &[], Long, "The exp in all"),
    routine("next_exp", &[], Long, "The exp that the next level takes; refused at the last"),
    routine("archetype", &[], Signed, "The class, or 0"),
    routine("stun", &[], Signed, "The turns of stun that are left"),
    routine("count", &[Item], Unsigned, "How many of an item the bag holds"),
    routine("worn", &[Slot], Signed, "The item in a slot, or 0"),
    routine("knows", &[Skill], Signed, "1 if the character has the skill, else 0"),
];

impl Argument {
    pub fn name(self) -> &'static str {
        match self {
            Word(name) | Byte(name) | SignedByte(name) => name,
            Dice => "dice",
            Character => "character",
            Archetype => "archetype",
            Stat => "stat",
            Bind => "bind",
            Item => "item",
            Slot => "slot",
            Skill => "skill",
        }
    }

    /// Those that its register may hold.
    pub fn values(self, book: &Book) -> Range<usize> {
        match self {
            Word(_) | Byte(_) | SignedByte(_) => 0..0x100,
            Dice => 1..0x100,
            Character => 0..book.people.len(),
            Archetype => 0..book.archetypes.len() + 1,
            Stat => 0..book.stats.len(),
            Bind => 0..BINDS,
            Item => 1..book.items.len() + 1,
            Slot => 0..book.slots.len(),
            Skill => 0..book.skills.len(),
        }
    }
}

impl Routine {
    /// What A and X may hold. One that it does not read may hold anything.
    pub fn values(&self, book: &Book) -> [Range<usize>; 2] {
        [0, 1].map(|place| self.arguments.get(place).map_or(0..0x100, |argument| argument.values(book)))
    }

    /// Such as `A = item, X = slot`.
    pub fn registers(&self) -> String {
        let each = self.arguments.iter().zip(["A", "X"]).map(|(argument, register)| match argument {
            Word(name) => format!("A/X = {name}"),
            _ => format!("{register} = {}", argument.name()),
        });
        Vec::from_iter(each).join(", ")
    }
}
