use super::{Ingested, assert_says, ingested, latin, make, rows, text};
use crate::sync::dice::Dice;

/// A line of cells, each at its own left edge.
fn line(y: usize, cells: &[(usize, &str)]) -> String {
    cells.iter().map(|(x, text)| latin(*x, y, text)).collect()
}

fn rule(y: usize, from: usize, to: usize) -> String {
    format!("{from} {y} m {to} {y} l S\n")
}

#[test]
fn a_table_keeps_its_header_on_the_next_page() {
    let first = rows(120, 14, &[["Depot", "Vans", "Opened"], ["Leeds", "12", "March"], ["York", "7", "June"]]);
    let second = rows(120, 14, &[["Bath", "3", "May"], ["Hull", "9", "July"], ["Ely", "4", "April"]]);
    let passage = ingested(&[first, second]).passage("| Hull | 9 | July |");
    assert_says(text(&passage), "| Depot | Vans | Opened |");
    assert_eq!(passage["page"], 2);
}

#[test]
fn ruled_lines_give_merged_and_wrapped_cells_on_a_turned_page() {
    let lines = "45 540 240 75 re 165 540 m 165 615 l 45 595 m 285 595 l 165 565 m 285 565 l S\n";
    let cells = [
        (50, 600, "Region"),
        (170, 600, "Duty"),
        (50, 565, "North"),
        (170, 583, "Grit the"),
        (170, 571, "bridges"),
        (170, 548, "Clear drains"),
    ];
    let cells: String = cells.iter().map(|&(x, y, text)| latin(x, y, text)).collect();
    let turned = format!("0 1 -1 0 700 0 cm\n{lines}{cells}");
    for file in [make::pdf(&[format!("{lines}{cells}")], "", ""), make::pdf(&[turned], "/Rotate 90", "")] {
        Ingested::of("duties.pdf", file)
            .passage("| Region | Duty |\n| --- | --- |\n| North | Grit the bridges |\n| North | Clear drains |");
    }
}

#[test]
fn a_header_that_each_page_repeats_is_no_running_text() {
    let page = |names: [&str; 2]| {
        let header = line(740, &[(72, "Depot"), (220, "Manager"), (380, "Shift")]);
        let row = |(name, y): (&str, usize)| line(y, &[(72, name), (220, &format!("Head of {name}")), (380, "Early")]);
        header + &names.into_iter().zip([718, 696]).map(row).collect::<String>()
    };
    let ingested = ingested(&[page(["Leeds", "York"]), page(["Bath", "Hull"])]);
    let passage = ingested.passage("| Depot | Manager | Shift |\n| --- | --- | --- |\n| Bath | Head of Bath | Early |");
    assert_eq!(passage["page"], 2);
}

#[test]
fn each_column_has_its_group_and_each_figure_its_signs() {
    let body = [
        line(700, &[(262, "Takings"), (425, "Wages")]),
        line(686, &[(72, "Shop"), (232, "2031"), (302, "2030"), (392, "2031"), (462, "2030")]),
        line(
            670,
            &[
                (72, "Quay"),
                (210, "$"),
                (235, "1,204"),
                (265, "$"),
                (305, "1,150"),
                (370, "$"),
                (403, "310"),
                (440, "$"),
                (473, "295"),
            ],
        ),
        line(656, &[(72, "Market stall and")]),
        line(644, &[(78, "mobile van"), (246, r"\(48"), (263, r"\)"), (319, "62"), (409, "17"), (484, "-")]),
        line(
            630,
            &[
                (72, "Share"),
                (241, "12.5"),
                (264, "%"),
                (316, "9.0"),
                (334, "%"),
                (406, "4.0"),
                (424, "%"),
                (476, "3.5"),
                (494, "%"),
            ],
        ),
    ]
    .concat();
    for rules in [String::new(), rule(697, 210, 345) + &rule(697, 370, 505)] {
        ingested(&[format!("{body}{rules}")]).passage(
            "| Shop | Takings 2031 | Takings 2030 | Wages 2031 | Wages 2030 |\n| --- | --- | --- | --- | --- |\n\
             | Quay | $1,204 | $1,150 | $310 | $295 |\n\
             | Market stall and mobile van | (48) | 62 | 17 | - |\n\
             | Share | 12.5% | 9.0% | 4.0% | 3.5% |",
        );
    }
}

#[test]
fn lines_that_only_set_off_totals_leave_one_item_in_each_row() {
    let lines = "45 535 360 80 re 165 535 m 165 615 l 285 535 m 285 615 l 45 596 m 405 596 l 45 554 m 405 554 l S\n";
    let items = [
        ["Item", "2031", "2030"],
        ["Rope", "1,200", "900"],
        ["Paint", "340", "310"],
        ["Oil", "75", "80"],
        ["Total", "1,615", "1,290"],
    ];
    ingested(&[format!("{lines}{}", rows(120, 14, &items))]).passage("| Rope | 1,200 | 900 |\n| Paint | 340 | 310 |");
}

#[test]
fn dots_that_lead_to_a_figure_are_dropped() {
    let items = [("Rope", "1,200"), ("Sails", "4,340"), ("Paint", "2,075")].into_iter().zip(0..);
    let page: String = items
        .map(|((item, cost), at)| latin(72, 700 - 14 * at, &format!("{item} {} {cost}", ". ".repeat(30))))
        .collect();
    ingested(&[page]).passage("| Rope | 1,200 |\n| Sails | 4,340 |");
}

#[test]
fn the_title_the_scale_and_the_header_go_on_to_the_next_page() {
    let row = |y: usize, port: &str| line(y, &[(72, port), (300, &format!("1,{y}")), (400, &format!("2,{y}"))]);
    let first = latin(72, 720, "Cargo by port was as follows:")
        + &latin(350, 704, r"\(tonnes in thousands\)")
        + &line(690, &[(72, "Port"), (302, "2031"), (402, "2030")])
        + &row(676, "Leith")
        + &row(662, "Oban");
    let ingested = ingested(&[first, row(500, "Wick") + &row(486, "Troon") + &row(472, "Ayr")]);
    for row in ["| Oban | 1,662 | 2,662 |", "| Troon | 1,486 | 2,486 |"] {
        let opening = "Cargo by port was as follows:\n\n(tonnes in thousands)\n\n| Port | 2031 | 2030 |";
        assert_says(text(&ingested.passage(row)), opening);
    }
}

#[test]
fn a_label_over_one_column_stays_there_and_a_sign_may_follow_its_figure() {
    let page = [
        line(700, &[(302, "2031"), (372, "2030")]),
        line(686, &[(240, "Note"), (305, "Net"), (375, "Net")]),
        line(672, &[(72, "Dues"), (255, "2"), (291, r"98,00 \200"), (361, r"87,50 \200")]),
        line(658, &[(72, "Grants"), (255, "3"), (291, r"12,00 \200"), (365, "4,0 %")]),
    ];
    ingested(&[page.concat()]).passage(
        "|  | Note | 2031 Net | 2030 Net |\n| --- | --- | --- | --- |\n| Dues | 2 | 98,00€ | 87,50€ |\n| Grants | 3 | 12,00€ | 4,0% |",
    );
}

#[test]
fn a_table_across_the_page_leaves_the_columns_below_it_apart() {
    let cells = [["Port", "2031"], ["Leith", "1,204"], ["Oban", "2,310"], ["Wick", "1,875"]];
    let prose = [
        ["Boats that arrive after dark must call", "quay until the harbour master has come"],
        ["the watch on channel nine and wait by", "to check their papers and the insurance"],
        ["the northern wall for an answer, and", "of every person on board, of which one"],
        ["then they may tie up at the far outer", "copy is made and kept by the office."],
    ];
    let rows = cells.iter().zip([700, 686, 672, 658]).chain(prose.iter().zip([620, 608, 596, 584]));
    let page: String = rows.map(|([left, right], y)| line(y, &[(72, left), (320, right)])).collect();
    let ingested = ingested(&[page]);
    ingested.passage("| Oban | 2,310 |");
    ingested.passage("at the far outer quay until the harbour master");
}

#[test]
fn no_word_is_lost_however_cells_are_strewn() {
    let mut dice = Dice::seeded(7);
    let (mut pages, mut words) = (Vec::new(), Vec::new());
    for _ in 0..60 {
        let columns: Vec<usize> = (0..2 + dice.below(5)).map(|at| 40 + 85 * at + dice.below(20)).collect();
        let (mut page, mut y) = (String::new(), 620);
        for _ in 0..1 + dice.below(12) {
            y -= dice.pick(&[12, 12, 14, 30]);
            for &x in &columns {
                let word = format!("{}q{}z", dice.pick(&["W", "w"]), words.len());
                let cell = dice.pick(&["", "1,204", r"\(48\)", "$", "%", "2031", "-", "12.5", "7", &word, &word]);
                page += &latin(x + dice.pick(&[0, 0, 9]), y, cell);
                words.extend((cell == word).then(|| word.clone()));
            }
            page.extend((dice.below(4) == 0).then(|| rule(y - 3, dice.pick(&columns), 560)));
        }
        pages.push(page);
    }
    let ingested = ingested(&pages);
    let read = ingested.kb.ok(&["find", "--limit", "10000", "--regex", "q[0-9]+z"]);
    assert!(words.len() > 100);
    words.iter().for_each(|word| assert_says(&read, word));
}
