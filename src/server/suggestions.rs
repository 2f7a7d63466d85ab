//! Questions for a newcomer. Each is made of a heading, and is offered only if asking it gives a clear answer.

use crate::app::App;
use crate::collection::View;
use crate::context::Context;
use crate::document::TRAIL_SEPARATOR;
use crate::error::Result;
use crate::search::Grade;
use crate::text::language::Language;
use crate::tools::Call;

const OFFERED: usize = 3;
/// How many questions are tried. Each try costs as much as answering one.
const TRIED: usize = 8;
const HEADING_CHARS: std::ops::Range<usize> = 2..80;

pub fn of(App { agent, collections, tools, .. }: &App, context: &Context) -> Result<Vec<String>> {
    let mut answered = Vec::new();
    for question in collections.view(context, candidates)?.unwrap_or_default() {
        // A heading may read like a request, and a document must never cause anything but a search.
        if let [wanted] = &agent.route(context, &question)?[..]
            && matches!(wanted.call, Call::Search(_))
            && let Ok(output) = tools.call(&wanted.call, context, &tools.snapshot(&question, context)?)
            && output.evidence().is_some_and(|evidence| evidence.grade == Grade::Clear)
        {
            answered.push(question);
        }
        if answered.len() == OFFERED {
            break;
        }
    }
    Ok(answered)
}

/// Makes questions from the headings of passages that are spread evenly over the documents.
fn candidates(view: &View) -> Result<Vec<String>> {
    let (names, mut questions) = (view.names()?, Vec::new());
    for turn in (0..TRIED * TRIED).filter(|_| !names.is_empty()) {
        let key = names[(turn % TRIED * names.len().div_ceil(TRIED) + turn / TRIED) % names.len()].key;
        let passages = view.document(key)?.passages.max(1);
        let ordinal = (turn % TRIED * passages.div_ceil(TRIED) + turn / TRIED + 1) % passages;
        let heading = view.chunk(key, ordinal as u32)?.filter(|it| it.defines.is_none()).and_then(|it| it.heading);
        let question = heading.as_deref().and_then(question_about).filter(|it| !questions.contains(it));
        questions.extend(question);
        if questions.len() == TRIED {
            break;
        }
    }
    Ok(questions)
}

fn question_about(trail: &str) -> Option<String> {
    let own = trail.rsplit(TRAIL_SEPARATOR).next()?;
    let topic = own.trim_start_matches(|c: char| !c.is_alphabetic()).trim_end_matches([':', '：', '.', '。']);
    HEADING_CHARS.contains(&topic.chars().count()).then(|| match Language::of(topic) {
        _ if topic.ends_with(['?', '？']) => topic.to_owned(),
        Language::English => format!("What do the documents say about “{topic}”?"),
        Language::Chinese => format!("关于“{topic}”有什么说法？"),
    })
}
