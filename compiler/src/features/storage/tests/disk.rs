//! Saves on a disk.

use rpg64_emu::{Disk, DriveTime, FileKind, Format, Roms};

use super::*;

const BLOCK_BYTES: usize = 254;
/// Less than any byte takes on the bus.
const CYCLES_BETWEEN_CUTS: u64 = 500;
/// Twelve blocks. A file that just filled its last would lose one more.
const INTRUDER_BYTES: usize = 12 * BLOCK_BYTES - 1;
/// The head takes less to write one.
const SECTOR_CYCLES: u64 = 11_000;
const SAVE_BLOCKS: u16 = 3;
const LAST_DEVICE: u16 = 0xBA;

fn blank() -> Disk {
    Disk::blank(Format::STANDARD, "saves")
}

fn with_disk(game: &Game, disk: Disk) -> Player<'_> {
    let mut player = game.player();
    player.c64.insert_disk(disk);
    player
}

fn names(player: &Player) -> Vec<String> {
    player.c64.disk().unwrap().files().unwrap().into_iter().map(|file| file.name).collect()
}

fn expect_slots_to_keep_their_bytes_and_lose_no_block(player: &mut Player) {
    player.c64.insert_disk(blank());
    player.expect_slots_to_keep_their_bytes();
    assert_eq!(player.c64.disk().unwrap().free_blocks(), 664 - 1 - 2 - 3);
}

#[test]
fn slots_keep_their_bytes_in_each_layout() {
    expect_slots_to_keep_their_bytes_and_lose_no_block(&mut Game::of(Layout::Bank, "well").player());
    Game::of(Layout::Disk, "well").player().expect_slots_to_keep_their_bytes();
}

#[test]
fn a_slots_two_files_take_turns_and_have_a_count_and_a_checksum() {
    let game = Game::of(Layout::Bank, "The Long Ferry");
    assert_eq!(
        game.storage.file_names(1).map(|name| name.replace(&name[9..13], "....")),
        ["THELONGF .... 2A", "THELONGF .... 2B"]
    );
    let mut player = with_disk(&game, blank());
    for turn in 0..260 {
        assert_eq!(player.save(1, b"123456789"), Ok(()));
        let name = &game.storage.file_names(1)[turn % 2];
        assert_eq!(names(&player), std::slice::from_ref(name));
        let count = (4 + turn) as u8;
        // The published check value of CRC-16/IBM-3740.
        let expected = [&[count, !count], &b"123456789"[..], &[0x29, 0xB1]].concat();
        assert_eq!(player.c64.disk().unwrap().file(name).unwrap(), Some(expected));
    }
    assert_eq!(player.c64.disk().unwrap().free_blocks(), 663);
}

#[test]
fn of_two_sound_files_the_later_count_wins() {
    let game = Game::of(Layout::Bank, "well");
    let player = game.player();
    for (counts, winner) in [([4, 5], 1), ([6, 5], 0), ([255, 0], 1), ([0, 255], 0), ([127, 128], 1_u8)] {
        let (mut player, mut disk) = (player.clone(), blank());
        for ((name, count), turn) in game.storage.file_names(0).iter().zip::<[u8; 2]>(counts).zip(0..) {
            disk.add_file(name, FileKind::Sequential, &[count, !count, turn, 0, 0]).unwrap();
        }
        player.c64.insert_disk(disk);
        assert_eq!(player.read(0, 1, "storage_read_drop"), Ok(vec![winner]), "{counts:?}");
    }
}

#[test]
fn two_games_share_a_disk_but_no_file() {
    let games = ["adventure 1", "adventure 2"].map(|id| Game::of(Layout::Bank, id));
    let mut first = with_disk(&games[0], blank());
    assert_eq!(first.save(0, b"first"), Ok(()));
    assert_eq!(with_disk(&games[1], first.c64.disk().unwrap()).load(0, 5), Err(Fault::Empty));
}

/// Each state that the disk goes through, but for those with a sector half written, which no program can guard against.
fn disks_during_a_save(player: &mut Player, new: &[u8]) -> Vec<Disk> {
    let (mut disks, mut next_cut, mut last_change) = (Vec::<Disk>::new(), 0, None);
    let mut cut = |c64: &C64| {
        if c64.cycles() >= next_cut {
            next_cut = c64.cycles() + CYCLES_BETWEEN_CUTS;
            let disk = c64.disk().unwrap();
            if disks.last().is_none_or(|last| last.image() != disk.image()) {
                if last_change.replace(c64.cycles()).is_some_and(|last| c64.cycles() - last < SECTOR_CYCLES) {
                    disks.pop();
                }
                disks.push(disk);
            }
        }
    };
    assert_eq!(player.save_watched(0, new, &mut cut), Ok(()));
    disks.push(player.c64.disk().unwrap());
    disks
}

/// `fresh` has just been switched on, and reads what a cut has left. Gives how many cuts left the old and the new.
fn expect_power_cuts_to_lose_nothing(
    mut player: Player,
    fresh: &Player,
    most_left_marked: u16,
) -> [usize; 2] {
    let [old, new, neighbour, letter, later] = [1, 2, 3, 4, 5].map(|seed| bytes(seed, 700));
    let mut disk = blank();
    disk.add_file("letter", FileKind::Sequential, &letter).unwrap();
    player.c64.insert_disk(disk);
    assert_eq!([player.save(0, &old), player.save(1, &neighbour)], [Ok(()); 2]);
    player.c64.set_drive_time(DriveTime::Real);
    let mut outcomes = [0; 2];
    for (cut, mut disk) in disks_during_a_save(&mut player, &new).into_iter().enumerate() {
        let mut after = fresh.clone();
        // Another program writes first, and so takes any block that is wrongly free.
        disk.add_file("intruder", FileKind::Sequential, &[1; INTRUDER_BYTES]).unwrap();
        after.c64.insert_disk(disk);
        let kept = after.load(0, 700).unwrap_or_else(|fault| panic!("cut {cut}: {fault:?}"));
        assert!(kept == new || kept == old && outcomes[1] == 0, "cut {cut}");
        outcomes[usize::from(kept == new)] += 1;

        assert_eq!([after.save(2, &later), after.save(0, &later)], [Ok(()); 2], "cut {cut}");
        let mut disk = after.c64.disk().unwrap();
        assert!(disk.files().unwrap().iter().all(|file| file.is_closed), "cut {cut}");
        let left_marked = 640 - disk.free_blocks();
        assert!(left_marked <= most_left_marked, "cut {cut}: {left_marked}");
        disk.add_file("filler", FileKind::Sequential, &[2; 590 * BLOCK_BYTES]).unwrap();
        assert_eq!(disk.file("letter").unwrap().as_ref(), Some(&letter), "cut {cut}");
        assert_eq!(disk.file("intruder").unwrap(), Some(vec![1; INTRUDER_BYTES]), "cut {cut}");
        after.c64.insert_disk(disk);
        let slots = [0, 1, 2].map(|slot| after.load(slot, 700));
        assert_eq!(slots, [&later, &neighbour, &later].map(|bytes| Ok(bytes.clone())), "cut {cut}");
    }
    outcomes
}

#[test]
fn a_power_cut_at_any_time_leaves_the_old_game_or_the_new_and_harms_no_file() {
    let game = Game::of(Layout::Bank, "well");
    let [old, new] = expect_power_cuts_to_lose_nothing(game.player(), &game.player(), SAVE_BLOCKS);
    // Before any write, and after the entry, three blocks, the map and the closing; then the renaming and the scratch.
    assert!(old >= 7 && new >= 3, "{old} and {new}");
}

fn expect_faults_to_be_told_and_mended(mut player: Player) {
    let [old, new] = [1, 2].map(|seed| bytes(seed, 700));
    player.c64.insert_disk(blank());
    assert_eq!(player.save(0, &old), Ok(()));
    let sound = player.c64.disk().unwrap();
    for free in 0..=5 {
        let mut full = sound.clone();
        full.fill(free);
        player.c64.insert_disk(full);
        assert_eq!(player.save(0, &new), Err(Fault::Full), "{free} blocks");
        assert_eq!(player.load(0, 700).as_ref(), Ok(&old));
        // With one block there is no warning: the drive drops the file unclosed, and keeps the block.
        let left = if free == 1 { 0 } else { free };
        assert_eq!((names(&player).len(), player.c64.disk().unwrap().free_blocks()), (1, left));
    }

    let mut protected = sound.clone();
    protected.set_write_protected(true);
    player.c64.insert_disk(protected);
    assert_eq!([player.save(0, &new), player.save(1, &new)], [Err(Fault::Protected); 2]);
    assert_eq!(player.load(0, 700).as_ref(), Ok(&old));

    player.c64.eject_disk();
    assert_eq!([player.save(0, &new).err(), player.load(0, 9).err()], [Some(Fault::NoDrive); 2]);
    player.c64.insert_disk(sound);
    player.c64.remove_drive();
    let start = player.c64.cycles();
    assert_eq!([player.save(0, &new[..9]).err(), player.load(0, 9).err()], [Some(Fault::NoDrive); 2]);
    assert!(player.c64.cycles() - start < 200_000);

    player.c64.attach_drive();
    player.c64.run(2_000_000);
    let home = player.home;
    player.c64.run_until(LIMIT, |c64| c64.registers().pc == home).unwrap();
    assert_eq!(player.save(0, &new), Ok(()));
    assert_eq!((player.load(0, 700), player.c64.disk().unwrap().free_blocks()), (Ok(new), 661));
}

#[test]
fn a_full_protected_or_missing_disk_or_drive_is_a_fault_that_keeps_the_old_game() {
    expect_faults_to_be_told_and_mended(Game::of(Layout::Bank, "well").player());
}

#[test]
fn a_drive_or_disk_that_goes_in_the_middle_is_a_fault() {
    let (game, old) = (Game::of(Layout::Bank, "well"), bytes(1, 700));
    let mishaps: [fn(&mut C64); 2] = [C64::remove_drive, |c64| drop(c64.eject_disk())];
    for mishap in mishaps {
        for [open, next, close] in
            [&DRIVERS[..3], &DRIVERS[3..6]].map(|three| [0, 1, 2].map(|place| three[place]))
        {
            let mut player = with_disk(&game, blank());
            assert_eq!(player.save(0, &old), Ok(()));
            player.call(open, 0);
            for place in 0..700 {
                if place == 300 {
                    mishap(&mut player.c64);
                }
                player.call(next, 0);
            }
            player.call(close, 0);
            assert!(player.outcome().is_err(), "{open}");
        }
    }
}

#[test]
fn saves_go_to_the_drive_that_the_game_came_from() {
    let game = Game::of(Layout::Bank, "well");
    let mut player = with_disk(&game, blank());
    for (device, outcome) in [(9, Err(Fault::NoDrive)), (8, Ok(())), (1, Ok(())), (0, Ok(()))] {
        player.c64.poke(LAST_DEVICE, device);
        assert_eq!(player.save(0, b"here"), outcome, "device {device}");
    }
}

#[test]
fn any_wrong_byte_is_damage_and_the_slot_can_be_written_again() {
    let (game, old) = (Game::of(Layout::Bank, "well"), bytes(1, 30));
    let mut player = with_disk(&game, blank());
    assert_eq!(player.save(0, &old), Ok(()));
    let name = &game.storage.file_names(0)[0];
    let sound = player.c64.disk().unwrap().file(name).unwrap().unwrap();
    let changed =
        (0..sound.len()).map(|place| [&sound[..place], &[sound[place] ^ 4], &sound[place + 1..]].concat());
    for file in changed.chain((1..sound.len()).map(|length| sound[..length].to_vec())) {
        let mut disk = blank();
        disk.add_file(name, FileKind::Sequential, &file).unwrap();
        player.c64.insert_disk(disk);
        assert_eq!(player.load(0, 30), Err(Fault::Damaged), "{file:?}");
        assert_eq!(player.save(0, b"anew"), Ok(()));
        assert_eq!(player.load(0, 4), Ok(b"anew".to_vec()));
    }
}

#[test]
#[ignore = "needs Commodore's ROMs with the 1541's, in C64_ROMS"]
fn a_real_1541_does_the_same() {
    let roms = Roms::read(std::env::var("C64_ROMS").unwrap().as_ref()).unwrap();
    assert!(roms.have_drive());
    let game = Game::of(Layout::Bank, "well");
    let real = game.player_on(C64::with_roms(Video::Pal, Ram::Junk(5), roms).unwrap(), &game.file);
    let mut player = real.clone();
    expect_slots_to_keep_their_bytes_and_lose_no_block(&mut player);
    let start = player.c64.cycles();
    assert_eq!(player.save(0, &bytes(0, 1000)), Ok(()));
    println!("1,000 bytes are saved in {} cycles", player.c64.cycles() - start);
    expect_faults_to_be_told_and_mended(real.clone());
    // For a moment a 1541 writes its map with up to two tracks marked as full.
    let outcomes = expect_power_cuts_to_lose_nothing(real, &game.player(), SAVE_BLOCKS + 2 * 21);
    println!("old and new: {outcomes:?}");
}
