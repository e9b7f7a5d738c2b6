//! The part that each character plays in a crawl, and what it needs for that.

use num_rational::BigRational;
use rpg64_language::diagnostics::Diagnostic;

use super::floors::Floor;
use super::minds::Mind;
use crate::features::stats::book::{Act, Book, HEALTH, POINT, Person};
use crate::features::story::scenario::{Command, Script, Who};

/// The runtime counts the actions of a turn in a byte.
const MAX_POINTS: i64 = 255;

/// A character that scenarios only name has none of these. One may be both a companion and a monster.
#[derive(Clone, Copy)]
pub struct Role {
    pub is_hero: bool,
    pub is_companion: bool,
    pub is_monster: bool,
}

impl Role {
    /// One for each of the book's people.
    pub(super) fn of_all(book: &Book, floors: &[Floor], script: &Script) -> Vec<Self> {
        let placed = Vec::from_iter(floors.iter().flat_map(Floor::tiles).filter_map(|tile| tile.occupant()));
        let role = |person: usize| Self {
            is_hero: person == 0,
            is_companion: person > 0 && script.lets_join(person),
            is_monster: person > 0 && placed.contains(&person),
        };
        (0..book.people.len()).map(role).collect()
    }

    pub fn is_on_the_map(self) -> bool {
        self.is_hero || self.is_companion || self.is_monster
    }
}

/// One whom nothing else gives any health takes it from the stat that binds health.
pub(super) fn provide_health(
    book: &mut Book,
    roles: &[Role],
    script: &Script,
    warnings: &mut Vec<Diagnostic>,
) {
    for (number, (person, role)) in book.people.iter_mut().zip(roles).enumerate() {
        let has_class = person.archetype.is_some() || gets_a_class(number, *role, script);
        if person.numbers[HEALTH] > 0 || !role.is_on_the_map() {
            continue;
        } else if book.binds[HEALTH].is_some() {
            person.from_sheet[HEALTH] |= !has_class;
            continue;
        }
        let outcome = if role.is_monster { "the first hit kills it" } else { "it is dead from the start" };
        let message = format!("`{}` has no `Health`, and no stat binds health, so {outcome}", person.id);
        warnings.push(
            person.item.as_ref().map_or(Diagnostic::warning(&message), |item| item.at.warning(&message)),
        );
    }
}

fn gets_a_class(person: usize, role: Role, script: &Script) -> bool {
    script.steps.iter().any(|step| match step.command {
        Command::Act(Who::Person(who), Act::SetArchetype(Some(_))) => who == person,
        Command::Act(Who::Party, Act::SetArchetype(Some(_))) => role.is_hero || role.is_companion,
        _ => false,
    })
}

/// Everyone has an action in a turn, and nobody more than the runtime can count.
pub(super) fn limit_points(book: &mut Book, warnings: &mut Vec<Diagnostic>) {
    for person in &mut book.people {
        let written = person.item.as_ref().and_then(|item| item.point().get());
        if let Some(written) = written.filter(|_| person.numbers[POINT] > MAX_POINTS) {
            warnings.push(written.at.warning(format!("a turn has {MAX_POINTS} actions at most")));
        }
        person.numbers[POINT] = person.numbers[POINT].clamp(1, MAX_POINTS);
    }
    if let Some(stat) = book.binds[POINT] {
        let (max, most) = (&mut book.stats[stat].max, BigRational::from_integer(MAX_POINTS.into()));
        *max = Some(max.take().map_or(most.clone(), |max| max.min(most)));
    }
}

/// Warns of the skills, and their keys, that nobody on the map has a use for.
pub(super) fn warn_of_idle_skills(book: &Book, minds: &[Mind], warnings: &mut Vec<Diagnostic>) {
    let learnt = book.archetypes.iter().flat_map(|archetype| &archetype.learnings).map(|(skill, _)| skill);
    let of_the_hero = Vec::from_iter(book.people[0].skills.iter().chain(learnt).copied());
    for (Person { id, item, skills, .. }, mind) in book.people.iter().zip(minds) {
        let (Some(item), Some(first)) = (item, skills.first().filter(|_| mind.role.is_monster)) else {
            continue;
        };
        if let Some(actions) = item.actions().get().filter(|_| skills.len() > 1 && !mind.role.is_companion) {
            let first = &book.skills[*first].id;
            warnings.push(
                actions.at.warning(format!("a monster uses only the first of its `Actions`, `{first}`")),
            );
        }
        let skill = &book.skills[*first];
        if let Some(at) =
            skill.range_at.as_ref().filter(|_| skill.range != mind.range && !of_the_hero.contains(first))
        {
            let range = mind.range;
            warnings.push(
                at.warning(format!("`Range` has no effect: `{id}` attacks from its own `Range`, {range}")),
            );
        }
    }
    let points = book.people[0].numbers[POINT];
    for skill in of_the_hero.into_iter().map(|skill| &book.skills[skill]) {
        if book.binds[POINT].is_none() && skill.points > points {
            let message =
                format!("the hero cannot use this: it takes {} points, of {points} in a turn", skill.points);
            warnings.push(skill.item.at.warning(message));
        }
    }
}
