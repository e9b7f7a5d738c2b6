//! Real time, and what is left when something comes between.

use pretty_assertions::assert_eq;
use rpg64_emu::*;

use crate::support::*;

fn timed(mut user: User) -> User {
    user.c64.set_drive_time(DriveTime::Real);
    user
}

fn cycles_of(user: &mut User, work: impl FnOnce(&mut User)) -> u64 {
    let start = user.c64.cycles();
    work(user);
    user.c64.cycles() - start
}

fn with_file(name: &str, length: usize) -> Disk {
    let mut disk = blank();
    disk.add_file(name, FileKind::Program, &noise(length)).unwrap();
    disk
}

/// Each state that the disk goes through in a save, found by cutting the power later and later.
fn disks_after_cuts(user: &User, name: &str) -> Vec<Disk> {
    let mut user = user.clone();
    user.patience = SECOND / 20;
    let mut outcome = user.try_save(name, &noise(600));
    let mut disks = Vec::new();
    while outcome.is_err() {
        outcome = user.wait_for_return();
        let mut cut = user.c64.clone();
        cut.power_cycle();
        cut.run(SECOND);
        disks.extend(cut.disk());
    }
    disks.dedup_by(|later, earlier| later.image() == earlier.image());
    disks
}

#[test]
fn a_load_takes_no_time_unless_asked_to_and_then_interrupts_go_on() {
    let mut user = User::with(with_file("A", 4002));
    let load = |user: &mut User| assert_eq!(user.load("A"), Ok(noise(4002)[2..].to_vec()));
    assert!(cycles_of(&mut user, load) < SECOND / 20);
    let mut user = timed(user);
    let jiffies = |user: &User| u64::from(user.c64.peek(0xA1)) << 8 | u64::from(user.c64.peek(0xA2));
    let (before, cycles) = (jiffies(&user), cycles_of(&mut user, load));
    assert!((9_500_000..11_500_000).contains(&cycles), "{cycles}");
    assert!((jiffies(&user) - before).abs_diff(cycles / 16_422) <= 1);
}

#[test]
fn the_drive_counts_as_working_while_it_formats() {
    let mut user = timed(User::with(blank()));
    user.write(COMMANDS, "N:NEW,ID");
    let mut work_after = |seconds| {
        user.c64.run(seconds * SECOND);
        user.c64.drive_work()
    };
    let [early, later, done, idle] = [1, 1, 100, 1].map(&mut work_after);
    assert!(early < later && later < done && done == idle);
}

#[test]
fn a_cut_in_a_save_leaves_nothing_or_an_unclosed_file_until_the_entry_is_closed() {
    let disks = disks_after_cuts(&timed(User::with(blank())), "NEW");
    let state = |disk: &Disk| (disk.files().unwrap().first().map(|file| file.is_closed), disk.free_blocks());
    let (unclosed, closed) = (Some(false), Some(true));
    let expected = [vec![(None, 664)], vec![(unclosed, 664); 4], vec![(closed, 664), (closed, 661)]].concat();
    assert_eq!(disks.iter().map(state).collect::<Vec<_>>(), expected);
    assert_eq!(disks[1].unclosed_files(), ["NEW"]);
    assert_eq!(disks[4].file("new").unwrap_err().to_string(), "the file `NEW` was never closed");
    let mut user = User::with(disks[4].clone());
    assert_eq!((user.load("NEW"), user.status()), (Err(4), "60, WRITE FILE OPEN,00,00".into()));
}

#[test]
fn a_cut_in_a_replacement_leaves_the_old_file_or_the_new() {
    let disks = disks_after_cuts(&timed(User::with(with_file("A", 10))), "@:A");
    let mut lengths: Vec<usize> = disks.iter().map(|disk| disk.file("A").unwrap().unwrap().len()).collect();
    lengths.dedup();
    assert_eq!(lengths, [10, 602]);
}

#[test]
fn after_a_power_cycle_the_drive_has_forgotten_its_files_and_keeps_its_time() {
    let mut user = timed(User::with(with_file("A", 1000)));
    user.open(2, "B,S,W");
    user.write(2, "LOST");
    user.c64.power_cycle();
    let mut user = User::on(user.c64.clone(), user.disk());
    assert_eq!(user.status(), "73,CBM DOS V2.6 1541,00,00");
    user.close(COMMANDS);
    assert_eq!(user.disk().unclosed_files(), ["B"]);
    assert!(cycles_of(&mut user, |user| _ = user.load("A")) > 2 * SECOND);
}

#[test]
fn a_file_that_was_open_does_not_go_on_on_the_next_disk() {
    let mut user = User::with(blank());
    user.open(2, "A,S,W");
    let first = user.c64.eject_disk().unwrap();
    assert_eq!((user.load("A"), user.status()), (Err(4), "74,DRIVE NOT READY,00,00".into()));
    user.c64.insert_disk(blank());
    user.write(2, noise(300));
    user.close(2);
    assert_eq!((first.unclosed_files(), user.disk().is_changed()), (vec!["A".to_owned()], false));
}

#[test]
fn a_drive_that_is_removed_does_not_answer_and_keeps_its_disk() {
    let mut user = User::with(with_file("A", 3));
    user.c64.remove_drive();
    assert_eq!((user.load("A"), user.c64.drive_status()), (Err(5), None));
    user.c64.attach_drive();
    assert_eq!(user.load("A"), Ok(noise(3)[2..].to_vec()));
}

#[test]
fn a_disk_can_be_filled_or_protected_under_an_open_file() {
    let mut user = User::with(blank());
    user.open(3, "A,S,W");
    user.c64.change_disk(|disk| disk.fill(5));
    user.write(3, noise(2000));
    assert_eq!(user.status(), "72, DISK FULL,00,00");
    user.c64.insert_disk(blank());
    user.open(4, "A,S,W");
    user.c64.change_disk(|disk| disk.set_write_protected(true));
    user.close(4);
    assert_eq!(user.status(), "26, WRITE PROTECT ON,17,00");
}

#[test]
fn a_snapshot_has_a_disk_of_its_own() {
    let mut user = User::with(blank());
    let snapshot = user.clone();
    user.save("A", b"x");
    assert_eq!([user, snapshot].map(|user| user.disk().is_changed()), [true, false]);
}
