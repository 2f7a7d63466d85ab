//! `kb grid`

use std::path::{Path, PathBuf};

use super::shell::{self, Outcome, Shell, count};
use super::{progress, terminal};
use crate::document::filter::Filter;
use crate::error::{Error, Result};
use crate::grid::{Column, Definition, Grid, State};
use crate::spreadsheet::Format;
use crate::text::language::Language;
use crate::tools::markdown;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb grid \"How much is the rent?\" \"When does it end?\" --path leases/
  kb grid \"number: How much is the rent?\" \"yes/no: Are pets allowed?\" --csv leases.csv
  kb grid --questions questions.txt --xlsx leases.xlsx")]
pub struct Args {
    /// Each question in quotes, with an optional type such as number: or yes/no:
    #[arg(required_unless_present = "questions")]
    question: Vec<String>,
    /// Also ask the questions in this file, one on each line; - reads stdin
    #[arg(long, value_name = "FILE")]
    questions: Option<PathBuf>,
    /// Ingest this file or folder first, and answer from it
    #[arg(long, value_name = "PATH")]
    docs: Option<PathBuf>,
    /// Save the grid with its citations as CSV
    #[arg(long, value_name = "FILE")]
    csv: Option<PathBuf>,
    /// Save the grid with its citations as XLSX
    #[arg(long, value_name = "FILE")]
    xlsx: Option<PathBuf>,
    /// Recompute every cell, even if its question and its document are unchanged
    #[arg(long)]
    again: bool,
    #[command(flatten)]
    filter: Filter,
}

pub fn run(Args { question, questions, docs, csv, xlsx, again, filter }: Args, shell: &Shell) -> Result<Outcome> {
    let mut columns = question.iter().map(|line| line.parse()).collect::<Result<Vec<_>>>()?;
    columns.extend(questions.as_deref().map(read).transpose()?.unwrap_or_default());
    let definition = Definition::new(columns, filter)?;
    let files: Vec<_> =
        [(csv, Format::Csv), (xlsx, Format::Xlsx)].into_iter().filter_map(|(it, format)| Some((it?, format))).collect();
    // Check now that the files can be written, so that an hour's work does not end in that error.
    for (path, _) in &files {
        tempfile::tempfile_in(folder_of(path)).map_err(|error| Error::io("write", path, error))?;
    }
    let app = shell.app()?;
    let (context, grids) = (shell.open_for_docs(docs.as_ref())?.context, &app.grids);
    let saved = grids.save(&context, None, definition)?;
    let tasks = grids.start(&context, &saved, again)?;
    let Grid { total, table, .. } = grids.show(&context, &saved)?;
    let (documents, questions) = (count(table.rows.len(), "document"), count(table.questions.len(), "question"));
    terminal::print_stderr(format!(
        "{documents} and {questions} make {}, with {} to work.",
        count(total, "cell"),
        tasks.len()
    ));

    let working = crate::context::Context { cancellation: context.cancellation.child_token(), ..context.clone() };
    shell::cancel_on_ctrl_c(working.cancellation.clone())?;
    let bar = progress::bar("Asking {wide_bar} {pos}/{len} cells, {eta} left", tasks.len() as u64);
    let worked = tasks.into_iter().try_for_each(|task| grids.work(&working, &saved, task).inspect(|()| bar.inc(1)));
    drop(bar);
    let grid = grids.show(&context, &saved)?;
    for (path, format) in files {
        std::fs::write(&path, grid.table.sheet().save(format)?).map_err(|error| Error::io("write", &path, error))?;
    }
    shell.report(&grid, text)?;
    if grid.state != State::Done {
        terminal::print_stderr(format!("kb: {} of {total} cells are done; run this again to go on", grid.done));
    }
    worked.or_else(|error| if error.is_interruption() { Ok(()) } else { Err(error) })?;
    Ok(Outcome::success_if(grid.state == State::Done))
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| *folder != "").unwrap_or(Path::new("."))
}

/// Reads one question from each line. Blank lines and lines that start with `#` are skipped.
fn read(path: &Path) -> Result<Vec<Column>> {
    let text = terminal::read_file_or_stdin(path)?.replace("\r\n", "\n");
    let lines = (1..)
        .zip(text.split(['\n', '\r']))
        .filter(|(_, line)| !line.trim().is_empty() && !line.trim_start().starts_with('#'));
    let placed = |number, error: Error| Error::new(error.kind, format!("{}, line {number}: {error}", path.display()));
    lines.map(|(number, line)| line.parse().map_err(|error| placed(number, error))).collect()
}

fn text(Grid { table, .. }: &Grid) -> String {
    let (lines, cited) = table.text(Language::of(&table.questions.join(" ")), |at| format!("[{}]", at + 1));
    let sources: String = cited.iter().zip(1..).map(|(it, number)| format!("\n[{number}] {}", it.source())).collect();
    format!("{}\n{sources}", markdown::table(&lines[0], &lines[1..]))
}
