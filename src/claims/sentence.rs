//! Whether the cited text bears out each sentence of a reply. Figures are traced, and the judge reads the words.

use std::collections::HashSet;

use super::attribution::{self, Amount, Provenance};
use super::citations::Cited;
use super::words::{self, Message};
use super::{Entails, Sources, Support};
use crate::document::markdown::{Form, Statement};
use crate::model::Entailment;
use crate::text::language::figures::{self, Figure};
use crate::text::language::{Language, is_beyond_english};
use crate::text::terms;

/// The judge's chance at which it is sure of a contradiction, or of anything else.
const CERTAIN: f32 = 0.9;
/// Below this chance of support a plain sentence is not borne out.
const UNSUPPORTED: f32 = 0.3;
/// The judge is seldom sure of arithmetic, tables and fragments, so these are doubted only when it leans to a
/// contradiction, or has no doubt that the text says nothing of the kind.
const DISPUTED: f32 = 0.7;
const UNSAID: f32 = 0.97;
const EXCERPT_BYTES: usize = 900;
const ENGLISH_WORDS: [&str; 20] = [
    "the", "is", "are", "was", "were", "of", "to", "and", "you", "can", "for", "it", "that", "have", "had", "by", "at",
    "from", "with", "not",
];

pub enum Verdict {
    /// It claims nothing, as a heading or a question does.
    Empty,
    Supported,
    /// No source confirms it, for the reason given.
    Unconfirmed(String),
    Contradicted,
}

type Traced<'a> = (&'a Amount<'a>, &'a Provenance<'a>);

/// A verdict for each claim.
pub fn examine(cited: &Cited, claims: &[Statement], sources: &Sources, entails: Entails) -> (Vec<Verdict>, Support) {
    let statements = || sources.statements.iter().map(|(_, statement)| statement);
    let is_label = |it: &&Statement| matches!(it.form, Form::Label | Form::Heading);
    let labels: Vec<_> = statements().filter(is_label).flat_map(|it| figures::stated(&it.text)).collect();
    let stated: Vec<_> =
        statements().filter(|it| !is_label(it)).flat_map(|it| attribution::amounts(it, None)).collect();
    let mut said: Vec<_> = claims.iter().flat_map(|it| attribution::amounts(it, Some(&labels))).collect();
    // A value that the sources give in another unit, or on another scale, is another amount.
    let stands_otherwise = |it: &Figure| stated.iter().any(|own| it.is(own.bare.as_ref().unwrap_or(&own.figure).value));
    let is_given =
        |it: &Figure| it.is_among(&sources.computed) || (it.is_among(&sources.values) && !stands_otherwise(it));
    let provenances = attribution::trace(&mut said, &stated, &sources.question, is_given);
    let traced: Vec<Traced> = said.iter().zip(&provenances).collect();
    let has_amount = provenances.iter().any(|provenance| !provenance.is_open());
    let checker = ClaimChecker { entails, cited, sources, has_amount };
    let verdict = |claim: &Statement| {
        let own: Vec<_> = traced.iter().copied().filter(|(it, _)| std::ptr::eq(it.statement, claim)).collect();
        checker.verdict(claim, &own)
    };
    let verdicts = claims.iter().map(verdict).collect();
    // The judge cannot count, so it is shown what the reply has rightly worked out.
    let worked =
        traced.iter().filter(|(_, provenance)| matches!(provenance, Provenance::Worked(_) | Provenance::Given));
    let mut excerpt: Vec<_> = worked.map(|(it, _)| it.statement.worded(&it.statement.text)).collect();
    excerpt.dedup();
    excerpt.insert(0, checker.excerpt(&cited.prose, &[], &traced));
    (verdicts, Support { unverified: Vec::new(), is_partly_confirmed: has_amount, excerpt: excerpt.join("\n") })
}

struct ClaimChecker<'a> {
    entails: Entails<'a>,
    cited: &'a Cited,
    sources: &'a Sources,
    has_amount: bool,
}

impl ClaimChecker<'_> {
    fn verdict(&self, claim: &Statement, traced: &[Traced]) -> Verdict {
        let (sources, text) = (self.sources, claim.worded(&claim.text));
        let is_claim = matches!(claim.form, Form::Sentence | Form::Cell(_))
            && !claim.text.ends_with([':', '?'])
            && !words::no_answer().is_match(&claim.text);
        let cites_text =
            sources.statements.iter().any(|(number, _)| number.is_some_and(|it| claim.citations.contains(&it)));
        let is_of_text =
            cites_text || (claim.citations.is_empty() && !self.cited.passages.is_empty() && !sources.has_results);
        let excerpt = self.excerpt(&text, &claim.citations, traced);
        let is_readable = is_claim && is_of_text && is_english(&self.cited.prose) && !is_beyond_english(&excerpt);
        let judged = |text: &str, claim: &str| is_readable.then(|| (self.entails)(text, claim)).flatten();
        if let Some(verdict) = self.of_unfounded_figure(claim, traced, &judged) {
            return verdict;
        }

        let workings: Vec<_> = traced.iter().filter_map(|(_, provenance)| provenance.working()).collect();
        let premise = workings.iter().fold(excerpt, |premise, working| premise + "\n" + &working.said);
        let is_computed = traced.iter().any(|(_, provenance)| matches!(provenance, Provenance::Given));
        let opinion = (!is_computed && text.split_whitespace().count() > 2).then(|| judged(&premise, &text)).flatten();
        // A cell that the claim does not name has to be recognised by the judge, as a sentence has.
        let needs_reading = |(claim, provenance): &Traced| {
            provenance.source().is_some_and(|own| own.statement.cell().is_none() || !claim.names(own))
        };
        let is_plain =
            traced.iter().all(needs_reading) && claim.form == Form::Sentence && claim.text.ends_with(['.', '!']);
        tracing::debug!(text, ?opinion, is_plain, "claim");
        // In a table the labels settle which figure is meant. In prose the judge reads better than shared words do.
        let is_swapped = |(_, provenance): &Traced| {
            let Provenance::Stated { own, rival: Some(rival) } = provenance else { return false };
            own.statement.cell().and(rival.statement.cell()).is_some() || opinion.is_none_or(|it| it.supported < 0.5)
        };
        if traced.iter().any(is_swapped) {
            return Verdict::Contradicted;
        }
        let is_doubted = |it: Entailment| {
            if is_plain {
                it.supported < UNSUPPORTED
            } else {
                it.contradicted > DISPUTED || 1.0 - it.supported - it.contradicted > UNSAID
            }
        };
        let says = [words::fall(), words::rise()].map(|direction| direction.is_match(&claim.text));
        let is_reversed =
            workings.iter().filter_map(|it| it.has_risen).any(|has_risen| says == [has_risen, !has_risen]);
        let is_of_errand = self.cited.passages.is_empty() || (sources.has_errands && claim.citations.is_empty());
        let is_yes_or_no = claim.citations.is_empty() && claim.text.chars().count() <= "Yes.".len();
        match opinion {
            Some(opinion) if opinion.contradicted > CERTAIN => Verdict::Contradicted,
            Some(opinion) if is_doubted(opinion) => self.unconfirmed(Message::NotSupported),
            Some(_) => Verdict::Supported,
            None if is_reversed => self.unconfirmed(Message::NotSupported),
            None if !traced.is_empty() => Verdict::Supported,
            None if !is_claim || is_of_errand || is_yes_or_no => Verdict::Empty,
            None if self.shares_words(&claim.text) => Verdict::Supported,
            None => self.unconfirmed(Message::NotSupported),
        }
    }

    fn unconfirmed(&self, reason: Message) -> Verdict {
        Verdict::Unconfirmed(self.sources.language.say(reason))
    }

    /// The verdict on a claim that has a figure with no source. It is contradicted if a source gives another figure in
    /// its place.
    fn of_unfounded_figure(&self, claim: &Statement, traced: &[Traced], judged: Entails) -> Option<Verdict> {
        let sources = self.sources;
        for (amount, provenance) in traced {
            // "Is it 30 days?" must not get "Yes, 30 days" out of a source that says 15.
            let is_users = amount.figure.is_among(&sources.users) && (self.has_amount || !sources.has_calls);
            let (Provenance::Missing(rival), false) = (provenance, is_users) else { continue };
            let stands_in_its_place = |rival: &Amount| {
                let mut other = claim.text.clone();
                other.replace_range(amount.extent.clone(), rival.written());
                let judged = || judged(&rival.statement.worded(&rival.statement.text), &claim.worded(&other));
                amount.is_said_as(rival) || (amount.names(rival) && judged().is_some_and(|it| it.supported > CERTAIN))
            };
            let reason = Message::UnfoundedFigure { figure: amount.written() };
            return Some(if rival.is_some_and(stands_in_its_place) {
                Verdict::Contradicted
            } else {
                self.unconfirmed(reason)
            });
        }
        // A table's figure is for no year but those that it has.
        let own = || traced.iter().filter_map(|(_, provenance)| provenance.source());
        let is_dated = own().any(|it| it.statement.cell().and(it.year).is_some());
        let is_known = |it: &Figure| {
            let is_at_hand = it.is_among(&sources.users) || it.year() == Some(sources.this_year);
            it.is_among(&sources.values)
                || own().any(|own| own.has_word(&it.text))
                || it.is_among(&sources.computed)
                || (is_at_hand && !(is_dated && it.year().is_some()))
        };
        let unknown = figures::claimed(&claim.text)
            .into_iter()
            .find(|it| (it.is_label || it.year().is_some()) && !is_known(it))?;
        Some(self.unconfirmed(Message::UnfoundedFigure { figure: &unknown.text }))
    }

    /// Where the judge cannot read: whether anything that a claim adds to the question is in its sources. What it
    /// says of a query's result may add no name at all.
    fn shares_words(&self, claim: &str) -> bool {
        let (source, asked) = (&self.sources.text, terms::of(&format!("yes {}", self.sources.question)));
        let is_translated =
            Language::of(claim) != Language::of(source) || is_english(&self.cited.prose) != is_english(source);
        let (known, mut added): (HashSet<_>, _) = (terms::of(source).into_iter().collect(), terms::of(claim));
        added.retain(|word| !asked.contains(word));
        let mut names =
            claim.split_whitespace().skip(1).filter(|it| it.starts_with(char::is_uppercase)).flat_map(terms::of);
        if self.sources.has_results && !is_translated && names.any(|it| added.contains(&it) && !known.contains(&it)) {
            return false;
        }
        (is_translated && !self.sources.has_results)
            || added.is_empty()
            || added.iter().any(|word| known.contains(word))
    }

    /// The statements that bear most on `about`, in their order. An amount is put as the reply puts it, since the judge
    /// cannot convert.
    fn excerpt(&self, about: &str, citations: &[usize], traced: &[Traced]) -> String {
        let words: HashSet<_> = terms::of(&format!("{about} {}", self.sources.question)).into_iter().collect();
        let mut scored = Vec::new();
        for (at, (number, statement)) in self.sources.statements.iter().enumerate() {
            let own = traced.iter().filter_map(|(claim, provenance)| Some((*claim, provenance.own()?)));
            let mut own: Vec<_> = own.filter(|(_, own)| std::ptr::eq(own.statement, statement)).collect();
            own.sort_by_key(|(_, own)| std::cmp::Reverse(own.extent.start));
            let (mut text, mut done) = (statement.text.clone(), usize::MAX);
            for forms in own.chunk_by(|a, b| a.1.extent == b.1.extent) {
                let own = forms[0].1;
                let differs =
                    own.bare.is_some() || forms.iter().any(|(claim, _)| claim.figure.value != own.figure.value);
                if differs && own.extent.end <= std::mem::replace(&mut done, own.extent.start) {
                    let mut written: Vec<_> = forms.iter().map(|(claim, _)| claim.written()).collect();
                    written.dedup();
                    text.replace_range(own.extent.clone(), &written.join(", or "));
                }
            }
            let text = statement.worded(&text);
            let shared = terms::of(&text).iter().filter(|word| words.contains(*word)).collect::<HashSet<_>>().len();
            let is_cited = number.is_some_and(|it| citations.is_empty() || citations.contains(&it));
            let merit = match statement.form {
                _ if !own.is_empty() => usize::MAX,
                Form::Cell(_) if is_cited && shared > 0 && traced.is_empty() => shared,
                Form::Heading if is_cited => shared + 2,
                Form::Sentence | Form::Code if is_cited => shared,
                _ => continue,
            };
            scored.push((merit, at, text[..text.floor_char_boundary(EXCERPT_BYTES)].to_owned()));
        }
        scored.sort_by_key(|(merit, ..)| std::cmp::Reverse(*merit));
        let mut room = EXCERPT_BYTES;
        scored.retain(|(.., text)| room.checked_sub(text.len()).map(|left| room = left).is_some());
        scored.sort_by_key(|(_, at, _)| *at);
        let mut lines: Vec<_> = scored.into_iter().map(|(.., text)| text).collect();
        lines.dedup();
        lines.join("\n")
    }
}

/// `Language` calls every alphabet English, and a short text shows too little to tell.
pub fn is_english(text: &str) -> bool {
    let words: Vec<String> =
        text.split_whitespace().filter(|it| it.contains(char::is_alphabetic)).map(str::to_lowercase).collect();
    let is_plain = !text.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    !is_beyond_english(text)
        && ((is_plain && words.len() < 7) || words.iter().any(|word| ENGLISH_WORDS.contains(&word.as_str())))
}
