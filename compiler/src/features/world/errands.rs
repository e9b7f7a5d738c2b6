//! The actions of scenarios that are about maps.

use rpg64_language::diagnostics::{Checked, Diagnostic, did_you_mean};

use super::Atlas;
use super::events::stride;
use super::ways::{Teleport, Way};
use crate::features::stats::NONE;
use crate::features::story::scenario::{
    Errand, ErrandPlan, Manner, Meaning, Script, Verb, Vocabulary, values,
};

/// The one line of a map's own first scenario.
pub const ENTER: &str = "rpg.enter";
pub const END: &str = "game.end";
const TELEPORT: &str = "rpg.teleport";
const MOVE: &str = "rpg.move";
const MAX_STRIDES: usize = 250;

pub const VOCABULARY: Vocabulary = Vocabulary {
    verbs: &[
        Verb { name: ENTER, meaning: Meaning::Errand(&[], Manner::Silent) },
        Verb { name: TELEPORT, meaning: Meaning::Errand(&["map", "x", "y", "dir"], Manner::Leaves) },
        Verb { name: MOVE, meaning: Meaning::Errand(&["who", "steps"], Manner::TurnsThePage) },
        Verb { name: END, meaning: Meaning::Errand(&[], Manner::Leaves) },
    ],
    terms: None,
};

pub fn plan(atlas: &mut Atlas, script: &mut Script, warnings: &mut Vec<Diagnostic>) -> Checked<()> {
    script.plan_errands(END, |_, _| Ok(Some(ErrandPlan::default())))?;
    script.plan_errands(ENTER, |errand, script| {
        let map = atlas
            .charts
            .iter()
            .position(|chart| script.scenarios[chart.opening].steps.contains(&errand.step));
        let map =
            map.ok_or_else(|| errand.at.error("a map is entered by `switch_scene` or `rpg.teleport`"))?;
        Ok(Some(ErrandPlan::of_bytes([map + 1])))
    })?;
    script.plan_errands(TELEPORT, |errand, _| teleport(errand, atlas, warnings))?;
    script.plan_errands(MOVE, |errand, _| walk(errand, atlas, warnings))
}

fn teleport(
    errand: &Errand,
    atlas: &mut Atlas,
    warnings: &mut Vec<Diagnostic>,
) -> Checked<Option<ErrandPlan>> {
    let number = |name: &str| {
        errand.argument(name).map(|value| values::whole_number(value, i32::MIN.into()..=i32::MAX.into()))
    };
    let place = match (number("x"), number("y"), errand.argument("map")) {
        (Some(Ok(x)), Some(Ok(y)), _) => Some([x, y]),
        (None, None, Some(_)) => None,
        _ => {
            warnings.push(errand.at.warning("this line is skipped: `x` and `y` must both be whole numbers"));
            return Ok(None);
        }
    };
    let teleport =
        Teleport { map: errand.argument("map"), place, facing: errand.argument("dir"), at: &errand.at };
    let Some(way) = atlas.destinations().teleport(teleport, None, warnings)? else { return Ok(None) };
    atlas.teleports.insert(errand.step, way);
    let scenes =
        if let Way::ToMap { map: Some(map), .. } = way { vec![atlas.charts[map].scene] } else { Vec::new() };
    Ok(Some(ErrandPlan { scenes, ..ErrandPlan::of_bytes(way.bytes()) }))
}

/// Its values are each map that has such an event, with that event's number, up to a 0; then its strides.
/// The hero has no such list, but a byte that is none.
fn walk(errand: &Errand, atlas: &mut Atlas, warnings: &mut Vec<Diagnostic>) -> Checked<Option<ErrandPlan>> {
    let (who, steps) = (errand.required("who")?, errand.required("steps")?);
    let id = who.text()?.trim();
    let mut bytes = Vec::new();
    for (map, chart) in atlas.charts.iter().enumerate() {
        if let Some(event) =
            chart.events.iter().position(|event| event.id.to_lowercase() == id.to_lowercase())
        {
            atlas.moved.insert((map, event));
            bytes.extend([map + 1, event]);
        }
    }
    if bytes.is_empty() && !id.eq_ignore_ascii_case("player") {
        let hint =
            did_you_mean(id, atlas.charts.iter().flat_map(|chart| &chart.events).map(|event| &event.id));
        warnings.push(who.at.warning(format!("no map has the event `{id}`, so this line is skipped{hint}")));
        return Ok(None);
    }
    bytes.push(if bytes.is_empty() { NONE } else { 0 });
    let words = steps.text()?.split([',', ' ']).filter(|word| !word.is_empty());
    let strides = Vec::from_iter(words.map(|word| stride(word, &steps.at, warnings)));
    if strides.len() > MAX_STRIDES {
        return Err(steps.at.error(format!("a walk may have {MAX_STRIDES} steps at most")));
    }
    Ok(Some(ErrandPlan::of_bytes(bytes.into_iter().chain([strides.len()]).chain(strides))))
}
