//! Random programs do the same when they are shrunk, and take no longer unless they are cold.

use fastrand::Rng;
use rpg64_emu::{C64, Ram, Video};

use crate::code::*;
use crate::{Image, Program, Region};

const PROGRAMS: u64 = 300;
const PROCEDURES: usize = 8;
const CELLS: usize = 4;
const TABLES: usize = 4;
const RUNS: usize = 24;

/// Writes one procedure, which calls only those after it. Its phrases are few, so that they repeat.
struct Author<'a> {
    rng: &'a mut Rng,
    procedure: usize,
    labels: usize,
}

impl Author<'_> {
    fn cell(&mut self) -> Expr {
        at("cells") + self.rng.usize(..CELLS)
    }

    fn callee(&mut self) -> String {
        format!("procedure{}", self.rng.usize(self.procedure + 1..=PROCEDURES))
    }

    fn new_label(&mut self) -> String {
        self.labels += 1;
        format!("@label{}", self.labels)
    }

    fn block(&mut self, depth: usize) -> Code {
        (0..self.rng.usize(..4)).map(|_| self.phrase(depth)).collect()
    }

    fn ending(&mut self) -> Code {
        match self.rng.u8(..4) {
            0 => jmp(self.callee()).into(),
            1 => code![jsr(self.callee()), rts()],
            2 => jmp("@done").into(),
            _ => rts().into(),
        }
    }

    fn phrase(&mut self, depth: usize) -> Code {
        let place = self.new_label();
        match self.rng.u8(..if depth == 0 { 6 } else { 12 }) {
            0 => code![adc("cells"), rol(self.cell()), sta("cells")],
            1 => code![eor(self.cell()), inc("cells"), tay()],
            2 => code![and(imm(1)), tax(), lda(at(format!("table{}", self.rng.usize(..TABLES))).x())],
            3 => code![ldx(imm(2)), label(&place), adc(at("cells").x()), dex(), bpl(place)],
            4 => code![pha(), inc("cells"), lda("cells"), pla()],
            5 => jsr(self.callee()).into(),
            6 => code![bcc(&place), self.block(depth - 1), label(place)],
            7 => code![bmi(&place), self.block(depth - 1), self.ending(), label(place)],
            8 => code![php(), self.block(0), plp()],
            9 => beq("@done").into(),
            10 => bvs(self.callee()).into(),
            _ => code![jsr("maybe_leave"), inc("cells")],
        }
    }
}

fn random_program(rng: &mut Rng, has_cold_code: bool) -> Program {
    let mut source = Source::named("random");
    for procedure in 0..PROCEDURES {
        let mut author = Author { rng, procedure, labels: 0 };
        let code = code![author.block(2), author.block(2), author.ending(), label("@done"), rts()];
        let name = format!("procedure{procedure}");
        match has_cold_code && rng.u8(..4) > 0 {
            true => source.cold_procedure(name, code),
            false => source.procedure(name, code),
        };
    }
    source.procedure(format!("procedure{PROCEDURES}"), code![ror("cells"), rts()]);
    source.procedure("maybe_leave", code![bcc("@stay"), pla(), pla(), lda(imm(7)), label("@stay"), rts()]);
    for table in 0..TABLES {
        source.byte_table(format!("table{table}"), (0..rng.usize(2..6)).map(|_| 0x80 * rng.u8(..2)));
    }
    source.word_table("all", (0..=PROCEDURES).map(|number| format!("procedure{number}")));
    source.segment("BSS").variable("cells", CELLS);
    Program::new(&[source], &["all"]).unwrap()
}

#[derive(Debug, PartialEq)]
struct Outcome {
    registers: [u8; 4],
    cells: Vec<u8>,
}

/// Also gives the cycles. Each page that a branch or an index crosses adds one.
fn run(c64: &mut C64, image: &Image, entry: &str, inputs: [u8; 8]) -> (Outcome, u64) {
    let cells = image.address("cells").unwrap();
    c64.load(&image.prg()).unwrap();
    (cells..).zip(&inputs[..CELLS]).for_each(|(address, byte)| c64.poke(address, *byte));
    let [.., a, x, y, carry] = inputs;
    let cycles = c64.call(image.address(entry).unwrap(), [a, x, y, carry & 1], 10_000_000).unwrap();
    let left = c64.registers();
    let cells = c64.ram()[cells.into()..][..CELLS].to_vec();
    (Outcome { registers: [left.a, left.x, left.y, left.flags], cells }, cycles)
}

#[test]
fn a_shrunk_program_does_the_same() {
    let regions = [
        Region::loaded("MAIN", 0x1000..0x2000, &["CODE"]),
        Region::working("WORK", 0xC000..0xD000, &["BSS"]),
    ];
    let mut c64 = C64::new(Video::Pal, Ram::Junk(1));
    let mut saved = 0;
    for seed in 0..PROGRAMS {
        let rng = &mut Rng::with_seed(seed);
        let has_cold_code = seed % 3 > 0;
        let program = random_program(rng, has_cold_code);
        let plain = program.link(&regions).unwrap();
        let shrunk = program.shrunk(&["CODE"]).link(&regions).unwrap();
        saved += plain.prg().len().checked_sub(shrunk.prg().len()).expect("it has grown");
        let is_in_one_page = plain.prg().len() <= 0x100;
        for run_number in 0..RUNS {
            let entry = format!("procedure{}", run_number % PROCEDURES);
            let inputs = rng.u64(..).to_le_bytes();
            let (expected, cycles_before) = run(&mut c64, &plain, &entry, inputs);
            let (actual, cycles) = run(&mut c64, &shrunk, &entry, inputs);
            assert_eq!(actual, expected, "seed {seed}\n{}\n{}", plain.listing(), shrunk.listing());
            assert!(has_cold_code || !is_in_one_page || cycles <= cycles_before, "seed {seed} is slower");
        }
    }
    assert!(saved > 10 * PROGRAMS as usize, "only {saved} bytes were saved");
}
