//! The dice, as `dice.s`, `roll.s` and `chance.s` must roll them.

use num_rational::BigRational;
use num_traits::{One, Signed};

use crate::formula::Pool;

/// A 32-bit xorshift generator with the shifts 8, 9 and 23.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Dice(pub u32);

impl Dice {
    fn byte(&mut self) -> u8 {
        // 0 would stay 0 for ever.
        let mut state = self.0.max(1);
        state ^= state << 8;
        state ^= state >> 9;
        state ^= state << 23;
        self.0 = state;
        (state >> 24) as u8
    }

    /// A number from 0 to `max`, each as likely: draws as many bits as `max` has until they fit.
    pub fn roll(&mut self, max: u64) -> u64 {
        let mask = u64::MAX.checked_shr(max.leading_zeros()).unwrap_or(0).to_le_bytes();
        loop {
            let drawn = u64::from_le_bytes(mask.map(|bits| if bits == 0 { 0 } else { self.byte() & bits }));
            if drawn <= max {
                return drawn;
            }
        }
    }

    /// The sum of the dice that are kept.
    pub fn pool(&mut self, pool: Pool) -> i64 {
        let mut faces = Vec::from_iter((0..pool.count).map(|_| 1 + self.roll(u64::from(pool.faces) - 1)));
        faces.sort_unstable();
        if pool.keeps_highest {
            faces.reverse();
        }
        faces[..pool.kept.into()].iter().sum::<u64>().cast_signed()
    }

    /// Whether a uniform real number in [0, 1), drawn bit by bit, is below `odds`.
    pub fn chance(&mut self, mut odds: BigRational) -> bool {
        if odds >= BigRational::one() {
            return true;
        }
        while odds.is_positive() {
            odds = &odds + &odds;
            let odds_bit = odds >= BigRational::one();
            if odds_bit != (self.byte() >= 0x80) {
                return odds_bit;
            }
            odds = odds.fract();
        }
        false
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The generator is linear, so `steps` of it are a power of its matrix over GF(2).
    fn after(mut steps: u64, mut state: u32) -> u32 {
        let apply = |matrix: &[u32; 32], v: u32| {
            (0..32).filter(|bit| v >> bit & 1 == 1).fold(0, |sum, bit| sum ^ matrix[bit])
        };
        let mut matrix = std::array::from_fn(|bit| {
            let mut dice = Dice(1 << bit);
            dice.byte();
            dice.0
        });
        while steps > 0 {
            if steps & 1 == 1 {
                state = apply(&matrix, state);
            }
            matrix = matrix.map(|column| apply(&matrix, column));
            steps >>= 1;
        }
        state
    }

    #[test]
    fn the_generator_visits_every_state_but_zero() {
        let period = u64::from(u32::MAX);
        assert_eq!(after(period, 1), 1);
        for prime_factor in [3, 5, 17, 257, 65537] {
            assert_ne!(after(period / prime_factor, 1), 1);
        }
    }

    #[test]
    fn every_pair_of_d20_rolls_is_as_likely() {
        let (mut dice, mut counts) = (Dice(0), [0.0_f64; 400]);
        for _ in 0..200_000 {
            counts[(dice.roll(19) * 20 + dice.roll(19)) as usize] += 1.0;
        }
        let chi_square: f64 = counts.iter().map(|count| (count - 500.0).powi(2) / 500.0).sum();
        // 399 degrees of freedom: fair dice fall outside this about twice in a thousand.
        assert!((317.0..492.0).contains(&chi_square), "{chi_square}");
    }

    #[test]
    fn a_chance_of_a_third_comes_true_a_third_of_the_time() {
        let mut dice = Dice(7);
        let hits = (0..30_000).filter(|_| dice.chance(BigRational::new(1.into(), 3.into()))).count();
        assert!((9_750..10_250).contains(&hits), "{hits}");
    }
}
