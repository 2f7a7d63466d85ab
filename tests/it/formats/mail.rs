//! Mail, archives, notebooks and transcripts.

use std::io::{Cursor, Write};

use serde_json::json;

use super::{Ingested, assert_says, make, text};
use crate::support::Kb;

const FIELDS: &str =
    "From: Ola Berg <ola@example.com>\nDate: Tue, 3 Mar 2026 09:15:00 +0100\nSubject: =?utf-8?Q?Caf=C3=A9_lease?=\n";
const NAME: &str = "\"Café lease\" from Ola Berg (ola@example.com), 2026-03-03";

#[test]
fn a_citation_names_the_message_and_its_attachment() {
    let message = format!(
        "{FIELDS}Content-Type: multipart/mixed; boundary=b\n\n--b\n\nThe rent rises in May.\n--b\n\
         Content-Disposition: attachment; filename=terms.md\nContent-Transfer-Encoding: base64\n\nCgpOb3RpY2UgaXMgc2l4IHdlZWtzLg==\n--b\n\
         Content-Disposition: attachment; filename=plan.dwg\nContent-Type: application/octet-stream\n\nx\n--b--\n"
    );
    let ingested = Ingested::of("lease.eml", message);
    assert_eq!(ingested.passage("The rent rises")["part"], NAME);
    let attached = ingested.passage("Notice is six weeks");
    assert_eq!((&attached["part"], &attached["lines"]), (&json!(format!("{NAME} › terms.md")), &json!([3, 3])));
    assert_says(ingested.reason("warnings", "lease.eml"), "plan.dwg: kb does not read .dwg");
    assert_eq!(ingested.kb.json(&["find", "rent", "--since", "2026-03-03", "--until", "2026-03-03"])["total"], 1);
}

#[test]
fn lines_may_end_in_a_carriage_return_alone() {
    let message = format!("{FIELDS}\nThe rent rises in May.\n");
    for (name, opening) in [("lease.eml", ""), ("lease.mbox", "From ola@example.com Tue Mar  3 10:00:00 2026\n")] {
        let ingested = Ingested::of(name, format!("{opening}{message}").replace("\r\n", "\n").replace('\n', "\r"));
        assert_eq!(ingested.passage("The rent rises")["part"], NAME);
    }
}

#[test]
fn quoted_messages_stay_apart_from_the_reply_and_are_kept_when_nothing_else_has_them() {
    let first = "The boiler is serviced on Friday.";
    let quotes = [
        format!("On Monday, Bo wrote:\n> {first}"),
        format!("发件人: Bo\n发送时间: 2026年3月2日\n主题: Café lease\n\n{first}"),
    ];
    for quote in quotes {
        let reply = format!("{}\nI will bring keys.\n\n{quote}\n", FIELDS.replace("Subject: ", "Subject: Re: "));
        let alone = Ingested::of("reply.eml", &reply);
        assert!(!text(&alone.passage("I will bring keys")).contains("boiler"));
        assert_says(alone.passage(first)["part"].as_str().unwrap(), "quoted in \"Re: Café lease\"");
        let thread = Ingested::of("all.mbox", format!("From a\n{FIELDS}\n{first}\n\nFrom b\n{reply}"));
        assert_eq!(thread.search("boiler").iter().map(|it| &it["part"]).collect::<Vec<_>>(), [NAME]);
    }
}

#[test]
fn an_outlook_message_is_read_with_its_date_and_attachment() {
    let mut file = cfb::CompoundFile::create(Cursor::new(Vec::new())).unwrap();
    file.create_storage("__attach_version1.0_#00000000").unwrap();
    let wide = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    let sent = [
        &[0; 32][..],
        &[0x40, 0, 0x39, 0, 0, 0, 0, 0],
        &((1_772_529_300_i64 + 11_644_473_600) * 10_000_000).to_le_bytes(),
    ];
    for (name, bytes) in [
        ("__substg1.0_0037001F", wide("Café lease")),
        ("__substg1.0_0C1A001F", wide("Ola Berg")),
        ("__substg1.0_5D01001F", wide("ola@example.com")),
        ("__substg1.0_1000001E", b"The rent rises in May.\0".to_vec()),
        ("__properties_version1.0", sent.concat()),
        ("__attach_version1.0_#00000000/__substg1.0_3707001F", wide("terms.txt")),
        ("__attach_version1.0_#00000000/__substg1.0_37010102", b"Notice is six weeks.".to_vec()),
    ] {
        file.create_stream(name).unwrap().write_all(&bytes).unwrap();
    }
    let ingested = Ingested::of("lease.msg", file.into_inner().into_inner());
    assert_eq!(ingested.passage("The rent rises")["part"], NAME);
    assert_eq!(ingested.passage("Notice is six weeks")["part"], format!("{NAME} › terms.txt"));
}

#[test]
fn an_archive_is_read_in_memory_within_its_limits() {
    let inner = make::zip(&[
        ("Team/Rota.md", "# Rota\n\n```\nBo opens on Monday."),
        ("Team/run.py", "import os\n\nSHIFT = 8\n"),
    ]);
    let deep = (0..5).fold(make::zip(&[("a.md", "Buried text.")]), |archive, _| make::zip(&[("in.zip", archive)]));
    let parts: [(_, &[u8]); 5] = [
        ("Part-1.zip", &inner),
        ("../../escape.txt", b"It stays inside."),
        ("__MACOSX/._a.txt", b"Litter."),
        ("bad.docx", b"x"),
        ("deep.zip", &deep),
    ];
    let ingested = Ingested::of("export.zip", make::zip(&parts));
    let (rota, code) = (ingested.passage("Bo opens"), ingested.passage("SHIFT"));
    assert_eq!((&rota["part"], &rota["heading"]), (&json!("Part-1.zip › Team/Rota.md"), &json!("Rota")));
    assert_eq!(
        (&code["part"], &code["heading"], &code["lines"][1]),
        (&json!("Part-1.zip › Team/run.py"), &json!(null), &json!(4))
    );
    ingested.passage("It stays inside");
    assert!(!ingested.kb.home().join("escape.txt").exists());
    ingested.lacks("Litter");
    ingested.lacks("Buried");
    let warnings = ingested.report["warnings"].to_string();
    assert!(warnings.contains("bad.docx: the file is damaged") && warnings.contains("deeper than"), "{warnings}");

    let half = make::zip(&[("a.txt", "a ".repeat(300_000))]);
    let kb = Kb::without_models().with("KB_INGEST__UNPACKED_MB", "1");
    let ingested = Ingested::on(kb, &[("bomb.zip", &make::zip(&[("1.zip", &half), ("2.zip", &half)]))]);
    assert_says(ingested.reason("warnings", "bomb.zip"), "2.zip: the file unpacks to");
}

#[test]
fn a_notebook_gives_prose_code_and_text_output() {
    let log: Vec<_> = (0..500).map(|step| format!("epoch{step}\n")).collect();
    let figure =
        json!({"data": {"image/png": "iVBORw0K", "text/plain": "<Figure size>", "application/json": {"a": 1}}});
    let cells = json!([
        {"cell_type": "code", "source": "fit()", "outputs": [{"text": log}, figure]},
        {"cell_type": "markdown", "source": ["# Tides\n", "The gauge drifts."]},
    ]);
    let ingested = Ingested::of("tides.ipynb", json!({ "cells": cells }).to_string());
    let prose = ingested.passage("The gauge drifts");
    assert_eq!((&prose["cell"], &prose["heading"]), (&json!(2), &json!("Tides")));
    assert_says(text(&ingested.passage("fit()")), "epoch19\n… 460 more lines\nepoch480");
    ingested.lacks("Figure");
}

#[test]
fn a_transcript_gives_sentences_with_speakers_and_times() {
    let captions = "WEBVTT\n\nNOTE unseen\n\nid-1\n01:02:03.000 --> 01:02:05.000 align:left\n<v Ola Berg>The fair moves to</v>\n\n\
        01:02:05.000 --> 01:02:07.000\n<v Ola Berg>the <i>north</i> field &amp; barn.\n\n01:02:08.000 --> 01:02:09.000\nBo: Agreed.\n";
    let ingested = Ingested::of("meeting.vtt", captions);
    assert_eq!(text(&ingested.passage("fair")), "Ola Berg: The fair moves to the north field & barn.\n\nBo: Agreed.");
    assert_says(&ingested.kb.ok(&["find", "Agreed"]), "meeting.vtt, at 1:02:08");
}

#[test]
fn a_reply_keeps_the_line_above_its_quote_and_counts_its_recipients() {
    let to: Vec<_> = (1..=12).map(|number| format!("p{number}@example.com")).collect();
    let reply =
        format!("{FIELDS}To: {}\n\nApproved, go ahead.\nOn Monday, Bo wrote:\n> May I order it?\n", to.join(", "));
    let ingested = Ingested::of("all.mbox", format!("From a\n{FIELDS}\nMay I order it?\n\nFrom b\n{reply}"));
    assert_says(text(&ingested.passage("Approved, go ahead")), "p10@example.com, and 2 more");
}

#[test]
fn json_in_an_archive_is_cited_at_its_own_lines() {
    let ingested = Ingested::of("all.zip", make::zip(&[("a.json", "{\n \"shed\": {\n  \"keeper\": \"Ola\"\n }\n}")]));
    assert_eq!(ingested.kb.json(&["find", "Ola"])["matches"][0]["lines"], json!([3, 3]));
}

#[test]
fn an_attachment_keeps_its_text_whether_or_not_it_names_a_charset() {
    let (chinese, french) =
        ("员工每年享有十五天带薪年假，可以结转。", "Le café ferme à midi, et la crème brûlée coûte 5 €.");
    let page = [&b"<meta charset=gbk><p>"[..], &encoding_rs::GBK.encode("仓库").0].concat();
    let parts = [
        ("a.txt", "", encoding_rs::GBK.encode(chinese).0.into_owned()),
        ("b.txt", "; charset=us-ascii", encoding_rs::WINDOWS_1252.encode(french).0.into_owned()),
        ("c.txt", "", "\u{FEFF}Größe der Tür".encode_utf16().flat_map(u16::to_le_bytes).collect()),
        ("d.html", "; charset=gbk", page),
    ];
    let parts = parts.map(|(name, charset, bytes)| {
        let quoted: String = bytes.iter().map(|byte| format!("={byte:02X}")).collect();
        format!("--b\nContent-Type: text/plain{charset}\nContent-Disposition: attachment; filename={name}\nContent-Transfer-Encoding: quoted-printable\n\n{quoted}\n")
    });
    let ingested = Ingested::of(
        "a.eml",
        format!("{FIELDS}Content-Type: multipart/mixed; boundary=b\n\n{}--b--\n", parts.concat()),
    );
    for phrase in [chinese, french, "Größe der Tür", "仓库"] {
        assert_eq!(text(&ingested.passage(phrase)), phrase);
    }
}

#[test]
fn an_outlook_message_is_read_in_its_code_page_and_its_zone() {
    let code_page = [&[0; 32][..], &[3, 0, 0xFD, 0x3F, 0, 0, 0, 0], &1251_u64.to_le_bytes()].concat();
    let message = make::compound(&[
        ("__substg1.0_0037001E", encoding_rs::WINDOWS_1251.encode("Да").0.into_owned()),
        ("__substg1.0_007D001E", b"Date: Wed, 4 Mar 2026 01:30:00 +0800\r\n\r\n".to_vec()),
        ("__substg1.0_1000001E", b"The rent rises in May.".to_vec()),
        ("__properties_version1.0", code_page),
    ]);
    assert_eq!(Ingested::of("a.msg", message).passage("The rent rises")["part"], "\"Да\", 2026-03-04");
}

#[test]
fn an_archive_has_its_names_in_the_encoding_that_windows_wrote() {
    let chinese = encoding_rs::GBK.encode("员工手册和年假规定").0;
    for (name, bytes) in
        [("Café Müller", &b"Caf\x82 M\x81ller"[..]), ("员工手册和年假规定", &chinese), ("Größe", "Größe".as_bytes())]
    {
        let stand_in = "Q".repeat(bytes.len());
        let mut archive = make::zip(&[(format!("{stand_in}.txt"), "Keys are at the desk.")]);
        while let Some(at) = archive.windows(bytes.len()).position(|it| it == stand_in.as_bytes()) {
            archive[at..][..bytes.len()].copy_from_slice(bytes);
        }
        assert_eq!(Ingested::of("a.zip", archive).passage("Keys")["part"], format!("{name}.txt"));
    }
}
