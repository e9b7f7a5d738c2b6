//! A reader who pages through scenes, the sheet and the bag, and seeks out the branches that have not been taken.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use rpg64_language::rules::Interpreter;

use super::parts::Tour;
use super::route::Route;
use super::scenario::Command;
use super::scrolling::Scrolled;
use super::{Story, laws};
use crate::features::bench::{Branch, Prompt, Tally};
use crate::features::menu::bot::RETURN;
use crate::features::{Laws, Witness};

/// A game of a story has these, and two more for each line that has a text.
const KEYS_IN_A_SHORT_GAME: usize = 60;
const KEYS_ON_THE_LAST_SHEET: usize = 10;
/// Within another game. A scenario may offer a menu that the reader never leaves.
const KEYS_IN_A_SCENE: usize = 400;
/// The games on all machines together get this much effort, and more for each game's worth of the story.
/// After that they are short, so a branch that cannot be reached costs no more than the story is long.
const LEAST_EFFORT: usize = 4000;
const WHOLE_GAMES: usize = 8;
const MACHINES: usize = 4;
/// A branch leads on from other flags and sheets each time, so once is not enough.
const TIMES_FOR_A_BRANCH: usize = 3;
const GAMES_BEFORE_MEDDLING: usize = 4;
/// Within another game, the reader strays in all but one of this many.
const GAMES_IN_A_ROUND: usize = 4;

/// These go round both ends of the party.
const FIRST_KEYS_ON_THE_SHEET: [&str; 5] = ["left_key", "right_key", "right_key", "left_key", "bag_key"];

/// Where a story waits for a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Screen {
    Paragraph,
    FullPage,
    Choice,
    Sheet,
    Bag,
}

impl Screen {
    fn of(prompt: &Prompt) -> Option<Self> {
        prompt.rules.callers().take_while(|rule| *rule != "game_menu").find_map(|rule| match rule {
            "paragraph_finish" => Some(Self::Paragraph),
            "page_turn" => Some(Self::FullPage),
            "option_wait" | "long_option_wait" => Some(Self::Choice),
            "sheet_screen" => Some(Self::Sheet),
            "bag_screen" => Some(Self::Bag),
            _ => None,
        })
    }
}

/// In the bag: the digit of the item at this place in the book, or SPACE for the next page.
pub fn key_for_item(prompt: &Prompt, item: usize) -> u8 {
    laws::listed_items(prompt).iter().position(|listed| *listed == item).map_or(b' ', digit)
}

fn digit(place: usize) -> u8 {
    b'1' + place as u8
}

pub(super) fn ways_out(command: &Command) -> usize {
    match command {
        Command::Choose { choices, .. } => choices.len(),
        Command::When(..) | Command::Check(..) => 2,
        _ => 0,
    }
}

fn whole_effort(story: &Story, branches: usize) -> usize {
    LEAST_EFFORT + WHOLE_GAMES * (story.step_texts.len() + branches)
}

pub struct Reader<'a> {
    pub(super) story: &'a Story,
    pub(super) route: Route<'a>,
    /// How often each has been taken.
    taken: BTreeMap<Branch, usize>,
    pub(super) could_loop_silently: OnceCell<bool>,
    /// How many there are to take. Some may be out of any game's reach.
    branches: usize,
    /// It takes each option with equal chance, and presses no key that it need not.
    is_steady: bool,
    /// It tries the keys of the sheet and the bag, which can take gear off.
    strays: bool,
    meddles: bool,
    tour: Tour,
    keys_left: usize,
    /// Each key and each branch takes one.
    effort_left: usize,
    /// The place of the option that it is scrolling to.
    aim: Option<usize>,
    first_keys_on_the_sheet: std::slice::Iter<'static, &'static str>,
}

impl<'a> Reader<'a> {
    pub fn new(story: &'a Story) -> Self {
        let scenarios = story.scenarios().into_iter().map(|scenario| &story.script.scenarios[scenario]);
        let steps = scenarios.flat_map(|scenario| &story.script.steps[scenario.steps.clone()]);
        let branches = steps.map(|step| ways_out(&step.command)).sum();
        Self {
            story,
            route: Route::new(story),
            taken: BTreeMap::new(),
            could_loop_silently: OnceCell::new(),
            branches,
            is_steady: false,
            strays: false,
            meddles: false,
            tour: Tour::default(),
            keys_left: 0,
            effort_left: whole_effort(story, branches) / MACHINES,
            aim: None,
            first_keys_on_the_sheet: FIRST_KEYS_ON_THE_SHEET.iter(),
        }
    }

    /// One for statistics, who reads as a player might.
    pub fn steady(story: &'a Story) -> Self {
        Self { is_steady: true, ..Self::new(story) }
    }

    pub(super) fn wants_to_take(&self, branch: Branch) -> bool {
        self.taken.get(&branch).is_none_or(|times| *times < TIMES_FOR_A_BRANCH)
    }

    fn note(&mut self, branch: Option<Branch>) {
        if let Some(branch) = branch {
            *self.taken.entry(branch).or_default() += 1;
            self.effort_left = self.effort_left.saturating_sub(1);
        }
    }

    /// Now and then looks at the sheet first, or presses a key that does nothing.
    fn key_in_a_dialogue(&mut self, screen: Screen, prompt: &mut Prompt) -> u8 {
        let sheet_key = prompt.state().get("sheet_key") as u8;
        match prompt.rng.u8(..24) {
            0 if self.strays && !matches!(sheet_key, b' ' | RETURN | b'1'..=b'9') => return sheet_key,
            1 if !self.is_steady && sheet_key != b'0' => return b'0',
            _ => {}
        }
        if self.route.step.is_some() && self.tour.lead(self.story, prompt) {
            self.keys_left = self.keys_left.max(KEYS_IN_A_SCENE);
        }
        let key = match screen {
            Screen::Choice => self.choose(prompt),
            _ => [b' ', RETURN][prompt.rng.usize(..2)],
        };
        if self.meddles
            && let Err(failure) = self.meddle(prompt)
        {
            self.route.hold(false, &format!("a sheet can be changed ({})", failure.message));
        }
        key
    }

    /// Favours the options that have been taken least.
    fn choose(&mut self, prompt: &mut Prompt) -> u8 {
        let step = self.route.step.unwrap_or_default();
        let weariness = |place: &usize| match self.taken.get(&Branch { step, way: self.route.listed[*place] })
        {
            _ if self.is_steady => prompt.rng.usize(..),
            Some(times) => 1 + prompt.rng.usize(..=*times),
            None => 0,
        };
        let places = 0..self.route.listed.len();
        let aim = self.aim.filter(|place| places.contains(place));
        let Some(place) = aim.or_else(|| places.min_by_key(weariness)) else { return b' ' };
        let page = Scrolled::shown(self.story, prompt);
        let reads_on = |page: Scrolled| !page.offers(place) || !self.is_steady && prompt.rng.u8(..4) == 0;
        self.aim = page.is_some_and(reads_on).then_some(place);
        if self.aim.is_some() {
            return b' ';
        }
        let branch = self.route.choose(place);
        self.note(branch);
        digit(place - page.map_or(0, |page| page.first))
    }
}

fn stray_key_on_the_sheet(prompt: &mut Prompt) -> u8 {
    let named = ["left_key", "right_key", "bag_key"];
    match prompt.rng.usize(..7) {
        place @ 0..3 => prompt.state().get(named[place]) as u8,
        3 => digit(prompt.rng.usize(..4)),
        _ => b' ',
    }
}

/// Half of the time a digit, which may be one past the last.
fn stray_key_in_the_bag(prompt: &mut Prompt) -> u8 {
    let listed = laws::listed_items(prompt).len();
    if prompt.rng.bool() { digit(prompt.rng.usize(..=listed)) } else { b' ' }
}

impl Witness for Reader<'_> {
    fn start_game(&mut self, number: usize) {
        let is_novel = self.story.is_the_whole_game;
        self.route = Route::new(self.story);
        self.tour.start_game();
        self.strays = !self.is_steady && (is_novel || !number.is_multiple_of(GAMES_IN_A_ROUND));
        self.meddles = !self.is_steady && is_novel && number >= GAMES_BEFORE_MEDDLING;
        self.keys_left = match self.effort_left {
            _ if !is_novel => KEYS_IN_A_SCENE,
            0 => KEYS_IN_A_SHORT_GAME,
            _ => KEYS_IN_A_SHORT_GAME + 2 * self.story.step_texts.len(),
        };
    }

    fn watch(&mut self, rules: &Interpreter, function: &str, arguments: &[i64]) {
        let branch = self.route.follow(rules, function, arguments);
        self.note(branch);
        if let Some(scenario) = self.route.reached.take() {
            self.tour.played.insert(scenario);
        }
        if !self.story.is_the_whole_game {
            if matches!(function, "scenes_play" | "sheet_visit" | "bag_screen") && self.route.step.is_none() {
                self.keys_left = KEYS_IN_A_SCENE;
            }
        } else if function == "sheet_screen" && rules.callers().next() == Some("novel_play") {
            self.keys_left = self.keys_left.min(KEYS_ON_THE_LAST_SHEET);
        }
    }

    fn laws(&mut self, prompt: &Prompt) -> Laws {
        match Screen::of(prompt) {
            Some(screen) => laws::of_a_prompt(self.story, &self.route, screen, prompt),
            None => self.route.verdict(),
        }
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        let screen = Screen::of(prompt)?;
        self.keys_left = self.keys_left.checked_sub(1)?;
        self.effort_left = self.effort_left.saturating_sub(1);
        Some(match screen {
            Screen::Paragraph | Screen::Choice => self.key_in_a_dialogue(screen, prompt),
            Screen::Sheet if self.strays => match self.first_keys_on_the_sheet.next() {
                Some(name) => prompt.state().get(name) as u8,
                None => stray_key_on_the_sheet(prompt),
            },
            Screen::Bag if self.strays => stray_key_in_the_bag(prompt),
            _ => b' ',
        })
    }

    fn wants_more_games(&self) -> bool {
        let well_known = self.taken.keys().filter(|branch| !self.wants_to_take(**branch)).count();
        self.story.is_the_whole_game && well_known < self.branches && self.effort_left > 0
            || self.tour.goes_on()
    }

    fn report(&mut self, tally: &mut Tally) {
        tally.branches = Some(self.branches);
        tally.taken.clone_from(&self.taken);
        tally.scenarios_played.extend(&self.tour.played);
    }

    /// The earlier readers could not tell each other what they had seen, so this one gets at least a third of the effort.
    fn take_over(&mut self, tally: &Tally) {
        let effort = whole_effort(self.story, self.branches);
        self.effort_left = effort.saturating_sub(tally.keys).max(effort / 3);
        self.taken.clone_from(&tally.taken);
        self.tour = Tour::after(tally.scenarios_played.clone(), self.story);
    }
}
