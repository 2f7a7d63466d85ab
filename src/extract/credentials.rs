//! Tells a file of credentials from a document that talks about them or shows an example.
//!
//! Such a file holds secrets and little else. So a file of settings is judged by its share of secrets, and
//! any other text must also have no sentence in it.

use std::collections::HashSet;
use std::path::Path;
use std::sync::LazyLock;

use regex::Regex;

use super::format::{self, Format};
use super::table::{Grid, Row};
use super::{Unread, text, tidy};

/// Keys are small and have any name, so a file of no known format is looked at up to this size.
pub const LARGEST_KEY: u64 = 32 << 10;
const SAMPLE_BYTES: usize = 64 << 10;
const SAMPLE_ROWS: usize = 100;
const SETTINGS: [&str; 12] =
    ["json", "jsonc", "yaml", "yml", "toml", "ini", "cfg", "conf", "properties", "xml", "env", "tfvars"];
/// A line with so many words is a sentence.
const SENTENCE_WORDS: usize = 5;
/// One password marks a file of so many settings. A login or a generated secret marks a longer one.
const SETTINGS_PER_PASSWORD: usize = 3;
const SETTINGS_PER_LOGIN: usize = 20;

/// A private key with its data, as PEM, OpenSSH, OpenPGP and PuTTY write one, or as a kubeconfig wraps it.
static PRIVATE_KEY: LazyLock<Regex> = LazyLock::new(|| {
    tidy::pattern(
        r"(?s-u)(?:-----BEGIN [A-Z0-9 ]*PRIVATE KEY|Private-Lines: |client-key-data)[[:ascii:]]{0,200}?[A-Za-z0-9+/]{40}",
    )
});
static SETTING: LazyLock<Regex> =
    LazyLock::new(|| tidy::pattern(r#"([\w.-]+)["']?[ \t]*[:=：>][ \t]*(?:"([^"\n]*)"|([^\s<{\["][^\n<"]*))"#));
/// Matches a name that is in lower case and has no spaces or punctuation.
static SECRET_NAME: LazyLock<Regex> = LazyLock::new(|| {
    tidy::pattern("(password|passwd|passphrase|pwd|secret|token|(secret|access|api|private|account)key|密码|口令)$")
});
static ACCOUNT_NAME: LazyLock<Regex> =
    LazyLock::new(|| tidy::pattern("user|login|account|email|url|website|keyid|用户|账号|帐号|网址"));
static FILE_NAME: LazyLock<Regex> =
    LazyLock::new(|| tidy::pattern(r"(^|[-_. ])(secrets?|credentials|passwords)(\.|$)"));

pub fn skipped() -> Unread {
    Unread::Skipped(
        "it holds credentials, such as a private key or passwords; name the file itself to `kb ingest` to read it"
            .to_owned(),
    )
}

/// Checks text files only. The readers of tables check those with [`lists_logins`].
pub fn is_credentials_file(path: &Path, bytes: &[u8]) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_settings = name.rsplit_once('.').is_some_and(|(_, extension)| SETTINGS.contains(&extension));
    let format = Format::of(path).ok().filter(|_| !is_settings);
    let sample = format.is_none_or(|it| !it.isolated).then(|| &bytes[..bytes.len().min(SAMPLE_BYTES)]);
    let Some(text) = sample.and_then(|sample| text::decoded(sample).ok()) else { return false };
    let opens_with_key = text.trim_start().starts_with("-----BEGIN");
    if format.is_some() && !opens_with_key && text.split(['\n', '\r']).any(is_sentence) {
        return false;
    }
    let has_password = || text.split_whitespace().any(|word| is_secret(word) && word.contains(char::is_numeric));
    // In source code, what is assigned to a password is mostly more code.
    let is_code = format.is_some_and(|it| it.names == format::CODE);
    FILE_NAME.is_match(&name) && (is_settings || has_password())
        || PRIVATE_KEY.is_match(&text)
        || !is_code && (text.contains("<KeePassFile>") || are_secrets(&text, format.is_some()))
}

fn is_sentence(line: &str) -> bool {
    let is_word = |word: &&str| word.trim_matches(|c: char| c.is_ascii_punctuation()).chars().all(char::is_alphabetic);
    // A word of Chinese is about two characters, with no space around it.
    let ideographs = line.chars().filter(|c| ('\u{3040}'..='\u{9FFF}').contains(c)).count();
    let words = line.split_whitespace().filter(|word| word.contains(char::is_alphabetic)).filter(is_word).count();
    !line.trim_start().starts_with("-----") && words + ideographs / 2 >= SENTENCE_WORDS
}

/// A document may well give one password, such as that of the guests' network.
fn are_secrets(text: &str, is_document: bool) -> bool {
    let settings: Vec<(String, &str)> = SETTING
        .captures_iter(text)
        .filter_map(|it| Some((plain(&it[1]), it.get(2).or(it.get(3))?.as_str().trim().trim_matches('\''))))
        .collect();
    let has_login = settings.iter().any(|(name, _)| name == "username");
    let weight = |(name, value): &(String, &str)| match name.as_str() {
        // A manifest of Kubernetes.
        "kind" if *value == "Secret" => SETTINGS_PER_LOGIN,
        _ if !SECRET_NAME.is_match(name) || !is_secret(value) => 0,
        "password" if has_login => SETTINGS_PER_LOGIN,
        _ if value.len() >= 20 && value.contains(|c: char| c.is_ascii_digit()) => SETTINGS_PER_LOGIN,
        _ if is_document => 0,
        _ => SETTINGS_PER_PASSWORD,
    };
    settings.iter().map(weight).sum::<usize>() >= settings.len().max(1)
}

/// Whether a table has a column of accounts and one of their passwords, as a browser or a password manager exports.
pub fn lists_logins(grid: &Grid) -> bool {
    let rows = &grid.rows[..grid.rows.len().min(SAMPLE_ROWS)];
    let named = |header: &Row, name: &Regex| -> Vec<usize> {
        (0..header.cells.len())
            .filter(|at| header.cell(*at).text().is_some_and(|it| name.is_match(&plain(it))))
            .collect()
    };
    let Some(at) = rows.iter().position(|row| row.texts().count() > 1) else { return false };
    let accounts = named(&rows[at], &ACCOUNT_NAME);
    named(&rows[at], &SECRET_NAME).into_iter().any(|column| {
        let values: Vec<_> = rows[at + 1..].iter().filter_map(|row| row.cell(column).text()).collect();
        let secrets = values.iter().filter(|value| is_secret(value)).count();
        let look_secret = 3 * secrets >= values.len();
        // Beside both a site and a user, any words are passwords, unless they repeat as remarks do.
        let differ = 2 * values.iter().collect::<HashSet<_>>().len() > values.len();
        let accounts = accounts.iter().filter(|account| **account != column).count();
        !values.is_empty() && (accounts > 0 && look_secret || accounts > 1 && differ)
    })
}

fn plain(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

/// Whether a value looks like a secret. A plain word, a remark, a number, a date and a placeholder do not.
fn is_secret(value: &str) -> bool {
    let is_placeholder = value.starts_with(['<', '{', '%', '/']) || value.starts_with("${") || value.contains("://");
    value.len() >= 6
        && !is_placeholder
        && !value.contains(char::is_whitespace)
        && value.contains(|c: char| c.is_ascii_alphabetic())
        && value.chars().skip(1).any(|c| c.is_ascii() && !c.is_ascii_lowercase() && c != '_')
}
