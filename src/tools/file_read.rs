//! `file_read`

use std::ops::Range;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::document::markdown::without_markers;
use crate::document::{Content, Locator, Markup, Passage, Place, Region};
use crate::error::ErrorKind;
use crate::text::language::Language;
use crate::toolkit::{Report, Snapshot, Tool, ToolError, given};
use crate::tools::{Services, work_folder};

/// Bytes follow a model's tokens more closely than characters do, across both languages.
const STRETCH_BYTES: usize = 4000;
const STRETCH_LINES: usize = 80;
/// The most that is read at once, for a `to_line` or for a model with room.
const LONGEST_STRETCH: usize = 100_000;
/// Of Chinese, which is the least.
pub(super) const BYTES_PER_TOKEN: usize = 2;
/// A single line may run past the stretch up to this, so that a long paragraph stays whole.
const LINE_BYTES: usize = 12_000;

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct FileRead {
    /// A document's path or file name, or a path in the work folder.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(required)]
    pub path: Option<String>,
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
}

/// A document or a file, whole.
struct Source {
    id: String,
    path: String,
    content: Content,
}

impl Tool for FileRead {
    const NAME: &str = "file_read";
    const DESCRIPTION: &str = "Read a stretch of one document, or of a text file in the work folder. \
        Example: {\"path\": \"hr/leave.md\", \"from_line\": 40}";
    type Services = Services;
    type Report = Excerpt;

    fn run(&self, services: &Services, context: &Context, snapshot: &Snapshot) -> Result<Excerpt, ToolError> {
        let language = snapshot.language;
        let path = given(&self.path).ok_or_else(|| ToolError::needs("path", language.say(Message::WhichFile)))?;
        let Source { id, path, content } = source(services, path, context, language)?;
        let total_lines = content.text.lines().count();
        let first = self.from_line.unwrap_or(1).max(1);
        if first > total_lines.max(1) {
            return Err(ToolError::not_found(language.say(Message::FileEnds { path: &path, total_lines })));
        }
        let (most_lines, most_bytes) = match (self.to_line, snapshot.room * BYTES_PER_TOKEN) {
            (Some(last), _) if last < first => return Err(ToolError::invalid("`to_line` is before `from_line`")),
            (Some(last), 0) => (last - first + 1, LONGEST_STRETCH),
            (None, 0..=STRETCH_BYTES) => (STRETCH_LINES, STRETCH_BYTES),
            (last, room) => {
                (last.map_or(usize::MAX, |last| last - first + 1), room.clamp(STRETCH_BYTES, LONGEST_STRETCH))
            }
        };
        let (range, lines, cut) = stretch(&content.text, first, most_lines, most_bytes);
        let locator = Locator::new(&content);
        let text = content.text[range.clone()].trim_end().to_owned();
        let passage = Passage::at(&id, &path, text, locator.locate(&range), locator.text_lines(&range));
        Ok(Excerpt { passage, total_lines, next_line: Some(first + lines).filter(|next| *next <= total_lines), cut })
    }
}

fn source(services: &Services, path: &str, context: &Context, language: Language) -> Result<Source, ToolError> {
    match services.collections.document(context, path) {
        Ok(found) => return Ok(Source { id: found.info.id, path: found.info.path, content: found.content }),
        Err(error) if error.kind == ErrorKind::Invalid => return Err(ToolError::needs("path", error.message)),
        Err(error) if error.kind != ErrorKind::NotFound => return Err(error.into()),
        Err(_) => {}
    }
    let Some(folder) = services.settings.tools.work_folder(context) else {
        return Err(ToolError::not_found(language.say(Message::NoWorkFolder { path })));
    };
    let (path, text) = work_folder::read(folder, Path::new(path)).map_err(|why| why.explain(path, language))?;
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

impl Report for Excerpt {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, path, total) = (snapshot.language, &self.passage.path, self.total_lines);
        let marker = &snapshot.marker(0);
        if total == 0 {
            return language.say(Message::EmptyFile { path, marker });
        }
        let [first, last] = self.passage.text_lines;
        let heading = language.say(Message::Excerpt { path, first, last, total, marker });
        let ellipsis = if self.cut { "…" } else { "" };
        let onward = self.next_line.map(|next| language.say(Message::GoesOn { next }));
        format!("{heading}\n\n{}{ellipsis}{}", without_markers(&self.passage.text), onward.unwrap_or_default())
    }

    fn brief(&self) -> Option<String> {
        let ([first, last], onward) =
            (self.passage.text_lines, self.next_line.map(|next| format!("; next_line {next}")));
        let heading = format!(
            "{}, lines {first}-{last} of {}{}",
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
