//! Exact figures from all of a table's rows, or a reason for giving none.

use serde_json::json;

use super::holding;
use crate::llm::scripted::{Format, Scripted, call, text};
use crate::server::served::Served;
use crate::support::Kb;
use crate::tools::ask;

const REPAIRS: &str = "\
Job,Opened,Mechanic,Bike,Hours,Parts Cost,Labour Cost,Paid
J-1,2026-01-12,Ana Ruiz,Road,1.5,$10.10,$45.00,yes
J-2,2026-02-03,Bo Lind,Cargo,4,\"$1,204.50\",$120.00,no
J-3,2026-02-20,Ana Ruiz,road,0.5,$0.20,$15.00,yes
J-4,2026-04-01,Cy Dorn,Folding,2,TBC,$60.00,no
J-5,2026-04-18,Ana Ruiz,Cargo,4,$80.00,$120.00,yes
J-6,2026-05-30,,Road,1,$5.00,$30.00,yes
Total,,,,13,\"$1,299.80\",$390.00,
";

#[test]
fn each_kind_of_question_gets_its_figure_and_says_what_was_computed() {
    let kb = holding(&[("repairs.csv", REPAIRS)]);
    for (question, expected) in [
        (
            "total parts cost for road bikes",
            "Sum of Parts Cost where Bike is Road: $15.30, from 3 of 6 rows of d/repairs.csv [1].",
        ),
        ("How many jobs did Ana do in Q1?", "Mechanic is Ana Ruiz and Opened is in 2026-Q1: 2,"),
        ("average hours between February and April", "Opened is from 2026-02 and Opened is up to 2026-04: 2.63,"),
        ("How many jobs took at least 2 hours?", "Hours is at least 2: 3,"),
        ("how many jobs were not paid", "Paid is no: 2,"),
        ("How many jobs have no mechanic?", "Mechanic is blank: 1,"),
        ("how many different mechanics are there", "different values of Mechanic: 3,"),
        ("how many different hours are there", "different values of Hours: 5,"),
        ("total hours excluding cargo bikes", "Bike is not Cargo: 5.0,"),
        ("Who worked the most hours?", "| Ana Ruiz | 6.0 |"),
        ("labour cost per month", "| 2026-04 | $180.00 |"),
        ("Which bike was J-4?", "Bike where Job is J-4: Folding,"),
        ("Which is the oldest job?", "| J-1 |"),
        ("total hours by mechanic and bike", "| Ana Ruiz | Road | 2.0 |"),
        ("lowest and highest labour cost", "Least Labour Cost: $15.00"),
        ("lowest and highest labour cost", "Greatest Labour Cost: $120.00"),
        ("How many jobs were above labour cost 100?", "Labour Cost is more than 100: 2,"),
        ("How many jobs had 4 hours and 120 labour cost?", "Hours is 4 and Labour Cost is 120: 2,"),
        ("What kinds of bike did Ana work on?", "| Cargo | 1 |"),
        ("How many jobs took more than 90 minutes?", "Hours is more than 1.5: 3,"),
    ] {
        ask(&kb, "query_table", question).says(&[expected]);
    }
    ask(&kb, "query_table", "Which job took the longest?").says(&["| J-2 |", "| J-5 |"]);
    ask(&kb, "query_table", "total parts cost").says(&["$1,299.80, from 5 of 6 rows", "row 5 (\"TBC\")", "own totals"]);
}

#[test]
fn money_is_not_compared_with_a_column_that_numbers_the_rows() {
    let kb = holding(&[("orders.csv", "Order,Postage,Amount\n1,3,£80\n2,700,£510\n4,12,£900\n5,40,£20\n")]);
    ask(&kb, "query_table", "How many orders were over £500?").says(&["Amount is more than 500: 2,"]);
    ask(&kb, "query_table", "How many rows have postage over £500?").says(&["Postage is more than 500: 1,"]);
    let kb = holding(&[("orders.csv", "Order,Amount\n7001,£80\n7350,£510\n9020,£20\n")]);
    ask(&kb, "query_table", "How many orders were over £500?").says(&["Amount is more than 500: 1,"]);
    ask(&kb, "query_table", "How many orders were under 500?").says(&["Amount is less than 500: 2,"]);
    let kb = holding(&[("results.csv", "Score,Fee\n70,£90\n85,£95\n92,£99\n")]);
    ask(&kb, "query_table", "How many rows have scores over 80?").says(&["Score is more than 80: 2,"]);
}

#[test]
fn each_row_is_not_each_value_of_a_column_named_after_the_rows() {
    let kb = holding(&[("repairs.csv", "Repair ID,Repair type,Cost\n1,Tyre,10\n2,Tyre,25\n3,Chain,40\n")]);
    ask(&kb, "query_table", "What is the total cost of each repair?").says(&["| 2 | 25 |"]);
    ask(&kb, "query_table", "What is the total cost of each repair type?").says(&["| Tyre | 35 |"]);
    let listed = kb.ok(&["ask", "List the cost of each repair and the corresponding repair type."]);
    assert!(!listed.contains("35"), "{listed}");
}

#[test]
fn rows_are_not_counted_for_things_that_their_cells_count() {
    let rows = "Year,Title,Notes\n2002,Quay Street,3 episodes\n2005,Northbound,\n2008,Quay Street,4 episodes\n";
    let reply = holding(&[("roles.csv", rows)]).json(&["ask", "How many episodes of Quay Street are there?"]);
    assert!(!reply["tool_calls"].to_string().contains("query_table"), "{reply}");
}

#[test]
fn signs_and_currencies_are_respected() {
    let kb = holding(&[("entries.csv", "Entry,Amount,Currency\nA-1,-8,USD\nA-2,-2,USD\nA-3,0.75,USD\nA-4,150,JPY\n")]);
    for (question, expected) in [
        ("How many entries have an amount of at least -5?", "at least -5: 3,"),
        ("How many entries have an amount above .5?", "0.5: 2,"),
        ("How many entries have an amount of 100 - 200?", "200: 1,"),
    ] {
        ask(&kb, "query_table", question).says(&[expected]);
    }
    let by_currency = ask(&kb, "query_table", "What is the total amount?");
    by_currency.says(&["| JPY | 150"]);
    assert!(by_currency.result["value"].is_null(), "{}", by_currency.result);
}

#[test]
fn a_word_that_matches_nothing_or_two_things_gets_no_figure() {
    let kb = holding(&[("repairs.csv", REPAIRS)]);
    for (question, reason) in [
        ("total hours for electric bikes", "\"electric\""),
        ("total hours for travel", "\"travel\""),
        ("How many jobs were cancelled?", "\"cancelled\""),
        ("What is the total cost?", "both Parts Cost and Labour Cost fit"),
        ("total hours in 2019", "no rows of 2019"),
        ("How many jobs took more than 90 km?", "\"km\""),
        ("How many jobs has J-4?", "could not tell what to compute"),
        ("What is the median of the hours?", "could not tell what to compute"),
        ("Which mechanics have at least 2 jobs?", "could not tell what to compute"),
        ("Which bikes with hours over 1 have more than one job?", "could not tell what to compute"),
        ("How many hours were worked over the whole of 2026?", "could not tell what to compute"),
        ("What is the total of the parts cost and labour cost for J-1?", "\"labour cost\""),
        ("What is the total labour cost of the top 3 jobs?", "could not tell what to compute"),
        ("How many hours did Ana waste?", "\"waste\""),
        ("Which mechanic scored the most?", "\"scored\""),
        ("Which mechanic came first?", "\"first\""),
        ("Which job took the longest in each month?", "could not tell what to compute"),
        ("How many jobs were for Bo or for cargo bikes?", "\"or\""),
    ] {
        let reply = ask(&kb, "search_knowledge", question);
        assert_eq!(reply.status, "not_found", "{question}");
        reply.says(&[reason, "The columns are Job, Opened, Mechanic", "\"average Labour Cost by Paid\""]);
    }
    ask(&kb, "search_knowledge", "What is the hours estimate of J-4?");
    ask(&kb, "query_table", "average Labour Cost by Paid").says(&["| no | $90.00 |"]);
}

#[test]
fn a_count_that_may_be_of_rows_or_of_different_values_is_asked_about() {
    let fleet = "Model,Fuel,Fee\nA3,Diesel,£1\nA3,Diesel (hybrid),€4\nB7,Petrol,£5\n";
    let kb = holding(&[("fleet.csv", fleet), ("rentals.csv", "Driver,Days\nAna,1\nAna,2\nBo,3\n")]);
    ask(&kb, "search_knowledge", "How many models are there?").says(&["\"rows\" and \"different models\""]);
    ask(&kb, "query_table", "How many different models are there?").says(&["Model: 2,"]);
    ask(&kb, "query_table", "How many drivers are there?").says(&["Driver: 2,"]);
    ask(&kb, "query_table", "How many rows are diesel?").says(&["Diesel (hybrid)", ": 2,"]);
    assert_eq!(ask(&kb, "search_knowledge", "How many rows in fleet.csv have a fee over £3?").status, "not_found");
}

#[test]
fn each_of_several_figures_has_its_own_account_and_is_followed_up() {
    let kb = holding(&[("repairs.csv", REPAIRS)]);
    let say = |words| kb.json(&["ask", "--session", "s", words])["answer"].as_str().unwrap().to_owned();
    let both = say("What are the average hours and the total parts cost?");
    assert!(
        both.contains("2.17, from 6 of 6") && both.contains("$1,299.80, from 5 of 6") && both.contains("TBC"),
        "{both}"
    );
    let february = say("And in February?");
    assert!(february.contains(": 2.25,") && february.contains(": $1,204.70,"), "{february}");
}

#[test]
fn a_question_with_two_readings_gets_no_figure_until_it_has_one() {
    let barges = "Year,Yard,Quantity\n2001,Deal,9\n2003,Rye,6\n2003,Rye,7\n";
    let cups = "Season,Club\n2000,Elm\n2001,Oak\n2002,Oak†\n2003,Elm\n2004,Ash[2]\n";
    let race = "Rank,Rider,Time,Points\n1,Ana,1:02:10,25\n2,Bo,1:04:00,20\n3,Cy,1:09:30,16\n";
    let staff = "Name,Joined\nAna,2019-04-01\nBo,2011-09-12\nCy,2015-01-05\n";
    let prizes = "Prize,Work\nGold,Ida Voss\nSilver,Ida Voss\nBronze,Night Song\n";
    let stock = "品名,最近入库日期\n螺丝,2025-02-03\n螺母,2025-02-20\n垫片,2025-03-01\n";
    let markets = "Rank,Country,Sales\n1,Peru,50\n2,Chad,40\n3,Fiji,30\n4,Mali,20\n5,Oman,10\n-,World,900\n";
    for (name, table, doubtful, reason, plain, figure) in [
        (
            "barges",
            barges,
            "Which year had the largest quantity?",
            "\"total Quantity\" and \"single Quantity\"",
            "Which year had the largest total quantity?",
            "| 2003 | 13 |",
        ),
        (
            "barges",
            barges,
            "Which yard had the largest quantity?",
            "both",
            "Which yard had the largest single quantity?",
            "| Deal |",
        ),
        ("cups", cups, "How many different clubs are there?", "Oak and Oak†", "How many rows are Oak?", ": 2,"),
        ("cups", cups, "Which club is the most common?", "Oak and Oak†", "Which club was the latest?", "Ash"),
        (
            "race",
            race,
            "How many riders have a rank above 2?",
            "\"2\"",
            "How many riders have points above 20?",
            ": 1,",
        ),
        (
            "race",
            &race.replace("Rank", "Id"),
            "Who had the lowest time?",
            "could not tell",
            "Which rider had the most points?",
            "| Ana |",
        ),
        ("staff", staff, "What is the first name listed?", "\"first\"", "Which name is the earliest?", "| Bo |"),
        (
            "ida-voss",
            prizes,
            "How many prizes did Ida Voss get?",
            "both Work and",
            "How many prizes have the work Ida Voss?",
            ": 2,",
        ),
        ("库存", stock, "最近一次入库在2025年2月的有哪些？", "最近", "2025年2月入库的有哪些？", "螺丝"),
        (
            "markets",
            markets,
            "What are the total sales?",
            "\"excluding World\"",
            "total sales excluding World",
            ": 150,",
        ),
    ] {
        let kb = holding(&[(&format!("{name}.csv"), table)]);
        let reply = ask(&kb, "search_knowledge", doubtful);
        assert_eq!(reply.status, "not_found", "{doubtful}");
        reply.says(&[reason]);
        ask(&kb, "query_table", plain).says(&[figure]);
    }
}

#[test]
fn a_noun_or_a_verb_is_not_taken_for_what_it_only_resembles() {
    let kb = holding(&[
        ("schools-in-kent.csv", "Name,Town,School buses\nElm Park,Deal,4\nOak Hill,Deal,7\nAsh,Rye,2\n"),
        ("costs.csv", "Team,Kind,Amount\nSales,Travel,5\nSales,Travel,7\nLegal,Meals,1\n"),
        ("库存.csv", "品名,仓库,数量\n螺丝,北仓,5\n螺母,北仓,7\n垫片,南仓,1\n"),
    ]);
    ask(&kb, "query_table", "What is the number of schools in Deal?").says(&["Town is Deal: 2,"]);
    ask(&kb, "query_table", "What did Sales spend on travel?").says(&[": 12,"]);
    ask(&kb, "query_table", "北仓的总数量是多少？").says(&["12"]);
    ask(&kb, "search_knowledge", "Which schools have a name containing Ash?");
    ask(&kb, "search_knowledge", "Which team's rows have the lowest amount overall?");
    let stores = holding(&[("库存.csv", "品名,仓库,数量\n螺丝,广州仓,5\n螺母,广州仓,7\n垫片,上海仓,1\n")]);
    ask(&stores, "search_knowledge", "杭州仓的总数量是多少？");
}

#[test]
fn a_word_that_is_accounted_for_only_loosely_gets_no_figure() {
    let team = "Name,Sport\nAna,Athletics\nBo,Judo\nCy,Judo\nDi,Athletics\nEd,Judo\n";
    let ski = "Season,Slalom,Rating\n2001,14,2\n2002,3,5\n2003,31,1\n";
    let fixtures =
        "Week,Date,Ground,Gate\n1,2026-03-07,Elm Road,900\n2,2026-03-14,Oak Park,1200\n3,2026-04-04,Elm Road,700\n";
    let notes = "Book ID,Text\n1,Fine\n1,Dull\n7,Long\n";
    let vans =
        "Van,Depot,Seats,Year,Drivers,Load\nV1,7,2,2019,Ana,900\nV2,7,3,2020,\"Ana, Bo\",700\nV3,4,3,2020,Bo,800\n";
    let kb = holding(&[
        ("vans.csv", vans),
        ("team.csv", team),
        ("ski.csv", ski),
        ("fixtures.csv", fixtures),
        ("notes.csv", notes),
    ]);
    let reply = |file: &str, question: &str| kb.json(&["ask", "--path", &format!("{file}.csv"), question]);
    for (file, question) in [
        ("team", "Which sport had the most athletes?"),
        ("team", "Which sport has the most rows in judo?"),
        ("ski", "Which was the best season in slalom?"),
        ("ski", "Which was the top season in slalom?"),
        ("ski", "How many years between 2001 and 2003?"),
        ("fixtures", "How many people were at Elm Road?"),
        ("fixtures", "How many days between 7 March and 14 March?"),
        ("fixtures", "how many days between the two dates?"),
        ("fixtures", "What was the gate in the first 2 weeks?"),
        ("fixtures", "total gate by level"),
        ("fixtures", "Which ground did they play at the most?"),
        ("notes", "List the book ids with at least two notes."),
        ("vans", "Which depot has the fewest vans?"),
        ("vans", "What is the depot with the fewest vans?"),
        ("vans", "What is the maximum load for each number of seats?"),
        ("vans", "How many different drivers are there?"),
        ("vans", "How many years between 2019 and 2020?"),
    ] {
        let reply = reply(file, question);
        assert_eq!(reply["status"], "not_found", "{question}: {}", reply["answer"]);
        assert_eq!(reply["tool_calls"][0]["name"], "search_knowledge", "{question}");
    }
    for (file, question, figure) in [
        ("team", "Which sport has the most rows?", "| Judo | 3 |"),
        ("ski", "Which season had the best rating?", "| 2002 |"),
        ("ski", "top 2 seasons by slalom", "| 2003 |"),
        ("fixtures", "How many days were at Elm Road?", ": 2,"),
        ("vans", "What is the average load of vans with 3 seats in 2020?", ": 750"),
    ] {
        let reply = reply(file, question);
        assert!(reply["answer"].as_str().unwrap().contains(figure), "{question}: {}", reply["answer"]);
    }
}

#[test]
fn a_value_is_found_in_a_list_and_in_columns_that_agree() {
    let films = "Title,Local title,Director,Minutes\nRain,Regen,Ida Voss,90\nOslo,Oslo,Ida Voss & Bo Lind,80\nSun,Sol,Bo Lind,70\n";
    let kb = holding(&[("films.csv", films), ("box.csv", "Studio,Takings\nElm,$1.4 billion\nOak,$900 million\n")]);
    ask(&kb, "query_table", "How many films have the director Ida Voss?").says(&[": 2,"]);
    ask(&kb, "query_table", "How many minutes is Oslo?").says(&[": 80,"]);
    ask(&kb, "query_table", "What are the takings of Elm?").says(&["| Elm | $1.4 billion |"]);
}

#[test]
fn a_footer_or_a_heading_is_not_counted_as_a_record() {
    let candidates = "Party,Candidate,Votes\nRed,Ana,210\nBlue,Bo,150\nGreen,Cy,68\nGold,Di,5\n";
    for (others, label) in [
        ("Majority,Majority,60\nTurnout,Turnout,440\n", "Majority"),
        ("Majority,,60\nTurnout,,440\n", "Majority"),
        ("Withdrawn,Withdrawn,Withdrawn\nGrey,Ed,0\n", "Withdrawn"),
    ] {
        let kb = holding(&[("poll.csv", &format!("{candidates}{others}"))]);
        ask(&kb, "search_knowledge", "How many rows are in poll.csv?").says(&[&format!("\"excluding {label}\"")]);
        ask(&kb, "query_table", "How many votes did Red and Blue get?").says(&[": 360,"]);
        if label == "Majority" {
            ask(&kb, "query_table", "total votes excluding Majority and Turnout").says(&[": 433,"]);
        }
    }
}

#[test]
fn a_sheet_that_is_attached_to_a_message_is_a_sheet() {
    let head = "From: ana@example.com\nSubject: Takings\nContent-Type: text/csv; name=\"takings.csv\"\n";
    let kb = holding(&[("post.eml", &format!("{head}\nShop,Amount\nHull,10\nYork,20\nHull,5\n"))]);
    ask(&kb, "query_table", "How many different shops are there?").says(&["Shop: 2,"]);
}

#[test]
fn a_column_is_found_by_what_a_word_means() {
    let kb = Kb::new();
    kb.write("d/loans.csv", "Loan,Customer,Country,Amount\nL1,Ana,Peru,5\nL2,Ana,Peru,7\nL3,Bo,Chad,9\n");
    kb.write("d/tickets.csv", "Ticket,Opened\nT1,2025-01-14\nT2,2025-03-20\n");
    kb.ok(&["ingest", "d"]);
    ask(&kb, "search_knowledge", "How many tickets were reopened in 2025?");
    ask(&kb, "query_table", "total amount by client").says(&["Sum of Amount by Customer", "| Ana | 12 |"]);
    ask(&kb, "search_knowledge", "total amount by branch").says(&["\"branch\""]);
}

#[test]
fn a_question_about_a_report_is_not_answered_by_counting_its_tables() {
    let rows = |row: fn(usize) -> String| (1..=14).map(row).collect::<String>();
    let report = format!(
        "# Norvik annual report\n\nNorvik has 5,200 employees.\n\n## Officers\n\n| Employee | Age |\n|-|-|\n{}\n\
         ## Results\n\n| | 2025 | 2024 |\n|-|-|-|\n{}",
        rows(|at| format!("| Officer {at} | {} |\n", 40 + at)),
        rows(|at| format!("| Revenue of unit {at} | {at}00 | {at}50 |\n")),
    );
    let kb = holding(&[("norvik.md", &report)]);
    for question in ["How many employees does Norvik have?", "What was the total revenue in 2025?"] {
        ask(&kb, "search_knowledge", question);
    }
    ask(&kb, "query_table", "What is the average age of the officers?").says(&["47.50", "d/norvik.md (Officers)"]);
}

#[test]
fn a_long_table_in_a_text_does_not_take_over_questions_that_share_its_words() {
    for (header, cell) in [("Page", "faq"), ("Minutes", "5")] {
        let others: String = (1..=12).map(|at| format!("| Topic {at} | {cell} |\n")).collect();
        let table = format!("| Subject | {header} |\n|-|-|\n| Printers | {cell} |\n{others}");
        let kb = holding(&[("guide.md", &format!("# Guide\n\nTo add printers, open the settings.\n\n{table}"))]);
        ask(&kb, "search_knowledge", "How do I add printers?");
        ask(&kb, "query_table", &format!("What is the {header} of printers?")).says(&[cell]);
        if header == "Page" {
            ask(&kb, "search_knowledge", "What do I use printers for?");
        }
    }
}

#[test]
fn one_table_gives_one_total_in_every_format() {
    let records = r#"{"stalls": [{"Stall": "Fish", "Rent": 1204.5}, {"Stall": "Veg", "Rent": 12.5}]}"#;
    for (name, table) in [
        ("a.csv", "Market rents\n\nStall;Rent\nFish;1.204,50 €\nVeg;12,5 €\nTotal;1.217,00 €\n"),
        ("a.md", "# Market\n\nStall | Rent\n--|--:\n**Fish** | 1,204.50\nVeg | 12.5\n"),
        ("a.html", "<table><tr><th>Stall<th>Rent<tr><td>Fish<td>1 204.50<tr><td>Veg<td>12.50</table>"),
        ("a.json", records),
    ] {
        let result = ask(&holding(&[(name, table)]), "query_table", "What is the total rent?").result;
        assert_eq!(result["value"].as_str().unwrap().parse::<f64>().unwrap(), 1217.0, "{name}");
    }
}

#[test]
fn a_date_that_may_have_its_day_or_its_month_first_is_asked_about() {
    let kb = holding(&[("dues.csv", "Date,Member,Amount\n01/02/2026,Ana,10\n03/02/2026,Bo,20\n02/03/2026,Cy,40\n")]);
    let say = |words| kb.json(&["ask", "--session", "s", words]);
    let asked = say("total amount in February");
    assert!(asked["status"] == "not_found" && asked["answer"].as_str().unwrap().contains("\"day first\""), "{asked}");
    assert_eq!(say("day first")["tool_calls"][0]["result"]["value"], "30");
    assert_eq!(say("list them")["tool_calls"][0]["result"]["rows"][1][1], "Bo");
}

#[test]
fn a_short_table_of_rules_is_quoted_and_not_summed() {
    let rules = "# Leave\n\n| Years of service | Days of leave |\n|-|-|\n| 1 | 20 |\n| 5 | 25 |\n| 10 | 30 |\n";
    let kb = holding(&[
        ("leave.md", rules),
        ("rooms.md", "# Rooms\n\nFor example:\n\n| Room | Floor |\n|-|-|\n| Oak | Top |\n| Elm | Low |\n"),
    ]);
    ask(&kb, "search_knowledge", "How many days of leave do I get?");
    ask(&kb, "search_knowledge", "How many rooms do we have?");
}

#[test]
fn a_client_sees_the_columns_and_its_values_stay_values() {
    let Served { api, process: _process, kb: _kb, .. } = Served::start(holding(&[("repairs.csv", REPAIRS)]));
    let result = |name, arguments| api.call_tool(name, arguments).ok()["result"].clone();
    let table = &result("describe_tables", json!({}))["structuredContent"]["tables"][0];
    assert_eq!((&table["table"], &table["rows"]), (&json!("d/repairs.csv"), &json!(6)));
    assert_eq!(["date", "number"].map(|kind| json!(kind)), [1, 5].map(|at| table["columns"][at]["type"].clone()));
    let count = |value| {
        let filters = json!([{"column": "mechanic", "op": "contains", "values": [value]}]);
        result("query_table", json!({"table": "repairs.csv", "filters": filters, "compute": "count"}))["structuredContent"]["value"].clone()
    };
    assert_eq!([count("ruiz"), count("' OR 1=1 --"), count("%")], ["3", "0", "0"]);
    let refused = result("query_table", json!({"table": "repairs.csv", "compute": "sum", "column": "Tips"}));
    assert!(refused["content"][0]["text"].as_str().unwrap().contains("the columns are Job, Opened"), "{refused}");
}

#[test]
fn a_chat_model_may_state_the_figure_that_it_queried_and_no_other() {
    let kb = holding(&[("repairs.csv", REPAIRS)]);
    let reply = |words: &str| {
        let query = call("query_table", json!({"table": "repairs.csv", "compute": "sum", "column": "Labour Cost"}));
        Scripted::saying(Format::Ollama, [query, text(words)]).ask(&kb, "What is the total labour cost?")
    };
    let stated = reply("Labour came to $390. [1]");
    assert!(
        stated["answer"].as_str().unwrap().starts_with("Labour came to $390. [1]\n\nSum of Labour Cost"),
        "{stated}"
    );
    let corrected = reply("Labour came to $410. [1]");
    assert!(
        corrected["planner"] == "builtin" && corrected["answer"].as_str().unwrap().contains("$390.00"),
        "{corrected}"
    );
}
