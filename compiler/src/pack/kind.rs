//! Declares kinds of item, and settings. A declaration gives the keys that packs are held up to, and a view of an
//! item with a method for each key. Outside `pack`, those methods are the only way to read a key.

use super::Json;
use super::key::Key;

/// An object of a pack whose keys are declared.
pub trait View {
    const KEYS: &'static [Key];

    fn of(object: &Json) -> Self;
}

/// A view of the items of one kind.
pub trait Kind: View {
    /// What a file gives as its `Kind`.
    const NAME: &'static str;
    const DECLARATION: Declaration;
}

/// What a feature lists in its `KINDS`. Several may give keys to one kind.
#[derive(Clone, Copy)]
pub struct Declaration {
    /// `None` for settings.
    pub(super) kind: Option<&'static str>,
    pub(super) keys: &'static [Key],
    pub(super) is_of_rules: bool,
    pub(super) does_last_count: bool,
}

impl Declaration {
    pub const fn of_kind(name: &'static str, keys: &'static [Key]) -> Self {
        Self { kind: Some(name), ..Self::of_settings(keys) }
    }

    pub const fn of_settings(keys: &'static [Key]) -> Self {
        Self { kind: None, keys, is_of_rules: false, does_last_count: false }
    }

    /// The stats engine reads this kind by itself, with no game.
    pub const fn of_rules(self) -> Self {
        Self { is_of_rules: true, ..self }
    }

    /// Only the item loaded last is used, so one that replaces another does not take its place in the order.
    pub const fn last_counts(self) -> Self {
        Self { does_last_count: true, ..self }
    }
}

/// Declares views. Each key has a line: its method, its name, its shape, what it is for, and calls on its [`Key`].
///
/// ```text
/// kind! {
///     pub struct ShopData = "shop" {
///         wares "Wares": Entries<WareData>, "What is sold" .only_in(&[Crawl]);
///     }
///     /// With no name, it is only a part of other items.
///     pub struct WareData {
///         item "Item": Id<ItemData>, "What is sold";
///     }
///     /// Further keys for a kind of an earlier feature.
///     pub struct PricedItem: ItemData {
///         price "Price": Whole(0, 9999), "In gold";
///         [unused "Cost"]
///     }
/// }
/// ```
///
/// The shapes `Id`, `Ids`, `Weights`, `Entries` and `Part` take another view. The rest are those of `Shape`.
macro_rules! kind {
    ($(
        $(#[$remark:meta])*
        $visibility:vis struct $view:ident $(= $name:literal $(.$quality:ident())*)? $(: $base:ty)? {
            $(
                $method:ident $key:literal: $shape:ident $(<$target:ty>)? $(($($detail:expr),+))?,
                $about:literal $(.$call:ident($($argument:expr)?))*;
            )*
            $([unused $($unused:literal),+])?
        }
    )*) => {$(
        $(#[$remark])*
        #[derive(Clone)]
        $visibility struct $view($crate::pack::Json);

        impl $view {$(
            #[doc = $about]
            pub fn $method(&self) -> $crate::pack::Field<'_, $($target)?> {
                let shape = const { $crate::pack::shape!($shape $(<$target>)? $(($($detail),+))?) };
                $crate::pack::Field::declared(&self.0, $key, shape)
            }
        )*}

        impl std::ops::Deref for $view {
            type Target = $crate::pack::Json;

            fn deref(&self) -> &Self::Target {
                &self.0
            }
        }

        impl $crate::pack::View for $view {
            const KEYS: &'static [$crate::pack::Key] = $crate::pack::keys! {
                $($key: $shape $(<$target>)? $(($($detail),+))?, $about $(.$call($($argument)?))*;)*
                $([unused $($unused),+])?
            };

            fn of(object: &$crate::pack::Json) -> Self {
                Self(object.clone())
            }
        }

        $(impl $crate::pack::Kind for $view {
            const NAME: &'static str = $name;
            const DECLARATION: $crate::pack::Declaration =
                $crate::pack::Declaration::of_kind($name, <Self as $crate::pack::View>::KEYS)$(.$quality())*;
        })?

        $(impl $crate::pack::Kind for $view {
            const NAME: &'static str = <$base as $crate::pack::Kind>::NAME;
            const DECLARATION: $crate::pack::Declaration = $crate::pack::Declaration::of_kind(
                <Self as $crate::pack::Kind>::NAME,
                <Self as $crate::pack::View>::KEYS,
            );
        })?
    )*};
}

/// Declares settings, with lines as in [`kind!`]. Each gets a function that takes the catalogue and gives its value.
macro_rules! settings {
    (
        $(#[$remark:meta])*
        $visibility:vis struct $group:ident {
            $(
                $function:ident $key:literal: $shape:ident $(($($detail:expr),+))?,
                $about:literal $(.$call:ident($($argument:expr)?))*;
            )*
            $([unused $($unused:literal),+])?
        }
    ) => {
        $(#[$remark])*
        $visibility struct $group;

        impl $group {
            pub const DECLARATION: $crate::pack::Declaration =
                $crate::pack::Declaration::of_settings($crate::pack::keys! {
                    $($key: $shape $(($($detail),+))?, $about $(.$call($($argument)?))*;)*
                    $([unused $($unused),+])?
                });

            $(
                #[doc = $about]
                pub fn $function(catalogue: &$crate::pack::Catalogue) -> Option<&$crate::pack::Json> {
                    catalogue.declared_setting($key)
                }
            )*
        }
    };
}

/// The keys of a declaration, as a constant.
macro_rules! keys {
    (
        $(
            $key:literal: $shape:ident $(<$target:ty>)? $(($($detail:expr),+))?,
            $about:literal $(.$call:ident($($argument:expr)?))*;
        )*
        $([unused $($unused:literal),+])?
    ) => {{
        #[allow(unused_imports)]
        use $crate::pack::Purpose::*;
        &[
            $(
                $crate::pack::Key::new($key, $crate::pack::shape!($shape $(<$target>)? $(($($detail),+))?), $about)
                    $(.$call($($argument)?))*,
            )*
            $($($crate::pack::Key::unused($unused),)+)?
        ]
    }};
}

/// A shape as a declaration writes it.
macro_rules! shape {
    (Id<$kind:ty>) => { $crate::pack::Shape::Id(<$kind as $crate::pack::Kind>::NAME) };
    (Ids<$kind:ty>) => { $crate::pack::Shape::List(&$crate::pack::shape!(Id<$kind>)) };
    (Weights<$kind:ty>) => { $crate::pack::Shape::Weights(<$kind as $crate::pack::Kind>::NAME) };
    (Entries<$view:ty>) => {
        $crate::pack::Shape::List(&$crate::pack::Shape::Object(<$view as $crate::pack::View>::KEYS))
    };
    (Part<$view:ty>) => {
        $crate::pack::Shape::Object(<$view as $crate::pack::View>::KEYS)
    };
    ($plain:ident $(($($detail:expr),+))?) => {{
        use $crate::pack::Shape::*;
        $plain $(($($detail),+))?
    }};
}

pub(crate) use {keys, kind, settings, shape};

#[cfg(test)]
mod tests {
    use walkdir::WalkDir;

    /// Macros expand in the features, so the compiler cannot keep these two private.
    #[test]
    fn only_declarations_turn_a_name_into_a_value() {
        let sources = std::path::Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/src"));
        for file in WalkDir::new(sources).into_iter().map(|entry| entry.unwrap().into_path()) {
            let is_rust = file.extension().is_some_and(|extension| extension == "rs");
            if is_rust && !file.starts_with(sources.join("pack")) {
                let text = std::fs::read_to_string(&file).unwrap();
                let reads_by_name = text.contains("Field::declared") || text.contains("declared_setting");
                assert!(!reads_by_name, "{} reads a key by its name", file.display());
            }
        }
    }
}
