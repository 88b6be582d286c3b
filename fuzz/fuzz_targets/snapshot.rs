//! Any body, behind a header that vouches for it, gives an error or a world that can run, and
//! that is saved as itself.
#![no_main]

use hordekeep::{Execution, Simulation, World};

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
    let Ok(mut world) = World::from_snapshot(&sealed, Execution::default()) else {
        return;
    };
    let saved = world.to_snapshot();
    let again = World::from_snapshot(&saved, Execution::default()).expect("it has just been saved");
    assert!(again.to_snapshot() == saved && again.hash() == world.hash());
    match Simulation::from_snapshot(&sealed, Execution::default()) {
        Ok(mut simulation) => (0..10).for_each(|_| _ = simulation.step()),
        Err(_) => (0..10).for_each(|_| world.step()),
    }
});
