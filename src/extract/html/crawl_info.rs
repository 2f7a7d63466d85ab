//! What a crawler needs to know of a page.

use htmd::node::Node;
use serde::{Deserialize, Serialize};

use super::nodes::{all_text, descendants, is_listed};

/// A page with scripts and no more text than "Loading…", or a short notice in `noscript`, is an empty shell.
const LOADING_LETTERS: usize = 10;
const NOTICE_LETTERS: usize = 250;
/// A page that asks for a password, and has less text than this, is a login.
const LOGIN_LETTERS: usize = 1000;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct CrawlInfo {
    /// As they are written, but for those that the page asks robots not to follow.
    pub links: Vec<String>,
    /// What those are relative to, where that is not the page's own address.
    pub base: Option<String>,
    pub is_unindexed: bool,
    pub is_login: bool,
    pub needs_scripts: bool,
}

impl CrawlInfo {
    /// `text` is what was read from the page.
    pub fn of(root: &Node, text: &str) -> Self {
        let letters = |text: &str| text.chars().filter(|c| c.is_alphanumeric()).count();
        let (mut crawl_info, mut follows, mut has_scripts, mut notice) = (Self::default(), true, false, 0);
        for node in descendants(root) {
            let own = |name| node.attr(name).map(|value| value.to_string());
            let lower = |name| own(name).unwrap_or_default().to_lowercase().replace(',', " ");
            match node.tag_name().unwrap_or_default() {
                "a" | "area" if !is_listed(&lower("rel"), "nofollow") => crawl_info.links.extend(own("href")),
                "iframe" | "frame" => crawl_info.links.extend(own("src")),
                "base" => crawl_info.base = own("href"),
                "meta" if is_listed("robots kb", &lower("name")) => {
                    let forbids = |what| is_listed(&lower("content"), what) || is_listed(&lower("content"), "none");
                    crawl_info.is_unindexed |= forbids("noindex");
                    follows &= !forbids("nofollow");
                }
                "meta" if lower("http-equiv") == "refresh" && letters(text) < NOTICE_LETTERS => {
                    let target = own("content")
                        .and_then(|it| Some(it.split_once('=')?.1.trim_matches(['\'', '"', ' ']).to_owned()));
                    crawl_info.is_unindexed |= target.is_some();
                    crawl_info.links.extend(target);
                }
                "input" if lower("type") == "password" => crawl_info.is_login = letters(text) < LOGIN_LETTERS,
                "script" => has_scripts = true,
                "noscript" => notice += letters(&all_text(&node)),
                _ => {}
            }
        }
        crawl_info.links.retain(|_| follows);
        Self {
            needs_scripts: has_scripts && letters(text) <= notice.min(NOTICE_LETTERS) + LOADING_LETTERS,
            ..crawl_info
        }
    }
}
