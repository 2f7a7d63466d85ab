//! Holds the code to its architecture.

use regex::Regex;

use crate::support::{project_files, project_path, project_text};

#[test]
fn a_module_uses_only_those_on_lower_rows_of_the_architecture_table() {
    let architecture = project_text("ARCHITECTURE.md");
    let row_of = |module: &str| {
        let rows = architecture.lines().filter_map(|line| line.strip_prefix("| ")?.split_once(" | "));
        let mut holding = rows.filter(|(_, rest)| rest.split(" | ").next().unwrap().contains(&format!("`{module}`")));
        holding.find_map(|(row, _)| row.parse::<u8>().ok()).unwrap_or_else(|| panic!("{module} has no row"))
    };
    let uses = Regex::new(r"crate::(?:\{([a-z_, ]+)\}|([a-z_]+))").unwrap();
    for (path, code) in project_files("src", "rs") {
        let below = path.strip_prefix(project_path("src")).unwrap();
        let module = below.iter().next().unwrap().to_str().unwrap().trim_end_matches(".rs");
        if ["main", "lib"].contains(&module) || ["tests.rs", "fit.rs"].iter().any(|name| path.ends_with(name)) {
            continue;
        }
        let product = code.split("#[cfg(test)]\nmod tests {").next().unwrap();
        for used in uses.captures_iter(product).flat_map(|it| it.extract::<1>().1[0].split(", ")) {
            let is_allowed = used == module || row_of(used) < row_of(module) || row_of(used) == 1;
            assert!(is_allowed, "{} uses {used}", below.display());
        }
    }
}
