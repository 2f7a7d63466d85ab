//! What the crawl learns from one body.

use std::path::Path;

use quick_xml::events::Event;
use serde::{Deserialize, Serialize};
use url::Url;

use super::client::Validators;
use super::menus;
use super::placeholder::Words;
use crate::context::Context;
use crate::extract::{Extracted, Extractor};
use crate::system::digest::{self, Hash};

/// A body that is kept.
#[derive(Clone, Serialize, Deserialize)]
pub struct Page {
    /// The file's path below the mirror.
    pub file: String,
    pub bytes: u64,
    pub hash: Hash,
    pub validators: Validators,
    /// A hash of the text, which is the same for one page under several URLs.
    pub text: Hash,
    pub lines: Vec<u32>,
    /// False for a sitemap, and for a page that asks not to be indexed.
    pub is_document: bool,
}

pub struct Fetched {
    pub page: Page,
    pub bytes: Vec<u8>,
    pub kind: String,
    pub links: Vec<Url>,
    pub is_login: bool,
    pub words: Words,
}

impl Fetched {
    pub fn new(
        extractor: &Extractor,
        context: &Context,
        url: &Url,
        bytes: Vec<u8>,
        kind: String,
        validators: Validators,
    ) -> Self {
        let (hash, directives, mut words) = (digest::hash(&[&bytes]), validators.directives, None);
        let (file, lines) = Default::default();
        let mut page = Page { file, bytes: bytes.len() as u64, hash, validators, text: hash, lines, is_document: true };
        let (mut base, mut links, mut is_login) = (url.clone(), Vec::new(), false);
        // A page that cannot be read is kept all the same, so that the sync names it and its cause.
        let read = || extractor.extract_even_if_empty(Path::new("page.html"), &bytes, &(), context).ok();
        if let Some(Extracted { content, crawl_info: Some(crawl_info), .. }) = (kind == "html").then(read).flatten() {
            base = crawl_info.base.and_then(|base| url.join(&base).ok()).unwrap_or(base);
            let is_blank = crawl_info.needs_scripts || content.text.trim().is_empty();
            page.text = digest::hash(&[if is_blank { url.as_str() } else { &content.text }.as_bytes()]);
            (page.lines, page.is_document) = (menus::lines(&content.text), !crawl_info.is_unindexed);
            (links, is_login, words) = (crawl_info.links, crawl_info.is_login, Some(Words::of(&content.text)));
        } else if let Some(listed) = (kind == "xml").then(|| sitemap(&crate::text::decode(&bytes))).flatten() {
            (links, page.is_document) = (listed, false);
        }
        page.is_document &= !directives.noindex;
        links.retain(|_| !directives.nofollow);
        Self {
            words: words.unwrap_or_else(|| Words::of_file(&bytes, &hash)),
            links: links.iter().filter_map(|link| base.join(link.trim()).ok()).collect(),
            page,
            bytes,
            kind,
            is_login,
        }
    }
}

/// The URLs in a sitemap or a sitemap index. Returns `None` for other XML.
pub fn sitemap(xml: &str) -> Option<Vec<String>> {
    let (mut reader, mut listed) = (quick_xml::Reader::from_str(xml), None::<Vec<String>>);
    while let Ok(event) = reader.read_event() {
        match (event, &mut listed) {
            (Event::Start(tag), None) if matches!(tag.local_name().as_ref(), b"urlset" | b"sitemapindex") => {
                listed = Some(Vec::new())
            }
            (Event::Start(tag), Some(listed)) if tag.name().as_ref() == b"loc" => {
                let Ok(span) = reader.read_to_end(tag.name()) else { break };
                let written = xml.get(span.start as usize..span.end as usize).unwrap_or_default().trim();
                let literal = written.strip_prefix("<![CDATA[").and_then(|it| it.strip_suffix("]]>"));
                listed.extend(
                    literal.map(str::to_owned).or_else(|| Some(quick_xml::escape::unescape(written).ok()?.into())),
                );
            }
            (Event::Start(_), None) | (Event::Eof, _) => break,
            _ => {}
        }
    }
    listed
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_sitemap_gives_its_addresses_and_other_xml_none() {
        let xml =
            "<?xml version='1.0'?><urlset><url><loc> /a?x=1&amp;y=2 </loc></url><url><loc><![CDATA[/b]]></loc></url>";
        assert_eq!(super::sitemap(xml).unwrap(), ["/a?x=1&y=2", "/b"]);
        assert_eq!(super::sitemap("<feed><loc>/a</loc></feed>"), None);
    }
}
