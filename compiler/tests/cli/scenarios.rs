//! Scenario lines as people type them, and the order in which scenarios play.
