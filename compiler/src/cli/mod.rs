//! The command line.

// These macros panic when their stream is closed.
#![deny(clippy::print_stdout, clippy::print_stderr)]

mod answer;
mod build;
mod default_pack;
mod destination;
mod export;
mod formula;
mod help;
mod machine;
mod map;
mod new;
mod output;
mod play;
mod progress;
mod run;
mod sheet;
mod simulate;
mod test;
mod vice;
mod watch;

use std::process::ExitCode;

use clap::{FromArgMatches, Parser, Subcommand};
use rpg64_language::diagnostics::{Checked, Diagnostic};

use answer::{Answer, Printer};

/// Compiles RPG rule packs to verified Commodore 64 programs.
#[derive(Parser)]
#[command(name = "rpg64", version)]
struct Arguments {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object and nothing else on standard output
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Start a small game in a new folder
    New(new::New),
    /// Compile packs to a game, verify it in the emulator, and write it
    Build(build::Build),
    /// Report whatever `build` would refuse or warn of, and write nothing
    Check(build::Check),
    /// Show a character's sheet, worked out by the compiled code
    Sheet(sheet::Sheet),
    /// Compile and verify one formula, and show its code and cost
    Formula(formula::Formula),
    /// Run a PRG, a disk or a cartridge in the emulator, and print the screen
    Run(run::Run),
    /// Run the tests of a pack or a program in the emulator
    Test(test::Test),
    /// Play a pack or a program in the terminal, and record the play as a test
    Play(play::Play),
    /// Build a game, and start it in VICE with its labels loaded
    Vice(vice::Vice),
    /// Write the rules alone as a verified library for your own program
    Export(export::Export),
    /// Let a bot play many games, and show how they went and how stats grow
    Simulate(simulate::Simulate),
    /// Draw a world's maps as a picture
    Map(map::Map),
    /// Print the JSON Schema of a pack's files, for editors
    Schema,
    /// Print a script that completes these commands in a shell
    Completions(help::Completions),
}

impl Command {
    fn run(&self, diagnostics: &mut Vec<Diagnostic>) -> Checked<Answer> {
        match self {
            Self::New(command) => command.run(),
            Self::Build(command) => command.run(diagnostics),
            Self::Check(command) => command.run(diagnostics),
            Self::Sheet(command) => command.run(diagnostics),
            Self::Formula(command) => command.run(diagnostics),
            Self::Run(command) => command.run(diagnostics),
            Self::Test(command) => command.run(diagnostics),
            Self::Play(command) => command.run(diagnostics),
            Self::Vice(command) => command.run(diagnostics),
            Self::Export(command) => command.run(diagnostics),
            Self::Simulate(command) => command.run(diagnostics),
            Self::Map(command) => command.run(diagnostics),
            Self::Schema => Ok(new::schema()),
            Self::Completions(command) => Ok(command.run()),
        }
    }
}

/// Runs the command line of this process.
pub fn main() -> ExitCode {
    let matches = help::command().try_get_matches();
    let Arguments { command, json } = match matches.and_then(|matches| Arguments::from_arg_matches(&matches))
    {
        Ok(arguments) => arguments,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => return status(answer::has_arrived(help.print())),
    };
    let printer = Printer { prints_json: json };
    let watched = match &command {
        Command::Build(build) if build.watch => build.run_on_every_save(printer),
        Command::Vice(vice) if vice.build.watch => vice.run_on_every_save(printer),
        _ => return run_once(&command, printer),
    };
    status(watched.map_or_else(|error| printer.report(|_| Err(error)).succeeded, |()| true))
}

fn run_once(command: &Command, printer: Printer) -> ExitCode {
    let answer = printer.report(|diagnostics| command.run(diagnostics));
    match command {
        Command::Test(test) if !answer.succeeded => test.failure_status(&answer.json),
        _ => status(answer.succeeded),
    }
}

fn status(succeeded: bool) -> ExitCode {
    if succeeded { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
