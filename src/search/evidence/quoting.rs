//! Completes the units that answer into a quote that can be acted on, and writes it out.

use std::collections::BTreeSet;

use super::stretch::Stretch;
use super::units::{self, Kind};
use crate::language::is_unspaced;
use crate::search::keywords::Keywords;
use crate::terms::{self, Counts};

const SHORT_LIST: usize = 10;
const HOW_TO: &[&str] = &[
    "how do i",
    "how do we",
    "how do you",
    "how can i",
    "how can we",
    "how should i",
    "how to ",
    "steps",
    "procedure",
    "what should i do",
    "what do i do",
    "command",
    "怎么",
    "如何",
    "怎样",
    "步骤",
    "流程",
    "命令",
];
const EXCEPTIONS: &[&str] = &[
    "exception",
    "except",
    "unless",
    "does not apply",
    "do not apply",
    "exempt",
    "例外",
    "除非",
    "除外",
    "不适用",
    "不受此",
];
const CONTRASTS: &[&str] = &["however", "but ", "otherwise", "但", "不过", "否则"];
const BACK_REFERENCES: &[&str] =
    &["it ", "they ", "these ", "those ", "this ", "he ", "she ", "both ", "它", "他", "她"];
const CODE_REFERENCES: &[&str] = &["the command ", "this ", "that ", "the above ", "这", "此", "该", "上述", "上面"];

pub fn asks_how(question: &str) -> bool {
    let folded = terms::fold(question);
    HOW_TO.iter().any(|cue| folded.contains(cue))
}

/// `best` with what a reader needs beside it: its procedure or code, what it introduces, and its exception.
pub fn completed(stretch: &Stretch, best: usize, question: &str) -> BTreeSet<usize> {
    let units = &stretch.units;
    let block = |of: usize| (0..units.len()).filter(move |&index| units[index].block == units[of].block);
    let introduces = |index: usize| introduces(stretch, index);
    let is_procedure = |index: &usize| units[*index].is_procedure();
    let mut chosen = BTreeSet::from([best]);
    let lead_in = block(best).filter(|&index| index >= best).take(2).find(|&index| introduces(index));
    let introduced = lead_in.map(|index| index + 1).filter(|&next| units[next].kind != Kind::Sentence);
    let mut whole = explained_code(stretch, best).filter(|_| asks_how(question)).or(introduced);
    if whole.is_none() && asks_how(question) && !matches!(units[best].kind, Kind::Row { .. }) {
        let is_near = |index: &usize| units[*index].block.abs_diff(units[best].block) <= 1;
        whole = (best..units.len()).chain((0..best).rev()).filter(is_near).find(is_procedure);
        whole = whole.or(Some(best).filter(|_| matches!(units[best].kind, Kind::Item { .. })));
    }
    if let Some(member) = whole {
        chosen.extend(block(member));
        chosen.extend(block(member).next().and_then(|first| first.checked_sub(1)).filter(|&it| introduces(it)));
    }
    if units[best].kind == Kind::Sentence {
        let limits = |index: &usize| {
            let text = terms::fold(stretch.text_of(*index));
            let follows_on = *index == best + 1 && CONTRASTS.iter().any(|cue| text.starts_with(cue));
            let opens_with_one = *index == best + 1 && EXCEPTIONS.iter().any(|cue| text.starts_with(cue));
            let is_one = units[*index].block == units[best].block && EXCEPTIONS.iter().any(|cue| text.contains(cue));
            follows_on || opens_with_one || is_one
        };
        chosen.extend((best + 1..units.len()).take(3).find(limits));
    }
    chosen
}

/// The code just above `unit`, if `unit` speaks of it as "this command".
fn explained_code(stretch: &Stretch, unit: usize) -> Option<usize> {
    let text = terms::fold(stretch.text_of(unit));
    let above = unit.checked_sub(1).filter(|&above| stretch.units[above].kind == Kind::Code)?;
    CODE_REFERENCES.iter().any(|cue| text.starts_with(cue)).then_some(above)
}

/// Adds the rest of each short list whose heading or lead-in has every keyword, since the
/// question is then about the list and not about one item.
pub fn add_named_lists(stretch: &Stretch, chosen: &mut BTreeSet<usize>, keywords: &Keywords) {
    let units = &stretch.units;
    for item in chosen.clone().into_iter().filter(|&unit| matches!(units[unit].kind, Kind::Item { .. })) {
        let list: Vec<_> = (0..units.len()).filter(|&unit| units[unit].block == units[item].block).collect();
        let lead_in = list[0].checked_sub(1).filter(|&unit| introduces(stretch, unit));
        let name = format!("{}\n{}", stretch.topic(), lead_in.map_or("", |unit| stretch.text_of(unit)));
        if list.len() <= SHORT_LIST && keywords.coverage(&Counts::of(&terms::of(&name))) >= 1.0 {
            chosen.extend(list.into_iter().chain(lead_in));
        }
    }
}

/// Whether `unit` only leads to what follows: it ends in a colon, or is the caption of a table.
pub fn introduces(stretch: &Stretch, unit: usize) -> bool {
    let (text, Some(next)) = (stretch.text_of(unit), stretch.units.get(unit + 1)) else { return false };
    let is_caption = stretch.units[unit].kind == Kind::Sentence
        && matches!(next.kind, Kind::Row { .. })
        && !text.ends_with(['.', '。', '!', '！', '?', '？']);
    is_caption || text.ends_with([':', '：'])
}

/// The sentence before `unit`, if `unit` cannot be understood without it.
pub fn antecedent(stretch: &Stretch, unit: usize) -> Option<usize> {
    let text = terms::fold(stretch.text_of(unit));
    let before = unit.checked_sub(1).filter(|&before| stretch.units[before].block == stretch.units[unit].block)?;
    BACK_REFERENCES.iter().any(|cue| text.starts_with(cue)).then_some(before)
}

/// The units in the document's order and words. A table's rows come under its header.
pub fn written(stretch: &Stretch, units: &[usize]) -> String {
    let (mut quote, mut previous) = (String::new(), None::<usize>);
    for &index in units {
        let unit = &stretch.units[index];
        let before = previous.map(|previous| &stretch.units[previous]);
        let in_same_block = before.is_some_and(|before| before.block == unit.block);
        let runs_on = unit.kind == Kind::Sentence && before.is_some_and(|before| before.kind == Kind::Sentence);
        quote.push_str(match (previous, runs_on) {
            (None, _) => "",
            (Some(previous), true) if previous + 1 < index => " … ",
            (_, true) if quote.ends_with(['。', '！', '？', '；']) => "",
            (_, true) => " ",
            _ if in_same_block => "\n",
            _ => "\n\n",
        });
        let seen = || units::replace_unseen(stretch.text_of(index), |_| String::new());
        match &unit.kind {
            Kind::Row { header } if !in_same_block => {
                quote.extend([&stretch.text[header.clone()], "\n", &seen()]);
            }
            Kind::Sentence => quote.push_str(&unwrapped(&seen())),
            Kind::Item { .. } | Kind::Row { .. } => quote.push_str(&seen()),
            Kind::Code => quote.push_str(stretch.text_of(index)),
        }
        previous = Some(index);
    }
    quote
}

fn unwrapped(sentence: &str) -> String {
    sentence.lines().map(|line| line.trim_start_matches(['>', ' ']).trim_end()).fold(String::new(), |text, line| {
        let is_joined = text.is_empty() || (!text.ends_with(|c: char| c.is_ascii()) && line.starts_with(is_unspaced));
        text + if is_joined { "" } else { " " } + line
    })
}
