//! Whatever a pack's files say is used, or is reported.
