//! The resident tables of a world, and where its chunks lie in a layout with parts.

use std::collections::BTreeSet;

use rpg64_assembler::code::{Expr, Source};
use rpg64_language::diagnostics::Checked;

use super::World;
use super::events::Deed;
use super::ways::Way;
use crate::features::parts::{Parts, Tie, Unit, segment};
use crate::features::story::parts::Outline;
use crate::features::story::{NO_SCENE, Story};

fn chunk_label(map: usize, chunk: usize) -> String {
    format!("land{map}_chunk{chunk}")
}

impl World {
    /// A map whose scene only enters it needs none played.
    pub(super) fn add_scenes(&mut self, story: &Story) -> Checked<()> {
        let (script, atlas) = (&story.script, &self.atlas);
        let address = |scene: Option<usize>| scene.map_or(NO_SCENE.into(), |scene| script.scene_label(scene));
        let own_scenes = atlas
            .charts
            .iter()
            .map(|chart| Some(chart.scene).filter(|scene| script.scenes[*scene].scenarios.len() > 1));
        let allows_saving = atlas.charts.iter().map(|chart| story.scene_allows_saving(chart.scene));
        self.tables
            .constant("world_first_scene", address(atlas.first_scene))
            .split_table("land_scene", own_scenes.map(address))
            .split_table("event_scene", atlas.scripts.iter().map(|scene| script.scene_label(*scene)))
            .byte_table("land_allows_saving", allows_saving.collect::<Checked<Vec<_>>>()?);
        Ok(())
    }

    pub(super) fn chunk_tables(&self) -> Source {
        let mut source = Source::named("the charts");
        let (mut labels, mut parts, mut firsts) = (Vec::<Expr>::new(), Vec::new(), vec![0]);
        for (map, chunks) in self.chunks.iter().enumerate() {
            for (number, (bytes, part)) in chunks.iter().enumerate() {
                source.segment(segment(*part)).byte_table(chunk_label(map, number), bytes);
                labels.push(chunk_label(map, number).into());
                parts.push(*part);
            }
            firsts.push(labels.len());
        }
        source
            .segment("RODATA")
            .split_table("chunk_data", labels)
            .byte_table("chunk_part", parts)
            .split_table("land_first_chunk", firsts);
        source
    }

    /// Gives the unit of each chunk of each map.
    pub fn add_to(&self, outline: &mut Outline) -> Vec<Vec<usize>> {
        let mut units = Vec::new();
        for (chart, chunks) in self.atlas.charts.iter().zip(&self.chunks) {
            let place = outline.plan.add_place(format!("map `{}`", chart.id));
            let own = Vec::from_iter(chunks.iter().map(|(bytes, _)| {
                outline.plan.add_unit(Unit { place, bytes: bytes.len(), ..Unit::default() })
            }));
            own.array_windows()
                .for_each(|[earlier, later]| outline.plan.link(*earlier, *later, Tie::Instant));
            units.push(own);
        }
        for (chart, own) in self.atlas.charts.iter().zip(&units) {
            // The part of the last chunk is the one that is present while the hero walks.
            let last = own[own.len() - 1];
            outline.lead_to(own[0], chart.scene, Tie::Instant);
            let deeds = Vec::from_iter(
                chart
                    .pages()
                    .map(|(_, page)| page.deed)
                    .chain(chart.edges.into_iter().flatten().map(Deed::Travel)),
            );
            for script in BTreeSet::from_iter(
                deeds
                    .iter()
                    .filter_map(|deed| if let Deed::Script(number) = deed { Some(*number) } else { None }),
            ) {
                outline.lead_to(last, self.atlas.scripts[script], Tie::SameSpot);
            }
            for deed in deeds {
                if let Deed::Travel(Way::ToMap { map: Some(map), .. }) = deed {
                    outline.plan.link(last, units[map][0], Tie::Onward);
                }
            }
        }
        self.atlas.first_scene.into_iter().for_each(|scene| outline.start_with(scene));
        outline.plan.starts.push(units[0][0]);
        units
    }

    /// `units` are what `add_to` gave.
    pub fn settle_in(&mut self, parts: &mut Parts, units: &[Vec<usize>]) {
        for ((_, part), unit) in self.chunks.iter_mut().flatten().zip(units.iter().flatten()) {
            *part = parts.home_of(*unit);
            ["chunk_data_low", "chunk_data_high"].iter().for_each(|table| parts.add_loader(*part, table));
        }
    }
}
