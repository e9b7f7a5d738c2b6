//! Tunes, effects and PSIDs, as the emulator hears them.
