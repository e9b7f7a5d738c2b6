//! Cases with numbers worked out from the manual. Each number is read from the compiled code.

mod acts;
mod gear;
mod party;
mod sheets;

use super::book::{Act, Book, HEALTH};
use super::{Engine, Rig};
use crate::pack::Source;
use crate::tests::support::{catalogue, checked};
use rpg64_language::diagnostics::{Checked, Location};

/// Runs `test` on the engine for these files and people. Gives the warnings.
fn with_rig(files: &[(&str, &str)], people: &[&str], test: impl FnOnce(&mut Rig)) -> Checked<Vec<String>> {
    let mut warnings = Vec::new();
    let catalogue = catalogue(files, "en", &mut warnings)?;
    let mut source = Source { catalogue: &catalogue, warnings: &mut warnings };
    let mut book = Book::read(&mut source)?;
    for id in people {
        book.person(id, &Location::whole("test", *id), &mut source)?;
    }
    Engine::compile(book, &mut warnings)?.with_rig(|rig| {
        test(rig);
        Ok(())
    })?;
    Ok(warnings.into_iter().map(|warning| warning.message).collect())
}

/// The selected character's stats, each with its bonus part if it has one.
fn shown(rig: &mut Rig, ids: &str) -> String {
    let show = |id| {
        let stat = rig.engine.book.stat(id).unwrap();
        let [value, gain] = ["stat_rounded", "stat_gain"].map(|routine| checked(rig.amount(routine, stat)));
        if gain == 0 { value.to_string() } else { format!("{value}({gain:+})") }
    };
    Vec::from_iter(ids.split(' ').map(show)).join(" ")
}

/// Of the player.
fn act(rig: &mut Rig, act: Act) -> bool {
    checked(rig.act(0, &act))
}

fn give(item: usize) -> Act {
    Act::Equip { item, slot: None, give: true }
}

fn skill(rig: &Rig, id: &str, target: usize) -> Act {
    let skill = rig.engine.book.skills.iter().position(|skill| skill.id == id).unwrap();
    Act::UseSkill { skill, target: Some(target) }
}

fn known_skills(rig: &Rig, who: usize) -> String {
    let skills = rig.sheet(who).skills().into_iter();
    Vec::from_iter(skills.map(|skill| rig.engine.book.skills[skill].id.as_str())).join(" ")
}

/// What is left, and the maximum.
fn health(rig: &Rig, who: usize) -> (i64, i64) {
    (rig.sheet(who).current(HEALTH), rig.sheet(who).maximum(HEALTH))
}
