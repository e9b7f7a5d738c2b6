//! Packs a chart into chunks that each fit any part, as `chunk_unpack` reads them.
//!
//! A code below 128 is followed by that many bytes. One above repeats earlier bytes, from as far back as the next
//! byte says, which reaches the row above on the widest map. 0 ends the chunk.

const CHUNK_BYTES: usize = 1000;
const REPEAT: usize = 128;
const LONGEST_RUN: usize = REPEAT - 1;
const SHORTEST_REPEAT: usize = 3;
const FARTHEST: usize = 255;

/// The length and the distance of the longest repeat that starts here.
fn longest_repeat(bytes: &[u8], start: usize) -> (usize, usize) {
    let length = |distance: usize| {
        (start..bytes.len()).take(LONGEST_RUN).take_while(|at| bytes[*at] == bytes[at - distance]).count()
    };
    (1..=start.min(FARTHEST)).map(|distance| (length(distance), distance)).max().unwrap_or_default()
}

pub fn packed(bytes: &[u8]) -> Vec<Vec<u8>> {
    let mut codes: Vec<Vec<u8>> = Vec::new();
    let mut start = 0;
    while start < bytes.len() {
        let (length, distance) = longest_repeat(bytes, start);
        match codes.last_mut() {
            _ if length >= SHORTEST_REPEAT => codes.push(vec![(REPEAT + length) as u8, distance as u8]),
            Some(run) if usize::from(run[0]) < LONGEST_RUN => {
                run[0] += 1;
                run.push(bytes[start]);
            }
            _ => codes.push(vec![1, bytes[start]]),
        }
        start += if length >= SHORTEST_REPEAT { length } else { 1 };
    }
    let mut chunks: Vec<Vec<u8>> = Vec::new();
    for code in codes {
        match chunks.last_mut() {
            Some(chunk) if chunk.len() + code.len() < CHUNK_BYTES => chunk.extend(code),
            _ => chunks.push(code),
        }
    }
    chunks.iter_mut().for_each(|chunk| chunk.push(0));
    chunks
}
