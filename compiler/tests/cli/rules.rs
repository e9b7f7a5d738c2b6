//! Rules that neither cheat the player nor can be cheated.
