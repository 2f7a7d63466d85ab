//! Requests about named documents: a summary, a section, or the differences of two.

use super::{Understanding, words};
use crate::error::Result;
use crate::intent::wording::{bare, length};
use crate::search::library::{Naming, has_same_shape};
use crate::search::words::document_noun;
use crate::text::terms;
use crate::tools::{Call, CompareDocuments, FileRead, OutlineDocument};

/// A longer reply to "which document?" is a new request.
const ANSWER_WORDS: usize = 6;

/// A section that some documents have.
struct Located {
    section: String,
    /// The path of the only one, or else what they were called.
    document: Option<String>,
}

impl Understanding<'_> {
    pub(super) fn of_documents(&self, text: &str) -> Result<Option<Call>> {
        let comparison = self.comparison(text)?;
        // "Between 1.0 and 2.0" means two files if they are versions of one, and otherwise a changelog's releases.
        let is_of_versions = comparison.as_ref().is_some_and(|it| has_same_shape(&it.first, &it.second));
        let mut located = if is_of_versions { None } else { self.releases(text)? };
        if let (None, Some(comparison)) = (&located, comparison) {
            return Ok(Some(Call::Compare(comparison)));
        }
        for found in words::reading_of().iter().filter_map(|form| form.captures(text)) {
            located = located.map_or_else(|| self.section(&found["it"]), |it| Ok(Some(it)))?;
        }
        match located {
            Some(Located { section, document }) => {
                Ok(Some(Call::Read(FileRead { path: document, section: Some(section), ..FileRead::default() })))
            }
            None => Ok(self.summary(text)?.map(Call::Outline)),
        }
    }

    fn called(&self, name: &str) -> Result<Vec<String>> {
        self.library.called(self.context, name, Naming::Sure)
    }

    /// The one that the conversation is narrowed to, or else the one just cited.
    fn in_view(&self) -> Result<Option<String>> {
        Ok(self.library.only_document(self.context)?.or_else(|| self.last_cited().map(|it| it.path.clone())))
    }

    fn comparison(&self, text: &str) -> Result<Option<CompareDocuments>> {
        for found in words::comparison_of().iter().filter_map(|form| form.captures(text)) {
            let names = [found["first"].trim(), found["second"].trim()];
            // Any two things can be compared, so topics are not taken for documents.
            if !names.iter().any(|name| is_document(name) || name.contains(char::is_numeric)) {
                continue;
            }
            if let Some((first, second)) = self.compared(names[0], names[1])?.zip(self.compared(names[1], names[0])?)
                && first != second
            {
                return Ok(Some(CompareDocuments { first, second, offset: None }));
            }
        }
        let Some(found) = words::comparison_of_versions().iter().find_map(|form| form.captures(text)) else {
            return Ok(None);
        };
        let mut paths = self.called(&found["it"])?;
        paths.sort();
        let both = <[String; 2]>::try_from(paths).ok();
        Ok(both.map(|[first, second]| CompareDocuments { first, second, offset: None }))
    }

    /// In "the 2025 and 2026 travel policies", one has the rest of its name from the other.
    fn compared(&self, own: &str, other: &str) -> Result<Option<String>> {
        let is_digit = |c: char| c.is_ascii_digit();
        let own_words: Vec<_> = own.split_whitespace().filter(|word| !terms::of(word).is_empty()).collect();
        let shared = match own.contains(is_digit) {
            true => words::number_in_name().replace_all(other, " ").into_owned(),
            false => other.split_once(' ').map_or("", |(_, rest)| rest).to_owned(),
        };
        let is_partial = own_words.iter().filter(|word| !word.contains(is_digit)).count() <= 1 && !is_file(own);
        let is_only_a_number = own_words.concat().chars().filter(|c| c.is_alphabetic()).count() <= 2;
        let completed = is_partial.then(|| format!("{own} {}", shared.trim()).trim().to_owned());
        for name in completed.into_iter().chain((!is_only_a_number || !is_partial).then(|| own.to_owned())) {
            let paths = self.called(&name)?;
            if !paths.is_empty() {
                return Ok(Some(path_or_name(paths, &name)));
            }
        }
        Ok(None)
    }

    fn releases(&self, text: &str) -> Result<Option<Located>> {
        let Some(found) = words::changes_in().iter().find_map(|form| form.captures(text)) else { return Ok(None) };
        let group = |name| found.name(name).map_or("", |it| it.as_str());
        let is_run = !group("to").is_empty() || !group("since").is_empty();
        let section = format!("{}{}{}", group("it"), if is_run { ".." } else { "" }, group("to"));
        let section = if group("part").is_empty() { section } else { format!("{section} > {}", group("part")) };
        let about = words::release_noun().replace_all(&["about", "of", "also"].map(group).join(" "), " ").into_owned();
        self.anywhere(section, &about)
    }

    fn anywhere(&self, section: String, about: &str) -> Result<Option<Located>> {
        let mut paths = self.library.with_section(self.context, &section, about)?;
        if let Some(cited) = self.last_cited().filter(|it| paths.contains(&it.path)) {
            paths = vec![cited.path.clone()];
        }
        Ok((!paths.is_empty()).then(|| Located { section, document: paths.pop().filter(|_| paths.is_empty()) }))
    }

    /// Finds the section meant by words such as "the risk factors in the annual report" or "the Fees section".
    fn section(&self, asked: &str) -> Result<Option<Located>> {
        let joints = words::section_joint().captures_iter(asked).map(|joint| {
            let start = joint.name("kept").map_or(joint.get_match().end(), |kept| kept.start());
            let (before, after) = (&asked[..joint.get_match().start()], &asked[start..]);
            if joint.name("of").is_some() { (before, after) } else { (after, before) }
        });
        for (section, document) in joints {
            let (section, naming) = section_name(section);
            let called =
                if points_to_view(document) { Vec::from_iter(self.in_view()?) } else { self.called(document)? };
            let paths = self.library.having_section(self.context, &called, &section, naming)?;
            if !paths.is_empty() {
                return Ok(Some(Located { section, document: Some(path_or_name(paths, document)) }));
            }
        }
        let (section, naming) = section_name(asked);
        if naming == Naming::Possible || words::section_joint().captures_iter(asked).any(|it| it.name("kept").is_none())
        {
            return Ok(None);
        }
        match self.library.having_section(self.context, &Vec::from_iter(self.in_view()?), &section, naming)?.pop() {
            Some(path) => Ok(Some(Located { section, document: Some(path) })),
            // A search finds a number in any document, and shows each that has it.
            None if words::numbered_section().is_match(asked) => Ok(None),
            None => self.anywhere(section, ""),
        }
    }

    fn summary(&self, text: &str) -> Result<Option<OutlineDocument>> {
        let of = |path| Some(OutlineDocument { path, ..OutlineDocument::default() });
        for found in words::summary_of().iter().filter_map(|form| form.captures(text)) {
            let name = found.name("it").or(found.name("topic")).map_or("", |it| it.as_str());
            let is_order = found.name("topic").is_none();
            if points_to_view(name) {
                // With nothing in view, the tool asks which.
                let path = self.in_view()?.or((is_order && self.memory.turns.is_empty()).then(String::new));
                if let Some(path) = path {
                    return Ok(of(path));
                }
                continue;
            }
            let naming = if is_document(name) { Naming::Sure } else { Naming::Possible };
            let paths = self.library.called(self.context, name, naming)?;
            // "What is leave about?" and "What does the insurance cover?" may ask about a topic.
            let is_titled = length(name) > 2 && text.ends_with("about");
            if !paths.is_empty() && (is_order || is_document(name) || is_titled) {
                return Ok(of(path_or_name(paths, name)));
            } else if is_order && let Some(Located { section, document: Some(path) }) = self.section(name)? {
                return Ok(Some(OutlineDocument { path, section: Some(section), offset: None }));
            }
        }
        Ok(self.library.latest(self.context, text)?.and_then(of))
    }

    /// The call with the document that a reply to "which do you mean?" chooses.
    pub(super) fn with_chosen_document(&self, call: &Call, reply: &str) -> Option<Call> {
        let mut call = call.clone();
        let (name, candidates) = match &mut call {
            Call::Compare(CompareDocuments { first, second, .. }) => [first, second]
                .into_iter()
                .find_map(|name| self.called(name).ok().filter(|it| it.len() > 1).map(|it| (name, it)))?,
            Call::Outline(OutlineDocument { path, .. })
            | Call::Read(FileRead { path: Some(path), section: Some(_), .. }) => {
                let candidates = self.called(path).ok()?;
                (path, candidates)
            }
            Call::Read(FileRead { path, section: Some(section), .. }) => {
                (path.insert(String::new()), self.library.with_section(self.context, section, "").ok()?)
            }
            _ => return None,
        };
        let reply = Some(bare(reply)).filter(|reply| length(reply) <= ANSWER_WORDS)?;
        let (called, said) = (self.called(reply).ok()?, terms::of(&document_noun().replace_all(reply, " ")));
        let is_meant = |path: &String| {
            called.contains(path) || (!said.is_empty() && said.iter().all(|term| terms::of(path).contains(term)))
        };
        let mut meant: Vec<_> = candidates.into_iter().filter(is_meant).collect();
        if meant.len() != 1 {
            meant = called;
        }
        *name = meant.pop().filter(|_| meant.is_empty())?;
        Some(call)
    }
}

/// Returns the path if there is only one. Otherwise returns the name, so that the tool asks which is meant.
fn path_or_name(mut paths: Vec<String>, name: &str) -> String {
    paths.pop().filter(|_| paths.is_empty()).unwrap_or_else(|| name.to_owned())
}

/// Returns a section's name as the tools take it. A number or the word "section" leaves no doubt that a section is
/// meant.
fn section_name(asked: &str) -> (String, Naming) {
    if let Some(numbered) = words::numbered_section().find(asked) {
        return (numbered.as_str().to_owned(), Naming::Sure);
    }
    let title = words::section_noun().replace_all(asked, "");
    let naming = if title.len() < asked.len() { Naming::Sure } else { Naming::Possible };
    (title.trim().trim_start_matches("the ").trim_matches(['"', '“', '”', '「', '」']).to_owned(), naming)
}

/// Whether a name is no more than "it" or "this document".
fn points_to_view(name: &str) -> bool {
    let rest = crate::intent::words::back_reference().replace(name, "");
    let is_pointing = rest.len() < name.len() || words::any_document().is_match(name);
    let rest = document_noun().replace_all(&rest, "");
    name.trim().is_empty() || (is_pointing && terms::of(&rest).is_empty())
}

fn is_file(name: &str) -> bool {
    crate::intent::files::file(name).is_some()
}

fn is_document(name: &str) -> bool {
    document_noun().is_match(name) || name.contains(['.', '《']) || name.split(' ').any(is_plural_of_document)
}

fn is_plural_of_document(word: &str) -> bool {
    singular(word).is_some_and(|singular| document_noun().is_match(&singular))
}

pub(super) fn singular(word: &str) -> Option<String> {
    word.strip_suffix("ies").map(|stem| format!("{stem}y")).or(word.strip_suffix('s').map(str::to_owned))
}
