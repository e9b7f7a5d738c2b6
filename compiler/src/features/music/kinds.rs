//! What packs say of tunes, instruments and effects.

use crate::features::world::kinds::MapData;
use crate::pack::{Declaration, Kind, kind, settings};

pub const KINDS: &[Declaration] = &[
    TuneData::DECLARATION,
    InstrumentData::DECLARATION,
    SoundData::DECLARATION,
    MapMusic::DECLARATION,
    MusicSettings::DECLARATION,
];

/// In the order of their bits in the SID.
pub const WAVES: &[&str] = &["triangle", "saw", "pulse", "noise"];

/// An effect is an instrument that plays its steps once. Both are read through `InstrumentData`.
macro_rules! with_the_keys_of_an_instrument {
    ($view:ident = $name:literal) => {
        kind! {
            pub struct $view = $name {
                wave "Wave": Choice(WAVES), "What it starts with; `pulse` unless given";
                attack "Attack": Whole(0, 15), "How slowly it swells; 0 unless given";
                decay "Decay": Whole(0, 15), "How slowly it then falls to `Sustain`; 9 unless given";
                sustain "Sustain": Whole(0, 15), "How loud it stays; 10 unless given";
                release "Release": Whole(0, 15), "How slowly it dies away; 9 unless given";
                pulse "Pulse": Whole(7, 55), "The width of a pulse at the start, in percent; 50 unless given";
                sweep "Sweep": Whole(0, 15), "How fast that width moves";
                vibrato "Vibrato": Whole(0, 2), "How far a long note wavers";
                steps "Steps": Text, "What it does from tick to tick, such as `loop +0:2 +4 +7`";
            }
        }
    };
}

with_the_keys_of_an_instrument!(InstrumentData = "instrument");
#[expect(dead_code, reason = "the keys of an effect are only declared here")]
mod effect {
    use super::*;

    with_the_keys_of_an_instrument!(SoundData = "sound");
}
pub use effect::SoundData;

kind! {
    pub struct TuneData = "tune" {
        file "File": Text, "A PSID file of the pack";
        song "Song": Whole(1, 256), "Which of its songs; the file's own choice unless given" .unless(&["Voices"]);
        tempo "Tempo": Whole(25, 375), "Quarter notes a minute; 125 unless given" .unless(&["File"]);
        bar "Bar": Whole(1, 256), "The sixteenths in a bar; 16 unless given" .unless(&["File"]);
        repeats "Repeat": Flag, "It starts over at its end; true unless given" .unless(&["File"]);
        voices "Voices": List(&Text), "The notes of up to three voices; effects borrow the third" .unless(&["File"]);
        patterns "Patterns": Map(&Text), "Notes that the voices play by name" .unless(&["File"]);
    }

    pub struct MapMusic: MapData {
        music "Music": Text, "The id of a tune, or `none`";
    }

    /// The file of what is built in.
    pub struct Library {
        tunes "Tunes": Entries<TuneData>, "The tunes";
        instruments "Instruments": Entries<InstrumentData>, "The instruments";
        sounds "Sounds": Entries<InstrumentData>, "The effects";
    }
}

settings! {
    pub struct MusicSettings {
        is_on "music": Flag, "`false` leaves out all tunes and effects; `true` gives any game the built-in ones";
        title "music.title": Text, "The tune of the title screen, or `none`";
        map "music.map": Text, "The tune of each map that names none" .on_demand();
        floor "music.floor": Text, "The tune of a crawl's floors" .on_demand();
        battle "music.battle": Text, "The tune of each battle that names none" .on_demand();
        victory "music.victory": Text, "The tune of a battle that has been won" .on_demand();
    }
}
