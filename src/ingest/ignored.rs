//! What a walk leaves out: hidden files, and those that an ignore file names.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

/// In order of precedence.
pub const IGNORE_FILES: [&str; 2] = [".kbignore", ".gitignore"];

/// The rules of each folder that a walk is in, outermost first.
#[derive(Default)]
pub struct Ignored {
    folders: Vec<[Gitignore; 2]>,
    /// The errors in ignore files, each with its file's folder.
    pub faults: Vec<(PathBuf, String)>,
}

impl Ignored {
    pub fn enter(&mut self, folder: &Path) {
        let rules = IGNORE_FILES.map(|name| self.read(folder, name));
        self.folders.push(rules);
    }

    pub fn leave(&mut self) {
        self.folders.pop();
    }

    fn read(&mut self, folder: &Path, name: &str) -> Gitignore {
        let file = folder.join(name);
        let Ok(metadata) = file.metadata() else { return Gitignore::empty() };
        // Opening a pipe would never end.
        if !metadata.is_file() {
            self.faults.push((folder.to_owned(), format!("{name} is not an ordinary file, and was not applied")));
            return Gitignore::empty();
        }
        let mut builder = GitignoreBuilder::new(folder);
        let (fault, rules) = (builder.add(file), builder.build());
        for error in fault.iter().chain(rules.as_ref().err()) {
            let reason = format!("an ignore rule was not applied ({error}); correct it, and save the file as UTF-8");
            self.faults.push((folder.to_owned(), reason));
        }
        rules.unwrap_or_else(|_| Gitignore::empty())
    }

    /// Whether to leave out an entry of the folder that was entered last.
    pub fn hides(&self, path: &Path, is_folder: bool) -> bool {
        let rules = (0..IGNORE_FILES.len()).flat_map(|kind| self.folders.iter().rev().map(move |folder| &folder[kind]));
        let verdict = rules.map(|rules| rules.matched(path, is_folder)).find(|verdict| !verdict.is_none());
        verdict.map_or_else(|| is_hidden(path), |verdict| verdict.is_ignore())
    }
}

fn is_hidden(path: &Path) -> bool {
    #[cfg(windows)]
    {
        const HIDDEN: u32 = 2;
        if path.symlink_metadata().is_ok_and(|it| std::os::windows::fs::MetadataExt::file_attributes(&it) & HIDDEN != 0)
        {
            return true;
        }
    }
    path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."))
}
