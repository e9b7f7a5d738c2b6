//! Where a world starts. The settings `start.*` become the lines of a scenario that plays before all else.

use rpg64_language::diagnostics::{Checked, Location};

use super::kinds::StartSettings;
use crate::features::story::scenario::{File, Origin, Script};
use crate::pack::{Catalogue, Json};

pub struct Start {
    /// The place among the scenarios of the one that the settings give.
    scenario: Option<usize>,
    entry: Option<Json>,
    pub is_elsewhere: bool,
}

/// Each name of a list such as `key,coin=5`, with its value or with `default`.
fn pairs<'a>(list: Option<&'a Json>, default: &'a str) -> Checked<Vec<(&'a str, &'a str)>> {
    let entries = list.map_or(Ok(""), Json::text)?.split(',').filter(|entry| !entry.trim().is_empty());
    let pairs = entries.map(|entry| entry.split_once('=').unwrap_or((entry, default)));
    Ok(pairs.map(|(name, value)| (name.trim(), value.trim())).collect())
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.trim().replace('\\', "\\\\").replace('"', "\\\"").replace(['\n', '\r'], " "))
}

fn lines(catalogue: &Catalogue) -> Checked<Vec<String>> {
    let mut lines = Vec::new();
    for (who, _) in pairs(StartSettings::party(catalogue), "")? {
        lines.push(format!("action party.add id={}", quoted(who)));
    }
    if let Some(class) = StartSettings::class(catalogue) {
        lines.push(format!("action stat.archetype id={}", quoted(class.text()?)));
    }
    if let Some(level) = StartSettings::level(catalogue) {
        lines.push(format!("action stat.level value={}", level.whole_number(1..=255)?));
    }
    for (flag, value) in pairs(StartSettings::flags(catalogue), "1")? {
        lines.push(format!("flag {} {}", quoted(flag), quoted(value)));
    }
    for (item, count) in pairs(StartSettings::items(catalogue), "1")? {
        lines.push(format!("action item.add id={} count={}", quoted(item), quoted(count)));
    }
    for (item, who) in pairs(StartSettings::gear(catalogue), "player")? {
        lines.push(format!("action equip.put item={} who={} give=1", quoted(item), quoted(who)));
    }
    for (quest, status) in pairs(StartSettings::quests(catalogue), "Progress")? {
        lines.push(format!("action quest.set_status quest_id={} status={}", quoted(quest), quoted(status)));
    }
    Ok(lines)
}

impl Start {
    pub fn read(entry: Option<&Json>, files: &mut Vec<File>, catalogue: &Catalogue) -> Checked<Self> {
        let mut lines = lines(catalogue)?;
        if let Some(map) = StartSettings::map(catalogue) {
            let place = StartSettings::at(catalogue).map(|at| {
                let numbers =
                    at.text()?.split([',', ' ']).filter(|word| !word.is_empty()).map(str::parse::<u8>);
                match Vec::from_iter(numbers)[..] {
                    [Ok(x), Ok(y)] => Ok(format!(" x={x} y={y}")),
                    _ => Err(at.at.error("write a column and a row, such as `12,5`")),
                }
            });
            lines.push(format!(
                "action rpg.teleport map={}{}",
                quoted(map.text()?),
                place.transpose()?.unwrap_or_default()
            ));
        } else if let Some(scene) = entry.filter(|_| !lines.is_empty()) {
            lines.push(format!("switch_scene {}", quoted(scene.text()?)));
        }
        let is_elsewhere = StartSettings::map(catalogue).is_some()
            || entry.is_some_and(|scene| catalogue.pack_of(&scene.at).is_none());
        if !lines.is_empty() {
            let at = Location::whole("the settings `start.*`", lines.join("\n"));
            files.push(File::of_a_feature(
                "the start".to_owned(),
                &at,
                Origin::Attached(None),
                std::slice::from_ref(&at),
            )?);
        }
        Ok(Self {
            scenario: (!lines.is_empty()).then(|| files.len() - 1),
            entry: entry.cloned(),
            is_elsewhere,
        })
    }

    /// With none, or once that is over with no map entered, the game goes on on the first map.
    pub fn scene(&self, script: &mut Script) -> Checked<Option<usize>> {
        match self.scenario {
            Some(scenario) => Ok(Some(script.scene_of_only(scenario))),
            None => self.entry.as_ref().map(|name| script.entry(name)).transpose(),
        }
    }
}
