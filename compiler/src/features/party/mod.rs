//! The party as a whole: its order, reviving it, raising its level, and naming its hero.

mod christening;

use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::File;

use super::forms::Wording;
use super::naming::Naming;
use super::story::scenario::{ErrandPlan, Manner, Meaning, Script, Verb, Vocabulary, values};
use super::{Feature, rule_files};
pub use christening::Christening;

pub const NAME: &str = "party.name";
/// The verbs that need this feature.
pub const VERBS: [&str; 4] = [NAME, ORDER, REVIVE, LEVEL];
const ORDER: &str = "party.order";
const REVIVE: &str = "party.revive";
const LEVEL: &str = "stat.level";

pub const VOCABULARY: Vocabulary = Vocabulary {
    verbs: &[
        Verb { name: NAME, meaning: Meaning::Errand(&[], Manner::Waits) },
        Verb { name: ORDER, meaning: Meaning::Errand(&[], Manner::Waits) },
        Verb { name: REVIVE, meaning: Meaning::Errand(&[], Manner::Silent) },
        Verb { name: LEVEL, meaning: Meaning::Errand(&["value"], Manner::Silent) },
    ],
    terms: None,
};

pub struct Party(Source);

impl Party {
    pub fn read(script: &mut Script, wording: &mut Wording) -> Checked<Self> {
        for verb in [NAME, ORDER, REVIVE] {
            script.plan_errands(verb, |_, _| Ok(Some(ErrandPlan::default())))?;
        }
        script.plan_errands(LEVEL, |errand, _| {
            let level = values::whole_number(errand.required("value")?, 1..=255)?;
            Ok(Some(ErrandPlan::of_bytes([level as usize])))
        })?;
        wording
            .source("the party's words", "party", &["first", "care", "whom", "cannot_pay", "needless"])
            .map(Self)
    }
}

impl Feature for Party {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["party.rules", "care.rules"]
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.0.clone()]
    }

    fn name_state(&self, naming: &mut Naming) {
        naming.path("party_rank").index = Some("Creature");
    }
}
