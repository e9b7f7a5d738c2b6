//! Checks of the sprites and the sound, and recordings.

use pretty_assertions::assert_eq;
use serde_json::Value;

use crate::workspace::Workspace;

/// Sprites 0 and 1 are solid, and overlap away from the text. Voice 2 plays a pulse at 440 Hz.
const HEAD: &str = "wait idle
    poke 832 255 255 255
    poke 2040 13 13 13
    poke $d000 44 100 50 100 24 50
    poke $d010 3
    poke $d015 7
    poke $d017 2
    poke $d027 2
    poke $d407 $44 $1d $00 $08 $41 $12 $a9
    poke $d415 7 1 $30 15
    wait frames 20
";

fn failure(check: &str) -> Value {
    let (json, _) = Workspace::with_counter().test(&format!("{HEAD}{}", check.replace("; ", "\n")), "");
    assert_eq!(json["diagnostics"][0], Value::Null);
    json["tests"][0]["failure"]["message"].clone()
}

#[test]
fn sprites_are_checked_by_name() {
    let checks = "expect sprite 0 on; expect sprite 3 off; expect sprite 0 at 300 100; expect sprite 1 x == 306; \
        expect sprite 0 y == sprite 1 y; expect sprite 0 color == red; expect sprite 2 pointer == 13; \
        expect sprite 1 width == 24; expect sprite 1 height == 42; expect no sprite 0 multicolour; \
        expect no sprite 0 behind; expect sprite 1 hits sprite; expect no sprite 2 hits sprite; \
        expect sprite 2 hits background; expect no sprite 0 hits background";
    assert_eq!(failure(checks), Value::Null);
}

#[test]
fn sound_is_checked_by_name() {
    let checks = "expect sound; expect volume == 15; expect voice 2 frequency == $1d44; \
        expect voice 2 hertz == 440; expect voice 2 pulse width == 2048; expect voice 2 waveform == pulse; \
        expect voice 2 gate; expect voice 2 attack == 1; expect voice 2 decay == 2; expect voice 2 sustain == 10; \
        expect voice 2 release == 9; expect voice 2 envelope == $aa; expect voice 2 notes == 1; \
        expect no voice 1 audible; expect filter cutoff == 15; expect filter resonance == 3; \
        poke $d40b $40; wait no sound; expect voice 2 envelope == 0";
    assert_eq!(failure(checks), Value::Null);
}

#[test]
fn a_wrong_check_of_a_chip_says_what_there_is() {
    for (check, message) in [
        ("expect sprite 0 at 44 100", "it is at 300 100"),
        ("expect sprite 0 colour == blue", "it is red"),
        ("expect sprite 3 on", "it is not so"),
        ("expect voice 2 waveform == triangle + noise", "it is pulse"),
        ("expect cartridge bank == 0", "there is no cartridge"),
    ] {
        assert_eq!(failure(check), message);
    }
}

#[test]
fn a_recording_has_the_note_and_replaces_only_another_recording() {
    let workspace = Workspace::with_counter();
    workspace.test(&format!("{HEAD}wait frames 100"), "--wavs sounds");
    let wav = workspace.read("sounds/1-counter.wav");
    let (last_second, _) = wav[wav.len() - 2 * 44_100..].as_chunks();
    let is_high = Vec::from_iter(last_second.iter().map(|sample| i16::from_le_bytes(*sample) > 0));
    let waves = is_high.windows(2).filter(|pair| pair == &[false, true]).count();
    assert!((439..=441).contains(&waves), "{waves}");

    workspace.succeed("run counter.prg --frames 5 --wav sounds/1-counter.wav");
    assert!(workspace.read("sounds/1-counter.wav").len() < 10_000);
    workspace.write("mine.wav", [&wav[..36], b"data\x02\0\0\0\0\0"].concat());
    for name in ["mine.wav", "song.mp3"] {
        assert_eq!(workspace.run(&format!("run counter.prg --wav {name}")).status, 1, "{name}");
    }
}
