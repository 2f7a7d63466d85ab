//! Whether the cited text bears out each sentence of a reply. Figures are traced, and the judge reads the words.

use std::collections::HashSet;

use super::attribution::{self, Amount, Basis};
use super::citations::Cited;
use super::grounding::Sources;
use super::reply::Checks;
use crate::agent::words::{self, Message};
use crate::document::markdown::{Form, Statement};
use crate::text::language::figures::{self, Figure};
use crate::text::language::{Language, is_beyond_english};
use crate::text::terms;

/// The judge's chances at which a claim counts as contradicted, as not borne out, and as certain.
const CONTRADICTED: f32 = 0.8;
const UNSUPPORTED: f32 = 0.3;
const CERTAIN: f32 = 0.9;
const EXCERPT_BYTES: usize = 900;
const ENGLISH_WORDS: [&str; 14] =
    ["the", "is", "are", "was", "were", "of", "to", "and", "you", "can", "for", "it", "that", "have"];

pub enum Verdict {
    /// It claims nothing, as a heading or a question does.
    Empty,
    Supported,
    /// With the reason.
    Unconfirmed(String),
    Contradicted,
}

pub struct Examined {
    /// One for each claim.
    pub verdicts: Vec<Verdict>,
    /// Whether a source bears out any claim, or any figure of one.
    pub has_support: bool,
    /// The cited text that the reply rests on, and what was worked out from it.
    pub excerpt: String,
}

type Traced<'a> = (&'a Amount<'a>, &'a Basis<'a>);

pub fn examine(checks: &Checks, cited: &Cited, claims: &[Statement], sources: &Sources) -> Examined {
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
    let bases = attribution::trace(&mut said, &stated, checks.run.question, is_given);
    let traced: Vec<Traced> = said.iter().zip(&bases).collect();
    let has_amount = bases.iter().any(|basis| !basis.is_open());
    let examiner = Examiner { checks, cited, sources, has_amount };
    let verdict = |claim: &Statement| {
        let own: Vec<_> = traced.iter().copied().filter(|(it, _)| std::ptr::eq(it.statement, claim)).collect();
        examiner.verdict(claim, &own)
    };
    let verdicts: Vec<_> = claims.iter().map(verdict).collect();
    // The judge cannot count, so it is shown what the reply has rightly worked out.
    let worked = traced.iter().filter(|(_, basis)| matches!(basis, Basis::Worked(_) | Basis::Given));
    let mut excerpt: Vec<_> = worked.map(|(it, _)| it.statement.worded(&it.statement.text)).collect();
    excerpt.dedup();
    excerpt.insert(0, examiner.excerpt(&cited.prose, &[], &traced));
    let has_support = has_amount || verdicts.iter().any(|it| matches!(it, Verdict::Supported));
    Examined { verdicts, has_support, excerpt: excerpt.join("\n") }
}

struct Examiner<'a> {
    checks: &'a Checks<'a>,
    cited: &'a Cited,
    sources: &'a Sources,
    has_amount: bool,
}

impl Examiner<'_> {
    fn verdict(&self, claim: &Statement, traced: &[Traced]) -> Verdict {
        let (run, sources, text) = (self.checks.run, self.sources, claim.worded(&claim.text));
        let unconfirmed = |message: Message| Verdict::Unconfirmed(run.language.say(message));
        let is_claim = matches!(claim.form, Form::Sentence | Form::Cell(_))
            && !claim.text.ends_with([':', '?'])
            && !words::no_answer().is_match(&claim.text);
        let cites_text =
            sources.statements.iter().any(|(number, _)| number.is_some_and(|it| claim.citations.contains(&it)));
        let is_of_text =
            cites_text || (claim.citations.is_empty() && !self.cited.passages.is_empty() && !sources.has_results);
        let excerpt = self.excerpt(&text, &claim.citations, traced);
        let is_readable = is_claim && is_of_text && is_english(&self.cited.prose) && !is_beyond_english(&excerpt);
        let judged = |text: &str, claim: &str| is_readable.then(|| self.checks.entails(text, claim)).flatten();

        let is_users = |figure: &Figure| figure.is_among(&sources.users);
        let mut has_users_figure = false;
        for (amount, basis) in traced {
            let Basis::Missing(rival) = basis else { continue };
            // "Is it 30 days?" must not get "Yes, 30 days" out of a source that says 15.
            if is_users(&amount.figure) && (self.has_amount || run.rounds.is_empty()) {
                has_users_figure = true;
                continue;
            }
            let stands_in_its_place = |rival: &Amount| {
                let mut other = claim.text.clone();
                other.replace_range(amount.extent.clone(), rival.written());
                let judged = || judged(&rival.statement.worded(&rival.statement.text), &claim.worded(&other));
                amount.is_said_as(rival) || (amount.names(rival) && judged().is_some_and(|it| it.supported > CERTAIN))
            };
            return if rival.is_some_and(stands_in_its_place) {
                Verdict::Contradicted
            } else {
                unconfirmed(Message::UnfoundedFigure { figure: amount.written() })
            };
        }
        // A table's figure is for no year but those that it has.
        let is_dated =
            traced.iter().filter_map(|(_, basis)| basis.source()).any(|it| it.statement.cell().and(it.year).is_some());
        let is_known = |it: &Figure| {
            let is_at_hand = is_users(it) || it.year() == Some(run.snapshot.now.year());
            it.is_among(&sources.values)
                || it.is_among(&sources.computed)
                || (is_at_hand && !(is_dated && it.year().is_some()))
        };
        let mut others = figures::claimed(&claim.text).into_iter().filter(|it| it.is_label || it.year().is_some());
        if let Some(figure) = others.find(|it| !is_known(it)) {
            return unconfirmed(Message::UnfoundedFigure { figure: &figure.text });
        }

        let workings =
            traced.iter().filter_map(|(_, it)| if let Basis::Worked(it) = it { Some(&*it.said) } else { None });
        let premise = [excerpt.as_str()].into_iter().chain(workings).collect::<Vec<_>>().join("\n");
        let is_computed = traced.iter().any(|(_, it)| matches!(it, Basis::Given));
        let opinion = (!is_computed && text.split_whitespace().count() > 2).then(|| judged(&premise, &text)).flatten();
        let swapped =
            traced.iter().find_map(|(_, it)| if let Basis::Stated { rival, .. } = it { *rival } else { None });
        let is_worked = traced.iter().any(|(_, it)| matches!(it, Basis::Worked(_)));
        let is_of_cells = sources.statements.iter().any(|(_, it)| it.cell().is_some())
            && traced
                .iter()
                .all(|(it, basis)| basis.source().is_some_and(|own| own.statement.cell().is_some() && it.names(own)));
        // The judge reads sentences well. Of arithmetic, tables and fragments it can only tell a plain contradiction.
        let is_plain = !(is_worked || is_of_cells || has_users_figure)
            && claim.form == Form::Sentence
            && claim.text.ends_with(['.', '!']);
        tracing::debug!(
            text,
            premise,
            ?opinion,
            is_plain,
            is_worked,
            is_of_cells,
            swapped = swapped.map(|it| it.written()),
            "claim"
        );
        match opinion {
            _ if swapped
                .is_some_and(|it| it.statement.cell().is_some() || opinion.is_none_or(|it| it.supported < CERTAIN)) =>
            {
                Verdict::Contradicted
            }
            Some(opinion) if opinion.contradicted > CONTRADICTED => Verdict::Contradicted,
            Some(opinion) if is_plain && opinion.supported < UNSUPPORTED => unconfirmed(Message::NotBorneOut),
            Some(_) => Verdict::Supported,
            None if !traced.is_empty() => Verdict::Supported,
            None if !is_claim
                || self.cited.passages.is_empty()
                || (sources.has_errands && claim.citations.is_empty()) =>
            {
                Verdict::Empty
            }
            None if self.shares_words(&claim.text) => Verdict::Supported,
            None => unconfirmed(Message::NotBorneOut),
        }
    }

    /// Where the judge cannot read: whether anything that a claim adds to the question is in its sources.
    fn shares_words(&self, claim: &str) -> bool {
        let (source, asked) = (&self.sources.text, terms::of(&format!("yes {}", self.checks.run.question)));
        let is_translated =
            Language::of(claim) != Language::of(source) || is_english(&self.cited.prose) != is_english(source);
        let (known, mut added): (HashSet<_>, _) = (terms::of(source).into_iter().collect(), terms::of(claim));
        added.retain(|word| !asked.contains(word));
        (is_translated && !self.sources.has_results)
            || added.is_empty()
            || added.iter().any(|word| known.contains(word))
    }

    /// The statements that bear most on `about`, in their order. An amount is put as the reply puts it, since the judge
    /// cannot convert.
    fn excerpt(&self, about: &str, citations: &[usize], traced: &[Traced]) -> String {
        let words: HashSet<_> = terms::of(&format!("{about} {}", self.checks.run.question)).into_iter().collect();
        let mut scored = Vec::new();
        for (at, (number, statement)) in self.sources.statements.iter().enumerate() {
            let own =
                traced.iter().filter_map(
                    |(claim, basis)| if let Basis::Stated { own, .. } = basis { Some((claim, own)) } else { None },
                );
            let mut own: Vec<_> = own.filter(|(_, own)| std::ptr::eq(own.statement, statement)).collect();
            own.sort_by_key(|(_, own)| std::cmp::Reverse(own.extent.start));
            let (mut text, mut done) = (statement.text.clone(), usize::MAX);
            for (claim, own) in
                own.iter().filter(|(claim, own)| own.bare.is_some() || claim.figure.value != own.figure.value)
            {
                if own.extent.end <= std::mem::replace(&mut done, own.extent.start) {
                    text.replace_range(own.extent.clone(), claim.written());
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
    let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
    let is_plain = !text.contains(|c: char| c.is_alphabetic() && !c.is_ascii());
    !is_beyond_english(text)
        && ((is_plain && words.len() < 12) || words.iter().any(|word| ENGLISH_WORDS.contains(&word.as_str())))
}
