//! The loader of a disk's parts, with parts made up for the purpose.

use fastrand::Rng;
use rpg64_assembler::{Image, Region, Source};
use rpg64_emu::{
    Block, C64, Crash, Disk, DriveTime, FileKind, Guard, Key, Ram, Registers, Roms, Stop, Video,
};
use rpg64_language::diagnostics::Checked;
use rpg64_runtime::memory::WINDOW;

use super::crunching::motley;
use super::support::{Built, checked};
use crate::layout::booting;
use crate::layout::link::{Layout, Owners};
use crate::layout::shipping::{SaveFile, Shipping};

const ON_DISK: &str = r#"{"depends": ["tutorial"], "settings": {"layout": "disk"}}"#;
const LIMIT: u64 = 60_000_000;
/// Calls the loader, and then waits for keys as a game would.
const CALLER: &str = "\
.segment \"CODE\"
.proc enter
    jsr part_load
@idle:
    jsr key_wait
    jmp @idle
.endproc
.proc scribble
    sta PART_WINDOW
    rts
.endproc
";

fn linked(parts: &[Vec<u8>]) -> Image {
    let built = checked(Built::of(&[("manifest.json", ON_DISK)], "en"));
    let mut game = built.game.unlinked(built.seed);
    let names = Vec::from_iter((1..=parts.len()).map(|number| format!("MADE_UP{number}")));
    let mut source = Source::new("caller.s", CALLER);
    for (name, bytes) in names.iter().zip(parts) {
        source.segment(name).byte_table(name, bytes);
    }
    game.sources.push(source);
    game.parts = names.iter().map(|name| Region::part(name, Layout::Disk.window(), &[name], &[])).collect();
    let roots = Vec::from_iter(names.iter().map(String::as_str).chain(["enter", "scribble"]));
    game.roots = &roots;
    checked(game.link(Layout::Disk, Owners::default))
}

fn shipped(image: &Image, earlier: Option<Vec<u8>>, saves: &[SaveFile]) -> Checked<Vec<u8>> {
    Shipping { earlier, ..Shipping::default() }.ship(image, Layout::Disk, saves, Owners::default)
}

/// Parts that are as large as can be, and do not pack.
fn noise(count: usize) -> Vec<Vec<u8>> {
    let rng = &mut Rng::with_seed(count as u64);
    (0..count).map(|_| (0..Layout::Disk.part_bytes()).map(|_| rng.u8(..)).collect()).collect()
}

struct Player {
    c64: C64,
    image: Image,
    title_screen: Vec<String>,
}

impl Player {
    fn of(parts: &[Vec<u8>]) -> Self {
        Self::on(C64::new(Video::Pal, Ram::Junk(5)), linked(parts))
    }

    fn on(mut c64: C64, image: Image) -> Self {
        c64.guard(Guard::ALL);
        booting::boot(&mut c64, &checked(shipped(&image, None, &[])), &image).unwrap();
        c64.run_until_idle(LIMIT).unwrap();
        // Not within the KERNAL, nor an interrupt.
        let key_wait = image.address("key_wait").unwrap();
        c64.run_until(LIMIT, |c64| c64.registers().pc == key_wait).unwrap();
        Self { title_screen: c64.screen_text(), c64, image }
    }

    fn ask_for(&mut self, part: u8) {
        let [key_wait, enter] = ["key_wait", "enter"].map(|label| self.image.address(label).unwrap());
        self.c64.run_until(LIMIT, |c64| c64.registers().pc == key_wait).unwrap();
        self.c64.set_registers(Registers { a: part, pc: enter, ..self.c64.registers() });
    }

    /// Gives the last row of the screen, once a key is wanted.
    fn notice(&mut self) -> String {
        self.c64.run_until_idle(LIMIT).unwrap();
        self.c64.screen_text()[24].trim().to_owned()
    }

    fn try_again(&mut self) {
        self.c64.press(Key::from_petscii(b' ').unwrap(), LIMIT).unwrap();
    }

    fn expect_part(&mut self, part: &[u8]) {
        self.notice();
        assert_eq!(self.c64.screen_text(), self.title_screen);
        assert!(self.c64.ram()[WINDOW.start.into()..].starts_with(part));
    }

    /// The longest that any of these parts takes.
    fn seconds_to_load(&mut self, parts: &[Vec<u8>], numbers: impl IntoIterator<Item = u8>) -> f64 {
        let second = self.c64.video().cycles_per_second();
        let seconds = numbers.into_iter().map(|number| {
            // The motor stops, so that it has to start again.
            self.c64.run(5 * second);
            self.ask_for(number);
            let start = self.c64.cycles();
            self.expect_part(&parts[usize::from(number) - 1]);
            (self.c64.cycles() - start) as f64 / second as f64
        });
        seconds.fold(0.0, f64::max)
    }
}

#[test]
fn each_part_arrives_whole_and_the_screen_is_as_it_was() {
    let rng = &mut Rng::with_seed(3);
    let sizes = [1, 255, 256, 257, Layout::Disk.part_bytes()].repeat(4);
    let parts = [sizes.into_iter().map(|bytes| motley(bytes, rng)).collect(), noise(1)].concat();
    let mut player = Player::of(&parts);
    for (part, number) in parts.iter().zip(1..) {
        player.ask_for(number);
        player.expect_part(part);
    }
}

#[test]
fn a_part_that_is_present_needs_no_drive() {
    let parts = noise(1);
    let mut player = Player::of(&parts);
    for _ in 0..2 {
        player.ask_for(1);
        player.expect_part(&parts[0]);
        player.c64.remove_drive();
    }
}

#[test]
fn only_the_loader_may_write_to_the_window() {
    let mut player = Player::of(&noise(1));
    player.ask_for(1);
    player.notice();
    let outcome = player.c64.call(player.image.address("scribble").unwrap(), [0; 4], LIMIT);
    assert_eq!(outcome, Err(Stop::Crash(Crash::ProtectedWrite(WINDOW.start))));
}

#[test]
fn the_player_sees_that_it_is_loading_and_run_stop_does_not_end_that() {
    let parts = noise(1);
    let mut player = Player::of(&parts);
    player.c64.set_drive_time(DriveTime::Real);
    player.ask_for(1);
    player.c64.hold(Key::from_petscii(3));
    player.c64.run(4_000_000);
    player.c64.hold(None);
    assert_eq!(player.c64.screen_text()[24].trim(), "Loading...");
    player.expect_part(&parts[0]);
}

#[test]
fn a_missing_drive_or_disk_and_another_builds_disk_are_named_and_can_be_mended() {
    let parts = noise(2);
    let mut player = Player::of(&parts);
    player.c64.remove_drive();
    player.ask_for(2);
    assert_eq!(player.notice(), "No drive. Switch it on and press a key.");

    player.c64.attach_drive();
    let own_disk = player.c64.eject_disk().unwrap();
    player.try_again();
    assert_eq!(player.notice(), "Put in the game disk and press a key.");

    let other_build = checked(shipped(&linked(&[parts[1].clone(), parts[0].clone()]), None, &[]));
    player.c64.insert_disk(Disk::from_image(&other_build).unwrap());
    player.try_again();
    assert_eq!(player.notice(), "Put in the game disk and press a key.");

    player.c64.insert_disk(own_disk);
    player.try_again();
    player.expect_part(&parts[1]);
}

/// The blocks of the disk's second file.
fn blocks_of_the_first_part(disk: &Disk) -> Vec<Block> {
    let link = |bytes: &[u8]| (bytes[0] != 0).then_some(Block { track: bytes[0], sector: bytes[1] });
    let first = link(&disk.sector(Block { track: 18, sector: 1 }).unwrap()[35..]);
    std::iter::successors(first, |block| link(disk.sector(*block).unwrap())).collect()
}

#[test]
fn a_damaged_part_is_a_read_error_and_harms_nothing() {
    let parts = noise(1);
    let mut player = Player::of(&parts);
    let sound = player.c64.disk().unwrap();
    let blocks = blocks_of_the_first_part(&sound);
    let first_file = Block { track: 17, sector: 0 };
    let changed = |block: usize, place: usize, bytes: &[u8]| {
        let (mut disk, mut sector) = (sound.clone(), *sound.sector(blocks[block]).unwrap());
        sector[place..][..bytes.len()].copy_from_slice(bytes);
        disk.write_sector(blocks[block], &sector);
        disk
    };
    let damages = [
        ("wrong bytes", changed(3, 100, b"wrong")),
        ("an address within the game", changed(0, 2, &[0x00, 0x10])),
        ("an early end", changed(3, 0, &[0, 255])),
        ("a block that is not there", changed(3, 0, &[99, 0])),
        ("too many blocks", changed(3, 0, &[first_file.track, first_file.sector])),
    ];
    player.ask_for(1);
    for (number, (what, disk)) in damages.into_iter().enumerate() {
        player.c64.insert_disk(disk);
        if number > 0 {
            player.try_again();
        }
        assert_eq!(player.notice(), "Read error. Press a key to try again.", "{what}");
    }
    player.c64.insert_disk(sound);
    player.try_again();
    player.expect_part(&parts[0]);
}

/// As many parts as a disk can hold of the largest.
const MOST_FULL_PARTS: u8 = 49;
/// Those on the outermost and the innermost track, each also with the head far from the directory.
const FAR_PARTS: [u8; 5] = [25, 26, 27, MOST_FULL_PARTS - 1, MOST_FULL_PARTS];

#[test]
fn the_farthest_of_the_largest_parts_loads_within_twelve_seconds() {
    let parts = noise(MOST_FULL_PARTS.into());
    let mut player = Player::of(&parts);
    player.c64.set_drive_time(DriveTime::Real);
    let seconds = player.seconds_to_load(&parts, FAR_PARTS);
    assert!((8.0..=12.0).contains(&seconds), "{seconds}");
}

#[test]
#[ignore = "needs Commodore's ROMs with the 1541's, in C64_ROMS"]
fn on_a_real_1541_the_farthest_parts_load_within_twelve_seconds() {
    let roms = Roms::read(std::env::var("C64_ROMS").unwrap().as_ref()).unwrap();
    assert!(roms.have_drive());
    let parts = noise(MOST_FULL_PARTS.into());
    for video in [Video::Pal, Video::Ntsc] {
        let mut player =
            Player::on(C64::with_roms(video, Ram::Junk(5), roms.clone()).unwrap(), linked(&parts));
        let seconds = player.seconds_to_load(&parts, FAR_PARTS);
        println!("{video:?}: {seconds:.2} seconds at most");
        assert!(seconds <= 12.0, "{video:?}: {seconds}");
    }
}

#[test]
fn a_new_build_replaces_the_games_files_and_keeps_the_saves() {
    let saves = [SaveFile { name: "SAVE 1A".to_owned(), bytes: 3000 }];
    let mut disk = Disk::from_image(&checked(shipped(&linked(&noise(3)), None, &saves))).unwrap();
    disk.add_file("SAVE 1A", FileKind::Sequential, &[7; 3000]).unwrap();
    let rebuilt = checked(shipped(&linked(&noise(2)), Some(disk.image().to_vec()), &saves));
    let rebuilt = Disk::from_image(&rebuilt).unwrap();

    let files = rebuilt.files().unwrap();
    let names =
        Vec::from_iter(files.iter().map(|file| file.name.chars().take(7).collect::<String>().to_uppercase()));
    assert_eq!(names, ["GAME", "PART 01", "PART 02", "SAVE 1A"]);
    assert_eq!(rebuilt.file("SAVE 1A").unwrap(), Some(vec![7; 3000]));
    assert_eq!(rebuilt.free_blocks() + files.iter().map(|file| file.blocks).sum::<u16>(), 664);
}

#[test]
fn a_disk_is_filled_to_the_last_block_that_the_saves_do_not_need() {
    let image = linked(&noise(48));
    let free = usize::from(Disk::from_image(&checked(shipped(&image, None, &[]))).unwrap().free_blocks());
    // The first file and the parts take seven of the directory's eighteen blocks. The drive wants two to spare.
    let room = free + 11 - 2;
    let with_a_save =
        |blocks: usize| shipped(&image, None, &[SaveFile { name: "S".to_owned(), bytes: 254 * blocks }]);

    let mut full = Disk::from_image(&checked(with_a_save(room))).unwrap();
    assert_eq!(usize::from(full.free_blocks()), room + 2);
    full.add_file("S", FileKind::Sequential, &vec![1; 254 * room]).unwrap();
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    assert_eq!(booting::boot(&mut c64, full.image(), &image), Ok(()));

    let refusal = with_a_save(room + 50).err().unwrap().message;
    assert!(refusal.contains(" blocks, 50 more than the "), "{refusal}");
}
