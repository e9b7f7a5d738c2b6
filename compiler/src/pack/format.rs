//! The keys of a pack's own files, which belong to no kind. A method that starts with `_` has no reader.

use super::{Layout, View, kind, settings};

kind! {
    pub struct AnyItem {
        id "Id": Text, "What other items call it; a later item with this id replaces it" .on_demand();
        extends "Extends": Text, "The id of an item of this kind to start from" .on_demand();
    }

    pub struct Deletion {
        delete "$delete": Flag, "In a patch: drops the item";
    }

    pub struct FileOfItems {
        _schema "$schema": Unused, "The JSON Schema that an editor completes from";
        kind "Kind": Text, "What the items of this file are";
        items "Items": List(&Unused), "The items";
        tiled_version "tiledversion": Unused, "Tiled has saved this file, so it is read only if a map names it";
    }

    pub struct Manifest {
        _schema "$schema": Unused, "The JSON Schema that an editor completes from";
        id "id": Text, "What other packs call this one; by default its folder's name";
        name "name": Text, "The title, unless the game has its own";
        depends "depends": List(&Text), "The ids of the packs that load first";
        entry "entry": Object(Start::KEYS), "Where to start";
        settings "settings": Settings, "What `--set` can change too";
        [unused "version", "author", "description", "category", "categories", "conflicts_with",
            "depends_native", "sources", "gd_sources", "test_sources", "test_suites", "ui", "main_menu"]
    }

    pub struct Collection {
        _schema "$schema": Unused, "The JSON Schema that an editor completes from";
        name "name": Text, "The title, unless the game has its own";
        entry "entry": Object(Start::KEYS), "Where to start";
        settings "settings": Settings, "What `--set` can change too";
        mechanics "mechanics": Entries<Mechanic>, "Its mods, which lie in `../../mods`";
        [unused "id", "kind", "version", "author", "description", "cover", "tags", "locale", "provides", "requires",
            "source_urls"]
    }

    pub struct Mechanic {
        mods "mods": List(&Text), "The ids of packs";
        optional "optional": Flag, "These are left out";
        [unused "id", "name", "role", "description", "locale"]
    }

    /// It is read as a group of settings.
    struct Start {
        _scene "scene": Text, "The setting `entry.scene`";
    }

    /// A file under `scenes/` that has no `Kind`.
    pub struct Scene {
        _schema "$schema": Unused, "The JSON Schema that an editor completes from";
        name "name": Text, "The scene's name" .on_demand();
        default_scenario "defaultScenario": Text, "What plays if no scenario names this scene";
        [unused "defaultBackground", "defaultAmbient"]
    }
}

impl AnyItem {
    pub const ID: &str = Self::KEYS[0].name;
}

settings! {
    /// The first two are also given by a manifest's `name` and `entry`.
    pub struct PackSettings {
        title "title": Text, "The title of a story" .only_in(&[Story]);
        entry_scene "entry.scene": Text, "The scene or scenario to start with" .only_in(&[Crawl, Story]);
        layout "layout": Word(Layout::NAMES), "What the game is shipped as, which decides how large it can be";
    }
}

impl PackSettings {
    pub(super) const TITLE: &str = Self::DECLARATION.keys[0].name;
    pub(super) const ENTRY_SCENE: &str = Self::DECLARATION.keys[1].name;
}
