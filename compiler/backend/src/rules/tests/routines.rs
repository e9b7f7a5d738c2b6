//! Typical routines of a game. Each file in `routines/` holds one as rules, the same in C, and the least that
//! Oscar64 1.32.273 took for that C on the states of `Bench::mean_cycles`.

use std::fs;
use std::path::Path;

use super::bench::Bench;

#[test]
fn typical_routines_take_fewer_cycles_and_bytes_than_oscar64s() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src/rules/tests/routines");
    let paths = Vec::from_iter(fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!paths.is_empty());
    for path in paths {
        let file = fs::read_to_string(&path).unwrap().replace("\r\n", "\n");
        let [rules, _, peer] = Vec::from_iter(file.split("---\n"))[..] else { panic!("{}", path.display()) };
        let peer = Vec::from_iter(peer.split_whitespace().filter_map(|word| word.parse::<f64>().ok()));
        assert!(Bench::new(rules).compare(0, 200) > 0, "{}", path.display());
        let bench = Bench::alone(rules);
        let (cycles, bytes) = (bench.mean_cycles("routine"), bench.image.prg().len() - 2);
        let figures = format!("{}: {cycles:.1} cycles, {bytes} bytes", path.file_stem().unwrap().display());
        println!("{figures}");
        assert!(cycles < peer[0] && (bytes as f64) < peer[1], "{figures}\n{}", bench.rules.text());
    }
}
