//! Gathers what every feature declares into the one model that packs are read by.

use std::sync::LazyLock;

use crate::assets::kinds::GlyphData;
use crate::features::dungeon::kinds::{CombatData, FloorData};
use crate::features::menu::kinds::GameData;
use crate::features::stats::kinds::CharacterData;
use crate::features::story::kinds::{MetatileData, TileData};
use crate::pack::{Kind, Model};
use crate::{assets, features};

/// Faults and the schema start with these, from the whole game to its smallest part. No kind needs to be listed.
const LEADING: [&str; 7] = [
    GameData::NAME,
    CharacterData::NAME,
    CombatData::NAME,
    FloorData::NAME,
    MetatileData::NAME,
    TileData::NAME,
    GlyphData::NAME,
];

pub static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let declarations = [&[assets::kinds::KINDS], features::KINDS].concat().concat();
    Model::new(&declarations, &LEADING)
});

#[cfg(test)]
mod tests {
    use rpg64_language::diagnostics::Diagnostic;

    use super::MODEL;
    use crate::pack::Catalogue;

    #[test]
    fn the_model_has_every_key_and_takes_every_value_of_the_built_in_packs() {
        for pack in rpg64_rulepacks::names() {
            let mut found = Vec::new();
            let catalogue = Catalogue::load(&MODEL, &[pack.into()], "en", &[], |_| None, &mut found).unwrap();
            found.extend(catalogue.reviewed(true).1);
            assert_eq!(String::from_iter(found.iter().map(Diagnostic::render)), "", "{pack}");
        }
    }
}
