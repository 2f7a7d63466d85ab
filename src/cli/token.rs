//! `kb token`

use serde::Serialize;

use super::shell::{Outcome, Shell};
use super::terminal;
use crate::config::check_collection_name;
use crate::config::layers::Origin;
use crate::error::{Error, Result};
use crate::server::TOKEN_LIFETIME;
use crate::store::Store;
use crate::store::tokens::{Rights, Token};

const MAX_NAME_CHARS: usize = 64;

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb token add ana --write                 may also upload and delete, in every collection
  kb token add bot --collections hr,wiki   reads two collections
  kb token revoke bot")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Make a token and print it, once
    Add {
        /// Who or what will hold it
        name: String,
        /// Let it upload and delete documents
        #[arg(long)]
        write: bool,
        /// The only collections that it reaches [default: all]
        #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
        collections: Vec<String>,
    },
    /// List the tokens, without their secrets
    List,
    /// End a token, on running servers too
    Revoke {
        /// The name that it was made with
        name: String,
    },
}

#[derive(Serialize)]
struct Added {
    token: String,
    #[serde(flatten)]
    details: Token,
}

#[derive(Serialize)]
struct Listed {
    tokens: Vec<Token>,
}

#[derive(Serialize)]
struct Revoked {
    revoked: String,
}

pub fn run(args: Args, shell: &Shell) -> Result<Outcome> {
    let store = Store::open(&shell.settings.data_dir)?;
    match args.action {
        Action::Add { name, write, collections } => {
            let rights = if write { Rights::Write } else { Rights::Read };
            let (details, token) =
                Token::generate(checked_name(name)?, rights, reach(collections, shell)?, shell.clock.timestamp());
            store.add_token(&details)?;
            wait_for_servers();
            terminal::remark(format!("Added {}. Copy it now: it is not shown again.", describe(&details)));
            shell.report(&Added { token, details }, |added| added.token.clone())?;
        }
        Action::List => shell.report(&Listed { tokens: store.tokens()? }, |Listed { tokens }| {
            if tokens.is_empty() {
                return "No tokens; `kb token add NAME` makes one.".to_owned();
            }
            tokens.iter().map(|token| format!("{}  {}\n", token.created_at, describe(token))).collect()
        })?,
        Action::Revoke { name } => {
            store.revoke_token(&name)?;
            wait_for_servers();
            shell.report(&Revoked { revoked: name }, |Revoked { revoked }| format!("Revoked {revoked}."))?;
        }
    }
    Ok(Outcome::Success)
}

fn checked_name(name: String) -> Result<String> {
    if name.trim().is_empty() || name.chars().count() > MAX_NAME_CHARS || name.contains(char::is_control) {
        return Err(Error::invalid(format!("a token's name is one line of 1 to {MAX_NAME_CHARS} characters")));
    }
    Ok(name)
}

fn reach(collections: Vec<String>, shell: &Shell) -> Result<Option<Vec<String>>> {
    let mut names: Vec<_> = collections.iter().map(|name| name.trim().to_owned()).collect();
    // Whoever types the singular means a limit too, and must not get a token for everything.
    if shell.layers.origin("collection") == Origin::Flag && !names.contains(&shell.settings.collection) {
        names.push(shell.settings.collection.clone());
    }
    names.iter().try_for_each(|name| check_collection_name(name))?;
    Ok((!names.is_empty()).then_some(names))
}

/// Once this returns, no running server still trusts its older copy of the tokens.
fn wait_for_servers() {
    std::thread::sleep(TOKEN_LIFETIME);
}

fn describe(token: &Token) -> String {
    let reach = token.collections.as_ref().map_or_else(|| "every collection".to_owned(), |names| names.join(", "));
    format!("{} ({}: {reach})", token.name, token.rights.name())
}
