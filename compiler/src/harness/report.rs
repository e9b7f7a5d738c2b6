//! The results of a run of tests: as text, as JSON and as JUnit XML.

use std::time::Duration;

use quick_junit::{NonSuccessKind, TestCase, TestCaseStatus, TestSuite};
use serde_json::{Value, json};

use super::printing::Printed;
use super::profile::Measures;
use super::runner::Failure;
use super::totals::Measured;
use super::{Case, Outcome};

pub struct Report<'a> {
    pub cases: &'a [Case],
    pub outcomes: &'a [Outcome],
    pub measured: &'a [Measured],
    /// The words of the command that runs these tests, without a filter.
    pub command: Vec<String>,
}

fn printed(outcome: &Outcome) -> String {
    outcome.printed.iter().map(Printed::render).collect()
}

impl Report<'_> {
    fn all(&self) -> impl Iterator<Item = (&Case, &Outcome)> {
        self.cases.iter().zip(self.outcomes)
    }

    pub fn failures(&self) -> impl Iterator<Item = (&Case, &Failure)> {
        self.all().filter_map(|(case, outcome)| Some((case, outcome.failure.as_ref()?)))
    }

    fn repeat(&self, case: &Case) -> String {
        let words =
            self.command.iter().cloned().chain(["--exact".to_owned(), "--filter".to_owned(), case.id()]);
        let quoter = shlex::Quoter::new().allow_nul(true);
        Vec::from_iter(words.map(|word| quoter.quote(&word).unwrap_or_default().into_owned())).join(" ")
    }

    fn describe(&self, case: &Case, Failure { file, line, step, message, details, .. }: &Failure) -> String {
        format!("{file}:{line}: {step}\n{message}\n\n{details}\nto repeat: {}\n", self.repeat(case))
    }

    pub fn text(&self) -> String {
        let line = |(case, outcome): (&Case, &Outcome)| {
            let printed = String::from_iter(printed(outcome).lines().map(|line| format!("      {line}\n")));
            format!("{:5} {}\n{printed}", if outcome.failure.is_some() { "FAIL" } else { "ok" }, case.id())
        };
        let failure =
            |(case, failure): (&Case, _)| format!("\n---- {}\n{}", case.name, self.describe(case, failure));
        self.all().map(line).chain(self.failures().map(failure)).collect()
    }

    pub fn summary(&self) -> String {
        let failed = self.failures().count();
        format!("\n{} passed, {failed} failed\n", self.cases.len() - failed)
    }

    pub fn json(&self) -> Value {
        let test = |(case, outcome): (&Case, &Outcome)| {
            let failure = outcome.failure.as_ref().map(|failure| {
                json!({
                    "file": failure.file,
                    "line": failure.line,
                    "message": failure.message,
                    "crash": failure.is_crash,
                    "details": failure.details,
                    "repeat": self.repeat(case),
                })
            });
            let printed = |Printed { line, step, value, .. }: &Printed| json!({"line": line, "step": step, "value": value});
            json!({
                "file": case.file,
                "name": case.name,
                "cycles": outcome.cycles,
                "failure": failure,
                "printed": Vec::from_iter(outcome.printed.iter().map(printed)),
            })
        };
        let failed = self.failures().count();
        json!({"passed": self.cases.len() - failed, "failed": failed, "tests": Vec::from_iter(self.all().map(test))})
    }

    /// Times are the C64's, so that the file is the same on every run.
    pub fn junit(&self) -> Result<String, quick_junit::SerializeError> {
        let mut report = quick_junit::Report::new("rpg64 test");
        for tests in Vec::from_iter(self.all()).chunk_by(|a, b| a.0.file == b.0.file) {
            let mut suite = TestSuite::new(&tests[0].0.file);
            for (case, outcome) in tests {
                let status = outcome.failure.as_ref().map_or(TestCaseStatus::success(), |failure| {
                    let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
                    status.set_message(&failure.message).set_description(self.describe(case, failure));
                    status
                });
                let seconds = outcome.cycles as f64 / case.setup.video.cycles_per_second() as f64;
                let mut test = TestCase::new(&case.name, status);
                test.set_classname(&case.file).set_time(Duration::from_secs_f64(seconds));
                if !outcome.printed.is_empty() {
                    test.set_system_out(printed(outcome));
                }
                suite.add_test_case(test);
            }
            report.add_test_suite(suite);
        }
        report.to_string()
    }

    /// Gives the text, and adds `programs` to the JSON: for each program, all its tests together.
    pub fn measures(&self, measures: &Measures, object: &mut Value) -> String {
        let (mut text, mut objects) = (String::new(), Vec::new());
        for Measured { program, routines } in self.measured {
            let mut object = json!({"name": program.name});
            text += &format!(
                "\n==== {}\n{}",
                program.name,
                measures.report(routines, &program.labels, &mut object)
            );
            objects.push(object);
        }
        if !objects.is_empty() {
            object["programs"] = objects.into();
        }
        text
    }
}
