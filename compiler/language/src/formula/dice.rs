//! Dice as players write them: `d20`, `2d6`, `d%` and `4d6kh3`.

const MAX_DICE: u8 = 100;
/// Choosing among dice compares each with each, in code that has no loop.
const MAX_DICE_TO_CHOOSE_FROM: u8 = 10;
const PERCENTILE_FACES: &str = "100";

/// Longer words first, so that `kh` is not read as `k`.
const CHOICES: [(&str, Choice); 5] = [
    ("kh", Choice::KeepHighest),
    ("kl", Choice::KeepLowest),
    ("dh", Choice::DropHighest),
    ("dl", Choice::DropLowest),
    ("k", Choice::KeepHighest),
];

#[derive(Clone, Copy)]
enum Choice {
    KeepHighest,
    KeepLowest,
    DropHighest,
    DropLowest,
}

/// Equal dice that are rolled together. Its value is the sum of those that are kept.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    pub count: u8,
    pub faces: u16,
    /// From 1 to `count`.
    pub kept: u8,
    pub keeps_highest: bool,
}

/// Dice as they are written, before their numbers are checked.
pub(super) struct Notation<'a> {
    count: &'a str,
    faces: &'a str,
    choice: Option<(Choice, &'a str)>,
    /// In bytes.
    pub length: usize,
}

fn split_digits(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()))
}

fn split_choice(text: &str) -> Option<(Choice, &str)> {
    CHOICES.into_iter().find_map(|(word, choice)| {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word).then_some((choice, rest))
    })
}

impl<'a> Notation<'a> {
    /// `None` unless the text starts with dice that are no part of a longer name.
    pub fn at_start_of(text: &'a str) -> Option<Self> {
        let (count, rest) = split_digits(text);
        let rest = rest.strip_prefix(['d', 'D'])?;
        let (faces, mut rest) = match rest.strip_prefix('%') {
            // `d % 3` is a remainder, whatever its spacing.
            Some(after) if count.is_empty() && starts_an_operand(after.trim_start()) => return None,
            Some(after) => (PERCENTILE_FACES, after),
            None => split_digits(rest),
        };
        let mut choice = None;
        if let Some((kind, after)) = split_choice(rest) {
            let (number, after) = split_digits(after);
            (choice, rest) = (Some((kind, number)), after);
        }
        let runs_on = rest.starts_with(|c: char| c.is_alphanumeric() || c == '_' || c == '.');
        (!faces.is_empty() && !runs_on).then(|| Self {
            count,
            faces,
            choice,
            length: text.len() - rest.len(),
        })
    }

    pub fn pool(&self) -> Result<Pool, String> {
        let count = one_to(MAX_DICE, self.count).ok_or(format!("a roll has 1 to {MAX_DICE} dice"))?;
        let faces = self.faces.parse().ok().filter(|faces| *faces > 0);
        let faces = faces.ok_or(format!("a die has 1 to {} faces", u16::MAX))?;
        let Some((choice, number)) = self.choice else {
            return Ok(Pool { count, faces, kept: count, keeps_highest: true });
        };
        if count > MAX_DICE_TO_CHOOSE_FROM {
            return Err(format!(
                "a roll that keeps or drops dice may have {MAX_DICE_TO_CHOOSE_FROM} at most"
            ));
        }
        let kept = match choice {
            Choice::KeepHighest | Choice::KeepLowest => one_to(count, number),
            Choice::DropHighest | Choice::DropLowest => one_to(count - 1, number).map(|gone| count - gone),
        };
        let kept = kept.ok_or(format!("this roll can keep 1 to {count} of its dice"))?;
        Ok(Pool {
            count,
            faces,
            kept,
            keeps_highest: matches!(choice, Choice::KeepHighest | Choice::DropLowest),
        })
    }
}

fn starts_an_operand(text: &str) -> bool {
    text.starts_with(|c: char| c.is_alphanumeric() || "_.($".contains(c))
}

/// A number that is left out is 1.
fn one_to(most: u8, digits: &str) -> Option<u8> {
    let number = if digits.is_empty() { 1 } else { digits.parse().ok()? };
    (1..=most).contains(&number).then_some(number)
}
