//! What the user asks the optimiser for.

/// What to favour when speed and size pull apart.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, clap::ValueEnum)]
pub enum Goal {
    #[default]
    Balanced,
    Speed,
    Size,
}
