//! What is said of a game's size is true.
