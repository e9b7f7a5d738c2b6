//! Runs a feature's own tests on a mistake in its rules, in another process of this program.

use std::collections::BTreeSet;
use std::env;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::LazyLock;

use rpg64_language::rules::File;
use walkdir::WalkDir;

use super::mutant::Mutant;

const SOURCES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/src");
/// These two variables of the environment replace a rule file in all that a process builds.
const TRUE_TEXT: &str = "RULES_TO_REPLACE";
const WRONG_TEXT: &str = "RULES_IN_THEIR_PLACE";

pub fn with_any_mistake_of_this_process(mut files: Vec<File<'static>>) -> Vec<File<'static>> {
    static TEXTS: LazyLock<Option<(String, String)>> =
        LazyLock::new(|| env::var(TRUE_TEXT).ok().zip(env::var(WRONG_TEXT).ok()));
    if let Some((true_text, wrong_text)) = &*TEXTS {
        files.iter_mut().filter(|file| file.text == true_text).for_each(|file| file.text = wrong_text);
    }
    files
}

#[derive(Default)]
pub struct OwnTests {
    /// The modules whose tests have been seen to pass with no mistake.
    sound: BTreeSet<String>,
}

impl OwnTests {
    pub fn catch(&mut self, mutant: &Mutant) -> bool {
        let module = tests_of(mutant.file);
        if self.sound.insert(module.clone()) {
            assert!(!any_fails(&module, mutant.file.text, mutant.file.text), "{module} fails as it is");
        }
        any_fails(&module, mutant.file.text, &mutant.text())
    }
}

/// Such as `features::story::tests`.
fn tests_of(file: File) -> String {
    let is_it =
        |path: &Path| path.ends_with(file.name) && std::fs::read_to_string(path).unwrap() == file.text;
    let mut paths = WalkDir::new(SOURCES).into_iter().map(|entry| entry.unwrap().into_path());
    let path = paths.find(|path| is_it(path)).unwrap();
    let folder = path.ancestors().find(|folder| folder.join("mod.rs").exists()).unwrap();
    let names = folder.strip_prefix(SOURCES).unwrap().iter().map(|name| format!("{}::", name.display()));
    String::from_iter(names) + "tests"
}

/// It stops at the first that does.
fn any_fails(module: &str, true_text: &str, wrong_text: &str) -> bool {
    let mut tests = Command::new(env::current_exe().unwrap());
    tests.arg(module).env(TRUE_TEXT, true_text).env(WRONG_TEXT, wrong_text).stdout(Stdio::piped());
    let mut process = tests.spawn().unwrap();
    let mut lines = BufReader::new(process.stdout.take().unwrap()).lines().map(Result::unwrap);
    if lines.any(|line| line.ends_with("... FAILED")) {
        process.kill().unwrap();
    }
    !process.wait().unwrap().success()
}
