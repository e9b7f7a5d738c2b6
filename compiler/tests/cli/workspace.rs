//! A temporary folder to run `rpg64` in.

use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value;

pub struct Workspace(tempfile::TempDir);

pub struct Outcome {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("{}{}", self.stdout, self.stderr))
    }
}

impl Workspace {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// With a copy of the tutorial in `pack`.
    pub fn with_pack() -> Self {
        let workspace = Self::new();
        for (path, contents) in rpg64_rulepacks::files("tutorial").unwrap() {
            workspace.write(Path::new("pack").join(path), contents);
        }
        workspace
    }

    pub fn path(&self, name: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(&name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    pub fn text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    pub fn edit(&self, name: &str, old: &str, new: &str) {
        assert!(self.text(name).contains(old), "{old} is not in {name}");
        self.write(name, self.text(name).replacen(old, new, 1));
    }

    /// Splits `line` at spaces.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_rpg64"));
        command.args(line.split(' ')).current_dir(&self.0);
        command
    }

    /// Splits `line` at spaces.
    pub fn run(&self, line: &str) -> Outcome {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Outcome { status: output.status.code().unwrap(), stdout, stderr }
    }

    pub fn succeed(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.status, 0, "{line}: {}", outcome.stderr);
        outcome
    }
}
