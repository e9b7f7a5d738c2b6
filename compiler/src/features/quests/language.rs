//! The actions and the terms of quests. Each is short for setting or reading a flag that no author can name.

use rpg64_language::diagnostics::Checked;
use rpg64_language::formula::{Expr, Operator};

use super::{QuestData, STATUSES, stage_flag, status_flag, tag_flag};
use crate::features::story::scenario::{
    Command, FLAG_NUMBERS, Meaning, Probe, Reader, Terms, Unread, Verb, Vocabulary, Words, values,
};
use crate::pack::{Catalogue, Entry, Json};

pub const VOCABULARY: Vocabulary = Vocabulary {
    verbs: &[
        Verb { name: "quest.set_status", meaning: Meaning::Command(set_status) },
        Verb { name: "quest.set_data_status", meaning: Meaning::Command(set_stage) },
        Verb { name: "quest.add_tag", meaning: Meaning::Command(|reader, parts| set_tag(reader, parts, 1)) },
        Verb {
            name: "quest.remove_tag",
            meaning: Meaning::Command(|reader, parts| set_tag(reader, parts, 0)),
        },
        Verb { name: "quest.send_notification", meaning: Meaning::Command(notify) },
    ],
    terms: Some(Terms { length: term_length, read: read_term }),
};

const MEMBERS: [&str; 5] = ["status", "datastatus", "isactive", "hastag", "nothastag"];

/// `None` comes with a warning, and the line is then skipped.
fn quest_of(reader: &mut Reader, parts: &mut Unread) -> Checked<Option<Entry<QuestData>>> {
    let (id, catalogue) = (parts.required(&["quest_id", "id", "quest"])?, reader.source.catalogue);
    let place = catalogue.position::<QuestData>(id.text()?, &id.at).map_err(|unknown| {
        parts.skip_all();
        reader.source.warnings.push(unknown.into_warning("this line is skipped"));
    });
    Ok(place.ok().map(|place| catalogue.at(place)))
}

fn set(reader: &mut Reader, flag: &str, value: i64, parts: &Unread) -> Checked<Command> {
    Ok(Command::SetFlag(reader.flag_with_value(&Json::literal(flag, &parts.line.at), value)?, value))
}

fn set_status(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let Some(quest) = quest_of(reader, parts)? else { return Ok(Command::Nothing) };
    let written = parts.required(&["status"])?;
    match written.one_of("status", &["0", "1", "2"]).or_else(|_| written.one_of("status", &STATUSES)) {
        Ok(status) => set(reader, &status_flag(&quest.id), status as i64, parts),
        Err(_) => {
            reader.warn(&written.at, "this line is skipped: a status is `NotStarted`, `Progress` or `End`");
            Ok(Command::Nothing)
        }
    }
}

fn set_stage(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let Some(quest) = quest_of(reader, parts)? else { return Ok(Command::Nothing) };
    let (written, flag) = (parts.required(&["level"])?, stage_flag(&quest.id));
    if values::looks_like_number(written.text()?) {
        return set(reader, &flag, values::whole_number(written, FLAG_NUMBERS)?, parts);
    }
    let flag = reader.flag_with_value(&Json::literal(&flag, &written.at), 0)?;
    reader.reckon_flag(flag, written)
}

fn set_tag(reader: &mut Reader, parts: &mut Unread, value: i64) -> Checked<Command> {
    let Some(quest) = quest_of(reader, parts)? else { return Ok(Command::Nothing) };
    let tag = parts.required(&["tag"])?;
    set(reader, &tag_flag(&quest.id, tag.text()?), value, parts)
}

fn notify(reader: &mut Reader, parts: &mut Unread) -> Checked<Command> {
    let Some(quest) = quest_of(reader, parts)? else { return Ok(Command::Nothing) };
    let catalogue = reader.source.catalogue;
    let name = quest.item.name().filled().map_or(Ok(quest.id.as_str()), Json::text)?;
    let name = catalogue.text(name).map_or(name, |text| text.text());
    let text = format!("{} - {name}", catalogue.interface_text("journal/new").text());
    Ok(Command::Say { words: Words::plain(&text, &parts.line.at), waits: false })
}

/// The quest, the place in `MEMBERS` and the length of what a text starts with, without any brackets.
fn split_term<'t>(catalogue: &Catalogue, text: &'t str) -> Option<(&'t str, usize, usize)> {
    let length =
        text.find(|sign: char| !sign.is_alphanumeric() && !"_./:".contains(sign)).unwrap_or(text.len());
    let (quest, member) = text[..length].rsplit_once('.')?;
    catalogue.get::<QuestData>(quest)?;
    Some((quest, MEMBERS.iter().position(|known| known.eq_ignore_ascii_case(member))?, length))
}

fn term_length(catalogue: &Catalogue, text: &str) -> Option<usize> {
    let (_, member, length) = split_term(catalogue, text)?;
    if MEMBERS[member].ends_with("tag") { Some(text.find(')')? + 1) } else { Some(length) }
}

fn read_term(reader: &mut Reader, term: &Json, probes: &mut Vec<Probe>) -> Checked<Expr> {
    let text = term.text()?;
    let (quest, member, length) =
        split_term(reader.source.catalogue, text).ok_or_else(|| term.at.error("no quest's"))?;
    let tag = text[length..].trim_matches(|sign: char| "()\"'“”‘’ ".contains(sign));
    let (flag, wanted) = match MEMBERS[member] {
        "status" => (status_flag(quest), None),
        "datastatus" => (stage_flag(quest), None),
        "isactive" => (status_flag(quest), Some(1)),
        "hastag" => (tag_flag(quest, tag), Some(1)),
        _ => (tag_flag(quest, tag), Some(0)),
    };
    let value = Probe::Flag(reader.flag_with_value(&Json::literal(&flag, &term.at), 0)?).among(probes);
    Ok(match wanted {
        Some(wanted) => Expr::of(Operator::Equal, [value, Expr::whole(wanted)]),
        None => value,
    })
}
