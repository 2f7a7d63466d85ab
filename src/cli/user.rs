//! `kb user`

use serde::Serialize;

use super::shell::{Outcome, Shell, count};
use crate::error::Result;
use crate::server::CREDENTIALS_LIFETIME;
use crate::store::users::User;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb user list
  kb user erase ana     also after `kb token revoke ana`
  kb user erase local   what was said in the terminal")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// List the users, with what kb keeps for each
    List,
    /// Permanently erase a user's conversations, runs, ratings, reminders and preferences, and revoke their sessions
    /// and personal tokens
    Erase {
        /// An id from `kb user list`, or a name, which erases every user and token that has had it
        name: String,
    },
}

#[derive(Serialize)]
struct Listed {
    users: Vec<User>,
}

#[derive(Serialize)]
struct Erased {
    erased: Vec<User>,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let store = shell.app()?.store;
    match args.action {
        Action::List => shell.report(&Listed { users: store.users()? }, |Listed { users }| match users.as_slice() {
            [] => "No users: there is no token, and nothing has been asked yet.".to_owned(),
            users => users.iter().map(|user| format!("{}\n", describe(user))).collect(),
        })?,
        Action::Erase { name } => {
            let erased = store.erase_users(&name)?;
            // Until this time has passed, a running server may still accept their sessions.
            std::thread::sleep(CREDENTIALS_LIFETIME);
            shell.report(&Erased { erased }, |Erased { erased }| {
                erased.iter().map(|user| format!("Erased {}\n", describe(user))).collect()
            })?;
        }
    }
    Ok(Outcome::Success)
}

fn describe(User { name, id, revoked, groups, conversations, runs, ratings, reminders, preferences }: &User) -> String {
    let notes: Vec<_> =
        [(id != name, id.as_str()), (*revoked, "revoked")].iter().filter(|it| it.0).map(|it| it.1).collect();
    let notes = if notes.is_empty() { String::new() } else { format!(" ({})", notes.join(", ")) };
    let kept = [
        (conversations, "conversation"),
        (runs, "run"),
        (ratings, "rating"),
        (reminders, "reminder"),
        (preferences, "preference"),
    ];
    let groups = if groups.is_empty() { String::new() } else { format!(", in {}", groups.join(", ")) };
    format!("{name}{notes}{groups}: {}", kept.map(|(number, noun)| count(*number as usize, noun)).join(", "))
}
