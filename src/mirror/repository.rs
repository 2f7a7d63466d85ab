//! A shallow copy of a repository, made by the user's own `git`.

use std::io::Read;
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use serde::{Deserialize, Serialize};
use url::Url;

use crate::config::Settings;
use crate::context::{Context, POLL_INTERVAL};
use crate::error::{Error, ErrorKind, Result};
use crate::system::disk::remove_if_present;

const GIT: &str = "git";
/// Git's list of the files that are checked out. It holds their names and none of their text.
const INDEX: &str = "index";
/// These variables are set when a git hook runs kb, and would point git at that hook's repository.
const INHERITED: [&str; 4] = ["GIT_INDEX_FILE", "GIT_OBJECT_DIRECTORY", "GIT_COMMON_DIR", "GIT_NAMESPACE"];

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Repository {
    /// The address as it is passed to git.
    pub typed: String,
    pub url: Url,
    pub branch: Option<String>,
    pub folder: String,
}

impl Repository {
    /// Parses a URL, or git's short form `git@host:path`. Returns `None` for a local path.
    pub fn address(typed: &str) -> Option<Result<Url>> {
        let short = typed.split_once(':').filter(|(login, _)| login.contains('@') && !login.contains('/'));
        let written = match short {
            _ if Path::new(typed).exists() || typed.starts_with('-') => return None,
            _ if typed.contains("://") => typed.to_owned(),
            short => short.map(|(login, path)| format!("ssh://{login}/{}", path.trim_start_matches('/')))?,
        };
        Some(Url::parse(&written).map_err(|error| Error::invalid(format!("that is not an address ({error})"))))
    }

    pub fn name(&self) -> String {
        let path = self.url.path().trim_end_matches('/').trim_end_matches(".git").trim_end_matches('/');
        format!("{}{path}", self.url.host_str().unwrap_or_default())
    }

    pub fn label(&self) -> String {
        let (name, branch) = (self.name(), self.branch.as_ref().map(|it| format!("@{}", it.replace('/', "-"))));
        let name = if self.url.has_host() { &name } else { name.rsplit('/').next().unwrap_or_default() };
        format!("{name}{}/{}", branch.unwrap_or_default(), self.folder).trim_end_matches('/').to_owned()
    }

    /// Fetches the repository and returns its commit. `held` is the commit of the last fetch.
    pub fn fetch(&self, settings: &Settings, context: &Context, home: &Path, held: Option<&str>) -> Result<String> {
        let context = context.within(Duration::from_secs(settings.sites.timeout_seconds));
        // Git LFS asks the remote called origin for its files.
        let origin = format!("remote.origin.url={}", self.typed);
        let git = |arguments: &[&str]| run(&context, home, &[&["-c", &origin], arguments].concat());
        // A kill may have left these. The mirror's own lock ensures that no other git is running.
        for lock in ["index.lock", "shallow.lock", "HEAD.lock", "config.lock"] {
            let _ = std::fs::remove_file(home.join(GIT).join(lock));
        }
        let was_purged = home.join(GIT).join(INDEX).exists() && !home.join(GIT).join("objects").exists();
        let name = self.branch.as_deref().unwrap_or("HEAD");
        let list = || git(&["ls-remote", "--", &self.typed, name, &format!("{name}^{{}}")]);
        let listed = (was_purged || !home.join(GIT).join("HEAD").exists()).then(list).transpose()?;
        // A repository takes only objects that are named by its own kind of hash.
        let hash =
            listed.as_ref().and_then(|it| it.find('\t')).map(|digits| if digits == 64 { "sha256" } else { "sha1" });
        let format = hash.map(|hash| format!("--object-format={hash}"));
        git(&["init", "--quiet", "--template="].into_iter().chain(format.as_deref()).collect::<Vec<_>>())?;
        // With no objects, a fetch downloads the whole commit, so it is worth asking first.
        if let Some(held) = held.filter(|_| was_purged)
            && commit_of(name, listed.as_deref().unwrap_or_default()) == Some(held)
        {
            return Ok(held.to_owned());
        }
        git(&["fetch", "--quiet", "--depth=1", "--no-tags", "--", &self.typed, name])?;
        if git(&["cat-file", "-t", &format!("FETCH_HEAD:{}", self.folder)]).ok().as_deref() != Some("tree") {
            return Err(Error::not_found(format!("the repository has no folder {}", self.folder)));
        }
        git(&["checkout", "--quiet", "--force", "--detach", "FETCH_HEAD"])?;
        git(&["clean", "--quiet", "--force", "-d", "-x"])?;
        git(&["rev-parse", "HEAD"])
    }
}

/// Any object may hold an old version of a removed file, or be a delta of one, so they all go. The index stays, which
/// keeps the next checkout from writing every file again.
pub fn drop_objects(home: &Path) -> Result<()> {
    let entries = home.join(GIT).read_dir().into_iter().flatten().flatten();
    entries.filter(|entry| entry.file_name() != INDEX).try_for_each(|entry| remove_if_present(&entry.path()))
}

/// Has the next fetch write every file, even if the commit is the same.
pub fn forget_checkout(home: &Path) -> Result<()> {
    remove_if_present(&home.join(GIT))
}

/// The commit that git would fetch for `name`, among the lines of `git ls-remote`.
fn commit_of<'a>(name: &str, listed: &'a str) -> Option<&'a str> {
    let find = |wanted: &str| listed.lines().find_map(|line| line.strip_suffix(wanted)?.strip_suffix('\t'));
    ["", "refs/tags/", "refs/heads/"]
        .iter()
        .find_map(|kind| find(&format!("{kind}{name}^{{}}")).or_else(|| find(&format!("{kind}{name}"))))
}

fn run(context: &Context, home: &Path, arguments: &[&str]) -> Result<String> {
    let unusable = |error| Error::unavailable(format!("cannot run git ({error}); install it"));
    let stderr = tempfile::tempfile_in(home).map_err(|error| Error::io("write in", home, error))?;
    let mut command = Command::new("git");
    // A link in a repository could lead anywhere on this machine, and no hook was asked to run.
    let no_hooks = format!("core.hooksPath={}", home.join("no-hooks").display());
    for setting in ["core.symlinks=false", &no_hooks, "core.fsmonitor=false", "gc.autoDetach=false"] {
        command.args(["-c", setting]);
    }
    for name in INHERITED {
        command.env_remove(name);
    }
    command
        .env("GIT_DIR", home.join(GIT))
        .env("GIT_WORK_TREE", home.join(super::FILES))
        .env("GIT_TERMINAL_PROMPT", "0");
    command.args(arguments).current_dir(home.join(super::FILES)).stdin(Stdio::null()).stdout(Stdio::piped());
    let mut child = command.stderr(stderr.try_clone().map_err(unusable)?).spawn().map_err(unusable)?;
    while child.try_wait().map_err(unusable)?.is_none() {
        if let Err(error) = context.check() {
            let _ = child.kill().and_then(|()| child.wait());
            let is_late = error.kind == ErrorKind::Timeout;
            return Err(if is_late { Error::unavailable("git took longer than sites.timeout_seconds") } else { error });
        }
        std::thread::sleep(POLL_INTERVAL / 5);
    }
    let output = child.wait_with_output().map_err(unusable)?;
    if output.status.success() {
        return Ok(String::from_utf8_lossy(&output.stdout).trim().to_owned());
    }
    let (mut stderr, mut text) = (stderr, String::new());
    let _ = std::io::Seek::rewind(&mut stderr).and_then(|()| stderr.take(2000).read_to_string(&mut text));
    let first = text.lines().find(|line| !line.trim().is_empty()).unwrap_or("it gave no reason");
    Err(Error::unavailable(format!(
        "git failed ({first}); check that `git ls-remote` reaches it without asking for a password"
    )))
}
