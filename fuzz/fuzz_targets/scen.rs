//! Any bytes give queries that lie on their map, or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    for query in hordekeep::internals::scen_from_bytes(bytes).unwrap_or_default() {
        for [x, y] in [query.start, query.goal] {
            assert!((x as usize) < query.map_width && (y as usize) < query.map_height);
        }
        assert!(query.optimal_length.is_finite());
    }
});
