//! Decides what the replies that do not bring a page mean: an outage, a login, a deletion or a move.

use std::collections::BTreeMap;

use url::{Position, Url};

use super::client::Reply;
use super::page::Fetched;
use super::placeholder::{NotFound, Words};
use super::{Answer, Crawl, Fetcher, LOGIN};
use crate::error::Result;

const PLACEHOLDER: &str = "the site gives one and the same page at many addresses, as in an outage or for a login";

impl Crawl<'_> {
    /// Asks for an address that the site cannot have.
    pub(super) fn probe(&self, fetcher: &Fetcher) -> Result<Option<NotFound>> {
        let url = self.scope.below(&format!("kb-no-such-page-{}", uuid::Uuid::new_v4().simple()));
        Ok(match fetcher.get(&url, None)? {
            Ok(fetched) => Some(NotFound::Page(fetched.words)),
            Err(Reply::Moved { to, .. }) => Some(NotFound::Redirect(without_query(&to).to_owned())),
            Err(Reply::Down(_)) => None,
            Err(_) => Some(NotFound::Status),
        })
    }

    /// Takes the placeholders out of a batch's answers.
    pub(super) fn screen(&mut self, fetcher: &Fetcher, answers: &mut Vec<Answer>) -> Result<()> {
        let came =
            answers.iter().filter_map(|(url, answer)| Some((url, answer.as_ref().ok().filter(|it| !it.is_login)?)));
        let held_text = |url: &Url| self.pages.page(url).map(|page| page.text);
        let fresh: Vec<_> = came.filter(|(url, now)| held_text(url) != Some(now.page.text)).collect();
        let changed: Vec<_> = fresh.iter().filter(|(url, _)| held_text(url).is_some()).collect();
        let probed = if changed.is_empty() { None } else { self.probe(fetcher)? };
        let usual_not_found = self.usual_not_found.as_ref().and_then(NotFound::page);
        let replaces = |url: &Url, now: &Fetched, placeholder: &Words| {
            let before =
                || self.pages.body(url).map(|(bytes, kind)| fetcher.read(url, bytes, kind, Default::default()));
            now.words.resemble(placeholder)
                && before().is_none_or(|it| it.words.was_replaced_by(&now.words, placeholder))
        };
        let (mut deleted, mut placeholders) = (Vec::new(), self.placeholders.clone());
        for &&(url, now) in &changed {
            let is_start = *url == self.start;
            let is_home = held_text(&self.start) == Some(now.page.text) && replaces(url, now, &now.words);
            // Many sites give their home page for any address, and that page may be rewritten.
            let is_exempt = is_start && usual_not_found.is_some() && self.pages.all().count() > 1;
            let anywhere = probed.as_ref().and_then(NotFound::page).filter(|_| !is_exempt);
            let is_twin = |(other, it): &&(&Url, &Fetched)| {
                it.words == now.words && held_text(other) != held_text(url) && replaces(other, it, &now.words)
            };
            if !is_start && (is_home || usual_not_found.is_some_and(|it| replaces(url, now, it))) {
                deleted.push(url.clone());
            } else if !placeholders.contains(&now.words)
                && (anywhere.is_some_and(|it| replaces(url, now, it))
                    || (changed.iter().any(is_twin) && replaces(url, now, &now.words)))
            {
                placeholders.push(now.words.clone());
            }
        }
        let is_placeholder = |(url, now): &&(&Url, &Fetched)| placeholders.iter().any(|it| replaces(url, now, it));
        let refused: Vec<_> = fresh.iter().filter(is_placeholder).map(|(url, _)| (*url).clone()).collect();
        let is_absent = |(url, now): &&(&Url, &Fetched)| {
            held_text(url).is_none() && **url != self.start && usual_not_found == Some(&now.words)
        };
        let absent: Vec<_> = fresh.iter().filter(is_absent).map(|(url, _)| (*url).clone()).collect();
        answers.retain(|(url, _)| !refused.contains(url) && !deleted.contains(url) && !absent.contains(url));
        refused.iter().for_each(|url| self.fault(url, PLACEHOLDER));
        let deleted = deleted.into_iter().filter(|url| !refused.contains(url));
        self.doubtful.extend(deleted.map(|url| (url, PLACEHOLDER.to_owned())));
        self.placeholders = placeholders;
        Ok(())
    }

    /// Many pages that redirect to one place are taken to lead to a login, unless they are a few that were merged
    /// permanently.
    pub(super) fn follow_redirects(&mut self, fetcher: &Fetcher) -> Result<()> {
        let is_any_held = self.redirects.iter().any(|(from, ..)| self.pages.page(from).is_some());
        let probed = if is_any_held { self.probe(fetcher)? } else { None };
        let mut by_target: BTreeMap<String, Vec<_>> = BTreeMap::new();
        for redirect in std::mem::take(&mut self.redirects) {
            by_target.entry(without_query(&redirect.1).to_owned()).or_default().push(redirect);
        }
        for (target, redirects) in by_target {
            let held = redirects.iter().filter(|(from, ..)| self.pages.page(from).is_some()).count();
            let is_known = Url::parse(&target).is_ok_and(|it| self.pages.page(&it).is_some());
            let is_permanent = redirects.iter().all(|it| it.2);
            let were_merged = is_permanent && held * 2 <= self.pages.all().count();
            let [takes_all, is_usual] =
                [&probed, &self.usual_not_found].map(|it| it.as_ref().is_some_and(|it| it.leads_to(&target)));
            let is_detour = takes_all && !is_permanent;
            let is_login = !were_merged && (held > 1 || is_detour || (redirects.len() > 2 && !is_known));
            self.is_detoured |= takes_all && !is_usual && is_login;
            for (from, to, _) in redirects {
                let (depth, is_held) = (self.pages.entries[&from].depth, self.pages.page(&from).is_some());
                let means_deleted = depth > 0 && (is_usual || is_above(&to, &from));
                let why = match (!is_login).then(|| self.discover(to, depth, true)).flatten() {
                    Some(to) => {
                        self.moved.insert(from, to);
                        continue;
                    }
                    None if is_login => format!("it leads to {target}: {LOGIN}"),
                    None => format!(
                        "it leads out of the site, to {target}; ingest that, or if it is a login, check sites.headers"
                    ),
                };
                match (means_deleted, is_held) {
                    (true, true) => self.doubtful.push((from, why)),
                    (false, _) if is_login || is_held || depth == 0 => self.fault(&from, &why),
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// A page that now redirects to the home page, or gives the site's usual "not found", was probably deleted. But a
    /// site that is down does that for all its pages, and an expired login does it for all the private ones.
    pub(super) fn resolve_doubtful(&mut self, has_login: bool) {
        let doubtful = std::mem::take(&mut self.doubtful);
        let is_inner = |url: &&Url| **url != self.start && !doubtful.iter().all(|(it, _)| is_above(url, it));
        let is_healthy =
            self.answered.iter().filter(is_inner).any(|url| self.pages.page(url).is_some_and(|it| it.is_document));
        let are_few = doubtful.len() * 2 <= self.pages.all().count();
        if !self.answered.is_empty() && (doubtful.len() == 1 || (is_healthy && (are_few || !has_login))) {
            self.gone.extend(doubtful.into_iter().map(|(url, _)| url));
        } else {
            doubtful.iter().for_each(|(url, why)| self.fault(url, why));
        }
    }
}

/// A login's query says where the reader came from, and may hold a token.
fn without_query(url: &Url) -> &str {
    &url[..Position::AfterPath]
}

/// Whether `home` is the first page of a folder that `page` is in, at any depth.
fn is_above(home: &Url, page: &Url) -> bool {
    let folder = format!("{}/", home.path().trim_end_matches("index.html").trim_end_matches('/'));
    let below = page.path().strip_prefix(&folder);
    home.origin() == page.origin() && home.query().is_none() && below.is_some_and(|it| !matches!(it, "" | "index.html"))
}
