use std::io::Write;
use std::path::Path;

use base64::Engine;
use flate2::Compression;
use flate2::write::{GzEncoder, ZlibEncoder};
use serde_json::{Value, json};

use super::{drawn, png_of};
use crate::tiled::{self, Map};
use crate::{Fault, Fit, Image, chars};

const TMX: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="16" tileheight="16" infinite="0">
 <properties>
  <property name="Name" value="Salt &amp; Sand"/>
  <property name="Text">One &lt;
two</property>
  <property name="Dark" type="bool" value="true"/>
  <property name="Fight" type="class"><properties><property name="Rate" type="float" value="0.1"/></properties></property>
  <property name="Foes" type="list"><item value="rat"/><item type="int" value="2"/></property>
 </properties>
 <tileset firstgid="1" source="../art/land.tsx"/>
 <layer name="Ground" width="3" height="2"><data encoding="csv">1,1,2,2,1,1</data></layer>
 <group name="Upper">
  <layer name="Things"><data><tile/><tile gid="4"/><tile/><tile gid="4"/><tile/><tile/></data></layer>
 </group>
 <group visible="0">
  <layer name="Sketch"><data encoding="csv">2,2,2,2,2,2</data></layer>
  <layer name="Collision"><data encoding="csv">0,0,0,0,0,2</data></layer>
  <objectgroup name="Events">
   <object id="1" name="door" type="Exit" x="15" y="1" width="34" height="16"/>
   <object id="2" class="Start" x="31.5" y="16"><point/></object>
   <object id="3" gid="4" x="0" y="32" width="16" height="16"/>
   <object id="4" template="chest.tx" x="32" y="16"><properties><property name="Gold" type="int" value="9"/></properties></object>
   <object id="5" x="-99" y="0"><text>A note</text></object>
  </objectgroup>
 </group>
</map>"#;
const TMJ: &str = r#"{ "orientation": "orthogonal", "width": 3, "height": 2, "tilewidth": 16, "tileheight": 16,
 "properties": [
  { "name": "Name", "type": "string", "value": "Salt & Sand" }, { "name": "Text", "value": "One <\ntwo" },
  { "name": "Dark", "type": "bool", "value": true }, { "name": "Fight", "type": "class", "value": { "Rate": 0.1 } },
  { "name": "Foes", "type": "list", "value": [{ "type": "string", "value": "rat" }, { "type": "int", "value": 2 }] }],
 "tilesets": [{ "firstgid": 1, "source": "../art/land.tsj" }],
 "layers": [
  { "type": "tilelayer", "name": "Ground", "data": [1, 1, 2, 2, 1, 1] },
  { "type": "group", "layers": [{ "type": "tilelayer", "data": [0, 4, 0, 4, 0, 0] }] },
  { "type": "tilelayer", "name": "collision", "data": [0, 0, 0, 0, 0, 2] },
  { "type": "objectgroup", "objects": [
   { "id": 1, "name": "door", "type": "Exit", "x": 15, "y": 1, "width": 34, "height": 16 },
   { "id": 2, "type": "Start", "x": 31.5, "y": 16, "point": true },
   { "id": 3, "type": "", "gid": 4, "x": 0, "y": 32, "width": 16, "height": 16 },
   { "id": 4, "template": "chest.tx", "x": 32, "y": 16, "properties": [{ "name": "Gold", "value": 9 }] }] }] }"#;
const TSX: &str = r#"<tileset name="land" tilewidth="16" tileheight="16" spacing="2" margin="1" columns="2">
 <image source="land.png" trans="8e3c97" width="36" height="36"/>
 <tile id="1">
  <properties><property name="Solid" type="bool" value="true"/></properties>
  <animation><frame tileid="1" duration="100"/><frame tileid="2" duration="100"/></animation>
 </tile>
 <tile id="3" type="Bridge"><properties><property name="solid" type="bool" value="false"/></properties></tile>
</tileset>"#;
const TSJ: &str = r##"{ "name": "land", "tilewidth": 16, "tileheight": 16, "spacing": 2, "margin": 1,
 "image": "land.png", "transparentcolor": "#8e3c97", "tiles": [
  { "id": 1, "properties": [{ "name": "Solid", "value": true }], "animation": [{ "tileid": 1 }, { "tileid": 2 }] },
  { "id": 3, "type": "Bridge", "properties": [{ "name": "solid", "value": false }] }] }"##;
const TEMPLATE: &str = r#"<template><tileset firstgid="7" source="../art/land.tsx"/>
 <object name="chest" type="Chest" gid="7" width="16" height="16">
  <properties><property name="Gold" type="int" value="1"/><property name="Item" value="key"/></properties>
 </object>
</template>"#;

/// Grass, two frames of water, and a bridge in the top left corner. Purple is the transparent colour.
fn tile(id: usize) -> Image {
    let corner = drawn(4, 2, &["22"]).crop(0, 0, 16, 16);
    [drawn(16, 16, &["55"]), drawn(16, 16, &["66"]), drawn(16, 16, &["66bb"]), corner][id].clone()
}

pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let tiles = [0, 1, 2, 3].map(tile);
    let sheet = Image::from_fn(36, 36, |x, y| {
        tiles[y / 18 * 2 + x / 18].get((x + 17) % 18, (y + 17) % 18).or(Some(4))
    });
    let texts = [
        ("maps/a.tmx", TMX),
        ("maps/a.tmj", TMJ),
        ("art/land.tsx", TSX),
        ("art/land.tsj", TSJ),
        ("maps/chest.tx", TEMPLATE),
    ];
    texts
        .map(|(name, text)| (name, text.into()))
        .into_iter()
        .chain([("art/land.png", png_of(&sheet))])
        .collect()
}

pub fn read(name: &str, files: &[(&str, Vec<u8>)]) -> Result<Map, Fault> {
    tiled::read(Path::new(name), Fit::Exact, &mut |path| {
        let file = files.iter().find(|(name, _)| Path::new(name) == path);
        file.map(|(_, bytes)| bytes.clone()).ok_or_else(|| "it is not there".to_owned())
    })
}

/// The XML map, after a change to all files.
fn changed(from: &str, to: &str) -> Result<Map, Fault> {
    let mut files = files();
    for (_, bytes) in files.iter_mut().filter(|(name, _)| !name.ends_with("png")) {
        *bytes = str::from_utf8(bytes).unwrap().replace(from, to).into();
    }
    read("maps/a.tmx", &files)
}

fn sample() -> Map {
    read("maps/a.tmx", &files()).unwrap()
}

#[test]
fn a_cell_shows_its_visible_layers_and_the_top_one_says_if_it_is_solid() {
    let Map { width, height, tiles, cells, .. } = sample();
    assert_eq!((width, height, cells), (3, 2, vec![0, 1, 2, 3, 0, 4]));
    let bridged = |id| tile(3).over(&tile(id));
    let expected = [
        (vec![tile(0)], false),
        (vec![bridged(0)], false),
        (vec![tile(1), tile(2)], true),
        (vec![bridged(1), bridged(2)], false),
        (vec![tile(0)], true),
    ];
    assert_eq!(Vec::from_iter(tiles.iter().map(|tile| (tile.frames.clone(), tile.is_solid))), expected);
    assert!(chars::encode_frames(&tiles[3].frames, [0, 11, 12], Fit::Exact).is_err());
    assert!(chars::encode_frames(&tiles[3].laid([0, 11, 12]), [0, 11, 12], Fit::Exact).is_ok());
}

#[test]
fn properties_keep_their_types() {
    let expected = json!({ "Name": "Salt & Sand", "Text": "One <\ntwo", "Dark": true, "Fight": { "Rate": 0.1 }, "Foes": ["rat", 2] });
    assert_eq!(Value::from(sample().properties), expected);
}

#[test]
fn objects_find_their_cells_and_inherit_from_templates_and_tiles() {
    let objects = |map: Map| {
        Value::from_iter(
            map.objects
                .iter()
                .map(|it| json!([it.name, it.class, it.x, it.y, it.width, it.height, it.properties])),
        )
    };
    let expected = json!([
        ["door", "Exit", 1, 0, 2, 1, {}],
        ["", "Start", 1, 1, 1, 1, {}],
        ["", "Bridge", 0, 1, 1, 1, { "solid": false }],
        ["chest", "Chest", 2, 0, 1, 1, { "Gold": 9, "Item": "key" }],
    ]);
    assert_eq!(objects(sample()), expected);
    let turned = changed(r#"x="15" y="1""#, r#"x="16" y="0" rotation="90""#).unwrap();
    assert_eq!(objects(turned)[0], json!(["door", "Exit", 0, 0, 1, 2, {}]));
    let tall = changed(r#"x="0" y="32" width="16" height="16""#, r#"x="12" y="32" width="24" height="42""#);
    assert_eq!(objects(tall.unwrap())[2], json!(["", "Bridge", 1, 1, 1, 1, { "solid": false }]));
}

#[test]
fn json_and_xml_give_the_same_map_and_may_be_mixed() {
    assert_eq!(read("maps/a.tmj", &files()), Ok(sample()));
    assert_eq!(changed("land.tsx", "land.tsj"), Ok(sample()));
}

/// The ground layer's tiles, as the start of a `data` element.
pub fn packed_ground(compression: &str) -> String {
    let bytes = [1u32, 1, 2, 2, 1, 1].map(u32::to_le_bytes).concat();
    let mut packed = Vec::new();
    match compression {
        "zlib" => ZlibEncoder::new(&mut packed, Compression::default()).write_all(&bytes).unwrap(),
        "gzip" => GzEncoder::new(&mut packed, Compression::default()).write_all(&bytes).unwrap(),
        _ => packed = bytes,
    }
    format!(r#""base64" compression="{compression}"> {} "#, base64::prelude::BASE64_STANDARD.encode(packed))
}

pub const GROUND: &str = r#""csv">1,1,2,2,1,1"#;

#[test]
fn every_layer_format_gives_the_same_map() {
    for compression in ["", "zlib", "gzip"] {
        assert_eq!(changed(GROUND, &packed_ground(compression)), Ok(sample()));
    }
}

#[test]
fn tiles_are_flipped_and_turned() {
    for (flags, [x, y, width, height]) in
        [(4, [12, 0, 4, 2]), (2, [0, 14, 4, 2]), (1, [0, 0, 2, 4]), (5, [14, 0, 2, 4])]
    {
        let map = changed(r#"<tile gid="4""#, &format!(r#"<tile gid="{}""#, 4u32 | flags << 29)).unwrap();
        assert_eq!(map.tiles[1].frames[0].crop(x, y, width, height), drawn(width, height, &["2"]));
    }
}

#[test]
fn a_long_animation_is_cut_to_four_frames_at_even_steps() {
    let frames = [1, 2, 2, 0, 0, 1, 1].map(|id| format!(r#"<frame tileid="{id}"/>"#)).concat();
    let map = changed(r#"<frame tileid="2" duration="100"/>"#, &frames).unwrap();
    assert_eq!(map.tiles[2].frames, [1, 2, 0, 1].map(tile));
}

#[test]
fn a_tile_may_have_an_image_of_its_own() {
    let tiles = (0..4).map(|id| {
        format!(
            r#"<tile id="{id}" x="1" y="1" width="16" height="16"><image source="../art/land.png"/></tile>"#
        )
    });
    let map = changed(r#"source="../art/land.tsx"/>"#, &format!(">{}</tileset>", tiles.collect::<String>()));
    assert!(map.unwrap().tiles.iter().all(|it| it.frames == [tile(0)]));
}

#[test]
fn what_cannot_work_is_refused_with_a_reason() {
    let cases = [
        ("orthogonal", "isometric", "the map is isometric, but must be orthogonal"),
        (r#"infinite="0""#, r#"infinite="1""#, "the map is infinite"),
        (r#"tilewidth="16""#, r#"tilewidth="32""#, "the map has tiles of 32 by 16"),
        (r#""16" spacing"#, r#""8" spacing"#, "the tileset `land` has tiles of 16 by 8"),
        (r#"width="3""#, r#"width="129""#, "the map is 129 by 2 tiles, but a side may be 1 to 128"),
        ("1,1,2,2,1,1", "1,1", "the layer `Ground` is damaged: it does not hold 6 tiles"),
        ("1,1,2,2,1,1", "1,1,2,2,1,5", "the tileset `land` has no tile 4"),
        (GROUND, &packed_ground("zstd"), "it is packed with zstd"),
        (r#"name="Upper""#, r#"offsetx="3""#, "the layer `Things` has an offset"),
        (r#"x="15""#, r#"x="48""#, "the object `door` lies outside the map"),
        (
            r#""Solid" type="bool" value="true""#,
            r#""Solid" value="very""#,
            "`Solid` of tile 1 in the tileset",
        ),
        ("land.png", "../../land.png", "`../land.png` cannot be used: it is not there"),
        ("land.png", "land.tsj", "`art/land.tsj` cannot be used: it is not a PNG file"),
        ("</group>", "</layer>", "its XML is damaged in line 15"),
        ("<point/>", &"<a>".repeat(100_000), "its XML is damaged in line 21: it is nested too deeply"),
    ];
    for (from, to, expected) in cases {
        let fault = changed(from, to).unwrap_err().to_string();
        assert!(fault.starts_with(expected), "{fault}");
    }
}

#[test]
fn what_the_tiled_crate_would_trust_does_no_harm() {
    assert_eq!(changed(r#"columns="2""#, r#"columns="2" tilecount="4294967295""#), Ok(sample()));
    assert_eq!(changed(r#"name="chest""#, r#"name="chest" template="chest.tx""#), Ok(sample()));
    let stray = changed(r#"firstgid="1""#, r#"firstgid="2""#);
    assert_eq!(stray.unwrap_err().to_string(), "tile 1 is in no tileset");
    let damaged = changed(r#"margin="1""#, r#"margin="wide""#).unwrap_err().to_string();
    assert!(damaged.starts_with("`art/land.tsx` cannot be used"), "{damaged}");
    let exact = changed("0.1", "0.123456789012").unwrap();
    assert_eq!(exact.properties["Fight"], json!({ "Rate": 0.123456789012 }));
}

#[test]
fn a_small_map_cannot_ask_for_much_memory() {
    let refuses = |outcome: Result<Map, Fault>, expected: &str| {
        let fault = outcome.unwrap_err().to_string();
        assert!(fault.ends_with(expected), "{fault}");
    };
    let events = r#"<objectgroup name="Events">"#;
    let crowded = |more| changed(events, &(events.to_owned() + &"<object/>".repeat(more)));
    assert!(crowded(1019).is_ok());
    refuses(crowded(1020), "the map has 1025 objects, and the limit is 1024");
    refuses(changed("key", &"k".repeat(1 << 16)), "one object has more than 64 KB of properties");
    refuses(changed("Bridge", &"b".repeat(1 << 16)), "one tile has more than 64 KB of properties");

    // Each spelling of a path, and each transparent colour, is read anew.
    let with = |name, bytes, tilesets: String, layer: &str| {
        let map = TMX.replace(" <layer name=\"Ground\"", &format!("{tilesets}{layer}<layer name=\"Ground\""));
        read("maps/a.tmx", &[vec![("maps/a.tmx", map.into()), (name, bytes)], files()].concat())
    };
    let spelt = (0..9).map(|n| format!(r#"<tileset firstgid="9" source="{n}/../long.tsx"/>"#));
    let long = TSX.to_owned() + &" ".repeat(4 << 20);
    refuses(with("maps/long.tsx", long.into(), spelt.collect(), ""), "files come to more than 32 MB");
    let keyed = (11..19).map(|n| {
        let image = format!(r#"<image source="wide.png" trans="0000{n}"/>"#);
        format!(r#"<tileset firstgid="{n}" tilewidth="16" tileheight="16">{image}</tileset>"#)
    });
    let layers = r#"<layer><data encoding="csv">11,12,13,14,15,16</data></layer>
        <layer><data encoding="csv">17,18,0,0,0,0</data></layer>"#;
    let wide = png_of(&drawn(2048, 2048, &["5"]));
    refuses(with("maps/wide.png", wide, keyed.collect(), layers), "more than 32 million pixels");
}
