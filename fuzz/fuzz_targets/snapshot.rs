//! Any body, behind a header that vouches for it, gives an error or a simulation that can run.
#![no_main]

use hordekeep::{Execution, Simulation};

/// Bytes before the header's length and checksum, and in the whole header.
const START: usize = 14;
const HEADER: usize = 26;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(body) = bytes.get(HEADER..) else {
        return;
    };
    let (length, checksum) = (body.len() as u64, crc32fast::hash(body));
    let sealed = [
        &bytes[..START],
        &length.to_le_bytes(),
        &checksum.to_le_bytes(),
        body,
    ]
    .concat();
    if let Ok(mut simulation) = Simulation::from_snapshot(&sealed, Execution::default()) {
        for _ in 0..10 {
            _ = simulation.step();
        }
    }
});
