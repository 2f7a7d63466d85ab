//! What a provider says of a user.

use jiff::Timestamp;
use serde::Deserialize;
use serde_json::{Map, Value};

use crate::store::accounts::Account;

/// The first of these that a provider gives is the name that kb shows.
const NAMES: [&str; 4] = ["preferred_username", "email", "name", "sub"];

/// The claims of a token. They are untyped, because providers differ and a setting names the claim for groups.
#[derive(Deserialize)]
pub struct Claims(Map<String, Value>);

impl Claims {
    pub fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name)?.as_str().filter(|text| !text.is_empty())
    }

    pub fn issued_at(&self) -> Option<Timestamp> {
        Timestamp::from_second(self.0.get("iat")?.as_i64()?).ok()
    }

    /// An ID token also has kb's client as its audience. But it only proves a past sign-in, and is often logged or
    /// passed on, so it must not serve as an access token.
    pub fn is_id_token(&self) -> bool {
        let has = |name: &str| self.0.contains_key(name);
        (has("nonce") || has("at_hash") || self.text("typ") == Some("ID")) && !has("scope") && !has("scp")
    }

    /// Many providers keep an ID token small, and give the rest only when asked.
    pub fn is_complete(&self, groups_claim: &str) -> bool {
        self.find(groups_claim).is_some() && NAMES[..3].iter().any(|name| self.text(name).is_some())
    }

    /// Adds the missing claims from `more`, if that is about the same user.
    pub fn fill_in(&mut self, more: Self) {
        if more.text("sub") == self.text("sub") {
            for (name, value) in more.0 {
                self.0.entry(name).or_insert(value);
            }
        }
    }

    pub fn account(&self, groups_claim: &str, now: Timestamp) -> Account {
        let groups = self.groups(groups_claim);
        Account {
            owner: Account::owner_for(self.text("iss").unwrap_or_default(), self.text("sub").unwrap_or_default()),
            name: NAMES.iter().find_map(|name| self.text(name)).unwrap_or_default().to_owned(),
            groups_fault: groups.clone().err(),
            groups: groups.unwrap_or_default(),
            signed_in_at: now,
        }
    }

    /// The whole name is tried first, because a claim that is named by a URL has dots in it.
    fn find(&self, claim: &str) -> Option<&Value> {
        let nested = || {
            let (first, rest) = claim.split_once('.')?;
            rest.split('.').try_fold(self.0.get(first)?, |outer, part| outer.get(part))
        };
        self.0.get(claim).or_else(nested).filter(|value| !value.is_null())
    }

    fn groups(&self, claim: &str) -> Result<Vec<String>, String> {
        let not_names = || format!("the provider's claim {claim:?} is not a list of names; check auth.groups_claim");
        let mut groups = match self.find(claim) {
            Some(Value::String(only)) => vec![only.clone()],
            Some(list) => Vec::<String>::deserialize(list).map_err(|_| not_names())?,
            None if self.find("hasgroups").or(self.find(&format!("_claim_names.{claim}"))).is_some() => {
                return Err("the user has more groups than the provider puts in a token; have it send only those that are assigned to kb".to_owned());
            }
            None => {
                let sent = self.0.keys().map(String::as_str).collect::<Vec<_>>().join(", ");
                return Err(format!(
                    "the provider sent no claim {claim:?}, only {sent}; have it add groups for kb, or change auth.groups_claim or auth.oidc_scopes"
                ));
            }
        };
        groups.retain(|group| !group.is_empty());
        groups.sort();
        groups.dedup();
        Ok(groups)
    }
}
