//! Finding a clause, a message, a moment or a row in its document, and the notes that a note embeds.

use serde_json::{Value, json};

use super::{Ingested, assert_says, text};
use crate::support::Kb;

fn answer(kb: &Kb, question: &str) -> Value {
    kb.run(&["ask", question, "--json"]).json()
}

#[test]
fn a_clause_is_quoted_by_its_number() {
    let lease = "# Lease\n\n## 1. Term\n\n1.1 The lease runs a year.\n\n## 2. Care\n\n2.1 Walls are left white.\n\n2.2 The tenant shall:\n\n\
        (a) sweep the yard; and\n\n(b) oil the gate.\n\n2.3 Pets need consent under clause 2.2.\n";
    let rules = "<h1>Club rules</h1><ol><li>Members pay yearly.<li>Guests sign in.<ol><li>Children are free.<li>Dogs stay outside.</ol><li>Boats are locked.</ol>";
    let law = "# 仓库办法\n\n第十一条 钥匙由值班员保管。\n\n第十二条 夜间不得入库。\n";
    let files = [("lease.md", lease.as_bytes()), ("club.html", rules.as_bytes()), ("仓库办法.md", law.as_bytes())];
    let kb = Ingested::on(Kb::without_models(), &files).kb;
    for (question, status, said, unsaid) in [
        ("What does clause 2.3 say?", "answered", "Pets need consent", "sweep"),
        ("What is in section 2.2(b)?", "answered", "oil the gate", "sweep"),
        ("What does clause 2.2 of the lease say?", "answered", "oil the gate", "Pets"),
        ("Quote rule 3", "answered", "Boats are locked", "Guests"),
        ("仓库办法第12条规定了什么？", "answered", "夜间不得入库", "钥匙"),
    ] {
        let answer = answer(&kb, question);
        let words = answer["answer"].as_str().unwrap();
        assert!(answer["status"] == status && words.contains(said) && !words.contains(unsaid), "{question}: {answer}");
    }
    for doubtful in ["What does clause 2.2 say?", "What does clause 7.4 say?", "What is section 3?"] {
        assert_ne!(answer(&kb, doubtful)["evidence"], "clear", "{doubtful}");
    }
}

#[test]
fn each_message_of_a_mailbox_has_its_own_date() {
    let message = |date: &str, body: &str| {
        format!("From a\nFrom: ola@example.com\nDate: {date} 09:00:00 +0100\nSubject: Boiler\n\n{body}\n\n")
    };
    let many: String = (0..80).map(|at| message("5 Jan 2026", &format!("The boiler, the boiler {at}."))).collect();
    let mailbox = many
        + &message("3 Mar 2026", "We had a man in who at long last mended the boiler.")
        + &message("9 May 2026", "The boiler leaks.");
    let kb = Ingested::of("Inbox.mbox/mbox", mailbox).kb;
    let march = ["--since", "2026-03", "--until", "2026-03"];
    let found = kb.json(&[&["search", "boiler", "--mode", "keyword"], &march[..]].concat());
    assert!(matches!(&found["passages"].as_array().unwrap()[..], [only] if text(only).contains("mended")), "{found}");
    assert_eq!(kb.json(&[&["find", "the boiler"], &march[..]].concat())["total"], 1);
    assert_eq!(kb.json(&["find", "the boiler", "--since", "2026-02"])["total"], 2);
    assert_eq!(kb.run(&["find", "boiler", "--since", "2026-06", "--json"]).json()["total"], 0);
}

#[test]
fn a_transcript_is_cited_at_the_quoted_line() {
    let cues = [
        ("00:05", "Ann: Welcome, all."),
        ("00:40", "Bo: Thanks."),
        ("01:10", "Ann: The picnic moves to the orchard."),
        ("01:50", "Ann: Bring rugs."),
    ];
    let cues = cues.map(|(time, said)| format!("{time}.000 --> 09:00.000\n{said}\n\n")).concat();
    let kb = Ingested::of("club.vtt", format!("WEBVTT\n\n{cues}")).kb;
    assert_says(&kb.run(&["ask", "Where does the picnic move to?"]).stdout, "club.vtt, at 0:01:10");
    assert_says(&kb.ok(&["find", "rugs"]), "club.vtt, at 0:01:50");
}

#[test]
fn a_phrase_is_found_across_emphasis_links_and_the_lines_of_a_quote() {
    let note = "Pay **within thirty** days, by [bank transfer](https://a.example) or _in cash_.\n\n> > Late sums bear\n> > interest. 逾期**加收\n> > 利息**。";
    let kb = Ingested::of("a.md", note).kb;
    for phrase in [
        "pay within thirty days,",
        "by bank transfer or in cash.",
        "in cash",
        "sums bear interest",
        "逾期加收利息。",
        "**within thirty**",
    ] {
        assert_eq!(kb.json(&["find", phrase])["total"], 1, "{phrase}");
    }
    assert_eq!(kb.run(&["find", "paywithin", "--json"]).json()["total"], 0);
}

#[test]
fn every_passage_and_quote_of_a_table_has_its_title_and_scale() {
    let rows: String = (0..150).map(|row| format!("| Depot{row} | {row}.5 |\n")).collect();
    let filler = "The year was a quiet one for all of the depots. ".repeat(20);
    let caption = "Sales by depot\n\n(in millions of euros)\n\n| Depot | Sales |\n|---|---|\n";
    for table in [rows.as_str(), &rows[rows.find("| Depot140").unwrap()..]] {
        let ingested = Ingested::of("report.md", format!("# Results\n\n{filler}\n\n{caption}{table}"));
        assert_says(text(&ingested.passage("Depot145")), caption);
        assert_says(&ingested.kb.run(&["ask", "Depot145"]).stdout, "in millions of euros");
    }
}

#[test]
fn an_embedded_note_is_read_in_its_place_and_follows_its_changes() {
    let host = "# Loft\n\n## Entry\n\n![[Locks#Loft door]]\n\nKnock first. ![[Bins#^day|bins]]\n\n`![[Bins]]` ![[map.png]] ![[Loft]]\n\nLast line.\n";
    let locks = |code| {
        format!("---\ntags: [keys]\n---\n# Cellar\n\nUse the brass key.\n\n# Loft door\n\nThe code is {code}.\n")
    };
    let files = [
        ("Loft.md", host.to_owned()),
        ("house/Locks.md", locks(3141)),
        ("Bins.md", "Glass is monthly.\n\nBins go out on Friday. ^day\n".to_owned()),
    ];
    let kb = Ingested::on(Kb::without_models(), &files.each_ref().map(|(name, text)| (*name, text.as_bytes()))).kb;
    let in_host =
        |phrase| kb.run(&["find", phrase, "--path", "Loft.md", "--json"]).json()["matches"][0]["lines"].clone();
    let lines = ["code is 3141", "Knock first. Bins go out on Friday.", "Last line", "brass", "Glass"].map(in_host);
    assert_eq!(json!(lines), json!([[5, 5], [7, 7], [11, 11], null, null]));
    assert_eq!(
        kb.json(&["search", "3141", "--path", "Loft.md", "--mode", "keyword"])["passages"][0]["heading"],
        "Loft › Entry"
    );

    kb.write("docs/house/Locks.md", locks(27182));
    let counts = |report: Value| json!([report["updated"], report["unchanged"]]);
    assert_eq!([counts(kb.json(&["ingest"])), counts(kb.json(&["ingest"]))], [json!([2, 1]), json!([0, 3])]);
    assert_eq!(json!(["3141", "27182"].map(in_host)), json!([null, [5, 5]]));

    assert!(kb.ok(&["ask", "--session", "loft", "--path", "Loft.md", "What is the loft door code?"]).contains("27182"));
    kb.ok(&["remove", "docs/house/Locks.md"]);
    assert_eq!(json!(["27182", "![[Locks"].map(in_host)), json!([null, [5, 5]]));
    assert_eq!(crate::erasure::files_holding(&kb, "27182"), [""; 0]);
}
