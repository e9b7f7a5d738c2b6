//! How the lines start with which a game says what SPACE does. A test reads them off the screen.

use crate::features::menu::lines::COLUMNS;
use crate::pack::Catalogue;

#[derive(Clone)]
pub struct Hints {
    pub dialogue: String,
    pub go_on: String,
    pub more: [String; 3],
}

/// Those of a game in English.
impl Default for Hints {
    fn default() -> Self {
        let more = ["SPACE shows the rest", "1-9 choose   SPACE more", "SPACE next page, or back"]
            .map(str::to_owned);
        Self { dialogue: "SPACE".to_owned(), go_on: "SPACE go on".to_owned(), more }
    }
}

impl Hints {
    /// Call this once the catalogue has been asked what it has no use for.
    pub fn of(catalogue: &Catalogue) -> Self {
        let start = |name: &str| {
            let text = catalogue.interface_text(name);
            let before_any_key = text.text().split("${").next().unwrap_or_default().trim();
            if before_any_key.is_empty() {
                "SPACE".to_owned()
            } else {
                before_any_key.chars().take(COLUMNS / 2).collect()
            }
        };
        let bag_keys = catalogue.interface_text("bag_keys");
        let next_page = bag_keys.text().trim().rsplit("  ").next().unwrap_or_default().to_owned();
        Self {
            dialogue: start("dialogue_keys"),
            go_on: start("world/form_go_on"),
            more: [start("more_options"), start("world/form_more"), next_page],
        }
    }
}
