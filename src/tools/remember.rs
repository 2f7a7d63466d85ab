//! `remember`

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Effect, Report, Snapshot, Tool, ToolError};
use crate::context::Context;
use crate::language::Language;
use crate::store::Store;
use crate::store::preferences::Preferences;
use crate::when::{self, Sentence};

/// Preferences go into every prompt, so they stay few and short.
const MAX_PREFERENCES: usize = 30;
const MAX_KEY_CHARS: usize = 40;
const MAX_VALUE_CHARS: usize = 200;
const EVERYTHING: &str = "all";

/// The keys that kb acts on: the key, its name in both languages, and other words for it.
const KNOWN: &[(&str, &str, &str, &[&str])] = &[
    (
        Preferences::HOME_CITY,
        "home city",
        "常住城市",
        &["city", "home", "location", "default_city", "城市", "默认城市"],
    ),
    (Preferences::REMINDER_TIME, "usual reminder time", "默认提醒时间", &["default_reminder_time", "提醒时间"]),
    (Preferences::TEMPERATURE_UNIT, "temperature unit", "温度单位", &["temperature_units", "temperature", "units"]),
    (Preferences::NAME, "name", "名字", &["user_name", "username", "姓名"]),
    (EVERYTHING, "everything", "全部", &["*", "所有"]),
];

pub struct Remember(pub(super) Store);

#[derive(Debug, Clone, Default, Serialize, Deserialize, JsonSchema)]
pub struct RememberArgs {
    /// home_city, reminder_time, temperature_unit, name, or another short label.
    pub key: String,
    /// Empty to forget the key. With the key "all", empty forgets everything.
    pub value: String,
}

#[derive(Debug, Serialize)]
pub struct Remembered {
    pub key: String,
    /// Null when the key was to be forgotten.
    pub value: Option<String>,
    pub forgotten: usize,
}

impl Tool for Remember {
    const NAME: &str = "remember";
    const DESCRIPTION: &str = "Keep or forget a lasting preference of the user. \
        Example: {\"key\": \"home_city\", \"value\": \"Lisbon\"}";
    const IN_CHINESE: &str = "记住或忘掉一项长期偏好";
    const EFFECT: Effect = Effect::Write;
    type Args = RememberArgs;
    type Report = Remembered;

    fn run(&self, args: RememberArgs, context: &Context, snapshot: &Snapshot) -> Result<Remembered, ToolError> {
        let (language, key) = (snapshot.language, canonical_key(&args.key));
        let value = args.value.split_whitespace().collect::<Vec<_>>().join(" ");
        if key.is_empty() || (key == EVERYTHING && !value.is_empty()) {
            return Err(ToolError::needs(
                "key",
                language.pick("Which preference do you mean?", "你指的是哪一项偏好？"),
            ));
        }
        if value.is_empty() {
            let forgotten = self.0.forget_preferences(&context.owner, (key != EVERYTHING).then_some(&key))?;
            return Ok(Remembered { key, value: None, forgotten });
        }
        if key.chars().count() > MAX_KEY_CHARS || value.chars().count() > MAX_VALUE_CHARS {
            return Err(ToolError::invalid(language.pick(
                format!("That is too long to remember: a key has at most {MAX_KEY_CHARS} characters and a value {MAX_VALUE_CHARS}."),
                format!("内容太长：名称最多 {MAX_KEY_CHARS} 个字符，内容最多 {MAX_VALUE_CHARS} 个字符。"),
            )));
        }
        if self.0.preferences(&context.owner)?.iter().filter(|(other, _)| *other != key).count() >= MAX_PREFERENCES {
            return Err(ToolError::refused(language.pick(
                format!("I already remember {MAX_PREFERENCES} things, which is the limit. Ask me to forget one first."),
                format!("我已经记住了 {MAX_PREFERENCES} 项，达到上限。请先让我忘掉一项。"),
            )));
        }
        let value = canonical_value(&key, value, language)?;
        self.0.set_preference(&context.owner, &key, &value)?;
        Ok(Remembered { key, value: Some(value), forgotten: 0 })
    }
}

fn canonical_key(key: &str) -> String {
    let key = key.to_lowercase().replace(['-', '_'], " ").split_whitespace().collect::<Vec<_>>().join("_");
    let known = KNOWN.iter().find(|(_, english, chinese, others)| {
        english.replace(' ', "_") == key || *chinese == key || others.contains(&key.as_str())
    });
    known.map_or(key, |(known, ..)| (*known).to_owned())
}

/// The values that kb acts on are checked now, when the user can still correct them.
fn canonical_value(key: &str, value: String, language: Language) -> Result<String, ToolError> {
    match key {
        Preferences::REMINDER_TIME => {
            let time = when::reply(&value).and_then(|said| said.time_of_day());
            time.map(|time| time.strftime("%H:%M").to_string()).ok_or_else(|| {
                ToolError::needs(
                    "value",
                    language.pick("At what time of day, such as 8am?", "具体是几点？例如早上八点。"),
                )
            })
        }
        Preferences::TEMPERATURE_UNIT => Sentence::new(&value)
            .find(&[("celsius|centigrade|metric|c|℃|摄氏", "celsius"), ("fahrenheit|imperial|f|℉|华氏", "fahrenheit")])
            .map(str::to_owned)
            .ok_or_else(|| ToolError::needs("value", language.pick("Celsius or Fahrenheit?", "摄氏度还是华氏度？"))),
        _ => Ok(value),
    }
}

fn label(key: &str, language: Language) -> String {
    let known = KNOWN.iter().find(|(known, ..)| *known == key);
    known.map_or_else(|| key.replace('_', " "), |(_, english, chinese, _)| language.pick(*english, *chinese).to_owned())
}

impl Report for Remembered {
    fn say(&self, snapshot: &Snapshot) -> String {
        let language = snapshot.language;
        let label = label(&self.key, language);
        match &self.value {
            Some(value) => {
                language.pick(format!("I'll remember your {label}: {value}."), format!("已记住你的{label}：{value}。"))
            }
            None if self.key == EVERYTHING => {
                language.pick("I have forgotten all your preferences.", "已忘掉你的全部偏好。").to_owned()
            }
            None if self.forgotten == 0 => {
                language.pick(format!("I had no {label} stored for you."), format!("我没有记过你的{label}。"))
            }
            None => language.pick(format!("I have forgotten your {label}."), format!("已忘掉你的{label}。")),
        }
    }
}

pub(super) fn say_preferences(preferences: &Preferences, language: Language) -> String {
    let line = |(key, value)| format!("\n- {}{}{value}", label(key, language), language.pick(": ", "："));
    let lines: String = preferences.iter().map(line).collect();
    if lines.is_empty() {
        return language.pick("I have no preferences stored for you.", "我还没有记住你的任何偏好。").to_owned();
    }
    language.pick("I remember this about you:", "我记住了这些：").to_owned() + &lines
}
