//! `kb token`

use serde::Serialize;

use super::shell::{Outcome, Shell};
use super::terminal;
use crate::config::check_collection_name;
use crate::config::layers::Origin;
use crate::context::LOCAL_OWNER;
use crate::error::{Error, Result};
use crate::server::CREDENTIALS_LIFETIME;
use crate::store::Store;
use crate::store::tokens::{self, Rights, Token};

#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  kb token add ana --write                 may also upload and delete, in every collection
  kb token add bot --collections hr,wiki   reads two collections
  kb token add clerk --groups board --expires 90d
  kb token revoke bot")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Create a token, and print it once
    Add {
        /// A name for the person or program that will use the token
        name: String,
        /// Let the token upload and delete documents
        #[arg(long)]
        write: bool,
        /// Limit the token to these collections [default: all]
        #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
        collections: Vec<String>,
        /// Give the token the rights and the restricted documents of these groups
        #[arg(long, value_name = "GROUP,...", value_delimiter = ',')]
        groups: Vec<String>,
        /// How long the token lasts, such as 12h or 90d [default: no expiry]
        #[arg(long, value_name = "TIME")]
        expires: Option<String>,
    },
    /// List the tokens, without their secrets
    List,
    /// Revoke a token; running servers stop accepting it at once
    Revoke {
        /// The token's name
        name: String,
        /// The name or id of the signed-in user who created the token
        #[arg(long)]
        user: Option<String>,
    },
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
        Action::Add { name, write, collections, groups, expires } => {
            let rights = if write { Rights::Write } else { Rights::Read };
            let lifetime = expires.as_deref().map(tokens::lifetime).transpose()?;
            let mut issued = Token::generate(name, rights, &groups, lifetime, shell.clock.timestamp())?;
            issued.details.collections = reach(collections, shell)?;
            store.add_token(LOCAL_OWNER, &issued.details)?;
            wait_for_servers();
            terminal::print_stderr(format!("Added {}. Copy it now: it is not shown again.", describe(&issued.details)));
            shell.report(&issued, |issued| issued.token.clone())?;
        }
        Action::List => shell.report(&Listed { tokens: store.tokens()? }, |Listed { tokens }| {
            if tokens.is_empty() {
                return "No tokens; `kb token add NAME` makes one.".to_owned();
            }
            tokens.iter().map(|token| format!("{}  {}\n", token.created_at, describe(token))).collect()
        })?,
        Action::Revoke { name, user } => {
            let owner = user.map(|user| owner_of(&store, &name, &user)).transpose()?;
            store.revoke_token(LOCAL_OWNER, &name, owner.as_deref())?;
            wait_for_servers();
            shell.report(&Revoked { revoked: name }, |Revoked { revoked }| format!("Revoked {revoked}."))?;
        }
    }
    Ok(Outcome::Success)
}

fn owner_of(store: &Store, name: &str, user: &str) -> Result<String> {
    let mut tokens = store.tokens()?;
    tokens.retain(|token| token.name == name && (token.user.as_deref() == Some(user) || token.owner == user));
    match &tokens[..] {
        [only] => Ok(only.owner.clone()),
        [] => Err(Error::not_found(format!("{user:?} has no token named {name:?}; see `kb token list`"))),
        _ => Err(Error::invalid(format!("several users are called {user:?}; give an id from `kb user list`"))),
    }
}

fn reach(collections: Vec<String>, shell: &Shell) -> Result<Option<Vec<String>>> {
    let mut names: Vec<_> = collections.iter().map(|name| name.trim().to_owned()).collect();
    // A user who types --collection for --collections also means a limit, and must not get a token for everything.
    if shell.layers.origin("collection") == Origin::Flag && !names.contains(&shell.settings.collection) {
        names.push(shell.settings.collection.clone());
    }
    names.iter().try_for_each(|name| check_collection_name(name))?;
    Ok((!names.is_empty()).then_some(names))
}

/// Once this returns, no running server still trusts its older copy of the tokens.
fn wait_for_servers() {
    std::thread::sleep(CREDENTIALS_LIFETIME);
}

fn describe(token: &Token) -> String {
    let reach = token.collections.as_ref().map_or_else(|| "every collection".to_owned(), |names| names.join(", "));
    let facts = [
        Some(format!("{}: {reach}", token.rights.name())),
        (!token.groups.is_empty()).then(|| format!("groups: {}", token.groups.join(", "))),
        token.expires_at.map(|at| format!("until {at}")),
        token.user.as_ref().map(|user| format!("made by {user}")),
    ];
    format!("{} ({})", token.name, facts.into_iter().flatten().collect::<Vec<_>>().join("; "))
}
