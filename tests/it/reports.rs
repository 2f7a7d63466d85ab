//! The right document, year and cell among long reports that resemble each other.

use serde_json::Value;

use crate::evidence::{holding, text};
use crate::server::served::texts;
use crate::support::Kb;

/// Its figures grow with `size`. Like a real one, it names its owner only now and then.
fn report(owner: &str, year: u32, size: u32) -> String {
    let last = year - 1;
    let row = |(label, figure): (&str, u32)| format!("| {label} | {} | {} |\n", figure * size, figure * size - 37);
    let table = |title: &str, first: (&str, u32), rows: &[(&str, u32)]| {
        let (first, rows) = (row(first).replace("| ", "| £").replacen('£', "", 1), rows.iter().copied().map(row));
        format!("## {title}\n\n(In thousands)\n\n| | {year} | {last} |\n|-|-|-|\n{first}{}\n", rows.collect::<String>())
    };
    let topics = ["Depots", "Fleet", "Training", "Weather", "Suppliers", "Insurance", "Leases", "Software", "Safety"];
    let note = |(number, topic): (u32, &&str)| {
        format!("## Note {number}: {topic}\n\nThe board reviewed this at meeting {number}.\n\n")
    };
    let income =
        [("Cost of sales", 610), ("Research and development", 53), ("Operating income", 170), ("Net income", 131)];
    let balance = [("Inventories", 214), ("Trade receivables", 122), ("Goodwill", 77), ("Total assets", 1503)];
    [
        format!("# Annual report\n\n{owner} makes pumps. This is what {owner} did in {year}, as told by {owner}.\n\n"),
        format!("## People\n\nThe company employed {} people. Its rivals include Quillon.\n\n", 101 * size),
        table("Northern division", ("Net sales", 312), &[("Operating income", 48)]),
        table("Statement of income", ("Net sales", 987), &income),
        table("Balance sheet", ("Cash", 91), &balance),
        table("Statement of cash flows", ("Net income", 131), &[("Inventories", 19), ("Capital expenditures", 66)]),
        (1..=40).zip(topics.iter().cycle()).map(note).collect(),
    ]
    .concat()
}

fn reports() -> Kb {
    holding(&[
        ("HALDENWORKS_2020.md", &report("Halden Works", 2020, 3)),
        ("HALDENWORKS_2024.md", &report("Halden Works", 2024, 5)),
        ("scan-0042.md", &report("Orrery", 2024, 7)),
    ])
}

#[track_caller]
fn clear(kb: &Kb, question: &str) -> Value {
    let reply = kb.json(&["ask", question]);
    assert_eq!(reply["status"], "answered", "{question}: {}", reply["answer"]);
    reply
}

#[test]
fn a_figure_comes_from_the_named_report_with_its_year_and_its_scale() {
    let kb = reports();
    let reply = clear(&kb, "What was Halden's cost of sales in 2024?");
    assert!(text(&reply).starts_with("Cost of sales, 2024: £3050 thousand (Statement of income)"), "{}", text(&reply));
    assert_eq!(texts(&reply["citations"], "path"), ["docs/HALDENWORKS_2024.md"]);
    for (question, figure) in [
        ("halden works net income 2019", "£356 thousand"),
        ("What was Orrery's R&D in 2023?", "£334 thousand"),
        ("Orrery capex 2024", "£462 thousand"),
        // The whole before a division, and a balance before the change in it.
        ("What were Halden's net sales in 2020?", "£2961 thousand"),
        ("What were the net sales of Halden's Northern division in 2020?", "£936 thousand"),
        ("What were Orrery's inventories at the end of 2024?", "£1498 thousand"),
    ] {
        assert_eq!(clear(&kb, question)["span"], figure, "{question}");
    }
    assert!(text(&clear(&kb, "How many people did Halden Works employ in 2020?")).contains("303 people"));
    let found = kb.json(&["search", "Orrery goodwill 2024", "-k", "1"]);
    assert!(texts(&found["passages"], "text")[0].contains("| Goodwill | 539 |"), "{found}");
}

#[test]
fn a_company_or_a_period_that_the_reports_lack_is_never_clear() {
    let kb = reports();
    for question in [
        "What were Halden's net sales in 2022?",
        "What were Halden's net sales in the first quarter of 2024?",
        "How many people did Halden Works employ in 2022?",
        "How many people did Halden Works employ in the second quarter of 2024?",
        "What were Halden's US net sales in 2024?",
        "What were Quillon's net sales in 2024?",
        "Brantwood net sales 2019",
        "How many people does Brantwood's factory employ?",
        "What were Orrery's total assets in 2024 and in 2018?",
        // Two companies have one, and neither is named.
        "What was the operating income in 2024?",
    ] {
        let reply = kb.json(&["ask", question]);
        assert_eq!(reply["status"], "not_found", "{question}: {}", reply["answer"]);
    }
}

#[test]
fn two_reports_or_two_years_give_both_figures() {
    let kb = reports();
    let reply = clear(&kb, "Which had higher total assets in 2024, Halden or Orrery?");
    assert!(
        text(&reply).contains("Halden, Total assets, 2024: £7515")
            && text(&reply).contains("Orrery, Total assets, 2024: £10521"),
        "{reply}"
    );
    assert_eq!(texts(&reply["citations"], "path"), ["docs/HALDENWORKS_2024.md", "docs/scan-0042.md"]);
    let apart = text(&clear(&kb, "Compare Halden's net sales in 2020 and 2024"));
    assert!(
        apart.contains("£2961") && apart.contains("£4935") && apart.contains("difference: £1,974 thousand"),
        "{apart}"
    );

    kb.ok(&["ask", "--session", "s", "What was Orrery's net income in 2024?"]);
    let change = text(&kb.json(&["ask", "--session", "s", "How did it change from 2023 to 2024?"]));
    assert!(
        change.contains("2023: £880") && change.contains("2024: £917") && change.contains("£37 thousand"),
        "{change}"
    );
}

#[test]
fn a_range_of_years_gives_each_of_them_or_else_its_ends() {
    let table = "# Sales\n\n| | 2024 | 2023 | 2022 | 2020 |\n|-|-|-|-|-|\n| Net sales | £950 | £870 | £640 | £410 |\n\
                 | Cost of sales | £500 | £480 | £300 | £250 |\n";
    let kb = holding(&[("Tarn.md", table)]);
    let each = text(&clear(&kb, "What were net sales from 2022 to 2024?"));
    assert!(["2022: £640", "2023: £870", "2024: £950", "the last: £310"].iter().all(|it| each.contains(it)), "{each}");
    let ends = text(&clear(&kb, "How did net sales change from 2020 to 2022?"));
    assert!(["2020: £410", "2022: £640", "difference: £230"].iter().all(|it| ends.contains(it)), "{ends}");
}

#[test]
fn a_short_document_is_chosen_by_its_name_and_another_does_not_stand_in() {
    let lease = |rent| format!("# Lease\n\nThe rent is £{rent} a month. The tenant pays for water.\n");
    let kb = holding(&[("Alder Road lease.md", &lease(1150)), ("Mill Lane lease.md", &lease(900))]);
    let reply = text(&clear(&kb, "How much is the Mill Lane rent?"));
    assert!(reply.contains("£900") && !reply.contains("£1150"), "{reply}");
    assert_eq!(kb.json(&["ask", "What rent does the Birch Close lease set?"])["status"], "not_found");
}

#[test]
fn a_row_that_is_confined_to_its_note_does_not_stand_for_the_whole() {
    let note = "## Note 41: Leases\n\n(In thousands)\n\n| | 2024 | 2023 |\n|-|-|-|\n\
                | Interest paid on leases | £14 | £12 |\n| Rent for depots | 95 | 90 |\n";
    let kb = holding(&[("ORRERY_2024.md", &(report("Orrery", 2024, 7) + note))]);
    let reply = kb.json(&["ask", "Orrery interest paid 2024"]);
    assert_eq!(reply["status"], "not_found", "{}", reply["answer"]);
    assert_eq!(clear(&kb, "What was Orrery's interest paid on leases in 2024?")["span"], "£14 thousand");
}

#[test]
fn figures_with_decimal_commas_differ_by_their_true_values() {
    let table = "# Sales\n\nIn €m\n\n| | 2024 | 2023 |\n|-|-|-|\n| Net sales | 1.204,5 | 987,0 |\n| Cost of sales | 1.100 | 950 |\n";
    let reply = text(&clear(&holding(&[("Tarn.md", table)]), "Compare the cost of sales in 2023 and 2024"));
    assert!(reply.contains("1.100 million") && reply.contains("difference: 150 million"), "{reply}");
}

#[test]
fn a_filter_by_date_holds_for_the_tables_of_a_mailbox() {
    let message = |date: &str, kind: &str, body: &str| {
        format!("From a\nFrom: ola@example.com\nDate: {date} 09:00:00 +0100\nSubject: Figures\n{kind}\n\n{body}\n\n")
    };
    let table = |rows: &str| format!("<table><tr><th>Item<th>2025<th>2024{rows}</table>");
    let (html, sheet) = ("Content-Type: text/html", "Content-Disposition: attachment; filename=fees.csv");
    let mailbox = message("5 Jan 2026", html, &table("<tr><td>Net sales<td>7,341<td>6,200<tr><td>Rent<td>80<td>75"))
        + &message("6 Jan 2026", sheet, "Bank,Fee\nAlder,4100\nAlder,4200\nBirch,5")
        + &message("3 Mar 2026", html, &table("<tr><td>Cost of sales<td>512<td>498<tr><td>Tax<td>31<td>29"));
    let kb = holding(&[("inbox.mbox", &mailbox)]);
    for (question, figure) in
        [("What were the net sales in 2025?", "7,341"), ("What is the total fee for Alder?", "8,300")]
    {
        assert!(text(&clear(&kb, question)).contains(figure), "{question}");
        for command in ["ask", "search"] {
            let later = kb.json(&[command, question, "--since", "2026-02"]).to_string();
            assert!(!later.contains(figure), "{later}");
        }
    }
}

#[test]
fn a_chinese_table_gives_its_figure_in_its_scale() {
    let report = |year: u32, sales| {
        format!(
            "# 经营情况\n\n单位：万元\n\n| 项目 | {year}年 | {}年 |\n|-|-|-|\n| 营业收入 | {sales} | 700 |\n| 营业成本 | 410 | 380 |\n",
            year - 1
        )
    };
    let kb = holding(&[("青禾2024年报.md", &report(2024, 820)), ("远山2024年报.md", &report(2024, 560))]);
    assert_eq!(clear(&kb, "远山2024年的营业收入是多少？")["span"], "560万元");
    assert_eq!(kb.json(&["ask", "远山2021年的营业收入是多少？"])["status"], "not_found");
}

#[test]
fn a_passage_that_only_names_a_thing_brings_the_one_about_it() {
    let kb = holding(&[
        ("a.md", "# Ilse Varga\n\nIlse Varga is a surveyor. She has worked for Tarn Marine since 2011.\n"),
        ("b.md", "# Tarn Marine\n\nTarn Marine is a firm of shipwrights with its head office in Whitby.\n"),
        (
            "c.md",
            "# Dunlin Freight\n\nDunlin Freight is a firm of hauliers. Its head office is in Goole, where 40 people work.\n",
        ),
    ]);
    let reply = kb.json(&["ask", "Where is the head office of the firm that Ilse Varga works for?"]);
    let cited = texts(&reply["citations"], "path");
    assert!(
        text(&reply).contains("Whitby")
            && ["docs/a.md", "docs/b.md"].iter().all(|path| cited.iter().any(|it| it == path)),
        "{reply}"
    );
}

#[test]
fn a_document_like_the_named_one_is_no_second_step() {
    let boat = |name, berth| format!("# {name} ferry\n\nIt runs daily.\n\n## Berth\n\nThe berth number is {berth}.\n");
    let kb = holding(&[("Marram ferry.md", &boat("Marram", 31)), ("Teasel ferry.md", &boat("Teasel", 58))]);
    let reply = text(&clear(&kb, "What is the berth number for the Marram ferry?"));
    assert!(reply.contains("31") && !reply.contains("58"), "{reply}");
}

#[test]
fn before_and_after_are_not_passed_over() {
    let note = "## Note 41: Tax\n\n(In thousands)\n\n| | 2024 | 2023 |\n|-|-|-|\n| Profit before tax | £814 | £712 |\n";
    let kb = holding(&[("ORRERY_2024.md", &(report("Orrery", 2024, 7) + note))]);
    for question in [
        "What were Orrery's net sales in the year before 2024?",
        "What were Orrery's net sales after 2023?",
        "What was Orrery's profit after tax in 2024?",
    ] {
        let reply = kb.json(&["ask", question]);
        assert_eq!(reply["status"], "not_found", "{question}: {}", reply["answer"]);
    }
    assert_eq!(clear(&kb, "What was Orrery's profit before tax in 2024?")["span"], "£814 thousand");
}

#[test]
fn an_answer_that_stands_in_a_heading_is_shown() {
    let cover = "# Tarn Marine\n\n## Telephone number of the head office: 01947 555 0182\n\nThe firm files its accounts each April.\n";
    let kb = holding(&[("cover.md", cover)]);
    let question = "What is the telephone number of the head office?";
    assert!(text(&clear(&kb, question)).contains("01947 555 0182"));
    assert!(text(&clear(&kb.with("KB_SEARCH__JUDGE", "false"), question)).contains("01947 555 0182"));
}
