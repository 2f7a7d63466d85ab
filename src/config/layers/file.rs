//! Reads and edits `config.toml`, and reads the `.env` beside it.

use std::path::{Path, PathBuf};

use serde_json::Value;
use toml_edit::{DocumentMut, Item, TableLike};

use super::keys;
use crate::config::Settings;
use crate::error::{Error, Result};
use crate::system::{disk, real_path};
use crate::text::decode;

/// The config file: the one that `--config` names, or else the user's default one.
pub fn path(named: Option<&Path>) -> PathBuf {
    named.map_or_else(|| dirs::config_dir().unwrap_or_default().join("kb").join("config.toml"), Path::to_owned)
}

fn text(path: &Path) -> Result<String> {
    match std::fs::read(path) {
        Err(error) if error.kind() == std::io::ErrorKind::NotFound => Ok(String::new()),
        read => read.map(|bytes| decode(&bytes)).map_err(|error| Error::invalid(Error::io("read", path, error))),
    }
}

fn parse(path: &Path) -> Result<DocumentMut> {
    let text = text(path)?;
    text.parse().map_err(|error: toml_edit::TomlError| {
        // The parser's own report would show the line, which may hold a key.
        let line =
            1 + text.bytes().take(error.span().map_or(0, |span| span.start)).filter(|&byte| byte == b'\n').count();
        let cause = error.message().replace('\n', "; ");
        Error::invalid(format!("{}, line {line}: {cause}; write settings as key = 'value'", path.display()))
    })
}

/// Each key in the file, with its value as it would be typed in a variable.
pub fn entries(path: &Path) -> Result<Vec<(String, String)>> {
    fn typed(value: &toml_edit::Value) -> String {
        match value {
            toml_edit::Value::String(text) => text.value().clone(),
            toml_edit::Value::Integer(number) => number.value().to_string(),
            toml_edit::Value::Array(items) => items.iter().map(typed).collect::<Vec<_>>().join("\n"),
            other => other.clone().decorated("", "").to_string(),
        }
    }
    fn flatten(prefix: &str, table: &dyn TableLike) -> Vec<(String, String)> {
        let entry = |(key, item): (&str, &Item)| match item.as_table_like() {
            Some(table) => flatten(&format!("{prefix}{key}."), table),
            None => vec![(format!("{prefix}{key}"), item.as_value().map(typed).unwrap_or_default())],
        };
        table.iter().flat_map(entry).collect()
    }
    Ok(flatten("", parse(path)?.as_table()))
}

pub fn variables(path: &Path) -> Result<Vec<(String, String)>> {
    dotenvy::from_read_iter(text(path)?.as_bytes()).collect::<Result<_, _>>().map_err(|_| {
        Error::invalid(format!("{} has a line that is not NAME=value; quote values that have spaces", path.display()))
    })
}

/// Sets one key, or drops it if `text` is empty, and keeps the rest of the file as it is.
pub fn set(path: &Path, name: &str, text: &str) -> Result<()> {
    let mut document = parse(path)?;
    let (section, field) = name.split_once('.').map_or((None, name), |(section, field)| (Some(section), field));
    if let Some(section) = section
        && !document.entry(section).or_insert_with(toml_edit::table).is_table_like()
    {
        return Err(Error::invalid(format!("{section} in {} must be a [section]; correct it there", path.display())));
    }
    let item = match section {
        Some(section) => &mut document[section],
        None => document.as_item_mut(),
    };
    // An unknown key can be removed too, since that is how a user corrects a typo.
    let was_dropped = text.is_empty() && item.as_table_like_mut().and_then(|table| table.remove(field)).is_some();
    if !was_dropped {
        let key = keys::find(name)?;
        if text.is_empty() {
            return Ok(());
        }
        let value = key.parse(text, Path::new("")).map_err(|why| Error::invalid(format!("{name} {why}")))?;
        // The valid model names depend on whether a server runs the model.
        let layers = super::Layers::load(Some(path).filter(|path| path.is_file()), &[]).unwrap_or_default();
        let server = layers.values.get_key_value("embedding.url").filter(|_| name == "embedding.model");
        Settings::from_values(server.map(|(name, (url, _))| (*name, url)).into_iter().chain([(name, &value)]))?;
        item[field] = toml_edit::value(as_toml(&value));
    }
    // The file may be a link, which has to stay one.
    disk::write_atomically(&real_path::locate(path), document.to_string().as_bytes())
}

fn as_toml(value: &Value) -> toml_edit::Value {
    match value {
        Value::Bool(switch) => (*switch).into(),
        Value::Number(number) => number.as_i64().map_or_else(|| number.as_f64().unwrap_or_default().into(), Into::into),
        Value::Array(items) => items.iter().map(as_toml).collect(),
        text => text.as_str().unwrap_or_default().into(),
    }
}
