//! Tunes and effects. A game has them if it names any, and so does a world that is not bound to the bank.
//!
//! | Modules | Job |
//! |---|---|
//! | `library` | Finding items, the built-in ones too |
//! | `notation`, `instruments`, `encoding` | From notes as text to the tables of `player.s` |
//! | `psid` | Tunes that bring their own player |

mod encoding;
mod instruments;
pub mod kinds;
mod library;
mod notation;
mod psid;
#[cfg(test)]
mod tests;

use rpg64_assembler::{Region, Source};
use rpg64_language::diagnostics::{Checked, Location, gather, nearest};
use rpg64_language::rules::File;

use super::battle::{self, Troop};
use super::bench::{Driven, DriverCall};
use super::frames::Frames;
use super::menu::Context;
use super::naming::Naming;
use super::stats::NONE;
use super::stats::kinds::ArchetypeData;
use super::story::scenario::{ErrandPlan, Manner, Meaning, Script, Verb, Vocabulary};
use super::world::Atlas;
use super::{Constant, Feature, constants, rule_files, trade};
use crate::layout::link::Owners;
use crate::pack::{self, Catalogue, Json, Layout, View};
use instruments::Band;
use kinds::{MapMusic, MusicSettings, SoundData, TuneData};
use library::Shelf;
use notation::Score;
use psid::{Psid, Psids};

const PLAY: &str = "music.play";
const SOUND: &str = "sound.play";
const ID: &str = "id";
const SILENCE: &str = "none";
/// The PSIDs' tables have two rows for each.
const MOST_TUNES: usize = 100;
/// Those that rules play by themselves.
const EFFECTS: [&str; 9] = ["hit", "hurt", "heal", "fall", "spark", "level", "coin", "pick", "door"];

pub const VOCABULARY: Vocabulary = Vocabulary {
    verbs: &[
        Verb { name: PLAY, meaning: Meaning::Errand(&[ID], Manner::Silent) },
        Verb { name: SOUND, meaning: Meaning::Errand(&[ID], Manner::Silent) },
    ],
    terms: None,
};

/// `None` for a name that is not known, which is taken for a file of Stats Engine's.
pub fn verb_of_a_cue(command: &str, name: &Json, source: &mut pack::Source) -> Checked<Option<&'static str>> {
    let catalogue = source.catalogue;
    let (shelf, id) = (Shelf::new(catalogue)?, id_of(name)?);
    let (verb, ids) = match command {
        "music" => (PLAY, Vec::from_iter(shelf.tunes.ids().map(String::as_str).chain([SILENCE]))),
        _ => (SOUND, shelf.sounds.ids().map(String::as_str).collect()),
    };
    if ids.contains(&id.as_str()) {
        return Ok(Some(verb));
    }
    let has_its_own = catalogue.has_any::<TuneData>() || catalogue.has_any::<SoundData>();
    if let Some(near) = nearest(&id, &ids).filter(|_| has_its_own && !id.contains(['/', '.'])) {
        let message = format!("there is no `{id}`, so this is skipped; did you mean `{near}`?");
        source.warnings.push(name.at.warning(message));
    }
    Ok(None)
}

fn id_of(name: &Json) -> Checked<String> {
    Ok(name.text()?.trim().to_lowercase())
}

/// What a game has that may be heard.
#[derive(Clone, Copy)]
pub struct Occasions<'a> {
    pub atlas: Option<&'a Atlas>,
    pub troops: &'a [Troop],
    pub has_floors: bool,
}

/// The tunes that are named, in the order of the player's numbers.
struct Programme<'a> {
    shelf: &'a Shelf<'a>,
    band: Band<'a>,
    scores: Vec<(String, Score, Location)>,
    psids: Psids,
}

impl<'a> Programme<'a> {
    fn new(shelf: &'a Shelf) -> Self {
        Self { shelf, band: Band::new(shelf), scores: Vec::new(), psids: Psids::default() }
    }

    fn ids(&self) -> impl Iterator<Item = &String> {
        self.scores.iter().map(|(id, ..)| id).chain(self.psids.0.iter().map(|(id, _)| id))
    }

    fn add(&mut self, name: &Json) -> Checked<()> {
        let id = id_of(name)?;
        if id == SILENCE || self.ids().any(|known| *known == id) {
            return Ok(());
        } else if self.ids().count() == MOST_TUNES {
            return Err(name.at.error(format!("a game may have {MOST_TUNES} tunes at most")));
        }
        let tune = self.shelf.tunes.find(&id, &name.at)?;
        if tune.file().is_given() {
            self.psids.0.push((id, Psid::read(tune, self.shelf.catalogue)?));
        } else {
            self.scores.push((id, Score::read(tune, &mut self.band)?, tune.at.clone()));
        }
        Ok(())
    }

    /// Once all have been added.
    fn number(&self, id: &str) -> usize {
        self.ids().position(|known| known == id).map_or(0, |place| place + 1)
    }

    fn number_if_named(&self, name: Option<&Json>) -> Checked<Option<usize>> {
        name.map(|name| Ok(self.number(&id_of(name)?))).transpose()
    }

    fn add_tables(&self, source: &mut Source) -> Checked<()> {
        let silence = Score { tempo: 125, repeats: false, voices: vec![Vec::new(); 3] };
        source.byte_table("tune0", encoding::bytes(&silence, &self.band));
        for ((_, score, at), number) in self.scores.iter().zip(1..) {
            let bytes = encoding::bytes(score, &self.band);
            if bytes.len() > encoding::MOST_BYTES {
                let (size, most) = (bytes.len(), encoding::MOST_BYTES);
                return Err(at.error(format!("this tune takes {size} bytes; {most} is the most")));
            }
            source.byte_table(format!("tune{number}"), bytes);
        }
        let scores = [&silence].into_iter().chain(self.scores.iter().map(|(_, score, _)| score));
        source
            .split_table("tune", (0..=self.scores.len()).map(|number| format!("tune{number}")))
            .byte_table("tune_beat", scores.map(|score| encoding::beat(score.tempo)))
            .split_table("top_octave", encoding::top_octaves());
        self.band.add_tables(source);
        Ok(())
    }
}

/// The names of the tunes that rules start. `None` where there is no such occasion, or nothing is to change.
struct Cues {
    title: Option<Json>,
    floor: Option<Json>,
    battle: Option<Json>,
    victory: Option<Json>,
    maps: Vec<Option<Json>>,
}

impl Cues {
    fn read(occasions: Occasions, has_defaults: bool, catalogue: &Catalogue) -> Self {
        let cue = |named: Option<&Json>, default: &str| {
            let default = || Json::literal(default, &Location::whole("the built-in music", default));
            named.cloned().or_else(|| has_defaults.then(default))
        };
        let maps = occasions.atlas.iter().flat_map(|atlas| &atlas.charts).map(|chart| {
            let lit = if chart.encounters.steps > 0 { "field" } else { "town" };
            let own = MapMusic::of(&chart.item);
            cue(
                own.music().filled().or(MusicSettings::map(catalogue)),
                if chart.sight > 0 { "cave" } else { lit },
            )
        });
        let has_plain_battles = occasions.troops.iter().any(|troop| troop.theme.is_none());
        Self {
            title: cue(MusicSettings::title(catalogue), "title"),
            floor: cue(MusicSettings::floor(catalogue), "cave").filter(|_| occasions.has_floors),
            battle: cue(MusicSettings::battle(catalogue), "battle").filter(|_| has_plain_battles),
            victory: cue(MusicSettings::victory(catalogue), "victory")
                .filter(|_| !occasions.troops.is_empty()),
            maps: maps.collect(),
        }
    }

    fn all(&self) -> impl Iterator<Item = &Json> {
        [&self.title, &self.floor, &self.battle, &self.victory].into_iter().chain(&self.maps).flatten()
    }
}

pub struct Music {
    ids: Vec<String>,
    psids: Psids,
    rule_files: Vec<File<'static>>,
    constants: Vec<Constant>,
    sources: Vec<Source>,
}

impl Music {
    pub fn read(occasions: Occasions, script: &mut Script, context: &mut Context) -> Checked<Option<Self>> {
        let catalogue = context.catalogue;
        let is_on = MusicSettings::is_on(catalogue).map(Json::flag).transpose()?;
        let has_defaults = is_on.unwrap_or(occasions.atlas.is_some() && catalogue.layout != Layout::Bank);
        let (shelf, cues) = (Shelf::new(catalogue)?, Cues::read(occasions, has_defaults, catalogue));
        let mut programme = Programme::new(&shelf);
        gather(cues.all().map(|name| programme.add(name)))?;
        gather(script.errands().map(|errand| match errand.verb {
            PLAY => programme.add(errand.required(ID)?),
            SOUND => programme.band.effect(errand.required(ID)?.text()?, &errand.required(ID)?.at).map(drop),
            battle::START => errand.argument("music").map_or(Ok(()), |name| programme.add(name)),
            _ => Ok(()),
        }))?;
        let is_heard = is_on.unwrap_or(programme.ids().next().is_some() || script.has_errand(SOUND));
        let effects = if is_heard {
            own_effects(occasions, script, catalogue, &mut programme.band)?
        } else {
            Vec::new()
        };
        script.plan_errands(PLAY, |errand, _| {
            Ok(is_heard.then_some(ErrandPlan::of_bytes(programme.number_if_named(errand.argument(ID))?)))
        })?;
        script.plan_errands(SOUND, |errand, _| {
            let place = programme.band.effect(errand.required(ID)?.text()?, &errand.at)?;
            Ok(is_heard.then(|| ErrandPlan::of_bytes([programme.band.number(place)])))
        })?;
        context.frames.has_music = is_heard;
        is_heard.then(|| Self::new(programme, &cues, &effects, occasions, context.slots > 0)).transpose()
    }

    /// `effects` has the place in the band of each of `EFFECTS` that is played.
    fn new(
        programme: Programme,
        cues: &Cues,
        effects: &[Option<usize>],
        occasions: Occasions,
        has_saves: bool,
    ) -> Checked<Self> {
        programme.psids.check_apart()?;
        let number = |cue: &Option<Json>| programme.number_if_named(cue.as_ref());
        let (mut tables, battle) = (Source::named("the music"), number(&cues.battle)?);
        let themes = occasions.troops.iter().map(|troop| troop.theme.as_ref().map(|id| programme.number(id)));
        tables
            .segment("RODATA")
            .byte_table(
                "land_tune",
                gather(cues.maps.iter().map(number))?.into_iter().map(Option::unwrap_or_default),
            )
            .byte_table("troop_tune", themes.map(|theme| theme.or(battle).unwrap_or(NONE)));
        programme.add_tables(&mut tables)?;
        let has_psids = !programme.psids.0.is_empty();
        let mut constants = constants([
            ("TUNES", programme.ids().count()),
            ("TITLE_TUNE", number(&cues.title)?.unwrap_or(0)),
            ("FLOOR_TUNE", number(&cues.floor)?.unwrap_or(NONE)),
            ("VICTORY_TUNE", number(&cues.victory)?.unwrap_or(NONE)),
            ("IS_A_CRAWL", occasions.has_floors.into()),
        ]);
        constants.extend(EFFECTS.iter().zip(effects).map(|(id, place)| {
            (format!("SOUND_{}", id.to_uppercase()), place.map_or(0, |it| programme.band.number(it)) as i64)
        }));
        let mut declarations = encoding::constants(&programme.band);
        declarations.constant("HAS_PSID", has_psids).constant("FIRST_PSID", programme.scores.len() + 1);
        let mut sources = vec![declarations, Source::new("player.s", include_str!("player.s")), tables];
        sources.extend(has_psids.then(|| programme.psids.sources()).into_iter().flatten());
        let is_needed =
            [true, has_saves, occasions.atlas.is_some(), occasions.has_floors, !occasions.troops.is_empty()];
        let files = rule_files![
            "music.rules",
            "of_saves.rules",
            "of_maps.rules",
            "of_floors.rules",
            "of_battles.rules"
        ];
        let rule_files =
            files.into_iter().zip(is_needed).filter(|(_, is_needed)| *is_needed).map(|(file, _)| file);
        let ids = programme.ids().cloned().collect();
        Ok(Self { ids, psids: programme.psids, rule_files: rule_files.collect(), constants, sources })
    }
}

/// For each of `EFFECTS`, its place in the band if the game has an occasion for it.
fn own_effects(
    occasions: Occasions,
    script: &Script,
    catalogue: &Catalogue,
    band: &mut Band,
) -> Checked<Vec<Option<usize>>> {
    let has_fights = occasions.has_floors || !occasions.troops.is_empty();
    let has_shops = script.has_errand(trade::OPEN_SHOP);
    let is_played = |id: &str| match id {
        "level" => catalogue.has_any::<ArchetypeData>(),
        "coin" => has_shops || occasions.has_floors,
        "pick" => has_shops || occasions.atlas.is_some() || !occasions.troops.is_empty(),
        "door" => occasions.atlas.is_some(),
        _ => has_fights,
    };
    let place = |id: &str| {
        is_played(id).then(|| band.effect(id, &Location::whole("the built-in music", id))).transpose()
    };
    EFFECTS.into_iter().map(place).collect()
}

impl Feature for Music {
    fn rule_files(&self) -> Vec<File<'static>> {
        self.rule_files.clone()
    }

    fn constants(&self) -> Vec<Constant> {
        self.constants.clone()
    }

    fn sources(&self) -> Vec<Source> {
        self.sources.clone()
    }

    fn check_beside(&self, frames: Frames) -> Checked<()> {
        if frames.has_scenery { self.psids.check_under_chips() } else { Ok(()) }
    }

    fn name_state(&self, naming: &mut Naming) {
        naming.count("Tune", 1, &self.ids);
    }

    fn fixed_regions(&self) -> Vec<Region> {
        self.psids.regions()
    }

    fn charge(&self, owners: &mut Owners) {
        for (id, number) in self.ids.iter().zip(1..) {
            owners.charge(format!("tune{number}"), &format!("the tune `{id}`"));
        }
        self.psids.charge(owners);
    }

    fn drive(&self, call: &mut DriverCall) -> Option<Driven> {
        (call.name == "sound_toggle").then_some(Ok(0))
    }
}
