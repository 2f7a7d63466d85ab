//! An answer made only of the documents' own words.

use crate::document::Passage;
use crate::language::Language;
use crate::search::{Caveat, Evidence};

pub struct Extractive {
    pub text: String,
    /// The passages quoted, or the nearest ones when nothing answers.
    pub citations: Vec<Passage>,
    pub found: bool,
}

/// Markers count from `first_number`.
pub fn answer(evidence: &Evidence, language: Language, first_number: usize) -> Extractive {
    let found = evidence.is_sufficient();
    let (mut paragraphs, mut citations) = (Vec::new(), Vec::new());
    for (number, quote) in (first_number..).zip(&evidence.quotes) {
        // After a fence or a table's row, a marker on the same line would become part of it.
        let gap = if quote.text.ends_with(['|', '~']) || quote.text.ends_with("```") { "\n" } else { " " };
        paragraphs.push(format!("{}{gap}[{number}]", quote.text));
        citations.push(evidence.passages[quote.passage].clone());
    }
    if !found && !evidence.caveats.contains(&Caveat::EmptyCollection) {
        citations.clone_from(&evidence.passages);
        let markers: String = (first_number..).take(citations.len()).map(|number| format!(" [{number}]")).collect();
        let mut refusal = language.pick("The documents do not answer this.", "文档里没有找到答案。").to_owned();
        if !markers.is_empty() {
            refusal.extend([
                language.pick(" The nearest passages are", "最接近的段落是"),
                &markers,
                language.pick(".", "。"),
            ]);
        }
        paragraphs.push(refusal);
    }
    paragraphs.extend(evidence.caveats.iter().map(|caveat| caveat.say(language)));
    Extractive { text: paragraphs.join("\n\n"), citations, found }
}
