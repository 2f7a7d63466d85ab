//! Holds the manual to the product.

#[cfg(unix)]
mod examples;
mod references;

use std::path::PathBuf;

use regex::Regex;

use crate::support::{project_files, project_path};

fn pages() -> Vec<(PathBuf, String)> {
    let places = ["docs", "README.md", "CHANGELOG.md", "ARCHITECTURE.md"];
    places.iter().flat_map(|place| project_files(place, "md")).collect()
}

#[test]
fn links_lead_to_a_file_and_a_heading() {
    let link = Regex::new(r"\]\(([^):#]*)(?:#([^)]+))?\)").unwrap();
    let anchor = |heading: &str| heading.to_lowercase().replace(' ', "-").replace(['`', ',', '?', '.', ':', '\''], "");
    for (page, text) in pages() {
        for found in link.captures_iter(&text) {
            let target = if found[1].is_empty() { page.clone() } else { page.with_file_name(&found[1]) };
            let has_heading = |wanted: &str| {
                let text = std::fs::read_to_string(&target).unwrap();
                text.lines().filter_map(|line| line.split_once("# ")).any(|(_, heading)| anchor(heading) == wanted)
            };
            let is_sound = target.exists() && found.get(2).is_none_or(|it| has_heading(it.as_str()));
            assert!(is_sound, "{} links to {}", page.display(), &found[0]);
        }
    }
}

#[test]
fn the_readme_lists_every_page() {
    let readme = crate::support::project_text("README.md");
    for (page, _) in project_files("docs", "md") {
        let path = page.strip_prefix(project_path("")).unwrap().to_str().unwrap().replace('\\', "/");
        assert!(readme.contains(&format!("({path})")), "{path}");
    }
}
