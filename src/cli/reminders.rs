//! `kb reminders`

use serde::Serialize;

use super::shell::{Outcome, Shell};
use crate::errands::Reminder;
use crate::error::{Error, Result};

#[derive(Debug, clap::Args)]
#[command(
    after_help = "Examples:\n  kb ask \"remind me to call Ana on Friday at 3pm\"\n  kb reminders\n  kb reminders cancel 3"
)]
pub struct Args {
    #[command(subcommand)]
    action: Option<Action>,
}

#[derive(Debug, clap::Subcommand)]
enum Action {
    /// Cancel a pending reminder
    Cancel {
        /// The reminder's number, as `kb reminders` shows it
        id: i64,
    },
}

#[derive(Serialize)]
struct Listing {
    reminders: Vec<Reminder>,
}

#[derive(Serialize)]
struct Cancellation {
    cancelled: Reminder,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let reminders = shell.app()?.reminders;
    let owner = shell.context().owner;
    match args.action {
        None => shell.report(&Listing { reminders: reminders.pending(&owner)? }, list)?,
        Some(Action::Cancel { id }) => {
            let missing =
                || Error::not_found(format!("no pending reminder has the number {id}; `kb reminders` lists them"));
            let cancelled = reminders.cancel(&owner, id)?.ok_or_else(missing)?;
            shell.report(&Cancellation { cancelled }, |done| {
                format!("Cancelled {}", line(&done.cancelled).trim_start())
            })?;
        }
    }
    Ok(Outcome::Success)
}

fn list(listing: &Listing) -> String {
    if listing.reminders.is_empty() {
        return "No reminders are pending.".to_owned();
    }
    listing.reminders.iter().map(line).collect::<Vec<_>>().join("\n")
}

fn line(reminder: &Reminder) -> String {
    let overdue = if reminder.late { "  (overdue)" } else { "" };
    format!("{:>3}  {}  {}{overdue}", reminder.id, reminder.at.strftime("%a %Y-%m-%d %H:%M %Z"), reminder.text)
}
