//! A set of small numbers, for the analyses that run many times over each function.

/// The first 128 members need no allocation, and few functions have more.
#[derive(Clone, Debug, Default)]
pub struct Set {
    first: u128,
    rest: Vec<u128>,
}

const WORD: usize = u128::BITS as usize;

impl Set {
    pub fn contains(&self, member: usize) -> bool {
        let word = if member < WORD { self.first } else { *self.rest.get(member / WORD - 1).unwrap_or(&0) };
        word >> (member % WORD) & 1 == 1
    }

    pub fn insert(&mut self, member: usize) {
        *self.word_of(member) |= 1 << (member % WORD);
    }

    pub fn remove(&mut self, member: usize) {
        *self.word_of(member) &= !(1 << (member % WORD));
    }

    /// The members below 8, one to a bit.
    pub fn low(&self) -> u8 {
        self.first as u8
    }

    pub fn insert_low(&mut self, members: u8) {
        self.first |= u128::from(members);
    }

    pub fn remove_low(&mut self, members: u8) {
        self.first &= !u128::from(members);
    }

    /// Adds the members of `other`, and says whether any was new.
    pub fn absorb(&mut self, other: &Self) -> bool {
        let mut grew = other.first & !self.first != 0;
        self.first |= other.first;
        if self.rest.len() < other.rest.len() {
            self.rest.resize(other.rest.len(), 0);
        }
        for (mine, theirs) in self.rest.iter_mut().zip(&other.rest) {
            grew |= theirs & !*mine != 0;
            *mine |= theirs;
        }
        grew
    }

    pub fn meets(&self, other: &Self) -> bool {
        self.words().zip(other.words()).any(|(mine, theirs)| mine & theirs != 0)
    }

    /// In rising order.
    pub fn members(&self) -> impl Iterator<Item = usize> {
        self.words().enumerate().flat_map(|(number, mut word)| {
            std::iter::from_fn(move || {
                let bit = (word != 0).then(|| word.trailing_zeros())?;
                word &= word - 1;
                Some(number * WORD + bit as usize)
            })
        })
    }

    fn words(&self) -> impl Iterator<Item = u128> {
        std::iter::once(self.first).chain(self.rest.iter().copied())
    }

    fn word_of(&mut self, member: usize) -> &mut u128 {
        let Some(number) = (member / WORD).checked_sub(1) else { return &mut self.first };
        if self.rest.len() <= number {
            self.rest.resize(number + 1, 0);
        }
        &mut self.rest[number]
    }
}

#[test]
fn a_set_holds_members_on_both_sides_of_its_first_word() {
    let mut set = Set::default();
    [300, 0, 127, 128].into_iter().for_each(|member| set.insert(member));
    set.remove(127);
    let mut copy = Set::default();
    assert!(copy.absorb(&set) && !copy.absorb(&set));
    assert_eq!(Vec::from_iter(copy.members()), [0, 128, 300]);
    assert!(copy.contains(300) && !copy.contains(1000));
}
