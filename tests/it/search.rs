//! What a search finds, and in which order.

use crate::support::Kb;
use crate::sync;

fn paths(kb: &Kb, arguments: &[&str]) -> Vec<String> {
    let found = kb.ok(&[&["search", "--json"], arguments].concat());
    sync::paths(&serde_json::from_str::<serde_json::Value>(&found).unwrap()["passages"])
}

fn holding(kb: Kb, files: &[(&str, &str)]) -> Kb {
    files.iter().for_each(|(name, text)| drop(kb.write(&format!("d/{name}"), text)));
    kb.ok(&["ingest", "d"]);
    kb
}

#[test]
fn keywords_are_found_as_people_type_them() {
    let files = [
        ("a.md", "ERR_4012 means that the token has expired. Version v2.10.3 adds --dry-run."),
        ("b.md", "ERR_4021 is error 4012 reversed. Version v2.3.10 is dry and will run."),
        ("c.md", "Lunch is at the Café Zoë, over ＷＩＦＩ６."),
        ("d.md", "员工每年有十五天带薪年假。"),
        ("e.md", "---\ntitle: Albatross handbook\n---\n\nNothing much."),
        ("pelican-budget.md", "Twelve thousand pounds."),
    ];
    let kb = holding(Kb::without_models(), &files);
    for (query, path) in [
        ("err_4012", "a.md"),
        ("v2.10.3", "a.md"),
        ("--dry-run", "a.md"),
        ("CAFE zoe", "c.md"),
        ("wifi6", "c.md"),
        ("年假几天", "d.md"),
        ("albatross", "e.md"),
        ("pelican", "pelican-budget.md"),
        ("albatros handbok", "e.md"),
    ] {
        assert_eq!(paths(&kb, &["--", query])[0], format!("d/{path}"), "{query}");
    }
    assert!(paths(&kb, &["zeppelin"]).is_empty());
}

#[test]
fn meaning_and_keywords_each_find_what_the_other_misses() {
    let files = [
        ("pets.md", "Dogs are welcome on Fridays."),
        ("tax.md", "The quarterly return is due in April."),
        ("old/codes.md", "QX_7731 is shown when the lid is open."),
        ("wifi.md", "The guest network is called Heron."),
    ];
    let kb = holding(Kb::new(), &files);
    assert!(paths(&kb, &["puppy", "--mode", "keyword"]).is_empty());
    assert_eq!(paths(&kb, &["puppy"])[0], "d/pets.md");
    assert_eq!(paths(&kb, &["QX_7731"])[0], "d/old/codes.md");
    assert_eq!((paths(&kb, &["puppy"]).len(), paths(&kb, &["puppy", "-k", "4"]).len()), (3, 4));
    for filter in ["old", "d/old/*.md", "codes.md"] {
        assert_eq!(paths(&kb, &["puppy", "--path", filter]), ["d/old/codes.md"]);
    }
}

#[test]
fn copies_do_not_fill_the_top_three() {
    let rule = "Visitors must sign in at the front desk, wear a badge at all times, and be met by their host in the lobby. They leave bags in a locker, keep out of the workshop, and hand the badge back before six.";
    let edited = rule.replace("lobby", "main lobby");
    let files = [
        ("one.md", rule),
        ("two.md", rule),
        ("three.md", &edited),
        ("parking.md", "Visitors park in bay four."),
        ("wifi.md", "The network for visitors is called Heron."),
    ];
    let found = paths(&holding(Kb::new(), &files), &["visitors sign in at the desk"]);
    assert!(found.contains(&"d/parking.md".into()) && found.contains(&"d/wifi.md".into()), "{found:?}");
}
