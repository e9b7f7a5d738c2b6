//! The examples of `--help`, and `rpg64 completions`.

use clap::{Args, Command, CommandFactory};
use clap_complete::Shell;
use serde_json::json;

use super::{Answer, Arguments};

/// Each goes with the command that it starts with.
const EXAMPLES: &[(&str, &str)] = &[
    ("new mine", "Start a game in the folder `mine`"),
    ("new mine --template world", "Start one with a village, a shop, a quest and a dungeon"),
    ("build", "Build the pack in this folder, or else the sample game, as game.prg"),
    ("build mine -o mine.prg", "Build your own"),
    ("build mine -o mine.d64", "Put it on a disk, whose other files stay"),
    ("build mine --watch", "Build again on every save"),
    ("check mine --deny-warnings", "Fail on any fault or warning"),
    ("sheet classic --who hero --archetype classic/mage --level 5", "A mage at level 5"),
    ("formula --input level=1..99 '7 + level * 2'", "Its code, bytes and cycles"),
    ("run game.prg --keys '{space}{space}1' --screenshot game.png", "Press keys, and take a picture"),
    (
        "run game.prg --keys '{wait 50}{joy2 fire}{joy2 right 25}' --memory lives",
        "Use a joystick, and show a variable",
    ),
    ("run game.d64 --write --wav game.wav", "Start a disk, keep what it saves, and record its sound"),
    ("run game.crt --break game_over --watch lives", "Stop a cartridge at a routine, or at a write"),
    ("test mine", "Run the pack's tests"),
    ("test game.prg --junit results.xml", "Run the tests beside any PRG"),
    ("play", "The pack in this folder, or else the sample game. Ctrl-C quits, and Esc is RUN/STOP"),
    ("play mine --record mine/tests/first.c64test", "Keep the play as a test"),
    ("play mine --set start.map=cave --set start.level=5", "Start a world on any map"),
    ("play game.prg --joystick 2", "Any PRG, with the arrows and Tab as a joystick"),
    ("vice mine", "Build, and play in VICE"),
    ("vice mine --watch", "Start it afresh on every save"),
    ("vice mine --seed 7 -- -ntsc", "With fixed dice, and an option for VICE"),
    ("export classic", "The sample rules, into the folder `rules`"),
    (
        "export mine -o lib --address 0x7000 --zero-page 0x20 --who hero --who ogre",
        "Two sheets, where you want them",
    ),
    ("simulate mine --games 300 --chart balance.svg", "Who wins, and where the others die"),
    ("simulate crawl --duel golem --level 4", "Each class against one monster"),
    ("map mine -o world.png", "All maps, with the ways between them"),
    ("map mine --map cave -o cave.png", "One of them"),
    ("schema > mine/rpg64.schema.json", "Renew a pack's schema"),
    ("completions bash > ~/.local/share/bash-completion/completions/rpg64", "For bash"),
    ("completions fish > ~/.config/fish/completions/rpg64.fish", "For fish"),
];
const FIRST_STEPS: [&str; 3] = ["new mine", "build mine -o mine.prg", "test mine"];

fn examples(is_wanted: impl Fn(&str) -> bool) -> String {
    let wanted = EXAMPLES.iter().filter(|(line, _)| is_wanted(line));
    let lines = String::from_iter(wanted.map(|(line, about)| format!("\n  # {about}\n  rpg64 {line}\n")));
    format!("Examples:{lines}")
}

pub fn command() -> Command {
    Arguments::command().after_help(examples(|line| FIRST_STEPS.contains(&line))).mut_subcommands(|command| {
        let own = examples(|line| line.split(' ').next() == Some(command.get_name()));
        command.after_help(own)
    })
}

#[derive(Args)]
pub struct Completions {
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self) -> Answer {
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command(), "rpg64", &mut script);
        let text = String::from_utf8_lossy(&script).into_owned();
        Answer { json: json!({"script": text}), text, succeeded: true }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_command_has_an_example() {
        for command in super::command().get_subcommands() {
            let name = command.get_name();
            assert!(
                command.get_after_help().unwrap().to_string().contains(&format!("rpg64 {name}")),
                "{name}"
            );
        }
    }

    #[test]
    fn every_example_is_a_valid_command_line() {
        for (line, _) in super::EXAMPLES {
            let words =
                shlex::split(&format!("rpg64 {line}")).unwrap().into_iter().take_while(|word| word != ">");
            assert_eq!(
                super::command().try_get_matches_from(words).err().map(|error| error.to_string()),
                None
            );
        }
    }
}
