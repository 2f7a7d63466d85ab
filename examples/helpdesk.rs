//! Reads a folder and answers a question about it:
//! `cargo run --example helpdesk --release -- corpus "How many days of leave carry over?"`

use kb::{Effect, KnowledgeBase, ParameterType, Tool};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    // kb starts this program again to read PDFs and the like, so this call comes first.
    kb::init();
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [folder, question] = &arguments[..] else { return Err("give a folder and a question".into()) };

    let kb = KnowledgeBase::open("helpdesk-data")?;
    let report = kb.ingest(folder)?;
    println!("{} added, {} failed", report.added(), report.failed().len());

    // A chat model can call this tool, if the settings name one.
    let ticket_status = Tool::new("ticket_status", "Tells whether a support ticket is open.", Effect::Reads, |call| {
        let is_open = std::fs::exists(format!("open-tickets/{}", call.integer("number").unwrap_or_default()))?;
        Ok(if is_open { "The ticket is open." } else { "The ticket is closed." }.to_owned())
    });
    kb.add_tool(ticket_status.required("number", ParameterType::Integer, "The ticket's number"))?;

    for passage in kb.search(question)? {
        println!("Found: {}", passage.source());
    }
    let answer = kb.ask(question)?;
    println!("{:?}: {}", answer.status(), answer.text());
    for (number, passage) in (1..).zip(answer.citations()) {
        println!("[{number}] {}", passage.source());
    }
    Ok(())
}
