//! Holds the code to its architecture, and the manual to the product.

use std::path::PathBuf;

use regex::Regex;

use crate::support::{Kb, project_path};

fn files(folder: &str, extension: &str) -> Vec<(PathBuf, String)> {
    let paths = ignore::Walk::new(project_path(folder)).map(|entry| entry.unwrap().into_path());
    let read = |path: PathBuf| (path.clone(), std::fs::read_to_string(path).unwrap());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).map(read).collect()
}

fn read(relative: &str) -> String {
    std::fs::read_to_string(project_path(relative)).unwrap()
}

#[test]
fn a_module_uses_only_those_on_lower_rows_of_the_architecture_table() {
    let architecture = read("ARCHITECTURE.md");
    let row_of = |module: &str| {
        let rows = architecture.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
        let mut holding = rows.filter(|(_, rest)| rest.split(" | ").next().unwrap().contains(&format!("`{module}`")));
        holding.find_map(|(row, _)| row.parse::<u8>().ok()).unwrap_or_else(|| panic!("{module} has no row"))
    };
    let uses = Regex::new(r"crate::(?:\{([a-z_, ]+)\}|([a-z_]+))").unwrap();
    for (path, code) in files("src", "rs") {
        let below = path.strip_prefix(project_path("src")).unwrap();
        let module = below.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if module == "main" || ["tests.rs", "fit.rs"].iter().any(|name| path.ends_with(name)) {
            continue;
        }
        let product = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for used in uses.captures_iter(product).flat_map(|it| it.extract::<1>().1[0].split(", ")) {
            let is_allowed = used == module || row_of(used) < row_of(module) || row_of(used) == 1;
            assert!(is_allowed, "{} uses {used}", below.display());
        }
    }
}

#[test]
fn links_in_the_manual_lead_somewhere() {
    let link = Regex::new(r"\]\(([^):#]+)[)#]").unwrap();
    for (page, text) in [files("docs", "md"), files("README.md", "md"), files("ARCHITECTURE.md", "md")].concat() {
        for target in link.captures_iter(&text) {
            assert!(page.with_file_name(&target[1]).exists(), "{} links to {}", page.display(), &target[1]);
        }
    }
}

#[test]
fn the_manual_has_every_setting_and_command() {
    let (kb, settings, commands) = (Kb::new(), read("docs/settings.md"), read("docs/commands.md"));
    for (name, setting) in kb.json(&["config", "show"]).as_object().unwrap() {
        let description = setting["description"].as_str().unwrap();
        let row = settings.lines().find(|line| line.starts_with(&format!("| `{name}` |")));
        assert!(row.is_some_and(|row| row.contains(description)), "{name}: {description}");
    }
    let help = kb.ok(&["--help"]);
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1).take_while(|line| !line.is_empty());
    let names: Vec<_> = listed.filter_map(|line| line.strip_prefix("  ")?.split(' ').next()).collect();
    assert!(names.contains(&"ingest"));
    for name in names.into_iter().filter(|name| *name != "help") {
        assert!(commands.contains(&format!("`kb {name}")), "{name}");
    }
}
