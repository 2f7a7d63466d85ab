//! A question that is put to each document: "For each company, how many employees does it have?"

use super::documents::singular;
use super::{Understanding, words};
use crate::document::filter::Filter;
use crate::error::Result;
use crate::intent::wording::is_question;
use crate::search::library::Kinship;
use crate::text::language::Language;
use crate::tools::{AskEachDocument, Call};

impl Understanding<'_> {
    /// "Each" is as often said of a night or an employee, so the documents have to be what it is said of.
    pub(super) fn of_each(&self, text: &str) -> Result<Option<Call>> {
        for found in words::of_each().iter().filter_map(|form| form.captures(text)) {
            let group = |name| found.name(name).map_or("", |it| it.as_str());
            let noun = &singular(group("it")).filter(|_| text.contains("each of ")).unwrap_or(group("it").to_owned());
            let is_any = words::any_document().is_match(noun);
            let (question, is_announced) = match (Language::of(text), found.name("question")) {
                (Language::English, Some(question)) => {
                    let the = format!("the {noun}");
                    let named = words::each_one().replace(question.as_str(), |it: &regex::Captures| {
                        if it.name("own").is_some() { format!("{the}'s") } else { the.clone() }
                    });
                    (format!("{named}?"), named != question.as_str() || named.contains(&the))
                }
                (Language::English, None) => (format!("{}the {noun}{}?", group("before"), group("after")), false),
                (Language::Chinese, _) => (format!("{}？", words::severally().replace(group("question"), "")), false),
            };
            if !is_question(&question) {
                continue;
            }
            let opens = found.name("question").is_some() && (noun.is_ascii() || found.name("counted").is_some());
            let is_announced = is_announced || (opens && words::severally().is_match(text));
            let filter = match self.library.kinship(self.context, noun)? {
                _ if is_any => Filter::default(),
                Kinship::Named(documents) => Filter { documents, ..Filter::default() },
                Kinship::All => Filter::default(),
                Kinship::Common if opens => Filter::default(),
                _ if is_announced => Filter::default(),
                Kinship::Common | Kinship::None => continue,
            };
            return Ok(Some(Call::Each(AskEachDocument { questions: vec![question], filter, offset: None })));
        }
        Ok(None)
    }
}
