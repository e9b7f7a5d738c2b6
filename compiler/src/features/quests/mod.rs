//! Quests, and the journal that lists them. A quest has a status, a stage and tags, each of which is a flag.

mod language;
#[cfg(test)]
mod tests;

use rpg64_assembler::code::Source;
use rpg64_language::diagnostics::Checked;
use rpg64_language::rules::File;

use super::bench::Prompt;
use super::forms::Wording;
use super::story::scenario::{FLAG_NUMBERS, Script};
use super::story::texts::TextId;
use super::{Constant, Feature, Witness, constants, rule_files};
use crate::pack::{Declaration, Entry, Json, Kind, kind};
pub use language::VOCABULARY;

pub const KINDS: &[Declaration] = &[QuestData::DECLARATION];
/// In the order of their numbers.
pub const STATUSES: [&str; 3] = ["NotStarted", "Progress", "End"];
const NO_FLAG: usize = 0xFFFF;

kind! {
    pub struct QuestData = "quest" {
        name "Name": Text, "A locale key, or the text itself" .on_demand();
        stages "StatusToDescription": Map(&Text), "What the journal says of each stage, by its number";
    }
}

pub fn status_flag(quest: &str) -> String {
    format!("the status of {quest}").to_lowercase()
}

/// The id, in lower case, of the quest whose status a flag holds.
pub fn quest_of_flag(flag: &str) -> Option<&str> {
    flag.strip_prefix(&status_flag(""))
}

fn stage_flag(quest: &str) -> String {
    format!("the stage of {quest}").to_lowercase()
}

fn tag_flag(quest: &str, tag: &str) -> String {
    format!("a tag of {quest}: {tag}").to_lowercase()
}

struct Quest {
    name: TextId,
    status_flag: usize,
    stage_flag: Option<usize>,
    /// Each with its number.
    stages: Vec<(i64, TextId)>,
    /// Each with its flag.
    tags: Vec<(i64, TextId)>,
}

impl Quest {
    fn read(
        entry: &Entry<QuestData>,
        status_flag: usize,
        script: &Script,
        wording: &mut Wording,
    ) -> Checked<Self> {
        let mut stages = Vec::new();
        for member in entry.item.stages().members()? {
            let number = Json::literal(&member.key, &member.key_at).whole_number(FLAG_NUMBERS)?;
            stages.push((number, wording.texts.translated(&member.value, wording.context)?));
        }
        stages.sort();
        let start = tag_flag(&entry.id, "");
        let flags = script.flags.iter().zip(0..);
        let mut named = Vec::from_iter(
            flags.filter_map(|(flag, number)| Some((flag.name.strip_prefix(&start)?, number))),
        );
        named.sort();
        let name_key = entry.item.name().filled().map_or(Ok(entry.id.as_str()), Json::text)?;
        let mut tags = Vec::new();
        for (tag, flag) in named {
            let words = wording.context.catalogue.text(&format!("{name_key}/tag/{tag}"));
            let words = words.map_or((tag.to_owned(), entry.item.at.clone()), |text| {
                (text.text().to_owned(), text.clone())
            });
            tags.push((flag, wording.texts.plain(words, wording.context)?));
        }
        let stage_flag = script.flag_called(&stage_flag(&entry.id));
        Ok(Self { name: wording.name(entry.item.name())?, status_flag, stage_flag, stages, tags })
    }
}

pub struct Journal {
    quests: usize,
    entries: usize,
    tables: Source,
}

impl Journal {
    /// `None` unless the script gives some quest a status.
    pub fn read(script: &Script, wording: &mut Wording) -> Checked<Option<Self>> {
        let mut quests = Vec::new();
        for entry in wording.context.catalogue.all::<QuestData>() {
            if let Some(flag) = script.flag_called(&status_flag(&entry.id)) {
                quests.push(Quest::read(&entry, flag, script, wording)?);
            }
        }
        if quests.is_empty() {
            return Ok(None);
        }
        let mut tables = wording.source("the quests", "journal", &["title", "active", "ended", "empty"])?;
        let (mut entries, mut bounds) = (Vec::<(i64, TextId)>::new(), [const { Vec::new() }; 3]);
        for quest in &quests {
            for (column, rows) in bounds.iter_mut().zip([&quest.stages[..], &quest.tags, &[]]) {
                column.push(entries.len());
                entries.extend(rows);
            }
        }
        for (table, column) in ["quest_first_stage", "quest_first_tag", "quest_end"].into_iter().zip(bounds) {
            tables.split_table(table, column);
        }
        tables
            .split_table("quest_name", quests.iter().map(|quest| quest.name))
            .split_table("quest_status_flag", quests.iter().map(|quest| quest.status_flag))
            .split_table("quest_stage_flag", quests.iter().map(|quest| quest.stage_flag.unwrap_or(NO_FLAG)))
            .split_table("quest_entry_key", entries.iter().map(|(key, _)| key & 0xFFFF))
            .split_table("quest_entry_words", entries.iter().map(|(_, words)| *words));
        Ok(Some(Self { quests: quests.len(), entries: entries.len(), tables }))
    }
}

impl Feature for Journal {
    fn rule_files(&self) -> Vec<File<'static>> {
        rule_files!["journal.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        constants([("QUESTS", self.quests), ("QUEST_ENTRIES", self.entries.max(1))])
    }

    fn sources(&self) -> Vec<Source> {
        vec![self.tables.clone()]
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(JournalReader))
    }
}

struct JournalReader;

impl Witness for JournalReader {
    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        prompt.is_in("journal_show").then_some(b' ')
    }
}
