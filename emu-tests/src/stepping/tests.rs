//! The fast path and the skipping of waits, against a twin that executes one instruction at a time.

use fastrand::Rng;

use crate::cpu::Instruction;
use crate::cpu::opcodes::Opcode;
use crate::{Access, C64, ControlPort, Guard, Joystick, Key, Ram, Registers, Stop, Video};

const START: u16 = 0x4000;
const HANDLER: u16 = 0x4100;
const FRAMES: u8 = 0xFB;
const WITHOUT_ROMS: u8 = 0x35;

fn poke_all(c64: &mut C64, start: u16, bytes: &[u8]) {
    (start..=u16::MAX).zip(bytes).for_each(|(address, byte)| c64.poke(address, *byte));
}

fn jump(c64: &mut C64, pc: u16, flags: u8) {
    c64.set_registers(Registers { pc, flags, ..c64.registers() });
}

/// With random sprites and scrolling, and a raster interrupt that counts frames and keeps what has collided.
fn busy_machine(random: &mut Rng) -> C64 {
    let mut c64 = C64::new([Video::Pal, Video::Ntsc][random.usize(..2)], Ram::Junk(random.u64(..)));
    (0xD000..0xD010).for_each(|position| c64.poke(position, random.u8(..)));
    c64.poke(0xD011, 0x18 | random.u8(..8));
    poke_all(&mut c64, 0xD012, &[random.u8(..), 0, 0, random.u8(..) & random.u8(..)]);
    c64.poke(0xD017, random.u8(..));
    c64.poke(0xD01A, 1);
    // asl $d019 / inc FRAMES / lda $d01e / eor $d01f / sta $fc / inc $d000 / jmp $ea31
    let handler = [0x0E, 0x19, 0xD0, 0xE6, FRAMES, 0xAD, 0x1E, 0xD0, 0x4D, 0x1F, 0xD0, 0x85, 0xFC];
    poke_all(&mut c64, HANDLER, &[&handler[..], &[0xEE, 0x00, 0xD0, 0x4C, 0x31, 0xEA]].concat());
    poke_all(&mut c64, 0x0314, &HANDLER.to_le_bytes());
    c64
}

fn run_both(fast: &mut C64, exact: &mut C64, cycles: u64, case: &str) -> Stop {
    let stop = fast.run(cycles);
    assert_eq!(Err(stop), exact.run_until(cycles, |_| false), "{case}");
    assert_alike(fast, exact, case);
    stop
}

fn assert_alike(fast: &C64, exact: &C64, case: &str) {
    let state = |c64: &C64| {
        let chips: Vec<u8> =
            (0xD000..0xD030).chain(0xDC00..0xDC10).map(|at| c64.cpu.memory.peek_chip(at)).collect();
        let steps: Vec<_> = c64.trace.last(256).collect();
        (c64.cycles(), c64.cpu_cycles(), c64.response_cycles(), c64.registers(), chips, steps)
    };
    assert_eq!(state(fast), state(exact), "{case}");
    let (fast, exact) = (&fast.cpu.memory, &exact.cpu.memory);
    assert!(fast.ram == exact.ram && fast.marks == exact.marks && fast.colours == exact.colours, "{case}");
}

/// Any instruction that lets a program go on, and often one that reaches a page where something is special.
fn random_instruction(random: &mut Rng) -> Vec<u8> {
    use Instruction::*;
    loop {
        let code = random.u8(..);
        let opcode = Opcode::of(code);
        let page = [0x00, 0x01, 0x07, 0x40, 0x9F, 0xCF, 0xD0, 0xD8, 0xDB, 0xDC, 0xFF][random.usize(..11)];
        let low = if opcode.is_branch() { random.u8(..4) } else { random.u8(..) };
        let page = if random.bool() { page } else { random.u8(8..0x90) };
        if !matches!(opcode.instruction, JAM | BRK | JMP | JSR | RTS | RTI) || random.u8(..16) == 0 {
            return [code, low, page][..opcode.length().into()].to_vec();
        }
    }
}

#[test]
fn random_code_runs_as_it_does_one_instruction_at_a_time() {
    let mut cycles = 0;
    for seed in 0..200 {
        let random = &mut Rng::with_seed(seed);
        let mut fast = busy_machine(random);
        fast.guard(if seed % 4 == 0 { Guard::ALL } else { &[] });
        fast.protect([random.u16(..0x200)]);
        fast.watch(0xD800..=0xD810, Access::Write);
        let mut exact = fast.clone();
        for round in 0..40 {
            // Some of it lies in the stack, and some runs into another bank or over the end of memory.
            let start = [START, START, 0x01C0, 0x9FE0, 0xCFE0, 0xFFE0][random.usize(..6)];
            let mut code: Vec<u8> = (0..30).flat_map(|_| random_instruction(random)).collect();
            code.extend([0x4C, start as u8, (start >> 8) as u8]);
            let (port, flags) = ([0x37, 0x37, WITHOUT_ROMS, 0x34][random.usize(..4)], random.u8(..));
            for c64 in [&mut fast, &mut exact] {
                poke_all(c64, 0, &[0x2F, port]);
                poke_all(c64, start, &code);
                jump(c64, start, flags);
            }
            run_both(&mut fast, &mut exact, random.u64(1..3000), &format!("seed {seed}, round {round}"));
        }
        cycles += fast.cycles();
    }
    assert!(cycles > 1_000_000, "only {cycles} cycles were compared");
}

#[test]
fn a_run_to_an_address_ends_where_one_that_asks_each_instruction_does() {
    for seed in 0..20 {
        let mut fast = busy_machine(&mut Rng::with_seed(seed));
        // dex / bne -3 / iny / nop / jmp START
        poke_all(&mut fast, START, &[0xCA, 0xD0, 0xFD, 0xC8, 0xEA, 0x4C, 0x00, 0x40]);
        jump(&mut fast, START, 0);
        let mut exact = fast.clone();
        for goal in [START + 4, HANDLER + 3, START + 3, HANDLER, START + 1] {
            assert_eq!(fast.run_until_at(goal, 50_000), Ok(()));
            assert_eq!(exact.run_until(50_000, |c64| c64.registers().pc == goal), Ok(()));
            assert_alike(&fast, &exact, &format!("seed {seed}, goal {goal:04X}"));
        }
    }
}

#[test]
fn a_call_in_the_stack_that_pushes_over_itself_is_executed_once() {
    for stack_pointer in 0x7F..=0x83 {
        let mut fast = C64::new(Video::Pal, Ram::Filled(0xEA));
        // Enough of nop to reach the fast path, and then jsr $4000. The byte below that is still unwritten.
        poke_all(&mut fast, 0x0180, &[0x20, 0x00, 0x40]);
        fast.guard(&[]);
        fast.set_registers(Registers { pc: 0x0140, sp: stack_pointer, ..fast.registers() });
        let mut exact = fast.clone();
        run_both(&mut fast, &mut exact, 200, &format!("S={stack_pointer:02X}"));
    }
}

/// Runs a loop for some seconds, while keys and the joystick come and go. Gives the share that was skipped.
fn skipped_share(name: &str, body: &[u8]) -> f64 {
    let (mut skipped, mut cycles) = (0, 0);
    for seed in 0..12 {
        let random = &mut Rng::with_seed(seed);
        let mut fast = busy_machine(random);
        poke_all(&mut fast, START, &[body, &[0x4C], &START.to_le_bytes()].concat());
        jump(&mut fast, START, 0);
        let mut exact = fast.clone();
        for round in 0..12 {
            let key = (random.u8(..3) == 0).then(|| Key::parse_all("a").unwrap()[0]);
            let position = [Joystick::CENTRE, Joystick::UP][random.usize(..2)];
            for c64 in [&mut fast, &mut exact] {
                c64.hold(key);
                c64.joystick(ControlPort::Two, position);
            }
            let case = format!("{name}, seed {seed}, round {round}");
            assert_eq!(run_both(&mut fast, &mut exact, random.u64(1..80_000), &case), Stop::Limit, "{case}");
        }
        (skipped, cycles) = (skipped + fast.lookout.skipped_cycles, cycles + fast.cycles());
    }
    skipped as f64 / cycles as f64
}

#[test]
fn waiting_is_skipped_and_ends_in_the_same_cycle() {
    for (name, body) in [
        ("nothing", &[][..]),
        // lda FRAMES / cmp FRAMES / beq *-2 / lda $dc04 / sta $fd
        ("a frame", &[0xA5, FRAMES, 0xC5, FRAMES, 0xF0, 0xFC, 0xAD, 0x04, 0xDC, 0x85, 0xFD]),
        // jsr GETIN / beq *-3 / inc $fd
        ("a key", &[0x20, 0xE4, 0xFF, 0xF0, 0xFB, 0xE6, 0xFD]),
        // sei / ldx #$ff / stx $dc00 / lda $dc00 / ldy $dc01 / cli
        ("the joystick", &[0x78, 0xA2, 0xFF, 0x8E, 0x00, 0xDC, 0xAD, 0x00, 0xDC, 0xAC, 0x01, 0xDC, 0x58]),
        // dec 1 / lda $a000 / inc 1
        ("switching banks", &[0xC6, 0x01, 0xAD, 0x00, 0xA0, 0xE6, 0x01]),
    ] {
        let share = skipped_share(name, body);
        assert!(share > 0.5, "only {share} of waiting for {name} was skipped");
    }
}

#[test]
fn a_loop_that_only_looks_like_waiting_is_run() {
    for (name, body) in [
        // inc $fd / lda #0, where only the flags in between tell of the count
        ("counting", &[0xE6, 0xFD, 0xA9, 0x00][..]),
        // lda $d011 / and #$80 / sta $fd
        ("the raster", &[0xAD, 0x11, 0xD0, 0x29, 0x80, 0x85, 0xFD]),
        // lda $dc05
        ("a timer", &[0xAD, 0x05, 0xDC]),
        // inc $d020 / dec $d020
        ("stripes", &[0xEE, 0x20, 0xD0, 0xCE, 0x20, 0xD0]),
        // inc $0500 / dec $0500
        ("flicker", &[0xEE, 0x00, 0x05, 0xCE, 0x00, 0x05]),
        // lda #$07 / sta $dc0f, and then lda $dc01 / jmp *-3, where timer B now toggles a pin
        ("a timer's pin", &[0xA9, 0x07, 0x8D, 0x0F, 0xDC, 0xAD, 0x01, 0xDC, 0x4C, 0x05, 0x40]),
    ] {
        assert_eq!(skipped_share(name, body), 0.0, "{name}");
    }
}

#[test]
fn keys_are_taken_in_the_same_cycle() {
    // jsr GETIN; lda $cb, the key that is down; lda $c6 / lda #0 / sta $c6; lda $dc01 with all columns chosen
    let from_buffer = [0xA5, 0xC6, 0xF0, 0xFC, 0xA9, 0x00, 0x85, 0xC6];
    let from_matrix = [0xA9, 0x00, 0x8D, 0x00, 0xDC, 0xAD, 0x01, 0xDC];
    for (seed, body) in (0..).zip([&[0x20, 0xE4, 0xFF][..], &[0xA5, 0xCB], &from_buffer, &from_matrix]) {
        let mut fast = busy_machine(&mut Rng::with_seed(seed));
        poke_all(&mut fast, START, &[body, &[0x4C], &START.to_le_bytes()].concat());
        jump(&mut fast, START, 0);
        let mut exact = fast.clone();
        // A profile is made one instruction at a time.
        exact.start_profiling();
        for key in Key::parse_all("abba").unwrap() {
            assert_eq!([&mut fast, &mut exact].map(|c64| c64.tap(key, 1_000_000)), [Ok(()); 2]);
            assert_alike(&fast, &exact, &format!("loop {seed}"));
        }
    }
}

#[test]
fn a_call_ends_at_its_return_whatever_is_switched_in() {
    for port in [0x37, WITHOUT_ROMS] {
        let mut c64 = C64::new(Video::Pal, Ram::Filled(0xEA));
        c64.poke(1, port);
        // dex / bne *-1 / rts
        poke_all(&mut c64, START, &[0xCA, 0xD0, 0xFD, 0x60]);
        assert_eq!(c64.call(START, [0, 100, 0, 0], 10_000), Ok(100 * 5 - 1 + 6));
    }
}
