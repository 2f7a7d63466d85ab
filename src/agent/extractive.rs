//! An answer made only of the documents' own words.

use crate::document::Passage;
use crate::language::{Language, Message};
use crate::markdown::without_markers;
use crate::search::{Caveat, Evidence, Grade, Quote};

pub struct Extractive {
    pub text: String,
    /// The passages quoted, and when nothing clearly answers, the other nearest ones.
    pub citations: Vec<Passage>,
    pub found: bool,
}

/// Markers count from `first_number`.
pub fn answer(evidence: &Evidence, language: Language, first_number: usize) -> Extractive {
    let (found, mut paragraphs) = (evidence.grade == Grade::Clear, Vec::new());
    let citations = evidence.passages[..if found { evidence.quotes.len() } else { evidence.passages.len() }].to_vec();
    match evidence.grade {
        Grade::Clear => {}
        Grade::Weak => paragraphs.push(language.say(Message::NoClearAnswer)),
        Grade::None if evidence.caveats.contains(&Caveat::EmptyCollection) => {}
        Grade::None => {
            let markers: String = (first_number..).take(citations.len()).map(|number| format!(" [{number}]")).collect();
            let nearest = (!markers.is_empty()).then(|| language.say(Message::NearestPassages { markers: &markers }));
            paragraphs.push(language.say(Message::NoAnswerFound) + &nearest.unwrap_or_default());
        }
    }
    for quote in evidence.quotes.iter().chain(&evidence.closest) {
        // After a fence or a table's row, a marker on the same line would become part of it.
        let gap = if quote.text.ends_with(['|', '~']) || quote.text.ends_with("```") { "\n" } else { " " };
        paragraphs.push(format!(
            "{}{gap}[{}]",
            without_markers(&with_span_in_bold(quote)),
            first_number + quote.passage
        ));
    }
    paragraphs.extend(evidence.caveats.iter().map(|caveat| caveat.say(language)));
    Extractive { text: paragraphs.join("\n\n"), citations, found }
}

/// The same with what was taken for the answer as no more than the closest text.
pub fn doubted(evidence: &Evidence) -> Evidence {
    let unmarked = |quote: &Quote| Quote { span: None, ..quote.clone() };
    let closest = evidence.quotes.iter().chain(&evidence.closest).map(unmarked).collect();
    Evidence { grade: evidence.grade.min(Grade::Weak), quotes: Vec::new(), closest, ..evidence.clone() }
}

/// Inside code, or among the document's own asterisks, two more would change what it says.
fn with_span_in_bold(Quote { text, span, .. }: &Quote) -> String {
    let Some(span) = span.clone() else { return text.clone() };
    let (before, words, after) = (&text[..span.start], &text[span.clone()], &text[span.end..]);
    let is_open = |mark| before.matches(mark).count() % 2 == 1;
    let is_plain = !["`", "~~~", "**"].into_iter().any(is_open)
        && !words.contains(['*', '`'])
        && !before.ends_with('*')
        && !after.starts_with('*');
    if is_plain { format!("{before}**{words}**{after}") } else { text.clone() }
}
