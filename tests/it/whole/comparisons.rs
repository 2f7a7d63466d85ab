//! The differences of two documents.

use serde_json::{Value, json};

use super::holding;
use crate::server::served::Served;
use crate::support::Kb;
use crate::sync::dice::Dice;
use crate::tools::ask;

/// Each as "heading: first > second".
fn differences(result: &Value) -> Vec<String> {
    let line = |it: &Value| {
        let [heading, first, second] = ["heading", "first", "second"].map(|field| it[field].as_str().unwrap_or("-"));
        format!("{heading}: {first} > {second}")
    };
    result["differences"].as_array().unwrap().iter().map(line).collect()
}

fn compared(first: &str, second: &str) -> Vec<String> {
    differences(
        &ask(&holding(&[("a.md", first), ("b.md", second)]), "compare_documents", "Compare a.md and b.md").result,
    )
}

#[test]
fn changed_added_and_dropped_clauses_stand_side_by_side() {
    let kb = holding(&[
        ("rules-v1.md", "# Rules\n\nThe fee is £5 a day. Dogs are welcome.\n\n1. Sign in.\n2. Lock up.\n"),
        ("rules-v2.md", "# Rules\n\nThe fee is £7 a day.\n\n1. Book ahead.\n2. Sign in.\n3. Lock up.\n"),
    ]);
    let reply = ask(&kb, "compare_documents", "Compare rules-v1.md and rules-v2.md");
    reply.says(&[
        "| The fee is **£5** a day. [1] | The fee is **£7** a day. [2] |",
        "| Dogs are welcome. [1] | — |",
        "| — | Book ahead. [2] |",
    ]);
    assert_eq!([&reply.result["total"], &reply.result["unchanged"]], [3, 2]);
}

#[test]
fn two_versions_are_found_by_the_name_that_they_share() {
    let kb = holding(&[
        ("parking-rules-2025.md", "The fee is £5."),
        ("parking-rules-2026.md", "The fee is £7."),
        ("停车办法2025.md", "第一条 每小时五元。"),
        ("停车办法2026.md", "第一条 每小时七元。"),
    ]);
    for (words, expected) in [
        ("Compare the two versions of the parking rules", "-: The fee is £5. > The fee is £7."),
        ("停车办法的两个版本有什么不同？", "-: 第一条 每小时五元。 > 第一条 每小时七元。"),
    ] {
        assert_eq!(differences(&ask(&kb, "compare_documents", words).result), [expected]);
    }
}

#[test]
fn an_item_with_no_space_after_its_number_is_compared_whole() {
    let kb = holding(&[("a.md", "# 差旅\n\n1、住宿上限500元 含税\n"), ("b.md", "# 差旅\n\n1、住宿上限800元 含税\n")]);
    assert_eq!(ask(&kb, "compare_documents", "Compare a.md and b.md").result["total"], 1);
}

#[test]
fn the_same_sentence_in_two_places_is_two_clauses_with_or_without_headings() {
    for mark in ["## ", ""] {
        let plans = |rise: usize| -> String {
            let plan = |(name, price)| format!("{mark}{name}\n\nThe price is £{} a month.\n\n", price + rise);
            [("Basic", 10), ("Plus", 20), ("Pro", 30)].map(plan).concat()
        };
        let change = |(name, price): (&str, usize)| {
            let heading = if mark.is_empty() { "-" } else { name };
            format!("{heading}: The price is £{price} a month. > The price is £{} a month.", price + 10)
        };
        assert_eq!(compared(&plans(0), &plans(10)), [("Basic", 10), ("Plus", 20), ("Pro", 30)].map(change));
        let towns = |hull, york| format!("{mark}Hull\n\nWe open at {hull}.\n\n{mark}York\n\nWe open at {york}.\n");
        let swapped = compared(&towns("nine", "ten"), &towns("ten", "nine"));
        assert!(swapped.len() == 2 && swapped[0].ends_with(": We open at nine. > We open at ten."), "{swapped:?}");
    }
}

#[test]
fn a_move_is_one_difference_and_new_numbers_or_a_sorted_table_are_none() {
    let first = "## 1. Pets\n\n1.1 Dogs are welcome.\n\n## 2. Keys\n\n2.1 Keys cost £5. Ask the porter.\n\n|Door|Code|\n|-|-|\n|A|1|\n|B|2|\n";
    let second = "## 1. Bins\n\n## 2. Pets\n\n2.1 Dogs are welcome. Ask the porter.\n\n## 3. Keys\n\n3.1 Keys cost £5.\n\n|Door|Code|\n|-|-|\n|B|2|\n|A|1|\n";
    let reply = ask(&holding(&[("a.md", first), ("b.md", second)]), "compare_documents", "Compare a.md and b.md");
    assert_eq!(differences(&reply.result), ["1. Bins: - > 1. Bins", "2. Pets: Ask the porter. > Ask the porter."]);
    reply.says(&["2. Keys → 2. Pets (moved)"]);
    assert_eq!(
        compared("## 1.5 GB plan\n\nFast.\n", "## 2.5 GB plan\n\nFast.\n"),
        ["2.5 GB plan: 1.5 GB plan > 2.5 GB plan"]
    );
}

#[test]
fn a_reworded_clause_is_paired_by_its_meaning() {
    let kb = Kb::new();
    kb.write("d/a.md", "# Rules\n\nThe roof is swept each spring. Staff may bring their dogs to the office.\n");
    kb.write("d/b.md", "# Rules\n\nEmployees are allowed to come to work with pets. Invoices are due in 30 days.\n");
    kb.ok(&["ingest", "d"]);
    let expected = [
        "Rules: The roof is swept each spring. > -",
        "Rules: Staff may bring their dogs to the office. > Employees are allowed to come to work with pets.",
        "Rules: - > Invoices are due in 30 days.",
    ];
    assert_eq!(differences(&ask(&kb, "compare_documents", "Compare a.md and b.md").result), expected);
}

#[test]
fn a_year_takes_the_rest_of_its_name_from_the_other_and_two_that_fit_are_asked_about() {
    let policy = |limit| format!("# Travel policy\n\nThe hotel limit is £{limit}.\n");
    let (old, new) = (policy(90), policy(120));
    let kb = holding(&[
        ("prices-2025.md", "Tea is £2.\n"),
        ("travel-policy-2025.md", &old),
        ("travel-policy-2026.md", &new),
    ]);
    let question = "What changed between the 2025 and 2026 travel policies?";
    assert_eq!(ask(&kb, "compare_documents", question).result["first"], "d/travel-policy-2025.md");

    kb.write("d/contractor-travel-policy-2025.md", policy(70));
    std::fs::rename(kb.path("d/travel-policy-2025.md"), kb.path("d/staff-travel-policy-2025.md")).unwrap();
    kb.ok(&["ingest", "d"]);
    let say = |words| kb.json(&["ask", "--session", "s", words]);
    let asked = say(question);
    assert!(
        asked["status"] == "needs_input" && asked["answer"].as_str().unwrap().contains("contractor-travel"),
        "{asked}"
    );
    assert_eq!(say("the staff one")["tool_calls"][0]["result"]["first"], "d/staff-travel-policy-2025.md");

    kb.ok(&["remove", "*travel-policy-2025.md"]);
    assert_ne!(kb.json(&["ask", question])["tool_calls"][0]["name"], "compare_documents");
}

/// Most of its sentences stand in other sections too, some with other figures.
#[derive(Clone)]
struct Section {
    name: String,
    days: usize,
    sentences: Vec<(&'static str, usize)>,
    rows: Vec<(&'static str, usize)>,
}

const SENTENCES: [&str; 6] = [
    "The price is £# a month.",
    "Doors open at # sharp.",
    "Up to # guests may stay.",
    "Parking has # bays.",
    "押金为#元。",
    "Notice takes # weeks.",
];

fn sentence((form, figure): (&str, usize)) -> String {
    form.replace('#', &figure.to_string())
}

impl Section {
    fn new(dice: &mut Dice, name: String) -> Self {
        let mut sentences = SENTENCES.map(|form| (form, 1 + dice.below(3))).to_vec();
        sentences.retain(|_| dice.below(3) > 0);
        let rows = ["Monday", "Tuesday", "Friday"].map(|day| (day, 1 + dice.below(3))).to_vec();
        Self { name, days: 10 + dice.below(3), sentences, rows }
    }

    fn title(&self) -> String {
        format!("{} within {} days", self.name, self.days)
    }

    fn written(&self, gap: &str) -> String {
        let rows: String = self.rows.iter().map(|(day, hours)| format!("| {day} | {hours} |\n")).collect();
        let text: Vec<_> = self.sentences.iter().copied().map(sentence).collect();
        format!("## {}\n\n{}\n\n| Day | Hours |\n|---|---|\n{rows}\n", self.title(), text.join(gap))
    }

    /// Makes at most one edit, and gives the two sides of it.
    fn edit(&mut self, dice: &mut Dice) -> Option<(String, String)> {
        let (at, row) = (dice.below(self.sentences.len().max(1)), dice.below(self.rows.len()));
        let shown = |(day, hours): (&str, usize)| format!("Day: {day}, Hours: {hours}");
        match dice.below(9) {
            0 | 1 => {
                let before = *self.sentences.get(at)?;
                self.sentences[at].1 += 1;
                Some((sentence(before), sentence(self.sentences[at])))
            }
            2 => (at < self.sentences.len()).then(|| (sentence(self.sentences.remove(at)), "-".to_owned())),
            3 => {
                self.sentences.insert(at, ("Bicycles need permit #.", dice.below(1000)));
                Some(("-".to_owned(), sentence(self.sentences[at])))
            }
            4 => {
                let before = self.title();
                self.days += 1;
                Some((before, self.title()))
            }
            5 => {
                let before = shown(self.rows[row]);
                self.rows[row].1 += 1;
                Some((before, shown(self.rows[row])))
            }
            6 => Some((shown(self.rows.remove(row)), "-".to_owned())),
            _ => None,
        }
    }
}

#[test]
fn every_seeded_edit_is_reported_and_nothing_else() {
    let (mut files, mut expected) = (Vec::new(), Vec::new());
    for seed in 0..60 {
        let mut dice = Dice::seeded(seed);
        let names = ["Hull", "York", "Leeds", "Bath", "Ely", "Derby", "Ripon"];
        let old: Vec<_> =
            names[..2 + dice.below(6)].iter().map(|name| Section::new(&mut dice, (*name).to_owned())).collect();
        let (mut new, mut edits) = (old.clone(), Vec::new());
        for section in &mut new {
            let edit = section.edit(&mut dice);
            edits.extend(edit.map(|(first, second)| format!("{}: {first} > {second}", section.title())));
        }
        // Neither the order of the sections nor the breaks between sentences change what is said.
        new.rotate_left(dice.below(2));
        let written =
            |all: &[Section], gap| format!("# Sites\n\n{}", all.iter().map(|it| it.written(gap)).collect::<String>());
        files.push((format!("{seed}-old.md"), written(&old, "\n\n")));
        files.push((format!("{seed}-new.md"), written(&new, dice.pick(&["\n\n", "\n\n\n", "  \n\n"]))));
        edits.sort();
        expected.push(edits);
    }
    let served = Served::start(holding(&files.iter().map(|(name, text)| (&**name, &**text)).collect::<Vec<_>>()));
    for (pair, edits) in files.chunks(2).zip(expected) {
        let reply = served.api.call_tool("compare_documents", json!({"first": pair[0].0, "second": pair[1].0})).ok();
        let mut found = differences(&reply["result"]["structuredContent"]);
        found.sort();
        assert_eq!(found, edits, "{}\n{}", pair[0].1, pair[1].1);
    }
}

#[test]
fn a_long_list_is_lined_up_around_its_few_edits() {
    let line = |number: usize| format!("- Locker {number} is on floor {}\n", number % 7);
    let edited = |number| match number {
        5 | 1300 => String::new(),
        700 => "- Locker 700 is on floor 9\n".to_owned(),
        _ => line(number),
    };
    let expected = [
        "-: Locker 5 is on floor 5 > -",
        "-: Locker 700 is on floor 0 > Locker 700 is on floor 9",
        "-: Locker 1300 is on floor 5 > -",
    ];
    assert_eq!(
        compared(&(0..1400).map(line).collect::<String>(), &(0..1400).map(edited).collect::<String>()),
        expected
    );
}
