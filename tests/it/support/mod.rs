//! A scratch home for each test, and the real binary run inside it.

pub mod help;
pub mod published;
pub mod stand_in;

use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;

use serde_json::Value;

/// For what the tests download for themselves, which stays out of the developer's own model cache.
const KEPT_BETWEEN_RUNS: &str = env!("CARGO_TARGET_TMPDIR");

/// One user's machine: an empty home, data and config folder, and a working folder to put files in.
pub struct Kb {
    home: tempfile::TempDir,
    environment: Vec<(String, String)>,
}

pub struct Output {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

/// A background process that ends with the test.
pub struct Running(pub Child);

impl Drop for Running {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

impl Kb {
    pub fn new() -> Self {
        let home = tempfile::Builder::new().prefix("kb-test").tempdir().unwrap();
        std::fs::create_dir(home.path().join("work")).unwrap();
        Self { home, environment: Vec::new() }
    }

    /// A machine with no model and no way to get one. Quick, for tests that need no vectors.
    pub fn without_models() -> Self {
        let kb = Self::new();
        let cache = kb.home().join("no-models");
        kb.with("HF_HOME", cache.to_str().unwrap()).with("HF_HUB_OFFLINE", "1")
    }

    /// Some mirrors of the hub lack the OCR models, and then the script brings stand-ins.
    pub fn with_ocr_models() -> Self {
        static BROUGHT: LazyLock<Output> =
            LazyLock::new(|| Output::of(Command::new(project_path(".ci/ocr-models")).arg(KEPT_BETWEEN_RUNS)));
        assert_eq!(BROUGHT.code, 0, "cannot get the OCR models: {}", BROUGHT.stderr);
        Self::new().with("KB_EMBEDDING__OCR_DIR", BROUGHT.stdout.trim())
    }

    /// Sets an environment variable for every later command.
    pub fn with(mut self, name: &str, value: &str) -> Self {
        self.environment.push((name.to_owned(), value.to_owned()));
        self
    }

    pub fn home(&self) -> &Path {
        self.home.path()
    }

    pub fn data_dir(&self) -> PathBuf {
        self.home().join("data")
    }

    /// A path below the working folder.
    pub fn path(&self, relative: &str) -> PathBuf {
        self.home().join("work").join(relative)
    }

    /// Writes a file below the working folder, making its parents.
    pub fn write(&self, relative: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(relative);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    pub fn command<S: AsRef<OsStr>>(&self, args: &[S]) -> Command {
        // These would answer without the judge while they fetch it.
        static FETCHED: LazyLock<String> =
            LazyLock::new(|| Kb::new().with("KB_INGEST__OCR", "false").ok(&["models", "fetch"]));
        let is_lasting = args.first().is_some_and(|it| ["serve", "chat", "mcp"].map(OsStr::new).contains(&it.as_ref()));
        if is_lasting && self.environment.iter().all(|(name, _)| name != "HF_HOME") {
            LazyLock::force(&FETCHED);
        }
        self.program(env!("CARGO_BIN_EXE_kb"), args)
    }

    /// Any program, as this user would run it.
    pub fn program<S: AsRef<OsStr>>(&self, program: &str, args: &[S]) -> Command {
        let mut command = Command::new(program);
        for (name, _) in std::env::vars().filter(|(name, _)| name.starts_with("KB_") || name == "ORT_DYLIB_PATH") {
            command.env_remove(name);
        }
        command
            .args(args)
            .current_dir(self.path(""))
            .stdin(Stdio::null())
            .env("HOME", self.home())
            .env("XDG_CONFIG_HOME", self.home().join("config"))
            .env("XDG_CACHE_HOME", self.home().join("cache"))
            .env("KB_DATA_DIR", self.data_dir())
            .env("HF_HOME", model_cache())
            .env("KB_SEARCH__JUDGE_MODEL", "base")
            .env("TZ", "UTC")
            .envs(self.environment.iter().cloned());
        command
    }

    pub fn run(&self, args: &[&str]) -> Output {
        Output::of(&mut self.command(args))
    }

    /// Runs a command that must succeed, and gives what it printed.
    #[track_caller]
    pub fn ok(&self, args: &[&str]) -> String {
        let output = self.run(args);
        assert_eq!(output.code, 0, "kb {args:?} failed:\n{}{}", output.stdout, output.stderr);
        output.stdout
    }

    /// Runs a command that must succeed with `--json`.
    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.ok(&[args, &["--json"]].concat())).unwrap()
    }
}

impl Output {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|_| panic!("not JSON:\n{}{}", self.stdout, self.stderr))
    }
}

/// The developer's own model cache, so that each model downloads once.
pub fn model_cache() -> PathBuf {
    std::env::var_os("HF_HOME").map_or_else(|| dirs::home_dir().unwrap().join(".cache/huggingface"), PathBuf::from)
}

pub fn http_client() -> reqwest::blocking::Client {
    #[expect(deprecated, reason = "it is the provider that kb is built with")]
    let _ = rustls::crypto::ring::default_provider().install_default();
    reqwest::blocking::Client::builder().no_proxy().timeout(None).pool_max_idle_per_host(0).build().unwrap()
}

pub fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

pub fn project_text(relative: &str) -> String {
    std::fs::read_to_string(project_path(relative)).unwrap()
}

/// Each file at or below `place` that has this extension, with its text.
pub fn project_files(place: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = ignore::Walk::new(project_path(place)).map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| (path.clone(), std::fs::read_to_string(path).unwrap());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).map(read).collect()
}

/// Fails unless the project's file holds `fresh`. Under `UPDATE_GENERATED=1` it writes the file instead.
#[track_caller]
pub fn assert_generated(relative: &str, fresh: &str) {
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        std::fs::write(project_path(relative), fresh).unwrap();
    }
    assert!(project_text(relative) == fresh, "{relative} is out of date; run this test with UPDATE_GENERATED=1");
}

/// Polls until `condition` holds. The limit only keeps a broken test from hanging.
#[track_caller]
pub fn wait_until(what: &str, mut condition: impl FnMut() -> bool) {
    let started = std::time::Instant::now();
    while !condition() {
        assert!(started.elapsed().as_secs() < 90, "gave up waiting until {what}");
        std::thread::sleep(std::time::Duration::from_millis(50));
    }
}
