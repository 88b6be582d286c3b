//! `cargo run --package hordekeep-generate` writes the C header and the C# imports. Both are committed,
//! so that building the library needs neither generator. Given a folder, it writes them there.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use heck::ToUpperCamelCase;

fn main() -> Result<()> {
    let library = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
    let folder = std::env::args_os().nth(1).map(PathBuf::from);
    let folder = |own| folder.clone().unwrap_or(library.join(own));
    write_header(&library, &folder("include").join("hordekeep.h"))?;
    write_imports(&library, &folder("../csharp/Hordekeep").join("Native.g.cs"))
}

fn write_header(library: &Path, path: &Path) -> Result<()> {
    let config = cbindgen::Config::from_file(library.join("cbindgen.toml"));
    let builder = cbindgen::Builder::new().with_config(config.map_err(|error| anyhow!(error))?);
    (builder.with_src(library.join("src/lib.rs")).generate()?).write_to_file(path);
    Ok(())
}

fn write_imports(library: &Path, path: &Path) -> Result<()> {
    let sources = fs::read_dir(library.join("src"))?.map(|entry| Ok(entry?.path()));
    let mut sources = sources.collect::<Result<Vec<_>>>()?;
    sources.retain(|source| !source.ends_with("handles.rs"));
    sources.sort();
    let builder = csbindgen::Builder::default()
        .csharp_namespace("Hordekeep")
        .csharp_class_name("Native")
        .csharp_dll_name("hordekeep_c")
        .csharp_dll_name_if("UNITY_IOS && !UNITY_EDITOR", "__Internal")
        .csharp_type_rename(csharp_type);
    let builder = (sources.iter()).fold(builder, |all, source| all.input_extern_file(source));
    (builder.generate_csharp_file(path)).map_err(|error| anyhow!("{error}"))?;
    Ok(fs::write(path, tidy(&fs::read_to_string(path)?)?)?)
}

/// The types that hold or stand for pointers begin with `Native`, and the wrapper hides them.
fn csharp_type(name: String) -> String {
    match name.strip_prefix("hk_") {
        // UnityEngine has an `Event`.
        Some("event") => "MonsterEvent".into(),
        Some(hidden @ ("world" | "level" | "config" | "marker" | "columns")) => {
            format!("Native{}", hidden.to_upper_camel_case())
        }
        Some(plain) => plain.to_upper_camel_case(),
        None => name,
    }
}

/// Makes the plain types public, with fields named as C# names them. The functions lose their
/// documentation, which the header has.
fn tidy(code: &str) -> Result<String> {
    let (imports, types) = code.split_once("\n    }\n").context("no class")?;
    let imports = imports.lines().filter(|line| !line.contains("///"));
    let types = types.lines().map(|line| {
        let field = line.strip_suffix(';').and_then(|it| it.rsplit_once(' '));
        match field {
            Some((start, name)) => format!("{start} {};", name.to_upper_camel_case()),
            None if line.contains("struct Native") => line.into(),
            None => line.replace("    internal ", "    public "),
        }
    });
    let lines = imports.chain(["    }"]).map(String::from).chain(types);
    let mut lines = Vec::from_iter(lines.map(|line| format!("{}\n", line.trim_end())));
    lines.dedup_by(|line, previous| line == "\n" && previous == "\n");
    Ok(lines.concat())
}
