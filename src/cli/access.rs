//! `kb access`

use serde::Serialize;

use super::shell::{Outcome, Shell, count};
use super::terminal;
use crate::collection::RestrictionInfo;
use crate::error::Result;
use crate::store::audit::Entry;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb access restrict docs/board --to board,legal
  kb access list
  kb access list docs/board/minutes.md   the restrictions on one document
  kb access clear docs/board")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Let only some groups read a file, a folder or a site, including what is added to it later
    Restrict {
        /// A file, a folder or a site's URL
        path: String,
        /// The only groups that may read it
        #[arg(long, required = true, value_name = "GROUP,...", value_delimiter = ',')]
        to: Vec<String>,
    },
    /// List the collection's restrictions
    List {
        /// List only the restrictions that cover this document
        document: Option<String>,
    },
    /// Remove the restriction from a file, a folder or a site
    Clear {
        /// The path, as `kb access list` shows it
        path: String,
    },
    /// Show the log of sign-ins, changes of access, uploads and deletions
    Log {
        /// How many of the latest entries to show
        #[arg(long, value_name = "N", default_value_t = 100)]
        limit: usize,
    },
}

#[derive(Serialize)]
struct Listed {
    restrictions: Vec<RestrictionInfo>,
}

#[derive(Serialize)]
struct Cleared {
    cleared: String,
}

#[derive(Serialize)]
struct Log {
    entries: Vec<Entry>,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let (app, context) = (shell.app()?, shell.context());
    let lines = |Listed { restrictions }: &Listed| match restrictions.as_slice() {
        [] => "No restrictions; `kb access restrict PATH --to GROUP` adds one.".to_owned(),
        all => all.iter().map(line).collect(),
    };
    match args.action {
        Action::Restrict { path, to } => {
            let (added, known) = (app.ingester.restrict(&context, &path, &to)?, app.store.known_groups()?);
            let mut restrictions = app.collections.restrictions(&context, None)?;
            restrictions.retain(|restriction| restriction.path == added.path);
            shell.report(&Listed { restrictions }, lines)?;
            for group in added.groups.iter().filter(|group| !known.contains(group)) {
                terminal::print_stderr(format!("No user or token is known to be in the group {group:?} yet."));
            }
        }
        Action::List { document } => {
            let document = document.map(|named| app.collections.document(&context, &named)).transpose()?;
            shell
                .report(&Listed { restrictions: app.collections.restrictions(&context, document.as_ref())? }, lines)?;
        }
        Action::Clear { path } => {
            let cleared = app.ingester.clear_restriction(&context, &path)?;
            shell
                .report(&Cleared { cleared }, |Cleared { cleared }| format!("Cleared the restriction on {cleared}."))?;
        }
        Action::Log { limit } => shell.report(&Log { entries: app.store.audit_log(limit)? }, |Log { entries }| {
            let line = |Entry { at, user, event }: &Entry| format!("{at}  {user} {event}").replace('\n', " ") + "\n";
            if entries.is_empty() { "The log is empty.".to_owned() } else { entries.iter().rev().map(line).collect() }
        })?,
    }
    Ok(Outcome::Success)
}

fn line(RestrictionInfo { path, groups, user, moved_from, documents, .. }: &RestrictionInfo) -> String {
    let readers: Vec<_> = groups.iter().cloned().chain(user.iter().map(|user| format!("the user {user}"))).collect();
    let moved = moved_from.as_ref().map(|from| format!(", moved from {from}")).unwrap_or_default();
    format!("{path} is kept to {} ({}{moved})\n", readers.join(", "), count(*documents, "document"))
}
