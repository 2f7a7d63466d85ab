//! What a reader sees on the page: raised text, ticks, white text, merged cells and letterheads.

use serde_json::json;

use super::{Ingested, assert_says, make, text};
use crate::support::Kb;

const WORD: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
const STYLE: &str = r#"xmlns:style="urn:oasis:names:tc:opendocument:xmlns:style:1.0" xmlns:fo="f""#;

fn run(properties: &str, words: &str) -> String {
    format!(r#"<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{words}</w:t></w:r>"#)
}

fn paragraph(words: &str) -> String {
    format!("<w:p>{}</w:p>", run("", words))
}

/// An OpenDocument file whose styles `A`, `B` and so on have these text properties.
fn open_document(kind: &str, properties: &[&str], body: &str) -> Vec<u8> {
    let style = |(name, properties)| {
        format!(
            r#"<style:style style:name="{name}" style:family="text"><style:text-properties {properties}/></style:style>"#
        )
    };
    let styles: String = ('A'..).zip(properties).map(style).collect();
    let body = match kind {
        "spreadsheet" => format!(
            "<table:table><table:table-row><table:table-cell>{body}</table:table-cell></table:table-row></table:table>"
        ),
        "presentation" => {
            format!("<draw:page><draw:frame><draw:text-box>{body}</draw:text-box></draw:frame></draw:page>")
        }
        _ => body.to_owned(),
    };
    let plain = make::open_document(kind, &body);
    let mut archive = zip::ZipArchive::new(std::io::Cursor::new(&plain)).unwrap();
    let content = std::io::read_to_string(archive.by_name("content.xml").unwrap()).unwrap();
    let styles = format!("<office:automatic-styles {STYLE}>{styles}</office:automatic-styles><office:body>");
    make::with_parts(&plain, &[("content.xml", content.replace("<office:body>", &styles))])
}

fn span(style: char, words: &str) -> String {
    format!(r#"<text:span text:style-name="{style}">{words}</text:span>"#)
}

/// A workbook with one cell, of runs that each have these properties.
fn workbook(runs: &[(&str, &str)]) -> Vec<u8> {
    let runs: String = runs.iter().map(|(own, words)| format!("<r><rPr>{own}</rPr><t>{words}</t></r>")).collect();
    make::xlsx("A", &format!(r#"<sheetData><row><c t="inlineStr"><is>{runs}</is></c></row></sheetData>"#))
}

fn slide(runs: &[(&str, &str)]) -> Vec<u8> {
    let runs: String = runs.iter().map(|(own, words)| format!("<a:r>{own}<a:t>{words}</a:t></a:r>")).collect();
    make::pptx(&format!("<p:sp><p:txBody><a:p>{runs}</a:p></p:txBody></p:sp>"))
}

fn book(chapter: &str) -> Vec<u8> {
    make::zip(&[
        ("mimetype", "application/epub+zip"),
        ("META-INF/container.xml", r#"<container><rootfile full-path="book.opf"/></container>"#),
        ("book.opf", r#"<package><item id="a" href="a.xhtml"/><itemref idref="a"/></package>"#),
        ("a.xhtml", &format!("<html><body><p>{chapter}</p></body></html>")),
    ])
}

/// Reads all the files in one go, and checks that each says `expected` and no more.
#[track_caller]
fn assert_all_say(expected: &str, files: &[(&str, Vec<u8>)]) -> Ingested {
    let named: Vec<_> = files.iter().map(|(name, file)| (*name, &file[..])).collect();
    let ingested = Ingested::on(Kb::without_models(), &named);
    let found = ingested.search(expected);
    for (name, _) in files {
        let own = found.iter().find(|it| it["path"] == format!("docs/{name}")).and_then(|it| text(it).lines().last());
        assert_eq!(own.map(|line| line.trim_matches(['|', ' '])), Some(expected), "{name}: {}", ingested.report);
    }
    ingested
}

#[test]
fn raised_and_lowered_text_stays_apart_from_its_neighbours() {
    let [up, down] = ["superscript", "subscript"].map(|way| format!(r#"<vertAlign val="{way}"/>"#));
    let runs = [("", "Up to 10"), (&*up, "4"), ("", " of CO"), (&down, "2"), ("", " by the 5"), (&up, "th")];
    let word: String =
        runs.iter().map(|(own, words)| run(&own.replace('<', "<w:").replace("val", "w:val"), words)).collect();
    let baselines = ["", "30000", "", "-25000", "", "30000"].map(|it| format!(r#"<a:rPr baseline="{it}"/>"#));
    let shifted: Vec<_> = baselines.iter().zip(runs).map(|(own, (_, words))| (own.as_str(), words)).collect();
    let by_class = r#"<style>.up{font-size:7pt;vertical-align:super} .down { vertical-align: sub }</style>Up to 10<span class="a up">4</span> of CO<span class="down">2</span> by the 5th"#;
    let html = "Up to 10<sup>4</sup> of CO<sub>2</sub> by the 5<sup>th</sup>";
    let body =
        format!("<text:p>Up to 10{} of CO{} by the 5{}</text:p>", span('A', "4"), span('B', "2"), span('A', "th"));
    let open =
        |kind| open_document(kind, &[r#"style:text-position="super 58%""#, r#"style:text-position="-25% 58%""#], &body);
    assert_all_say(
        "Up to 10⁴ of CO₂ by the 5th",
        &[
            ("a.docx", make::docx(&format!("<w:p>{word}</w:p>"))),
            ("a.xlsx", workbook(&runs)),
            ("a.pptx", slide(&shifted)),
            ("a.odt", open("text")),
            ("a.ods", open("spreadsheet")),
            ("a.odp", open("presentation")),
            ("a.rtf", br"{\rtf1 Up to 10{\super\u52?} of CO\sub 2\nosupersub  by the 5{\super th}\par}".into()),
            (
                "a.doc",
                make::doc(
                    &[
                        ("Up to 10", &[]),
                        ("4", &[0x48, 0x2A, 1]),
                        (" of CO", &[]),
                        ("2", &[0x48, 0x2A, 2]),
                        (" by the 5th\r", &[]),
                    ],
                    "",
                ),
            ),
            ("a.html", html.into()),
            ("a.md", html.into()),
            ("a.epub", book(html)),
            ("classes.html", by_class.into()),
            ("classes.epub", book(by_class)),
        ],
    );
}

#[test]
fn the_mark_of_a_note_is_no_part_of_a_figure_or_a_word() {
    let rows = "<tr><td>Slates<td>250<sup>1</sup><tr><td>Lead<sup>2</sup><td>1,100<sup>a,b</sup><tr><td>Paint<td>40";
    let ingested = Ingested::of("roof.html", format!("<table><tr><th>Repair<th>Cost{rows}</table>"));
    assert_says(&ingested.kb.ok(&["ask", "What is the total Cost in roof.html?"]), "1,390");
    assert_eq!(["lead", "250", "2501"].map(|word| ingested.search(word).len()), [1, 1, 0]);
}

#[test]
fn a_box_is_read_with_its_tick() {
    let symbol = |font, code| format!(r#"<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>"#);
    let field = |state: &str| {
        format!(
            r#"<w:r><w:fldChar w:fldCharType="begin"><w:ffData><w:checkBox>{state}</w:checkBox></w:ffData></w:fldChar></w:r>
            <w:r><w:instrText>FORMCHECKBOX</w:instrText></w:r><w:r><w:fldChar w:fldCharType="end"/></w:r>"#
        )
    };
    let word = |[yes, no]: [String; 2]| {
        make::docx(&format!("<w:p>{}{yes}{}{no}{}</w:p>", run("", "Damp: "), run("", "Yes"), run("", "No")))
    };
    let (font, cell_font) = (r#"<w:rFonts w:ascii="Wingdings"/>"#, r#"<rFont val="Wingdings"/>"#);
    let rich_field = |state| {
        format!(
            r"{{\field{{\*\fldinst FORMCHECKBOX {{\*\formfield{{\fftype1\ffres25\ffdefres{state}}}}}}}{{\fldrslt}}}}"
        )
    };
    let rich_symbols = r#"{\rtf1{\fonttbl{\f0 Arial;}{\f3\fcharset2 Wingdings;}}Damp: {\f3\'a8}Yes{\field{\*\fldinst SYMBOL 254 \\f "Wingdings"}{\fldrslt}}No\par}"#;
    let control = |column, state, label| {
        format!(
            r#"<v:shape id="a"><v:textbox><div>{label}<br></div></v:textbox><x:ClientData ObjectType="Checkbox"><x:Anchor>0, {column}, 0, 0, 1, 0, 1, 2</x:Anchor>{state}</x:ClientData></v:shape>"#
        )
    };
    let controls = [
        ("xl/_rels/sheet.xml.rels", make::links(&[("vmlDrawing", "a.vml")])),
        ("xl/a.vml", control(40, "", "Yes") + &control(90, "<x:Checked>1</x:Checked>", "No")),
    ];
    let marked = |state| {
        format!(
            r#"<field:fieldmark xmlns:field="f" field:type="vnd.oasis.opendocument.field.FORMCHECKBOX"><field:param field:name="Checkbox_Checked" field:value="{state}"/></field:fieldmark>"#
        )
    };
    let old_symbol = |code| [0x09, 0x6A, 1, 0, code, 0xF0];
    let old_fields = [
        ("Damp: \x13 FORMCHECKBOX ", &[][..]),
        ("\x01", &[0x03, 0x6A, 0, 0, 0, 0]),
        ("\x15Yes\x13 FORMCHECKBOX ", &[]),
        ("\x01", &[0x03, 0x6A, 22, 0, 0, 0]),
        ("\x14\x15No\r", &[]),
    ];
    assert_all_say(
        "Damp: [ ] Yes [x] No",
        &[
            ("symbols.docx", word([symbol("Wingdings", "F0A8"), symbol("Wingdings 2", "F052")])),
            ("font.docx", word([run(font, "o"), run(font, "\u{F0FE}")])),
            (
                "fields.docx",
                word([
                    field(r#"<w:default w:val="1"/><w:checked w:val="0"/>"#),
                    field(r#"<w:default w:val="0"/><w:checked/>"#),
                ]),
            ),
            ("unicode.docx", word([run("", "☐"), run("", "☒")])),
            (
                "symbols.doc",
                make::doc(
                    &[("Damp: ", &[]), ("(", &old_symbol(0x6F)), ("Yes", &[]), ("(", &old_symbol(0xFE)), ("No\r", &[])],
                    "",
                ),
            ),
            ("fields.doc", make::doc(&old_fields, "")),
            ("fields.rtf", format!(r"{{\rtf1 Damp: {}Yes{}No\par}}", rich_field(0), rich_field(1)).into()),
            ("symbols.rtf", rich_symbols.into()),
            ("font.xlsx", workbook(&[("", "Damp: "), (cell_font, "o"), ("", "Yes"), (cell_font, "þ"), ("", "No")])),
            ("controls.xlsx", make::with_parts(&workbook(&[("", "Damp:")]), &controls)),
            ("controls.xls", make::xls_with_boxes("Damp:", &[(false, "Yes"), (true, "No")])),
            ("a.pptx", slide(&[(r#"<a:rPr><a:sym typeface="Wingdings"/></a:rPr>"#, "Damp: \u{F06F}Yes\u{F0FE}No")])),
            (
                "font.odt",
                open_document(
                    "text",
                    &[r#"style:font-name="Wingdings""#],
                    &format!("<text:p>Damp: {}Yes{}No</text:p>", span('A', "\u{F06F}"), span('A', "\u{F0FE}")),
                ),
            ),
            (
                "fields.odt",
                make::open_document("text", &format!("<text:p>Damp: {}Yes{}No</text:p>", marked(false), marked(true))),
            ),
            ("a.html", "Damp: <input type=radio name=a>Yes <input type=radio name=a checked>No".into()),
        ],
    );
    let dose = format!("<w:p>{}{}{}</w:p>", run("", "Give 5 "), symbol("Symbol", "F06D"), run("", "g"));
    Ingested::of("dose.docx", make::docx(&dose)).passage("Give 5 μg");
}

#[test]
fn a_question_is_quoted_with_its_boxes_and_the_empty_one_is_not_the_answer() {
    let form = ["Was asbestos found in the boiler room?", "☐ Yes", "☒ No", "The surveyor left at noon."].map(paragraph);
    let kb = Ingested::on(Kb::new(), &[("survey.docx", &make::docx(&form.concat()))]).kb;
    let answer = kb.ok(&["ask", "Was asbestos found in the boiler room?"]);
    assert_says(&answer.replace("**", ""), "boiler room? [ ] Yes [x] No");
    assert!(!answer.contains("Yes**") && !answer.contains("**[x]**"), "{answer}");
}

#[test]
fn text_in_the_colour_of_its_ground_is_hidden_content() {
    let (white, on_black) = (r#"<w:color w:val="FFFFFF"/>"#, r#"<w:highlight w:val="black"/>"#);
    let word =
        |own| make::docx(&format!("<w:p>{}{}{}</w:p>", run("", "Rent is"), run(own, " secret "), run("", " due")));
    let body = format!("<text:p>Rent is{}due</text:p>", span('A', " secret "));
    let open = |kind| open_document(kind, &[r##"fo:color="#ffffff""##], &body);
    let html = r#"Rent is<span style="color: #FFF"> secret </span>due"#;
    let files = [
        ("a.docx", word(white)),
        ("redacted.docx", word(on_black)),
        ("a.doc", make::doc(&[("Rent is", &[]), (" secret ", &[0x70, 0x68, 255, 255, 255, 0]), ("due\r", &[])], "")),
        ("a.rtf", br"{\rtf1{\colortbl;\red255\green255\blue255;}Rent is{\cf1  secret }due\par}".into()),
        ("a.odt", open("text")),
        ("a.ods", open("spreadsheet")),
        ("a.xlsx", workbook(&[("", "Rent is"), (r#"<color theme="0"/>"#, " secret "), ("", "due")])),
        (
            "a.pptx",
            slide(&[
                ("", "Rent is"),
                (r#"<a:rPr><a:solidFill><a:schemeClr val="bg1"/></a:solidFill></a:rPr>"#, " secret "),
                ("", "due"),
            ]),
        ),
        ("a.odp", open("presentation")),
        ("a.epub", book(html)),
        ("a.html", html.into()),
        ("a.eml", format!("Subject: Flat\nContent-Type: text/html\n\n{html}").into()),
    ];
    let ingested = assert_all_say("Rent is due", &files);
    files
        .iter()
        .for_each(|(name, _)| assert_says(ingested.reason("warnings", name), "hidden by its author: some text"));
    let kb = ingested.kb.with("KB_INGEST__HIDDEN_CONTENT", "true");
    kb.ok(&["ingest"]);
    assert_eq!(kb.json(&["find", "secret"])["documents"], files.len());
}

#[test]
fn white_text_on_a_colour_is_read() {
    let white = run(r#"<w:color w:val="FFFFFF"/>"#, "Rent is due");
    let cell = format!(
        r#"<w:tbl><w:tr><w:tc><w:tcPr><w:shd w:val="clear" w:fill="1F3864"/></w:tcPr><w:p>{white}</w:p></w:tc></w:tr></w:tbl>"#
    );
    let runs = r#"<a:p><a:r><a:rPr><a:solidFill><a:srgbClr val="FFFFFF"/></a:solidFill></a:rPr><a:t>Rent is due</a:t></a:r></a:p>"#;
    let styles = r#"<styleSheet><fonts><font><color rgb="FFFFFFFF"/></font></fonts><fills><fill><patternFill patternType="solid"><fgColor theme="4"/></patternFill></fill></fills><cellXfs><xf/></cellXfs></styleSheet>"#;
    let colours = r#"<rgbColor rgb="00666666"/>"#.repeat(64);
    let with_palette =
        format!(r#"<styleSheet><font><color indexed="9"/></font><cellXfs><xf/></cellXfs>{colours}</styleSheet>"#);
    let sheet = make::xlsx("A", r#"<sheetData><row><c t="str"><v>Rent is due</v></c></row></sheetData>"#);
    assert_all_say(
        "Rent is due",
        &[
            ("cell.docx", make::docx(&cell)),
            (
                "filled.odp",
                open_document(
                    "presentation",
                    &[r##"fo:color="#ffffff""##],
                    &format!(
                        "</draw:text-box></draw:frame><draw:rect/><draw:frame><draw:text-box><text:p>{}</text:p>",
                        span('A', "Rent is due")
                    ),
                ),
            ),
            ("shaded.epub", book(r#"<b style="background: navy"><i style="color: white">Rent is due</i></b>"#)),
            (
                "cover.docx",
                make::docx(&format!(
                    r#"<w:p><w:r><w:drawing><w:anchor behindDoc="1"/></w:drawing></w:r>{white}</w:p>"#
                )),
            ),
            (
                "a.rtf",
                br"{\rtf1{\colortbl;\red255\green255\blue255;\red0\green0\blue90;}\cbpat2\cf1 Rent is due\par}".into(),
            ),
            ("a.xlsx", make::with_parts(&sheet, &[("xl/styles.xml", styles.to_owned())])),
            ("palette.xlsx", make::with_parts(&sheet, &[("xl/styles.xml", with_palette)])),
            ("a.pptx", make::pptx(&format!("<p:pic/><p:sp><p:txBody>{runs}</p:txBody></p:sp>"))),
            ("inline.html", r#"<div style="background:navy"><p style="color:white">Rent is due"#.into()),
            ("sheet.html", r#"<link rel=stylesheet href=a.css><p style="color:white">Rent is due"#.into()),
        ],
    );
}

#[test]
fn a_merged_cell_shows_in_each_place_and_its_amount_counts_once() {
    let rows = [
        ["Room", "Mon", "Tue", "Fee"],
        ["Hall", "Fair", "", "2000"],
        ["Loft", "Yoga", "Chess", ""],
        ["Barn", "Choir", "Darts", "35"],
    ];
    let cell = |words: &str| {
        format!(r#"<c t="{}"><v>{words}</v></c>"#, if words.parse::<u32>().is_ok() { "n" } else { "str" })
    };
    let cells = rows.map(|row| format!("<row>{}</row>", row.map(cell).concat())).concat();
    let sheet = format!(r#"<sheetData>{cells}</sheetData><mergeCell ref="B2:C2"/><mergeCell ref="D2:D3"/>"#);
    let html = "<table><tr><th>Room<th>Mon<th>Tue<th>Fee<tr><td>Hall<td colspan=2>Fair<td rowspan=2>2000<tr><td>Loft<td>Yoga<td>Chess<tr><td>Barn<td>Choir<td>Darts<td>35</table>";
    let merges = [
        ["", "", "", ""],
        ["", r#"<w:gridSpan w:val="2"/>"#, "-", r#"<w:vMerge w:val="restart"/>"#],
        ["", "", "", "<w:vMerge/>"],
        [""; 4],
    ];
    let row = |(row, merges): (&[&str; 4], [&str; 4])| {
        let cells = row.iter().zip(merges).filter(|(_, merge)| *merge != "-");
        format!(
            "<w:tr>{}</w:tr>",
            String::from_iter(
                cells.map(|(words, merge)| format!("<w:tc><w:tcPr>{merge}</w:tcPr>{}</w:tc>", paragraph(words)))
            )
        )
    };
    let word = make::docx(&format!("<w:tbl>{}</w:tbl>", String::from_iter(rows.iter().zip(merges).map(row))));
    for (name, file) in [("a.xlsx", make::xlsx("Week", &sheet)), ("a.html", html.into()), ("a.docx", word)] {
        let ingested = Ingested::of(name, file);
        ingested.passage("| Hall | Fair | Fair | 2000 |\n| Loft | Yoga | Chess | 2000 |");
        assert_says(&ingested.kb.ok(&["ask", &format!("What is the total Fee in {name}?")]).replace(',', ""), "2035");
    }
}

#[test]
fn a_letterhead_and_a_footer_are_read_once_and_without_page_numbers() {
    let section = format!(
        r#"<w:sectPr xmlns:r="{}"><w:footerReference w:type="default" r:id="r2"/><w:headerReference w:type="default" r:id="r1"/><w:headerReference w:type="first" r:id="r3"/></w:sectPr>"#,
        make::OFFICE
    );
    let part = |root, words| format!("<w:{root} {WORD}>{}</w:{root}>", paragraph(words));
    let parts = [
        (
            "word/_rels/document.xml.rels",
            make::links(&[("header", "h.xml"), ("footer", "f.xml"), ("header", "unused.xml")]),
        ),
        ("word/h.xml", part("hdr", "Ref HB-77")),
        ("word/f.xml", part("ftr", "Elm Yard\tPage 1 of 3")),
        ("word/unused.xml", part("hdr", "Draft")),
    ];
    let master = "<a><master-page><header><p>Ref HB-77</p></header><footer><p>Elm Yard<tab/><page-number>1</page-number></p></footer></master-page></a>";
    let rtf = r"{\rtf1{\header Ref HB-77\par}{\footer Elm Yard - Page {\field{\*\fldinst PAGE}{\fldrslt 1}}}{\headerf Draft}Dear Ola\par}";
    for (name, file) in [
        ("a.docx", make::with_parts(&make::docx(&(paragraph("Dear Ola") + &section)), &parts)),
        (
            "a.odt",
            make::with_parts(
                &make::open_document("text", "<text:p>Dear Ola</text:p>"),
                &[("styles.xml", master.to_owned())],
            ),
        ),
        ("a.rtf", rtf.into()),
        ("a.doc", make::doc(&[("Dear Ola\r", &[])], "Ref HB-77\rElm Yard\t\x13 PAGE \x141\x15\rRef HB-77\r")),
    ] {
        let ingested = Ingested::of(name, file);
        let margins = ingested.passage("HB-77");
        assert_eq!(
            (text(&margins), &margins["part"]),
            ("Ref HB-77\n\nElm Yard", &json!("header and footer")),
            "{name}"
        );
        assert_eq!(text(&ingested.passage("Dear Ola")), "Dear Ola");
    }
}

#[test]
fn a_sentence_is_quoted_whole_across_a_page_break() {
    let [first, second] =
        ["A tenant who leaves early gets the whole deposit back", "only if the keys are returned within a week."];
    let word = format!(r#"{}<w:p><w:r><w:br w:type="page"/></w:r></w:p>{}"#, paragraph(first), paragraph(second));
    for (name, file) in
        [("a.docx", make::docx(&word)), ("a.txt", format!("{first}\n\nPage 3\n\x0C\n{second}\n").into())]
    {
        let answer =
            Ingested::of(name, file).kb.run(&["ask", "Does a tenant who leaves early get the deposit back?"]).stdout;
        assert_says(&answer, &format!("{first} {second}"));
    }
}
