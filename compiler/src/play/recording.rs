//! A session as the steps of a test, which end by expecting its last screen.

use rpg64_emu::{ControlPort, Key, Stop};

use super::Session;
use super::session::Input;
use super::stick::SWITCHES;
use crate::harness::{DEFAULT_TIMEOUT, MAX_FRAMES};

const KEYS_PER_LINE: usize = 20;

pub fn quoted(text: &str) -> String {
    let escape =
        |character: char| "\"“”\\".contains(character).then_some('\\').into_iter().chain([character]);
    format!("\"{}\"", String::from_iter(text.chars().flat_map(escape)))
}

pub fn steps(session: &Session) -> String {
    let keys = session.only_keys().filter(|keys| is_timeless(session, keys));
    let (mut text, is_timeless) = (String::new(), keys.is_some());
    if let Some(keys) = keys {
        let lines = keys.chunks(KEYS_PER_LINE);
        text.extend(lines.map(|line| typed(&String::from_iter(line.iter().map(|(name, _)| *name)))));
    } else {
        text.extend(session.events.iter().map(|event| wait(event.after_frames) + &step(&event.input)));
        text += &wait(session.frames);
    }
    text += &match session.stop {
        Stop::Limit if is_timeless => "wait idle\n".to_owned(),
        Stop::Limit => String::new(),
        Stop::Basic => "wait basic\n".to_owned(),
        Stop::Exit(code) => format!("wait exit {code}\n"),
        _ => return text + "wait frames 1   # it crashed here\n",
    };
    for (row, line) in session.c64.screen_text().iter().enumerate() {
        if let Some(column) = line.chars().position(|character| character != ' ') {
            text += &format!("expect text {} at {row} {column}\n", quoted(line.trim_matches(' ')));
        }
    }
    text
}

fn typed(names: &str) -> String {
    format!("type {}\n", quoted(names))
}

fn step(input: &Input) -> String {
    match *input {
        Input::Key(ref name, _) => typed(name),
        Input::Joystick(port, position) => {
            let closed = SWITCHES.into_iter().filter(|(_, switch)| position | *switch == position);
            let names = Vec::from_iter(closed.map(|(name, _)| name)).join(" ");
            let port = if port == ControlPort::One { 1 } else { 2 };
            format!("joystick {port} {}\n", if names.is_empty() { "centre" } else { &names })
        }
    }
}

fn wait(frames: u64) -> String {
    let most = MAX_FRAMES.unsigned_abs();
    (0..frames)
        .step_by(most as usize)
        .map(|done| format!("wait frames {}\n", most.min(frames - done)))
        .collect()
}

/// Whether the keys lead to the same end without the pauses between them, as in a game of turns.
fn is_timeless(session: &Session, keys: &[(&str, Key)]) -> bool {
    let mut c64 = session.at_start.clone();
    let timeout = DEFAULT_TIMEOUT * c64.video().cycles_per_frame();
    keys.iter().all(|(_, key)| c64.tap(*key, timeout).is_ok())
        && match session.stop {
            Stop::Limit => c64.run_until_idle(timeout).is_ok(),
            Stop::Crash(_) => false,
            end => c64.run(timeout) == end,
        }
        && c64.screen_text() == session.c64.screen_text()
}
