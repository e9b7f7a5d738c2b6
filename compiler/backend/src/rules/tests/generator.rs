//! Writes random programs in the rule language, most of whose calls run to their end with every
//! value in range.

use fastrand::Rng;
use rpg64_language::Range;

use super::bench::random_in;

const STATE: &str = "
enum Bind step 2 { Health, Attack, Shield }
record Hero { level: u8, health: i16, worn: [u8; 1..4], exp: 0..16777215 }
record Giant { first: u16, filler: [u8; 300], last: i16 }
saved byte: u8;  saved small: 0..9;  zeropage saved word: u16;  setting wide: i32;
scratch tiny: i8;  scratch long: 0..16777215;  scratch half: i16;  scratch flag: bool;
scratch pointer: &Hero;  scratch my: Hero;  saved heroes: [Hero; 30];  scratch few: [Hero; 3];
saved row: [u8; 10];  zeropage scratch near: [i8; 5..9];  scratch words: [u16; 10];
saved bag: split [u16; 10];  scratch sums: split [i32; 3..9];  scratch many: split [i16; 300];
scratch binds: [u16; Bind];  scratch grid: [[u8; 4]; 5];  scratch giants: [Giant; 2];  scratch giant: Giant;
scratch pair: [u8; 2];  scratch page: [u8; 200];  scratch other_page: [u8; 200];
table steps: [i8; 4] = [0, 1, -1, 100];  table powers: split [u16; 4] = [1, 256, 4000, 65535];
";

const U8: Range = Range::BYTE;
const I8: Range = Range::new(-128, 127);
const U16: Range = Range::new(0, 65535);
const I16: Range = Range::new(-32768, 32767);
const U24: Range = Range::new(0, 0xFF_FFFF);
const I32: Range = Range::new(-(1 << 31), (1 << 31) - 1);
const RANGES: [Range; 12] =
    [U8, U8, U8, U8, Range::new(0, 9), Range::new(1, 100), I8, U16, I16, Range::new(-5, 300), U24, I32];

#[derive(Clone)]
struct Named {
    text: String,
    range: Range,
}

#[derive(Clone, Copy, PartialEq)]
enum Gives {
    Nothing,
    Truth,
    Number(Range),
}

#[derive(Clone)]
struct Callee {
    name: String,
    parameters: Vec<Range>,
    gives: Gives,
}

#[derive(Clone, Default)]
struct Scope {
    numbers: Vec<Named>,
    assignable: Vec<Named>,
    heroes: Vec<String>,
    is_in_loop: bool,
}

struct Generator {
    dice: Rng,
    callees: Vec<Callee>,
    scope: Scope,
    gives: Gives,
    names: usize,
    may_leave: bool,
    /// Those that `as` has needed a name for.
    types: Vec<Range>,
}

pub fn program(seed: u64) -> String {
    let callee =
        |name: &str, parameter, gives| Callee { name: name.to_owned(), parameters: vec![parameter], gives };
    let callees = vec![
        callee("note", U8, Gives::Nothing),
        callee("note_quietly", U8, Gives::Nothing),
        callee("swapped", U16, Gives::Number(U16)),
        callee("is_even", U8, Gives::Truth),
        callee("is_small", U8, Gives::Truth),
        callee("inverted", I32, Gives::Number(I32)),
    ];
    let dice = Rng::with_seed(seed);
    let mut generator = Generator {
        dice,
        callees,
        scope: Scope::default(),
        gives: Gives::Nothing,
        names: 0,
        may_leave: false,
        types: Vec::new(),
    };
    let mut text = format!(
        "{STATE}entry fn hook(value: u8 in a) {}\n",
        generator.body(&[Named { text: "value".into(), range: U8 }], Gives::Nothing)
    );
    generator.callees.push(callee("call_back", U8, Gives::Nothing));
    for number in 0..generator.dice.usize(2..7) {
        generator.may_leave |= generator.one_in(8);
        let is_entry = !generator.may_leave && generator.one_in(3);
        text += &generator.function(format!("f{number}"), is_entry);
    }
    let catches = if generator.may_leave { "catches leave" } else { "" };
    text += &format!("entry fn main() {catches} {}\n", generator.body(&[], Gives::Nothing));
    let types =
        generator.types.iter().enumerate().map(|(number, range)| format!("type T{number} = {range};\n"));
    text + &String::from_iter(types)
}

impl Generator {
    fn one_in(&mut self, chances: u32) -> bool {
        self.dice.u32(..chances) == 0
    }

    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        choices[self.dice.usize(..choices.len())].clone()
    }

    fn new_name(&mut self) -> String {
        self.names += 1;
        format!("v{}", self.names)
    }

    fn function(&mut self, name: String, is_entry: bool) -> String {
        let mut free = vec!["a", "x", "y", "amount"];
        let mut parameters = Vec::new();
        let mut written = Vec::new();
        for _ in 0..self.dice.usize(..4) {
            let parameter = Named { text: self.new_name(), range: self.pick(&RANGES) };
            let Some(passing) = self.passing(parameter.range, &mut free, is_entry) else { continue };
            written.push(format!("{}: {}{passing}", parameter.text, parameter.range));
            parameters.push(parameter);
        }
        let range = self.pick(&RANGES);
        let gives = self.pick(&[Gives::Nothing, Gives::Truth, Gives::Number(range), Gives::Number(range)]);
        let mut free = vec!["a", "x", "y", "amount"];
        let flag = self.pick(&["carry", "no_carry", "zero", "no_zero", "negative", "no_negative"]);
        let result = match gives {
            Gives::Nothing => String::new(),
            Gives::Truth if is_entry => format!("-> bool in {flag}"),
            Gives::Truth => "-> bool".to_owned(),
            Gives::Number(range) => {
                format!("-> {range}{}", self.passing(range, &mut free, is_entry).unwrap())
            }
        };
        free.retain(|place| is_entry && place.len() == 1 && self.dice.bool());
        let keeps = if free.is_empty() { String::new() } else { format!("keeps {}", free.join(", ")) };
        let words = if is_entry { "entry" } else { self.pick(&["", "", "fast", "fast", "rare"]) };
        let text = format!(
            "{words} fn {name}({}) {result} {keeps} {}\n",
            written.join(", "),
            self.body(&parameters, gives)
        );
        self.callees.push(Callee {
            name,
            parameters: parameters.iter().map(|named| named.range).collect(),
            gives,
        });
        text
    }

    fn passing(&mut self, range: Range, free: &mut Vec<&str>, is_entry: bool) -> Option<String> {
        if !is_entry {
            return Some(String::new());
        }
        self.dice.shuffle(free);
        let registers =
            Vec::from_iter(free.iter().copied().filter(|place| place.len() == 1).take(range.bytes()));
        let is_in_registers = registers.len() == range.bytes() && registers.len() <= 2 && !self.one_in(5);
        let places =
            if is_in_registers { registers } else { vec![*free.iter().find(|place| place.len() > 1)?] };
        free.retain(|place| !places.contains(place));
        Some(format!(" in {}", places.concat()))
    }

    fn body(&mut self, parameters: &[Named], gives: Gives) -> String {
        self.gives = gives;
        self.scope =
            Scope { numbers: parameters.to_vec(), assignable: parameters.to_vec(), ..Scope::default() };
        let statements = String::from_iter((0..self.dice.usize(..6)).map(|_| self.statement(2)));
        format!("{{\n{statements}{}\n}}", self.return_statement())
    }

    fn return_statement(&mut self) -> String {
        match self.gives {
            Gives::Nothing => "return;".to_owned(),
            Gives::Truth => format!("return {};", self.condition(2)),
            Gives::Number(range) => format!("return {};", self.fitting(range, 2)),
        }
    }

    /// `enter` adds what the block's own statement declares.
    fn block(&mut self, depth: u32, enter: impl FnOnce(&mut Scope)) -> String {
        let outer = self.scope.clone();
        enter(&mut self.scope);
        let mut text = String::from_iter((0..self.dice.usize(1..4)).map(|_| self.statement(depth - 1)));
        text += &match self.dice.u8(..16) {
            0 if self.scope.is_in_loop => "break;".to_owned(),
            1 if self.scope.is_in_loop => "continue;".to_owned(),
            2 => self.return_statement(),
            3 if self.may_leave => "leave;".to_owned(),
            _ => String::new(),
        };
        self.scope = outer;
        format!("{{\n{text}}}")
    }

    fn statement(&mut self, depth: u32) -> String {
        let text = match self.dice.u8(..if depth == 0 { 13 } else { 20 }) {
            0..=3 => {
                let place = self.place(2);
                format!("{} = {};", place.text, self.fitting(place.range, 2))
            }
            4 | 5 => {
                let Named { text, range } = self.place(1);
                let (narrowing, operand) = (self.narrowing(range), self.number(0));
                format!("{text} = {narrowing}({text} {} {operand});", self.pick(&["+", "-"]))
            }
            6 => {
                let Named { text, range } = self.place(0);
                let step = self.pick(&[1, 1, 2, 3]);
                let up = format!("if {text} <= {} {{ {text} += {step}; }}", range.high - step);
                let down = format!("if {text} >= {} {{ {text} -= {step}; }}", range.low + step);
                self.pick(&[up, down])
            }
            7 | 8 => {
                let local = Named { text: self.new_name(), range: self.pick(&RANGES) };
                let text = format!("let {}: {} = {};", local.text, local.range, self.fitting(local.range, 2));
                self.scope.numbers.push(local.clone());
                self.scope.assignable.push(local);
                text
            }
            9 | 10 => self.call(|_| true, 2) + ";",
            11 => self.whole_statement(),
            12 => match self.dice.u8(..3) {
                0 => format!("flag = {};", self.condition(2)),
                1 => format!("amount = {}; wide = inverted(wrap(amount + byte));", self.fitting(I32, 1)),
                _ => {
                    let hero = self.hero(1);
                    let name = if self.dice.bool() { self.new_name() } else { "pointer".to_owned() };
                    self.scope.heroes.push(name.clone());
                    let address = if self.scope.heroes.contains(&hero) { hero } else { format!("&{hero}") };
                    format!("{}{name} = {address};", if name == "pointer" { "" } else { "let " })
                }
            },
            13 | 14 => format!("if {} {}", self.condition(2), self.block(depth, |_| ())),
            15 => format!(
                "if {} {} else {}",
                self.condition(2),
                self.block(depth, |_| ()),
                self.block(depth, |_| ())
            ),
            16 if self.one_in(5) => {
                let arm = |value| format!("{value} => {{ {} }}\n", self.call(|_| true, 1) + ";");
                let arms = String::from_iter((0..22).filter(|value| *value != 20).map(arm));
                format!(
                    "match {} {{\n{arms} _ => {} }}",
                    self.stated(Range::new(0, 23), 1),
                    self.block(depth, |_| ())
                )
            }
            16 => {
                let value = self.stated(Range::new(0, 4), 1);
                let [a, b, c] = [(); 3].map(|()| self.block(depth, |_| ()));
                format!("match {value} {{ 0, 3 => {a} 1 => {b} _ => {c} }}")
            }
            _ => self.loop_statement(depth),
        };
        text + "\n"
    }

    fn whole_statement(&mut self) -> String {
        let (hero, giant) = (self.hero(1), self.fitting(Range::BOOLEAN, 1));
        let statements = [
            format!("clear {hero};"),
            format!("few[1] = heroes[{}];", self.fitting(Range::new(0, 29), 1)),
            format!("heroes[{}] = my;", self.fitting(Range::new(0, 29), 1)),
            format!("my.worn = few[{}].worn;", self.fitting(Range::new(0, 2), 1)),
            format!("giants[{giant}] = giant;"),
            format!("giant = giants[{giant}];"),
            format!("clear giants[{giant}];"),
            "page = other_page;".to_owned(),
            format!("clear {};", self.pick(&["saved", "bag", "many", "near", "grid[2]", "giant", "binds"])),
        ];
        self.pick(&statements)
    }

    fn loop_statement(&mut self, depth: u32) -> String {
        let name = self.new_name();
        let named = |text: String, range| Named { text, range };
        let reverse = self.pick(&["", "", "reverse"]);
        let (head, number) = match self.dice.u8(..7) {
            0 => (format!("for {name} in {reverse} Bind"), named(format!("binds[{name}]"), U16)),
            1 => (format!("for {name} in pairs"), named(format!("{name}.value"), U16)),
            2 => (format!("for {name} in bytes"), named(name, U8)),
            3 => {
                let low = self.pick(&[0, 0, 1, -2, 125, 250, 253, 65533]);
                (format!("for {name} in {reverse} {low}..{}", low + self.dice.i64(0..6)), named(name, I32))
            }
            4 => {
                let count = self.fitting(Range::new(0, 4), 1);
                let head = format!("let {name}: 0..4 = {count};\nwhile {name} > 0");
                let body = self.block(depth, |scope| scope.is_in_loop = true);
                return format!("{head} {{ {name} -= 1; {}", &body[1..]);
            }
            _ => {
                let low = self.pick(&[0, 0, 0, -3, 251]);
                let range = Range::new(low, low + 4);
                let (first, last) = (self.fitting(range, 1), self.fitting(range, 1));
                let start = self.pick(&[low.to_string(), (low + 1).to_string(), format!("{name}_first")]);
                let ends = format!("{start}..{name}_last{}", self.pick(&["", " - 1"]));
                let lets = format!("let {name}_first: {range} = {first}; let {name}_last: {range} = {last};");
                (format!("{lets}\nfor {name} in {reverse} {ends}"), named(name, range))
            }
        };
        let body = self.block(depth, |scope| {
            scope.is_in_loop = true;
            scope.numbers.push(number);
        });
        format!("{head} {body}")
    }

    fn hero(&mut self, depth: u32) -> String {
        match self.dice.u8(..5) {
            0 | 1 if !self.scope.heroes.is_empty() => self.pick(&self.scope.heroes.clone()),
            2 => format!("heroes[{}]", self.index(0, 29, depth)),
            3 => format!("few[{}]", self.index(0, 2, depth)),
            _ => "my".to_owned(),
        }
    }

    fn index(&mut self, low: i64, high: i64, depth: u32) -> String {
        let range = Range::new(low, high);
        let fitting =
            Vec::from_iter(self.scope.numbers.iter().filter(|named| named.range.within(range)).cloned());
        match self.dice.u8(..4) {
            _ if !fitting.is_empty() && self.dice.bool() => self.pick(&fitting).text,
            0 if range == Range::new(0, 9) => "small".to_owned(),
            1 if depth > 0 => format!("{} + {low}", self.stated(Range::new(0, high - low), depth - 1)),
            _ if depth > 0 => self.fitting(range, depth - 1),
            _ => self.dice.i64(low..=high).to_string(),
        }
    }

    fn place(&mut self, depth: u32) -> Named {
        let (text, range) = match self.dice.u8(..22) {
            0..=6 if !self.scope.assignable.is_empty() => return self.pick(&self.scope.assignable.clone()),
            7 if self.dice.bool() => (format!("pair[{}]", self.index(0, 1, depth)), U8),
            7 | 8 => (format!("row[{}]", self.index(0, 9, depth)), U8),
            9 => (format!("words[{}]", self.index(0, 9, depth)), U16),
            10 => (format!("bag[{}]", self.index(0, 9, depth)), U16),
            11 => (format!("near[{}]", self.index(5, 9, depth)), I8),
            12 if self.dice.bool() => (format!("sums[{}]", self.index(3, 9, depth)), I32),
            12 => (format!("many[{}]", self.index(0, 299, depth)), I16),
            13 if self.dice.bool() => {
                (format!("grid[{}][{}]", self.index(0, 4, depth), self.index(0, 3, depth)), U8)
            }
            13 => (format!("giants[{}].last", self.index(0, 1, depth)), I16),
            14 => (format!("{}.worn[{}]", self.hero(depth), self.index(1, 4, depth)), U8),
            15 | 16 => {
                let (field, range) = self.pick(&[("level", U8), ("health", I16), ("exp", U24)]);
                (format!("{}.{field}", self.hero(depth)), range)
            }
            _ => {
                let scalars = [
                    ("byte", U8),
                    ("noted", U8),
                    ("small", Range::new(0, 9)),
                    ("word", U16),
                    ("wide", I32),
                    ("tiny", I8),
                    ("long", U24),
                    ("half", I16),
                ];
                let (name, range) = self.pick(&scalars);
                (name.to_owned(), range)
            }
        };
        Named { text, range }
    }

    fn narrowing(&mut self, range: Range) -> &'static str {
        let fills_its_bytes = [U8, I8, U16, I16, U24, I32].contains(&range);
        if fills_its_bytes && self.dice.bool() { "wrap" } else { "clamp" }
    }

    fn fitting(&mut self, range: Range, depth: u32) -> String {
        format!("{}({})", self.narrowing(range), self.number(depth))
    }

    /// As `fitting`, where nothing around it says what it must fit.
    fn stated(&mut self, range: Range, depth: u32) -> String {
        let number = self.types.iter().position(|known| *known == range).unwrap_or_else(|| {
            self.types.push(range);
            self.types.len() - 1
        });
        format!("({} as T{number})", self.fitting(range, depth))
    }

    fn call(&mut self, is_wanted: fn(Gives) -> bool, depth: u32) -> String {
        let callees = Vec::from_iter(self.callees.iter().filter(|callee| is_wanted(callee.gives)).cloned());
        // The later ones are the program's own.
        let callee = &callees[self.dice.usize(..callees.len()).max(self.dice.usize(..callees.len()))];
        let arguments = Vec::from_iter(callee.parameters.iter().map(|range| self.fitting(*range, depth - 1)));
        format!("{}({})", callee.name, arguments.join(", "))
    }

    fn number(&mut self, depth: u32) -> String {
        match self.dice.u8(..if depth == 0 { 8 } else { 20 }) {
            0 | 1 => {
                let range = self.pick(&RANGES);
                format!("({})", random_in(range, &mut self.dice))
            }
            2..=4 if !self.scope.numbers.is_empty() => self.pick(&self.scope.numbers.clone()).text,
            8 => format!("{}[{}]", self.pick(&["steps", "powers"]), self.index(0, 3, depth)),
            9..=11 => {
                format!("({} {} {})", self.number(depth - 1), self.pick(&["+", "-"]), self.number(depth - 1))
            }
            12 => {
                let range = self.pick(&[U8, U8, U16, U24]);
                let [a, b] = [(); 2].map(|()| self.stated(range, depth - 1));
                format!("({a} {} {b})", self.pick(&["&", "|", "^"]))
            }
            13 => format!("({} * {})", self.modest(), self.pick(&[1024, 0, 2, 3, 10, 40, 256, 257])),
            14 if self.one_in(3) => format!("({} << {})", self.modest(), self.pick(&[1, 1, 2, 4, 8, 9])),
            14 => format!("({} >> {})", self.number(depth - 1), self.pick(&[1, 1, 2, 4, 7, 8, 9, 17])),
            15 => format!(
                "{}({}, {})",
                self.pick(&["min", "max"]),
                self.number(depth - 1),
                self.number(depth - 1)
            ),
            16 => format!(
                "(if {} {{ {} }} else {{ {} }})",
                self.condition(depth - 1),
                self.number(depth - 1),
                self.number(depth - 1)
            ),
            17 => self.call(|gives| matches!(gives, Gives::Number(_)), depth),
            18 => {
                let range = self.pick(&RANGES);
                self.stated(range, depth - 1)
            }
            19 => format!("(({}) as u8)", self.condition(depth - 1)),
            _ => self.place(depth).text,
        }
    }

    /// A number that can be multiplied without growing too large for the checker.
    fn modest(&mut self) -> String {
        let place = self.place(0);
        if place.range == I32 { format!("({} >> 6)", place.text) } else { place.text }
    }

    fn condition(&mut self, depth: u32) -> String {
        match self.dice.u8(..if depth == 0 { 5 } else { 9 }) {
            0 if self.one_in(3) => "flag".to_owned(),
            5 => format!("!({})", self.condition(depth - 1)),
            6 | 7 => format!(
                "({} {} {})",
                self.condition(depth - 1),
                self.pick(&["&&", "||"]),
                self.condition(depth - 1)
            ),
            8 => self.call(|gives| gives == Gives::Truth, depth),
            _ => {
                let [a, b] = [(); 2].map(|()| self.number(depth.saturating_sub(1)));
                format!("{a} {} {b}", self.pick(&["==", "!=", "<", "<=", ">", ">="]))
            }
        }
    }
}
