//! What the manual says of flags, checks, dialogue, the sheet and the bag, checked on the machine's own state.

use super::Story;
use super::bot::Screen;
use super::choices::OPTION_DIGITS;
use super::route::{MadeCheck, Route};
use super::scenario::Command;
use super::scrolling::Scrolled;
use super::texts::{Atom, TextId};
use super::view::{Kind, Row};
use super::wrapping::{without_blanks, wrap};
use crate::features::bench::Prompt;
use crate::features::stats::book::HEALTH;
use crate::features::stats::{Sheet, bag_count, rounded};
use crate::features::{Laws, require};

const VALUE_COLUMN: usize = 20;
const BAG_PAGE: usize = 9;
/// For the KERNAL's `KEY_REPEAT`.
const REPEAT_NO_KEYS: i64 = 64;

pub(super) fn of_a_prompt(story: &Story, route: &Route, screen: Screen, prompt: &Prompt) -> Laws {
    route.verdict()?;
    let keys_repeat = prompt.state().get("KEY_REPEAT") != REPEAT_NO_KEYS;
    require(!(keys_repeat && prompt.is_in("scenes_play")), "a key that is held turns only one page")?;
    of_flags(story, route, prompt)?;
    route.latest_check.iter().try_for_each(|made| of_a_check(made, prompt))?;
    match screen {
        Screen::Paragraph | Screen::Choice => of_a_dialogue(story, route, screen, prompt),
        Screen::Sheet => of_the_sheet(story, prompt),
        Screen::Bag => of_the_bag(story, prompt),
        Screen::FullPage => require(
            prompt.state().get("lines_printed") == body(story, prompt).len() as i64,
            "a page is full before it is turned",
        ),
    }
}

fn of_flags(story: &Story, route: &Route, prompt: &Prompt) -> Laws {
    if story.script.flags.is_empty() {
        return Ok(());
    }
    let mut flags = prompt.state().variable("flags").entries().enumerate();
    let are_as_set = flags.all(|(flag, stored)| stored.get() == route.flags.get(&flag).copied().unwrap_or(0));
    require(are_as_set, "a flag is 0 until a line sets it, and then keeps that value")
}

fn of_a_check(made: &MadeCheck, prompt: &Prompt) -> Laws {
    let state = prompt.state();
    let total = made.value + state.get("check_roll") + made.check.bonus;
    require(state.get("check_total") == total, "a check adds its dice, its stat and its bonus")?;
    let succeeds = total >= made.check.difficulty;
    require(made.succeeded.is_none_or(|did| did == succeeds), "a check succeeds if it reaches the difficulty")
}

/// The rows between the heading and the list of keys.
fn body<'p>(story: &Story, prompt: &'p Prompt) -> std::vec::IntoIter<&'p [u8]> {
    Vec::from_iter(story.windows.body(prompt.window()).rows.clone().map(|row| prompt.screen_row(row)))
        .into_iter()
}

/// `None` if the text shows a variable.
fn plain(story: &Story, text: TextId) -> Option<Vec<u8>> {
    let has_only_glyphs = story.texts.atoms(text).iter().all(|atom| matches!(atom, Atom::Glyph(_)));
    has_only_glyphs.then(|| story.codes(text))
}

fn of_a_dialogue(story: &Story, route: &Route, screen: Screen, prompt: &Prompt) -> Laws {
    let Some(texts) = route.step.and_then(|step| story.step_texts.get(&step)) else { return Ok(()) };
    let lines = match route.command() {
        Some(Command::Say { .. }) => {
            plain(story, texts[0]).map(|paragraph| wrap(&paragraph, story.windows.talk().columns))
        }
        Some(Command::Choose { choices, .. }) if screen == Screen::Choice => {
            let (question, options) = texts.split_at(texts.len() - choices.len());
            let scrolled = Scrolled::shown(story, prompt);
            let group = route.listed.iter().skip(scrolled.map_or(0, |page| page.first));
            let lines = lines_of_a_choice(story, question.first(), group.map(|option| options[*option]));
            if let Some(page) = scrolled {
                return lines.map_or(Ok(()), |lines| page.laws(story, &lines, route.listed.len(), prompt));
            }
            let fits = route.listed.len() <= OPTION_DIGITS;
            let is_whole =
                lines.as_ref().is_none_or(|lines| lines.len() as i64 <= prompt.state().get("lines_printed"));
            require(
                fits && (is_whole || !story.has_long_choices),
                "a choice that does not fit its page scrolls",
            )?;
            lines_of_a_choice(story, None, route.listed.iter().map(|option| options[*option]))
        }
        _ => None,
    };
    let printed = body(story, prompt).take(prompt.state().get("lines_printed") as usize);
    let mut from_the_end = printed.rev().zip(lines.iter().flatten().rev());
    let are_shown = from_the_end.all(|(row, line)| without_blanks(row) == without_blanks(line));
    require(are_shown, "a page ends with its paragraph, or with the options that hold, numbered from 1")
}

/// The question, and as many options as there are digits. `None` if any of them shows a variable.
fn lines_of_a_choice(
    story: &Story,
    question: Option<&TextId>,
    options: impl Iterator<Item = TextId>,
) -> Option<Vec<Vec<u8>>> {
    let mut lines = Vec::new();
    if let Some(question) = question {
        lines = wrap(&plain(story, *question)?, story.windows.talk().columns);
        lines.push(Vec::new());
    }
    for (digit, option) in (b'1'..=b'9').zip(options) {
        lines
            .extend(wrap(&[vec![digit, b' '], plain(story, option)?].concat(), story.windows.talk().columns));
    }
    Some(lines)
}

fn of_the_sheet(story: &Story, prompt: &Prompt) -> Laws {
    let sheet = story.engine.selected_sheet(prompt.state());
    require(sheet.is_in_party(), "the sheet is that of a member of the party")?;
    let rows = &story.view.rows;
    let has_own_name = |row: &&Row<TextId>| rows.iter().filter(|other| other.name == row.name).count() == 1;
    for row in rows.iter().filter(|row| row.kind != Kind::Caption).filter(has_own_name) {
        let mut label = [vec![b' '], story.codes(row.name), vec![b' ']].concat();
        label.resize(label.len().max(VALUE_COLUMN), b' ');
        let Some(shown) = body(story, prompt).find_map(|line| line.strip_prefix(&label[..])) else {
            continue;
        };
        let value = value_of(row, &sheet);
        let is_right = value.len() > shown.len() || without_blanks(shown) == value.as_bytes();
        require(
            is_right || label.len() > VALUE_COLUMN,
            "the sheet shows each stat, and what traits add to it",
        )?;
    }
    Ok(())
}

fn value_of(row: &Row<TextId>, sheet: &Sheet) -> String {
    let value = sheet.value(row.stat);
    let shown = match row.kind {
        Kind::Health => format!("{}/{}", sheet.current(HEALTH), sheet.maximum(HEALTH)),
        Kind::Pool => format!("{}/{}", rounded(&sheet.pool(row.stat)), rounded(&value)),
        Kind::Plain | Kind::Caption => rounded(&value).to_string(),
    };
    match rounded(&(value - sheet.base(row.stat))) {
        0 => shown,
        gain => format!("{shown} ({gain:+})"),
    }
}

/// The items on the bag's page, by their places in the book.
pub(super) fn listed_items(prompt: &Prompt) -> Vec<usize> {
    let state = prompt.state();
    let listed = state.variable("bag_listed").entries().take(state.get("bag_listed_count") as usize);
    listed.map(|item| item.get() as usize - 1).collect()
}

fn of_the_bag(story: &Story, prompt: &Prompt) -> Laws {
    let items = 0..story.engine.book.items.len();
    let held = Vec::from_iter(items.filter(|item| bag_count(prompt.state(), *item) > 0));
    if held.is_empty() {
        return Ok(());
    }
    let listed = listed_items(prompt);
    require(
        held.chunks(BAG_PAGE).any(|page| page == listed),
        "the bag lists what it holds, nine items to a page",
    )
}
