//! Reads text files below one folder, and nothing outside it.

use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use cap_std::fs::Dir;
use ignore::WalkBuilder;

use super::words::Message;
use crate::text::language::Language;
use crate::toolkit::ToolError;

const MAX_FILE_MEGABYTES: u64 = 8;

/// Why a file stays unread.
#[derive(Debug, PartialEq)]
pub(super) enum Unread {
    Missing,
    Outside,
    Hidden,
    NotText,
    TooLarge,
    Broken(String),
}

/// The file's path below `folder`, and its text.
pub(super) fn read(folder: &Path, path: &Path) -> Result<(PathBuf, String), Unread> {
    let no_folder = |error| Unread::Broken(format!("the work folder cannot be opened ({error}); check tools.work_dir"));
    let root = folder.canonicalize().map_err(no_folder)?;
    // Every path below goes through this handle, which no `..` or link can lead out of.
    let dir = Dir::open_ambient_dir(&root, cap_std::ambient_authority()).map_err(no_folder)?;
    let asked = path.strip_prefix(&root).or_else(|_| path.strip_prefix(folder)).ok().filter(|_| path.is_absolute());
    let asked: PathBuf = asked.unwrap_or(path).components().filter(|part| *part != Component::CurDir).collect();
    if !asked.components().all(|part| matches!(part, Component::Normal(_))) {
        return Err(Unread::Outside);
    }
    refuse_hidden(&root, &asked)?;
    // A link with an innocent name must not show a hidden file.
    let real = dir.canonicalize(&asked).map_err(unread)?;
    refuse_hidden(&root, &real)?;
    // Opening a pipe would wait for ever.
    if !dir.metadata(&real).map_err(unread)?.is_file() {
        return Err(Unread::NotText);
    }
    let limit = MAX_FILE_MEGABYTES << 20;
    let mut bytes = Vec::new();
    dir.open(&real).and_then(|file| file.take(limit + 1).read_to_end(&mut bytes)).map_err(unread)?;
    if bytes.len() as u64 > limit {
        return Err(Unread::TooLarge);
    }
    let text = crate::text::decode(&bytes);
    if text.contains('\0') || text.starts_with("%PDF-") {
        return Err(Unread::NotText);
    }
    Ok((asked, text.replace("\r\n", "\n").replace('\r', "\n")))
}

fn refuse_hidden(root: &Path, path: &Path) -> Result<(), Unread> {
    let dotted = path.iter().any(|part| part != "." && part.as_encoded_bytes().starts_with(b"."));
    let mut rules = WalkBuilder::new(root);
    rules.require_git(false).parents(false).git_global(false).add_custom_ignore_filename(".kbignore");
    let ignored = rules.build_matchers().iter_mut().any(|rules| rules.matched(path, false).is_ignore());
    if dotted || ignored { Err(Unread::Hidden) } else { Ok(()) }
}

fn unread(error: io::Error) -> Unread {
    match error.kind() {
        io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => Unread::Missing,
        // cap-std reports an escape as a denial that did not come from the system.
        io::ErrorKind::PermissionDenied if error.raw_os_error().is_none() => Unread::Outside,
        _ => Unread::Broken(error.to_string()),
    }
}

impl Unread {
    pub fn explain(self, path: &str, language: Language) -> ToolError {
        match self {
            Self::Missing => ToolError::not_found(language.say(Message::NoSuchFile { path })),
            Self::Outside => ToolError::refused(language.say(Message::OutsideWorkFolder { path })),
            Self::Hidden => ToolError::refused(language.say(Message::HiddenFile { path })),
            Self::NotText => ToolError::refused(language.say(Message::NotText { path })),
            Self::TooLarge => {
                ToolError::refused(language.say(Message::FileTooLarge { path, megabytes: MAX_FILE_MEGABYTES }))
            }
            Self::Broken(cause) => ToolError::failed(language.say(Message::Unreadable { path, cause: &cause })),
        }
    }
}
