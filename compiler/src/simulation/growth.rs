//! Each stat at each level, worked out by the compiled code.

use rpg64_language::diagnostics::Checked;
use serde::{Serialize, Serializer};

use crate::features::stats::book::Book;
use crate::features::stats::kinds::ArchetypeData;
use crate::features::stats::{Engine, Rig};
use crate::pack::{Json, Source};

#[derive(Serialize)]
pub struct Growth {
    pub class: Option<String>,
    /// Each stat's id, and its values from level 1 on. Every class has the same stats, in the same order.
    #[serde(serialize_with = "as_object")]
    pub stats: Vec<(String, Vec<i64>)>,
}

fn as_object<S: Serializer>(stats: &[(String, Vec<i64>)], serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_map(stats.iter().map(|(id, values)| (id, values)))
}

/// For `hero` with no gear, in each class, or with none if the packs have none.
pub fn of_each_class(hero: &Json, source: &mut Source) -> Checked<Vec<Growth>> {
    let mut book = Book::read(source)?;
    book.person(hero.text()?, &hero.at, source)?;
    let engine = Engine::compile(book, source.warnings)?;
    let book = &engine.book;
    let defined = Vec::from_iter((0..book.stats.len()).filter(|stat| book.stats[*stat].item.is_some()));
    let of_class = |rig: &mut Rig, archetype: Option<usize>| {
        let mut stats = Vec::from_iter(defined.iter().map(|stat| (book.stats[*stat].id.clone(), Vec::new())));
        for level in 1..=book.max_level(archetype).max(1) {
            rig.compute_sheet(archetype, level)?;
            for (stat, (_, values)) in defined.iter().zip(&mut stats) {
                values.push(rig.amount("stat_rounded", *stat)?);
            }
        }
        let class = archetype.map(|archetype| source.catalogue.at::<ArchetypeData>(archetype).id.clone());
        Ok(Growth { class, stats })
    };
    let classes =
        book.archetype_choices().filter(|archetype| archetype.is_some() || book.archetypes.is_empty());
    engine.with_rig(|rig| classes.filter(|_| !defined.is_empty()).map(|class| of_class(rig, class)).collect())
}
