//! A joystick that is worked from a terminal's keys.

use rpg64_emu::{ControlPort, Joystick};

/// Most terminals never say that a key has come up. They only repeat it, which renews this.
const FRAMES_PER_PRESS: u64 = 8;
const UNTIL_RELEASED: u64 = u64::MAX;
/// In the order of `Stick::frames_left`.
pub const SWITCHES: [(&str, Joystick); 5] = [
    ("up", Joystick::UP),
    ("down", Joystick::DOWN),
    ("left", Joystick::LEFT),
    ("right", Joystick::RIGHT),
    ("fire", Joystick::FIRE),
];
/// No stick can close both switches of such a pair.
const OPPOSITES: [[Joystick; 2]; 2] = [[Joystick::UP, Joystick::DOWN], [Joystick::LEFT, Joystick::RIGHT]];

#[derive(Clone, Copy)]
pub enum Touch {
    /// From a terminal that will not report its end.
    Tap,
    Down,
    Up,
}

#[derive(Default)]
pub struct Stick {
    /// With none, the arrows are the cursor keys.
    pub port: Option<ControlPort>,
    frames_left: [u64; SWITCHES.len()],
}

impl Stick {
    pub fn in_port(port: Option<ControlPort>) -> Self {
        Self { port, ..Self::default() }
    }

    /// Most games use the second, so that comes first.
    pub fn move_to_next_port(&mut self) {
        *self = Self::in_port(match self.port {
            None => Some(ControlPort::Two),
            Some(ControlPort::Two) => Some(ControlPort::One),
            Some(ControlPort::One) => None,
        });
    }

    pub fn touch(&mut self, switch: Joystick, touch: Touch) {
        let frames = match touch {
            Touch::Tap => FRAMES_PER_PRESS,
            Touch::Down => UNTIL_RELEASED,
            Touch::Up => 0,
        };
        for ((_, other), left) in SWITCHES.into_iter().zip(&mut self.frames_left) {
            let is_opposite = OPPOSITES.iter().any(|pair| pair.contains(&switch) && pair.contains(&other));
            if other == switch {
                // A key that goes down and up within one frame must still be seen.
                *left = frames.max((*left).min(1));
            } else if is_opposite && frames > 0 {
                *left = 0;
            }
        }
    }

    /// Where it is for the next frame.
    pub fn next_position(&mut self) -> Joystick {
        let mut position = Joystick::CENTRE;
        for ((_, switch), left) in SWITCHES.into_iter().zip(&mut self.frames_left) {
            if *left > 0 {
                (position, *left) = (position | switch, *left - 1);
            }
        }
        position
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_lasts_a_few_frames_and_ends_the_opposite_one() {
        let mut stick = Stick::default();
        for switch in [Joystick::LEFT, Joystick::FIRE, Joystick::RIGHT] {
            stick.touch(switch, Touch::Tap);
        }
        let positions = [(); 9].map(|()| stick.next_position());
        assert_eq!(positions[..8], [Joystick::RIGHT | Joystick::FIRE; 8]);
        assert_eq!(positions[8], Joystick::CENTRE);
    }

    #[test]
    fn a_key_whose_end_is_reported_holds_until_then_but_for_a_frame_at_least() {
        let mut stick = Stick::default();
        stick.touch(Joystick::UP, Touch::Down);
        stick.touch(Joystick::FIRE, Touch::Down);
        stick.touch(Joystick::FIRE, Touch::Up);
        assert_eq!(stick.next_position(), Joystick::UP | Joystick::FIRE);
        assert_eq!([(); 100].map(|()| stick.next_position()), [Joystick::UP; 100]);
    }
}
