//! The creatures of a floor, and what monsters and companions do, on the host.

use rpg64_language::diagnostics::Checked;

use super::map::{Map, Place, beside, byte, distance};
use crate::features::dungeon::crawl::Crawl;
use crate::features::dungeon::crawl::minds::Behaviour;
use crate::features::stats::book::{Act, DEFENCE, Effect, HEALTH, POINT};
use crate::verify::party::Party;

pub const HERO: usize = 0;

/// It has the same number as its character in the party's model: the people, then the monsters.
#[derive(Clone, Default)]
pub struct Creature {
    pub person: usize,
    pub place: Option<Place>,
    pub(super) goal: Option<Place>,
    blocked_axis: Option<usize>,
    detour: Option<Detour>,
}

/// The directions of a monster that steps round others.
#[derive(Clone, Copy)]
struct Detour {
    ahead: usize,
    aside: usize,
}

/// The direction along an axis from one place to another; where they are level, right or down.
fn towards(from: Place, to: Place, axis: usize) -> usize {
    [2, 0][axis] + usize::from(to[axis] >= from[axis])
}

fn opposite(direction: usize) -> usize {
    direction ^ 1
}

pub struct Message {
    pub name: &'static str,
    /// The people who act and who are acted on.
    pub people: [usize; 2],
    pub is_about_the_party: bool,
    pub numbers: Vec<(&'static str, i64)>,
    pub phrase: Vec<u8>,
}

pub struct World<'a> {
    pub crawl: &'a Crawl,
    pub party: Party<'a>,
    pub map: Map,
    pub creatures: Vec<Creature>,
    pub depth: usize,
    pub chosen_skill: usize,
    pub messages: Vec<Message>,
    pub(super) trail: Place,
    pub(super) exp_owed: i64,
}

impl<'a> World<'a> {
    pub fn new(crawl: &'a Crawl, party: Party<'a>) -> Self {
        Self {
            crawl,
            party,
            map: Map::solid(),
            creatures: Vec::new(),
            depth: 0,
            chosen_skill: 0,
            messages: Vec::new(),
            trail: [0, 0],
            exp_owed: 0,
        }
    }

    pub fn reset(&mut self) -> Checked<()> {
        (self.depth, self.chosen_skill, self.exp_owed) = (0, 0, 0);
        self.party.reset()
    }

    pub fn descend(&mut self) -> Checked<()> {
        let owed = Act::AddExp(std::mem::take(&mut self.exp_owed));
        self.party
            .members()
            .into_iter()
            .skip(1)
            .try_for_each(|companion| self.party.act(companion, &owed).map(drop))?;
        self.depth += 1;
        self.build_floor();
        Ok(())
    }

    pub fn build_floor(&mut self) {
        let people = self.party.book().people.len();
        self.map = Map::new(&self.crawl.floors[self.depth - 1], &mut self.party.dice);
        self.party.people.truncate(people);
        self.creatures = (0..people).map(|person| Creature { person, ..Creature::default() }).collect();
        for &(person, place) in &self.map.arrivals {
            if person == HERO {
                (self.creatures[HERO].place, self.trail) = (Some(place), place);
            } else {
                self.creatures.push(Creature {
                    person,
                    place: Some(place),
                    goal: Some(place),
                    ..Creature::default()
                });
                self.party.people.push(self.party.people[person].clone());
            }
        }
    }

    pub fn is_monster(&self, who: usize) -> bool {
        who >= self.party.book().people.len()
    }

    pub fn is_over(&self) -> bool {
        self.party.people[HERO].current[HEALTH] == 0
    }

    pub fn hero(&self) -> Place {
        self.creatures[HERO].place.unwrap_or(self.trail)
    }

    pub fn occupant(&self, place: Place) -> Option<usize> {
        self.creatures.iter().position(|creature| creature.place == Some(place))
    }

    fn seen_at(&self, who: usize) -> Option<Place> {
        self.creatures[who].place.filter(|place| self.map[*place].is_visible)
    }

    /// Says whether the cell was free.
    pub(super) fn enter(&mut self, who: usize, place: Place) -> bool {
        let is_free = self.map[place].tile.is_open() && self.occupant(place).is_none();
        if is_free {
            self.creatures[who].place = Some(place);
        }
        is_free
    }

    /// With its place and its distance.
    pub fn nearest_foe(&self, who: usize) -> Option<(usize, Place, usize)> {
        let (own, foes) = (
            self.seen_at(who)?,
            (0..self.creatures.len()).filter(|other| self.is_monster(*other) != self.is_monster(who)),
        );
        foes.filter_map(|foe| self.seen_at(foe).map(|place| (foe, place, distance(own, place))))
            .min_by_key(|(.., distance)| *distance)
    }

    /// With no foe in sight, the shield refills.
    pub(super) fn look_for_foe(&mut self, who: usize) -> Option<(usize, Place, usize)> {
        self.nearest_foe(who).or_else(|| {
            self.party.people[who].current[DEFENCE] = self.party.people[who].maximum[DEFENCE];
            None
        })
    }

    pub(super) fn others_act(&mut self) -> Checked<()> {
        for who in HERO + 1..self.creatures.len() {
            let character = &mut self.party.people[who];
            let (is_companion, points) =
                (character.is_in_party && character.current[HEALTH] > 0, character.maximum[POINT]);
            if self.seen_at(who).is_none() && !(self.is_monster(who) && self.creatures[who].goal.is_some()) {
                if is_companion && !self.is_monster(who) {
                    self.enter(who, self.trail);
                }
            } else if self.party.people[who].stunned_turns > 0 {
                self.party.people[who].stunned_turns -= 1;
            } else {
                for _ in 0..points.max(1) {
                    self.act(who)?;
                    if self.is_over() {
                        return Ok(());
                    }
                }
            }
        }
        Ok(())
    }

    fn is_weak(&self, who: usize) -> bool {
        2 * self.party.people[who].current[HEALTH] <= self.party.people[who].maximum[HEALTH]
    }

    pub fn wants_to_flee(&self, who: usize) -> bool {
        self.is_weak(who) && self.crawl.minds[self.creatures[who].person].behaviour == Behaviour::Flee
    }

    /// The skill that it uses in place of a plain attack.
    fn skill_against(&self, who: usize, foe: usize, distance: usize) -> Option<usize> {
        let user = &self.party.people[who];
        let number = *user.skills.first().filter(|_| self.is_monster(who))?;
        let skill = &self.party.book().skills[number];
        let is_of_use = match skill.effect {
            Effect::Heal => self.is_weak(who),
            Effect::Shield => user.current[DEFENCE] <= user.maximum[DEFENCE],
            Effect::Damage | Effect::Pierce => {
                skill.stun.is_none() || self.party.people[foe].stunned_turns == 0
            }
        };
        let can_shoot = self.crawl.minds[self.creatures[who].person].range > 1;
        (if can_shoot { distance > 1 } else { is_of_use }).then_some(number)
    }

    fn act(&mut self, who: usize) -> Checked<()> {
        if self.creatures[who].place.is_none() {
            return Ok(());
        }
        let mind = &self.crawl.minds[self.creatures[who].person];
        let (detour, foe) = (self.creatures[who].detour.take(), self.look_for_foe(who));
        if let Some((foe, place, distance)) = foe {
            self.creatures[who].goal = Some(place);
            if self.wants_to_flee(who) && self.approach(who, true) {
                return Ok(());
            } else if distance as i64 <= mind.range {
                return match self.skill_against(who, foe, distance) {
                    Some(skill) => self.use_skill(skill, who, if self.helps(skill) { who } else { foe }),
                    None => self.attack(who, foe),
                };
            }
        } else if !self.is_monster(who) {
            self.creatures[who].goal = Some(self.hero());
        }
        if mind.behaviour == Behaviour::Guard || !self.close_in(who, detour, foe.is_some()) {
            let dice = &mut self.party.dice;
            self.creatures[who].goal = (mind.behaviour == Behaviour::Wander)
                .then(|| usize::from(byte(dice)))
                .map(|roll| [4 + roll % 32, 4 + roll / 16]);
        }
        Ok(())
    }

    /// One step towards its goal, or round those in its way. Says whether it moved.
    fn close_in(&mut self, who: usize, detour: Option<Detour>, sees_a_foe: bool) -> bool {
        let Creature { place: Some(place), goal: Some(goal), .. } = self.creatures[who] else { return false };
        if detour.is_some_and(|detour| self.step_round(who, place, detour)) || self.approach(who, false) {
            return true;
        }
        let gaps = [0, 1].map(|axis| place[axis].abs_diff(goal[axis]));
        let is_next_in_line = gaps[0] <= 1 && gaps[1] <= 1;
        let longer = usize::from(gaps[1] > gaps[0]);
        let detour =
            Detour { ahead: towards(place, goal, longer), aside: opposite(towards(place, goal, 1 - longer)) };
        sees_a_foe && self.is_monster(who) && !is_next_in_line && self.step_round(who, place, detour)
    }

    /// Steps ahead or, if a creature is there, to either side. Says whether it moved.
    fn step_round(&mut self, who: usize, place: Place, Detour { ahead, aside }: Detour) -> bool {
        if self.occupant(beside(place, ahead)).is_none() {
            return self.enter(who, beside(place, ahead));
        }
        let taken = [aside, opposite(aside)].into_iter().find(|side| self.enter(who, beside(place, *side)));
        self.creatures[who].detour = taken.map(|aside| Detour { ahead, aside });
        taken.is_some()
    }

    /// One step towards its goal, or away from it. Says whether it moved.
    fn approach(&mut self, who: usize, flees: bool) -> bool {
        let Creature { place: Some(place), goal: Some(goal), blocked_axis, .. } = self.creatures[who] else {
            return false;
        };
        let gaps = [0, 1].map(|axis| place[axis].abs_diff(goal[axis]));
        let first = blocked_axis.unwrap_or(usize::from(gaps[1] > gaps[0]));
        let mut step = |axis: usize| {
            let direction = towards(place, goal, axis);
            let direction = if flees { opposite(direction) } else { direction };
            (flees || gaps[axis] > 0) && self.enter(who, beside(place, direction))
        };
        let is_clear = step(first);
        let has_moved = is_clear || step(1 - first);
        self.creatures[who].blocked_axis = (!is_clear).then_some(first);
        has_moved
    }
}
