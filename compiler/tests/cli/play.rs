//! `rpg64 play`, in a tmux of the test's own.

use std::process::Command;
use std::time::Duration;

use crate::workspace::Workspace;

/// Only a hang takes this many.
const MAX_LOOKS: usize = 3000;
/// `10 SYS2061`, then for ever: GETIN until there is a key, and show it, and then the jiffy clock.
const SHOWS_WHEN_KEYS_COME: &[u8] = b"\x01\x08\x0b\x08\x0a\x00\x9e2061\0\0\0\
    \x20\xe4\xff\xf0\xfb\x20\xd2\xff\xa5\xa2\x29\x0f\x09\x30\x20\xd2\xff\xa5\xa2\x4a\x4a\x4a\x4a\x09\x30\x20\xd2\xff\x4c\x0d\x08";

struct Terminal<'a>(&'a Workspace);

impl<'a> Terminal<'a> {
    /// It has the usual size, which is a row less than the C64's.
    fn run(workspace: &'a Workspace, arguments: &str) -> Self {
        let line = format!("'{}' {arguments}; echo status $?; read end", env!("CARGO_BIN_EXE_rpg64"));
        let terminal = Self(workspace);
        terminal.tmux(&["-f", "/dev/null", "new-session", "-d", "-x", "80", "-y", "24", "sh", "-c", &line]);
        terminal
    }

    fn tmux(&self, arguments: &[&str]) -> String {
        let mut tmux = Command::new("tmux");
        tmux.args(["-u", "-S", "socket"]).args(arguments).current_dir(self.0.path("")).env_remove("NO_COLOR");
        String::from_utf8_lossy(&tmux.output().unwrap().stdout).into()
    }

    fn wait_for(&self, text: &str) {
        let shows = |_| {
            std::thread::sleep(Duration::from_millis(20));
            self.tmux(&["capture-pane", "-p"]).contains(text)
        };
        assert!((0..MAX_LOOKS).any(shows), "no `{text}` in:\n{}", self.tmux(&["capture-pane", "-p"]));
    }

    fn press(&self, keys: &str) {
        self.tmux(&Vec::from_iter(["send-keys"].into_iter().chain(keys.split(' '))));
    }
}

impl Drop for Terminal<'_> {
    fn drop(&mut self) {
        self.tmux(&["kill-server"]);
    }
}

#[test]
fn play_needs_a_terminal_and_never_records_over_a_file() {
    let workspace = Workspace::new();
    assert!(workspace.run("play tutorial --record new").stderr.contains("needs a terminal"));
    assert!(!workspace.path("new.c64test").exists());
    workspace.write("old.c64test", "mine");
    assert!(workspace.run("play tutorial --record old").stderr.contains("`old.c64test` exists"));
    assert_eq!(workspace.text("old.c64test"), "mine");
}

#[test]
fn a_test_may_name_its_packs() {
    let workspace = Workspace::with_pack();
    workspace.write(
        "elsewhere/a.c64test",
        "test folder\npack ../pack\npress space\ntest built in\npack tutorial\npress space",
    );
    assert_eq!(workspace.succeed("test elsewhere --json").json()["passed"], 2);
}

#[test]
#[ignore = "needs tmux"]
fn toolchains_tmux_shows_a_pack_in_colour_and_its_recording_passes_until_the_game_changes() {
    let workspace = Workspace::with_pack();
    let terminal = Terminal::run(&workspace, "play pack --record pack/tests/played");
    terminal.wait_for("SPACE");
    assert!(terminal.tmux(&["capture-pane", "-p", "-e"]).contains("\x1b[38;5;"));
    terminal.press("Space a a p p Escape");
    terminal.wait_for("exit to BASIC");
    terminal.press("Space C-c");
    terminal.wait_for("status 0");
    assert!(workspace.text("pack/tests/played.c64test").contains("type \"{space}aapp{stop}"));
    workspace.succeed("test pack/tests/played.c64test");
    workspace.edit("pack/tests/played.c64test", "lang \"en\"", "lang ru");
    assert_eq!(workspace.run("test pack/tests/played.c64test").status, 1);
}

#[test]
#[ignore = "needs tmux"]
fn toolchains_tmux_records_the_timing_of_a_program_that_minds_it() {
    let workspace = Workspace::new();
    workspace.write("my game/clock.prg", SHOWS_WHEN_KEYS_COME);
    let terminal = Terminal::run(&workspace, "play 'my game/clock.prg' --record tests/played.c64test");
    terminal.wait_for("Ctrl-C");
    for (key, shown) in [("q", "Q"), ("\"", "\""), ("z", "Z")] {
        terminal.press(key);
        terminal.wait_for(shown);
    }
    terminal.press("C-c");
    terminal.wait_for("recorded 3 keys");
    assert!(workspace.text("tests/played.c64test").contains("wait frames"));
    workspace.succeed("test tests");
}

#[test]
#[ignore = "needs tmux"]
fn toolchains_tmux_works_a_joystick_and_records_it() {
    let workspace = Workspace::with_counter();
    let terminal = Terminal::run(&workspace, "play counter.prg --record played");
    terminal.wait_for("HI");
    // After the key 4, the program takes no more until the second joystick fires.
    terminal.press("4 a F9");
    terminal.wait_for("joystick 2");
    terminal.press("Tab");
    terminal.wait_for("HIA");
    terminal.press("C-c");
    terminal.wait_for("status 0");
    workspace.succeed("test played.c64test");
    workspace.edit("played.c64test", "joystick 2 fire", "joystick 2 up");
    assert_eq!(workspace.run("test played.c64test").status, 1);
}
