use encoding_rs::{GBK, SHIFT_JIS, WINDOWS_1252};
use serde_json::json;

use super::{Ingested, assert_says, text};
use crate::support::Kb;

#[test]
fn common_encodings_read_rightly() {
    let french = "Le café ferme à midi, et la crème brûlée coûte 5 €.";
    let (chinese, japanese) = ("员工每年享有十五天带薪年假，可以结转。", "会議は毎週月曜日の午前十時に始まります。");
    let wide: Vec<u8> = "\u{FEFF}Größe der Tür".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let ingested = Ingested::on(
        Kb::without_models(),
        &[
            ("a.txt", &WINDOWS_1252.encode(french).0),
            ("b.txt", &GBK.encode(chinese).0),
            ("c.txt", &SHIFT_JIS.encode(japanese).0),
            ("d.txt", &wide),
            ("e.txt", "\u{FEFF}Zoe\u{308}\u{A0}\x1B[1mrows\x1B[0m\0".as_bytes()),
        ],
    );
    for phrase in [french, chinese, japanese, "Größe der Tür", "Zoë rows"] {
        assert_eq!(text(&ingested.passage(phrase)), phrase);
    }
}

#[test]
fn front_matter_and_inline_pictures_leave_line_numbers_alone() {
    let picture = format!("![map](data:image/png;base64,{})", "iVBORw0K".repeat(500));
    let ingested = Ingested::of(
        "a.md",
        format!("---\r\ntitle: \"Winter: the plan\"\r\ndate: 2024-11-03\r\n---\r\nGrit the yard.\r\n{picture}\r\n"),
    );
    let passage = ingested.passage("Grit the yard.");
    assert_eq!((text(&passage), &passage["lines"]), ("Grit the yard.\n![map]()", &json!([5, 6])));
    let listed = ingested.kb.ok(&["list", "--json"]);
    assert_says(&listed, "Winter: the plan");
    assert_says(&listed, "2024-11-03");
}

#[test]
fn restructured_text_has_headings_and_code_has_none() {
    let passage =
        Ingested::of("a.rst", "=====\nGuide\n=====\n\nSet-up\n------\n\nRun the installer.\n").passage("installer");
    assert_eq!((&passage["heading"], &passage["lines"][1]), (&json!("Guide › Set-up"), &json!(8)));
    assert!(Ingested::of("a.py", "# Retry policy\nRETRIES = 4\n").passage("RETRIES = 4")["heading"].is_null());
}

#[test]
fn json_is_read_as_named_values() {
    let passage = Ingested::of(
        "a.json",
        "// hosts\n{\n  \"db\": {\n    \"city\": \"\\u5317\\u4eac\",\n    \"ports\": [1.50, 2,],\n  }\n}\n",
    )
    .passage("北京");
    assert_eq!((text(&passage), &passage["lines"]), ("db.city: 北京\ndb.ports: 1.50, 2", &json!([4, 5])));
    assert_says(Ingested::of("cut.json", "{\n\"a\": 1,\n\"b\": ").reason("failed", "cut.json"), "line 3");
    let ingested = Ingested::of("log.jsonl", "{\"user\": \"ann\"}\n{oops\n{\"user\": \"cyrus\"}\n");
    assert_eq!(ingested.passage("user: cyrus")["lines"][1], 3);
    assert_says(&ingested.kb.ok(&["list"]), "line 2 is not valid JSON");
}

#[test]
fn html_loses_navigation_and_scripts_but_not_content() {
    let page = r##"<title>Cafe</title><script>tracker()</script><nav>Sitemap</nav><div class="top-menu"><a href="/">Homepage</a></div>
        <h1>Lunch<a href="#lunch">¶</a></h1><ol class="menu" start="3"><li>Leek &amp; <b>potato</b> soup</ol>
        <table><tr><th rowspan=2>Size<th colspan=2>Price<tr><th>In<th>Out<tr><td>Cup | mug<td>4<td>3</table>
        <details hidden><p>Nut free.</details><footer><a href="mailto:a@example.com">a@example.com</a></footer>"##;
    let ingested = Ingested::of("cafe.html", page);
    assert_eq!(ingested.passage("3. Leek & potato soup")["heading"], "Lunch");
    ingested.passage("| Size | Price In | Price Out |\n| --- | --- | --- |\n| Cup \\| mug | 4 | 3 |");
    ingested.passage("Nut free.");
    ingested.passage("a@example.com");
    ["tracker", "Sitemap", "Homepage"].into_iter().for_each(|word| ingested.lacks(word));
}

#[test]
fn files_with_nothing_to_read_are_skipped_and_binary_text_fails() {
    let files: &[(&str, &[u8])] = &[
        ("empty.pdf", b""),
        ("~$plan.docx", b"owner"),
        ("photo.HEIC", b"x"),
        ("blank.md", b" \n"),
        ("core.txt", b"\x7FELF\x02\x01\0\0\0\0"),
    ];
    let ingested = Ingested::on(Kb::without_models(), files);
    for (name, reason) in
        [("empty.pdf", "empty"), ("~$plan.docx", "lock file"), ("photo.HEIC", "PNG or JPEG"), ("blank.md", "no text")]
    {
        assert_says(ingested.reason("skipped", name), reason);
    }
    assert_says(ingested.reason("failed", "core.txt"), "binary");
}

#[test]
fn a_declared_encoding_is_honoured_and_a_cut_character_costs_only_itself() {
    let page = [&b"<meta charset=utf-8><p>"[..], "Grüße aus Köln".as_bytes(), b" \xE2\x82 and more"].concat();
    let short =
        [&b"<meta http-equiv=Content-Type content='text/html; charset=gb2312'><p>"[..], &GBK.encode("仓库").0].concat();
    let log = ["Tür geöffnet, dann ".as_bytes(), b"\xE2\x82"].concat();
    let ingested = Ingested::on(Kb::without_models(), &[("a.html", &page), ("b.html", &short), ("c.log", &log)]);
    ["Grüße aus Köln", "仓库", "Tür geöffnet"].into_iter().for_each(|phrase| drop(ingested.passage(phrase)));
}
