//! The arithmetic that formulas call on, made to the width of its operands.

use rpg64_assembler::Source;

const TEMPLATES: [(&str, &str); 7] = [
    ("multiply", include_str!("math/multiply.s")),
    ("divide", include_str!("math/divide.s")),
    ("square_root", include_str!("math/square_root.s")),
    ("log2", include_str!("math/log2.s")),
    ("exp2", include_str!("math/exp2.s")),
    ("roll", include_str!("math/roll.s")),
    ("chance", include_str!("math/chance.s")),
];

const POWER_STEPS: i32 = 39;
const LOGARITHM_BYTES: usize = 5;

/// The routine in `math/NAME.s`, with numbers in place of `A_BYTES` and `B_BYTES`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Helper {
    name: &'static str,
    a_bytes: usize,
    b_bytes: usize,
}

impl Helper {
    pub fn new(name: &'static str, a_bytes: usize, b_bytes: usize) -> Self {
        Self { name, a_bytes, b_bytes }
    }

    pub fn label(&self) -> String {
        format!("{}_{}_{}", self.name, self.a_bytes, self.b_bytes)
    }

    /// Empty for an unknown name, which the linker then reports as undefined.
    pub fn source(&self) -> Source {
        let template = TEMPLATES.iter().find(|(name, _)| *name == self.name).map_or("", |(_, text)| text);
        let text = template
            .replace("A_BYTES", &self.a_bytes.to_string())
            .replace("B_BYTES", &self.b_bytes.to_string());
        Source::new(format!("{}.s", self.name), text)
    }
}

/// What the helpers share. These go before any source that uses one.
pub fn math_sources() -> Vec<Source> {
    let mut sources = crate::sources!("math": "operands.s", "dice.s", "power_step.s");
    sources.insert(2, power_logarithms());
    sources
}

/// A row for each byte of the logarithms, the lowest first.
fn power_logarithms() -> Source {
    let logarithm = |step: i32| {
        (0.5_f64.powi(step).ln_1p() / 2_f64.ln() * 256_f64.powi(LOGARITHM_BYTES as i32)).round() as u64
    };
    let row = |byte: usize| (1..=POWER_STEPS).map(move |step| logarithm(step).to_le_bytes()[byte]);
    let mut source = Source::named("logarithms");
    source.constant("POWER_STEPS", POWER_STEPS);
    source.segment("RULES").byte_table("power_logarithms", (0..LOGARITHM_BYTES).flat_map(row));
    source
}
