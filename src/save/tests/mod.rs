mod hash;
mod upgrade;

/// A world that has something in nearly every field.
const SAMPLE: &[u8] = include_bytes!("../../../tests/samples/skirmish-v1.snap");
