//! Child processes: a bounded number at once, each logged, timed and in a group of its own.

use std::collections::{BTreeMap, BTreeSet};
use std::ffi::{OsStr, OsString};
use std::fs::{self, File};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use wait_timeout::ChildExt;

use crate::files::{self, EXCERPT_LINES};
use crate::project::{Project, WORK};

const HEARTBEAT: Duration = Duration::from_secs(60);

static GROUPS: Mutex<BTreeSet<Pid>> = Mutex::new(BTreeSet::new());

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Children are outside the terminal's process group, so Ctrl-C reaches them only through us.
pub fn stop_children_on_signal() -> Result<()> {
    Ok(ctrlc::set_handler(|| {
        let groups = locked(&GROUPS);
        groups.iter().copied().for_each(kill);
        std::process::exit(130);
    })?)
}

fn kill(group: Pid) {
    // This fails only if the group has ended already.
    let _ = killpg(group, Signal::SIGKILL);
}

/// How much of the machine a process takes.
#[derive(Clone, Copy)]
pub enum Share {
    OneCore,
    /// For a process that is parallel itself. No other runs beside it.
    AllCores,
}

/// A process ended with an error or ran out of time, and so gave no verdict.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Broke(pub String);

pub struct Finished {
    /// `None` after a time-out.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
    pub elapsed: Duration,
    label: String,
}

impl Finished {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// How the process ended, and where its whole output is.
    pub fn ending(&self) -> String {
        let how = match self.status {
            Some(status) => format!("ended with {status}"),
            None => format!("timed out after {} s", self.elapsed.as_secs()),
        };
        format!("{} {how} (see {}.*)", self.label, log_name(&self.label))
    }

    /// The process itself if it succeeded, else an error with the end of its output.
    pub fn checked(self) -> Result<Self> {
        if self.succeeded() {
            return Ok(self);
        }
        let lines: Vec<_> = self.stdout.lines().chain(self.stderr.lines()).collect();
        let end = &lines[lines.len().saturating_sub(EXCERPT_LINES)..];
        bail!(Broke(format!("{}\n{}", self.ending(), end.join("\n"))))
    }
}

fn log_name(label: &str) -> String {
    let name = label.replace(|c: char| !c.is_ascii_alphanumeric(), "-");
    format!("{WORK}/logs/{name}")
}

pub struct Runner<'a> {
    pub project: &'a Project,
    environment: BTreeMap<&'static str, OsString>,
    idle_cores: Mutex<usize>,
    freed: Condvar,
}

impl<'a> Runner<'a> {
    pub fn new(project: &'a Project) -> Self {
        Self {
            project,
            environment: project.environment.clone(),
            idle_cores: Mutex::new(project.jobs.get()),
            freed: Condvar::new(),
        }
    }

    /// The directories in which programs are looked up.
    pub fn path(&self) -> Vec<PathBuf> {
        let path = self.environment.get("PATH").cloned();
        let path = path.or_else(|| std::env::var_os("PATH"));
        std::env::split_paths(&path.unwrap_or_default()).collect()
    }

    pub fn find(&self, program: &str) -> Option<PathBuf> {
        let mut candidates = self.path().into_iter().map(|dir| dir.join(program));
        candidates.find(|candidate| candidate.is_file())
    }

    pub fn prepend_to_path(&mut self, directory: &Path) -> Result<()> {
        let path = [directory.to_owned()].into_iter().chain(self.path());
        self.environment.insert("PATH", std::env::join_paths(path)?);
        Ok(())
    }

    /// A command that starts in the project's root.
    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(&self.project.root);
        command.envs(&self.environment).stdin(Stdio::null());
        command
    }

    /// A bash script that stops at its first error.
    pub fn shell(&self, script: &str) -> Command {
        let mut command = self.command("bash");
        command.args(["-euo", "pipefail", "-c", script]);
        command
    }

    /// Runs a process that the user need not hear about, and returns all that it printed.
    pub fn ask(&self, label: &str, command: &mut Command) -> Result<String> {
        let answer = self.execute(label, command, HEARTBEAT)?;
        if !answer.succeeded() {
            let last = answer
                .stdout
                .lines()
                .chain(answer.stderr.lines())
                .next_back();
            bail!(
                "{}: {}",
                answer.ending(),
                last.unwrap_or("it printed nothing")
            );
        }
        Ok(answer.stdout + &answer.stderr)
    }

    /// Waits for free cores, then runs the command until it ends or `timeout` has passed.
    pub fn run(
        &self,
        label: &str,
        command: &mut Command,
        share: Share,
        timeout: Duration,
    ) -> Result<Finished> {
        let cores = match share {
            Share::OneCore => 1,
            Share::AllCores => self.project.jobs.get(),
        };
        let busy = |idle: &mut usize| *idle < cores;
        let idle = self.freed.wait_while(locked(&self.idle_cores), busy);
        let mut idle = idle.unwrap_or_else(PoisonError::into_inner);
        *idle -= cores;
        drop(idle);

        self.project.say(format_args!("        running {label}"));
        let finished = self.execute(label, command, timeout);
        *locked(&self.idle_cores) += cores;
        self.freed.notify_all();
        finished
    }

    fn execute(&self, label: &str, command: &mut Command, timeout: Duration) -> Result<Finished> {
        let log = self.project.root.join(log_name(label));
        let (out, err) = (log.with_extension("out"), log.with_extension("err"));
        files::create_parent(&log)?;
        command.stdout(File::create(&out)?);
        command.stderr(File::create(&err)?).process_group(0);

        let start = Instant::now();
        let mut groups = locked(&GROUPS);
        let spawned = command.spawn();
        let program = command.get_program().display();
        let mut child = spawned.with_context(|| format!("cannot run {program}"))?;
        let group = Pid::from_raw(child.id().try_into()?);
        groups.insert(group);
        drop(groups);

        let status = self.wait(label, &mut child, start, timeout);
        kill(group);
        locked(&GROUPS).remove(&group);
        child.wait()?;

        let text = |path| fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Ok(Finished {
            status: status?,
            stdout: text(out)?,
            stderr: text(err)?,
            elapsed: start.elapsed(),
            label: label.to_owned(),
        })
    }

    fn wait(
        &self,
        label: &str,
        child: &mut Child,
        start: Instant,
        timeout: Duration,
    ) -> Result<Option<ExitStatus>> {
        loop {
            let left = timeout.saturating_sub(start.elapsed());
            let status = child.wait_timeout(left.min(HEARTBEAT))?;
            if status.is_some() || left <= HEARTBEAT {
                return Ok(status);
            }
            let seconds = start.elapsed().as_secs();
            let line = format_args!("        still running {label} ({seconds} s)");
            self.project.say(line);
        }
    }
}
