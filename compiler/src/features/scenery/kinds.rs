//! What packs and scenarios say of scenery, besides the art itself.

use crate::features::stats::kinds::CharacterData;
use crate::features::story::scenario::{Manner, Meaning, Verb, Vocabulary};
use crate::pack::{Declaration, Kind, kind};

pub const KINDS: &[Declaration] = &[Pictured::DECLARATION];

kind! {
    pub struct Pictured: CharacterData {
        picture "Picture": Text, "How it looks in a battle: the id of a `foe_art`, or of a built-in one" .on_demand();
    }
}

/// The commands `portrait` and `picture` are short for these.
pub const PORTRAIT: &str = "show.portrait";
pub const PICTURE: &str = "show.picture";

pub const VOCABULARY: Vocabulary = Vocabulary {
    verbs: &[
        Verb { name: PORTRAIT, meaning: Meaning::Errand(&["id"], Manner::TurnsThePage) },
        Verb { name: PICTURE, meaning: Meaning::Errand(&["id"], Manner::Waits) },
    ],
    terms: None,
};
