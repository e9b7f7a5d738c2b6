//! Small programs, checked and interpreted.

use super::program::{FunctionId, Program};
use super::*;

/// Its one driver doubles a number, and notes it.
#[derive(Default)]
struct Doubler(Vec<i64>);

impl Host for Doubler {
    type Error = ();

    fn drive(&mut self, _: &mut Interpreter, _: FunctionId, arguments: &[i64]) -> Outcome<i64, ()> {
        self.0.push(arguments[0]);
        Ok(2 * arguments[0])
    }
}

fn checked(text: &str) -> Result<Program, Error> {
    let given =
        |name: &str| [("SLOTS", 3), ("NOTHING", 0)].iter().find(|given| given.0 == name).map(|given| given.1);
    check(&[File { name: "test.rules", text }], &given)
}

/// The result of `main`, or what went wrong.
fn run(text: &str) -> Result<i64, String> {
    let program = checked(text).map_err(|error| error.to_string())?;
    let addresses = Addresses::new(&program, |name| (name == "entries").then_some(0x1000));
    let mut memory = Memory::default();
    memory.write(0x1000, &[1, 10, 2, 20, 255]);
    match Interpreter::new(&addresses, memory).call_named(&mut Doubler::default(), "main", &[]) {
        Err(Stop::Fault(error)) => Err(error.to_string()),
        other => Ok(other.unwrap()),
    }
}

fn main_gives(declarations: &str, body: &str) -> Result<i64, String> {
    run(&format!("{declarations} fn main() -> i32 {{ {body} }}"))
}

#[test]
fn expressions_have_their_documented_values() {
    let cases = [
        ("2 + n * 3 - -1", 603),
        ("n >> 3 | 1 << 8 & $fff ^ 'A'", 345),
        ("-n >> 4", -13),
        ("min(n, 7) + max(n, 7)", 207),
        ("clamp(n + n) as u8", 255),
        ("clamp(0 - n) as i8", -128),
        ("wrap(n + n) as u8", 144),
        ("wrap(n) as i8", -56),
        ("if n > 199 && !(n == 3) || false { 17 / 5 } else { 17 % 5 }", 3),
        ("(n != none) as u8 + size(i16)", 3),
    ];
    for (text, value) in cases {
        assert_eq!(main_gives("", &format!("let n: u8 = 200; return {text};")), Ok(value), "{text}");
    }
}

#[test]
fn loops_count_through_types_ranges_and_lists() {
    let declarations = "enum Bind step 2 { Health, Attack, Shield } record Pair { key: u8, value: u8 }
        given address entries: list Pair; given const NOTHING; id Nobody = 0..NOTHING - 1;";
    let cases = [
        ("for bind in reverse Bind { sum = sum * 10 + bind; }", 420),
        ("for n in 1..9 { if n == 2 { continue; } if n == 5 { break; } sum = sum * 10 + n; }", 134),
        ("for pair in entries { sum += pair.key + pair.value; }", 33),
        ("for nobody in Nobody { sum = undeclared; }", 0),
        ("while sum < 7 { sum += 3; }", 9),
        ("for bind in Bind { match bind { Bind.Health, Bind.Shield => sum += 1; _ => { sum += 10; } } }", 12),
    ];
    for (text, value) in cases {
        assert_eq!(
            main_gives(declarations, &format!("let sum: u16 = 0; {text} return sum;")),
            Ok(value),
            "{text}"
        );
    }
}

#[test]
fn records_arrays_and_addresses_reach_the_same_bytes() {
    let declarations = "given const SLOTS; record Hero { level: u8, worn: [i16; 1..SLOTS] }
        saved heroes: [Hero; 50]; scratch copy: Hero; saved bag: split [0..99999; 4];
        table powers: split [u16; 3] = [1, 256, 4000];";
    let body = "clear saved; let who: u8 = 40; let slot: u8 = 3;
        heroes[who].worn[slot] = -300; let hero = &heroes[who]; hero.level = 7; copy = hero;
        bag[slot] = 70000 + powers[slot - 1];
        return copy.worn[3] + copy.level + bag[3] + heroes[41].level;";
    assert_eq!(main_gives(declarations, body), Ok(73_707));
}

#[test]
fn a_table_that_the_linker_dropped_holds_some_value_of_its_type() {
    let declarations = "given table levels: [3..9; 2]; given table skills: split [list u8; 2];";
    assert_eq!(main_gives(declarations, "for skill in skills[1] { return 0; } return levels[1];"), Ok(3));
}

#[test]
fn leave_returns_from_the_function_that_catches_it() {
    let declarations = "scratch steps: u8; fn inner() { steps += 1; leave; }
        fn play() catches leave { inner(); steps += 10; }";
    assert_eq!(main_gives(declarations, "steps = 0; play(); return steps;"), Ok(1));
}

#[test]
fn an_event_calls_what_answers_it_in_the_order_of_the_files() {
    let declarations = "event dawn; event dusk; scratch sum: u8;
        fn add(n: u8) on dawn { sum += n; } fn triple(n: u8) on dawn { sum = sum * 3; }";
    assert_eq!(main_gives(declarations, "sum = 1; dawn(4); dusk(); return sum;"), Ok(15));
}

#[test]
fn a_driver_is_left_to_the_host_and_is_called_only_if_it_is_reached() {
    let text = "driver fn twice(n: u8 in a) -> u16 in ax keeps y;
        fn main(n: u8) -> bool { return twice(n) == 6 || twice(9) == 0; }";
    let program = checked(text).unwrap();
    let addresses = Addresses::new(&program, |_| None);
    let mut rules = Interpreter::new(&addresses, Memory::default());
    let mut host = Doubler::default();
    let results = [3, 4].map(|n| rules.call_named(&mut host, "main", &[n]).unwrap());
    assert_eq!((results, host.0), ([1, 0], vec![3, 4, 9]));
}

#[test]
fn running_fails_on_what_does_not_fit_and_on_what_was_never_written() {
    let cases = [
        ("let n: 0..9 = 9; n += 1;", "10 is not within 0..9"),
        ("let n: u8 = 3; row[n] = 0;", "3 is not within 0..2"),
        ("row[0] = row[1];", "this reads $E001, which nothing has written"),
        ("let n: u8 = 5; for m in 0..n { n = 4; }", "the end of this loop has moved"),
        ("loop { }", "this loop does not end"),
    ];
    for (text, message) in cases {
        let outcome = main_gives("scratch row: [u8; 3];", &format!("\n{text} return 0;"));
        assert_eq!(outcome, Err(format!("test.rules:2: {message}")));
    }
}

#[test]
fn checking_names_each_mistake() {
    let cases = [
        ("id A = 0..3; id B = 0..3; fn f(a: A) -> B { return a; }", "expected a `B`, not a `A`"),
        ("fn f(n: u8) { if n { } }", "expected a `bool`, not a number"),
        ("fn f() { g(); } fn g() { f(); }", "`f` calls itself"),
        ("fn f(n: u8) -> u8 { if n > 1 { return 1; } }", "`f` can end without a result"),
        ("table t: [u8; 1] = [1]; fn f() { t[0] = 2; }", "a table cannot be changed"),
        ("fn f() { let n = 0; n += 1; }", "`n` is a loop's own, or a constant with no type"),
        ("const A = B; const B = A;", "`A` is declared through itself"),
        ("driver fn f(n: u16 in x);", "`x` has no room for a number within 0..65535"),
        ("given const ABSENT;", "the compiler does not give `ABSENT`"),
        ("fn f() { let n = 1 }", "expected `;`, not `}`"),
    ];
    for (text, message) in cases {
        assert_eq!(checked(text).unwrap_err().message, message, "{text}");
    }
}

#[test]
fn state_is_read_and_compared_where_its_cache_has_it() {
    let text =
        "record Hero { index: u8, health: u16 } scratch my: Hero; saved heroes: [Hero; 2] cached in my;";
    let program = checked(text).unwrap();
    let addresses = Addresses::new(&program, |name| Some(if name == "my" { 10 } else { 20 }));
    let mut model = Memory::default();
    model.write(10, &[0, 5, 1]);
    model.write(23, &[1, 7, 0]);
    let mut ram = vec![0xEE; 0x1_0000];
    ram[10..13].copy_from_slice(&[1, 7, 0]);
    ram[20..23].copy_from_slice(&[0, 5, 1]);
    let state = addresses.in_ram(&ram);
    assert_eq!(state.variable("heroes").entry(0).field("health").get(), 261);
    assert_eq!(state.saved(), [0, 5, 1, 1, 7, 0]);
    assert_eq!(addresses.first_difference(&model, &ram), None);
    ram[12] = 9;
    let difference = Difference { name: "heroes[1].health+1".to_owned(), expected: 0, actual: 9 };
    assert_eq!(addresses.first_difference(&model, &ram), Some(difference));
}
