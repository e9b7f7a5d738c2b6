//! Follows battles in verification. It gives orders at random, and holds what comes of them to the manual.

use std::collections::BTreeSet;

use rpg64_language::rules::{Interpreter, State, View};

use super::Battles;
use crate::features::bench::{Prompt, Tally};
use crate::features::forms::{Awaited, any_listed_key};
use crate::features::menu::bot::STOP;
use crate::features::stats::book::{HEALTH, MAX_COUNT, MAX_EXP};
use crate::features::stats::engine::{BIND_STEP, counted};
use crate::features::story::windows::ARENA_TOP;
use crate::features::{Laws, Witness, require};

/// After this many orders the battle is rigged, so that it ends. After twice as many again the game is left.
const FAIR_ORDERS: usize = 12;
/// One battle in so many is rigged for the foes.
const BATTLES_FOR_A_DEFEAT: usize = 6;

/// As it stood when the first order was asked for.
struct Opening {
    /// Each fighter's, by seat.
    exp: Vec<i64>,
    bag: Vec<i64>,
}

pub struct Referee<'a> {
    battles: &'a Battles,
    fought: BTreeSet<usize>,
    battles_begun: usize,
    orders: usize,
    opening: Option<Opening>,
    /// What each of the party has earned, and the items that it has used, by the manual.
    earned: Vec<i64>,
    used: Vec<i64>,
    /// The rows may show a health that was changed from outside.
    is_rigged: bool,
}

fn records<'s>(state: State<'s>) -> Vec<View<'s>> {
    let seated = state.variable("seated").entries().take(state.get("seats") as usize);
    seated.map(|who| state.variable("records").entry(who.get())).collect()
}

fn health<'s>(record: View<'s>, which: &str) -> View<'s> {
    record.field(which).entry((BIND_STEP * HEALTH) as i64)
}

fn bag(state: State) -> Vec<i64> {
    state.variable("bag").entries().map(View::get).collect()
}

impl<'a> Referee<'a> {
    pub fn new(battles: &'a Battles) -> Self {
        Self {
            battles,
            fought: BTreeSet::new(),
            battles_begun: 0,
            orders: 0,
            opening: None,
            earned: Vec::new(),
            used: Vec::new(),
            is_rigged: false,
        }
    }

    fn note_a_kill(&mut self, foe: usize, state: State) {
        let party = &records(state)[..state.get("first_foe_seat") as usize];
        let standing = Vec::from_iter(party.iter().map(|record| health(*record, "current").get() > 0));
        let sharers = standing.iter().filter(|stands| **stands).count() as i64;
        self.earned.resize(party.len(), 0);
        for (earned, _) in self.earned.iter_mut().zip(standing).filter(|(_, stands)| *stands) {
            *earned += self.battles.foes[foe].worth / sharers;
        }
    }

    fn laws_of_the_rows(&self, prompt: &Prompt) -> Laws {
        let (state, fighters) = (prompt.state(), records(prompt.state()));
        let party = state.get("first_foe_seat") as usize;
        for (seat, record) in fighters.iter().enumerate() {
            let [now, most] = ["current", "maximum"].map(|which| health(*record, which).get());
            require(now <= most, "nobody has more health than its maximum")?;
            let row = prompt.screen_row(match (prompt.margin() > 0, seat < party) {
                (true, true) => ARENA_TOP + 1 + seat,
                (true, false) => continue,
                (false, true) => fighters.len() - party + 1 + seat,
                (false, false) => seat - party,
            });
            let shown = format!(" {now}/{most}").into_bytes();
            require(
                self.is_rigged || row.windows(shown.len()).any(|cells| cells == shown),
                "a battle shows each fighter's health",
            )?;
        }
        let stands = |record: &View| health(*record, "current").get() > 0;
        let acting = state.get("acting") as usize;
        require(
            acting < party && stands(&fighters[acting]),
            "only one of the party who stands is given orders",
        )?;
        require(fighters[party..].iter().any(stands), "a battle ends when its last foe falls")
    }

    fn laws_of_the_spoils(&self, opening: &Opening, state: State) -> Laws {
        let (fighters, party) = (records(state), state.get("first_foe_seat") as usize);
        for (seat, record) in fighters[..party].iter().enumerate() {
            let earned = self.earned.get(seat).copied().unwrap_or(0);
            let is_paid = record.field("exp").get() == MAX_EXP.min(opening.exp[seat] + earned);
            require(is_paid, "each kill's `Level` times `Exp` is divided among those who stand")?;
        }
        let mut least = opening.bag.clone();
        self.used.iter().for_each(|item| least[*item as usize] -= 1);
        let mut most = least.clone();
        let troop = &self.battles.troops[state.get("troop") as usize - 1];
        let fallen = troop
            .foes
            .iter()
            .zip(&fighters[party..])
            .filter(|(_, record)| health(**record, "current").get() == 0);
        for spoil in fallen.flat_map(|(foe, _)| &self.battles.foes[*foe].spoils) {
            least[counted(Some(spoil.item))] += if spoil.percent == 100 { spoil.least } else { 0 };
            most[counted(Some(spoil.item))] += spoil.most;
        }
        let is_within =
            |(item, count): (usize, i64)| (least[item].min(MAX_COUNT)..=most[item]).contains(&count);
        require(
            bag(state).into_iter().enumerate().all(is_within),
            "a battle takes only the items that are used, and gives only the loot of the fallen",
        )
    }

    /// Leaves one side with 1 health each, and the other with all of its own.
    fn rig(&mut self, prompt: &mut Prompt) {
        let party_loses =
            self.battles_begun.is_multiple_of(BATTLES_FOR_A_DEFEAT) && self.orders < 2 * FAIR_ORDERS;
        let party = prompt.state().get("first_foe_seat") as usize;
        let standing = records(prompt.state())
            .into_iter()
            .enumerate()
            .filter(|(_, record)| health(*record, "current").get() > 0);
        let changes = Vec::from_iter(standing.map(|(seat, record)| {
            let new = if (seat < party) == party_loses { 1 } else { health(record, "maximum").get() };
            (health(record, "current").spot(), new)
        }));
        changes.into_iter().for_each(|(spot, new)| prompt.set(spot, new));
        self.is_rigged = true;
    }
}

impl Witness for Referee<'_> {
    fn watch(&mut self, rules: &Interpreter, function: &str, arguments: &[i64]) {
        match function {
            "foes_seat" => {
                let state = rules.state();
                let party = state.variable("seated").entries().take(state.get("first_foe_seat") as usize);
                let exp =
                    party.map(|who| state.variable("records").entry(who.get()).field("exp").get()).collect();
                self.fought.insert(state.get("troop") as usize);
                *self = Self {
                    opening: Some(Opening { exp, bag: bag(state) }),
                    battles_begun: self.battles_begun + 1,
                    fought: std::mem::take(&mut self.fought),
                    ..Self::new(self.battles)
                };
            }
            "exp_divide" => self.note_a_kill(arguments[0] as usize, rules.state()),
            "item_remove" if rules.callers().any(|rule| rule == "remedy_try") => self.used.push(arguments[0]),
            _ => {}
        }
    }

    fn laws(&mut self, prompt: &Prompt) -> Laws {
        match &self.opening {
            _ if prompt.is_in("order_wait") => self.laws_of_the_rows(prompt),
            Some(opening) if prompt.is_in("spoils_share") && !prompt.is_in("page_turn") => {
                self.laws_of_the_spoils(opening, prompt.state())
            }
            _ => Ok(()),
        }
    }

    fn key(&mut self, prompt: &mut Prompt) -> Option<u8> {
        if !prompt.is_in("battle_play") {
            return None;
        }
        let awaited = Awaited::in_state(prompt.state());
        self.orders += usize::from(awaited == Awaited::Order);
        Some(match awaited {
            _ if self.orders > 5 * FAIR_ORDERS => STOP,
            Awaited::Order if self.orders > FAIR_ORDERS => {
                self.rig(prompt);
                if prompt.rng.bool() { b'1' } else { any_listed_key(prompt) }
            }
            Awaited::Order | Awaited::Target | Awaited::Item => any_listed_key(prompt),
            _ => b' ',
        })
    }

    fn report(&mut self, tally: &mut Tally) {
        tally.cover("troops", self.battles.troops.len()).extend(&self.fought);
    }
}
