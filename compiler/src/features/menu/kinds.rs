//! What packs say of any sort of game: its title, its colours and its keys. Later features add to the `game`.

use rpg64_language::diagnostics::Checked;

use crate::pack::{Declaration, Json, Kind, kind, settings};

pub const KINDS: &[Declaration] =
    &[GameData::DECLARATION, AnyFloor::DECLARATION, KeysData::DECLARATION, SaveSettings::DECLARATION];

kind! {
    pub struct GameData = "game" .last_counts() {
        title "Title": Text, "What the title screen shows";
        keys "Keys": Id<KeysData>, "The keys until the player redefines them";
        border "Border": Colour, "Of the screen's border";
        background "Background": Colour, "Of the screen";
        ink "Ink": Colour, "Of text";
    }

    /// Whether packs have a floor decides the sort of game, which every feature may ask. Dungeons give it its keys.
    pub struct AnyFloor = "floor" {}

    pub struct KeysData = "keys" {
        up "Up": Text, "A letter, digit or sign, or a key's name";
        down "Down": Text, "A letter, digit or sign, or a key's name";
        left "Left": Text, "A letter, digit or sign, or a key's name";
        right "Right": Text, "A letter, digit or sign, or a key's name";
        wait "Wait": Text, "Passes a turn, or takes the stairs";
        skill "Skill": Text, "Uses the chosen skill" .only_in(&[Crawl]);
        next_skill "NextSkill": Text, "Chooses another skill" .only_in(&[Crawl]);
        sheet "Sheet": Text, "Opens the sheet" .only_in(&[Crawl]);
        bag "Bag": Text, "Opens the bag" .only_in(&[Crawl]);
        journal "Journal": Text, "Opens the journal, in a world with no floors";
        party "Party": Text, "Opens the party's menu, in a world with no floors";
        menu "Menu": Text, "Opens the menu of a game with `saves`" .on_demand();
    }
}

settings! {
    pub struct SaveSettings {
        slots "saves": Whole(0, 3), "How many slots there are for saved games";
        name "save_name": Text, "What the files of saved games are called, for games that share a disk";
    }
}

impl GameData {
    pub fn title_or_id(&self) -> Checked<&Json> {
        self.title().get().map_or_else(|| self.title().item_id(), Ok)
    }
}
