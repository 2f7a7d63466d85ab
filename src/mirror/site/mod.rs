//! One crawl of a site. A page goes only when the site, while otherwise well, says that it is gone or has moved.

mod client;
mod menus;
mod page;
mod pages;
mod scope;

use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};
use std::path::Path;
use std::time::{Duration, Instant};

use url::{Position, Url};

use self::client::{Client, Reply};
pub use self::menus::set_menus_aside;
use self::page::Fetched;
pub use self::pages::Listed;
use self::pages::{Entry, Pages};
pub use self::scope::Scope;
use crate::config::{Settings, Sites};
use crate::context::Context;
use crate::digest::Hash;
use crate::document::Problem;
use crate::error::{Error, ErrorKind, Result};
use crate::extract::Extractor;
use crate::parallel;

/// So many addresses are fetched before any is judged.
const WAVE: usize = 16;
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// For each page that may be kept, so many addresses may be known.
const ADDRESSES_PER_PAGE: usize = 4;
const LOGIN: &str = "the site asks for a login; check sites.headers";

/// Gives what was left out. Fails if the site gave no page at all.
pub fn crawl(
    settings: &Settings,
    context: &Context,
    start: &Url,
    folder: &Path,
    observe: &(dyn Fn(usize, usize) + Sync),
) -> Result<Vec<Problem>> {
    let (scope, mut pages) = (Scope::of(start), Pages::open(folder));
    let start = scope.admit(start.clone()).ok_or_else(|| Error::invalid("the address is too long"))?;
    pages.entries.entry(start.clone()).or_insert(Entry { depth: 0, page: None });
    let mut queue = Vec::from_iter(pages.entries.keys().cloned());
    queue.sort_by_key(|url| pages.entries[url].depth);
    let (redirects, moved, gone, stand_ins, faults, answered) = Default::default();
    let limits = &settings.sites;
    let mut crawl =
        Crawl { limits, scope, pages, queue: queue.into(), redirects, moved, gone, stand_ins, faults, answered };
    match crawl.run(settings, &context.within(Duration::from_secs(limits.timeout_seconds)), &start, observe) {
        Err(error) if error.kind == ErrorKind::Timeout => {
            crawl.fault(&start, "the crawl stopped at sites.timeout_seconds")
        }
        Err(error) => return crawl.pages.save().and(Err(error)),
        Ok(()) => {}
    }
    crawl.finish()
}

struct Crawl<'a> {
    limits: &'a Sites,
    scope: Scope,
    pages: Pages,
    queue: VecDeque<Url>,
    /// Judged together once the queue is empty: from, to, and whether it is for good.
    redirects: Vec<(Url, Url, bool)>,
    /// The redirects that were followed.
    moved: HashMap<Url, Url>,
    gone: Vec<Url>,
    /// Texts that the site gives in place of its pages, as in an outage.
    stand_ins: HashSet<Hash>,
    faults: BTreeMap<String, Vec<Url>>,
    /// How many pages came, or were said to be unchanged.
    answered: usize,
}

impl Crawl<'_> {
    fn run(
        &mut self,
        settings: &Settings,
        context: &Context,
        start: &Url,
        observe: &(dyn Fn(usize, usize) + Sync),
    ) -> Result<()> {
        let (client, extractor) = (Client::open(settings, context, start)?, Extractor::new(&settings.ingest));
        let (mut done, mut saved) = (0, Instant::now());
        while !self.queue.is_empty() {
            observe(done, done + self.queue.len());
            let wave = self.next_wave();
            done += wave.len();
            let replies = parallel::map(self.limits.concurrency, wave, |url| {
                let reply = match client.get(context, &url, self.pages.validators(&url))? {
                    Reply::Body { bytes, kind, validators } => {
                        Ok(Fetched::new(&extractor, context, &url, bytes, kind, validators))
                    }
                    other => Err(other),
                };
                context.check().map(|()| (url, reply))
            });
            let replies = replies.into_iter().collect::<Result<Vec<_>>>()?;
            let is_down =
                replies.len() == WAVE && replies.iter().all(|(_, reply)| matches!(reply, Err(Reply::Down(_))));
            self.notice_stand_ins(&replies);
            replies.into_iter().try_for_each(|(url, reply)| self.note(url, reply))?;
            if is_down {
                break;
            } else if self.queue.is_empty() {
                self.follow_redirects();
            }
            if saved.elapsed() > SAVE_EVERY {
                self.pages.save()?;
                saved = Instant::now();
            }
        }
        Ok(())
    }

    /// Pages that are held are always asked for, and new ones while there is room.
    fn next_wave(&mut self) -> Vec<Url> {
        let (mut count, bytes) = self.pages.all().fold((0, 0), |(count, bytes), page| (count + 1, bytes + page.bytes));
        let mut wave = Vec::new();
        while let Some(url) = self.queue.pop_front_if(|_| wave.len() < WAVE) {
            let is_new = self.pages.page(&url).is_none();
            match (is_new && count >= self.limits.max_pages, is_new && bytes >= self.limits.max_mb << 20) {
                // Some of this wave may bring no page.
                (true, _) if !wave.is_empty() => {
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
                    wave.push(url);
                }
            }
        }
        wave
    }

    /// Pages that differed do not become the same by an edit.
    fn notice_stand_ins(&mut self, replies: &[(Url, Result<Fetched, Reply>)]) {
        let texts = replies
            .iter()
            .filter_map(|(url, reply)| Some((self.pages.page(url)?.text, reply.as_ref().ok()?.page.text)));
        let changed: HashSet<_> = texts.filter(|(before, now)| before != now).collect();
        let is_shared = |now: &&Hash| changed.iter().filter(|(_, other)| other == *now).count() > 1;
        self.stand_ins.extend(changed.iter().map(|(_, now)| now).filter(is_shared));
    }

    fn note(&mut self, url: Url, reply: Result<Fetched, Reply>) -> Result<()> {
        let matters = self.pages.page(&url).is_some() || self.pages.entries[&url].depth == 0;
        match reply {
            Ok(fetched) if fetched.is_login && matters => self.fault(&url, LOGIN),
            Ok(fetched) if fetched.is_login => {}
            Ok(fetched) if self.stand_ins.contains(&fetched.page.text) => {
                self.fault(
                    &url,
                    "the site gives one and the same page at many addresses, as in an outage or for a login",
                );
            }
            Ok(mut fetched) => {
                // Under a loop of relative links, one page has endless addresses.
                let repeats = self.pages.all().filter(|other| other.text == fetched.page.text).count();
                let is_loop = repeats > 1 && self.pages.page(&url).is_none();
                let depth = self.pages.entries[&url].depth + 1;
                for link in std::mem::take(&mut fetched.links).into_iter().filter(|_| !is_loop) {
                    self.discover(link, depth, false);
                }
                self.answered += 1;
                self.pages.keep(&self.scope, &url, fetched)?;
            }
            Err(Reply::Unchanged) => self.answered += 1,
            Err(Reply::Gone) => self.gone.push(url),
            Err(Reply::Moved { to, is_for_good }) => self.redirects.push((url, to, is_for_good)),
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
            self.pages.entries.insert(url.clone(), Entry { depth, page: None });
            self.queue.push_back(url.clone());
        }
        Some(url)
    }

    /// Many pages that lead to one place lead to a login, unless they are a few that were merged for good.
    fn follow_redirects(&mut self) {
        let mut by_target: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for redirect in std::mem::take(&mut self.redirects) {
            // A login's query says where the reader came from, and may hold a token.
            by_target.entry(redirect.1[..Position::AfterPath].to_owned()).or_default().push(redirect);
        }
        for (target, redirects) in by_target {
            let held = redirects.iter().filter(|(from, ..)| self.pages.page(from).is_some()).count();
            let is_known = Url::parse(&target).is_ok_and(|it| self.pages.page(&it).is_some());
            let were_merged = redirects.iter().all(|it| it.2) && held * 2 <= self.pages.all().count();
            let is_login = !were_merged && (held > 1 || (redirects.len() > 2 && !is_known));
            for (from, to, _) in redirects {
                let depth = self.pages.entries[&from].depth;
                match (!is_login).then(|| self.discover(to, depth, true)).flatten() {
                    Some(to) => drop(self.moved.insert(from, to)),
                    None if is_login => self.fault(&from, &format!("it leads to {target}: {LOGIN}")),
                    None if depth == 0 || self.pages.page(&from).is_some() => {
                        self.fault(&from, &format!("it leads out of the site, to {target}; ingest that, or if it is a login, check sites.headers"));
                    }
                    None => {}
                }
            }
        }
    }

    fn fault(&mut self, url: &Url, reason: &str) {
        self.faults.entry(reason.to_owned()).or_default().push(url.clone());
    }

    fn finish(mut self) -> Result<Vec<Problem>> {
        if self.answered == 0 {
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
                !self.moved.contains_key(end) && (self.pages.page(end).is_some() || self.gone.contains(end))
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
