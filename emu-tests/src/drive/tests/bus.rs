//! The processor, its clock and the serial bus.

use super::*;

const FREE: Lines = Lines { attention: false, clock: false, data: false };
const ATTENTION: Lines = Lines { attention: true, ..FREE };
const CLOCK: Lines = Lines { clock: true, ..FREE };

#[test]
fn a_gate_answers_attention_at_once_until_the_interrupt_acknowledges_it() {
    let mut drive = drive(
        "   lda #$01
            sta BUS_CONTROL
            lda #$82
            sta BUS_ENABLED
            cli
        @wait: jmp @wait
        @irq: lda #$10
            sta BUS
            lda #$02
            sta BUS_FLAGS
            rti",
    );
    assert_eq!(drive.pulls(1000), FREE);
    drive.set_lines(1001, ATTENTION);
    assert!(drive.pulls(1002).data);
    assert_eq!(drive.pulls(1030), FREE);
    drive.set_lines(1031, FREE);
    assert!(drive.pulls(2000).data, "an acknowledgement of nothing pulls DATA too");
}

/// A PAL C64 with a 1541-II takes 2.84 to 2.91 microseconds by this measure, and other drives 2.72 to 3.01.
#[test]
fn an_answer_comes_back_as_late_as_from_a_real_drive() {
    let mut drive = drive(
        "@again: ldx #0
            stx BUS
            ldx #2
            lda #4
        @low: bit BUS
            beq @low
            stx BUS
        @high: bit BUS
            bne @high
            jmp @again",
    );
    const ROUNDS: u64 = 5000;
    const WAIT: u64 = 6;
    let (mut random, mut time, mut answers) = (fastrand::Rng::with_seed(1), 0, 0);
    for _ in 0..ROUNDS {
        time += random.u64(100..200);
        drive.set_lines(time, CLOCK);
        answers += u64::from(drive.pulls(time + WAIT + 4).data);
        drive.set_lines(time + 50, FREE);
    }
    let polling = 7.0 * answers as f64 / ROUNDS as f64;
    let delay = WAIT as f64 * 1e6 / SECOND as f64 - polling;
    assert!((2.8..2.95).contains(&delay), "{delay}");
}

#[test]
fn the_drive_makes_a_million_cycles_a_second_on_both_standards() {
    for video in [Video::Pal, Video::Ntsc] {
        let mut drive = drive_on(video, "@wait: jmp @wait");
        drive.catch_up(3600 * video.cycles_per_second());
        assert!(drive.board.now.abs_diff(3_600_000_000) <= SOONEST_WRITE);
    }
}

#[test]
fn ram_and_rom_have_mirrors_and_nothing_reads_as_the_last_byte_on_the_bus() {
    let mut drive = drive(
        "   lda #7
            sta $6000
            lda $8000
            sta 1
            lda $0923
            sta 2
        @wait: jmp @wait",
    );
    drive.catch_up(100);
    assert_eq!(drive.board.ram[..3], [7, 0xA9, 0x09]);
}

#[test]
fn a_halted_processor_takes_no_interrupt() {
    let mut drive = drive("lda #$C0\n sta DISK_ENABLED\n sta TIMER+1\n cli\n .byte 2\n @irq: inc 0\n rti");
    drive.catch_up(SECOND);
    assert_eq!(drive.board.ram[0], 0);
}

#[test]
fn counting_the_turns_of_a_waiting_loop_gives_the_same_as_running_them() {
    let mut skipping = drive(
        "   lda #$40
            sta DISK_MODES
            lda #$C0
            sta DISK_ENABLED
            lda #$3A
            sta TIMER+1
            cli
        @wait: ldx #20
        @inner: stx 2
            dex
            bne @inner
            lda BUS
            and #4
            beq @wait
            inc 3
            jmp @wait
        @irq: pha
            lda TIMER
            eor 0
            asl a
            adc 2
            sta 0
            pla
            rti",
    );
    let (mut running, mut random, mut time) = (skipping.clone(), fastrand::Rng::with_seed(1), 0);
    for round in 0..200 {
        time += random.u64(1..40_000);
        skipping.catch_up(time);
        let mut processor = Processor { registers: running.registers, pins: &mut running.board };
        while processor.pins.now < skipping.board.now {
            step(&mut processor);
        }
        running.registers = processor.registers;
        assert_eq!((running.board.now, running.registers), (skipping.board.now, skipping.registers));
        assert_eq!(running.board.ram[..4], skipping.board.ram[..4]);
        for drive in [&mut running, &mut skipping] {
            drive.set_lines(time + 10, if round % 8 == 0 { CLOCK } else { FREE });
        }
        time += 10;
    }
    assert_ne!(skipping.board.ram[3], 0);
}
