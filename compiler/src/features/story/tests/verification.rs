//! What verification reaches in a story, and what it notices.

use rpg64_runtime::memory::PROGRAM;

use super::story;
use crate::features::bench::Report;
use crate::tests::support::Built;

fn cases(name: &str, report: &Report) -> usize {
    report.checks.iter().find(|check| check.name == name).unwrap().cases
}

#[test]
fn verification_takes_every_branch_of_the_novel_and_notices_a_wrong_one() {
    let built = Built::upon("ferry", &[]);
    assert!(
        built
            .verified()
            .checks
            .iter()
            .any(|check| check.name == "branches" && check.cases > 10 && check.exhaustive)
    );
    for piece in built
        .image
        .pieces()
        .iter()
        .filter(|piece| piece.name.starts_with("condition") && piece.segment == "STORY")
    {
        let mut prg = built.image.prg();
        // LDA #0, STA condition, RTS.
        let never = [0xA9, 0, 0x85, built.image.address("condition").unwrap() as u8, 0x60];
        prg[usize::from(piece.address - PROGRAM) + 2..][..never.len()].copy_from_slice(&never);
        assert!(built.verify(&prg).is_err(), "{}", piece.name);
    }
}

#[test]
fn verification_notices_a_wrong_branch_that_only_sets_a_flag() {
    let built = story("flag poor 1\nwhen \"level() > 1\" -> :end\nflag poor 0\n:end\ntext Done");
    let mut prg = built.image.prg();
    let routine = built.image.address("condition0").unwrap();
    // LDA #1, STA condition, RTS.
    let always = [0xA9, 1, 0x85, built.image.address("condition").unwrap() as u8, 0x60];
    prg[usize::from(routine - PROGRAM) + 2..][..always.len()].copy_from_slice(&always);
    assert!(built.verify(&prg).err().unwrap().message.starts_with("verification failed on `flags[0]`"));
}

#[test]
fn verification_changes_sheets_and_the_bag_to_reach_rare_branches() {
    let conditions = [
        "stat(str) == 40",
        "level() == 7",
        "archetype(classic/mage)",
        "equipped(classic/dagger)",
        "item(classic/robe) == 12",
    ];
    let asked = |(number, condition)| format!("text Next\nwhen \"{condition}\" else=n{number}\n:n{number}\n");
    let scenario = String::from_iter(conditions.into_iter().enumerate().map(asked));
    let built = story(&format!("{scenario}text Last\ncheck luk 60 else=end\n:end"));
    assert_eq!(cases("branches", &built.verified()), 12);
}

#[test]
fn a_branch_out_of_reach_does_not_have_a_long_story_played_again_and_again() {
    const LINES: usize = 300;
    let built = story(&format!("when false else=on\n:on\n{}", "text More\n".repeat(LINES)));
    let report = built.verified();
    assert_eq!(cases("branches", &report), 1);
    assert!((16 * LINES..30 * LINES).contains(&cases("keys_played", &report)));
}
