//! Which documents and which periods a question names, and whether a passage is about those.

use std::ops::Range;

use super::periods::{self, Mention};
use crate::collection::{DocumentFilter, View};
use crate::document::Chunk;
use crate::error::Result;
use crate::store::documents::DocumentRow;
use crate::text::language::is_han;
use crate::text::terms::{self, Counts};
use crate::text::{period::Period, static_pattern};

/// A word that names more documents than this tells none apart.
const MOST_NAMED: usize = 64;
/// A name is mostly used in the documents that it names. A file may be called "earnings", but they all say that.
const OWN_SHARE: f32 = 0.5;
const MOST_WORDS: usize = 60;
const CHINESE_NAME: std::ops::RangeInclusive<usize> = 2..=12;
const COMMON_USES: u32 = 5;
const MOST_PARTS: usize = 4;

#[derive(Default)]
pub struct Subject {
    pub question: String,
    pub names: Vec<Name>,
    pub periods: Vec<Mention>,
}

/// Words that name the same documents.
pub struct Name {
    ranges: Vec<Range<usize>>,
    /// As the question writes its first words.
    pub text: String,
    pub documents: Vec<DocumentRow>,
}

/// One of the things that a question asks about, each of which a reply has to cover.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub name: Option<&'a Name>,
    pub period: Option<&'a Mention>,
}

impl Subject {
    pub fn of(view: &View, question: &str, filter: &DocumentFilter) -> Result<Self> {
        let mut subject = Self { question: question.to_owned(), names: Vec::new(), periods: periods::asked(question) };
        let (mut words, mut named) = (Vec::new(), 0);
        for (range, word) in subject.possible_names() {
            let term = terms::name_of(&word);
            let documents = view.frequency(term)?.passages as usize;
            if (1..=MOST_NAMED).contains(&documents) {
                words.push((range, word, term));
                named += documents;
            }
        }
        let found = super::rank::holding(view, words.iter().map(|(.., term)| *term), None, filter.clone(), named)?;
        for (range, word, term) in words {
            let rows = found.iter().map(|it| &it.row).filter(|row| row.terms.get(term) > 0);
            let mut documents = rows.map(|row| view.document(row.document_key)).collect::<Result<Vec<_>>>()?;
            // Only a long document shows that a word is a name however the question writes it.
            let is_marked = question[range.clone()].contains(|c: char| c.is_uppercase() || c.is_numeric() || is_han(c));
            documents.retain(|it| is_marked || is_long(it));
            documents.sort_by(|a, b| a.file.path.cmp(&b.file.path));
            if !documents.is_empty() && is_own_word(view, &word, &documents)? {
                subject.add(range, documents);
            }
        }
        Ok(subject)
    }

    /// Folded, with where they stand.
    fn possible_names(&self) -> Vec<(Range<usize>, String)> {
        let mut ranges = Vec::new();
        for word in terms::spelt_words(&self.question).take(MOST_WORDS) {
            if word.as_str().starts_with(is_han) {
                let edges: Vec<_> =
                    word.as_str().char_indices().map(|(at, _)| word.start() + at).chain([word.end()]).collect();
                let edges = &edges[..edges.len().min(MOST_WORDS)];
                ranges.extend(
                    CHINESE_NAME.rev().flat_map(|length| edges.windows(length + 1).map(move |it| it[0]..it[length])),
                );
            } else {
                ranges.push(word.range());
            }
        }
        let joined = static_pattern!(r"(?-u)\b(?:[A-Za-z]&[A-Za-z]|[0-9]+-[A-Za-z])\b");
        ranges.extend(joined.find_iter(&self.question).take(MOST_WORDS).map(|it| it.range()));
        ranges.retain(|range| self.periods.iter().all(|it| range.end <= it.range.start || it.range.end <= range.start));
        ranges.sort_by_key(|range| range.start);
        ranges.into_iter().map(|it| (it.clone(), terms::fold(&self.question[it]).replace('-', ""))).collect()
    }

    /// A word narrows the names that share a document with it, as "10-K" does, or else begins another.
    fn add(&mut self, mut range: Range<usize>, documents: Vec<DocumentRow>) {
        let written = range.clone();
        range.end +=
            ["'s", "’s", "的"].iter().find(|it| self.question[range.end..].starts_with(**it)).map_or(0, |it| it.len());
        let is_among = |own: &DocumentRow| documents.iter().any(|it| it.key == own.key);
        let mut is_new = true;
        for name in self.names.iter_mut().filter(|name| name.documents.iter().any(is_among)) {
            name.documents.retain(is_among);
            match &mut name.ranges[..] {
                [first] if first.end <= range.start && terms::of(&self.question[first.end..range.start]).is_empty() => {
                    (name.text, first.end) = (self.question[first.start..written.end].to_owned(), range.end);
                }
                _ => name.ranges.push(range.clone()),
            }
            is_new = false;
        }
        if is_new {
            self.names.push(Name { ranges: vec![range], text: self.question[written].to_owned(), documents });
        }
    }

    /// As many names as periods go together in their order. Otherwise each name goes with each period.
    pub fn parts(&self) -> Vec<Part<'_>> {
        fn or_none<T>(all: &[T]) -> Vec<Option<&T>> {
            all.iter().map(Some).chain(all.is_empty().then_some(None)).collect()
        }
        let (names, periods) = (or_none(&self.names), or_none(&self.periods));
        let all = names.iter().enumerate().flat_map(|(at, &name)| {
            let own = if names.len() == periods.len() { &periods[at..=at] } else { &periods[..] };
            own.iter().map(move |&period| Part { name, period })
        });
        all.take(MOST_PARTS + 1).collect()
    }

    pub fn name_of(&self, document: &DocumentRow) -> Option<&Name> {
        self.names.iter().find(|name| name.documents.iter().any(|it| it.key == document.key))
    }

    /// Whether it has more parts than a reply can cover.
    pub fn is_too_wide(&self) -> bool {
        self.parts().len() > MOST_PARTS
    }

    /// What a long document that it names is searched for: its passages seldom say whose they are, and its tables
    /// all have the day. Nothing, if it names no such document or has no other words.
    pub fn within_documents(&self) -> Option<String> {
        let long = self.names.iter().filter(|name| name.has_long_document()).flat_map(|name| &name.ranges);
        let rest = without(
            &self.question,
            long.chain(self.periods.iter().filter(|it| it.period.is_day()).map(|it| &it.range)),
        );
        (self.names.iter().any(Name::has_long_document) && !terms::of(&rest).is_empty()).then_some(rest)
    }

    /// The question without its names and its periods.
    pub fn topic(&self) -> String {
        let names = self.names.iter().flat_map(|name| &name.ranges);
        without(&self.question, names.chain(self.periods.iter().map(|it| &it.range)))
    }

    /// Whether the question names a kind of document or an owner that `document` is not, as "Birch Lane lease" and
    /// "Medway's revenue" do. `passage` is what would be quoted of it, and `whole` is all of it.
    pub fn is_of_another(&self, document: &DocumentRow, passage: &Counts, whole: &Counts) -> bool {
        let is_named = self.name_of(document).is_some();
        // A report mentions its rivals somewhere.
        let (is_report, topic) = (document.year_of_report().is_some(), self.topic());
        let known = if is_report && !is_named { passage } else { whole };
        let own = terms::of(&format!("{} {}", file_stem(document), document.title.as_deref().unwrap_or_default()));
        let names = static_pattern!(r"(?<name>\p{Lu}\p{Ll}+(?: \p{Lu}\p{Ll}+)*)(?<owns>['’]s)?(?: (?<next>\p{Ll}+))?");
        names.captures_iter(&topic).any(|found| {
            let is_kind = found.name("next").is_some_and(|it| terms::of(it.as_str()).iter().any(|it| own.contains(it)));
            let opens = found.get_match().start() == 0 && !found["name"].contains(' ');
            let words = terms::of(&found["name"]);
            let is_lacking = words.iter().any(|word| known.get(terms::id(word)) == 0);
            // A sentence's first word has a capital anyway, and is a name only if the report hardly uses it.
            let is_foreign = !opens || words.iter().any(|word| whole.get(terms::id(word)) < COMMON_USES);
            is_lacking
                && (found.name("owns").is_some() || (is_kind && !opens) || (is_report && !is_named && is_foreign))
        })
    }
}

impl Name {
    pub fn has_long_document(&self) -> bool {
        self.documents.iter().any(is_long)
    }

    /// Whether a passage is in one of its documents, or says the name itself.
    pub fn is_subject_of(&self, document_key: i64, passage: &Counts) -> bool {
        self.documents.iter().any(|it| it.key == document_key)
            || terms::of(&self.text).iter().all(|term| passage.get(terms::id(term)) > 0)
    }
}

impl Part<'_> {
    pub fn year(&self) -> Option<i16> {
        self.period?.period.year
    }

    pub fn is_covered_by(&self, document: &DocumentRow, terms: &Counts, text: &str) -> bool {
        // An annual report's sentences are of the whole year unless they say otherwise.
        let is_as_short = |asked: &Mention| {
            let own = [text, file_stem(document), document.title.as_deref().unwrap_or_default()];
            !is_long(document) || own.iter().any(|it| asked.period.may_be_in(it))
        };
        self.name.is_none_or(|name| name.is_subject_of(document.key, terms))
            && self.is_of_the_year(document, text)
            && self.period.is_none_or(is_as_short)
    }

    /// A passage that does not give the year is of its document's year, if that has one.
    pub fn is_of_the_year(&self, document: &DocumentRow, text: &str) -> bool {
        self.year()
            .is_none_or(|year| year_of(document).is_none_or(|own| own == year) || text.contains(&year.to_string()))
    }
}

pub fn is_long(document: &DocumentRow) -> bool {
    document.passages >= Chunk::IN_A_LONG_DOCUMENT
}

fn file_stem(document: &DocumentRow) -> &str {
    let name = document.file.path.rsplit('/').next().unwrap_or_default();
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

/// The year that its name or else its title says it is of.
pub fn year_of(document: &DocumentRow) -> Option<i16> {
    let names = [file_stem(document), document.title.as_deref().unwrap_or_default()];
    year_in(names, jiff::tz::Offset::UTC.to_datetime(document.file.read_at).year())
}

fn year_in(names: [&str; 2], read_in: i16) -> Option<i16> {
    let mut numbers = names.into_iter().flat_map(|name| name.split(|c: char| !c.is_ascii_digit()));
    // A budget may be for next year, but a later number is something else, as in `invoice-2041`.
    let years = *periods::YEARS.start()..=read_in + 1;
    numbers.find_map(|number| Period::parse(number)?.year.filter(|year| years.contains(year)))
}

impl DocumentRow {
    /// Present if it is long and is called after a year, as an annual report is.
    pub fn year_of_report(&self) -> Option<i16> {
        year_of(self).filter(|_| is_long(self))
    }
}

fn is_own_word(view: &View, word: &str, documents: &[DocumentRow]) -> Result<bool> {
    let mut rarest = (usize::MAX, 0);
    for term in terms::of(&word.replace('&', "")).iter().map(|term| terms::id(term)) {
        rarest = rarest.min((view.frequency(term)?.passages as usize, term));
    }
    let mut own = 0;
    for document in documents {
        own += document.passages.min(view.document_terms(document.key)?.get(rarest.1) as usize);
    }
    Ok(own as f32 >= OWN_SHARE * rarest.0 as f32)
}

pub fn without<'a>(text: &str, ranges: impl Iterator<Item = &'a Range<usize>>) -> String {
    let mut rest = text.to_owned();
    ranges.for_each(|range| rest.replace_range(range.clone(), &" ".repeat(range.len())));
    rest.split_whitespace().collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_number_far_in_the_future_is_no_year() {
        let names = [["invoice-2041", ""], ["invoice-2041", "March 2025"], ["budget_2027", ""]];
        assert_eq!(names.map(|names| super::year_in(names, 2026)), [None, Some(2025), Some(2027)]);
    }
}
