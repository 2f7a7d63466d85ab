//! One crawl of a site. A page is removed only if the site is otherwise working and says that the page is gone or has
//! moved.

mod client;
mod menus;
mod page;
mod pages;
mod placeholder;
mod robots;
mod scope;
mod screening;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};

use url::Url;

use self::client::{Client, Reply, Validators};
pub use self::menus::set_menus_aside;
use self::page::Fetched;
pub use self::pages::Listed;
use self::pages::{Entry, Pages};
use self::placeholder::{NotFound, Words};
pub use self::scope::Scope;
use super::{load, save};
use crate::config::{Settings, Sites};
use crate::context::Context;
use crate::document::Problem;
use crate::error::{Error, ErrorKind, Result};
use crate::extract::Extractor;
use crate::system::parallel;

/// This many URLs are fetched before any reply is judged.
const BATCH_SIZE: usize = 16;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// The crawl tracks up to this many URLs for each page that it may keep.
const ADDRESSES_PER_PAGE: usize = 4;
const MAX_SITEMAPS: usize = 50;
const NOT_FOUND: &str = "not-found.json";
const LOGIN: &str = "the site asks for a login; check sites.headers";

/// Crawls the site, and returns the pages that were left out. Fails if the site gave no page at all.
pub fn crawl(
    settings: &Settings,
    context: &Context,
    start: &Url,
    folder: &Path,
    observe: &(dyn Fn(usize, usize) + Sync),
) -> Result<Vec<Problem>> {
    let (scope, mut pages) = (Scope::of(start), Pages::open(folder));
    let start = scope.admit(start.clone()).ok_or_else(|| Error::invalid("the address is too long"))?;
    pages.entries.entry(start.clone()).or_insert(Entry::at(0));
    let mut queue = Vec::from_iter(pages.entries.keys().filter(|url| !pages.is_removed(url)).cloned());
    queue.sort_by_key(|url| pages.entries[url].depth);
    let (redirects, moved, gone, doubtful, placeholders, is_detoured, faults, answered) = Default::default();
    let limits = &settings.sites;
    let mut crawl = Crawl {
        limits,
        start: start.clone(),
        scope,
        pages,
        queue: queue.into(),
        redirects,
        moved,
        gone,
        doubtful,
        usual_not_found: load(&folder.join(NOT_FOUND)),
        placeholders,
        is_detoured,
        faults,
        answered,
    };
    match crawl.run(settings, &context.within(Duration::from_secs(limits.timeout_seconds)), observe) {
        Err(error) if error.kind == ErrorKind::Timeout => {
            crawl.fault(&start, "the crawl stopped at sites.timeout_seconds")
        }
        Err(error) => return crawl.pages.save().and(Err(error)),
        Ok(()) => {}
    }
    crawl.resolve_doubtful(!limits.headers_for(&start.origin())?.is_empty());
    crawl.usual_not_found.iter().try_for_each(|usual_not_found| save(&folder.join(NOT_FOUND), usual_not_found))?;
    crawl.finish()
}

/// Deletes the pages that were removed, under all their addresses.
pub fn purge(folder: &Path) -> Result<()> {
    Pages::open(folder).publish()
}

struct Crawl<'a> {
    limits: &'a Sites,
    start: Url,
    scope: Scope,
    pages: Pages,
    queue: VecDeque<Url>,
    /// Each redirect's source, its target and whether it is permanent. They are judged together once the queue is
    /// empty.
    redirects: Vec<(Url, Url, bool)>,
    /// The redirects that were followed.
    moved: HashMap<Url, Url>,
    gone: Vec<Url>,
    /// The pages that seem deleted, each with the error to report if the site turns out to be failing.
    doubtful: Vec<(Url, String)>,
    /// How the site answered for an unknown URL when it was last working.
    usual_not_found: Option<NotFound>,
    /// The pages that the site now sends in place of its real ones.
    placeholders: Vec<Words>,
    /// Whether it now redirects any address at all to one place.
    is_detoured: bool,
    faults: BTreeMap<String, Vec<Url>>,
    /// The pages that came, or were said to be unchanged.
    answered: Vec<Url>,
}

/// An address with its page, or with the reply that came instead.
type Answer = (Url, Result<Fetched, Reply>);

struct Fetcher<'a> {
    client: Client,
    extractor: Extractor,
    context: &'a Context,
}

impl Fetcher<'_> {
    fn get(&self, url: &Url, held: Option<&Validators>) -> Result<Result<Fetched, Reply>> {
        let answer = match self.client.get(self.context, url, held)? {
            Reply::Body { bytes, kind, validators } => Ok(self.read(url, bytes, kind, validators)),
            other => Err(other),
        };
        self.context.check().map(|()| answer)
    }

    fn read(&self, url: &Url, bytes: Vec<u8>, kind: String, validators: Validators) -> Fetched {
        Fetched::new(&self.extractor, self.context, url, bytes, kind, validators)
    }
}

impl Crawl<'_> {
    fn run(&mut self, settings: &Settings, context: &Context, observe: &(dyn Fn(usize, usize) + Sync)) -> Result<()> {
        let client = Client::open(settings, context, &self.start)?;
        let fetcher = Fetcher { client, extractor: Extractor::new(&settings.ingest), context };
        self.read_sitemaps(&fetcher)?;
        let (mut done, mut saved) = (0, Instant::now());
        while !self.queue.is_empty() {
            observe(done, done + self.queue.len());
            let batch = self.next_batch();
            done += batch.len();
            let answers = parallel::map(self.limits.concurrency, batch, |url| {
                fetcher.get(&url, self.pages.validators(&url)).map(|answer| (url, answer))
            });
            let mut answers = answers.into_iter().collect::<Result<Vec<_>>>()?;
            let is_down =
                answers.len() == BATCH_SIZE && answers.iter().all(|(_, it)| matches!(it, Err(Reply::Down(_))));
            self.screen(&fetcher, &mut answers)?;
            answers.into_iter().try_for_each(|(url, answer)| self.note(url, answer))?;
            if is_down {
                break;
            } else if self.queue.is_empty() {
                self.follow_redirects(&fetcher)?;
            }
            if saved.elapsed() > SAVE_EVERY {
                self.pages.save()?;
                saved = Instant::now();
            }
        }
        let is_as_usual = self.usual_not_found.is_none() || (self.placeholders.is_empty() && !self.is_detoured);
        if is_as_usual && !self.answered.is_empty() {
            self.usual_not_found = self.probe(&fetcher)?.or(self.usual_not_found.take());
        }
        Ok(())
    }

    /// Reads the sitemaps that `robots.txt` names, unless the user named one. They often lie above the site's folder.
    fn read_sitemaps(&mut self, fetcher: &Fetcher) -> Result<()> {
        let is_xml = |url: &Url| scope::extension(url).as_deref() == Some("xml");
        let mut sitemaps = if is_xml(&self.start) { Vec::new() } else { fetcher.client.sitemaps().to_vec() };
        let mut asked = HashSet::new();
        while let Some(url) = sitemaps.pop().filter(|_| asked.len() < MAX_SITEMAPS) {
            if url.origin() != self.start.origin() || !asked.insert(url.clone()) {
                continue;
            }
            match fetcher.client.get(fetcher.context, &url, None)? {
                Reply::Body { bytes, .. } => {
                    let listed = page::sitemap(&crate::text::decode(&bytes)).unwrap_or_default();
                    for link in listed.iter().filter_map(|link| url.join(link).ok()) {
                        if is_xml(&link) {
                            sitemaps.push(link);
                        } else {
                            self.discover(link, 1, false);
                        }
                    }
                }
                Reply::Moved { to, .. } => sitemaps.push(to),
                _ => {}
            }
        }
        Ok(())
    }

    /// The next URLs to fetch. Stored pages are always fetched again, and new ones only within the limits.
    fn next_batch(&mut self) -> Vec<Url> {
        let (mut count, bytes) = self.pages.all().fold((0, 0), |(count, bytes), page| (count + 1, bytes + page.bytes));
        let mut batch = Vec::new();
        while let Some(url) = self.queue.pop_front_if(|_| batch.len() < BATCH_SIZE) {
            let is_new = self.pages.page(&url).is_none();
            match (is_new && count >= self.limits.max_pages, is_new && bytes >= self.limits.max_mb << 20) {
                // Some of this batch may bring no page.
                (true, _) if !batch.is_empty() => {
                    self.queue.push_front(url);
                    break;
                }
                (true, _) => self.fault(&url, "the crawl stopped at sites.max_pages"),
                (_, true) => self.fault(&url, "the crawl stopped at sites.max_mb"),
                _ if is_new && self.pages.entries[&url].depth > self.limits.max_depth => {
                    self.fault(&url, "the crawl stopped at sites.max_depth");
                }
                _ => {
                    count += usize::from(is_new);
                    batch.push(url);
                }
            }
        }
        batch
    }

    fn note(&mut self, url: Url, reply: Result<Fetched, Reply>) -> Result<()> {
        let matters = self.pages.page(&url).is_some() || self.pages.entries[&url].depth == 0;
        match reply {
            Ok(fetched) if fetched.is_login && matters => self.fault(&url, LOGIN),
            Ok(fetched) if fetched.is_login => {}
            Ok(mut fetched) => {
                // Under a loop of relative links, one page has endless addresses.
                let repeats = self.pages.all().filter(|other| other.text == fetched.page.text).count();
                let is_loop = repeats > 1 && self.pages.page(&url).is_none();
                let depth = self.pages.entries[&url].depth + 1;
                for link in std::mem::take(&mut fetched.links).into_iter().filter(|_| !is_loop) {
                    self.discover(link, depth, false);
                }
                self.pages.keep(&self.scope, &url, fetched)?;
                self.answered.push(url);
            }
            Err(Reply::Unchanged) => self.answered.push(url),
            Err(Reply::Gone) => self.gone.push(url),
            Err(Reply::Moved { to, is_permanent }) => self.redirects.push((url, to, is_permanent)),
            Err(Reply::Refused(why) | Reply::Down(why)) => self.fault(&url, &why),
            Err(Reply::Other | Reply::Body { .. }) => {}
        }
        Ok(())
    }

    /// A folder and its `index.html` are one page, unless a redirect says which of them it is.
    fn discover(&mut self, link: Url, depth: u32, is_redirect: bool) -> Option<Url> {
        let url = self.scope.admit(link)?;
        let twin = url.join(if url.path().ends_with("/index.html") { "./" } else { "index.html" }).ok()?;
        let has_twin = (url.path().ends_with('/') || twin.path().ends_with('/'))
            && url.query().is_none()
            && self.pages.entries.contains_key(&twin);
        if self.pages.entries.contains_key(&url) || (has_twin && !is_redirect) {
            return Some(url);
        } else if self.pages.entries.len() >= ADDRESSES_PER_PAGE * self.limits.max_pages.max(1000) {
            self.fault(&url, "the crawl stopped at sites.max_pages");
        } else {
            self.pages.entries.insert(url.clone(), Entry::at(depth));
            self.queue.push_back(url.clone());
        }
        Some(url)
    }

    fn fault(&mut self, url: &Url, reason: &str) {
        self.faults.entry(reason.to_owned()).or_default().push(url.clone());
    }

    fn finish(mut self) -> Result<Vec<Problem>> {
        let is_all_removed = self.pages.is_removed(&self.start) && self.pages.all().next().is_none();
        if self.answered.is_empty() && !is_all_removed {
            let commonest = self.faults.into_iter().max_by_key(|(_, urls)| urls.len()).map(|(reason, _)| reason);
            let otherwise =
                if self.gone.is_empty() { "no page is there that kb reads" } else { "the site answers 404 Not Found" };
            return Err(Error::unavailable(commonest.unwrap_or_else(|| otherwise.to_owned())));
        }
        let has_arrived = |from: &&Url| {
            let end = std::iter::successors(self.moved.get(*from), |to| self.moved.get(*to))
                .take(self.moved.len() + 1)
                .last();
            end.is_some_and(|end| {
                let is_settled =
                    self.pages.page(end).is_some() || self.pages.is_removed(end) || self.gone.contains(end);
                !self.moved.contains_key(end) && is_settled
            })
        };
        let left: Vec<_> = self.moved.keys().filter(has_arrived).chain(&self.gone).cloned().collect();
        left.iter().for_each(|url| self.pages.set(url, None));
        self.pages.publish()?;
        let problem = |(reason, urls): (String, Vec<Url>)| {
            let others = if urls.len() > 1 { format!(" (and {} more)", urls.len() - 1) } else { String::new() };
            Problem {
                path: urls.iter().min().map(Url::to_string).unwrap_or_default(),
                reason: format!("not fetched{others}: {reason}"),
            }
        };
        Ok(self.faults.into_iter().map(problem).collect())
    }
}
