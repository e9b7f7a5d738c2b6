//! Disks that cannot take a save, saves that are damaged, and power cuts.

use fastrand::Rng;
use pretty_assertions::assert_eq;
use rpg64_emu::DriveTime;

use super::*;

#[test]
fn a_full_protected_or_missing_disk_says_so_and_the_game_goes_on() {
    let built = built(&inn());
    let [mut full, mut protected] = [blank_disk(), blank_disk()];
    full.fill(0);
    protected.set_write_protected(true);
    let mut ejected = Session::new(&built);
    ejected.c64.eject_disk();
    let sound = Session::new(&built).after("   ");
    for (title, notice) in [
        (Session::with_disk(&built, Some(full)), "Not saved: the disk is full."),
        (Session::with_disk(&built, Some(protected)), "Not saved: the disk is protected."),
        (Session::with_disk(&built, None), "There is no drive, or no disk."),
        (ejected, "There is no drive, or no disk."),
    ] {
        let mut refused = title.after("  ").after(SAVE);
        assert_eq!(refused.notice(), notice);
        assert_eq!(refused.press(" ").page(), sound.page());
        refused.c64.insert_disk(blank_disk());
        assert_eq!(refused.press(SAVE).notice(), "The game is saved.");
    }
}

#[test]
fn a_damaged_save_is_refused_and_can_be_replaced() {
    let built = built(&cellars());
    let file = stored::taken_from(&Session::new(&built).press("  2p").press(SAVE).disk());
    let fresh = Session::new(&built).after("  2");
    let mut rng = Rng::with_seed(1);
    for round in 0..40 {
        let mut damaged = file.clone();
        // The first bytes say whether it is a save at all.
        let place = rng.usize(11..file.len());
        match round % 3 {
            0 => damaged[place] ^= 1 << rng.u8(..8),
            1 => rng.fill(&mut damaged[place..]),
            _ => damaged.truncate(place),
        }
        let mut disk = blank_disk();
        stored::put_on(&mut disk, &damaged);
        let refused = Session::with_disk(&built, Some(disk)).after("c");
        assert_eq!(refused.expect("exit to BASIC").notice(), "The save is damaged.", "round {round}");
        let anew = refused.after("  2");
        assert_eq!(anew.read(|state| state.saved()), fresh.read(|state| state.saved()));
        if round < 3 {
            assert_eq!(anew.after(SAVE).switched_off_and_on().after("c").page(), fresh.page());
        }
    }
}

#[test]
fn a_save_of_another_version_or_another_game_is_refused() {
    let story = built(&inn());
    let disk = Session::new(&story).press(" ").press(SAVE).disk();
    let crawl = built(&cellars());
    assert_eq!(
        Session::with_disk(&crawl, Some(disk.clone())).after("c").notice(),
        "The save does not fit this game."
    );

    let mut file = stored::taken_from(&disk);
    file[stored::VERSION_OFFSET] += 1;
    let mut later = blank_disk();
    stored::put_on(&mut later, &file);
    assert_eq!(
        Session::with_disk(&story, Some(later)).after("c").notice(),
        "The save does not fit this game."
    );

    let named = built(&edited(inn(), &[("manifest.json", "\"saves\"", "\"save_name\": \"inn\", \"saves\"")]));
    assert!(!Session::with_disk(&named, Some(disk)).shows("Continue"));
}

#[test]
fn another_games_save_is_replaced_only_if_the_player_agrees() {
    let [story, crawl] = [inn(), cellars()].map(|files| built(&files));
    let disk = Session::new(&story).press(" ").press(SAVE).disk();
    let asked = Session::with_disk(&crawl, Some(disk.clone())).after("  2").after(SAVE);
    asked.expect("This may be another game's save.").expect("1 Replace it").expect("Ada Level 1 The inn");
    for keys in ["2", " "] {
        assert_eq!(asked.after(keys).expect("Floor 1").disk().image(), disk.image());
    }
    let replaced = asked.after("1");
    assert_eq!([replaced.notice(), replaced.after(SAVE).notice()], ["The game is saved."; 2]);
}

#[test]
fn a_power_cut_during_a_save_leaves_the_old_game_or_the_new() {
    const CUTS: u64 = 40;
    let built = built(&inn());
    // Two saves, so that the third has to make room.
    let old = Session::new(&built).after(" {f1}1 {f1}1");
    let mut new = old.after(" {f1}");
    new.c64.set_drive_time(DriveTime::Real);
    let finished = new.after("1");
    let (mut olds, mut news) = (0, 0);
    let cycles = finished.c64.cycles() - new.c64.cycles();
    new.c64.hold(Key::from_petscii(b'1'));
    for _ in 0..CUTS + 4 {
        let mut title = new.clone();
        title.c64.hold(None);
        let page = title.switched_off_and_on().after("c").page();
        olds += usize::from(page == old.page());
        news += usize::from(page == finished.page());
        new.c64.run(cycles / CUTS);
    }
    assert!(olds > 0 && news > 0, "{olds} cuts left the old game, and {news} the new");
    assert_eq!(olds + news, CUTS as usize + 4);
}
