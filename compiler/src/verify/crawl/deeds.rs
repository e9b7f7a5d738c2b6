//! Attacks, skills and the hero's actions, on the host.

use rpg64_language::diagnostics::Checked;

use super::map::beside;
use super::world::{HERO, Message, World};
use crate::features::dungeon::crawl::tiles::Tile;
use crate::features::stats::book::{Act, DEFENCE, Effect, HEALTH, MAX_EXP, POINT};

/// What follows an action of the hero's.
pub enum Sequel {
    /// It took no time.
    Nothing,
    Turn,
    Scene(usize),
    Stairs,
}

impl World<'_> {
    fn say(
        &mut self,
        name: &'static str,
        [a, b]: [usize; 2],
        numbers: Vec<(&'static str, i64)>,
        phrase: Vec<u8>,
    ) {
        let people = [a, b].map(|who| self.creatures[who].person);
        self.messages.push(Message {
            name,
            people,
            is_about_the_party: !self.is_monster(b),
            numbers,
            phrase,
        });
    }

    fn remark(&mut self, name: &'static str) {
        self.say(name, [HERO; 2], Vec::new(), Vec::new());
    }

    pub(super) fn attack(&mut self, a: usize, b: usize) -> Checked<()> {
        let mut known = Vec::new();
        for rule in &self.crawl.combat.0 {
            let hits = known.iter().any(|(name, _, value)| *name == "hit" && *value != 0);
            if rule.cell != "damage" || hits == (rule.name == "damage") {
                let cell = if rule.cell == "damage" { "skill_amount" } else { rule.cell };
                let value =
                    self.party.between([a, b], &rule.expr, &known, &rule.routine, (cell, rule.bytes))?;
                known.push((rule.cell, value.to_le_bytes()[..rule.bytes].to_vec(), value));
            }
        }
        let numbers = Vec::from_iter(known.into_iter().map(|(name, _, value)| (name, value)));
        let [hit, critical, damage] = ["hit", "critical", "damage"]
            .map(|wanted| numbers.iter().find(|(name, _)| *name == wanted).map_or(0, |(_, value)| *value));
        let (name, wounded) = [("miss", a), ("hit", b), ("critical", b)][(hit * (1 + critical)) as usize];
        self.say(name, [a, b], numbers, Vec::new());
        if hit == 0 && self.crawl.combat.rule("miss_damage").is_none() {
            return Ok(());
        }
        self.party.people[wounded].wound(damage);
        self.settle(a, wounded)
    }

    pub fn helps(&self, skill: usize) -> bool {
        let skill = &self.party.book().skills[skill];
        skill.is_for_self || matches!(skill.effect, Effect::Heal | Effect::Shield)
    }

    pub(super) fn use_skill(&mut self, skill: usize, a: usize, b: usize) -> Checked<()> {
        let (story, amount) = (&self.crawl.story, self.party.perform(skill, a, b)?);
        let name = if matches!(story.engine.book.skills[skill].effect, Effect::Heal | Effect::Shield) {
            "help"
        } else {
            "skill"
        };
        self.say(name, [a, b], vec![("damage", amount)], self.crawl.names.skills[skill].codes.clone());
        self.settle(a, b)
    }

    /// Those of the party whom gear or a scene has left with no health fall, the hero last.
    pub fn settle_party(&mut self) -> Checked<()> {
        for who in self.party.members().into_iter().rev() {
            if self.creatures[who].place.is_some() {
                self.settle(who, who)?;
            }
        }
        Ok(())
    }

    fn settle(&mut self, a: usize, b: usize) -> Checked<()> {
        if self.party.people[b].current[HEALTH] > 0 {
            return Ok(());
        }
        (self.creatures[b].place, self.creatures[b].goal) = (None, None);
        self.say("death", [a, b], Vec::new(), Vec::new());
        if !self.is_monster(b) {
            return Ok(());
        }
        for loot in &self.crawl.minds[self.creatures[b].person].loot {
            if self.party.dice.roll(99).cast_signed() < loot.percent {
                let count =
                    loot.least + self.party.dice.roll((loot.most - loot.least).cast_unsigned()).cast_signed();
                if count > 0 {
                    self.find(loot.item, count)?;
                }
            }
        }
        let (exp, level) = (self.party.people[b].exp, self.party.people[HERO].build.level);
        self.exp_owed = (self.exp_owed + exp).min(MAX_EXP);
        self.party.act(HERO, &Act::AddExp(exp))?;
        if self.party.people[HERO].build.level > level {
            self.remark("level_up");
            self.settle(HERO, HERO)?;
        }
        Ok(())
    }

    fn find(&mut self, item: usize, count: i64) -> Checked<()> {
        self.say(
            "found",
            [HERO; 2],
            Vec::new(),
            self.crawl.story.codes(self.crawl.story.view.items[item + 1]),
        );
        self.party.act(HERO, &Act::AddItem(item, count)).map(drop)
    }

    pub fn step(&mut self, direction: usize) -> Checked<Sequel> {
        let (from, to) = (self.hero(), beside(self.hero(), direction));
        match self.occupant(to) {
            Some(monster) if self.is_monster(monster) => {
                return self.attack(HERO, monster).map(|()| self.spend_a_point());
            }
            Some(companion) => self.creatures[companion].place = None,
            None => {}
        }
        if !self.enter(HERO, to) {
            let scene = self.crawl.tiles.scenes.get(&self.map[to].tile);
            return Ok(scene.map_or(Sequel::Nothing, |scene| Sequel::Scene(*scene)));
        }
        self.trail = from;
        self.map.look_from(to, self.crawl.sight);
        let tile = self.map[to].tile;
        self.map.put(to, tile.remains());
        if matches!(tile, Tile::Stairs(_)) {
            self.remark("stairs");
        } else if let Some(item) = tile.item() {
            self.find(item, 1)?;
        }
        Ok(match self.crawl.tiles.scenes.get(&tile) {
            Some(scene) => Sequel::Scene(*scene),
            None => self.spend_a_point(),
        })
    }

    pub fn wait(&mut self) -> Sequel {
        if matches!(self.map[self.hero()].tile, Tile::Stairs(_)) {
            Sequel::Stairs
        } else {
            self.spend_a_point()
        }
    }

    fn spend_a_point(&mut self) -> Sequel {
        let (lives, points) = (!self.is_over(), &mut self.party.people[HERO].current[POINT]);
        *points -= i64::from(lives && *points > 0);
        Sequel::Turn
    }

    pub fn next_skill(&mut self) -> Sequel {
        self.chosen_skill = (self.chosen_skill + 1) % self.party.people[HERO].skills.len().max(1);
        Sequel::Nothing
    }

    pub fn use_chosen_skill(&mut self) -> Checked<Sequel> {
        let refusal = match self.party.people[HERO].skills.get(self.chosen_skill).copied() {
            None => "cannot_pay",
            Some(skill)
                if self.party.book().skills[skill].effect == Effect::Heal
                    && !self.party.people[HERO].can_be_healed() =>
            {
                "unhurt"
            }
            Some(skill) => {
                let range = self.party.book().skills[skill].range;
                let target = if self.helps(skill) {
                    Some(HERO)
                } else {
                    self.look_for_foe(HERO)
                        .filter(|(.., distance)| *distance as i64 <= range)
                        .map(|(foe, ..)| foe)
                };
                match target {
                    Some(target) if self.party.pay(HERO, skill) => {
                        return self.use_skill(skill, HERO, target).map(|()| Sequel::Turn);
                    }
                    Some(_) => "cannot_pay",
                    None => "no_target",
                }
            }
        };
        self.remark(refusal);
        Ok(Sequel::Nothing)
    }

    pub fn end_turn(&mut self) -> Checked<()> {
        if self.is_over() || self.party.people[HERO].current[POINT] > 0 {
            return Ok(());
        }
        self.others_act()?;
        // A stun that lands during these turns adds nothing.
        for _ in 0..self.party.people[HERO].stunned_turns {
            if !self.is_over() {
                self.others_act()?;
            }
        }
        if !self.is_over() {
            let sees_no_foe = self.nearest_foe(HERO).is_none();
            let hero = &mut self.party.people[HERO];
            hero.stunned_turns = 0;
            hero.refill(POINT);
            if sees_no_foe {
                hero.refill(DEFENCE);
            }
        }
        Ok(())
    }
}
