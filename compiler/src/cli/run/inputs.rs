//! Reads `--keys`: keys, pushes of a joystick, and pauses.

use std::str::FromStr;

use rpg64_emu::{ControlPort, Joystick, Key};

use crate::harness::{MAX_FRAMES, PORTS, POSITIONS};

/// A push with no length lasts this long, and so does the rest after it.
const FRAMES_PER_TAP: u64 = 6;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Input {
    Key(Key),
    Push { port: ControlPort, position: Joystick, frames: u64, rest_frames: u64 },
    Wait { frames: u64 },
}

#[derive(Clone, Default)]
pub struct Inputs(pub Vec<Input>);

impl Inputs {
    pub fn keys(&self) -> Vec<Key> {
        self.0
            .iter()
            .filter_map(|input| if let Input::Key(key) = input { Some(*key) } else { None })
            .collect()
    }
}

impl FromStr for Inputs {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let mut inputs = Vec::new();
        for piece in text.split_inclusive('}') {
            let (before, group) = piece.split_at(piece.find('{').unwrap_or(piece.len()));
            inputs.extend(keys(before)?);
            let inside = group.strip_prefix('{').and_then(|group| group.strip_suffix('}'));
            let inside = inside.unwrap_or_default().trim().to_lowercase();
            if let Some(rest) = inside.strip_prefix("joystick").or(inside.strip_prefix("joy")) {
                inputs.push(push(rest).ok_or_else(|| wrong_push(group))?);
            } else if let Some(rest) = inside.strip_prefix("wait") {
                inputs.push(Input::Wait { frames: frames(rest).ok_or_else(|| wrong_wait(group))? });
            } else {
                inputs.extend(keys(group)?);
            }
        }
        Ok(Self(inputs))
    }
}

/// Reads `--joystick`, such as `2:up+fire`.
pub fn held_joystick(text: &str) -> Result<(ControlPort, Joystick), &'static str> {
    match push(&text.to_lowercase().replace(':', " ")) {
        Some(Input::Push { port, position, rest_frames: 1.., .. }) => Ok((port, position)),
        _ => Err("write a port and a position, as in `2:fire` or `1:up+left`; `--keys` can also move it"),
    }
}

fn keys(text: &str) -> Result<Vec<Input>, String> {
    let keys = Key::parse_all(text);
    let keys = keys.map_err(|error| format!("{error}; there are also {{joy2 fire}} and {{wait 50}}"))?;
    Ok(keys.into_iter().map(Input::Key).collect())
}

fn wrong_push(group: &str) -> String {
    format!(
        "cannot read `{group}`: write the port, then up, down, left, right or fire, and then from 1 to \
         {MAX_FRAMES} frames if it is to be held, as in {{joy2 fire}} or {{joy1 up+left 25}}"
    )
}

fn wrong_wait(group: &str) -> String {
    format!("cannot read `{group}`: write from 1 to {MAX_FRAMES} frames, as in {{wait 50}}")
}

fn frames(text: &str) -> Option<u64> {
    text.trim().parse().ok().filter(|frames| (1..=MAX_FRAMES.unsigned_abs()).contains(frames))
}

/// From a text such as `2 up+fire 25`.
fn push(text: &str) -> Option<Input> {
    let mut words = Vec::from_iter(text.split([' ', '+']).filter(|word| !word.is_empty()));
    let length = words.last().and_then(|word| frames(word));
    words.pop_if(|_| length.is_some());
    let [port, switches @ ..] = &words[..] else { return None };
    let positions: Option<Vec<_>> = switches.iter().map(|switch| named(&POSITIONS, switch)).collect();
    Some(Input::Push {
        port: named(&PORTS, port)?,
        position: positions?.into_iter().reduce(|all, position| all | position)?,
        frames: length.unwrap_or(FRAMES_PER_TAP),
        rest_frames: if length.is_some() { 0 } else { FRAMES_PER_TAP },
    })
}

fn named<T: Copy>(choices: &[(&str, T)], name: &str) -> Option<T> {
    choices.iter().find(|(known, _)| *known == name).map(|(_, value)| *value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_pushes_and_pauses_keep_their_order() {
        let key = |text| Input::Key(Key::parse_all(text).unwrap()[0]);
        let Inputs(inputs) = "a{JOY2 fire}{wait 9}{ctrl+1}{joystick 1 up+left 25}b".parse().unwrap();
        let up_left = Joystick::UP | Joystick::LEFT;
        let expected = [
            key("a"),
            Input::Push { port: ControlPort::Two, position: Joystick::FIRE, frames: 6, rest_frames: 6 },
            Input::Wait { frames: 9 },
            key("{ctrl+1}"),
            Input::Push { port: ControlPort::One, position: up_left, frames: 25, rest_frames: 0 },
            key("b"),
        ];
        assert_eq!(inputs, expected);
    }

    #[test]
    fn a_wrong_push_or_pause_is_named() {
        for text in ["{joy3 up}", "{joy2}", "{joy2 5}", "{joy2 up 0}", "{joy2 jump}", "{wait}", "{wait 5"] {
            assert!(text.parse::<Inputs>().is_err_and(|message| message.contains(text)), "{text}");
        }
    }
}
