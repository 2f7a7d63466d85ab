//! An answer made only of the documents' own words.

use super::words::Message;
use super::{Reply, Status};
use crate::document::Part;
use crate::search::{Caveat, Evidence, Grade, Quote};
use crate::text::language::Language;

/// It cites the passages quoted, and when nothing clearly answers, the other nearest ones. Markers count from
/// `first_number`.
pub fn answer(evidence: &Evidence, language: Language, first_number: usize) -> Reply {
    let found = evidence.grade == Grade::Clear;
    let citations = evidence.passages[..if found { evidence.quotes.len() } else { evidence.passages.len() }].to_vec();
    let mut parts = Part::from_markdown(&match evidence.grade {
        Grade::Weak => language.say(Message::NoClearAnswer),
        Grade::None if !evidence.caveats.contains(&Caveat::EmptyCollection) => {
            let markers: String = (first_number..).take(citations.len()).map(|number| format!(" [{number}]")).collect();
            let nearest = (!markers.is_empty()).then(|| language.say(Message::NearestPassages { markers: &markers }));
            language.say(Message::NoAnswerFound) + &nearest.unwrap_or_default()
        }
        Grade::None | Grade::Clear => String::new(),
    });
    let quotes = evidence.quotes.iter().chain(&evidence.closest);
    parts.extend(quotes.flat_map(|quote| quote.cited(first_number + quote.passage)));
    parts.extend(evidence.caveats.iter().flat_map(|caveat| Part::from_markdown(&caveat.say(language))));
    Reply { citations, ..Reply::of_parts(if found { Status::Answered } else { Status::NotFound }, parts) }
}

/// Downgrades the evidence to weak, so that its quotes are shown only as the closest text.
pub fn downgraded(evidence: &Evidence) -> Evidence {
    let closest = evidence.quotes.iter().chain(&evidence.closest).map(Quote::without_span).collect();
    Evidence { grade: evidence.grade.min(Grade::Weak), quotes: Vec::new(), closest, ..evidence.clone() }
}
