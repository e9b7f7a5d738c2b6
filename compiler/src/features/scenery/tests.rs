//! Scenery.
