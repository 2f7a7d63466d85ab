use super::{Ingested, assert_says, make};
use crate::support::Kb;

#[test]
fn files_past_a_limit_are_refused_and_the_rest_are_read() {
    let kb = Kb::without_models().with("KB_INGEST__FILE_MB", "1").with("KB_INGEST__UNPACKED_MB", "1");
    let padding = " ".repeat(1_100_000);
    let ingested = Ingested::on(
        kb,
        &[
            ("large.txt", padding.as_bytes()),
            ("packed.docx", &make::docx(&padding)),
            ("cut.docx", &make::docx("")[..200]),
            ("deep.docx", &make::docx(&("<w:sdt>".repeat(300) + &"</w:sdt>".repeat(300)))),
            ("deep.xlsx", &make::xlsx("Deep", &"<a>".repeat(300))),
            ("deep.json", "[".repeat(100_000).as_bytes()),
            ("deep.html", "<div>".repeat(100_000).as_bytes()),
            ("good.csv", b"tool,count\nspade,2\n"),
        ],
    );
    assert_says(ingested.reason("failed", "large.txt"), "ingest.file_mb");
    assert_says(ingested.reason("failed", "packed.docx"), "ingest.unpacked_mb");
    assert_says(ingested.reason("failed", "cut.docx"), "damaged");
    for name in ["deep.docx", "deep.xlsx", "deep.json", "deep.html"] {
        assert_says(ingested.reason("failed", name), "nested deeper");
    }
    ingested.passage("spade");
}

/// These find the child process through `/proc`, and only Linux enforces the memory limit.
#[cfg(target_os = "linux")]
mod child {
    use std::fs;
    use std::process::Stdio;

    use rustix::process::{Pid, Signal, kill_process};

    use super::*;
    use crate::support::{Running, wait_until};

    /// Each stray end tag makes the parser search all the open ones, which adds up to minutes.
    fn slow_page() -> String {
        "<span>".repeat(200_000) + &"</x>".repeat(200_000)
    }

    /// Starts to ingest the slow page, and gives the id of the process that reads it.
    fn start_reading(kb: &Kb) -> (Running, String) {
        kb.write("docs/slow.html", slow_page());
        let parent =
            Running(kb.command(&["ingest", "docs"]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let mut child = None;
        wait_until("a child reads the page", || {
            let processes =
                fs::read_dir("/proc").unwrap().flatten().map(|entry| entry.file_name().to_string_lossy().into_owned());
            child = processes.into_iter().find(|id| status(id).get(1) == Some(&parent.0.id().to_string()));
            child.is_some()
        });
        (parent, child.unwrap())
    }

    /// A process's state, its parent's id and so on; nothing once it is gone.
    fn status(id: &str) -> Vec<String> {
        let line = fs::read_to_string(format!("/proc/{id}/stat")).unwrap_or_default();
        line.rsplit(')').next().unwrap().split_whitespace().map(str::to_owned).collect()
    }

    #[test]
    fn a_parser_that_hangs_is_stopped() {
        let ingested = Ingested::on(
            Kb::without_models().with("KB_INGEST__TIMEOUT_SECONDS", "1"),
            &[("slow.html", slow_page().as_bytes())],
        );
        assert_says(ingested.reason("failed", "slow.html"), "ingest.timeout_seconds");
    }

    #[test]
    fn a_parser_that_swells_is_stopped() {
        let far_cells: String = (1..2000).map(|row| format!(r#"<row><c r="XFD{row}"><v>1</v></c></row>"#)).collect();
        let sheet = make::xlsx("Wide", &format!("<sheetData>{far_cells}</sheetData>"));
        let ingested = Ingested::on(Kb::without_models().with("KB_INGEST__MEMORY_MB", "128"), &[("wide.xlsx", &sheet)]);
        assert_says(ingested.reason("failed", "wide.xlsx"), "ingest.memory_mb");
    }

    #[test]
    fn the_child_ends_with_its_parent_and_the_file_is_not_blamed() {
        for signal in [Signal::KILL, Signal::INT] {
            let kb = Kb::without_models();
            let (mut parent, child) = start_reading(&kb);
            kill_process(Pid::from_child(&parent.0), signal).unwrap();
            wait_until("both have ended", || {
                parent.0.try_wait().unwrap().is_some() && status(&child).first().is_none_or(|state| state == "Z")
            });
            assert!(!kb.run(&["list"]).stdout.contains("slow.html"));
        }
    }
}
