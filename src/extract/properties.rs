//! Properties that the readers hold for any input.

use proptest::prelude::*;

use super::writer::{Block, Writer};
use super::*;
use crate::document::{self, Kind, Locator};
use crate::testing::seeded;

fn read(name: &str, text: &str) -> Reading {
    (Format::of(Path::new(name))?.read)(text.as_bytes(), &Job::new(&Limits::default(), &()))
}

/// The line of the file that `word` is said to stand on.
fn line_of(content: &Content, word: &str) -> Option<u32> {
    let start = content.text.find(word)?;
    Some(Locator::new(content).locate(&(start..start + word.len())).lines?[0])
}

fn markup() -> impl Strategy<Value = String> {
    let marks = [
        "\n",
        "\n\n",
        "\r\n",
        " ",
        "\t",
        ",",
        ";",
        "\"",
        "|",
        "\\",
        "#",
        "# ",
        "---",
        "===",
        "```",
        "{",
        "}",
        "[",
        "]",
        ":",
        "/*",
        "//",
        "1",
        "2024",
        "word",
        "é",
        "中",
        "title: ",
        "<table>",
        "<tr>",
        "<td colspan=2>",
        "<th rowspan=3>",
        "<ul>",
        "<li>",
        "<h2>",
        "<pre>",
        "<!--",
        "<del>",
        "<a href=http://a.example>",
        "</a>",
        "<blockquote>",
        "\u{FDD0}",
        "\u{FDD2}",
        "\u{FDD3}",
        "> ",
        "\n00:01.000 --> 00:02.000\n",
        "<v Ann>",
        "From a\nFrom: a@a.example\nSubject: word\n\n",
        "Content-Type: text/html\nSubject: word\n\n",
    ];
    proptest::collection::vec(proptest::sample::select(marks.to_vec()), 0..40).prop_map(|marks| marks.concat())
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn regions_are_ordered_and_within_the_text(text in markup()) {
        for name in ["a.md", "a.txt", "a.rst", "a.json", "a.jsonl", "a.csv", "a.html", "a.vtt", "a.eml", "a.mbox", "a.ipynb"] {
            if let Ok(Extracted { content, .. }) = read(name, &text) {
                prop_assert!(!content.text.contains('\r'));
                prop_assert!(content.parts.iter().all(|(at, _)| content.regions.iter().any(|it| it.start == *at) || *at == content.text.len()));
                prop_assert!(content.blocks.is_sorted_by(|a, b| a.range.end <= b.range.start));
                prop_assert!(document::Block::walk(&content.blocks).all(|it| content.text.get(it.range.clone()).is_some()));
                prop_assert!(content.links.is_sorted_by_key(|(at, _)| *at));
                prop_assert!(content.regions.is_sorted_by_key(|region| region.start));
                prop_assert!(content.regions.iter().all(|region| content.text.is_char_boundary(region.start)));
            }
        }
    }

    #[test]
    fn text_formats_keep_their_line_numbers(before in markup()) {
        let text = format!("{before}\n\nThe needle stands on this line\n");
        for name in ["a.md", "a.txt", "a.rst"] {
            let content = read(name, &text).unwrap().content;
            prop_assert_eq!(line_of(&content, "needle"), Some(text.lines().count() as u32));
        }
    }

    #[test]
    fn every_cell_of_a_csv_is_kept_on_its_line(rows in proptest::collection::vec(proptest::collection::vec(0..3_u8, 0..5), 1..12)) {
        let value = |row: usize, column: usize, kind: u8| match kind {
            0 => String::new(),
            1 => format!("cell{row}x{column}y"),
            _ => format!("7{row:02}{column}.5"),
        };
        let lines: Vec<Vec<String>> = rows.iter().enumerate().map(|(row, kinds)| kinds.iter().enumerate().map(|(column, &kind)| value(row, column, kind)).collect()).collect();
        let content = read("a.csv", &lines.iter().map(|cells| cells.join(",") + "\n").collect::<String>()).unwrap().content;
        for (cells, number) in lines.iter().zip(1..) {
            for cell in cells.iter().filter(|cell| !cell.is_empty()) {
                let start = content.text.find(cell.as_str()).unwrap();
                let in_header = content.text[start..].lines().nth(1).is_some_and(|next| next.starts_with("| ---"));
                prop_assert!(in_header || line_of(&content, cell) == Some(number), "{cell} in\n{}", content.text);
            }
        }
    }

    #[test]
    fn a_transcript_keeps_each_word_once_and_in_order(cues in proptest::collection::vec((0..3_usize, "[a-z]{1,9}( [a-z]{1,9}){0,9}\\.?"), 1..40)) {
        let cue = |((voice, said), at): (&(usize, String), usize)| format!("{at}\n00:{at:02}.000 --> 00:59.000\n{}{said}\n\n", ["", "<v Ann>", "Bo: "][*voice]);
        let text = read("a.vtt", &cues.iter().zip(0..).map(cue).collect::<String>()).unwrap().content.text;
        let words: Vec<_> = text.split_whitespace().filter(|word| !word.ends_with(':')).collect();
        prop_assert_eq!(words, cues.iter().flat_map(|(_, said)| said.split(' ')).collect::<Vec<_>>());
    }

    #[test]
    fn a_thread_has_each_paragraph_once_however_often_it_is_quoted(replies in 1..8_usize, mark in "> ?") {
        let (mut mailbox, mut body) = (String::new(), String::new());
        for reply in 0..replies {
            let quoted: String = body.lines().map(|line| format!("{mark}{line}\n")).collect();
            body = format!("Paragraph{reply}.\n\nAnn wrote:\n{quoted}");
            mailbox += &format!("From a\nFrom: ann@a.example\nSubject: Plan\n\n{body}\n");
        }
        let text = read("a.mbox", &mailbox).unwrap().content.text;
        prop_assert!((0..replies).all(|reply| text.matches(&format!("Paragraph{reply}")).count() == 1), "{text}");
    }

    #[test]
    fn damaged_containers_and_pictures_fail_and_never_panic(kind in 0..4_usize, tail in proptest::collection::vec(any::<u8>(), 0..600)) {
        let (name, opening): (_, &[u8]) = [("a.tif", &b"II*\0\x08\0\0\0"[..]), ("a.tif", b"MM\0+"), ("a.zip", b"PK\x03\x04"), ("a.msg", b"\xD0\xCF\x11\xE0\xA1\xB1\x1A\xE1")][kind];
        let read = Format::of(Path::new(name)).unwrap().read;
        prop_assert!(read(&[opening, &tail].concat(), &Job::new(&Limits::default(), &())).is_err());
    }

    #[test]
    fn json_reads_the_same_however_it_is_indented(records in proptest::collection::vec(proptest::collection::btree_map("[a-z中]{1,4}", "\\PC{0,12}", 0..4), 0..4)) {
        let text = |json: String| read("a.json", &json).unwrap().content.text;
        prop_assert_eq!(text(serde_json::to_string(&records).unwrap()), text(serde_json::to_string_pretty(&records).unwrap()));
    }

    #[test]
    fn a_paragraph_never_changes_the_structure_around_it(text in markup()) {
        let mut writer = Writer::default();
        writer.write([Block::Paragraph(text), Block::Heading { level: 1, text: "After".to_owned() }]);
        let markdown = writer.finish().text;
        let blocks = crate::document::markdown::blocks(&markdown, 0..markdown.len()).0;
        let headings = document::Block::walk(&blocks).filter(|block| matches!(block.kind, Kind::Heading { .. }));
        prop_assert_eq!(headings.count(), 1, "{}", markdown);
    }

    #[test]
    fn the_blocks_of_a_reader_are_those_that_its_text_shows(blocks in proptest::collection::vec(block(), 0..12)) {
        let (mut inner, mut outer) = (Writer::default(), Writer::default());
        inner.write(blocks);
        outer.write([Block::Paragraph("Before".to_owned())]);
        outer.include("inner", inner.finish());
        let Content { text, blocks, .. } = outer.finish();
        let parsed = crate::document::markdown::blocks(&text, 0..text.len()).0;
        prop_assert_eq!(described(&text, &blocks), described(&text, &parsed), "{}", text);
    }
}

fn block() -> impl Strategy<Value = Block> {
    let words = || "[a-zé中]{1,3}( [a-z|]{1,3})?";
    let row = proptest::collection::vec(words().prop_map(|text| table::Cell::new(&text)), 2..4);
    prop_oneof![
        (1..9_usize, words()).prop_map(|(level, text)| Block::Heading { level, text }),
        words().prop_map(Block::Paragraph),
        words().prop_map(Block::Code),
        (0..3_usize, proptest::option::of(r"1\."), words()).prop_map(|(depth, number, text)| Block::Item {
            depth,
            number,
            text
        }),
        proptest::collection::vec(row, 2..4).prop_map(|rows| Block::Table(table::Grid::of(rows))),
    ]
}

/// The kind and the text of each block. Only a reader knows a caption, and only Markdown's lists count on by themselves.
fn described(text: &str, blocks: &[document::Block]) -> Vec<String> {
    let describe = |block: &document::Block| match &block.kind {
        Kind::Table(table) => format!("{:?} {:?} {:?}", block.range, table.header, table.rows),
        Kind::Item { number, is_done } => {
            format!("{} {is_done:?} {:?}", number.is_some(), text[block.range.clone()].trim())
        }
        kind => format!("{kind:?} {:?}", text[block.range.clone()].trim()),
    };
    document::Block::walk(blocks).map(describe).collect()
}
