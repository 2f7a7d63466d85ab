//! The address that a user typed.

use std::path::{Component, Path};

use serde::{Deserialize, Serialize};
use url::Url;

use super::repository::Repository;
use super::site::Scope;
use crate::error::{Error, Result};

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Place {
    Site { start: Url },
    Repository(Repository),
}

impl Place {
    /// Returns `None` for a local path. No error repeats the URL, which may hold a password.
    pub fn parse(typed: &str, branch: Option<&str>, folder: Option<&str>) -> Result<Option<Self>> {
        let Some(mut url) = Repository::address(typed).transpose()? else { return Ok(None) };
        let is_web = matches!(url.scheme(), "http" | "https");
        let is_site = is_web && !url.path().trim_end_matches('/').ends_with(".git") && !url.path().contains("/_git/");
        if url.password().is_some() || (is_site && !url.username().is_empty()) {
            return Err(Error::invalid(
                "the address holds a login, which would be stored; put a site's in sites.headers, and give git a credential helper",
            ));
        }
        url.set_fragment(None);
        if is_site {
            return match branch.or(folder) {
                Some(_) => {
                    Err(Error::invalid("--branch and --folder are for a repository, whose address ends in .git"))
                }
                None => Ok(Some(Self::Site { start: url })),
            };
        }
        if !is_web && !matches!(url.scheme(), "ssh" | "git" | "file") {
            return Err(Error::invalid(format!(
                "kb does not fetch {}:// addresses; copy the files with rclone",
                url.scheme()
            )));
        }
        let folder = folder.unwrap_or_default().trim_start_matches("./").trim_matches('/').to_owned();
        if !Path::new(&folder).components().all(|part| matches!(part, Component::Normal(_))) {
            return Err(Error::invalid("--folder must be a folder inside the repository, such as docs"));
        }
        let branch = branch.map(str::to_owned);
        if branch.as_ref().is_some_and(|it| it.is_empty() || it.starts_with(['-', '+']) || it.contains([':', '*', ' ']))
        {
            return Err(Error::invalid("--branch must be the name of a branch or a tag"));
        }
        // Bitbucket and Azure put the user's name in the address to copy. It may as well be a token, so it is not kept.
        let is_named = is_web && !url.username().is_empty() && url.set_username("").is_ok();
        let typed = if is_named { url.to_string() } else { typed.to_owned() };
        Ok(Some(Self::Repository(Repository { typed, url, branch, folder })))
    }

    pub fn url(&self) -> &str {
        match self {
            Self::Site { start } => start.as_str(),
            Self::Repository(repository) => &repository.typed,
        }
    }

    /// What its documents' paths begin with.
    pub fn label(&self) -> String {
        match self {
            Self::Site { start } => Scope::of(start).label(),
            Self::Repository(repository) => repository.label(),
        }
    }

    /// A key that is the same for every way of typing one site or repository.
    pub(super) fn identity(&self) -> String {
        match self {
            Self::Site { start } => start.as_str().trim_end_matches("index.html").trim_end_matches('/').to_owned(),
            Self::Repository(repository) => {
                format!("{:?}", (repository.name(), &repository.branch, &repository.folder))
            }
        }
    }

    pub(super) fn folder(&self) -> &str {
        match self {
            Self::Site { .. } => "",
            Self::Repository(repository) => &repository.folder,
        }
    }
}
