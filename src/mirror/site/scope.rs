//! Which addresses belong to a site, and the file that each is kept in.

use percent_encoding::percent_decode_str;
use url::Url;

use crate::system::digest;

const MAX_NAME_BYTES: usize = 100;
const MAX_PATH_BYTES: usize = 700;

pub struct Scope {
    start: Url,
    /// The path of the folder that every page is below.
    root: String,
}

impl Scope {
    pub fn of(start: &Url) -> Self {
        let (folder, last) = start.path().rsplit_once('/').unwrap_or_default();
        let root = if last.is_empty() || extension(start).is_some() { folder } else { start.path() };
        Self { start: start.clone(), root: format!("{root}/") }
    }

    pub fn label(&self) -> String {
        format!("{}{}", self.start.authority(), percent_decode_str(self.root.trim_end_matches('/')).decode_utf8_lossy())
    }

    /// The address of `name` in the folder that every page is below.
    pub fn below(&self, name: &str) -> Url {
        let mut url = self.start.clone();
        url.set_path(&format!("{}{name}", self.root));
        url.set_query(None);
        url
    }

    /// Normalises a link's URL, or returns `None` if it is outside the site.
    pub fn admit(&self, mut url: Url) -> Option<Url> {
        url.set_fragment(None);
        let kept = url.query().unwrap_or_default().split('&').filter(|it| !it.is_empty() && !it.starts_with("utm_"));
        let query = kept.collect::<Vec<_>>().join("&");
        url.set_query(Some(query.as_str()).filter(|it| !it.is_empty()));
        let is_below = format!("{}/", url.path()).starts_with(&self.root) && url.as_str().len() <= 3 * MAX_PATH_BYTES;
        (url.origin() == self.start.origin() && url.authority() == self.start.authority() && is_below).then_some(url)
    }

    /// The relative path to save a page under. It cannot escape its folder on any system. With `is_taken`, a hash of
    /// the URL makes it unique.
    pub fn file(&self, url: &Url, kind: &str, is_taken: bool) -> String {
        let below = url.path().get(self.root.len()..).unwrap_or_default();
        let mut names: Vec<String> = below.split('/').map(plain).collect();
        let last = names.pop().filter(|it| !it.is_empty()).unwrap_or_else(|| "index".to_owned());
        names.retain(|name| !name.is_empty());
        let stem =
            last.rsplit_once('.').filter(|(_, it)| it.eq_ignore_ascii_case(kind)).map_or(&*last, |(stem, _)| stem);
        let is_long = names.iter().map(|name| name.len() + 1).sum::<usize>() > MAX_PATH_BYTES;
        let mark = format!("-{:.8}", digest::show(digest::id(&[url.as_str().as_bytes()])));
        // A folder cannot have a file's name.
        let folders = names
            .iter()
            .filter(|_| !is_long)
            .map(|name| if has_extension(name) { format!("{name}_/") } else { format!("{name}/") });
        format!(
            "{}{stem}{}.{kind}",
            folders.collect::<String>(),
            if is_taken || is_long || url.query().is_some() { &mark } else { "" }
        )
    }
}

fn plain(segment: &str) -> String {
    let name = percent_decode_str(segment)
        .decode_utf8_lossy()
        .replace(|c: char| c.is_control() || r#"/\<>:"|?*"#.contains(c), "_");
    name[..name.floor_char_boundary(MAX_NAME_BYTES)].trim_matches(['.', ' ']).to_owned()
}

fn has_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, it)| it.starts_with(|c: char| c.is_ascii_alphabetic()))
}

/// The URL's extension in lower case. A version such as `v1.2` has none, and a compressed sitemap's is `xml`.
pub fn extension(url: &Url) -> Option<String> {
    let last = url.path().rsplit('/').next().filter(|last| has_extension(last))?;
    let last = last.strip_suffix(".gz").filter(|packed| packed.ends_with(".xml")).unwrap_or(last);
    Some(last.rsplit_once('.')?.1.to_lowercase())
}

#[cfg(test)]
mod tests {
    use std::path::{Component, Path};

    use proptest::prelude::*;

    use super::*;

    #[test]
    fn a_site_is_what_lies_below_its_address() {
        for start in ["https://a.example/guide", "https://a.example/guide/", "https://a.example/guide/intro.html"] {
            let start = Url::parse(start).unwrap();
            let admits = |link: &str| Scope::of(&start).admit(start.join(link).unwrap()).map(String::from);
            assert_eq!(admits("/guide/x?utm_source=y#z").unwrap(), "https://a.example/guide/x");
            for outside in
                ["/guides/x", "/guide/../x", "http://a.example/guide/x", "//b.example/guide/x", "//u@a.example/guide/x"]
            {
                assert_eq!(admits(outside), None, "{outside}");
            }
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_file_stays_in_its_folder(link in "(/|\\.|%2e|%2f|%5c|%00|\\?|a|文|\\.html|C:){0,12}") {
            let start = Url::parse("https://a.example/guide/").unwrap();
            let scope = Scope::of(&start);
            if let Some(url) = start.join(&link).ok().and_then(|url| scope.admit(url)) {
                let file = scope.file(&url, "html", false);
                prop_assert!(Path::new(&file).components().all(|part| matches!(part, Component::Normal(_))), "{file}");
                prop_assert!(!file.contains(['\\', '\0', ':']) && !file.contains("/.") && !file.starts_with('.'), "{file}");
            }
        }
    }
}
