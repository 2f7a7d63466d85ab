//! Fits a request into the model's window, so that the server never has to choose what to drop.
//! Old turns go first, then the ends of long results, then some of the room for the reply.

use super::{Message, Request, protocol};
use crate::text::language::is_unspaced;

/// What a chat template adds around a message.
const MESSAGE_TOKENS: usize = 8;
const SHORTEST_RESULT: usize = 120;
const SHORTEST_REPLY: usize = 128;
const CUT_MARK: &str = "\n(The rest was cut to fit the window.)";
/// Estimates are summed in twelfths of a token.
const PARTS: usize = 12;

/// How tools reach the model.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Native,
    Text,
}

#[derive(Debug)]
pub struct Fitted {
    pub layout: Layout,
    pub messages: Vec<Message>,
    pub max_tokens: usize,
    pub results_cut: bool,
}

/// `None` when even the shortest form is too long. Each of `trims` halves what can be left out,
/// for a server that counts more tokens than the estimate does.
pub fn fit(request: &Request, layout: Layout, window: usize, max_tokens: usize, trims: u32) -> Option<Fitted> {
    let size = |turns, result_limit| size(request, layout, turns, result_limit);
    let (smallest, whole) = (size(0, SHORTEST_RESULT), whole_size(request, layout));
    let free = window.checked_sub(smallest + SHORTEST_REPLY.min(max_tokens))?;
    // In a tight window the prompt keeps at least half of what is free.
    let spare = (window - smallest).saturating_sub(max_tokens).max(free / 2).min(whole.saturating_sub(smallest));
    let budget = smallest + (spare >> trims);

    let turns = (1..=request.history.len()).rev().find(|&turns| size(turns, usize::MAX) <= budget).unwrap_or(0);
    let mut shrinking =
        std::iter::successors(Some(budget), |limit| Some(limit * 7 / 8)).take_while(|&limit| limit > SHORTEST_RESULT);
    let result_limit = shrinking.find(|&limit| size(turns, limit) <= budget).unwrap_or(SHORTEST_RESULT);
    Some(Fitted {
        layout,
        messages: lay_out(request, layout, turns, result_limit),
        // Some servers count the reply's limit against the window before they start.
        max_tokens: (max_tokens.min(window.saturating_sub(size(turns, result_limit))) >> trims)
            .max(SHORTEST_REPLY.min(max_tokens)),
        results_cut: request
            .progress
            .iter()
            .any(|each| matches!(each, Message::Result { text, .. } if tokens(text) > result_limit)),
    })
}

/// The tokens of a request with nothing left out.
pub fn whole_size(request: &Request, layout: Layout) -> usize {
    size(request, layout, request.history.len(), usize::MAX)
}

fn size(request: &Request, layout: Layout, turns: usize, result_limit: usize) -> usize {
    let tools = request.tools.iter().filter(|_| layout == Layout::Native);
    let tools = tools.map(|tool| MESSAGE_TOKENS + tokens(&serde_json::json!(tool).to_string()));
    tools.chain(lay_out(request, layout, turns, result_limit).iter().map(message_tokens)).sum()
}

/// The messages, with the last `turns` of the history and no result over `result_limit` tokens.
fn lay_out(request: &Request, layout: Layout, turns: usize, result_limit: usize) -> Vec<Message> {
    let as_text = layout == Layout::Text && !request.tools.is_empty();
    let tools = if as_text { protocol::describe(&request.tools) } else { String::new() };
    let system = [&request.instructions, &tools, &request.situation].map(String::as_str);
    let system: Vec<&str> = system.into_iter().filter(|part| !part.is_empty()).collect();

    let mut messages = vec![Message::System(system.join("\n\n"))];
    messages.extend(request.history[request.history.len() - turns..].iter().flatten().cloned());
    messages.push(Message::User(request.question.clone()));
    messages.extend(request.progress.iter().cloned());
    for message in &mut messages {
        if let Message::Result { text, .. } = message {
            shorten(text, result_limit);
        }
    }
    if as_text { protocol::flatten(messages, &request.question) } else { messages }
}

fn shorten(text: &mut String, limit: usize) {
    if tokens(text) <= limit {
        return;
    }
    let mut left = limit.saturating_sub(tokens(CUT_MARK)) * PARTS;
    let kept = text.chars().take_while(|&c| left.checked_sub(parts(c)).map(|rest| left = rest).is_some());
    // Half a number would read as another number.
    *text =
        kept.collect::<String>().trim_end_matches(|c: char| c.is_ascii_digit() || matches!(c, '.' | ',')).to_owned()
            + CUT_MARK;
}

fn message_tokens(message: &Message) -> usize {
    MESSAGE_TOKENS
        + match message {
            Message::System(text) | Message::User(text) | Message::Result { text, .. } => tokens(text),
            Message::Assistant { text, calls, reasoning } => {
                let calls =
                    calls.iter().map(|call| MESSAGE_TOKENS + tokens(&call.name) + tokens(&call.arguments.to_string()));
                tokens(text) + reasoning.as_deref().map_or(0, tokens) + calls.sum::<usize>()
            }
        }
}

/// An estimate that errs on the high side, since kb does not have the model's tokenizer.
fn tokens(text: &str) -> usize {
    text.chars().map(parts).sum::<usize>().div_ceil(PARTS)
}

fn parts(c: char) -> usize {
    match c {
        'a'..='z' | ' ' => PARTS / 4,
        '0'..='9' | '\n' => PARTS,
        _ if c.is_ascii() => PARTS * 2 / 3,
        _ if is_unspaced(c) => PARTS * 3 / 2,
        _ => PARTS * c.len_utf8() / 2,
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

        #[test]
        fn what_fits_keeps_the_question_and_every_result(
            turns in 0usize..5,
            results in prop::collection::vec(0usize..300, 0..4),
            window in 200usize..4000,
            trims in 0u32..3,
        ) {
            let turn = |n| [Message::User(format!("turn {n}")), Message::Assistant { text: "so ".repeat(200), calls: Vec::new(), reasoning: None }];
            let result = |&words: &usize| Message::Result { call_id: "id".into(), tool: "find".into(), text: "十五 days ".repeat(words) };
            let request = Request {
                question: "How many?".into(),
                history: (0..turns).map(turn).collect(),
                progress: results.iter().map(result).collect(),
                ..Request::default()
            };
            let Some(fitted) = fit(&request, Layout::Native, window, 800, trims) else {
                prop_assert!(window < 600);
                return Ok(());
            };
            prop_assert!(fitted.messages.iter().map(message_tokens).sum::<usize>() + fitted.max_tokens <= window);
            let question = fitted.messages.len() - results.len() - 1;
            prop_assert_eq!(&fitted.messages[question], &Message::User(request.question.clone()));
            prop_assert!(request.history.concat().ends_with(&fitted.messages[1..question]));
            prop_assert_eq!(fitted.results_cut, !fitted.messages.ends_with(&request.progress));
        }
    }
}
