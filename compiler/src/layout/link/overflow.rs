//! Explains a program that is too large, by charging each piece to something that its author can cut.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rpg64_assembler::{Error, Image, Placed};
use rpg64_language::diagnostics::Diagnostic;
use rpg64_runtime::memory::CHIPS;

use super::ROMS_HIDE;

const LISTED_OWNERS: usize = 12;
const RUNTIME: &str = "rpg64's own code and variables";

/// The owners of pieces that belong to no one item, by how their labels start. The first match counts.
const BY_LABEL: [(&str, &str); 23] = [
    ("phrase", "names, and the words of the sheet"),
    ("symbol_", "the table that unpacks all texts"),
    ("pair_", "the table that unpacks all texts"),
    ("code", "the table that unpacks all texts"),
    ("condition", "the conditions of scenarios"),
    (SAVED_STATE, "the sheets of all characters, the bag and the flags"),
    ("disk_notices", "the title and the `ui/` lines"),
    ("scene", "the lists of scenes"),
    ("line_", "the title and the `ui/` lines"),
    ("name", "names, and the words of the sheet"),
    ("sheet_", "the tables of stats"),
    ("stat", "the tables of stats"),
    ("person_", "characters"),
    ("loot", "characters"),
    ("archetype_", "archetypes"),
    ("exp_curve", "exp curves"),
    ("item_", "items"),
    ("skill", "the tables of skills"),
    ("combat_", "the combat rules"),
    ("rule_", "the combat rules"),
    ("sight_", "the lines of sight, which grow with `Sight`"),
    ("metatile", "rooms and drawn floors"),
    ("floor", "floors and their spawns"),
];
/// The rules declare this piece, but the pack decides its size.
const SAVED_STATE: &str = "saved_state";

/// What an author calls the things that pieces were made from.
#[derive(Default)]
pub struct Owners {
    /// By the start of a label, up to the end of its number: `stat3` for `stat3_vit_own1`.
    numbered: BTreeMap<String, String>,
}

/// In a game that hides the ROMs, those that have no room under the KERNAL take that of code and data.
fn variables_in_the_way(pieces: &[Placed]) -> usize {
    let hides_roms = pieces.iter().any(|piece| piece.name == ROMS_HIDE);
    let is_in_the_way = |piece: &&Placed| hides_roms && piece.segment == "BSS" && piece.address < CHIPS;
    pieces.iter().filter(is_in_the_way).map(|piece| piece.size).sum()
}

impl Owners {
    /// Charges `owner` for the pieces whose labels start with `stem`, unless another has them already.
    pub fn charge(&mut self, stem: String, owner: &str) {
        self.numbered.entry(stem).or_insert_with(|| owner.to_owned());
    }

    fn of<'a>(&'a self, piece: &'a Placed) -> &'a str {
        let is_ours = piece.source.ends_with(".s") || piece.source == "the rules";
        if is_ours && piece.name != SAVED_STATE {
            return RUNTIME;
        }
        let stem = piece.name.split('_').next().unwrap_or_default();
        let by_label = || BY_LABEL.iter().find(|(start, _)| piece.name.starts_with(start));
        match self.numbered.get(stem) {
            Some(owner) => owner,
            None => by_label().map_or(&piece.source, |(_, owner)| owner),
        }
    }

    pub fn explain(&self, error: Error) -> Diagnostic {
        if let Error::Clash { region, addresses, other } = &error {
            let owner = self.numbered.get(&region.to_lowercase()).unwrap_or(region);
            let why = match other.as_deref() {
                Some("FONT") => "the game has its font",
                Some("WORK") => "the game has its variables",
                Some(_) => "the game has its graphics",
                None => "this layout loads nothing",
            };
            let (first, last) = (addresses.start, addresses.end - 1);
            return Diagnostic::error(format!("{owner} needs ${first:04X}-${last:04X}, where {why}"));
        }
        let Error::Overflow { segments, excess, mut pieces } = error else {
            return Diagnostic::error(format!(
                "rpg64 wrote assembly that it cannot link, which is a bug: {error}"
            ));
        };
        let crowding = variables_in_the_way(&pieces);
        pieces.retain(|piece| segments.contains(&piece.segment));
        let needed: usize = pieces.iter().map(|piece| piece.size).sum();
        let what = match segments[0].as_str() {
            "ZEROPAGE" => "variables in the zero page",
            "BSS" | "LOWBSS" => "variables",
            _ => "code and data",
        };
        let room = needed - excess;
        let beside = match crowding {
            1.. if segments[0] == "STARTUP" => format!(" beside {crowding} bytes of variables"),
            _ => String::new(),
        };
        Diagnostic::error(format!(
            "{what} take {needed} bytes, {excess} more than the {room} there is room for{beside}"
        ))
        .with_details(self.table(&pieces))
    }

    /// A table of who has the most code and data in a game that was linked, its parts included.
    pub fn largest(&self, image: &Image) -> String {
        let is_shipped = |piece: &&Placed| !["ZEROPAGE", "BSS", "LOWBSS"].contains(&piece.segment.as_str());
        self.table(&Vec::from_iter(image.pieces().iter().filter(is_shipped).cloned()))
    }

    /// The largest owners first. The runtime comes last, as no author can cut it.
    fn table(&self, pieces: &[Placed]) -> String {
        let mut sizes = BTreeMap::<&str, usize>::new();
        for piece in pieces {
            *sizes.entry(self.of(piece)).or_default() += piece.size;
        }
        let runtime = sizes.remove(RUNTIME);
        let mut rows = Vec::from_iter(sizes.into_iter().map(|(owner, size)| (size, owner.to_owned())));
        rows.sort_by_key(|(size, _)| Reverse(*size));
        if rows.len() > LISTED_OWNERS + 1 {
            let others = rows.split_off(LISTED_OWNERS);
            rows.push((others.iter().map(|(size, _)| size).sum(), format!("{} other things", others.len())));
        }
        rows.extend(runtime.map(|size| (size, RUNTIME.to_owned())));
        rows.iter().map(|(size, owner)| format!("{size:8}  {owner}\n")).collect()
    }
}
