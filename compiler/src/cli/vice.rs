//! `rpg64 vice`.

use std::ffi::OsString;
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf, absolute};
use std::process::{Child, Command, ExitStatus};

use clap::Args;
use rpg64_language::diagnostics::{Checked, Diagnostic};

use super::answer::{Answer, Printer, remark};
use super::build::{Build, WATCHING};

const HOW_TO_GET_VICE: &str = "\
The game is built. To get VICE:
  Debian, Ubuntu   sudo apt install vice   (its README.ROMs tells how to add the ROMs)
  macOS            brew install vice
  Windows, others  https://vice-emu.sourceforge.io
Then put x64sc on your PATH, or name it with `--vice FILE`. `rpg64 play` needs no VICE.
";

#[derive(Args)]
pub struct Vice {
    #[command(flatten)]
    pub(super) build: Build,
    /// VICE's C64 emulator
    #[arg(long, value_name = "FILE", default_value = "x64sc")]
    vice: PathBuf,
    /// Further options for VICE
    #[arg(last = true, value_name = "OPTION")]
    vice_options: Vec<OsString>,
}

/// A VICE that this process started, and stops when it is dropped.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        // These fail only if it has ended already.
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

impl Vice {
    pub(super) fn run(&self, warnings: &mut Vec<Diagnostic>) -> Checked<Answer> {
        let (built, game) = self.build.build(&self.build.packs(), warnings)?;
        self.judge(self.start(&game)?.0.wait())?;
        Ok(built)
    }

    /// Starts VICE afresh with each game that builds, until the user closes it.
    pub(super) fn run_on_every_save(&self, printer: Printer) -> Checked<()> {
        let packs = self.build.packs();
        let (mut watch, mut running) = (self.build.start_watching(&packs)?, None);
        loop {
            let mut game = None;
            printer.report(|warnings| {
                let (built, path) = self.build.build(&packs, warnings)?;
                game = Some(path);
                Ok(built)
            });
            if let Some(game) = game {
                drop(running.take());
                running = Some(self.start(&game)?);
            }
            remark(WATCHING);
            while !watch.has_changed()? {
                if let Some(end) = running.as_mut().and_then(|vice| vice.0.try_wait().transpose()) {
                    return self.judge(end);
                }
            }
        }
    }

    fn start(&self, game: &Path) -> Checked<Running> {
        let vice = self.vice.display();
        self.spawn(game).map(Running).map_err(|error| match error.kind() {
            ErrorKind::NotFound => Diagnostic::error(format!("cannot find VICE's `{vice}`"))
                .with_details(HOW_TO_GET_VICE.to_owned()),
            _ => Diagnostic::error(format!("cannot start `{vice}`: {error}")),
        })
    }

    fn spawn(&self, game: &Path) -> io::Result<Child> {
        // A relative name could begin with `-`, and VICE may change its folder.
        let game = absolute(game)?;
        Command::new(&self.vice)
            .args(&self.vice_options)
            .arg("-moncommands")
            .arg(game.with_extension("lbl"))
            // Mode 1 puts a PRG straight into RAM, with no drive to wait for.
            .args(["-autostartprgmode", "1", "-autostart"])
            .arg(game)
            .stdout(io::stderr())
            .spawn()
    }

    fn judge(&self, end: io::Result<ExitStatus>) -> Checked<()> {
        let vice = self.vice.display();
        match end {
            Ok(status) if status.success() => Ok(()),
            Ok(status) => Err(Diagnostic::error(format!("`{vice}` failed, with {status}"))),
            Err(error) => Err(Diagnostic::error(format!("cannot wait for `{vice}`: {error}"))),
        }
    }
}
