//! Understands a question about the documents: the ways to word it without the conversation.
//!
//! The evidence chooses among the wordings.

use std::ops::Range;

use super::Understanding;
use super::obstacle::Obstacle;
use super::task::{Goal, Task};
use super::words;
use crate::document::filter::Filter;
use crate::error::Result;
use crate::intent::wording::{bare, length};
use crate::search;
use crate::search::Grade;
use crate::text::language::{Language, is_han};
use crate::text::static_pattern;
use crate::text::terms;
use crate::tools::SearchKnowledge;

/// A longer question says for itself what it is about.
const MOST_FOLLOW_UP_WORDS: usize = 9;

impl Understanding<'_> {
    /// `before` are the tasks before this one in the same message.
    pub(super) fn search(&self, text: &str, before: &[Task], obstacle: Option<Obstacle>) -> Result<Goal> {
        let alone = self.search_alone(text)?;
        let earlier = self.memory.thread.last.iter().chain(before).rev().find_map(|task| task.goal.search());
        // If routing has searched, the documents won by answering the question as it stands.
        let stands_alone =
            obstacle.is_some() || !alone.filter.path.is_empty() || self.snapshot.searches.has(&alone.search());
        let Some(SearchKnowledge { query: earlier, .. }) = earlier.filter(|_| !stands_alone) else {
            return Ok(Goal::searching(alone, obstacle));
        };
        let query = alone.query.clone();
        let search = match with_topic(&query, earlier) {
            Some(joined) => following(earlier, joined, query),
            None if length(&query) > MOST_FOLLOW_UP_WORDS => alone,
            None => following(earlier, query.clone(), format!("{} {}?", bare(&query), topic(earlier))),
        };
        Ok(Goal::searching(search, None))
    }

    /// Settles a doubt between a tool and the documents. If they win, the search tool is given this evidence.
    pub(super) fn documents_answer(&self, text: &str, least: f32) -> Result<bool> {
        let Some(searcher) = self.searcher else { return Ok(false) };
        let search = self.search_alone(text)?.search();
        let evidence = self.snapshot.searches.evidence(searcher, self.context, search)?;
        Ok(evidence.grade == Grade::Clear && evidence.strength >= least)
    }

    fn search_alone(&self, text: &str) -> Result<SearchKnowledge> {
        let rest = words::search_order().replace(text, "");
        let query = if bare(&rest).is_empty() { text.to_owned() } else { rest.into_owned() };
        let named = self.library.scoped(self.context, &query)?.filter(|it| !terms::of(&it.question).is_empty());
        let (query, path) = named.map_or((query, None), |named| (named.question, Some(named.path)));
        Ok(SearchKnowledge { query, filter: Filter::at(path), ..SearchKnowledge::default() })
    }
}

fn following(earlier: &str, query: String, or_else: String) -> SearchKnowledge {
    SearchKnowledge { query, or_else: Some(or_else), follows: Some(earlier.to_owned()), ..SearchKnowledge::default() }
}

/// The earlier question asked of `subject` instead, or else `subject` alone.
pub(super) fn search_instead(earlier: &str, as_asked: &str) -> SearchKnowledge {
    let subject = words::around_subject().replace_all(as_asked, "");
    let swapped =
        like_in_shape(earlier, &subject).map(|it| format!("{}{subject}{}", &earlier[..it.start], &earlier[it.end..]));
    let query = swapped.or_else(|| with_other_term(earlier, as_asked)).unwrap_or_else(|| match Language::of(earlier) {
        Language::Chinese => format!("{subject}{earlier}"),
        Language::English => format!("{subject}: {earlier}"),
    });
    following(earlier, query, subject.into_owned())
}

fn content_words(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    static_pattern!(r"[A-Za-zÀ-ÿ0-9](?:[A-Za-zÀ-ÿ0-9_.-]*[A-Za-zÀ-ÿ0-9])?")
        .find_iter(text)
        .filter(|word| !words::question_frame().is_match(word.as_str()) && !terms::of(word.as_str()).is_empty())
}

/// Codes, and capitalised words that do not open the sentence.
fn names(text: &str) -> impl Iterator<Item = regex::Match<'_>> {
    content_words(text)
        .filter(|word| is_code(word.as_str()) || (word.start() > 0 && word.as_str().starts_with(char::is_uppercase)))
}

fn is_code(word: &str) -> bool {
    word.contains(|c: char| c.is_ascii_digit())
}

/// After "What is a lease?", "and a licence?" asks for another meaning. After a longer term, as in
/// "What is parental leave?", a new subject more often narrows the question.
fn with_other_term(earlier: &str, subject: &str) -> Option<String> {
    let span = search::asked_term(earlier).filter(|span| content_words(&earlier[span.clone()]).count() <= 1)?;
    let query = format!("{}{subject}{}", &earlier[..span.start], &earlier[span.end..]);
    search::asked_term(&query).is_some().then_some(query)
}

/// The part of `question` that looks like `subject`: SEV1 for SEV2, "sick leave" for "parental
/// leave", "in Leeds" for "in London", 黄色预警 for 红色预警.
fn like_in_shape(question: &str, subject: &str) -> Option<Range<usize>> {
    let words: Vec<_> = content_words(question).collect();
    let new: Vec<_> = content_words(subject).collect();
    let code_shape = |word: &regex::Match| is_code(word.as_str()).then(|| word.as_str().contains(char::is_alphabetic));
    let shape = new.iter().find_map(code_shape);
    if let Some(old) = words.iter().find(|word| shape.is_some() && code_shape(word) == shape) {
        return Some(old.range());
    }
    if subject.contains(is_han) {
        return like_in_characters(question, subject);
    }
    let head = terms::of(new.last()?.as_str());
    if let Some(last) = words.iter().position(|word| terms::of(word.as_str()) == head) {
        let is_adjacent =
            |first: &usize| words[*first..=last].windows(2).all(|pair| pair[0].end() + 1 == pair[1].start());
        let first = (last.saturating_sub(new.len() - 1)..=last).find(is_adjacent)?;
        return Some(words[first].start()..words[last].end());
    }
    let preposition = &subject[..new[0].start()];
    let follows_it = |name: &regex::Match| question[..name.start()].ends_with(preposition);
    let name = names(question)
        .filter(|name| !is_code(name.as_str()))
        .min_by_key(|name| !follows_it(name))
        .filter(|_| new[0].as_str().starts_with(char::is_uppercase))?;
    let start = name.start() - if follows_it(&name) { preposition.len() } else { 0 };
    Some(start..name.end())
}

/// A Chinese word ends in its kind, as 病假 and 年假 do, so a shared ending marks the word to replace.
fn like_in_characters(question: &str, subject: &str) -> Option<Range<usize>> {
    let (ending, at) =
        subject.char_indices().find_map(|(start, _)| Some((&subject[start..], question.find(&subject[start..])?)))?;
    let differing = subject[..subject.len() - ending.len()].chars().count();
    let before = question[..at].char_indices().rev().take(differing).take_while(|(_, c)| is_han(*c));
    Some(before.last().map_or(at, |(start, _)| start)..at + ending.len())
}

/// `question` with what its "it" stands for, or `None` if it needs no earlier one.
fn with_topic(question: &str, earlier: &str) -> Option<String> {
    let is_empty_it = |found: &regex::Match| words::empty_pronoun().is_match(&question[found.start()..]);
    // A question that names something before its "it" means that thing.
    let has_own_subject = |before: &str| {
        names(before).next().is_some()
            || content_words(before).count() > 2
            || static_pattern!("[,，]|. and ").is_match(before)
    };
    let pronoun = words::topic_pronoun().find(question);
    let Some(found) = pronoun.filter(|it| !is_empty_it(it) && !has_own_subject(&question[..it.start()])) else {
        return words::bare_question()
            .is_match(bare(question))
            .then(|| format!("{} {}?", bare(question), topic(earlier)));
    };
    let topic = topic(without_final_verb(earlier));
    let verb = found.as_str().split_once(' ').map_or(String::new(), |(_, verb)| format!(" {verb}"));
    let possessive = if words::possessive_pronoun().is_match(found.as_str()) { "'s" } else { "" };
    Some(format!("{}{topic}{possessive}{verb}{}", &question[..found.start()], &question[found.end()..]))
}

/// A pronoun stands for the tenants of "What do tenants pay?", and not for their paying.
fn without_final_verb(question: &str) -> &str {
    let found =
        words::subject_and_verb().captures(bare(question)).filter(|_| !words::about_the_asker().is_match(question));
    found.and_then(|found| found.get(1)).map_or(question, |kept| kept.as_str())
}

/// What a question is about: its names if it has any, and else all but its question words.
fn topic(question: &str) -> String {
    let named: Vec<_> = names(question).map(|name| name.as_str()).collect();
    if !named.is_empty() {
        named.join(" ")
    } else if question.contains(is_han) {
        words::question_frame().replace_all(question, "").into_owned()
    } else {
        content_words(question).map(|word| word.as_str()).collect::<Vec<_>>().join(" ")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_new_subject_replaces_its_like() {
        for (question, subject, replaced) in [
            ("What does error E12 mean in 2024?", "E40", Some("E12")),
            ("How long is unpaid study leave?", "sick leave", Some("study leave")),
            ("What is the rent in Leeds?", "in York", Some("in Leeds")),
            ("How do I run Excel on Linux?", "on Windows", Some("on Linux")),
            ("年假有几天？", "婚假", Some("年假")),
            ("Who signs the lease?", "subtenants", None),
        ] {
            assert_eq!(like_in_shape(question, subject).map(|span| &question[span]), replaced, "{question}");
        }
    }

    #[test]
    fn a_new_term_replaces_the_one_whose_meaning_was_asked() {
        assert_eq!(with_other_term("What is a lease?", "an easement").unwrap(), "What is an easement?");
        assert_eq!(with_other_term("什么是调休？", "加班").unwrap(), "什么是加班？");
        assert_eq!(with_other_term("What is a lease?", "in Scotland"), None);
        assert_eq!(with_other_term("What is parental leave?", "contractors"), None);
    }

    #[test]
    fn only_a_pronoun_with_nothing_to_stand_for_takes_the_topic() {
        let earlier = "How much does the X200 weigh?";
        assert_eq!(with_topic("What is its range?", earlier).unwrap(), "What is X200's range?");
        assert_eq!(with_topic("它防水吗？", earlier).unwrap(), "X200防水吗？");
        assert_eq!(with_topic("Can they sublet?", "What do tenants pay?").unwrap(), "Can tenants sublet?");
        assert_eq!(with_topic("Who approves it?", "How do I get leave?").unwrap(), "Who approves leave?");
        assert_eq!(with_topic("How long does it take to get a visa?", earlier), None);
        assert_eq!(with_topic("Which sizes exist and what do they cost?", earlier), None);
        assert_eq!(with_topic("What is the warranty?", earlier), None);
    }
}
