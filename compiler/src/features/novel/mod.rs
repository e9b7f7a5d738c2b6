//! A game with no floors. Unless it has maps, it plays its scenes, and ends on the sheet.

use rpg64_assembler::Source;
use rpg64_language::diagnostics::{Checked, Diagnostic, Location};
use rpg64_language::rules;
use rpg64_runtime::Part;

use crate::assets::font::Look;
use crate::features::annexes::{Annexes, Draft};
use crate::features::menu::keys::Actions;
use crate::features::menu::kinds::GameData;
use crate::features::menu::{Context, Shell};
use crate::features::stats::book::Book;
use crate::features::story::scenario::{self, File};
use crate::features::story::{NO_SCENE, Story};

use crate::features::stats::kinds::{StatData, player_of_the_game};
use crate::features::{Constant, Feature, constants, rule_files};
use crate::pack::{Catalogue, Json, PackSettings};

const FRAME: Look = Look { glyph: b'=', colour: 14 };

pub struct Novel {
    pub shell: Shell,
    pub story: Story,
    pub annexes: Annexes,
    /// `None` in a world, which starts by itself.
    pub entry: Option<usize>,
}

impl Novel {
    pub fn read(catalogue: &Catalogue, warnings: &mut Vec<Diagnostic>) -> Checked<Self> {
        let mut context = Context::new(catalogue, warnings)?;
        let (files, mut book) = (File::read_all(&mut context.source())?, Book::read(&mut context.source())?);
        let mut draft = Draft::read(files, &[], PackSettings::entry_scene(catalogue), &mut context)?;
        let named = player_of_the_game(catalogue);
        let player = named.unwrap_or_else(|| scenario::player(&draft.files, catalogue));
        book.person(player.text()?.trim(), &player.at, &mut context.source())?;
        let mut script = draft.script(&mut book, &mut context.source())?;
        let mut entry = None;
        if draft.has_maps() {
            context.actions = Actions::OfAWorld;
        } else {
            let named = PackSettings::entry_scene(catalogue).map(|name| script.entry(name)).transpose()?;
            entry = named.or_else(|| script.default_entry());
            if entry.is_none() && !catalogue.has_any::<StatData>() {
                return Err(Diagnostic::error(
                    "there is nothing to build: no pack has a `game`, a scenario or a stat",
                ));
            }
        }
        if let Some((name, scene)) = PackSettings::entry_scene(catalogue).zip(entry)
            && script.scenes[scene].scenarios.iter().all(|number| script.scenarios[*number].after.is_some())
        {
            let message = "nothing plays, since all that is here waits for another scenario by `after`";
            context.warnings.push(name.at.warning(message));
        }
        let untitled = Json::literal("", &Location::whole("the title", ""));
        let game = catalogue.last::<GameData>();
        let title = game
            .as_ref()
            .and_then(|game| game.title().get())
            .or_else(|| PackSettings::title(catalogue))
            .unwrap_or(&untitled);
        draft.read_errands(&mut script, &mut book, &mut context)?;
        let engine = draft.engine(book, context.warnings)?;
        let (mut story, mut annexes) = draft.story(engine, script, entry.as_slice(), title, &mut context)?;
        annexes.survey(&story, None, &mut context);
        story.is_the_whole_game = annexes.world.is_none();
        if catalogue.layout.has_parts() {
            let mut outline = story.outline();
            entry.into_iter().for_each(|scene| outline.start_with(scene));
            story.parts = Some(annexes.divide(&mut story, outline, catalogue.layout)?);
        }
        Ok(Self { shell: context.into_shell(title, FRAME, Vec::new())?, story, annexes, entry })
    }
}

impl Feature for Novel {
    fn rule_files(&self) -> Vec<rules::File<'static>> {
        rule_files!["novel.rules"]
    }

    fn constants(&self) -> Vec<Constant> {
        constants([("HAS_SCENES", self.entry.is_some().into())])
    }

    fn sources(&self) -> Vec<Source> {
        let mut start = Source::named("the first scene");
        start.constant(
            "first_scene",
            self.entry.map_or(NO_SCENE.into(), |scene| self.story.script.scene_label(scene)),
        );
        [Part::Novel.sources(), vec![start]].concat()
    }

    /// A story has no fights, but its skills are there for `rpg64 test` and for verification.
    fn roots(&self) -> Vec<&'static str> {
        if self.story.engine.book.skills.is_empty() { Vec::new() } else { vec!["skill_use"] }
    }
}
