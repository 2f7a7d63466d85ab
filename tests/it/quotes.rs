//! A right passage must not become a misleading quote.

use crate::evidence::{holding, text};
use crate::server::served::texts;

fn steps(count: usize, between: &str) -> String {
    let parts = ["guard", "belt", "drum", "hose", "filter", "valve", "nozzle", "motor", "cover"].iter().cycle();
    let step = |(number, part)| {
        format!(
            "{number}. Take off the {part}, wash it in warm water with a soft brush, and leave it to dry on the rack for a while.\n{between}"
        )
    };
    (1..=count).zip(parts).map(step).collect()
}

#[test]
fn a_procedure_is_quoted_whole_or_says_that_it_goes_on() {
    for (count, between) in [(9, ""), (9, "\n```\nmixer check\n```\n\n"), (60, ""), (60, "\nMind your fingers.\n\n")] {
        let manual = format!("# Mixer\n\n## Cleaning the mixer\n\nTo clean the mixer:\n\n{}", steps(count, between));
        let kb = holding(&[("mixer.md", &manual)]);
        for question in ["How do I clean the mixer?", "What does cleaning the mixer involve?"] {
            let reply = text(&kb.json(&["ask", question]));
            let is_whole = (1..=count).all(|number| reply.contains(&format!("{number}. Take off")));
            assert!((is_whole || reply.contains('…')) && reply.matches("```").count().is_multiple_of(2), "{reply}");
            if question.starts_with("How") {
                assert_eq!([is_whole, reply.contains("the document has the rest")], [count == 9, count > 9], "{reply}");
            }
        }
    }
}

#[test]
fn what_is_left_out_of_a_paragraph_or_a_table_is_marked() {
    let filler = "The yard was laid out by the first owner. Its walls are of local stone. ";
    let yard = format!("# Yard\n\n{}The gate is locked at nine. {}\n", filler, filler.replace("The", "This").repeat(3));
    let kb = holding(&[
        ("yard.md", &yard),
        ("stalls.md", "# Stalls\n\n| Horse | Stall |\n|-|-|\n| Bramble | 4 |\n| Comet | 7 |\n| Dusty | 9 |\n"),
        ("hay.md", "# Hay\n\nHay is delivered on 12 May.\n"),
    ]);
    let ask = |question| text(&kb.json(&["ask", question]));
    let part = ask("When is the gate locked?");
    assert!(part.starts_with("… ") && part.contains("locked at nine") && part.ends_with(" … [1]"), "{part}");
    let row = ask("Which stall is Comet in?");
    assert!(row.contains("| Comet | 7 |") && row.contains("|\n\n… [1]"), "{row}");
    assert_eq!(ask("When is hay delivered?"), "Hay is delivered on 12 May. [1]");
}

#[test]
fn a_lead_in_comes_with_what_it_leads_to() {
    for reasons in ["- Its hull leaked.\n- Its crew had retired.", "Its hull leaked. Its crew had also retired."] {
        let note = format!("# Harbour notes\n\nThe ferry was withdrawn for several reasons.\n\n{reasons}\n");
        let reply = text(&holding(&[("ferry.md", &note)]).json(&["ask", "Why was the ferry withdrawn?"]));
        assert!(reply.contains("hull leaked") && reply.contains("retired"), "{reply}");
    }
}

#[test]
fn a_long_block_of_code_is_never_left_open() {
    let lines: String = (0..300).map(|number| format!("route add lane{number} via gate{number}\n")).collect();
    let kb = holding(&[("routes.md", &format!("# Routes\n\nTo set up the routes, run:\n\n```sh\n{lines}```\n"))]);
    for question in ["How do I set up the routes?", "Which gate does lane150 go via?"] {
        let reply = text(&kb.json(&["ask", question]));
        assert!(reply.contains('…') && (reply.contains("route add") || reply.contains("has the rest")), "{reply}");
        assert_eq!(reply.matches("```").count() % 2, 0, "{reply}");
    }
}

#[test]
fn how_to_undo_a_thing_is_no_clear_answer_to_how_to_do_it() {
    let unpair = "## Unpairing the remote\n\nTo unpair the remote, hold its red button for ten seconds.\n";
    let pair = "## First use\n\nPress Link on the base and then any key on the remote. The two are now paired.\n";
    let question = ["ask", "How do I pair the remote?"];
    let alone = holding(&[("blind.md", &format!("# Blind\n\n{unpair}"))]).with("KB_SEARCH__JUDGE_MODEL", "large");
    let reply = alone.json(&question);
    assert_eq!(reply["status"], "not_found", "{reply}");
    let both = text(&holding(&[("blind.md", &format!("# Blind\n\n{pair}\n{unpair}"))]).json(&question));
    assert!(
        both.contains("Press Link") && both.find("red button").is_none_or(|at| Some(at) > both.find("Link")),
        "{both}"
    );
}

#[test]
fn no_other_figure_is_set_in_bold() {
    let kb =
        holding(&[("kiln.md", "# Kiln\n\nA firing costs £12 for members and £19 for guests, and takes 14 hours.\n")]);
    for (question, figure) in [("What do guests pay for a firing?", "£19"), ("How long does a firing take?", "14")] {
        let reply = kb.json(&["ask", question]);
        assert!(reply["span"].as_str().is_none_or(|span| span.contains(figure)), "{reply}");
    }
}

#[test]
fn an_old_figure_comes_with_the_new_one_however_that_is_worded_or_dated() {
    let old =
        "# Allotment rules\n\n## Rent\n\nThe yearly rent for a plot is £48.\n\n## Water\n\nTaps are off in winter.\n";
    let new = old.replace("The yearly rent for a plot is £48.", "Holders pay the society £61 each January.");
    for names in [
        ["rules-v1.md", "rules-v2.md"],
        ["rules 2024.md", "rules 2026.md"],
        ["allotments-march-2026.md", "allotments-october-2026.md"],
        ["2026-02 rules.md", "2026-09 rules.md"],
    ] {
        let reply = holding(&[(names[0], old), (names[1], &new)]).json(&["ask", "What is the yearly rent for a plot?"]);
        assert!(text(&reply).contains("£61") && text(&reply).contains(&format!("{} is newer", names[1])), "{reply}");
        assert!(texts(&reply["citations"], "path")[0].ends_with(names[1]));
    }
}

#[test]
fn versions_whose_title_is_no_heading_are_compared_by_their_sections_too() {
    let old = "---\ntitle: Allotment rules\n---\n# Rent\n\nThe yearly rent for a plot is £48.\n\n# Water\n\nTaps are off in winter.\n";
    let new = old.replace("The yearly rent for a plot is £48.", "Holders pay the society £61 each January.");
    let kb = holding(&[("rules-v1.md", old), ("rules-v2.md", &new)]);
    assert!(text(&kb.json(&["ask", "What is the yearly rent for a plot?"])).contains("£61"));
}

#[test]
fn a_pasted_error_is_matched_by_its_own_words() {
    let boilerplate =
        "The operation could not be completed. Please contact your system administrator and try again later.";
    let errors = [
        ("Spool quota exhausted", "Delete old jobs from the tray list."),
        ("Certificate chain rejected", "Install the office root on the printer."),
        ("Duplex unit stalled", "Open the rear flap and pull the sheet out."),
    ];
    let section = |(error, fix): &(&str, &str)| format!("```\nError: {error}. {boilerplate}\n```\n\n{fix}\n");
    let files =
        errors.each_ref().map(|it| (format!("{}.md", it.0.len()), format!("# Printer fault\n\n{}", section(it))));
    let kb = holding(&files.each_ref().map(|(name, text)| (name.as_str(), text.as_str())));
    for (error, fix) in errors {
        let reply = text(&kb.json(&["ask", &format!("Error: {error}. {boilerplate} (job 88213)")]));
        assert!(reply.contains(fix) && errors.iter().all(|it| it.1 == fix || !reply.contains(it.1)), "{reply}");
    }
}

#[test]
fn a_question_after_its_background_is_answered() {
    let kb = holding(&[
        ("bikes.md", "# Cycling\n\nMembers who cycle to the pool can leave a bicycle in the rack by the car park.\n"),
        ("lessons.md", "# Lessons\n\nChildren's swimming lessons are on Saturday mornings in the small pool.\n"),
        ("lockers.md", "# Lockers\n\nA lost locker key costs £6 to replace.\n"),
    ]);
    let message = "I cycled to the pool on Saturday morning with my children. They had their swimming lesson in the small pool. \
        Afterwards we went to the rack by the car park for the bicycles. What do I pay for a lost key?";
    let reply = kb.json(&["ask", message]);
    assert!(text(&reply).contains("£6") && texts(&reply["citations"], "path")[0] == "docs/lockers.md", "{reply}");
}

#[test]
fn a_question_that_says_nothing_alone_is_answered_from_its_background() {
    let kb = holding(&[
        ("leaks.md", "# Leaks\n\nReport a burst pipe or a flooded cellar to the caretaker on extension 12.\n"),
        ("stories.md", "# Story hour\n\nVolunteers tell stories on Fridays. Anyone can tell one.\n"),
    ]);
    let reply = kb.json(&["ask", "A pipe has burst in the cellar. Who do I tell?"]);
    assert!(text(&reply).contains("caretaker") && texts(&reply["citations"], "path")[0] == "docs/leaks.md", "{reply}");
}
