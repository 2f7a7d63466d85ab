//! Finds the section that is asked for by its title, its number or its release.

use std::cmp::Reverse;

use super::{Library, Naming, document};
use crate::collection::View;
use crate::context::Context;
use crate::document::{Clause, Content, Markup, Section, TRAIL_SEPARATOR, clauses};
use crate::error::{Error, Result};
use crate::search::rank::{self, Ranked};
use crate::text::{static_pattern, terms};

/// The most documents that are opened to look for a section, and the most passages by which they are chosen.
const TRIED_DOCUMENTS: usize = 8;
const TRIED_PASSAGES: usize = 40;
/// Words that may be no title at all have to be this much of one.
const CONVINCING_SHARE: f32 = 0.6;
/// If two sections have one name, and one is this many times as long, the longer is meant.
const MUCH_LONGER: usize = 4;
/// A numbered clause is titled by its first sentence, cut to this.
const TITLE_CHARS: usize = 60;
/// An error names so many sections.
const LISTED: usize = 12;

/// The number with which a title opens, as in `4.2`, `Item 1A` or `第四章`.
pub struct Label<'a> {
    kind: String,
    number: String,
    /// Whether it has a word or a mark which shows that it is no figure.
    is_marked: bool,
    rest: &'a str,
}

impl<'a> Label<'a> {
    fn of(title: &'a str) -> Option<Self> {
        const ROMAN: &str = "i ii iii iv v vi vii viii ix x xi xii xiii xiv xv xvi xvii xviii xix xx";
        let found = static_pattern!(concat!(
            r"^[\[( ]*(?:(?<kind>(?i-u:section|chapter|part|item|article|clause|rule|appendix|annex|schedule|exhibit|note) |§) ?",
            r"(?<named>[0-9]{1,4}(?:\.[0-9]{1,3})*[A-Za-z]?|(?i-u:[ivx]{1,5}|[a-z]))(?-u:\b)",
            r"|第 ?(?<chinese>[0-9零〇一二三四五六七八九十百千]{1,8}) ?(?<division>[章节条编]|部分)",
            r"|(?<bare>[0-9]{1,3}(?:\.[0-9]{1,3})*)(?-u:\b)|(?<listed>[一二三四五六七八九十]{1,3})、)(?<mark>[.:)\]、])?",
        ))
        .captures(title)?;
        let group = |names: &[&str]| names.iter().find_map(|name| found.name(name)).map(|it| it.as_str());
        let (number, kind) =
            (Clause::number_of(group(&["named", "chinese", "bare", "listed"])?), group(&["kind", "division"]));
        let number = ROMAN.split(' ').position(|it| it == number).map_or(number, |at| (at + 1).to_string());
        Some(Self {
            is_marked: number.contains('.') || group(&["kind", "division", "listed", "mark"]).is_some(),
            kind: kind.unwrap_or_default().trim().to_lowercase().replace('§', "section"),
            rest: title[found.get_match().end()..].trim_start_matches([' ', '\u{3000}', '-', '–', '—', '*']),
            number,
        })
    }

    /// A title without its number, unless that is all of it.
    pub fn stripped(title: &'a str) -> &'a str {
        Self::of(title).filter(|it| it.is_marked && it.rest.contains(char::is_alphabetic)).map_or(title, |it| it.rest)
    }

    /// How well it fits a label that was asked for. People call any numbered part a section.
    fn fit(&self, asked: &Self) -> Option<f32> {
        match asked.kind.as_str() {
            _ if self.number != asked.number => None,
            kind if kind == self.kind => Some(1.0),
            _ if self.kind.is_empty() => Some(0.9),
            "" | "section" => Some(0.8),
            _ => None,
        }
    }
}

/// In plain text too, a line that is underlined is a heading.
pub fn with_headings(mut content: Content) -> Content {
    if content.markup == Markup::Plain {
        content.markup = Markup::Markdown;
        content.complete_structure();
        content.markup = Markup::Plain;
    }
    content
}

/// `name` may have the titles above it, as in `Plans › Price`, or be a run, as in `0.26..0.28` or `0.26..`.
pub fn section(content: &Content, name: &str, naming: Naming) -> Result<Section> {
    let (mut above, mut found) = (None::<Section>, Vec::new());
    for name in name.split(TRAIL_SEPARATOR).flat_map(|it| it.split(" > ")).map(str::trim) {
        let all = match &above {
            Some(section) => places(&section.sections, ""),
            None => places(&content.sections, ""),
        };
        found = match name.split_once("..") {
            Some((first, last)) => Vec::from_iter(run(content, &all, [first.trim(), last.trim()], naming)),
            None => called(content, &all, name, naming),
        };
        let [only] = &found[..] else { break };
        above = Some(only.section.clone());
    }
    let listed = |titles: Vec<&str>| titles[..titles.len().min(LISTED)].join("; ");
    match &found[..] {
        [only] => Ok(only.section.clone()),
        [] => {
            let tops = if let [only] = &content.sections[..] { &only.sections } else { &content.sections };
            let titles = listed(tops.iter().map(|it| it.title.as_str()).collect());
            let advice = if titles.is_empty() { String::new() } else { format!("; the first are {titles}") };
            Err(Error::not_found(format!("no section is called {name:?}{advice}")))
        }
        several => {
            let trails = listed(several.iter().map(|it| it.trail.as_str()).collect());
            Err(Error::invalid(format!("several sections are called {name:?}; name one of {trails}")))
        }
    }
}

/// A section, with its title after those above it.
struct Place<'a> {
    section: &'a Section,
    trail: String,
}

struct Found {
    section: Section,
    trail: String,
}

/// Every section of a tree, in the order of the text.
fn places<'a>(sections: &'a [Section], above: &str) -> Vec<Place<'a>> {
    let with_inner = |section: &'a Section| {
        let trail = format!("{above}{}", section.title);
        let inner = places(&section.sections, &format!("{trail}{TRAIL_SEPARATOR}"));
        [Place { section, trail }].into_iter().chain(inner)
    };
    sections.iter().flat_map(with_inner).collect()
}

/// Returns the sections that fit `name` best. There are several if they fit equally well.
fn called(content: &Content, all: &[Place], name: &str, naming: Naming) -> Vec<Found> {
    let (label, wanted) = (Label::of(name).filter(|it| it.rest.is_empty()), terms::of(Label::stripped(name)));
    let fit = |title: &str| match &label {
        _ if terms::fold(title) == terms::fold(name) => Some(2.0),
        Some(asked) => Label::of(title)?.fit(asked),
        None => {
            let own = terms::of(Label::stripped(title));
            let share = own.iter().filter(|term| wanted.contains(term)).count() as f32 / own.len().max(1) as f32;
            let is_held = !wanted.is_empty() && wanted.iter().all(|term| own.contains(term));
            (is_held && (naming == Naming::Sure || share >= CONVINCING_SHARE)).then_some(share)
        }
    };
    let headed = best(all.iter().filter_map(|it| Some((fit(&it.section.title)?, it))).collect());
    if !headed.is_empty() {
        return headed;
    } else if let Some(asked) = version(name).filter(|_| name.split_whitespace().count() <= 2)
        && let Some(releases) = releases(all, &asked, Some(&asked))
    {
        return vec![releases];
    }
    let capitals = if content.sections.is_empty() { under_capitals(content) } else { Vec::new() };
    let capitals = places(&capitals, "");
    let headed = best(capitals.iter().filter_map(|it| Some((fit(&it.section.title)?, it))).collect());
    if label.is_none() && !headed.is_empty() {
        return headed;
    }
    let numbered: Vec<_> = clauses::all(content).into_iter().map(|it| (as_section(content, &it), it)).collect();
    let numbered: Vec<_> =
        numbered.iter().map(|(section, it)| (Place { section, trail: section.title.clone() }, it)).collect();
    let is_clause = |asked: &Label| ["", "section", "clause", "article", "rule", "item", "条"].contains(&&*asked.kind);
    let fit = |place: &Place, clause: &Clause| match &label {
        Some(asked) => (is_clause(asked) && asked.number == clause.number).then_some(f32::from(!clause.is_item)),
        None => fit(&place.section.title).filter(|share| *share >= 1.0),
    };
    best(numbered.iter().filter_map(|(place, clause)| Some((fit(place, clause)?, place))).collect())
}

fn best(mut fitting: Vec<(f32, &Place)>) -> Vec<Found> {
    let most = fitting.iter().map(|(fit, _)| *fit).fold(0.0, f32::max);
    fitting.retain(|(fit, _)| *fit >= most);
    fitting.sort_by_key(|(_, it)| Reverse(it.section.range.len()));
    if let [(_, longest), (_, next), ..] = fitting[..] {
        let [longest, next] = [longest, next].map(|it| &it.section.range);
        if longest.contains(&next.start) || longest.len() >= MUCH_LONGER * next.len() {
            fitting.truncate(1);
        }
    }
    fitting.sort_by_key(|(_, it)| it.section.range.start);
    fitting.into_iter().map(|(_, it)| Found { section: it.section.clone(), trail: it.trail.clone() }).collect()
}

/// Plain text with no other headings, such as a manual page, may have a few words in capitals on a line of their own.
fn under_capitals(content: &Content) -> Vec<Section> {
    let lines = static_pattern!(r"(?:\A|\n[ \t\r]*\n)([A-Z][A-Z &/-]{2,40}[A-Z]):?[ \t\r]*(?m:$)");
    let titles: Vec<_> = lines.captures_iter(&content.text).filter_map(|it| it.get(1)).collect();
    let ends = titles.iter().skip(1).map(|next| next.start()).chain([content.text.len()]);
    let section = |(title, end): (&regex::Match, usize)| Section {
        title: title.as_str().to_owned(),
        range: title.start()..end,
        body: title.end(),
        defines: None,
        sections: Vec::new(),
    };
    titles.iter().zip(ends).map(section).collect()
}

fn as_section(content: &Content, Clause { range, .. }: &Clause) -> Section {
    let line =
        content.text[range.clone()].lines().next().unwrap_or_default().trim_matches([' ', '\t', '*', '#', '>', '|']);
    let words = Label::stripped(line);
    let end = line.len() - words.len() + words.find(['.', '。']).unwrap_or(words.len());
    let title = format!("{:.TITLE_CHARS$}", &line[..end]);
    Section { title, range: range.clone(), body: range.start, defines: None, sections: Vec::new() }
}

fn version(title: &str) -> Option<Vec<u32>> {
    let found = static_pattern!(r"[0-9]+(?:\.[0-9]+)+").find(title)?;
    found.as_str().split('.').map(|part| part.parse().ok()).collect()
}

/// From the release `first` to the last of `last`, in whichever order the document has them. `0.28` has `0.28.1` too.
fn releases(all: &[Place], first: &[u32], last: Option<&[u32]>) -> Option<Found> {
    let cut = |own: &[u32], like: &[u32]| Vec::from_iter(own.iter().copied().chain([0; 4]).take(like.len()));
    let versioned = all.iter().filter_map(|it| Some((it, version(&it.section.title)?)));
    let depth = |place: &Place| place.trail.matches(TRAIL_SEPARATOR).count();
    let level = versioned.clone().filter(|(_, own)| cut(own, first) == first).map(|(it, _)| depth(it)).min()?;
    let is_between = |own: &[u32]| *cut(own, first) >= *first && last.is_none_or(|last| *cut(own, last) <= *last);
    let (between, versions): (Vec<_>, Vec<_>) =
        versioned.filter(|(it, own)| depth(it) <= level && is_between(own)).unzip();
    let has_last = last.is_none_or(|last| versions.iter().any(|own| cut(own, last) == last));
    joined(all, &between.first()?.section.range, &between.last()?.section.range).filter(|_| has_last)
}

fn run(content: &Content, all: &[Place], names: [&str; 2], naming: Naming) -> Option<Found> {
    match names.map(version) {
        [Some(first), None] if names[1].is_empty() => return releases(all, &first, None),
        [Some(a), Some(b)] if let Some(found) = releases(all, (&a).min(&b), Some((&a).max(&b))) => return Some(found),
        _ => {}
    }
    match names.map(|name| called(content, all, name, naming)).each_ref().map(Vec::as_slice) {
        [[first], [last]] => joined(all, &first.section.range, &last.section.range),
        _ => None,
    }
}

/// All from one stretch of the text to another, as one section.
fn joined(all: &[Place], a: &std::ops::Range<usize>, b: &std::ops::Range<usize>) -> Option<Found> {
    let (range, mut sections) = (a.start.min(b.start)..a.end.max(b.end), Vec::<Section>::new());
    for Place { section, .. } in all {
        let start = sections.last().map_or(range.start, |last| last.range.end);
        sections.extend((start <= section.range.start && section.range.end <= range.end).then(|| (*section).clone()));
    }
    let section = match &sections[..] {
        [only] => only.clone(),
        all => {
            let title = all.first().zip(all.last()).map(|(first, last)| format!("{} … {}", first.title, last.title));
            Section { title: title.unwrap_or_default(), body: range.start, range, defines: None, sections }
        }
    };
    (!section.range.is_empty()).then(|| Found { trail: section.title.clone(), section })
}

impl Library {
    /// Returns those of `paths` whose documents have exactly one section of this name.
    pub fn having_section(
        &self,
        context: &Context,
        paths: &[String],
        name: &str,
        naming: Naming,
    ) -> Result<Vec<String>> {
        let found = self.collections.view(context, |view| {
            let mut having = Vec::new();
            for path in paths.iter().take(TRIED_DOCUMENTS) {
                let Ok(row) = document(view, path) else { continue };
                having.extend(section(&with_headings(view.content(row.key)?), name, naming).ok().map(|_| path.clone()));
            }
            Ok(having)
        });
        Ok(found?.unwrap_or_default())
    }

    /// Like [`Self::having_section`], among all documents that have the words of `about`. Documents with those words in
    /// their names are preferred.
    pub fn with_section(&self, context: &Context, name: &str, about: &str) -> Result<Vec<String>> {
        let about = terms::of(about);
        let likely = self.collections.view(context, |view| {
            let (mut named, mut others) = (Vec::new(), Vec::new());
            for key in likely_documents(view, name)? {
                let (row, held) = (view.document(key)?, view.document_terms(key)?);
                let own = terms::of(&format!("{} {}", row.file.path, row.title.unwrap_or_default()));
                if about.iter().all(|term| own.contains(term) || held.get(terms::id(term)) > 0) {
                    if about.iter().any(|term| own.contains(term)) { &mut named } else { &mut others }
                        .push(row.file.path);
                }
            }
            Ok([named, others])
        })?;
        for paths in likely.into_iter().flatten() {
            let mut having = self.having_section(context, &paths, name, Naming::Possible)?;
            if !having.is_empty() {
                having.sort();
                return Ok(having);
            }
        }
        Ok(Vec::new())
    }
}

/// The keys of the documents whose passages have most of a section's name, best first.
fn likely_documents(view: &View, name: &str) -> Result<Vec<i64>> {
    let with_patch = |name: &str| version(name).map_or(name.to_owned(), |_| format!("{name} {name}.0"));
    let ids = name.split("..").flat_map(|it| terms::of(&with_patch(it))).map(|it| terms::id(&it));
    let mut keys = Vec::new();
    for Ranked { row, .. } in rank::holding(view, ids, None, view.document_filter()?, TRIED_PASSAGES)? {
        if !keys.contains(&row.document_key) {
            keys.push(row.document_key);
        }
    }
    Ok(keys)
}
