//! No command loses a file that it read, or that the user made.
