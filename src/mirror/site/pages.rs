//! Every address that is known of a site, with the body that is kept of it.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use url::Url;

use super::client::Validators;
use super::page::{Fetched, Page};
use super::{Scope, menus};
use crate::error::Result;
use crate::mirror::removed::Removed;
use crate::mirror::{FILES, LISTED, load, save};
use crate::system::digest::{self, Hash};
use crate::system::disk::write_atomically;

const PAGES: &str = "pages.json";

#[derive(Serialize, Deserialize)]
pub struct Entry {
    /// How many links from the first page it was found.
    pub depth: u32,
    pub page: Option<Page>,
    /// This is set if the user removed the page, which is then not fetched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tombstone: Option<Tombstone>,
}

impl Entry {
    pub fn at(depth: u32) -> Self {
        Self { depth, page: None, tombstone: None }
    }
}

/// What is left of a removed page, by which it is known under another address too.
#[derive(Clone, Serialize, Deserialize)]
pub struct Tombstone {
    /// The file that the user removed.
    file: String,
    text: Hash,
}

/// A page that is a document.
#[derive(Serialize, Deserialize)]
pub struct Listed {
    pub url: String,
    pub menus: Vec<u32>,
}

pub struct Pages {
    folder: PathBuf,
    removed: Removed,
    /// An address with no page stays, since a page that has not changed will not be read for its links again.
    pub entries: BTreeMap<Url, Entry>,
}

impl Pages {
    /// Loads the pages, and drops those that the user has removed.
    pub fn open(folder: &Path) -> Self {
        let entries = load(&folder.join(PAGES)).unwrap_or_default();
        let mut pages = Self { entries, folder: folder.to_owned(), removed: Removed::read(folder) };
        pages.apply_removals();
        pages
    }

    /// A text is one document under all its addresses, so it is removed under all of them.
    fn apply_removals(&mut self) {
        let removed = self.all().filter(|page| self.removed.covers(&page.file));
        let files: HashMap<_, _> = removed.map(|page| (page.text, page.file.clone())).collect();
        for entry in self.entries.values_mut() {
            entry.tombstone.take_if(|it| !self.removed.covers(&it.file));
            if let Some(Page { text, .. }) = entry.page.take_if(|page| files.contains_key(&page.text)) {
                entry.tombstone = Some(Tombstone { file: files[&text].clone(), text });
            }
        }
    }

    pub fn is_removed(&self, url: &Url) -> bool {
        self.entries.get(url).is_some_and(|entry| entry.tombstone.is_some())
    }

    /// The body that is kept, and its kind.
    pub fn body(&self, url: &Url) -> Option<(Vec<u8>, String)> {
        let file = &self.page(url)?.file;
        Some((std::fs::read(self.path(file)).ok()?, file.rsplit_once('.')?.1.to_owned()))
    }

    pub fn page(&self, url: &Url) -> Option<&Page> {
        self.entries.get(url)?.page.as_ref()
    }

    pub fn all(&self) -> impl Iterator<Item = &Page> {
        self.entries.values().filter_map(|entry| entry.page.as_ref())
    }

    /// Returns the validators only if the saved file is intact, which it may not be after a kill.
    pub fn validators(&self, url: &Url) -> Option<&Validators> {
        let is_whole = |page: &&Page| digest::hash_file(&self.path(&page.file)).is_ok_and(|hash| hash == page.hash);
        self.page(url).filter(is_whole).map(|page| &page.validators)
    }

    pub fn keep(&mut self, scope: &Scope, url: &Url, Fetched { mut page, bytes, kind, .. }: Fetched) -> Result<()> {
        let (held, plain) = (self.page(url), scope.file(url, &kind, false));
        page.file = match held.filter(|held| held.file.ends_with(&format!(".{kind}"))) {
            Some(held) => held.file.clone(),
            None => scope.file(url, &kind, self.all().any(|other| other.file.eq_ignore_ascii_case(&plain))),
        };
        let same = self.entries.values().filter_map(|it| it.tombstone.as_ref()).find(|it| it.text == page.text);
        let own = self.removed.covers(&page.file).then(|| Tombstone { file: page.file.clone(), text: page.text });
        if let Some(tombstone) = same.cloned().or(own) {
            self.entries.entry(url.clone()).and_modify(|it| (it.page, it.tombstone) = (None, Some(tombstone)));
            return Ok(());
        }
        if self.validators(url).is_none() || held.is_none_or(|held| (&held.file, held.hash) != (&page.file, page.hash))
        {
            write_atomically(&self.path(&page.file), &bytes)?;
        }
        self.set(url, Some(page));
        Ok(())
    }

    pub fn set(&mut self, url: &Url, page: Option<Page>) {
        if let Some(entry) = self.entries.get_mut(url) {
            entry.page = page;
        }
    }

    pub fn save(&self) -> Result<()> {
        save(&self.folder.join(PAGES), &self.entries)
    }

    /// Records which files are documents, and deletes the files that belong to no page.
    pub fn publish(&self) -> Result<()> {
        let mut distinct: HashMap<Hash, (&Url, &Page)> = HashMap::new();
        let plainness = |url: &Url| (url.query().is_some(), url.as_str().len());
        for (url, page) in
            self.entries.iter().filter_map(|(url, it)| Some((url, it.page.as_ref().filter(|it| it.is_document)?)))
        {
            let chosen = distinct.entry(page.text).or_insert((url, page));
            *chosen = std::cmp::min_by_key(*chosen, (url, page), |(url, _)| plainness(url));
        }
        let common = menus::common(distinct.values().map(|(_, page)| page.lines.as_slice()));
        let listed = distinct.values().map(|(url, page)| {
            let menus = page.lines.iter().copied().filter(|line| common.contains(line)).collect();
            (&page.file, Listed { url: url.to_string(), menus })
        });
        self.save()?;
        save(&self.folder.join(LISTED), &listed.collect::<BTreeMap<_, _>>())?;
        let kept: HashSet<_> = self.all().map(|page| self.path(&page.file)).collect();
        for entry in ignore::WalkBuilder::new(self.path("")).standard_filters(false).build().flatten() {
            if entry.path().is_file() && !kept.contains(entry.path()) {
                let _ = std::fs::remove_file(entry.path());
            }
        }
        Ok(())
    }

    fn path(&self, file: &str) -> PathBuf {
        self.folder.join(FILES).join(file)
    }
}
