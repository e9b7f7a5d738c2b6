//! Quests in conditions and in the journal.

use crate::tests::trial::Trial;

const QUEST: &str = r#"{"Id": "bell", "Name": "The bell",
    "StatusToDescription": {"0": "Ask", "1": "Search", "2": "Fight", "3": "Return", "4": "Ring"}}"#;

#[test]
fn the_journal_shows_the_stages_up_to_the_one_reached() {
    let begin = "action quest.set_status quest_id=bell status=progress
        action quest.set_data_status quest_id=bell level=2
        action quest.add_tag quest_id=bell tag=rumour
        action quest.send_notification quest_id=bell";
    let finish =
        "action quest.set_status quest_id=bell status=2\naction quest.remove_tag quest_id=bell tag=rumour";
    Trial::yard().with("quest", QUEST).signs(&[begin, finish]).passes(
        r#"press j
        expect text "Nothing yet."
        press space
        use 0 0
        expect text "New in the journal - The bell"
        skip
        press j
        expect text "+ Ask"
        expect text "+ Search"
        expect text "> Fight"
        expect text "* rumour"
        expect no text "Return"
        press space
        use 1 0
        press j
        expect text "Done"
        expect text "+ Fight"
        expect no text "rumour""#,
    );
}

#[test]
fn conditions_read_the_status_the_stage_and_the_tags() {
    let ask = r#"flag sum 0
        flag sum += 1 if=bell.IsActive
        flag sum += 2 if="bell.Status == 2"
        flag sum += 4 if="bell.DataStatus >= 3"
        flag sum += 8 if="bell.hasTag('seen')"
        flag sum += 16 if="bell.notHasTag('seen')""#;
    let begin =
        "action quest.set_status quest_id=bell status=Progress\naction quest.add_tag quest_id=bell tag=seen";
    let finish = "action quest.set_status quest_id=bell status=End\naction quest.set_data_status quest_id=bell level=3";
    Trial::yard().with("quest", QUEST).signs(&[ask, begin, finish]).passes(
        "use 0 0
        expect flag sum == 16
        use 1 0
        use 0 0
        expect flag sum == 9
        use 2 0
        use 0 0
        expect flag sum == 14",
    );
}
