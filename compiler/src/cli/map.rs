//! `rpg64 map`.

use std::path::PathBuf;

use clap::Args;
use rpg64_language::diagnostics::{Checked, Diagnostic, did_you_mean};
use serde_json::json;

use super::Answer;
use super::default_pack::Packs;
use super::output::{Kind, Outputs};
use crate::features::world::Guise;
use crate::features::world::picture::image_of_a_glyph;
use crate::game::packs::PackOptions;
use crate::game::product::Product;
use crate::pack::looks::SIDE;

#[derive(Args)]
pub struct Map {
    /// Folders, or names of built-in packs [default: this folder]
    #[arg(value_name = "PACK")]
    packs: Vec<PathBuf>,
    /// Draw this map alone, and not all of them with the ways between them
    #[arg(long, value_name = "ID")]
    map: Option<String>,
    /// The picture to write
    #[arg(short, long, value_name = "F.png", default_value = "map.png")]
    output: PathBuf,
    #[command(flatten)]
    options: PackOptions,
}

impl Map {
    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let Packs { paths, notice } = Packs::or_default(&self.packs);
        let catalogue = self.options.load(&paths, warnings)?;
        let product = Product::read(&catalogue, warnings)?;
        self.options.judge(warnings)?;
        let world = product
            .world()
            .ok_or_else(|| Diagnostic::error("there is nothing to draw: no pack has an `rpg_map`"))?;
        let ids = Vec::from_iter(world.atlas.charts.iter().map(|chart| chart.id.as_str()));
        let only = self.map.as_ref().map(|id| {
            let place = ids.iter().position(|known| known.to_lowercase() == id.to_lowercase());
            place
                .ok_or_else(|| Diagnostic::error(format!("there is no map `{id}`{}", did_you_mean(id, &ids))))
        });
        let (only, shell) = (only.transpose()?, product.shell());
        let (font, scenery) =
            (shell.font.bytes(), product.story().and_then(|(_, annexes)| annexes.scenery.as_ref()));
        let image_of = |guise: Guise, map: usize| match scenery {
            Some(scenery) => scenery.image_of(guise, map),
            None => image_of_a_glyph(&font[guise.shape * SIDE..], [guise.colour, shell.background], SIDE),
        };
        let mut outputs = Outputs::sparing(catalogue.files_read());
        outputs.add(&self.output, Kind::PictureOfMaps, world.picture(only, &image_of));
        outputs.write()?;
        let drawn = only.map_or(&ids[..], |only| &ids[only..=only]);
        let text = format!("{notice}wrote {}, with {}\n", self.output.display(), drawn.join(", "));
        Ok(Answer { text, json: json!({"file": self.output, "maps": drawn}), succeeded: true })
    }
}
