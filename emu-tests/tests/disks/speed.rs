//! Real time against that of a 1541 which runs Commodore's ROM.

use rpg64_emu::*;

use crate::support::*;

type Work = fn(&mut User);

/// Each with the milliseconds that the 1541 takes, from a standing disk until it has given its status.
const TASKS: [(&str, Work, u64); 12] = [
    ("asking for the status", |_| {}, 35),
    ("loading 200 bytes", |user| _ = user.load("SHORT"), 1_824),
    ("loading 4,000 bytes", |user| _ = user.load("MIDDLE"), 11_213),
    ("loading 30,000 bytes", |user| _ = user.load("LONG"), 75_232),
    ("loading 200 bytes from a far track", |user| _ = user.load("FAR"), 2_031),
    ("not finding a file", |user| _ = user.load("NONE"), 1_165),
    ("reading 4,000 bytes with CHRIN", |user| _ = user.read_file("MIDDLE"), 11_434),
    ("saving 200 bytes", |user| _ = user.try_save("NEW", &noise(200)), 3_869),
    ("saving 4,000 bytes", |user| _ = user.try_save("NEW", &noise(4000)), 13_669),
    ("saving 20,000 bytes", |user| _ = user.try_save("NEW", &noise(20_000)), 56_069),
    ("scratching 30,000 bytes", |user| user.write(COMMANDS, "S:LONG"), 15_113),
    ("formatting", |user| user.write(COMMANDS, "N:NEW,ID"), 77_468),
];

fn disk() -> Disk {
    let mut disk = blank();
    for (name, length) in [("SHORT", 200), ("MIDDLE", 4000), ("LONG", 30_000), ("FAR", 200)] {
        if name == "FAR" {
            (10..=30)
                .filter(|track| *track != 18)
                .for_each(|track| patch(&mut disk, at(18, 0), 4 * track, &[0; 4]));
        }
        disk.add_file(name, FileKind::Program, &noise(length)).unwrap();
    }
    disk
}

fn assert_within(percent: u64, mut c64: C64) {
    c64.set_drive_time(DriveTime::Real);
    let mut user = User::on(c64, disk());
    user.command("I");
    assert_eq!(user.c64.run(6 * SECOND), Stop::Limit);
    let times = TASKS.map(|(name, work, expected)| {
        let (mut user, start) = (user.clone(), user.c64.cycles());
        work(&mut user);
        user.status();
        (name, (user.c64.cycles() - start) * 1000 / Video::Pal.cycles_per_second(), expected)
    });
    times.iter().for_each(|(name, time, expected)| println!("{name}: {time} ms, and {expected} on a 1541"));
    assert!(times.iter().all(|(_, time, expected)| time.abs_diff(*expected) * 100 <= expected * percent));
}

#[test]
fn real_time_is_near_a_1541s() {
    assert_within(10, C64::new(Video::Pal, Ram::Filled(0)));
}

#[test]
#[ignore = "needs COMMODORE_ROMS"]
fn so_it_is_with_commodores_roms() {
    assert_within(10, with_roms("COMMODORE_ROMS"));
}

#[test]
#[ignore = "needs DRIVE_ROMS"]
fn the_figures_are_those_of_a_1541() {
    assert_within(3, with_roms("DRIVE_ROMS"));
}
