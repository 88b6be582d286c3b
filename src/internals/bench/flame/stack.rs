//! Turns a sampled stack into the few, short frames that a graph shows.

use std::path::{Path, PathBuf};

use pprof::{Frames, Symbol};

use crate::Phase;

/// Where samples go that are in a tick and in no phase.
pub const BETWEEN_PHASES: &str = "(between phases)";
pub const WAITING: &str = "(workers looking for work)";
/// Modules that only wrap instructions, hand work on or time it. Their time is their caller's.
const PLUMBING: [&str; 3] = ["simd", "workers", "bench"];
const CRATE: &str = "hordekeep";

/// A function on a sampled stack.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The path of its module without the crate's name, or `None` in another crate.
    module: Option<Vec<String>>,
    /// `None` for a closure.
    function: Option<String>,
    /// Within the package.
    file: Option<PathBuf>,
    /// As the debug information has it, with any generic arguments.
    symbol: String,
    inlined: bool,
}

/// A box of a graph.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Frame {
    pub name: String,
    pub file: Option<PathBuf>,
}

impl Call {
    /// Outermost first.
    pub fn all_of(stack: &Frames) -> Vec<Self> {
        let call = |(depth, symbol): (usize, &Symbol)| {
            Self::new(symbol.name(), symbol.filename.as_deref(), depth > 0)
        };
        let real_frames = stack.frames.iter().rev();
        let symbols = real_frames.flat_map(|symbols| symbols.iter().rev().enumerate());
        symbols.map(call).collect()
    }

    /// Line tables hold only a function's last name, so its module is told from its file.
    pub fn new(symbol: String, file: Option<&Path>, inlined: bool) -> Self {
        let mut path = path_of(&symbol);
        let function = path.pop().filter(|name| !name.starts_with('{'));
        let file = file.and_then(|file| file.strip_prefix(env!("CARGO_MANIFEST_DIR")).ok());
        let file = file.filter(|file| file.starts_with("src") || file.starts_with("benches"));
        let module = file.map(module_of).or_else(|| {
            let modules = path.iter().skip(1).take_while(|part| is_lower_case(part));
            (path.first()? == CRATE).then(|| modules.cloned().collect())
        });
        Self {
            module,
            function,
            file: file.map(PathBuf::from),
            symbol,
            inlined,
        }
    }

    pub fn is(&self, function: &str) -> bool {
        self.function.as_deref() == Some(function)
    }

    /// Whether this is the `step` of a world or of a simulation.
    fn is_step(&self) -> bool {
        let mut module = self.module.iter().flatten();
        self.is("step") && module.any(|part| part == "world" || part == "scenario")
    }

    fn shown_module(&self) -> Option<&[String]> {
        let is_plumbing = |part: &String| PLUMBING.contains(&part.as_str());
        (self.module.as_deref()).filter(|module| !module.iter().any(is_plumbing))
    }

    /// The reference engine's phases, and the script, are functions and not modules.
    fn phase(&self) -> Option<&'static str> {
        let names = self.shown_module()?.iter().chain(&self.function);
        first_phase(names.map(String::as_str))
    }

    /// A phase that ends in a tail call leaves its name only in the type of a closure.
    fn phase_of_closure(&self) -> Option<&'static str> {
        let mut types = self.symbol.split([',', '<']);
        let closure = types.find(|name| name.contains("{closure"))?;
        first_phase(closure.split("::"))
    }

    fn frame(&self, phase: &str) -> Option<Frame> {
        let module = self.shown_module()?.last().map_or("", String::as_str);
        Some(Frame {
            name: short_name(phase, module, self.function.as_deref()?),
            file: self.file.clone(),
        })
    }
}

/// The frames of a tick's stack: its phase, and then the calls within that. The phase is that of
/// the outermost call whose module or name is a phase's.
pub fn by_phase(calls: &[Call]) -> Vec<Frame> {
    let outermost = |phase_of: fn(&Call) -> Option<&'static str>| {
        let mut calls = calls.iter().enumerate();
        calls.find_map(|(depth, call)| Some((depth, phase_of(call)?)))
    };
    let phase = outermost(Call::phase).or_else(|| outermost(Call::phase_of_closure));
    let (depth, phase) = phase.unwrap_or_else(|| match calls.iter().rposition(Call::is_step) {
        Some(step) => (step + 1, BETWEEN_PHASES),
        None if calls.iter().any(|call| call.shown_module().is_some()) => (0, BETWEEN_PHASES),
        None => (0, WAITING),
    });
    let root = Frame {
        name: phase.into(),
        file: None,
    };
    extended(vec![root], &calls[depth..], phase)
}

/// The frames of a kernel's stack, which has no phase.
pub fn by_function(calls: &[Call]) -> Vec<Frame> {
    extended(Vec::new(), calls, "")
}

fn extended(mut frames: Vec<Frame>, calls: &[Call], phase: &str) -> Vec<Frame> {
    let ours = calls.iter().filter_map(|call| call.frame(phase));
    for frame in ours.chain(foreign_leaf(calls)) {
        if frames.iter().all(|caller| caller.name != frame.name) {
            frames.push(frame);
        }
    }
    frames
}

/// The real function that was running, if it is another crate's or the system's.
fn foreign_leaf(calls: &[Call]) -> Option<Frame> {
    let leaf = &calls[calls.iter().rposition(|call| !call.inlined)?..];
    let is_foreign = leaf.iter().all(|call| call.module.is_none());
    let name = leaf[0].function.clone().filter(|_| is_foreign)?;
    Some(Frame { name, file: None })
}

/// `module::function`, less whatever would be said twice.
pub fn short_name(phase: &str, module: &str, function: &str) -> String {
    match function.trim_end_matches("_in_lanes") {
        "run" if module == phase => phase.into(),
        function if [phase, function, ""].contains(&module) || function == phase => function.into(),
        function => format!("{module}::{function}"),
    }
}

/// How a table names a function.
pub fn in_phase(phase: &str, function: &str) -> String {
    match phase == function {
        true => phase.into(),
        false => format!("{phase} > {function}"),
    }
}

fn first_phase<'a>(mut names: impl Iterator<Item = &'a str>) -> Option<&'static str> {
    let phases = || Phase::ALL.iter().map(|it| it.name()).chain(["script"]);
    names.find_map(|name| phases().find(|phase| *phase == name))
}

fn module_of(file: &Path) -> Vec<String> {
    let module = file.with_extension("");
    let parts = module.iter().skip(1).filter(|part| *part != "mod");
    parts.map(|part| part.to_string_lossy().into()).collect()
}

/// The parts of a name without its generic arguments. `<a::B as C>::d` gives `a`, `B` and `d`.
fn path_of(symbol: &str) -> Vec<String> {
    let symbol = symbol.replace("->", "");
    let mut depth = 0;
    let outside = symbol.chars().filter(|&c| {
        depth += i32::from(c == '<') - i32::from(c == '>');
        depth == 0 && c != '>'
    });
    let outside: String = outside.collect();
    let own_type = (symbol.strip_prefix('<')).and_then(|rest| rest.split([' ', '<', '>']).next());
    let parts = own_type
        .unwrap_or("")
        .split("::")
        .chain(outside.split("::"));
    let parts = parts.filter(|part| !part.is_empty());
    parts.map(String::from).collect()
}

fn is_lower_case(name: &str) -> bool {
    name.starts_with(char::is_lowercase)
}
