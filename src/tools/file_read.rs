//! `file_read`

use std::ops::Range;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::{Content, Locator, Markup, Part, Passage, Place, Region, Section};
use crate::error::ErrorKind;
use crate::search::library::{self, Naming};
use crate::system::real_path;
use crate::text::language::Language;
use crate::text::static_pattern;
use crate::toolkit::{Report, Snapshot, Tool, ToolError, given};
use crate::tools::{Services, which_document, work_folder};

/// Bytes follow a model's tokens more closely than characters do, across both languages.
const STRETCH_BYTES: usize = 4000;
const STRETCH_LINES: usize = 80;
/// A section up to this is given whole. Of a longer one, so much of its opening and so many sub-headings are given.
const SECTION_BYTES: usize = 8000;
const OPENING_BYTES: usize = 1200;
const SUBHEADINGS: usize = 60;
/// The most that is read at once, for a `to_line` or for a model with room.
const LONGEST_STRETCH: usize = 100_000;
/// This holds for Chinese. Other languages have more bytes to a token.
pub(super) const BYTES_PER_TOKEN: usize = 2;
/// A single line may run past the stretch up to this, so that a long paragraph stays whole.
const LINE_BYTES: usize = 12_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileRead {
    /// A document's path or file name, or a path in the work folder. It may end in :FROM-TO.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(required)]
    pub path: Option<String>,
    /// Read only this section: its title, its number, or releases such as 0.26..0.28.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub section: Option<String>,
    /// Where to start: an earlier result's next_line, or a passage's text_lines. Default 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub from_line: Option<usize>,
    /// The last line to read.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub to_line: Option<usize>,
}

#[derive(Debug, Serialize)]
pub struct Excerpt {
    #[serde(flatten)]
    pub passage: Passage,
    pub total_lines: usize,
    /// Where to read on from, unless this is the end.
    pub next_line: Option<usize>,
    /// Whether the text is only the start of one very long line.
    pub cut: bool,
    /// Whether the text is only the opening and the sub-headings of a long section.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_abridged: bool,
}

/// A document or a file, whole.
struct Source {
    id: String,
    path: String,
    content: Content,
}

impl Tool for FileRead {
    const NAME: &str = "file_read";
    const DESCRIPTION: &str = "Read a stretch or a section of one document, or of a text file in the work folder. \
        Example: {\"path\": \"hr/leave.md\", \"from_line\": 40}";
    type Services = Services;
    type Report = Excerpt;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Excerpt, ToolError> {
        let language = snapshot.language;
        let (source, cited) = self.source(services, context, language)?;
        let Source { id, path, content } = source;
        let (total_lines, locator) = (content.text.lines().count(), Locator::new(&content));
        let section = given(&self.section).map(|name| library::section(&content, name, Naming::Sure)).transpose()?;
        let [start, end] = section.as_ref().map_or([1, total_lines], |it| {
            let length = content.text[it.range.clone()].trim_end().len();
            locator.text_lines(&(it.range.start..it.range.start + length)).map(|line| line as usize)
        });
        let (from_line, to_line) = match (self.from_line, cited) {
            (None, Some([first, last])) => (Some(first), self.to_line.or(Some(last))),
            (from_line, _) => (from_line, self.to_line),
        };
        let first = from_line.unwrap_or(start).max(start);
        if first > total_lines.max(1) {
            return Err(ToolError::not_found(language.say(Message::FileEnds { path: &path, total_lines })));
        } else if first > end.max(1) {
            return Err(ToolError::invalid(format!("the section ends at line {end}")));
        }
        let (most_lines, most_bytes) = match (to_line, snapshot.room * BYTES_PER_TOKEN) {
            (Some(last), _) if last < first => return Err(ToolError::invalid("`to_line` is before `from_line`")),
            (Some(last), 0) => (last - first + 1, LONGEST_STRETCH),
            (None, 0) if section.is_some() => (usize::MAX, SECTION_BYTES),
            (None, 0..=STRETCH_BYTES) => (STRETCH_LINES, STRETCH_BYTES),
            (last, room) => {
                (last.map_or(usize::MAX, |last| last - first + 1), room.clamp(STRETCH_BYTES, LONGEST_STRETCH))
            }
        };
        let (mut range, lines, cut) = stretch(&content.text, first, most_lines.min(end.max(1) - first + 1), most_bytes);
        let (mut text, mut next_line) = (content.text[range.clone()].trim_end().to_owned(), first + lines);
        let long = section
            .as_ref()
            .filter(|it| !it.sections.is_empty() && next_line <= end && from_line.or(to_line).is_none());
        if let Some(section) = long {
            (text, range, next_line) = (abridged(&content.text, section), section.range.clone(), start);
        }
        let mut location = locator.locate(&range);
        let last_page = locator.locate(&(range.end.saturating_sub(1)..range.end)).page;
        location.last_page =
            location.last_page.max(last_page.filter(|_| section.is_some() && last_page > location.page));
        let passage = Passage::at(&id, &path, text, location, locator.text_lines(&range));
        let (is_abridged, next_line) = (long.is_some(), Some(next_line).filter(|next| *next <= end));
        let passage = Passage { heading: section.map(|it| it.title), ..passage };
        Ok(Excerpt { passage, total_lines, next_line, cut: cut && !is_abridged, is_abridged })
    }
}

impl FileRead {
    /// Returns the document or file, and the lines that its path ends in, if it is written like a citation.
    fn source(
        &self,
        services: &Services,
        context: &Context,
        language: Language,
    ) -> Result<(Source, Option<[usize; 2]>), ToolError> {
        let path = match (given(&self.path), given(&self.section)) {
            (None, None) => return Err(ToolError::needs("path", language.say(Message::WhichFile))),
            (Some(path), None) => {
                let cited = static_pattern!(r"^(.+?)(:([0-9]{1,9})(?:-([0-9]{1,9}))?(?: \(.*\))?)$").captures(path);
                return match (source(services, path, context, language), cited) {
                    (Ok(whole), cited) if cited.as_ref().is_none_or(|it| whole.path.ends_with(&it[2])) => {
                        Ok((whole, None))
                    }
                    (_, Some(cited)) => {
                        let line = |group| cited.get(group).map_or(&cited[3], |it| it.as_str()).parse().unwrap_or(1);
                        Ok((source(services, &cited[1], context, language)?, Some([line(3), line(4)])))
                    }
                    (other, None) => other.map(|whole| (whole, None)),
                };
            }
            (Some(name), Some(_)) => which_document::named(services, context, language, "path", name)?,
            (None, Some(section)) => {
                which_document::one_of(services.library.with_section(context, section, "")?, language, "path")?
                    .ok_or_else(|| ToolError::not_found(language.say(Message::NoSuchSection { section })))?
            }
        };
        let found = services.collections.document_with_blocks(context, &path)?;
        Ok((Source { id: found.info.id, path: found.info.path, content: library::with_headings(found.content) }, None))
    }
}

/// A section's opening, and a list of as many levels of its sub-headings as fit.
fn abridged(text: &str, section: &Section) -> String {
    fn listed(sections: &[Section], depth: usize, levels: usize) -> Vec<String> {
        let with_inner = |it: &Section| {
            let inner = if depth + 1 < levels { listed(&it.sections, depth + 1, levels) } else { Vec::new() };
            [format!("{}- {}", "  ".repeat(depth), it.title)].into_iter().chain(inner)
        };
        sections.iter().flat_map(with_inner).collect()
    }
    let own = text[section.range.start..section.sections[0].range.start].trim_end();
    let end = own[..own.floor_char_boundary(OPENING_BYTES)].rfind("\n\n").filter(|_| own.len() > OPENING_BYTES);
    let opening = &own[..end.unwrap_or(own.floor_char_boundary(OPENING_BYTES))];
    let lists = (2..=3).rev().map(|levels| listed(&section.sections, 0, levels));
    let list = lists.into_iter().find(|it| it.len() <= SUBHEADINGS).unwrap_or_else(|| listed(&section.sections, 0, 1));
    let more = if opening.len() < own.len() { " …" } else { "" };
    format!("{opening}{more}\n\n{}", list.join("\n")).trim_start().to_owned()
}

fn source(services: &Services, path: &str, context: &Context, language: Language) -> Result<Source, ToolError> {
    match services.collections.document(context, path) {
        Ok(found) => return Ok(Source { id: found.info.id, path: found.info.path, content: found.content }),
        Err(error) if error.kind == ErrorKind::Invalid => return Err(ToolError::needs("path", error.message)),
        Err(error) if error.kind != ErrorKind::NotFound => return Err(error.into()),
        Err(_) if !context.criteria.is_empty() && services.settings.tools.work_folder(context).is_none() => {
            return Err(ToolError::not_found(language.say(Message::OutOfScope { path })));
        }
        Err(_) => {}
    }
    let Some(folder) = services.settings.tools.work_folder(context) else {
        return Err(ToolError::not_found(language.say(Message::NoWorkFolder { path })));
    };
    // The work folder may hold the files of restricted documents.
    let is_hidden = services.collections.hides_file(context, &real_path::locate(&folder.join(path)))?;
    let read = if is_hidden { Err(work_folder::Unread::Missing) } else { work_folder::read(folder, Path::new(path)) };
    let (path, text) = read.map_err(|why| why.explain(path, language))?;
    let path = path.to_string_lossy().into_owned();
    let regions = vec![Region { start: 0, place: Place::Lines { first: 1 } }];
    Ok(Source { id: path.clone(), path, content: Content::new(text, Markup::Plain, regions) })
}

/// The bytes of whole lines from line `first` on, how many lines, and whether the line was cut.
fn stretch(text: &str, first: usize, most_lines: usize, most_bytes: usize) -> (Range<usize>, usize, bool) {
    let mut lines = text.split_inclusive('\n');
    let start: usize = lines.by_ref().take(first - 1).map(str::len).sum();
    let opening = lines.next().unwrap_or_default();
    if opening.len() > LINE_BYTES.max(most_bytes) {
        return (start..start + opening.floor_char_boundary(LINE_BYTES.max(most_bytes)), 1, true);
    }
    let (mut length, mut count) = (opening.len(), 1);
    for line in lines.take(most_lines - 1) {
        if length + line.len() > most_bytes {
            break;
        }
        length += line.len();
        count += 1;
    }
    (start..start + length, count, false)
}

impl Excerpt {
    pub fn parts(&self, snapshot: &Snapshot) -> Vec<Part> {
        let (language, path, total) = (snapshot.language, &self.passage.path, self.total_lines);
        let marker = &snapshot.marker(0);
        if total == 0 {
            return Part::from_markdown(&language.say(Message::EmptyFile { path, marker }));
        }
        let [first, last] = self.passage.text_lines;
        let heading = language.say(Message::Excerpt { path, first, last, total, marker });
        let text = format!("{}{}", self.passage.text, if self.cut { "…" } else { "" });
        let onward = self.next_line.map(|next| {
            language.say(if self.is_abridged {
                Message::OnlySubheadings { lines: last - first + 1 }
            } else {
                Message::GoesOn { next }
            })
        });
        let onward = Part::from_markdown(onward.unwrap_or_default().trim_start());
        [Part::from_markdown(&heading), Part::of_passage(&text, self.passage.dialect()), onward].concat()
    }
}

impl Report for Excerpt {
    fn say(&self, snapshot: &Snapshot) -> String {
        Part::markdown(&self.parts(snapshot))
    }

    fn brief(&self) -> Option<String> {
        let ([first, last], onward) =
            (self.passage.text_lines, self.next_line.map(|next| format!("; next_line {next}")));
        let abridged = if self.is_abridged { ", only the opening and the sub-headings" } else { "" };
        let heading = format!(
            "{}, lines {first}-{last} of {}{abridged}{}",
            self.passage.path,
            self.total_lines,
            onward.unwrap_or_default()
        );
        Some(format!("{heading}\n{}{}", self.passage.text, if self.cut { "…" } else { "" }))
    }

    fn passages(&self) -> Vec<Passage> {
        vec![self.passage.clone()]
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

        #[test]
        fn reading_on_gives_the_whole_text_once(lines in prop::collection::vec("[a-z 文]{0,300}", 1..200)) {
            let text = lines.join("\n");
            let (mut read, mut first) = (String::new(), 1);
            while first <= text.lines().count() {
                let (range, count, _) = stretch(&text, first, STRETCH_LINES, STRETCH_BYTES);
                prop_assert!(range.len() <= STRETCH_BYTES);
                read += &text[range];
                first += count;
            }
            prop_assert_eq!(read, text);
        }
    }
}
