//! Somebody's program on the library. `mod.rs` builds it as a crate of its own, and `SCENARIO` says what it does.

use std::fs::OpenOptions;
use std::io::Write;
use std::process::ExitCode;

use kb::ParameterType::{Boolean, Integer, Number, Text};
use kb::{Arguments, Effect, KnowledgeBase, Options, Query, Question, Sources, Tool, ToolResult};

fn main() -> kb::Result<ExitCode> {
    let scenario = std::env::var("SCENARIO").unwrap();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    match scenario.as_str() {
        "command" => return Ok(kb::run_command(tools())),
        "no init" => {}
        // As a test harness does, which refuses the helper's flag before any test calls `init`.
        "late init" if !arguments.is_empty() => return Ok(ExitCode::FAILURE),
        "named helper" => kb::init_with_helper(&arguments[0]),
        _ => {
            print!("Starting. ");
            std::io::stdout().flush().unwrap();
            kb::init();
        }
    }
    note("main");
    let kb = KnowledgeBase::open_with(Options::new().setting("collection", "own"))?;
    match scenario.as_str() {
        "ask" => {
            tools().into_iter().try_for_each(|tool| kb.add_tool(tool))?;
            for question in &arguments {
                println!("\n{}", kb.ask(Question::new(question).session("talk"))?.to_json());
            }
        }
        "mistakes" => make_mistakes(&kb),
        _ => read_and_search(kb)?,
    }
    Ok(ExitCode::SUCCESS)
}

fn read_and_search(kb: KnowledgeBase) -> kb::Result<()> {
    let report = kb.ingest(Sources::new().path("docs").exclude("*.log"))?;
    println!("\nadded {}, failed {:?}", report.added(), report.failed());
    kb.search("boiler")?;
    // A folder can be opened again once it is closed.
    drop(kb);
    let kb = KnowledgeBase::open_with(Options::new())?.collection("own")?;
    println!("unchanged {}", kb.ingest(Sources::new())?.unchanged());
    for passage in kb.search(Query::new("boiler").path("*.pdf").limit(1))? {
        println!("found in {} on {:?}: {}", passage.path(), passage.page(), passage.text());
    }
    Ok(())
}

fn make_mistakes(kb: &KnowledgeBase) {
    let named = |name| Tool::new(name, "Does nothing.", Effect::Reads, |_| Ok(String::new()));
    kb.add_tool(named("mine")).unwrap();
    for outcome in [
        KnowledgeBase::open_with(Options::new().setting("llm.modle", "x")).map(drop),
        KnowledgeBase::open_with(Options::new().setting("ingest.memory_mb", "lots")).map(drop),
        kb.collection("../up").map(drop),
        kb.ingest("nowhere").map(drop),
        kb.search("boiler").map(drop),
        kb.ask(" ").map(drop),
        kb.add_tool(named("mine")),
        kb.add_tool(named("search_knowledge")),
        kb.add_tool(named("two words")),
        kb.add_tool(named("other").required("collection", Text, "")),
        kb.add_tool(named("other").required("a", Text, "").optional("a", Text, "")),
    ] {
        let error = outcome.unwrap_err();
        print!("\n{:?}: {error}", error.kind());
    }
}

fn tools() -> Vec<Tool> {
    let noting = |name: &'static str, effect| {
        let run = move |call: &Arguments| -> ToolResult {
            note(&format!("{name} {}", call.text("part").unwrap()));
            Ok("Done.".to_owned())
        };
        Tool::new(name, "Acts on a part.", effect, run).required("part", Text, "Its name")
    };
    let stock_level = Tool::new("stock_level", "How many of a part are in stock.", Effect::Reads, |call| {
        let optional = (call.integer("shelf"), call.number("length"), call.boolean("used"));
        match call.text("part").unwrap() {
            "lost" => Err("the stock list\nis closed".into()),
            "cursed" => panic!("a bug in the tool"),
            "any" => Ok(format!("{optional:?}")),
            part => Ok(format!("There are 41 of the {part} in stock.")),
        }
    });
    let stock_level = stock_level.required("part", Text, "Its name").optional("shelf", Integer, "");
    vec![
        stock_level.optional("length", Number, "").optional("used", Boolean, ""),
        noting("order_part", Effect::Writes),
        noting("ask_supplier", Effect::CallsOut),
    ]
}

fn note(line: &str) {
    writeln!(OpenOptions::new().create(true).append(true).open("ran.txt").unwrap(), "{line}").unwrap();
}
