//! Choices that outgrow their page.

use pretty_assertions::assert_eq;

use super::{page, refusal, story};
use crate::tests::support::Built;

/// Option N says `Offer N` and `more`, and leads to `Took N`.
fn offers(count: usize, more: &str) -> String {
    let options = (1..=count).map(|number| format!("option \"Offer {number}{more}\" -> :o{number}\n"));
    let ends = (1..=count).map(|number| format!(":o{number}\ntext \"Took {number}\"\nend\n"));
    format!("select Which\n{}{}", String::from_iter(options), String::from_iter(ends))
}

fn takes_every_branch(built: &Built) -> bool {
    built.verified().checks.iter().any(|check| check.name == "branches" && check.exhaustive)
}

#[test]
fn fifty_options_come_in_groups_of_nine_and_the_first_follows_the_last() {
    let built = story(&offers(50, ""));
    let last = "Which||1 Offer 46|2 Offer 47|3 Offer 48|4 Offer 49|5 Offer 50";
    assert_eq!(page(&built.after("      ")), format!("{last}{}SPACE shows the rest", "|".repeat(14)));
    assert_eq!(page(&built.after("       ")), page(&built.after(" ")));
    let picked = [" 9", "  1", "      65", "  c 2"].map(|keys| page(&built.after(keys)));
    assert_eq!(picked, ["Took 9", "Took 10", "Took 50", "Took 11"]);
    assert!(takes_every_branch(&built));
}

#[test]
fn an_option_that_is_cut_off_starts_the_next_page_and_a_digit_picks_on_any() {
    let built = story(&offers(9, "\\nb\\nc\\nd"));
    assert!(page(&built.after(" ")).ends_with("|5 Offer 5|b|SPACE shows the rest"));
    assert!(page(&built.after("  ")).starts_with("5 Offer 5|b|c|d|6 Offer 6"));
    assert!(page(&built.after("   ")).starts_with("Which||1 Offer 1"));
    assert_eq!([" 9", "  1"].map(|keys| page(&built.after(keys))), ["Took 9", "Took 1"]);
    assert!(takes_every_branch(&built));
}

#[test]
fn a_prompt_and_options_of_more_than_a_page_scroll_and_hidden_options_take_no_digit() {
    let tall = vec!["x"; 25].join("\\n");
    let hidden = "option No if=level() > 900 -> :end\n".repeat(9);
    let shown = format!("option \"{tall}\" -> :end\noption Last -> :end\n");
    let built = story(&format!("select \"{tall}\"\n{hidden}{shown}:end\ntext Done"));
    assert!(page(&built.after("  ")).starts_with("x|x|x|x|x||1 x|x"));
    assert!(page(&built.after("    ")).starts_with("x|x|x|x|x|2 Last||"));
    assert_eq!(page(&built.after(" 32")), "Done");
    built.verified();
}

#[test]
fn a_choice_with_no_room_below_a_paragraph_gets_a_page_once_that_is_read() {
    let ten = ["x"; 10].join("\\n");
    for command in ["text", "notify"] {
        let built = story(&format!("{command} \"{ten}\"\n{}", offers(9, "")));
        assert_eq!(page(&built.after(" ")), ten.replace("\\n", "|"));
        let choice = page(&built.after("  "));
        assert!(choice.starts_with("Which||1 Offer 1") && choice.ends_with("|9 Offer 9"), "{choice}");
        built.verified();
    }
}

#[test]
fn a_game_whose_choices_all_fit_has_nothing_that_scrolls() {
    let ten = ["x"; 10].join("\\n");
    let scrolls = |built: Built| built.image.address("choice_scrolls").is_some();
    assert_eq!(
        [8, 9].map(|count| scrolls(story(&format!("text \"{ten}\"\n{}", offers(count, ""))))),
        [false, true]
    );
    assert_eq!(["crawl", "ferry"].map(|pack| scrolls(Built::upon(pack, &[]))), [false; 2]);
}

#[test]
fn too_many_options_or_lines_are_refused() {
    assert_eq!(refusal(&offers(51, "")), "a choice may have 50 options at most");
    assert!(refusal(&offers(9, &"\\nx".repeat(22))).ends_with("200 lines at most, and these take 209"));
}
