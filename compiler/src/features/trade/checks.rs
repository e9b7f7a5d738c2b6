//! Tries every deal and every recipe with too little, just enough, and too much in the bag.

use fastrand::Rng;
use rpg64_language::diagnostics::Checked;

use super::Trade;
use super::workshops::Goods;
use crate::features::bench::{Bench, Build, Check, Report};
use crate::features::stats::bag_count;
use crate::features::stats::book::MAX_COUNT;
use crate::features::stats::engine::counted;

const LAW: &str = "the bag, which gives and gets just what the pack says, or else stays as it is";

/// A call that must take and give these, or do nothing.
struct Exchange<'a> {
    routine: &'a str,
    number: usize,
    takes: &'a Goods,
    gives: &'a Goods,
}

impl Trade {
    pub(super) fn try_everything(&self, build: &Build, rng: &mut Rng) -> Checked<Report> {
        let mut bench = Bench::new(build, rng)?;
        bench.call("characters_reset", &[])?;
        let (mut deals, mut recipes) = (0, 0);
        for (number, shop) in
            self.shops.iter().enumerate().filter(|_| build.program.image.address("deal_make").is_some())
        {
            let sides =
                shop.sells.iter().map(|deal| (deal, true)).chain(shop.buys.iter().map(|deal| (deal, false)));
            for (deal, is_a_sale) in sides {
                for lot in [1, rng.i64(2..=99)] {
                    bench.set(bench.state().variable("shop").spot(), number as i64);
                    bench.set(bench.state().variable("lot").spot(), lot);
                    let (goods, money) =
                        (Goods::from([(deal.item, lot)]), Goods::from([(shop.currency, lot * deal.price)]));
                    let (takes, gives) = if is_a_sale { (&money, &goods) } else { (&goods, &money) };
                    self.try_exchange(
                        &Exchange { routine: "deal_make", number: deals, takes, gives },
                        &mut bench,
                        rng,
                    )?;
                }
                deals += 1;
            }
        }
        for recipe in
            self.workshops.recipes.iter().filter(|_| build.program.image.address("batch_make").is_some())
        {
            let exchange = Exchange {
                routine: "batch_make",
                number: recipes,
                takes: &recipe.input,
                gives: &recipe.output,
            };
            self.try_exchange(&exchange, &mut bench, rng)?;
            recipes += 1;
        }
        let made = [("deals", deals), ("recipes", recipes)].into_iter().filter(|(_, count)| *count > 0);
        let checks = made.map(|(name, count)| Check { exhaustive: true, ..Check::sampled(name, count) });
        Ok(Report { checks: checks.collect(), ..Report::default() })
    }

    fn try_exchange(&self, exchange: &Exchange, bench: &mut Bench, rng: &mut Rng) -> Checked<()> {
        let Exchange { routine, number, takes, gives } = *exchange;
        // Each is what one item lacks, and by how much one would overflow.
        for (lack, excess) in [(0, -rng.i64(1..1000)), (1, 0), (0, 0), (0, 1)] {
            let mut before = Goods::from_iter(gives.iter().map(|(item, count)| (*item, MAX_COUNT - count)));
            before.extend(takes);
            for (goods, change) in [(takes, -lack), (gives, excess)] {
                rng.choice(goods.keys())
                    .into_iter()
                    .for_each(|item| *before.entry(*item).or_default() += change);
            }
            for (item, count) in &mut before {
                *count = (*count).clamp(0, MAX_COUNT);
                bench.set(bench.state().variable("bag").entry(counted(Some(*item)) as i64).spot(), *count);
            }
            let whole_bag =
                |bench: &Bench| Vec::from_iter((0..self.items).map(|item| bag_count(bench.state(), item)));
            let mut expected = whole_bag(bench);
            let has_enough = takes.iter().all(|(item, count)| before[item] >= *count);
            if has_enough && gives.iter().all(|(item, count)| before[item] + count <= MAX_COUNT) {
                takes.iter().for_each(|(item, count)| expected[*item] -= count);
                gives.iter().for_each(|(item, count)| expected[*item] += count);
            }
            bench.call(routine, &[number as i64])?;
            bench.machine.expect(LAW, expected, whole_bag(bench))?;
        }
        Ok(())
    }
}
