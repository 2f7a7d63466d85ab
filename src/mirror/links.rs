//! Where the hosts of repositories show a file on the web.

use std::process::{Command, Stdio};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};

use super::repository::Repository;
use crate::document::Address;

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
/// For each host: a label in its name, the URL segment before the commit, the marks before the first and the last line
/// number, and the segment before a wiki page.
const HOSTS: [(&str, &str, [&str; 2], &str); 5] = [
    ("github", "blob", ["?plain=1#L", "-L"], "wiki"),
    ("gitlab", "-/blob", ["?plain=1#L", "-"], "-/wikis"),
    ("bitbucket", "src", ["#lines-", ":"], "wiki"),
    ("codeberg", "src/commit", ["?display=source#L", "-L"], "wiki"),
    ("gitee", "blob", ["#L", "-L"], "wikis"),
];

/// How a host shows the files of one commit.
pub struct Links {
    base: String,
    folder: String,
    view: View,
}

enum View {
    /// A source file, with the query that follows its path and the marks before its line numbers.
    Source(String, [&'static str; 2]),
    /// A wiki page, whose URL has no extension, and on some hosts no folders.
    Wiki { has_folders: bool },
}

impl Links {
    /// Returns `None` for a host that kb does not know.
    pub fn of(Repository { url, folder, .. }: &Repository, commit: &str) -> Option<Self> {
        let site = match url.scheme() {
            "http" | "https" => url.origin().ascii_serialization(),
            "ssh" => format!("https://{}", web_host(url.host_str()?)),
            _ => format!("https://{}", url.host_str()?),
        };
        let path = url.path().trim_matches('/');
        let path = path.strip_suffix(".git").unwrap_or(path);
        let is_at = |name: &str| site.split(['/', '.', ':']).any(|label| label == name);
        let azure = || {
            View::Source(format!("&version=GC{commit}"), ["&lineStartColumn=1&lineEndColumn=999&line=", "&lineEnd="])
        };
        let (base, view) = match path.split('/').collect::<Vec<_>>()[..] {
            [.., "_git", _] => (format!("{site}/{path}?path=/"), azure()),
            ["v3", owner, project, name] => {
                (format!("https://dev.azure.com/{owner}/{project}/_git/{name}?path=/"), azure())
            }
            [ref above @ .., project, name]
                if above.last() == Some(&"scm") || is_at("bitbucket") && !site.ends_with("/bitbucket.org") =>
            {
                let root: String = above.iter().filter(|it| **it != "scm").map(|it| format!("/{it}")).collect();
                let owner = project
                    .strip_prefix('~')
                    .map_or(format!("projects/{}", project.to_uppercase()), |it| format!("users/{it}"));
                (
                    format!("{site}{root}/{owner}/repos/{name}/browse/"),
                    View::Source(format!("?at={commit}"), ["#", "-"]),
                )
            }
            _ => {
                let (host, source, line_marks, wiki) = HOSTS.into_iter().find(|(name, ..)| is_at(name))?;
                match path.strip_suffix(".wiki") {
                    Some(project) => {
                        (format!("{site}/{project}/{wiki}/"), View::Wiki { has_folders: host != "github" })
                    }
                    None => (format!("{site}/{path}/{source}/{commit}/"), View::Source(String::new(), line_marks)),
                }
            }
        };
        Some(Self { base, folder: folder.clone(), view })
    }

    pub fn to(&self, file: &str) -> Address {
        let path = format!("{}/{file}", self.folder);
        let url = |path: &str| format!("{}{}", self.base, utf8_percent_encode(path.trim_start_matches('/'), ESCAPED));
        match &self.view {
            View::Source(query, marks) => {
                Address { url: url(&path) + query, line_marks: Some(marks.map(str::to_owned)) }
            }
            View::Wiki { has_folders } => {
                let page = path.rsplit_once('.').map_or(path.as_str(), |(page, _)| page);
                Address {
                    url: url(if *has_folders { page } else { page.rsplit('/').next().unwrap_or(page) }),
                    line_marks: None,
                }
            }
        }
    }
}

/// The host may be an alias in the user's SSH settings, which `ssh -G` prints without connecting.
fn web_host(host: &str) -> String {
    let printed = Command::new("ssh").args(["-G", "--", host]).stdin(Stdio::null()).output();
    let settings = printed.map(|it| String::from_utf8_lossy(&it.stdout).into_owned()).unwrap_or_default();
    let named = settings.lines().find_map(|line| line.strip_prefix("hostname "));
    // A company's server is often reached by its IP address over SSH, and by its name on the web.
    let host = named.filter(|name| name.parse::<std::net::IpAddr>().is_err()).unwrap_or(host);
    host.strip_prefix("ssh.").or(host.strip_prefix("altssh.")).unwrap_or(host).to_owned()
}
