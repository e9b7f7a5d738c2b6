//! The portraits and pictures that scenarios show, and which portraits and foes each map must have at hand.

use std::collections::BTreeSet;

use rpg64_language::diagnostics::Checked;

use super::kinds::{PICTURE, PORTRAIT};
use crate::assets::kinds::ArtSettings;
use crate::assets::studio::Drawing;
use crate::features::battle::{self, Battles};
use crate::features::menu::Context;
use crate::features::stats::NONE;
use crate::features::story::scenario::{Command, Errand, ErrandPlan, Script};
use crate::features::world::{Atlas, Deed};
use crate::pack::Json;

/// The number of each takes a byte.
pub const MOST_EXHIBITS: usize = 250;

#[derive(Default)]
pub struct Showings {
    /// Each is the exhibit of the same number.
    pub portraits: Vec<Drawing>,
    pub pictures: Vec<Drawing>,
    pub title_picture: Option<usize>,
}

fn place_among(known: &[Drawing], name: &Json) -> Option<usize> {
    known
        .iter()
        .position(|drawing| name.text().is_ok_and(|id| drawing.name.trim().eq_ignore_ascii_case(id.trim())))
}

impl Showings {
    /// In a game with no scenery, each line that would show something is skipped.
    pub fn read(script: &mut Script, context: &mut Context) -> Checked<Self> {
        let mut showings = Self::default();
        if !context.frames.has_scenery {
            for verb in [PORTRAIT, PICTURE] {
                script.plan_errands(verb, |errand, _| {
                    context
                        .warnings
                        .push(errand.at.warning("this line is skipped: only a world of tiles shows it"));
                    Ok(None)
                })?;
            }
            return Ok(showings);
        }
        let title = ArtSettings::title_picture(context.catalogue)
            .filter(|name| name.text().is_ok_and(|id| !id.is_empty()));
        showings.title_picture = title.map(|name| showings.picture(name, context)).transpose()?;
        script.plan_errands(PICTURE, |errand, _| {
            Ok(Some(ErrandPlan::of_bytes([showings.picture(errand.required("id")?, context)?])))
        })?;
        script.plan_errands(PORTRAIT, |errand, _| {
            Ok(Some(ErrandPlan::of_bytes([showings.portrait(errand.required("id")?, context)?])))
        })?;
        Ok(showings)
    }

    fn picture(&mut self, name: &Json, context: &mut Context) -> Checked<usize> {
        if let Some(known) = place_among(&self.pictures, name) {
            return Ok(known);
        } else if self.pictures.len() == MOST_EXHIBITS {
            return Err(name.at.error(format!("a game may have {MOST_EXHIBITS} pictures at most")));
        }
        self.pictures.push(context.studio.picture(name, context.catalogue)?);
        Ok(self.pictures.len() - 1)
    }

    fn portrait(&mut self, name: &Json, context: &mut Context) -> Checked<usize> {
        if name.one_of("portrait", &["none"]).is_ok() {
            return Ok(NONE);
        } else if let Some(known) = place_among(&self.portraits, name) {
            return Ok(known);
        }
        self.portraits.push(context.studio.portrait(name, context.catalogue)?);
        Ok(self.portraits.len() - 1)
    }
}

/// Follows scenes as far as the next map.
pub struct Scout<'a> {
    pub script: &'a Script,
    pub atlas: &'a Atlas,
    pub battles: Option<&'a Battles>,
    pub portraits: &'a [Drawing],
    pub exhibit_of_foe: &'a [usize],
}

impl Scout<'_> {
    /// For each map. `scenes` are all that the game has. Those of no map, such as a floor's, count for every one.
    pub fn exhibits(&self, scenes: &BTreeSet<usize>) -> Vec<BTreeSet<usize>> {
        let mut of_maps = Vec::new();
        for (map, chart) in self.atlas.charts.iter().enumerate() {
            let scripts = chart.pages().filter_map(|(_, page)| match page.deed {
                Deed::Script(script) => Some(self.atlas.scripts[script]),
                _ => None,
            });
            let sequels = chart.encounters.outcomes.iter().flat_map(|outcome| &outcome.scenes).copied();
            let opening = self.atlas.first_scene.filter(|scene| map == 0 && !self.is_a_maps(*scene));
            of_maps.push(self.onward(scripts.chain(sequels).chain(opening).chain([chart.scene]).collect()));
        }
        let strays =
            Vec::from_iter(scenes.iter().filter(|scene| !of_maps.iter().any(|own| own.contains(scene))));
        let with_encounters = |(chart, own): (&crate::features::world::Chart, &BTreeSet<usize>)| {
            let troops = chart
                .encounters
                .troops
                .iter()
                .flat_map(|troop| self.battles.map(|all| &all.troops[troop - 1]));
            let foes = troops.flat_map(|troop| &troop.foes).map(|foe| self.exhibit_of_foe[*foe]);
            let errands = own.iter().chain(strays.iter().copied()).flat_map(|scene| self.commands(*scene));
            let shown = errands.flat_map(|command| match command {
                Command::Errand(errand) => self.shown_by(errand),
                _ => Vec::new(),
            });
            foes.chain(shown).collect()
        };
        self.atlas.charts.iter().zip(&of_maps).map(with_encounters).collect()
    }

    fn is_a_maps(&self, scene: usize) -> bool {
        self.atlas.charts.iter().any(|chart| chart.scene == scene)
    }

    fn commands(&self, scene: usize) -> impl Iterator<Item = &Command> {
        let scenarios =
            self.script.scenes[scene].scenarios.iter().map(|number| &self.script.scenarios[*number]);
        scenarios.flat_map(|scenario| &self.script.steps[scenario.steps.clone()]).map(|step| &step.command)
    }

    fn onward(&self, mut pending: Vec<usize>) -> BTreeSet<usize> {
        let mut met = BTreeSet::new();
        while let Some(scene) = pending.pop() {
            if !met.insert(scene) {
                continue;
            }
            for command in self.commands(scene) {
                let nexts = match command {
                    Command::SwitchScene(next) => next.as_slice(),
                    Command::Errand(errand) => errand.plan.as_ref().map_or(&[][..], |plan| &plan.scenes),
                    _ => &[],
                };
                pending.extend(nexts.iter().filter(|next| !self.is_a_maps(**next)));
            }
        }
        met
    }

    fn shown_by(&self, errand: &Errand) -> Vec<usize> {
        match (errand.verb, self.battles) {
            (PORTRAIT, _) => {
                errand.argument("id").and_then(|name| place_among(self.portraits, name)).into_iter().collect()
            }
            (battle::START, Some(battles)) => {
                let ids =
                    errand.argument("enemies").and_then(|ids| ids.text().ok()).unwrap_or_default().split(',');
                let foe = |id: &str| {
                    battles.foes.iter().position(|foe| foe.id.to_lowercase() == id.trim().to_lowercase())
                };
                ids.filter_map(foe).map(|foe| self.exhibit_of_foe[foe]).collect()
            }
            _ => Vec::new(),
        }
    }
}
