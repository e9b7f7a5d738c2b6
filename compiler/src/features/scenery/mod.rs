//! A world in tiles and sprites, with framed windows, portraits, pictured foes and whole pictures.
//!
//! The top of the screen is then a *stage*, which shows the map or the foes, and text lies in a *window* below it.
//!
//! | Modules | Job |
//! |---|---|
//! | `kinds`, `showings`, `troops` | What packs and scenarios ask to be shown |
//! | `tiles`, `figures`, `gallery`, `memory` | Encoding the studio's drawings, and where they lie |
//! | `wardrobe`, `bundles` | What is in memory together, and packing it |
//! | `laws` | Verification, and the host's work for the drivers |
//! | `picture` | `rpg64 map` |

mod bundles;
mod figures;
mod gallery;
pub mod kinds;
mod laws;
mod memory;
mod picture;
mod showings;
#[cfg(test)]
mod tests;
mod tiles;
mod troops;
mod wardrobe;

use rpg64_art::bitmap::{self, Bitmap};
use rpg64_assembler::Source;
use rpg64_language::diagnostics::{Checked, gather};
use rpg64_language::rules::File;
use rpg64_runtime::Part;

use super::battle::Battles;
use super::bench::{Driven, DriverCall};
use super::forms::Wording;
use super::menu::Context;
use super::parts::{Parts, Plan};
use super::story::Story;
use super::story::windows::{ARENA_TOP, PANEL_TOP, TALK_TOP};
use super::world::World;
use super::world::kinds::MapData;
use super::{Constant, Feature, Witness, constants, rule_files};
use crate::assets::font::Role;
use crate::assets::kinds::{ArtSettings, GRAPHICS};
use crate::layout::link::Owners;
use crate::pack::{Json, Layout};
use bundles::Bundle;
pub use showings::Showings;
use showings::{MOST_EXHIBITS, Scout};
use tiles::Tiler;
use wardrobe::{Needs, Room, Tailor};

/// In the order of the codes that `Role::Frame` prefers.
const FRAME_GLYPHS: [&str; 9] = [
    "frame_top_left",
    "frame_top_right",
    "frame_bottom_left",
    "frame_bottom_right",
    "frame_across",
    "frame_down",
    "bar_full",
    "bar_half",
    "bar_empty",
];
/// For the VIC-II's register of the columns.
const BITMAP_MODES: [u8; 2] = [0xC8, 0xD8];

/// Says in the context whether the game has scenery. Call this before any glyph is added to the font.
pub fn decide(context: &mut Context) -> Checked<()> {
    let catalogue = context.catalogue;
    let Some(map) = catalogue.last::<MapData>() else { return Ok(()) };
    let has_room = catalogue.layout != Layout::Bank;
    context.frames.has_scenery = match ArtSettings::graphics(catalogue) {
        Some(written) if written.one_of("graphics", GRAPHICS)? == 1 => false,
        Some(written) if !has_room => {
            return Err(written.at.error(
                "the bank has no room for tiles; choose the layout `extended`, `disk` or `cartridge`",
            ));
        }
        _ => has_room,
    };
    if context.frames.has_scenery {
        frame_glyphs(&map, context)?;
    }
    Ok(())
}

fn frame_glyphs(blamed: &Json, context: &mut Context) -> Checked<Vec<Constant>> {
    let constant = |name: &&str| {
        Ok((name.to_uppercase(), context.glyph(&Json::literal(name, &blamed.at), Role::Frame)?.into()))
    };
    FRAME_GLYPHS.iter().map(constant).collect()
}

/// The texts of the scenery's own menu.
pub fn words(wording: &mut Wording) -> Checked<Source> {
    wording.source("the scenery", "scenery", &["text_fast", "text_slow", "text_instant"])
}

pub struct Scenery {
    /// The wardrobes, and then the pictures.
    bundles: Vec<Bundle>,
    pictures: Vec<Bitmap>,
    tiler: Tiler,
    /// For each map.
    sights: Vec<laws::Sight>,
    /// The first frame of each figure that faces down, by its shape.
    figures: std::collections::BTreeMap<usize, rpg64_art::Image>,
    has_battles: bool,
    is_on_a_disk: bool,
    constants: Vec<Constant>,
    tables: Source,
}

impl Scenery {
    /// Each map of the world learns the numbers of its shapes. `tables` are what `words` gave.
    pub fn new(
        showings: Showings,
        mut tables: Source,
        (world, battles, story): (&mut World, Option<&Battles>, &Story),
        context: &mut Context,
    ) -> Checked<Self> {
        let (mut exhibits, portrait_colours) = gallery::portraits(&showings.portraits)?;
        let (mut drawings, mut exhibit_of_foe) = (Vec::<crate::assets::studio::Drawing>::new(), Vec::new());
        for foe in battles.iter().flat_map(|battles| &battles.foes) {
            let drawing = troops::drawing_of(foe, &story.engine.book, context)?;
            let place =
                drawings.iter().position(|known| known.frames == drawing.frames).unwrap_or(drawings.len());
            drawings.extend((place == drawings.len()).then_some(drawing));
            exhibit_of_foe.push(exhibits.len() + place);
        }
        if let Some(surplus) = showings.portraits.iter().chain(&drawings).nth(MOST_EXHIBITS) {
            return Err(surplus
                .at
                .error(format!("a game may have {MOST_EXHIBITS} portraits and pictures of foes at most")));
        }
        let (foes, foe_colours) = gallery::foes(&drawings)?;
        exhibits.extend(foes);
        let stagings = battles
            .map_or(Ok(Vec::new()), |battles| troops::stagings(battles, &exhibit_of_foe, &exhibits))?;

        let atlas = &world.atlas;
        let scout = Scout {
            script: &story.script,
            atlas,
            battles,
            portraits: &showings.portraits,
            exhibit_of_foe: &exhibit_of_foe,
        };
        let mut tailor = Tailor { tiler: Tiler::default(), exhibits: &exhibits, wardrobes: Vec::new() };
        let worn = gather(atlas.charts.iter().zip(scout.exhibits(&story.scenes)).enumerate().map(
            |(map, (chart, shown))| {
                let is_moved = |event: usize| atlas.moved.contains(&(map, event));
                let needs = Needs::of(chart, world.hero[0].shape, is_moved, shown, context)?;
                tailor.fit(needs, chart, context)
            },
        ))?;
        let Tailor { tiler, wardrobes, .. } = tailor;
        let (room, layout) = (Room::of(&wardrobes), context.catalogue.layout);
        let mut bundles = Vec::new();
        for (number, wardrobe) in wardrobes.iter().enumerate() {
            let wearers = world.atlas.charts.iter_mut().zip(&worn).filter(|(_, place)| **place == number);
            let ids = Vec::from_iter(wearers.map(|(chart, _)| {
                chart.shape_numbers = wardrobe.numbers(room);
                format!("`{}`", chart.id)
            }));
            bundles.push(Bundle::of_a_wardrobe(
                format!("the art of {}", ids.join(", ")),
                layout,
                wardrobe.pieces(room),
            ));
        }
        let pictures = gather(showings.pictures.iter().map(|drawing| {
            bitmap::encode(&drawing.frames[0], drawing.fit).map_err(|fault| drawing.blame(&fault))
        }))?;
        for (drawing, bitmap) in showings.pictures.iter().zip(&pictures) {
            bundles.push(Bundle::of_a_picture(format!("the picture `{}`", drawing.name), layout, bitmap));
        }

        let firsts = (0..stagings.len()).map(|troop| stagings[..troop].iter().map(Vec::len).sum::<usize>());
        tables
            .byte_table("land_wardrobe", worn.iter().copied())
            .byte_table("picture_background", pictures.iter().map(|bitmap| bitmap.background))
            .byte_table(
                "picture_columns",
                pictures.iter().map(|bitmap| BITMAP_MODES[usize::from(bitmap.is_multicolour)]),
            )
            .byte_table("stagings", stagings.concat().concat())
            .split_table("troop_first_staging", firsts);
        tables.constants([
            ("WARDROBE_BYTES", wardrobes[0].tables(room).len()),
            ("MOST_SHAPES", room.shapes),
            ("MOST_ANIMATED", room.animated),
            ("EXHIBITS", exhibits.len()),
            ("FIRST_FOE_CHARACTER", troops::FIRST_CHARACTER),
            ("FOE_BACKGROUND", foe_colours[0].into()),
            ("FOE_COLOUR_1", foe_colours[1].into()),
            ("FOE_COLOUR_2", foe_colours[2].into()),
            ("PORTRAIT_COLOUR_1", portrait_colours[0].into()),
            ("PORTRAIT_COLOUR_2", portrait_colours[1].into()),
        ]);
        let given = constants([
            ("PANEL_TOP", PANEL_TOP),
            ("TALK_TOP", TALK_TOP),
            ("ARENA_TOP", ARENA_TOP),
            ("FIRST_TILE", room.first_tile),
            ("WARDROBES", wardrobes.len()),
            ("BUNDLES", bundles.len()),
            ("ART_PIECES", bundles::count_of_pieces(&bundles)),
            ("STAGINGS", stagings.concat().len()),
            ("HAS_PORTRAITS", (!showings.portraits.is_empty()).into()),
            ("HAS_PICTURES", (!pictures.is_empty()).into()),
            ("TITLE_PICTURE", showings.title_picture.map_or(0, |picture| wardrobes.len() + picture)),
        ]);
        Ok(Self {
            bundles,
            pictures,
            tiler,
            sights: world
                .atlas
                .charts
                .iter()
                .zip(&worn)
                .map(|(chart, place)| laws::Sight::of(chart, wardrobes[*place].needs.colours))
                .collect(),
            figures: picture::figures_of(&context.studio),
            has_battles: battles.is_some(),
            is_on_a_disk: layout == Layout::Disk,
            constants: [given, frame_glyphs(&world.atlas.charts[0].item, context)?].concat(),
            tables,
        })
    }

    /// Gives the units of each bundle.
    pub fn add_to(&self, plan: &mut Plan) -> Vec<Vec<usize>> {
        self.bundles.iter().map(|bundle| bundle.add_to(plan)).collect()
    }

    /// `units` are what `add_to` gave.
    pub fn settle_in(&mut self, parts: &mut Parts, units: &[Vec<usize>]) {
        self.bundles.iter_mut().zip(units).for_each(|(bundle, units)| bundle.settle_in(parts, units));
    }
}

impl Feature for Scenery {
    fn rule_files(&self) -> Vec<File<'static>> {
        let mut files =
            rule_files!["rules/windows.rules", "rules/view.rules", "rules/panel.rules", "rules/art.rules"];
        if self.has_battles {
            files.extend(rule_files!["rules/arena.rules"]);
        }
        files
    }

    fn constants(&self) -> Vec<Constant> {
        self.constants.clone()
    }

    fn sources(&self) -> Vec<Source> {
        let paint = |screen: &str| Source::new("paint.s", include_str!("paint.s").replace("BUFFER", screen));
        let mut sources = vec![
            memory::constants(),
            self.tables.clone(),
            bundles::tables(&self.bundles),
            Source::new("stage.s", include_str!("stage.s")),
            Source::new("view.s", include_str!("view.s")),
            paint("VIEW_SCREEN_A"),
            paint("VIEW_SCREEN_B"),
            Source::new("gallery.s", include_str!("gallery.s")),
        ];
        if !self.is_on_a_disk {
            sources.extend(Part::Unpacker.sources());
        }
        sources
    }

    fn charge(&self, owners: &mut Owners) {
        for (number, bundle) in self.bundles.iter().enumerate() {
            owners.charge(bundles::label(number), &bundle.name);
        }
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        self.do_a_drivers_work(call)
    }

    fn witness(&self) -> Option<Box<dyn Witness + '_>> {
        Some(Box::new(laws::Viewer(self)))
    }
}
