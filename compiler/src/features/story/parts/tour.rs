//! Leads the last games of a verification to the scenes that no game has come to, such as those of a deep floor.
//!
//! While a scenario waits for a key, and nothing is to follow it, such a scene is made the next.

use std::collections::BTreeSet;

use crate::features::bench::Prompt;
use crate::features::story::Story;
use crate::features::story::steps::NO_SCENE;

/// A crawl may have no scene near its start.
const MOST_GAMES_IN_VAIN: usize = 3;

#[derive(Default)]
pub struct Tour {
    /// The scenarios of which a step has been played.
    pub played: BTreeSet<usize>,
    /// The first comes last.
    scenes_left: Vec<usize>,
    games_in_vain: usize,
}

impl Tour {
    /// Flags that no game leads to must not be what sends a sound story round in circles.
    pub fn after(played: BTreeSet<usize>, story: &Story) -> Self {
        let is_wanted = story.parts.is_some() && !story.script.could_loop_silently();
        let scenes_left = story.scenes.iter().rev().copied().filter(|_| is_wanted).collect();
        let mut tour = Self { played, scenes_left, games_in_vain: 0 };
        tour.pass_over_the_played(story);
        tour
    }

    fn pass_over_the_played(&mut self, story: &Story) {
        let has_been_played = |scene: &mut usize| {
            story.script.scenes[*scene].scenarios.iter().all(|scenario| self.played.contains(scenario))
        };
        while self.scenes_left.pop_if(has_been_played).is_some() {}
    }

    pub fn start_game(&mut self) {
        self.games_in_vain += 1;
    }

    pub fn goes_on(&self) -> bool {
        !self.scenes_left.is_empty() && self.games_in_vain < MOST_GAMES_IN_VAIN
    }

    /// Says whether it has changed what follows.
    pub fn lead(&mut self, story: &Story, prompt: &mut Prompt) -> bool {
        self.pass_over_the_played(story);
        if self.scenes_left.is_empty() || prompt.state().get("next_scene") != NO_SCENE as i64 {
            return false;
        }
        let label = self.scenes_left.pop().map(|scene| story.script.scene_label(scene).to_string());
        let Some(address) = label.and_then(|label| prompt.rules.addresses().of(&label)) else { return false };
        let spot = prompt.state().variable("next_scene").spot();
        prompt.set(spot, address.into());
        self.games_in_vain = 0;
        true
    }
}
