//! Any text gives a scenario or an error.
#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Err(error) = hordekeep::Scenario::parse("fuzz.toml", text) {
        assert!(error.to_string().contains("fuzz.toml"), "{error}");
    }
});
