//! `kb ask --batch`: a line of JSON for each line of questions.

use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use crate::agent::{Answer, Status};
use crate::cli::shell::{self, Outcome};
use crate::cli::terminal;
use crate::context::Context;
use crate::error::Result;

#[derive(Serialize, Deserialize)]
pub struct Line {
    /// The line number, from 1, in the file that first held the question.
    line: usize,
    question: String,
    #[serde(default)]
    error: Option<String>,
}

#[derive(Serialize)]
struct Answered {
    #[serde(flatten)]
    line: Line,
    #[serde(flatten)]
    reply: Reply,
    ms: u128,
}

/// A line that got no answer still has the fields that a reader looks for first.
#[derive(Serialize)]
#[serde(untagged)]
enum Reply {
    Given(Box<Answer>),
    Missing { answer: (), status: Status },
}

/// The questions in a file, or with `only_failed` those that failed in an earlier batch's output.
pub fn read(path: &Path, only_failed: bool) -> Result<Vec<Line>> {
    let text = terminal::read_file_or_stdin(path)?;
    if only_failed {
        let lines: Vec<Line> = crate::eval::lines::parse(&text, &path.display().to_string())?;
        return Ok(lines.into_iter().filter(|line| line.error.is_some()).collect());
    }
    Ok((1..)
        .zip(text.lines())
        .map(|(line, question)| Line { line, question: question.to_owned(), error: None })
        .collect())
}

pub fn run(lines: Vec<Line>, context: &Context, ask: impl Fn(&str) -> Result<Answer>) -> Result<Outcome> {
    let (total, mut failed) = (lines.len(), 0);
    for line in lines {
        context.check()?;
        let started = Instant::now();
        let (reply, error) = match ask(&line.question) {
            Ok(answer) => {
                let error = (answer.status == Status::Failed).then(|| answer.answer.clone());
                (Reply::Given(answer.into()), error)
            }
            Err(error) => (Reply::Missing { answer: (), status: Status::Failed }, Some(error.to_string())),
        };
        failed += usize::from(error.is_some());
        shell::print_json(&Answered { line: Line { error, ..line }, reply, ms: started.elapsed().as_millis() })?;
    }
    if failed > 0 {
        terminal::print_stderr(format!(
            "kb: {failed} of {total} lines failed; to run them again, give this output to `kb ask --failed --batch`"
        ));
    }
    Ok(Outcome::success_if(failed == 0))
}
