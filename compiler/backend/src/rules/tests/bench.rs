//! Links a program with a few drivers, and calls its `entry` functions both in the emulator and the
//! interpreter.

use fastrand::Rng;
use rpg64_assembler::{Image, Region, Source, link};
use rpg64_emu::{C64, Guard, Ram, Registers, Video};
use rpg64_language::Range;
use rpg64_language::rules::program::{Flag, Function, FunctionId, FunctionKind, Passing, Program, Storage};
use rpg64_language::rules::types::Type;
use rpg64_language::rules::{Addresses, File, Host, Interpreter, Memory, Outcome, Spot, View, check};

use crate::rules::compile;

const ZERO_PAGE: std::ops::Range<usize> = 0x10..0x90;
const CODE: std::ops::Range<usize> = 0x0800..0x6000;

/// What every program here may use.
const DECLARATIONS: &str = "
    scratch amount: i32;
    scratch noted: u8;
    given address pairs: list Pair;
    given address bytes: list u8;
    record Pair { key: u8, value: u16 }
    driver fn note(value: u8 in a);
    driver fn note_quietly(value: u8 in a) keeps x, y;
    driver fn swapped(value: u16 in ax) -> u16 in ya;
    driver fn is_even(value: u8 in x) -> bool in zero keeps x;
    driver fn is_small(value: u8 in y) -> bool in no_carry;
    driver fn inverted(value: i32 in amount) -> i32 in amount;
    driver fn call_back(value: u8 in a);
";

/// Each spoils the registers that it may.
const DRIVERS: &str = "
.proc note
    ldx #$a5
    ldy #$5a
    jmp note_quietly
.endproc
.proc note_quietly
    asl noted
    adc noted
    sta noted
    eor #$c3
    rts
.endproc
.proc swapped
    stx noted
    ldy noted
    ldx #$77
    rts
.endproc
.proc is_even
    txa
    tay
    and #1
    rts
.endproc
.proc is_small
    tya
    tax
    cpy #100
    rts
.endproc
.proc inverted
    ldx #3
@next:
    lda amount,x
    eor #$ff
    sta amount,x
    dex
    bpl @next
    ldy #$99
    rts
.endproc
.proc call_back
    pha
    lda hook_address
    sta called
    lda hook_address+1
    sta called+1
    pla
    jmp call_by_pointer
.endproc
.proc call_by_pointer
    jmp (called)
.endproc
hook_address: .word hook
pairs: .byte 3, 1, 2, 0, 255, 255, 200, 7, 0, 255
bytes: .byte 9, 0, 254, 128, 255
.segment \"ZEROPAGE\"
called: .res 2
";

struct Drivers;

impl Host for Drivers {
    type Error = ();

    fn drive(&mut self, rules: &mut Interpreter, driver: FunctionId, arguments: &[i64]) -> Outcome<i64, ()> {
        let value = arguments[0];
        let noted = rules.state().get("noted");
        Ok(match rules.program().functions[driver].name.as_str() {
            "swapped" => {
                rules.set("noted", value >> 8);
                (value as u16).swap_bytes().into()
            }
            "is_even" => (value % 2 == 0).into(),
            "is_small" => (value < 100).into(),
            "inverted" => !value,
            "call_back" => rules.call_named(self, "hook", arguments)?,
            _ => {
                rules.set("noted", (2 * noted + (noted >> 7) + value) & 0xFF);
                0
            }
        })
    }
}

pub struct Bench {
    pub program: Program,
    pub rules: Source,
    pub image: Image,
}

impl Bench {
    pub fn new(text: &str) -> Self {
        let files = [File { name: "drivers", text: DECLARATIONS }, File { name: "test", text }];
        Self::of(&files, Source::new("drivers", DRIVERS), &["pairs", "bytes"], ZERO_PAGE.len())
    }

    /// With no drivers, and too little of the zero page for an array.
    pub fn alone(text: &str) -> Self {
        Self::of(&[File { name: "test", text }], Source::named("no drivers"), &[], 16)
    }

    fn of(files: &[File], drivers: Source, kept: &[&str], zero_page_bytes: usize) -> Self {
        let program = check(files, &|_| None).unwrap_or_else(|error| panic!("{error}"));
        let rules = compile(&program, std::slice::from_ref(&drivers), zero_page_bytes).unwrap();
        let regions = [
            Region::working("ZP", ZERO_PAGE, &["ZEROPAGE"]),
            Region::loaded("MAIN", CODE, &["CODE", "RULES", "RODATA"]),
            Region::working("WORK", CODE.end..0xA000, &["BSS"]),
        ];
        let labels = program.variables.values().flat_map(|variable| &variable.labels);
        let entries =
            program.functions.values().filter(|function| is_entry(function)).map(|function| &function.name);
        let roots = Vec::from_iter(labels.chain(entries).map(String::as_str).chain(kept.iter().copied()));
        let image = link(&[drivers, rules.clone()], &regions, &roots)
            .unwrap_or_else(|error| panic!("{error}\n{}", rules.text()));
        Self { program, rules, image }
    }

    /// Calls each entry function this often, on random values, and gives how many calls could be
    /// compared.
    pub fn compare(&self, seed: u64, rounds: usize) -> usize {
        let addresses = Addresses::new(&self.program, |name| self.image.value(name));
        let mut pair = self.pair(&addresses, seed);
        let entries =
            Vec::from_iter(self.program.functions.iter().filter(|(_, function)| is_entry(function)));
        let calls = entries.iter().cycle().take(rounds * entries.len());
        calls.filter(|(id, _)| pair.call(*id)).count()
    }

    /// Over 300 states, in which every value of a variable is as likely as any other.
    pub fn mean_cycles(&self, function: &str) -> f64 {
        const STATES: u32 = 300;
        let addresses = Addresses::new(&self.program, |name| self.image.value(name));
        let (mut pair, mut cycles) = (self.pair(&addresses, 64), 0);
        for _ in 0..STATES {
            for (spot, range) in pair.spots() {
                let value = pair.dice.i64(range.low..=range.high);
                pair.poke(spot, value);
            }
            cycles += pair.machine.call(self.image.value(function).unwrap(), [0; 4], 100_000).unwrap();
        }
        cycles as f64 / f64::from(STATES)
    }

    fn pair<'a>(&'a self, addresses: &'a Addresses<'a>, seed: u64) -> Pair<'a> {
        let prg = self.image.prg();
        let mut machine = C64::new(Video::Pal, Ram::Junk(seed));
        (CODE.start as u16..).zip(&prg[2..]).for_each(|(address, byte)| machine.poke(address, *byte));
        machine.guard(&[Guard::UnwrittenReads, Guard::Stack, Guard::Brk]);
        machine.protect((CODE.start as u16..).take(prg.len() - 2));
        let mut memory = Memory::default();
        memory.write(CODE.start as u16, &prg[2..]);
        let rules = Interpreter::new(addresses, memory);
        Pair { machine, rules, dice: Rng::with_seed(seed), listing: self.image.listing() }
    }
}

fn is_entry(function: &Function) -> bool {
    function.kind == FunctionKind::Rule && function.convention.is_some()
}

struct Pair<'a> {
    machine: C64,
    rules: Interpreter<'a>,
    dice: Rng,
    listing: &'a str,
}

/// Often at an end of the range, or where a byte carries.
pub fn random_in(range: Range, dice: &mut Rng) -> i64 {
    let edges = [range.low, range.high, 0, 128, -128, 256, -256, 32768, 65536];
    match dice.u8(..4) {
        0 | 1 => (edges[dice.usize(..edges.len())] + dice.i64(-1..=1)).clamp(range.low, range.high),
        2 => dice.i64(0..8).clamp(range.low, range.high),
        _ => dice.i64(range.low..=range.high),
    }
}

fn spots_of(view: View, holds: &Type, spots: &mut Vec<(Spot, Range)>) {
    match holds {
        Type::Scalar(scalar) => spots.push((view.spot(), scalar.range())),
        Type::Array(array) => view.entries().for_each(|entry| spots_of(entry, &array.entry, spots)),
        Type::Record(record) => {
            record.fields.iter().for_each(|field| spots_of(view.field(&field.name), &field.holds, spots))
        }
    }
}

impl Pair<'_> {
    /// Each number in the variables, but for `amount`, which any call may change.
    fn spots(&self) -> Vec<(Spot, Range)> {
        let mut spots = Vec::new();
        for variable in self.rules.program().variables.values() {
            if !matches!(variable.storage, Storage::Table(_)) && variable.name != "amount" {
                spots_of(self.rules.state().variable(&variable.name), &variable.holds, &mut spots);
            }
        }
        spots
    }

    fn poke(&mut self, spot: Spot, value: i64) {
        spot.bytes_of(value).for_each(|(address, byte)| self.machine.poke(address, byte));
    }

    /// Says whether the interpreter could run it.
    fn call(&mut self, id: FunctionId) -> bool {
        let program = self.rules.program();
        let function = &program.functions[id];
        let convention = function.convention.as_ref().unwrap();
        let spots = self.spots();
        for &(spot, range) in &spots {
            let value = random_in(range, &mut self.dice);
            self.rules.memory.set(spot, value);
            self.poke(spot, value);
        }
        let parameters = function.locals.values().take(function.parameters);
        let arguments = Vec::from_iter(parameters.map(|local| random_in(local.range, &mut self.dice)));
        let Ok(expected) = self.rules.call(&mut Drivers, id, &arguments) else { return false };
        self.rules.refuel();

        let amount = self.rules.state().variable("amount").spot();
        let mut before = [(); 4].map(|()| self.dice.u8(..));
        for (passing, &value) in convention.parameters.iter().zip(&arguments) {
            match *passing {
                Passing::Register(register) => before[register as usize] = value as u8,
                Passing::Pair(low, high) => {
                    [before[low as usize], before[high as usize]] = (value as u16).to_le_bytes()
                }
                _ => self.poke(amount, value),
            }
        }
        let context = format!("{}{arguments:?}", function.name);
        let address = self.rules.addresses().of(&function.name).unwrap();
        let outcome = self.machine.call(address, before, 50_000_000);
        assert!(outcome.is_ok(), "{context}: {outcome:?}\n{}", self.listing);

        let Registers { a, x, y, flags, .. } = self.machine.registers();
        let after = [a, x, y];
        let is_right = match convention.result {
            None => true,
            Some(Passing::Register(register)) => after[register as usize] == expected as u8,
            Some(Passing::Pair(low, high)) => {
                [after[low as usize], after[high as usize]] == (expected as u16).to_le_bytes()
            }
            Some(Passing::Variable(_)) => amount.read(self.machine.ram()) == expected,
            Some(Passing::Flag { flag, when_true }) => {
                let mask = match flag {
                    Flag::Carry => 0x01,
                    Flag::Zero => 0x02,
                    Flag::Negative => 0x80,
                };
                ((flags & mask != 0) == when_true) == (expected != 0)
            }
        };
        assert!(
            is_right,
            "{context} should give {expected}, not {after:?} and flags {flags:08b}\n{}",
            self.listing
        );
        for &register in &convention.keeps {
            assert_eq!(
                after[register as usize], before[register as usize],
                "{context} keeps {register:?}\n{}",
                self.listing
            );
        }
        for (spot, _) in spots {
            let expected = spot.read(self.rules.memory.bytes());
            assert_eq!(
                spot.read(self.machine.ram()),
                expected,
                "{context} at {:04X?}\n{}",
                spot.addresses(),
                self.listing
            );
        }
        true
    }
}
