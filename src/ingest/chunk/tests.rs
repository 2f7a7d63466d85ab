use std::collections::HashSet;

use proptest::prelude::*;

use super::*;
use crate::document::{Place, Region};
use crate::model::{ModelName, Models};

const ROOM: usize = 48;

fn content(text: &str, markup: Markup) -> Content {
    let regions = vec![Region { start: 0, place: Place::Lines { first: 1 } }];
    let mut content = Content::new(text.to_owned(), markup, regions);
    content.complete_structure();
    content
}

fn chunks(text: &str, markup: Markup) -> Vec<Chunk> {
    cut(&Context::local("test"), &content(text, markup), &Sizer::new(None), ROOM).unwrap()
}

#[test]
fn the_real_models_read_every_passage_to_its_last_word() {
    let text = format!(
        "# {}\n\n{}\n\n{}\n\n| Code | Use |\n|---|---|\n{}\n```\n{}```\n",
        "A very long title ".repeat(90),
        "Unpronounceable xylophonists quarrel over 3.14159 naïve 🙂 cafés. ".repeat(80),
        "员工每年有十五天带薪年假，逾期作废。".repeat(80),
        "| ERR_4012 | renew |\n".repeat(90),
        "let x=f(a[0],&b)?;\n".repeat(90),
    );
    let (context, models) = (Context::local("test"), Models::new(&Default::default(), Default::default()).unwrap());
    for name in [ModelName::english(), ModelName::multilingual()] {
        let embedder = models.embedder(&context, &name).unwrap();
        let (sizer, room) = (Sizer::new(Some(embedder.clone())), embedder.room(256).unwrap());
        let cut = cut(&context, &content(&text, Markup::Markdown), &sizer, room).unwrap();
        let tokens = |text: &String| embedder.count_tokens(text).unwrap();
        let longest = cut.iter().map(Chunk::embedded).max_by_key(tokens).unwrap();
        // The English tokenizer is published with a cut at 128.
        assert!((200..=room).contains(&tokens(&longest)), "{name}: {}", tokens(&longest));
        let shortened = &longest[..longest.floor_char_boundary(longest.len() - 12)];
        assert_ne!(embedder.embed_passage(&longest).unwrap(), embedder.embed_passage(shortened).unwrap());
    }
}

#[test]
fn a_passage_has_its_heading_trail_and_lines() {
    let cut = chunks("# Leave\n\n## Carry-over\n\nFive days.\n\n## Sick *pay*\n\nTwenty days.\n", Markup::Markdown);
    let seen: Vec<_> = cut.iter().map(|chunk| (chunk.embedded(), chunk.location.lines)).collect();
    let expected = [("Leave › Carry-over\nFive days.", [1, 5]), ("Leave › Sick pay\nTwenty days.", [7, 9])];
    assert_eq!(seen, expected.map(|(text, lines)| (text.to_owned(), Some(lines))));
}

#[test]
fn each_piece_of_a_long_table_has_its_header() {
    let rows: String = (0..60).map(|row| format!("| item{row} | {row} |\n")).collect();
    let cut = chunks(&format!("# Stock\n\n| Name | Count |\n|---|---|\n{rows}"), Markup::Markdown);
    assert!(cut.len() > 3);
    for chunk in cut {
        assert_eq!(chunk.shown().matches("| Name | Count |\n|---|---|\n| item").count(), 1, "{chunk:?}");
        assert!(chunk.embedded().starts_with("Stock\n| Name | Count |\n| item") && chunk.text.ends_with('|'));
    }
}

#[test]
fn an_edit_changes_only_the_passages_near_it() {
    for separator in ["\n\n", "\n", " "] {
        let mut sentences: Vec<_> = (0..2000).map(|number| format!("Sentence {number} says little.")).collect();
        let before: HashSet<_> =
            chunks(&sentences.join(separator), Markup::Plain).iter().map(Chunk::embedded).collect();
        sentences[40].push_str(" And then it says a good deal more than that.");
        let after = chunks(&sentences.join(separator), Markup::Plain);
        let new = after.iter().filter(|chunk| !before.contains(&chunk.embedded())).count();
        assert!((1..=8).contains(&new), "{new} of {} changed", after.len());
    }
}

fn document() -> impl Strategy<Value = String> {
    let line = prop_oneof![
        "#{1,3} [a-z ]{0,120}",
        "[a-z .]{0,300}",
        "[年假天。，]{0,200}",
        "[a-z]{400,900}",
        "(\\| [a-z]{0,90} ){2}\\|",
        "( {0,4}- [a-z ]{0,30})|```|===|\\|-\\|-\\||",
    ];
    prop::collection::vec(line, 0..40).prop_map(|lines| lines.join("\n"))
}

proptest! {
    #![proptest_config(crate::testing::seeded())]

    #[test]
    fn passages_stored_without_blocks_get_the_same_ones(text in document(), is_plain: bool) {
        let markup = if is_plain { Markup::Plain } else { Markup::Markdown };
        let (cut, whole) = (chunks(&text, markup), content(&text, markup));
        let mut stored: Vec<_> = cut.iter().map(|it| Chunk { start: 0, blocks: Vec::new(), ..it.clone() }).collect();
        let mut recovered = Content::new(text, markup, whole.regions.clone());
        recovered.recover_structure(stored.iter_mut());
        prop_assert_eq!((recovered, stored), (whole, cut));
    }

    #[test]
    fn passages_fit_and_hold_all_the_text_in_order(text in document(), is_plain: bool) {
        let cut = chunks(&text, if is_plain { Markup::Plain } else { Markup::Markdown });
        let visible = |text: &str| text.split_whitespace().collect::<String>();
        prop_assert_eq!(cut.iter().map(|chunk| visible(&chunk.text)).collect::<String>(), visible(&text));
        let lines: Vec<_> = text.split('\n').collect();
        for chunk in &cut {
            prop_assert!(Sizer::new(None).count(&chunk.embedded()).unwrap() <= ROOM, "{chunk:?}");
            let [first, last] = chunk.location.lines.unwrap();
            prop_assert!(lines[first as usize - 1..last as usize].join("\n").contains(&chunk.text));
        }
    }
}
