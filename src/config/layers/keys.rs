//! The list of settings, read from their schema, and how a value for each is checked.

use std::path::Path;
use std::sync::LazyLock;

use serde_json::Value;

use crate::config::Settings;
use crate::error::{Error, Result};

pub static KEYS: LazyLock<Vec<Key>> = LazyLock::new(|| {
    let generator = schemars::generate::SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let mut keys = Vec::new();
    collect("", generator.into_generator().into_root_schema_for::<Settings>().as_value(), &mut keys);
    keys
});

pub struct Key {
    /// The full name, such as `llm.model`.
    pub name: String,
    pub description: String,
    kind: Kind,
}

enum Kind {
    Switch,
    Whole { min: i64, max: Option<i64> },
    Fraction { min: f64, max: f64 },
    Choice(Vec<String>),
    List,
    Path,
    NameOrFolder,
    Url,
    Text,
}

fn collect(name: &str, schema: &Value, keys: &mut Vec<Key>) {
    if let Some(fields) = schema["properties"].as_object() {
        let prefix = if name.is_empty() { String::new() } else { format!("{name}.") };
        return fields.iter().for_each(|(field, schema)| collect(&format!("{prefix}{field}"), schema, keys));
    }
    let is =
        |kind: &str| schema["type"] == kind || schema["type"].as_array().is_some_and(|all| all.contains(&kind.into()));
    let kind = match schema["enum"].as_array() {
        Some(choices) => Kind::Choice(choices.iter().filter_map(Value::as_str).map(str::to_owned).collect()),
        None if is("boolean") => Kind::Switch,
        None if is("array") => Kind::List,
        None if is("integer") => {
            Kind::Whole { min: schema["minimum"].as_i64().unwrap_or(0), max: schema["maximum"].as_i64() }
        }
        None if is("number") => Kind::Fraction {
            min: schema["minimum"].as_f64().unwrap_or(f64::MIN),
            max: schema["maximum"].as_f64().unwrap_or(f64::MAX),
        },
        None if ["_dir", "_file", "onnx_runtime"].iter().any(|ending| name.ends_with(ending)) => Kind::Path,
        None if name == "embedding.model" => Kind::NameOrFolder,
        None if name.ends_with("_url") => Kind::Url,
        None => Kind::Text,
    };
    let description = schema["description"].as_str().unwrap_or_default().replace('\n', " ");
    keys.push(Key { name: name.to_owned(), description, kind });
}

pub fn find(name: &str) -> Result<&'static Key> {
    KEYS.iter().find(|key| key.name == name).ok_or_else(|| {
        let hint =
            nearest(name).map_or("`kb config show` lists them".to_owned(), |key| format!("did you mean {}?", key.name));
        Error::invalid(format!("{name} is not a setting; {hint}"))
    })
}

/// The setting that `name` is probably a typo for.
pub fn nearest(name: &str) -> Option<&'static Key> {
    let bare = |name: &str| name.to_lowercase().replace(['.', '_', '-'], "");
    let distance = |key: &Key| strsim::damerau_levenshtein(&bare(&key.name), &bare(name));
    KEYS.iter().min_by_key(|key| distance(key)).filter(|key| distance(key) <= 2)
}

impl Key {
    pub fn variable(&self) -> String {
        format!("KB_{}", self.name.replace('.', "__").to_uppercase())
    }

    /// The value that `text` stands for. A relative path starts from `base`. The error says what
    /// is wanted, and never repeats what could be a secret.
    pub fn parse(&self, text: &str, base: &Path) -> Result<Value, String> {
        let text = text.trim();
        let wanted = |what: String| format!("must be {what}, not {text:?}");
        let in_home = Path::new(text).strip_prefix("~").ok().zip(dirs::home_dir());
        let path = in_home.map_or_else(|| base.join(text), |(rest, home)| home.join(rest));
        let absolute = || {
            std::path::absolute(&path)
                .map(|path| path.to_string_lossy().into())
                .map_err(|_| wanted("a path".to_owned()))
        };
        match &self.kind {
            Kind::Switch => match text.to_lowercase().as_str() {
                "true" | "1" | "yes" | "on" => Ok(true.into()),
                "false" | "0" | "no" | "off" => Ok(false.into()),
                _ => Err(wanted("true or false".to_owned())),
            },
            Kind::Whole { min, max } => (text.parse::<i64>().ok())
                .filter(|number| number >= min && max.is_none_or(|max| *number <= max))
                .map(Value::from)
                .ok_or_else(|| {
                    wanted(format!(
                        "a whole number from {min} {}",
                        max.map_or("up".to_owned(), |max| format!("to {max}"))
                    ))
                }),
            Kind::Fraction { min, max } => (text.parse::<f64>().ok())
                .filter(|number| (*min..=*max).contains(number))
                .map(Value::from)
                .ok_or_else(|| wanted(format!("a number from {min} to {max}"))),
            Kind::Choice(choices) => (choices.iter().find(|choice| choice.eq_ignore_ascii_case(text)))
                .map(|choice| choice.as_str().into())
                .ok_or_else(|| wanted(format!("one of {}", choices.join(", ")))),
            Kind::List => Ok(text.split([',', '\n']).map(str::trim).filter(|item| !item.is_empty()).collect()),
            Kind::Path => absolute(),
            Kind::NameOrFolder if text.contains(['/', '\\']) && path.is_dir() => absolute(),
            Kind::Url => (url::Url::parse(text).ok().filter(|url| matches!(url.scheme(), "http" | "https")))
                .map(|_| text.into())
                .ok_or_else(|| "must be a URL that starts with http:// or https://".to_owned()),
            Kind::Text | Kind::NameOrFolder => Ok(text.into()),
        }
    }
}

impl Settings {
    pub(super) fn from_values<'a>(values: impl IntoIterator<Item = (&'a str, &'a Value)>) -> Result<Self> {
        let mut tree = Value::Object(serde_json::Map::new());
        for (name, value) in values {
            *name.split('.').fold(&mut tree, |branch, part| &mut branch[part]) = value.clone();
        }
        let settings: Self =
            serde_json::from_value(tree).map_err(|error| Error::invalid(format!("a setting is wrong: {error}")))?;
        settings.validate().map(|()| settings)
    }
}
