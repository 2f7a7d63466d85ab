//! Where each amount of a reply comes from: a sentence or a cell that gives it for the same thing, or arithmetic.

use std::collections::HashMap;
use std::ops::Range;

use crate::document::markdown::Statement;
use crate::text::language::figures::{self, Figure};
use crate::text::language::worked::{Operand, Sought, UNIT_FACTORS, Working};
use crate::text::{static_pattern, terms};

/// What a word of the same sentence counts for, beside one of the amount's own clause.
const OTHER_CLAUSE_WEIGHT: f32 = 0.5;
/// The most that all such words count for together, since another clause may be about something else.
const OTHER_CLAUSES_LIMIT: f32 = 0.75;
const CONVINCING: f32 = 0.9;
/// When two figures share a clause, this many bytes after the first, such as "in 2024", still belong to it.
const TRAILING: usize = 5;
/// Among enough operands some pair gives any figure. So those of the reply are the nearest few, and words that fit
/// more of a source's amounts than this name none of them.
const NEAREST: usize = 4;
const MOST_NAMED: usize = 12;

/// A figure that counts or measures something, and the words that say what.
pub struct Amount<'a> {
    pub figure: Figure,
    /// The figure as its cell shows it, if `figure` has been multiplied by the table's scale.
    pub bare: Option<Figure>,
    pub statement: &'a Statement,
    pub extent: Range<usize>,
    pub year: Option<i16>,
    words: HashMap<String, f32>,
}

pub enum Provenance<'a> {
    /// A source states the amount. `rival` is another amount that the source seems to give for what the reply speaks
    /// of.
    Stated {
        own: &'a Amount<'a>,
        rival: Option<&'a Amount<'a>>,
    },
    Worked(Working),
    /// By a tool, or as a count that a working uses.
    Given,
    /// No source has the amount. This holds the source's nearest amount of the same kind.
    Missing(Option<&'a Amount<'a>>),
}

/// A claim comes with `labels`, the numbers in its sources' names of rows, columns and sections, such as the 31 of
/// "31 December". Only a claim's clauses are cut between figures, since a source is read widely.
pub fn amounts<'a>(statement: &'a Statement, labels: Option<&[f64]>) -> Vec<Amount<'a>> {
    let (text, cell) = (statement.text.as_str(), statement.cell());
    let mut figures = figures::claimed(text);
    // The "one" of "the new one" counts nothing.
    let counts_nothing = |it: &Figure| {
        it.unit.is_none() && (labels.unwrap_or_default().contains(&it.value) || (it.spelled && it.value == 1.0))
    };
    figures.retain(|it| !it.is_label && it.year().is_none() && !counts_nothing(it));
    figures.sort_by_key(|it| it.at);
    let extents: Vec<_> = figures.iter().map(|it| it.extent(text)).collect();
    let clauses = clauses(text, &extents, labels.is_some());
    let amount = |(figure, extent): (Figure, &Range<usize>)| {
        let own = clauses.iter().rposition(|clause| clause.start <= figure.at).unwrap_or(0);
        let mut words = HashMap::new();
        for (at, clause) in clauses.iter().enumerate() {
            // A later clause takes its subject from the ones before it.
            if at <= own || !extents.iter().any(|it| clause.contains(&it.start)) {
                add_words(&mut words, &text[clause.clone()], if at == own { 1.0 } else { OTHER_CLAUSE_WEIGHT });
            }
        }
        for word in extents.iter().flat_map(|it| terms::of(&text[it.clone()])) {
            words.remove(&word);
        }
        cell.iter().for_each(|cell| add_words(&mut words, &cell.name(), 1.0));
        let scaled = cell.and(statement.scale).and_then(|scale| figure.scaled(scale));
        let bare = scaled.is_some().then(|| figure.clone());
        let year = only_year(words.iter().filter(|it| *it.1 > OTHER_CLAUSE_WEIGHT).map(|it| it.0));
        // A financial year that ends in January or February is often called by the year before.
        let ends_early =
            cell.is_some_and(|it| static_pattern!(r"\b(?:Jan|Feb)[a-z]*\.? [0-9]{1,2}, ").is_match(&it.column_label));
        words.extend(year.filter(|_| ends_early).map(|year| ((year - 1).to_string(), 1.0)));
        Amount { figure: scaled.unwrap_or(figure), bare, statement, extent: extent.clone(), year, words }
    };
    figures.into_iter().zip(&extents).map(amount).collect()
}

fn clauses(text: &str, figures: &[Range<usize>], is_claim: bool) -> Vec<Range<usize>> {
    let marks = static_pattern!(r"[,;、]|\b(?:and|or|but|while)\b").find_iter(text);
    let mut edges: Vec<_> =
        marks.filter(|it| !figures.iter().any(|f| f.contains(&it.start()))).map(|it| it.end()).collect();
    for pair in figures.windows(2).filter(|_| is_claim) {
        if !edges.iter().any(|edge| (pair[0].end..=pair[1].start).contains(edge)) {
            let from = text.ceil_char_boundary(pair[0].end + TRAILING).min(pair[1].start);
            edges.push(
                text[from..pair[1].start]
                    .find(|c: char| !c.is_ascii_alphanumeric())
                    .map_or(pair[1].start, |at| from + at),
            );
        }
    }
    edges.extend([0, text.len()]);
    edges.sort_unstable();
    edges.windows(2).map(|pair| pair[0]..pair[1]).collect()
}

/// FY2025 is also the word 2025.
fn add_words(words: &mut HashMap<String, f32>, text: &str, weight: f32) {
    for word in terms::of(&static_pattern!("([A-Za-z])([0-9]{4})").replace_all(text, "$1 $2")) {
        words.entry(word).and_modify(|held| *held = held.max(weight)).or_insert(weight);
    }
}

fn only_year<'w>(words: impl Iterator<Item = &'w String>) -> Option<i16> {
    let mut years = words.filter_map(|word| word.parse().ok()).filter(|year| (1900..=2100).contains(year));
    years.next().filter(|_| years.next().is_none())
}

/// `is_given` tells of a figure that a tool's result, or a source in other words, bears it out.
pub fn trace<'a>(
    said: &mut [Amount],
    stated: &'a [Amount<'a>],
    question: &str,
    is_given: impl Fn(&Figure) -> bool,
) -> Vec<Provenance<'a>> {
    let mut asked = HashMap::new();
    add_words(&mut asked, question, OTHER_CLAUSE_WEIGHT);
    let is_alone = said.len() == 1;
    for claim in said.iter_mut() {
        // "It is 25 days" is said of what was asked, and of the year that was asked about.
        let year = only_year(asked.keys()).filter(|_| is_alone && only_year(claim.words.keys()).is_none());
        claim.words.extend(year.map(|year| (year.to_string(), 1.0)));
        for word in asked.keys().filter(|word| claim.year.is_none() || word.parse::<i16>().is_err()) {
            claim.words.entry(word.clone()).or_insert(OTHER_CLAUSE_WEIGHT / 2.0);
        }
    }
    let said = &*said;
    let mut provenances: Vec<_> = said.iter().map(|claim| claim.look_up(said, stated, &is_given)).collect();
    let operand = |it: Figure| Operand { value: it.value, unit: it.unit, year: None, name: it.text };
    let users: Vec<_> =
        figures::claimed(question).into_iter().filter(|it| !it.is_label && it.year().is_none()).map(operand).collect();
    // As in "each costs £55, so two cost £110".
    let counts = said
        .iter()
        .zip(&provenances)
        .filter(|(it, provenance)| provenance.is_open() && it.figure.spelled && it.figure.value > 1.0);
    let factors: Vec<_> = counts.map(|(it, _)| it.figure.value).chain(UNIT_FACTORS).collect();
    // A figure may stand before those that it follows from.
    for at in (0..3).flat_map(|_| 0..said.len()) {
        if provenances[at].may_be_worked(&said[at]) {
            let near = at.saturating_sub(NEAREST)..said.len().min(at + NEAREST + 1);
            let known: Vec<_> = near.flat_map(|at| provenances[at].operands(&said[at])).chain(users.clone()).collect();
            let shown: Vec<_> = provenances.iter().filter_map(Provenance::source).map(Amount::operand).collect();
            if let Some(working) = said[at].work_out(&known, &shown, stated, &factors) {
                provenances[at] = Provenance::Worked(working);
            }
        }
    }
    let used: Vec<_> = provenances.iter().filter_map(|it| it.working()?.factor).collect();
    for (claim, provenance) in said.iter().zip(&mut provenances).filter(|(_, provenance)| provenance.is_open()) {
        if used
            .iter()
            .any(|factor| claim.figure.value == *factor || (claim.figure.spelled && claim.figure.value == 1.0))
        {
            *provenance = Provenance::Given;
        }
    }
    provenances
}

impl<'a> Provenance<'a> {
    pub fn is_open(&self) -> bool {
        matches!(self, Self::Missing(_) | Self::Stated { rival: Some(_), .. })
    }

    /// A source's amount that is said of the wrong thing would follow from the reply's own result, which rests on it.
    fn may_be_worked(&self, claim: &Amount) -> bool {
        let is_taken = |own: &Amount| {
            own.figure.unit == claim.figure.unit || (own.bare.is_some() && claim.figure.is(own.figure.value))
        };
        self.is_open() && !self.own().is_some_and(is_taken)
    }

    pub fn source(&self) -> Option<&'a Amount<'a>> {
        if let Self::Stated { own, rival: None } = self { Some(own) } else { None }
    }

    pub fn own(&self) -> Option<&'a Amount<'a>> {
        if let Self::Stated { own, .. } = self { Some(own) } else { None }
    }

    pub fn working(&self) -> Option<&Working> {
        if let Self::Worked(working) = self { Some(working) } else { None }
    }

    /// A model may go on from the exact amount or from its own rounding of it.
    fn operands(&self, claim: &Amount) -> Vec<Operand> {
        let exact = match self {
            Self::Stated { own, rival: None } => own.operand(),
            Self::Worked(working) => working.result.clone(),
            Self::Given => claim.operand(),
            _ => return Vec::new(),
        };
        let is_rounded = exact.value != claim.figure.value && claim.figure.is(exact.value);
        let rounded = is_rounded.then(|| Operand { value: claim.figure.value, ..exact.clone() });
        [exact].into_iter().chain(rounded).collect()
    }
}

impl Amount<'_> {
    pub fn written(&self) -> &str {
        &self.statement.text[self.extent.clone()]
    }

    pub fn has_word(&self, word: &str) -> bool {
        self.words.contains_key(word)
    }

    /// Whether `other` is said of all that this is said of.
    pub fn is_said_as(&self, other: &Amount) -> bool {
        let mut near = self.words.iter().filter(|it| *it.1 > OTHER_CLAUSE_WEIGHT).peekable();
        near.peek().is_some() && near.all(|(word, _)| other.words.contains_key(word))
    }

    /// Whether its words name the row or the column of `other`, and not only a year.
    pub fn names(&self, other: &Amount) -> bool {
        self.words.keys().any(|word| word.parse::<i16>().is_err() && other.words.contains_key(word))
    }

    /// A sum of money without its table's scale is another sum. One with cents is taken to be for each share or piece.
    fn may_lack_scale(&self) -> bool {
        let noted = self.bare.is_none() && self.statement.scale.is_some();
        noted || !self.figure.is_money() || self.bare.as_ref().unwrap_or(&self.figure).has_decimals()
    }

    fn restates(&self, other: &Amount) -> bool {
        let [own, others] = [self.bare.as_ref().unwrap_or(&self.figure), other.bare.as_ref().unwrap_or(&other.figure)];
        self.figure.restates(&other.figure) || (self.may_lack_scale() && own.restates(others))
    }

    fn fit(&self, other: &Amount, other_clauses_limit: f32) -> f32 {
        // A Chinese word of two characters gives three terms.
        let size = |term: &str| if term.is_ascii() { 1.0 } else { 0.31 };
        let sum = |is_near: bool| {
            let words = self.words.iter().filter(|(_, weight)| (**weight > OTHER_CLAUSE_WEIGHT) == is_near);
            words.filter_map(|(word, own)| Some(own * other.words.get(word)? * size(word))).sum::<f32>()
        };
        sum(true) + sum(false).min(other_clauses_limit)
    }

    fn look_up<'s>(
        &self,
        said: &[Amount],
        stated: &'s [Amount<'s>],
        is_given: impl Fn(&Figure) -> bool,
    ) -> Provenance<'s> {
        let fit = |claim: &Amount, it: &Amount| claim.fit(it, OTHER_CLAUSES_LIMIT);
        let (own, others): (Vec<_>, Vec<_>) = stated.iter().partition(|it| self.restates(it));
        let own = own.into_iter().max_by(|a, b| self.fit(a, f32::MAX).total_cmp(&self.fit(b, f32::MAX)));
        let kinds = [Some(&self.figure), own.map(|it| &it.figure)].map(|it| it.map(|it| it.unit.map(|unit| unit.kind)));
        let is_said = |it: &Amount| said.iter().any(|claim| claim.restates(it));
        let merit = |it: &Amount| fit(self, it) + if is_said(it) { OTHER_CLAUSE_WEIGHT } else { 0.0 };
        let rivals = others.into_iter().filter(|it| kinds.contains(&Some(it.figure.unit.map(|unit| unit.kind))));
        let rival = rivals.filter(|it| own.is_some() || !is_said(it)).max_by(|a, b| merit(a).total_cmp(&merit(b)));
        let Some(own) = own else {
            return if is_given(&self.figure) { Provenance::Given } else { Provenance::Missing(rival) };
        };
        let is_meant = |rival: &&Amount| {
            let lead = fit(self, rival) - fit(self, own);
            // Two figures that each fit the other's place better have changed places.
            let is_mutual = || said.iter().any(|it| it.restates(rival) && fit(it, own) > fit(it, rival));
            if is_said(rival) { lead > 0.0 && is_mutual() } else { lead >= CONVINCING }
        };
        Provenance::Stated { own, rival: rival.filter(is_meant) }
    }

    fn operand(&self) -> Operand {
        let name = self.statement.cell().map_or_else(|| self.written().to_owned(), |cell| cell.name());
        Operand { value: self.figure.value, unit: self.figure.unit, year: self.year, name }
    }

    /// From what the reply shows, or else from the amounts of a source that its words name and those beside them.
    fn work_out(&self, known: &[Operand], shown: &[Operand], stated: &[Amount], factors: &[f64]) -> Option<Working> {
        let best = stated.iter().map(|it| self.fit(it, f32::MAX)).fold(0.0, f32::max);
        let named: Vec<_> = stated
            .iter()
            .filter(|it| best > 0.0 && self.fit(it, f32::MAX) >= best - OTHER_CLAUSE_WEIGHT / 4.0)
            .collect();
        let scale =
            stated.iter().find_map(|it| it.bare.as_ref().and(it.statement.scale)).filter(|_| self.may_lack_scale());
        let scaled = scale.and_then(|scale| self.bare.as_ref().unwrap_or(&self.figure).scaled(scale));
        [self.figure.clone()].iter().chain(&scaled).find_map(|figure| {
            let sought = Sought { figure, written: self.written() };
            let with = |a: &Operand, others: &[Operand]| {
                let mut others = others.iter().filter(|b| b.name != a.name);
                others.find_map(|b| match (sought.of_pair(a, b), sought.of_pair(b, a)) {
                    (Some(_), Some(reversed)) if self.last_mention(a, b) > self.last_mention(b, a) => Some(reversed),
                    (forward, reversed) => forward.or(reversed),
                })
            };
            let of_named = |anchor: &&Amount| {
                let (a, [row, column, others]) = (anchor.operand(), self.beside(anchor, stated));
                let of_one = || sought.of_one(&a, factors).filter(|_| figure.is_precise());
                [&row[..], &others, known].into_iter().find_map(|it| with(&a, it)).or_else(of_one).or_else(|| {
                    [&row, &column]
                        .into_iter()
                        .filter(|_| anchor.statement.cell().is_some())
                        .find_map(|it| sought.of_all(it))
                })
            };
            (known.iter().find_map(|a| with(a, known).or_else(|| sought.of_one(a, factors))))
                .or_else(|| sought.of_all(shown))
                .or_else(|| named.iter().filter(|_| named.len() <= MOST_NAMED).find_map(of_named))
        })
    }

    /// Where its sentence last has a word of the name of `own` that is not in that of `other`. What an amount is
    /// compared with comes last, as in "below its estimate".
    fn last_mention(&self, own: &Operand, other: &Operand) -> Option<usize> {
        let (own, other) = (terms::of(&own.name), terms::of(&other.name));
        terms::of(&self.statement.text).iter().rposition(|word| own.contains(word) && !other.contains(word))
    }

    /// The amounts of the row or the sentence of `anchor`, those of its column, and the others that this may be
    /// worked out with: those that it names, and the whole of which a cell is a share.
    fn beside(&self, anchor: &Amount, stated: &[Amount]) -> [Vec<Operand>; 3] {
        let those = |is_meant: &dyn Fn(&Amount) -> bool| {
            Vec::from_iter(stated.iter().filter(|it| is_meant(it)).map(Amount::operand))
        };
        let Some(cell) = anchor.statement.cell() else {
            let is_telling = self.figure.is_precise() || self.figure.unit != anchor.figure.unit;
            let others = those(&|it| is_telling && it.statement.cell().is_none() && self.names(it));
            return [those(&|it| std::ptr::eq(it.statement, anchor.statement)), Vec::new(), others];
        };
        let is_below =
            |it: &Amount| it.statement.cell().is_some_and(|it| (it.table, it.column) == (cell.table, cell.column));
        let is_named = |label: &str| terms::of(label).iter().any(|word| self.words.contains_key(word));
        let mut others = those(&|it| is_below(it) && it.statement.cell().is_some_and(|it| is_named(&it.row_label)));
        let column = those(&is_below);
        let sum =
            Operand { value: column.iter().map(|it| it.value).sum(), name: "the total".to_owned(), ..anchor.operand() };
        let largest = column.iter().max_by(|a, b| a.value.total_cmp(&b.value)).cloned();
        others.extend(largest.into_iter().chain([sum]).filter(|_| !self.figure.is_money()));
        [
            those(&|it| it.statement.cell().is_some_and(|it| (it.table, it.row) == (cell.table, cell.row))),
            column,
            others,
        ]
    }
}
