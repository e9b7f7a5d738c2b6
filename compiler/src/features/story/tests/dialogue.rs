//! How paragraphs, choices and checks share a page, and which keys go on.

use pretty_assertions::assert_eq;

use super::{CYAN, GREY, LIGHT_GREY, YELLOW, body, colour_of, page, story};
use crate::tests::support::Built;

#[test]
fn a_paragraph_clears_the_page_unless_the_one_before_did_not_wait() {
    let built = story("text one\nnotify two\ntext three\nnotify four\ntitle Later\nnotify five");
    let pages = [" ", " 1", " {return}", "   ", "    "].map(|keys| page(&built.after(keys)));
    assert_eq!(pages, ["one", "one", "two||three", "four", "five"]);
    let last = built.after("    ");
    assert_eq!(last.screen_text()[0].trim(), "Later");
    assert_eq!(["Later", "five", "SPACE"].map(|words| colour_of(words, &last)), [YELLOW, LIGHT_GREY, GREY]);
}

#[test]
fn a_choice_or_a_check_goes_below_a_paragraph_of_up_to_ten_lines() {
    let lines = |count: usize| format!("text \"{}\"", vec!["x"; count].join("\\n"));
    let ten = "x|".repeat(10);
    for (command, shown) in [
        ("select Why\noption So -> :end", "Why||1 So"),
        ("check cha 5 dice=none else=end", "[Charisma: 5 vs 5] Success"),
    ] {
        let again = command.replace("end", "last");
        let built = story(&format!("{}\n{command}\n:end\n{}\n{again}\n:last", lines(10), lines(11)));
        assert_eq!(page(&built.after("  ")), format!("{ten}|{shown}"));
        let answer = if shown.starts_with("Why") { "1" } else { " " };
        assert_eq!(page(&built.after(&format!("  {answer} "))), shown);
    }
}

#[test]
fn a_check_is_shown_in_cyan_and_an_option_has_a_yellow_digit() {
    let built = story("check cha 1 else=on\n:on\nselect\noption Go -> :end\n:end");
    let c64 = built.after("  ");
    assert_eq!(["[", "1 Go", "Go"].map(|words| colour_of(words, &c64)), [CYAN, YELLOW, LIGHT_GREY]);
}

#[test]
fn the_sheet_opens_over_a_dialogue_which_then_goes_on_where_it_was() {
    let built = story("text one\nselect\noption Go -> :end\n:end\ntext two");
    assert!(body(&built.after(" c")).contains("Strength"));
    let [before, after] = [" ", " c "].map(|keys| built.after(keys));
    assert_eq!(after.screen_text(), before.screen_text());
    assert_eq!(colour_of("one", &after), LIGHT_GREY);
    assert_eq!(page(&built.after(" c  ")), "one||1 Go");
    assert_eq!(page(&built.after(" c  c 1")), "two");
}

#[test]
fn a_digit_that_is_the_key_of_the_sheet_is_left_to_the_dialogue() {
    let built = Built::upon("crawl", &[]);
    let opens_the_sheet =
        |key: char| body(&built.after(&format!("rqaop.fn{key}by {key}"))).contains("Strength");
    assert_eq!(['0', '1', '9', ':'].map(opens_the_sheet), [true, false, false, true]);
}

#[test]
fn run_stop_leaves_for_the_title_and_the_next_story_starts_afresh() {
    let built = story(
        "when seen -> :end\nflag seen 1\nptext \"${check_total} ${check_stat}\"\ncheck cha 1 quiet=1 else=ask\n\
        :ask\nnotify unread\nselect\noption Go -> :end\n:end",
    );
    assert_eq!(built.after("  {stop}").screen_text(), built.after("0").screen_text());
    assert_eq!(page(&built.after("  {stop} ")), "0 ?");
    assert_eq!(page(&built.after("  {stop}  ")), "unread||1 Go");
}
