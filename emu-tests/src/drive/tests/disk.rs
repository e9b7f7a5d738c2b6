//! The head, the motors and the light barrier.

use super::super::gcr;
use super::super::stepper::Stepper;
use super::*;

const BUFFER: usize = 0x300;
/// Where the head starts.
const TRACK: u8 = 19;
const WAIT_FOR_CLOCK: &str = "@go: lda BUS\n and #4\n beq @go";

/// Starts the motor in a zone, and reads the first ten bytes of the next header into the buffer.
fn read_header(zone: u8) -> String {
    format!(
        "   lda #$01
            sta DISK_MODES
            lda #$EE
            sta DISK_CONTROL
            lda MOTORS
            and #3
            ora #{zone} * 32 + 4
            sta MOTORS
        @sync: bit MOTORS
            bmi @sync
            clv
            ldx #0
        @byte: bvc @byte
            clv
            lda HEAD
            sta {BUFFER},x
            inx
            cpx #10
            bne @byte
            lda {BUFFER}
            cmp #$52
            bne @sync"
    )
}

/// The drive has the disk when its code starts, at time 10.
fn drive_with(disk: Disk, code: &str) -> Drive {
    let mut drive = drive(&format!("{WAIT_FOR_CLOCK}\n {code}\n @end: jmp @end"));
    drive.catch_up(SECOND);
    drive.origin = (0, drive.board.now);
    drive.swap(0, Some(disk));
    drive.set_lines(10, Lines { clock: true, ..Lines::default() });
    drive
}

/// The header in the buffer, if it is sound.
fn header(drive: &Drive) -> Option<Block> {
    let bytes = drive.board.ram[BUFFER..].iter();
    let mut bits = bytes.flat_map(|byte| (0..8).rev().map(move |bit| byte >> bit & 1 != 0));
    let fields: Vec<u8> = (0..6).map(|_| gcr::decode(&mut bits)).collect::<Option<_>>()?;
    let is_sound = fields[0] == 8 && fields[1..].iter().fold(0, |sum, byte| sum ^ byte) == 0;
    is_sound.then_some(Block { track: fields[3], sector: fields[2] })
}

#[test]
fn the_head_reads_a_header_after_a_sync_mark_also_at_a_nearby_rate() {
    for zone in [2, 3] {
        let mut drive = drive_with(random_disk(35), &read_header(zone));
        drive.catch_up(SECOND / 50);
        assert_eq!(header(&drive).map(|block| block.track), Some(TRACK));
    }
}

#[test]
fn two_steps_lead_to_the_next_track_and_one_to_nothing() {
    let step =
        |coil: u8| format!("lda #{coil} + 4\n sta MOTORS\n @wait{coil}: nop\n nop\n dex\n bne @wait{coil}\n");
    for (coils, track) in [(&[1, 2][..], Some(TRACK + 1)), (&[3, 2], Some(TRACK - 1)), (&[1], None)] {
        let steps: String = coils.iter().map(|coil| step(*coil)).collect();
        let mut drive = drive_with(random_disk(35), &(steps + &read_header(2)));
        drive.catch_up(SECOND / 5);
        assert_eq!(header(&drive).map(|block| block.track), track);
    }
}

#[test]
fn the_head_stops_at_track_1_and_does_not_follow_coils_that_are_too_quick() {
    let mut stepper = Stepper::new();
    (1..=4).for_each(|coil| stepper.energise(coil % 4, 0));
    stepper.arrive();
    assert_eq!(stepper.half_track, 2 * usize::from(TRACK - 1));
    for coil in (0..92).rev() {
        stepper.energise(coil % 4, 0);
        stepper.arrive();
    }
    assert_eq!(stepper.half_track, 0);
}

#[test]
fn the_same_header_comes_round_five_times_a_second() {
    let mut drive = drive_with(random_disk(35), &format!("@again: {}\n jmp @again", read_header(2)));
    let sectors: Vec<u8> = (1..=10)
        .map(|tenth| {
            drive.catch_up(tenth * SECOND / 10 + 20_000 * SECOND / 1_000_000);
            drive.board.ram[BUFFER + 3]
        })
        .collect();
    assert_ne!(sectors[0], sectors[1]);
    assert_eq!(sectors[2..], sectors[..8]);
}

/// Writes 256 zeros to the next sector, as the DOS would.
fn write_zeros() -> String {
    let coded: Vec<String> = gcr::encode(&[7, 0, 0, 0, 0, 0, 0, 0]).map(|byte| byte.to_string()).collect();
    format!(
        "{}
            ldx #9
        @gap: bvc @gap
            clv
            dex
            bne @gap
            lda #$FF
            sta HEAD_DIRECTION
            sta HEAD
            lda #$CE
            sta DISK_CONTROL
            ldx #5
        @mark: bvc @mark
            clv
            dex
            bne @mark
            ldy #65
        @next: lda @coded,x
        @ready: bvc @ready
            clv
            sta HEAD
            inx
            cpx #10
            bne @next
            ldx #5
            dey
            bne @next
            lda #$EE
            sta DISK_CONTROL
            jmp @end
        @coded: .byte {}",
        read_header(2),
        coded.join(", ")
    )
}

#[test]
fn what_the_head_writes_shows_in_the_image_at_any_moment() {
    let original = random_disk(35);
    let mut drive = drive_with(original.clone(), &write_zeros());
    let snapshot = drive.clone();
    let disk = drive.disk(SECOND).unwrap();
    drive.catch_up(SECOND);
    let block = header(&drive).unwrap();
    assert_eq!(differing_blocks(&disk, &original), [block]);
    assert_eq!((disk.sector(block), disk.error(block)), (Some(&[0; 256]), None));
    let mut errors: Vec<_> =
        (0..30).map(|time| snapshot.clone().disk(time * 1000).unwrap().error(block)).collect();
    errors.dedup();
    assert!(matches!(errors[..], [None, .., Some(23), None]), "{errors:?}");
}

#[test]
fn a_protected_disk_stays_as_it_is_even_if_the_program_writes() {
    let mut disk = random_disk(35);
    disk.set_write_protected(true);
    assert!(!drive_with(disk, &write_zeros()).disk(SECOND).unwrap().is_changed());
}

#[test]
fn a_change_from_outside_is_kept_beside_what_the_head_wrote() {
    let (original, outside) = (random_disk(35), Block { track: TRACK, sector: 18 });
    let mut drive = drive_with(original.clone(), &write_zeros());
    drive.change_disk(0, |disk| disk.write_sector(outside, &[1; 256]));
    drive.catch_up(SECOND);
    let disk = drive.swap(SECOND, None).unwrap();
    assert_eq!(differing_blocks(&disk, &original), [header(&drive).unwrap(), outside]);
    assert_eq!(disk.sector(outside), Some(&[1; 256]));
}

/// Counts the changes of the light in address 0, and does this at each.
fn watch_light(action: &str) -> String {
    format!(
        "lda #$10\n @same: sta 1\n @look: lda MOTORS\n and #$10\n cmp 1\n beq @look\n inc 0\n {action}\n jmp @same"
    )
}

#[test]
fn a_swap_blocks_the_light_twice_and_takes_the_computer_no_time() {
    let mut protected = random_disk(35);
    protected.set_write_protected(true);
    let mut drive = drive_with(random_disk(35), &watch_light(""));
    for (disk, changes) in [(Some(random_disk(40)), 4), (Some(protected), 7), (None, 8)] {
        drive.swap(100, disk);
        assert_eq!(drive.board.ram[0], changes);
    }
}

#[test]
fn a_swap_that_the_drive_tells_of_takes_its_real_time() {
    let mut drive = drive_with(random_disk(35), &watch_light("ldx 0\n stx BUS"));
    drive.swap(100, Some(random_disk(40)));
    assert_eq!(drive.board.ram[0], 0);
    drive.catch_up(SECOND);
    assert_eq!(drive.board.ram[0], 4);
}
