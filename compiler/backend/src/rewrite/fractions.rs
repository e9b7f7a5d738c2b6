//! Multiplies by a binary fraction, dropping each low bit as soon as it can no longer matter.

use rpg64_language::Range;

use super::Pass;
use super::linear::Linear;
use super::sums::{Recoding, digits};
use crate::graph::{Binary, Node};

/// Up to this many values are tried one by one, which allows shorter fractions than a bound does.
const MAX_TRIED_VALUES: i64 = 512;
const MAX_PLACES: u32 = 34;
/// With more, a mean is found sooner by summing first.
const MAX_MEAN_PLACES: u32 = 12;
/// The shortest fraction is not always the one with the fewest ones.
const FRACTIONS_COMPARED: usize = 4;

/// `(factor * x + constant) / divisor`, rounded down.
#[derive(Clone, Copy, Debug)]
pub struct Fraction {
    pub factor: i64,
    pub constant: i64,
    pub divisor: i64,
}

/// The bits of a constant that cost nothing beside adds at the places of `ones`: first those that the
/// shift before an add leaves in the carry, then those too that take a `sec` for a `clc`.
fn free_bits(ones: i64, places: u32) -> [i64; 2] {
    let later_adds = ones & ones.wrapping_sub(1);
    let shifted_out = (later_adds | 1 << places) >> 1 & !later_adds;
    [shifted_out & !(1 << (places - 1)), later_adds | shifted_out]
}

/// The bits of a constant that are added if no add after the first has a `clc`.
fn carries_of_all_adds(ones: i64) -> i64 {
    (ones & ones.wrapping_sub(1)) >> 1
}

/// One of the `allowed` constants that has only free bits.
fn free_constant(ones: i64, places: u32, allowed: Range) -> Option<i64> {
    let largest_within = |mask: i64| {
        let bits = (0..places).rev().map(|place| mask & 1 << place);
        bits.fold(0, |sum, bit| if sum + bit <= allowed.high { sum + bit } else { sum })
    };
    let [carries, all] = free_bits(ones, places);
    let adds = all & ones;
    let free =
        [carries_of_all_adds(ones), carries, carries | adds & !(carries << 1), adds].map(largest_within);
    free.into_iter().find(|constant| allowed.contains(*constant))
}

/// Splits the constant of a sum of several terms into a carry for its first add, bits above its last add, which
/// can be added to a narrow sum, and a rest that the shifts leave in the carry.
fn cheap_parts(form: &Linear, constant: i64, ones: i64, places: u32) -> Option<(bool, i64)> {
    (form.terms.len() > 1).then_some(())?;
    let late = ((1 << places) - 1) & !((2 << ones.ilog2()) - 1);
    let starts_with_two = form.terms.iter().filter(|(_, factor)| factor & 1 == 1).count() > 1;
    let rest = |first_carry: bool| constant - i64::from(first_carry);
    let fits = |first_carry: &bool| rest(*first_carry) & !(late | carries_of_all_adds(ones)) == 0;
    let first_carry = [starts_with_two, false]
        .into_iter()
        .filter(fits)
        .max_by_key(|first| (rest(*first) & !late).count_ones())?;
    Some((first_carry, rest(first_carry) & late))
}

/// One of the `allowed` constants that takes the fewest `clc`, and at most one add of its own.
fn cheap_constant(form: &Linear, ones: i64, places: u32, allowed: Range) -> Option<i64> {
    let with_cost = |constant: i64| {
        let (first_carry, late) = cheap_parts(form, constant, ones, places)?;
        let cleared = carries_of_all_adds(ones) & !(constant - i64::from(first_carry));
        Some((cleared.count_ones() + 3 * u32::from(late != 0), constant))
    };
    (allowed.low..=allowed.high).filter_map(with_cost).min().map(|(_, constant)| constant)
}

impl Fraction {
    /// One with the same values over `range`, and a power of two for its divisor.
    pub fn in_binary(self, range: Range) -> Option<Self> {
        let longest = MAX_PLACES.min(58_u32.saturating_sub(range.bits()));
        let found = (1..=longest).flat_map(|places| {
            let below = (i128::from(self.factor) << places) / i128::from(self.divisor);
            [below, below + 1].into_iter().filter_map(move |factor| self.with(factor, places, range))
        });
        found.take(FRACTIONS_COMPARED).min_by_key(|(cost, _)| *cost).map(|(_, fraction)| fraction)
    }

    /// Gives a rough cost too.
    fn with(self, factor: i128, places: u32, range: Range) -> Option<(u32, Self)> {
        let factor = i64::try_from(factor).ok().filter(|factor| (1..1 << places).contains(factor))?;
        let allowed = self.constants_for(factor, places, range)?;
        let free = free_constant(factor, places, allowed);
        let cost = 3 * factor.count_ones() + places - factor.trailing_zeros() + 3 * u32::from(free.is_none());
        Some((cost, Self { factor, constant: free.unwrap_or(allowed.high), divisor: 1 << places }))
    }

    /// The constants with which `factor` over two to the `places` gives the same values.
    fn constants_for(self, factor: i64, places: u32, Range { low, high }: Range) -> Option<Range> {
        let (unit, divisor) = (1_i128 << places, i128::from(self.divisor));
        let dividend = |x: i64| i128::from(self.factor) * i128::from(x) + i128::from(self.constant);
        let product = |x: i64| i128::from(factor) * i128::from(x);
        let narrowed = |(least, most): (i128, i128), (from, to): (i128, i128)| {
            Some((least.max(from), most.min(to))).filter(|(least, most)| least <= most)
        };
        let period = self.divisor.min(high - low + 1);
        let (least, most) = if 2 * period <= MAX_TRIED_VALUES {
            // The error changes evenly from one period to the next, so the first and last decide.
            let wanted = |x: i64| dividend(x).div_euclid(divisor) * unit - product(x);
            let mut each = (0..period).flat_map(|step| [low + step, high - step]).map(wanted);
            each.try_fold((i128::MIN, i128::MAX), |so_far, from| narrowed(so_far, (from, from + unit - 1)))?
        } else {
            // An error from 0 to below one part in the divisor cannot reach the next whole number.
            let reaching =
                |parts: i128, x: i64| (parts * unit + divisor - 1).div_euclid(divisor) - product(x);
            let [first, last] =
                [low, high].map(|x| (reaching(dividend(x), x), reaching(dividend(x) + 1, x) - 1));
            narrowed(first, last)?
        };
        Some(Range::new(least.try_into().ok()?, most.try_into().ok()?))
    }
}

impl Pass<'_, '_> {
    /// For a weighted mean of bytes: a sum with the same quotient by a power of two, and that power.
    pub(super) fn in_binary(&self, form: &Linear, divisor: i64) -> Option<(Linear, u32)> {
        let are_bytes = form.terms.iter().all(|(node, _)| self.graph.range(*node).within(Range::BYTE));
        (are_bytes && form.terms.len() == 2 && Range::only(divisor).bits() <= 8).then_some(())?;
        (1..=MAX_MEAN_PLACES).find_map(|places| {
            let binary = form.map(|factor| ((factor << places) + divisor / 2) / divisor, 0);
            binary.terms.iter().all(|(_, factor)| *factor < 1 << places).then_some(())?;
            // An error from 0 to below one part in the divisor cannot reach the next whole number.
            let error = binary.times(divisor).minus(&form.times(1 << places)).range(self.graph);
            let allowed = Range::new(
                (divisor - 1 - error.low).div_euclid(divisor),
                ((1 << places) - 1 - error.high).div_euclid(divisor),
            );
            let ones = binary.terms.iter().fold(0, |ones, (_, factor)| ones | factor);
            let constant = cheap_constant(&binary, ones, places, allowed).unwrap_or(allowed.high);
            (!allowed.is_empty()).then(|| (binary.offset(constant), places))
        })
    }

    /// `form` over two to the `places`, rounded down. Its factors are positive and below that power.
    pub(super) fn halving_sum(&mut self, form: &Linear, places: u32) -> Linear {
        let mut digits = digits(form, Recoding::Binary);
        digits.sort_by_key(|digit| digit.place);
        let Some(first) = digits.first().map(|digit| digit.place) else {
            return Linear::constant(form.constant >> places);
        };
        let ones = digits.iter().fold(0, |ones, digit| ones | 1 << digit.place);
        let constant = form.constant & ((1 << places) - (1 << first));
        let (mut first_carry, late) =
            cheap_parts(form, constant, ones, places).filter(|_| self.is_thorough).unwrap_or((false, 0));
        let (constant, start) = (constant - i64::from(first_carry) - late, i64::from(first_carry));
        let [shifted_out, free] = free_bits(ones, places);
        // An add has only one carry, so it cannot serve two bits.
        let is_shifted_out = constant & !carries_of_all_adds(ones) == 0;
        let is_free =
            is_shifted_out || (constant & !free == 0 && (constant & shifted_out) << 1 & constant == 0);
        let mut carries = if is_free { constant } else { 0 };
        let mut exact = Linear::constant(constant - carries);
        let (mut sum, mut sum_place) = (self.graph.constant(exact.constant >> first), first);
        for digit in digits {
            let (shifted, mut carry) = self.halved(sum, digit.place - sum_place, digit.place, &mut carries);
            if carry.is_none() && !is_shifted_out && digit.place > first && carries >> digit.place & 1 == 1 {
                carries ^= 1 << digit.place;
                carry = Some(self.graph.constant(1));
            }
            if !exact.terms.is_empty() && std::mem::take(&mut first_carry) {
                carry = Some(self.graph.constant(1));
            }
            sum = self.graph.add(shifted, digit.node);
            sum = carry.map_or(sum, |carry| self.graph.add(sum, carry));
            sum_place = digit.place;
            let added = constant - carries + start - i64::from(first_carry);
            exact = exact.plus(&Linear::multiple(digit.node, 1 << digit.place)).with_constant(added);
            // The ranges of the parts would allow the carry on top of the largest value.
            sum = self.graph.assume(sum, exact.range(self.graph).shifted_right(sum_place));
        }
        if late != 0 {
            let place = late.trailing_zeros();
            let shifted = self.graph.shift_right(sum, place - sum_place);
            (sum, sum_place) = (self.graph.with_constant(Binary::Add, shifted, late >> place), place);
        }
        let (shifted, carry) = self.halved(sum, places - sum_place, places, &mut carries);
        debug_assert_eq!(carries, 0);
        let carry = carry.map_or(Linear::default(), |carry| self.atom(carry));
        self.atom(shifted).plus(&carry).offset(form.constant >> places)
    }

    /// Shifts `sum` by `bits`, to `place`. If the bit of `carries` below that place is set, it is
    /// taken, and the last bit shifted out is given to stand for it.
    fn halved(&mut self, sum: Node, bits: u32, place: u32, carries: &mut i64) -> (Node, Option<Node>) {
        if bits == 0 || *carries >> (place - 1) & 1 == 0 {
            return (self.graph.shift_right(sum, bits), None);
        }
        *carries ^= 1 << (place - 1);
        let nearly = self.graph.shift_right(sum, bits - 1);
        (self.graph.shift_right(nearly, 1), Some(self.graph.with_constant(Binary::And, nearly, 1)))
    }
}

#[test]
fn a_binary_fraction_has_the_values_of_the_fraction_it_stands_for() {
    let rng = &mut fastrand::Rng::with_seed(1);
    for _ in 0..300 {
        let divisor = rng.i64(3..1000);
        let fraction = Fraction { factor: rng.i64(1..divisor), constant: rng.i64(0..divisor), divisor };
        let range = Range::new(rng.i64(-50..50), rng.i64(50..3000));
        let binary = fraction.in_binary(range).unwrap();
        let value = |of: Fraction, x: i64| (of.factor * x + of.constant).div_euclid(of.divisor);
        assert_eq!(binary.divisor.count_ones(), 1);
        assert_eq!((range.low..=range.high).find(|x| value(fraction, *x) != value(binary, *x)), None);
    }
}
