//! A side's process as `versus` sees it. It may die, hang, or not be hordekeep at all.

use std::io::{self, BufRead, BufReader, Read};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdin, ChildStdout, Command, Stdio};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant, SystemTime};

use anyhow::{Context, Error, Result, anyhow, bail, ensure};
use serde::de::DeserializeOwned;

use super::protocol::{self, Greeting, Request, SUBCOMMAND, Saved, SetUp, VERSION};
use crate::interrupt::{self, POLL};
use crate::{limits, output};

/// A side greets before it does any work, and a longer silence later is worth a word.
const PROMPTLY: Duration = Duration::from_secs(10);
/// How long a side that has closed its output gets to finish its last words.
const GRACE: Duration = Duration::from_secs(1);
const LINE_BYTES: u64 = 1 << 20;
const COMPLAINT_BYTES: u64 = 4_096;

pub type Snapshot = Arc<Vec<u8>>;

/// A line, and the bytes that it announced.
type Answer = (Vec<u8>, Vec<u8>);

/// A side as the user gives it: a build, and options of its own.
pub struct Contender {
    /// `a` or `b`.
    pub name: &'static str,
    /// As it was typed.
    pub text: String,
    program: PathBuf,
    built: Option<SystemTime>,
    set_up: SetUp,
    timeout: Duration,
}

impl Contender {
    pub fn new(
        name: &'static str,
        text: &str,
        shared: &[String],
        timeout: Duration,
    ) -> Result<Self> {
        // A path alone needs no quoting, whatever spaces and backslashes it has.
        let mut own = match Path::new(text).is_file() {
            true => vec![text.to_owned()],
            false => shlex::split(text)
                .with_context(|| format!("--{name} {text}: a quote is not closed"))?,
        };
        let program = match own.first() {
            // A file in this folder wins over a program of the same name on the `PATH`.
            Some(word) if Path::new(word).is_file() => Path::new(".").join(own.remove(0)),
            Some(word) if !word.starts_with('-') => own.remove(0).into(),
            _ => std::env::current_exe().context("cannot find this program's own file")?,
        };
        let (text, built, shared) = (text.trim().into(), modified(&program), shared.into());
        let set_up = SetUp {
            shared,
            own,
            bytes: 0,
        };
        Ok(Self {
            name,
            text,
            program,
            built,
            set_up,
            timeout,
        })
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

/// Dropping it ends the process.
pub struct Process<'a> {
    contender: &'a Contender,
    child: Child,
    requests: Sender<(Request, Snapshot)>,
    answers: Receiver<Answer>,
    complaint: Receiver<String>,
}

impl<'a> Process<'a> {
    /// Starts a side, and asks it to set up from its snapshot or, if that is empty, from the scenario.
    pub fn start(contender: &'a Contender, snapshot: &Snapshot) -> Result<Self> {
        let Contender { name, program, .. } = contender;
        let label = || format!("side {name}: {}", program.display());
        ensure!(
            modified(program) == contender.built,
            "{} changed during the comparison; compare a copy of it",
            label()
        );
        let mut child = Command::new(program)
            .arg(SUBCOMMAND)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .map_err(|error| {
                let advice =
                    "a side is options, led by the path of a build of hordekeep if need be";
                anyhow!("{} cannot be started ({error}); {advice}", label())
            })?;
        let pipes = (child.stdin.take(), child.stdout.take(), child.stderr.take());
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            unreachable!("all three were piped");
        };
        // Pipes have no timeouts, so threads wait on them.
        let (requests, inbox) = mpsc::channel();
        let (outbox, answers) = mpsc::channel();
        let (complain, complaint) = mpsc::channel();
        thread::spawn(move || relay(&inbox, stdin, stdout, &outbox));
        thread::spawn(move || complain.send(first_words(stderr)));
        let mut process = Self {
            contender,
            child,
            requests,
            answers,
            complaint,
        };
        process.expect_greeting(&label())?;
        let mut set_up = contender.set_up.clone();
        set_up.bytes = snapshot.len() as u64;
        process.send(Request::SetUp(set_up), snapshot.clone());
        Ok(process)
    }

    fn expect_greeting(&mut self, label: &str) -> Result<()> {
        let stranger = |sign: &str| anyhow!("{label} is not a build of hordekeep: {sign}");
        let line = match self.wait(self.contender.timeout.min(PROMPTLY))? {
            Ok((line, _)) => line,
            Err(RecvTimeoutError::Timeout) => return Err(stranger("it does not answer")),
            Err(RecvTimeoutError::Disconnected) => {
                let words = self.last_words()?;
                ensure!(
                    !words.contains("unrecognized subcommand"),
                    "{label} is too old to take turns, as it has no `versus`, or is not hordekeep; \
                     for an old build, save `run --repeat 5 --json` from each side, and use `compare`"
                );
                return Err(stranger(&words));
            }
        };
        let greeting: Greeting =
            serde_json::from_slice(&line).map_err(|_| stranger("it prints something else"))?;
        ensure!(
            greeting.hordekeep_protocols.contains(&VERSION),
            "{label} is too new for this build to drive; run `versus` from that one"
        );
        Ok(())
    }

    /// Sends a request without waiting, so that both sides can work at once.
    pub fn send(&self, request: Request, snapshot: Snapshot) {
        // If the side has gone, the wait for its answer says so.
        let _ = self.requests.send((request, snapshot));
    }

    /// The answer to the last request, and the bytes that it announced.
    pub fn receive<T: DeserializeOwned>(&mut self) -> Result<(T, Vec<u8>)> {
        let Contender { name, timeout, .. } = *self.contender;
        let seconds = timeout.as_secs_f64();
        let mut answer = self.wait(timeout.min(PROMPTLY))?;
        if answer == Err(RecvTimeoutError::Timeout) && timeout > PROMPTLY {
            let note = format!("side {name} is slow to answer; waiting for up to {seconds} s");
            output::tell("note", note);
            answer = self.wait(timeout - PROMPTLY)?;
        }
        match answer {
            Ok((line, bytes)) => {
                let answer = serde_json::from_slice(&line);
                Ok((answer.with_context(|| self.garbled())?, bytes))
            }
            Err(RecvTimeoutError::Timeout) => bail!(
                "side {name} has not answered for {seconds} s; if it is only slow, raise --timeout"
            ),
            Err(RecvTimeoutError::Disconnected) => bail!("side {name}: {}", self.last_words()?),
        }
    }

    pub fn garbled(&self) -> Error {
        let name = self.contender.name;
        anyhow!("side {name} gave an answer that makes no sense")
    }

    fn wait(&self, time: Duration) -> Result<Result<Answer, RecvTimeoutError>> {
        let start = Instant::now();
        loop {
            interrupt::check()?;
            match self.answers.recv_timeout(POLL) {
                Err(RecvTimeoutError::Timeout) if start.elapsed() < time => {}
                answer => return Ok(answer),
            }
        }
    }

    /// Why a side has stopped answering.
    fn last_words(&mut self) -> Result<String> {
        let words = self.complaint.recv_timeout(GRACE).unwrap_or_default();
        // A terminal's Ctrl-C reaches the sides too, and may end them before it is noticed here.
        thread::sleep(POLL);
        interrupt::check()?;
        let words = words.trim();
        Ok(
            match (words.strip_prefix("error: "), self.child.try_wait()?) {
                (Some(error), _) => error.into(),
                (None, Some(status)) => format!("it ended ({status})\n{words}").trim().into(),
                (None, None) => "it closed its output".into(),
            },
        )
    }
}

impl Drop for Process<'_> {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

/// Passes on the greeting, and then each request and its answer, until either end has gone.
fn relay(
    requests: &Receiver<(Request, Snapshot)>,
    mut stdin: ChildStdin,
    stdout: ChildStdout,
    answers: &Sender<Answer>,
) -> Option<()> {
    let mut stdout = BufReader::new(stdout);
    answers.send((read_line(&mut stdout)?, Vec::new())).ok()?;
    for (request, snapshot) in requests {
        protocol::send(&mut stdin, &request, &snapshot).ok()?;
        let (line, mut bytes) = (read_line(&mut stdout)?, Vec::new());
        if let (Request::Save, Ok(saved)) = (request, serde_json::from_slice::<Saved>(&line)) {
            let mut announced = (&mut stdout).take(saved.bytes.min(limits::SNAPSHOT_BYTES));
            let read = announced.read_to_end(&mut bytes).ok()?;
            (read as u64 == saved.bytes).then_some(())?;
        }
        answers.send((line, bytes)).ok()?;
    }
    None
}

fn read_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    input.take(LINE_BYTES).read_until(b'\n', &mut line).ok()?;
    Some(line).filter(|line| !line.is_empty())
}

/// Reads to the end, so that the writer never blocks.
fn first_words(mut input: impl Read) -> String {
    let mut words = Vec::new();
    let _ = (&mut input).take(COMPLAINT_BYTES).read_to_end(&mut words);
    let _ = io::copy(&mut input, &mut io::sink());
    String::from_utf8_lossy(&words).into()
}
