//! Plays a battle as a careful player might, from what the screen shows and what the formulas are likely to give.

use rpg64_language::reference::{Dice, evaluate_fractions};
use rpg64_language::rules::State;

use crate::features::forms::{Awaited, key_for_value};
use crate::features::stats::book::{ATTACK, DEFENCE, Effect, HEALTH, MAX_BOUND, POINT, Person, Skill};
use crate::features::stats::{Engine, Field, Sheet, bag_count, fraction, rounded};
use crate::features::statuses::element_halves;

/// As `orders.rules` has them.
const PLAIN_ATTACK: i64 = 0x100;
const ORDER_ITEM: i64 = 0x101;
const ORDER_WAIT: i64 = 0x102;
/// A formula with dice is taken to give the mean of these rolls.
const SAMPLES: u32 = 8;

#[derive(Clone, Copy)]
struct Plan {
    order: i64,
    seat: usize,
    /// A place in the book.
    item: Option<usize>,
}

pub struct Tactician<'a> {
    engine: &'a Engine,
    state: State<'a>,
    fighters: Vec<Sheet<'a>>,
    party: usize,
    acting: usize,
}

/// The share of its whole health that the party has.
pub fn party_health(engine: &Engine, state: State) -> f64 {
    let members =
        (0..engine.book.cast()).map(|who| engine.sheet(state, who)).filter(|sheet| sheet.is_in_party());
    let health = Vec::from_iter(members.map(|sheet| [sheet.current(HEALTH), sheet.maximum(HEALTH)]));
    let sum = |which: usize| health.iter().map(|pair| pair[which]).sum::<i64>() as f64;
    sum(0) / sum(1).max(1.0)
}

impl<'a> Tactician<'a> {
    /// The next key, or `None` unless a battle that is still open waits for one. It keeps nothing from one key to the next.
    pub fn key(engine: &'a Engine, state: State<'a>) -> Option<u8> {
        let awaited = Awaited::in_state(state);
        if matches!(awaited, Awaited::Nothing | Awaited::Step | Awaited::StepOnAFloor | Awaited::Outcome) {
            return None;
        } else if awaited == Awaited::Report {
            return Some(b' ');
        }
        let seated = state.variable("seated").entries().take(state.get("seats") as usize);
        let fighters = seated.map(|who| engine.sheet(state, who.get() as usize)).collect();
        let [party, acting] = ["first_foe_seat", "acting"].map(|name| state.get(name) as usize);
        let plan = Self { engine, state, fighters, party, acting }.plan();
        let wanted = match awaited {
            Awaited::Order => Some(plan.order),
            // The player has opened another order's list, which SPACE leaves.
            _ if state.get("deed") != plan.order => None,
            Awaited::Target => Some(plan.seat as i64),
            _ => plan.item.map(|item| item as i64 + 1),
        };
        Some(wanted.map_or(b' ', |value| key_for_value(value, state)))
    }

    fn plan(&self) -> Plan {
        let attack = self.best_attack(self.foe_to_spare());
        let ends_the_battle = attack.is_some_and(|plan| self.foes().all(|foe| self.is_felled_by(plan, foe)));
        let rescue = || self.revival().or_else(|| self.healing()).filter(|_| !ends_the_battle);
        let wait = Plan { order: ORDER_WAIT, seat: self.acting, item: None };
        rescue().or_else(|| self.bracing()).or(attack).unwrap_or(wait)
    }

    fn health(&self, seat: usize) -> i64 {
        self.fighters[seat].current(HEALTH)
    }

    fn allies(&self) -> impl Iterator<Item = usize> {
        (0..self.party).filter(|seat| self.health(*seat) > 0)
    }

    fn foes(&self) -> impl Iterator<Item = usize> {
        (self.party..self.fighters.len()).filter(|seat| self.health(*seat) > 0)
    }

    fn skill(&self, order: i64) -> Option<&'a Skill> {
        self.engine.book.skills.get(order as usize).filter(|_| order < PLAIN_ATTACK)
    }

    fn person(&self, seat: usize) -> &'a Person {
        &self.engine.book.people[self.fighters[seat].person()]
    }

    /// Those that the menu of this seat would list, and that it can pay for.
    fn orders(&self, seat: usize) -> Vec<i64> {
        let (sheet, skills) = (self.fighters[seat], &self.engine.book.skills);
        let points = if seat == self.acting { sheet.current(POINT) } else { sheet.maximum(POINT) };
        let can_pay = |skill: &Skill| {
            skill.points <= points
                && skill
                    .cost
                    .is_none_or(|(pool, cost)| seat >= self.party || sheet.pool(pool) >= fraction(cost))
        };
        let attack = (!sheet.skills().iter().any(|skill| skills[*skill].is_a_blow())).then_some(PLAIN_ATTACK);
        attack
            .into_iter()
            .chain(
                sheet.skills().into_iter().filter(|skill| can_pay(&skills[*skill])).map(|skill| skill as i64),
            )
            .collect()
    }

    fn likely_amount(&self, order: i64, actor: usize, target: usize) -> i64 {
        let Some(skill) = self.skill(order) else { return self.fighters[actor].current(ATTACK) };
        let value_of = |name: &str| match Field::of_fighter(name, &self.engine.book) {
            Some((side, field)) => self.fighters[if side == "a" { actor } else { target }].field(field),
            None => fraction(0),
        };
        let (mut dice, samples) = (Dice(1), if skill.formula.expr.rolls_dice() { SAMPLES } else { 1 });
        let mut sample = || {
            evaluate_fractions(&skill.formula.expr, &value_of, &mut dice)
                .map_or(0, |value| rounded(&value.snapped()).clamp(0, MAX_BOUND))
        };
        (0..samples).map(|_| sample()).sum::<i64>() * element_halves(skill, self.person(target))
            / (2 * i64::from(samples))
    }

    fn likely_harm(&self, order: i64, actor: usize, target: usize) -> i64 {
        if self.skill(order).is_none_or(Skill::harms) { self.likely_amount(order, actor, target) } else { 0 }
    }

    /// What must be dealt to fell that one.
    fn toughness(&self, order: i64, seat: usize) -> i64 {
        let pierces = self.skill(order).is_some_and(|skill| skill.effect == Effect::Pierce);
        self.health(seat) + if pierces { 0 } else { self.fighters[seat].current(DEFENCE) }
    }

    fn reaches(&self, plan: Plan, seat: usize) -> bool {
        seat == plan.seat || self.skill(plan.order).is_some_and(|skill| skill.extras.for_all.is_some())
    }

    fn is_felled_by(&self, plan: Plan, foe: usize) -> bool {
        self.reaches(plan, foe)
            && self.likely_harm(plan.order, self.acting, foe) >= self.toughness(plan.order, foe)
    }

    /// The most that a foe is likely to deal to that one in a round.
    fn threat(&self, foe: usize, prey: usize) -> i64 {
        let blows = self.orders(foe).into_iter().map(|order| self.likely_harm(order, foe, prey));
        blows.max().unwrap_or(0) * self.fighters[foe].maximum(POINT).max(1)
    }

    fn danger(&self, seat: usize) -> i64 {
        self.foes().map(|foe| self.threat(foe, seat)).sum()
    }

    /// The one that takes the most threat away for each blow. Of equals the first counts, which is the cheapest.
    fn best_attack(&self, spared: Option<usize>) -> Option<Plan> {
        let mut orders = self.orders(self.acting);
        orders
            .sort_by_key(|order| self.skill(*order).and_then(|skill| skill.cost).map_or(0, |(_, cost)| cost));
        let gain = |plan: Plan, foe: usize| match self.likely_harm(plan.order, self.acting, foe) {
            0 => 0.0,
            harm => {
                (1 + self.threat(foe, self.acting)) as f64
                    / ((self.toughness(plan.order, foe) + harm - 1) / harm) as f64
            }
        };
        let plans = orders.into_iter().flat_map(|order| {
            self.foes().filter(move |foe| Some(*foe) != spared).map(move |seat| Plan {
                order,
                seat,
                item: None,
            })
        });
        let weighed = plans.map(|plan| {
            (plan, self.foes().filter(|foe| self.reaches(plan, *foe)).map(|foe| gain(plan, foe)).sum::<f64>())
        });
        weighed
            .filter(|(_, gain)| *gain > 0.0)
            .reduce(|best, next| if next.1 > best.1 { next } else { best })
            .map(|(plan, _)| plan)
    }

    /// Each skill with this effect that can be aimed at that one of the party, with its likely amount.
    fn help(&self, seat: usize, is_wanted: impl Fn(&Skill) -> bool) -> Vec<(Plan, i64)> {
        let fits = |skill: &Skill| {
            is_wanted(skill)
                && if skill.is_for_self { seat == self.acting } else { skill.extras.is_for_an_ally }
        };
        let orders =
            self.orders(self.acting).into_iter().filter(|order| self.skill(*order).is_some_and(fits));
        orders
            .map(|order| (Plan { order, seat, item: None }, self.likely_amount(order, self.acting, seat)))
            .collect()
    }

    /// The skill, or else the item, that gives that one the most health, if that is more than `least`.
    fn best_remedy(&self, seat: usize, least: i64) -> Option<Plan> {
        let is_fallen = self.health(seat) == 0;
        let skills =
            self.help(seat, |skill| skill.effect == Effect::Heal && skill.extras.revives == is_fallen);
        let held = self.engine.book.items.iter().enumerate().filter(|(place, item)| {
            item.is_a_remedy() && bag_count(self.state, *place) > 0 && (item.revives || !is_fallen)
        });
        let items = held
            .map(|(place, item)| (Plan { order: ORDER_ITEM, seat, item: Some(place) }, item.heal))
            .collect();
        [skills, items].into_iter().find_map(|remedies: Vec<(Plan, i64)>| {
            remedies
                .into_iter()
                .filter(|(_, amount)| *amount > least)
                .max_by_key(|(_, amount)| *amount)
                .map(|(plan, _)| plan)
        })
    }

    fn revival(&self) -> Option<Plan> {
        let mut fallen = (0..self.party)
            .filter(|seat| self.health(*seat) == 0 && self.fighters[*seat].maximum(HEALTH) > 0);
        fallen.find_map(|seat| self.best_remedy(seat, 0))
    }

    /// For one who may not last the round. A remedy that gives less than the foes take only puts off the end.
    fn healing(&self) -> Option<Plan> {
        let sharers = self.allies().count() as i64;
        let is_in_need = |seat: &usize| {
            let (health, most) = (self.health(*seat), self.fighters[*seat].maximum(HEALTH));
            5 * health < 2 * most
                || 2 * health <= most && self.toughness(PLAIN_ATTACK, *seat) <= self.danger(*seat)
        };
        let seat = self.allies().filter(is_in_need).min_by_key(|seat| self.health(*seat))?;
        let missing = self.fighters[seat].maximum(HEALTH) - self.health(seat);
        let least = self.danger(seat) / (sharers * sharers);
        self.best_remedy(seat, least).filter(|_| missing > least)
    }

    /// The shield that a lone fighter can raise at no cost, with its likely amount, unless some foe pierces shields.
    fn free_shield(&self) -> Option<(Plan, i64)> {
        let pierces = |foe: usize| {
            self.fighters[foe]
                .skills()
                .into_iter()
                .any(|skill| self.engine.book.skills[skill].effect == Effect::Pierce)
        };
        let shields = self.help(self.acting, |skill| skill.effect == Effect::Shield && skill.cost.is_none());
        shields
            .into_iter()
            .max_by_key(|(_, amount)| *amount)
            .filter(|_| self.allies().count() == 1 && !self.foes().any(pierces))
    }

    /// Shields last beyond a battle, so against foes who take less than one gives, it makes up for lost health.
    fn bracing(&self) -> Option<Plan> {
        let is_worn = self.toughness(PLAIN_ATTACK, self.acting) < self.fighters[self.acting].maximum(HEALTH);
        self.free_shield()
            .filter(|(_, amount)| is_worn && *amount > self.danger(self.acting))
            .map(|(plan, _)| plan)
    }

    /// The weakest is left for last, to brace against, if the fighter is likely to outlast the others.
    fn foe_to_spare(&self) -> Option<usize> {
        let (me, (_, shield)) = (self.acting, self.free_shield()?);
        let spared = self
            .foes()
            .min_by_key(|foe| self.threat(*foe, me))
            .filter(|foe| self.threat(*foe, me) < shield)?;
        let (mut danger, mut loss) = (self.danger(me), 0);
        for foe in self.foes().filter(|foe| *foe != spared) {
            let blows = self
                .orders(me)
                .into_iter()
                .map(|order| (self.toughness(order, foe), self.likely_harm(order, me, foe)));
            let rounds = blows
                .filter(|(_, harm)| *harm > 0)
                .map(|(toughness, harm)| (toughness + harm - 1) / harm)
                .min()?;
            loss += rounds * danger - self.threat(foe, me);
            danger -= self.threat(foe, me);
        }
        (loss > 0 && loss < self.toughness(PLAIN_ATTACK, me)).then_some(spared)
    }
}
