//! The steps that look at a game and press whatever keys it takes: `skip`, `choose`, `walk`, `travel`, `use` and `fight`.

use rpg64_emu::Key;
use rpg64_language::rules::Addresses;

use super::{Done, Runner};
use crate::features::battle::Tactician;
use crate::features::forms::Awaited;
use crate::features::world::Place;
use crate::features::world::guide::ACT;
use crate::harness::game::Playable;
use crate::harness::pages;

/// For one step. The longest way on the largest map is shorter.
const MOST_KEYS: usize = 20_000;
const MOST_WALKS: usize = 500;
const MOST_BATTLES_IN_A_ROW: usize = 50;
const MOST_PAGES_OF_A_MENU: usize = 200;

/// What a walk does next.
enum Move {
    Press(usize),
    /// It ends with this action.
    Last(usize),
    Done,
}

impl Runner<'_> {
    fn tap(&mut self, key: Key) -> Done {
        self.press(key)?;
        self.settle()
    }

    fn tap_code(&mut self, code: u8) -> Done {
        self.tap(Key::from_petscii(code).ok_or_else(|| format!("no key gives the code {code}"))?)
    }

    pub(super) fn skip(&mut self) -> Done {
        self.get_ready_for_check()?;
        let addresses = self.case.program.game.as_deref().map(Playable::addresses);
        for _ in 0..MOST_KEYS {
            let shows_a_picture =
                addresses.as_ref().is_some_and(|addresses| self.awaited(addresses) == Awaited::Picture);
            if !shows_a_picture && !self.case.program.hints.is_text_waiting(&self.c64) {
                return Ok(());
            }
            self.tap_code(b' ')?;
        }
        Err(format!("the text has not ended after {MOST_KEYS} pages").into())
    }

    pub(super) fn choose(&mut self, text: &str) -> Done {
        self.skip()?;
        let mut pages = Vec::new();
        while pages.len() < MOST_PAGES_OF_A_MENU && !pages.contains(&self.c64.screen_text()) {
            if let Some(key) = pages::key_for(text, &self.c64) {
                return self.tap(key);
            }
            pages.push(self.c64.screen_text());
            if self.case.program.hints.has_more_lines(&self.c64) {
                self.tap_code(b' ')?;
            }
        }
        Err("no line of a choice or a menu has this text".to_owned().into())
    }

    fn awaited(&self, addresses: &Addresses) -> Awaited {
        Awaited::in_state(addresses.in_ram(self.c64.ram()))
    }

    /// It ends on the page that tells how the battle went.
    pub(super) fn fight(&mut self, game: &Playable) -> Done {
        self.get_ready_for_check()?;
        let (addresses, Some(engine)) = (game.addresses(), game.product.engine()) else { return Ok(()) };
        for _ in 0..MOST_KEYS {
            let Some(key) = Tactician::key(engine, addresses.in_ram(self.c64.ram())) else { return Ok(()) };
            self.tap_code(key)?;
        }
        Err(format!("the battle has not ended after {MOST_KEYS} keys").into())
    }

    /// Walks to the cell through whatever battles and texts there are on the way, unless it comes to another map.
    pub(super) fn travel(&mut self, game: &Playable, goal: Place) -> Done {
        self.skip()?;
        let addresses = game.addresses();
        let whereabouts = |runner: &Self| game.whereabouts(addresses.in_ram(runner.c64.ram()), &runner.c64);
        let start = whereabouts(self).map(|(map, _)| map);
        for _ in 0..MOST_WALKS {
            self.walk(game, goal, false)?;
            for _ in 0..MOST_BATTLES_IN_A_ROW {
                self.fight(game)?;
                self.skip()?;
                if !matches!(self.awaited(&addresses), Awaited::Order) {
                    break;
                }
            }
            match whereabouts(self) {
                Some((map, place)) if Some(map) == start && place != goal => {}
                _ => return Ok(()),
            }
        }
        Err(format!("the hero has been stopped {MOST_WALKS} times on the way").into())
    }

    /// With `acts`, it goes next to the cell and acts on it.
    pub(super) fn walk(&mut self, game: &Playable, goal: Place, acts: bool) -> Done {
        self.get_ready_for_check()?;
        let addresses = game.addresses();
        if self.awaited(&addresses) == Awaited::Outcome {
            self.tap_code(b' ')?;
        }
        let whereabouts = |runner: &Self| {
            let is_walking = matches!(runner.awaited(&addresses), Awaited::Step | Awaited::StepOnAFloor);
            game.whereabouts(addresses.in_ram(runner.c64.ram()), &runner.c64).filter(|_| is_walking)
        };
        let (map, mut place) = whereabouts(self).ok_or_else(|| {
            "the game does not wait on a map; `skip`, `choose` or `fight` may have to come first".to_owned()
        })?;
        for _ in 0..MOST_KEYS {
            let (action, is_last) = match self.next_move(game, &addresses, goal, acts) {
                Some(Move::Done) => return Ok(()),
                Some(Move::Press(action)) => (action, false),
                Some(Move::Last(action)) => (action, true),
                None => return Err(format!("no way leads there from {} {}", place[0], place[1]).into()),
            };
            let key = addresses.in_ram(self.c64.ram()).variable("key_table").entry(action as i64).get();
            self.tap_code(key as u8)?;
            match whereabouts(self) {
                Some((same, next))
                    if !is_last
                        && same == map
                        && next[0].abs_diff(place[0]) + next[1].abs_diff(place[1]) <= 1 =>
                {
                    place = next
                }
                _ => return Ok(()),
            }
        }
        Err(format!("the hero is not there after {MOST_KEYS} keys").into())
    }

    /// `None` if there is no way.
    fn next_move(&self, game: &Playable, addresses: &Addresses, goal: Place, acts: bool) -> Option<Move> {
        let state = addresses.in_ram(self.c64.ram());
        if let Some(guide) = game.floor_guide(state, &self.c64) {
            let arrived = if acts { Move::Last(ACT) } else { Move::Done };
            return if guide.hero() == goal {
                Some(arrived)
            } else {
                guide.step_towards(goal).map(Move::Press)
            };
        }
        let guide = game.product.world()?.guide(state)?;
        match acts {
            true => guide
                .action_to_use(goal)
                .map(|action| if action == ACT { Move::Last(ACT) } else { Move::Press(action) }),
            false if guide.hero == goal => Some(Move::Done),
            false => guide.step_towards(|place| place == goal).map(Move::Press),
        }
    }
}
