//! Recursive descent over the tokens of a formula.

use std::ops::RangeInclusive;

use super::lexer::{self, Dialect, OwnNames, Token};
use super::{Expr, Fault, Kind, Operator, Operator::*, Span};
use crate::diagnostics::did_you_mean;

const MAX_NESTING: usize = 64;

/// Loosest binding first. All associate to the left.
const BINARY: [&[(&str, Operator)]; 5] = [
    &[("||", Or)],
    &[("&&", And)],
    &[("<", Less), ("<=", AtMost), (">", Greater), (">=", AtLeast), ("==", Equal), ("!=", Unequal)],
    &[("+", Add), ("-", Subtract)],
    &[("*", Multiply), ("/", Divide), ("%", Remainder)],
];

const COMPARISONS: usize = 2;

const FUNCTIONS: [(&str, Operator, RangeInclusive<usize>); 12] = [
    ("min", Min, 1..=usize::MAX),
    ("max", Max, 1..=usize::MAX),
    ("floor", Floor, 1..=1),
    ("ceil", Ceil, 1..=1),
    ("round", Round, 1..=1),
    ("abs", Abs, 1..=1),
    ("sqrt", Sqrt, 1..=1),
    ("clamp", Clamp, 3..=3),
    ("if", If, 3..=3),
    ("rand", Rand, 2..=2),
    ("rnd", Rnd, 2..=2),
    ("chance", Chance, 1..=1),
];

/// For a formula in which no bare name can look like dice.
pub fn parse(text: &str) -> Result<Expr, Fault> {
    parse_among(text, &|_| false)
}

/// A word such as `d20` is dice unless `is_name` knows it, in lower case.
pub fn parse_among(text: &str, is_name: &dyn Fn(&str) -> bool) -> Result<Expr, Fault> {
    parse_all(text, Dialect::Formula(is_name))
}

/// A scenario's condition, in which `!` negates a whole comparison.
pub fn parse_condition(text: &str, own_names: OwnNames) -> Result<Expr, Fault> {
    parse_all(text, Dialect::Condition(own_names))
}

fn parse_all(text: &str, dialect: Dialect) -> Result<Expr, Fault> {
    let is_condition = matches!(dialect, Dialect::Condition(_));
    let mut parser = Parser { tokens: lexer::tokens(text, dialect)?, next: 0, depth: 0, is_condition };
    let expr = parser.choice()?;
    match parser.peek() {
        (Token::End, _) => Ok(expr),
        (Token::Sign(")"), span) => Err(Fault::new(span, "this `)` has no `(`")),
        (Token::Sign(","), span) => Err(Fault::new(span, "expected an operator; a decimal is written `1.5`")),
        (_, span) => Err(Fault::new(span, "expected an operator")),
    }
}

struct Parser {
    tokens: Vec<(Token, Span)>,
    next: usize,
    depth: usize,
    is_condition: bool,
}

impl Parser {
    fn peek(&self) -> &(Token, Span) {
        &self.tokens[self.next]
    }

    fn take(&mut self, sign: &'static str) -> bool {
        let found = self.peek().0 == Token::Sign(sign);
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, sign: &'static str) -> Result<(), Fault> {
        if self.take(sign) { Ok(()) } else { Err(Fault::new(&self.peek().1, format!("expected `{sign}`"))) }
    }

    /// From the token numbered `first` through the last one taken.
    fn span_from(&self, first: usize) -> Span {
        self.tokens[first].1.start..self.tokens[self.next - 1].1.end
    }

    fn apply(&self, first: usize, operator: Operator, operands: Vec<Expr>) -> Expr {
        Expr { kind: Kind::Apply(operator, operands), span: self.span_from(first) }
    }

    fn nested(&mut self, rule: fn(&mut Self) -> Result<Expr, Fault>) -> Result<Expr, Fault> {
        if self.depth == MAX_NESTING {
            return Err(Fault::new(&self.peek().1, format!("a formula may nest {MAX_NESTING} deep at most")));
        }
        self.depth += 1;
        let expr = rule(self);
        self.depth -= 1;
        expr
    }

    fn choice(&mut self) -> Result<Expr, Fault> {
        let first = self.next;
        let condition = self.binary(0)?;
        if !self.take("?") {
            return Ok(condition);
        }
        let then = self.nested(Self::choice)?;
        self.expect(":")?;
        let otherwise = self.nested(Self::choice)?;
        Ok(self.apply(first, Choose, vec![condition, then, otherwise]))
    }

    fn binary(&mut self, level: usize) -> Result<Expr, Fault> {
        let Some(signs) = BINARY.get(level) else { return self.prefix() };
        let first = self.next;
        if self.is_condition && level == COMPARISONS && self.take("!") {
            let operand = self.nested(|parser| parser.binary(COMPARISONS))?;
            return Ok(self.apply(first, Not, vec![operand]));
        }
        let mut left = self.binary(level + 1)?;
        while let Some((_, operator)) = signs.iter().find(|(sign, _)| self.take(sign)) {
            let right = self.binary(level + 1)?;
            left = self.apply(first, *operator, vec![left, right]);
        }
        Ok(left)
    }

    fn prefix(&mut self) -> Result<Expr, Fault> {
        let first = self.next;
        if self.take("+") {
            return self.nested(Self::prefix);
        }
        if let Some((_, operator)) = [("-", Negate), ("!", Not)].into_iter().find(|(sign, _)| self.take(sign))
        {
            let operand = self.nested(Self::prefix)?;
            return Ok(self.apply(first, operator, vec![operand]));
        }
        let base = self.operand()?;
        if !self.take("^") {
            return Ok(base);
        }
        let exponent = self.nested(Self::prefix)?;
        Ok(self.apply(first, Power, vec![base, exponent]))
    }

    fn operand(&mut self) -> Result<Expr, Fault> {
        let (token, span) = self.peek().clone();
        self.next += 1;
        match token {
            Token::Number(value) => Ok(Expr { kind: Kind::Number(value), span }),
            Token::Dice(pool) => Ok(Expr { kind: Kind::Dice(pool), span }),
            Token::Name(name) if self.take("(") => self.call(&name, &span),
            Token::Name(name) => Ok(Expr { kind: Kind::Name(name), span }),
            Token::Sign("(") => {
                let inner = self.nested(Self::choice)?;
                self.expect(")").map(|()| inner)
            }
            _ => Err(Fault::new(&span, "expected a number, a name or `(`")),
        }
    }

    fn call(&mut self, name: &str, name_span: &Span) -> Result<Expr, Fault> {
        let first = self.next - 2;
        let Some((_, operator, arity)) = FUNCTIONS.into_iter().find(|(known, ..)| *known == name) else {
            let hint = did_you_mean(name, FUNCTIONS.map(|(known, ..)| known));
            return Err(Fault::new(name_span, format!("unknown function `{name}`{hint}")));
        };
        let mut arguments = Vec::new();
        if !self.take(")") {
            arguments.push(self.nested(Self::choice)?);
            while self.take(",") {
                arguments.push(self.nested(Self::choice)?);
            }
            self.expect(")")?;
        }
        if !arity.contains(&arguments.len()) {
            let wanted = match arity.into_inner() {
                (1, 1) => "1 argument".to_owned(),
                (1, _) => "1 or more arguments".to_owned(),
                (count, _) => format!("{count} arguments"),
            };
            return Err(Fault::new(
                &self.span_from(first),
                format!("`{name}` takes {wanted}, not {}", arguments.len()),
            ));
        }
        Ok(self.apply(first, operator, arguments))
    }
}

#[cfg(test)]
mod tests {
    use pretty_assertions::assert_eq;

    use super::{parse, parse_among};

    #[test]
    fn a_word_that_looks_like_dice_is_a_name_where_there_is_one() {
        let names = |text: &str| {
            let expr = parse_among(text, &|name| ["d20", "d"].contains(&name)).unwrap();
            Vec::from_iter(expr.names().into_iter().map(|(name, _)| name.to_owned())).join(" ")
        };
        assert_eq!(names("D20 + 1d20 + d6"), "d20");
        assert_eq!(names("d% -3 + 1d%"), "d");
        assert_eq!(names("${d6} + a.d6 + d6_bonus + d6.x"), "d6 a.d6 d6_bonus d6.x");
        assert!(parse("d%3").unwrap().reads("d") && parse("d% + 3").unwrap().rolls_dice());
    }

    #[test]
    fn a_broken_formula_is_refused_where_it_breaks() {
        for (text, at, message) in [
            ("", 0, "expected a number, a name or `(`"),
            ("2 +", 3, "expected a number, a name or `(`"),
            ("2 +* 3", 3, "expected a number, a name or `(`"),
            ("(1 + 2", 6, "expected `)`"),
            ("1 + 2)", 5, "this `)` has no `(`"),
            ("flor(1)", 0, "unknown function `flor`; did you mean `floor`?"),
            ("max()", 0, "`max` takes 1 or more arguments, not 0"),
            ("1 + rand(1)", 4, "`rand` takes 2 arguments, not 1"),
            ("1 2", 2, "expected an operator"),
            ("1,5", 1, "expected an operator; a decimal is written `1.5`"),
            ("a ? b", 5, "expected `:`"),
            ("#", 0, "`#` has no meaning in a formula"),
            ("a = 1", 2, "`=` has no meaning in a formula: write `==`"),
            ("é & 1", 3, "`&` has no meaning in a formula: write `&&`"),
            ("1 + 0d6", 4, "a roll has 1 to 100 dice"),
            ("101d6", 0, "a roll has 1 to 100 dice"),
            ("2d0", 0, "a die has 1 to 65535 faces"),
            ("d65536", 0, "a die has 1 to 65535 faces"),
            ("4d6kh5", 0, "this roll can keep 1 to 4 of its dice"),
            ("4d6dl4", 0, "this roll can keep 1 to 4 of its dice"),
            ("11d6kh3", 0, "a roll that keeps or drops dice may have 10 at most"),
            ("2d6x", 1, "expected an operator"),
            ("1.2.3", 0, "`1.2.3` is not a number"),
            ("${a", 0, "this `${` has no `}`"),
        ] {
            let fault = parse(text).unwrap_err();
            assert_eq!((fault.span.start, fault.message.as_str()), (at, message), "{text}");
        }
    }

    #[test]
    fn each_limit_is_stated_when_it_is_passed() {
        let nested = |depth| format!("{}1{}", "(".repeat(depth), ")".repeat(depth));
        assert!(parse(&nested(64)).is_ok());
        for (text, limit) in [
            (nested(65), "nest 64 deep"),
            (format!("{}1", "-".repeat(65)), "nest 64 deep"),
            (format!("{}1", "1+".repeat(250)), "500 numbers"),
            ("a".repeat(4097), "4096 bytes"),
            ("1e99999999999".to_owned(), "exponent of 308"),
            ("9".repeat(101), "100 digits"),
        ] {
            assert!(parse(&text).unwrap_err().message.contains(limit), "{limit}");
        }
    }
}
