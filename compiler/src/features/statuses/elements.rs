//! Elements, which skills name, and which characters may be weak to, resist, or be immune to.

use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::{Checked, Diagnostic, did_you_mean};
use rpg64_language::rules::File;

use super::{MAX_LISTED, Susceptible};
use crate::features::stats::book::{Book, Person, Skill};
use crate::features::stats::kinds::{ActionData, AnyStatus};
use crate::features::{Constant, Feature, constants, rule_files};
use crate::pack::{Catalogue, Field, Json, View};

const MAX_ELEMENTS: usize = 8;

pub struct Elements(Source);

/// Whether any action of the packs has this element, whether or not the game has that action.
fn is_named_anywhere(element: &str, catalogue: &Catalogue) -> bool {
    let wanted = format!("element={element}");
    catalogue.all::<ActionData>().any(|entry| {
        let values = entry.item.values().list(usize::MAX).unwrap_or_default();
        values
            .iter()
            .any(|value| value.text().is_ok_and(|text| text.replace(' ', "").to_lowercase() == wanted))
    })
}

/// In halves: how much of a skill's amount that person takes.
pub fn element_halves(skill: &Skill, person: &Person) -> i64 {
    let name = |written: &Json| written.text().unwrap_or_default().trim().to_lowercase();
    let Some((element, item)) = skill.extras.element.as_ref().zip(person.item.as_ref()) else { return 2 };
    let item = Susceptible::of(item);
    let has_it = |list: &Field| {
        list.list(MAX_LISTED).unwrap_or_default().iter().any(|other| name(other) == name(element))
    };
    [(item.immune(), 0), (item.weak(), 4), (item.resists(), 1)]
        .iter()
        .find(|(list, _)| has_it(list))
        .map_or(2, |(_, halves)| *halves)
}

impl Elements {
    /// `None` unless some character of the game minds some skill's element.
    pub fn read(book: &Book, catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Option<Self>> {
        let mut names = Vec::<String>::new();
        let mut of_skills = Vec::new();
        for written in book.skills.iter().map(|skill| skill.extras.element.as_ref()) {
            let Some(written) = written else {
                of_skills.push(0);
                continue;
            };
            let name = written.text()?.trim().to_lowercase();
            let place = names.iter().position(|known| *known == name).unwrap_or(names.len());
            if place == MAX_ELEMENTS {
                return Err(written.at.error(format!("a game may have {MAX_ELEMENTS} elements at most")));
            }
            names.extend((place == names.len()).then_some(name));
            of_skills.push(1_usize << place);
        }
        let mut bits = |list: Field| -> Checked<usize> {
            let mut bits = 0;
            for written in list.list(MAX_LISTED)? {
                let name = written.text()?.trim().to_lowercase();
                if let Some(place) = names.iter().position(|known| *known == name) {
                    bits |= 1 << place;
                } else if !is_named_anywhere(&name, catalogue)
                    && (list.name != "Immune" || catalogue.get::<AnyStatus>(&name).is_none())
                {
                    let hint = did_you_mean(&name, &names);
                    warnings.push(written.at.warning(format!("no skill has the element `{name}`{hint}")));
                }
            }
            Ok(bits)
        };
        let mut of_person = |person: &Person| -> Checked<[usize; 3]> {
            let Some(item) = person.item.as_ref().map(|item| Susceptible::of(item)) else {
                return Ok([0; 3]);
            };
            Ok([bits(item.weak())?, bits(item.resists())?, bits(item.immune())?])
        };
        let people = book.people.iter().map(&mut of_person).collect::<Checked<Vec<_>>>()?;
        let mut tables = Source::named("the elements");
        tables.segment("RODATA").byte_table("skill_element", of_skills);
        for (column, table) in ["person_weak", "person_resists", "person_is_proof"].into_iter().enumerate() {
            tables.byte_table(table, people.iter().map(|row| row[column]));
        }
        Ok(people.as_flattened().iter().any(|bits| *bits != 0).then_some(Self(tables)))
    }
}

impl Feature for Elements {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["elements.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        constants([("HAS_ELEMENTS", 1)])
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.0.clone()]
    }
}
