//! A tool's JSON face: the schema that derives from its arguments, and the way back to them.

use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use super::{Spec, Tool, ToolError};

pub fn spec<T: Tool>() -> Spec {
    let settings = SchemaSettings::draft07().with(|settings| settings.inline_subschemas = true);
    let parameters = offered(&plain(&settings.into_generator().into_root_schema_for::<T>().to_value()));
    let (name, description) = (T::NAME.to_owned(), T::DESCRIPTION.to_owned());
    Spec { name, description, effect: T::EFFECT, source: T::SOURCE, parameters }
}

pub fn parse<T: Tool>(spec: &Spec, arguments: &Value) -> Result<T, ToolError> {
    serde_json::from_value(fitted(spec, arguments)?.into()).map_err(|error| wrong_arguments(spec, error.to_string()))
}

/// The arguments that were given, each converted to its property's type.
pub fn fitted(spec: &Spec, arguments: &Value) -> Result<Map<String, Value>, ToolError> {
    let invalid = |reason| wrong_arguments(spec, reason);
    let properties = spec.parameters["properties"].as_object().cloned().unwrap_or_default();
    if !arguments.is_object() && !arguments.is_null() {
        return Err(invalid("give them as a JSON object".to_owned()));
    }
    let mut fitted = Map::new();
    for (name, value) in arguments.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
        let Some(property) = properties.get(name) else {
            let known: Vec<_> = properties.keys().map(String::as_str).collect();
            let takes = if known.is_empty() { "none".to_owned() } else { known.join(", ") };
            return Err(invalid(format!("there is no `{name}`; it takes {takes}")));
        };
        let kind = property["type"].as_str().unwrap_or_default();
        let value = fit(value, kind).ok_or_else(|| invalid(format!("`{name}` must be of type {kind}")))?;
        fitted.insert(name.clone(), value);
    }
    Ok(fitted)
}

fn wrong_arguments(spec: &Spec, reason: String) -> ToolError {
    ToolError::invalid(format!("wrong arguments for {}: {reason}", spec.name))
}

/// An object's schema with all its parts present. Another program's keeps the definitions that it refers to.
pub fn offered(schema: &Value) -> Value {
    let part = |name: &str, otherwise: Value| schema.get(name).cloned().unwrap_or(otherwise);
    let mut whole =
        json!({"type": "object", "properties": part("properties", json!({})), "required": part("required", json!([]))});
    // Draft 7 has the second name.
    for (name, definitions) in ["$defs", "definitions"].into_iter().filter_map(|name| Some((name, schema.get(name)?))) {
        whole[name] = definitions.clone();
    }
    whole
}

/// Keeps only what every chat server understands, and one type for each value.
fn plain(schema: &Value) -> Value {
    let kept = |(key, value): (&String, &Value)| {
        let value = match key.as_str() {
            "type" => value.get(0).unwrap_or(value).clone(),
            "enum" => value.as_array()?.iter().filter(|choice| !choice.is_null()).cloned().collect(),
            "items" => plain(value),
            "properties" => value.as_object()?.iter().map(|(name, it)| (name.clone(), plain(it))).collect(),
            "description" | "required" => value.clone(),
            _ => return None,
        };
        Some((key.clone(), value))
    };
    schema.as_object().into_iter().flatten().filter_map(kept).collect()
}

/// Small models quote numbers and leave the quotes off text, and what they mean is plain.
fn fit(value: &Value, kind: &str) -> Option<Value> {
    match (kind, value) {
        ("integer", Value::String(text)) if text.trim().is_empty() => Some(Value::Null),
        ("integer", Value::String(text)) => text.trim().parse::<i64>().ok().map(Value::from),
        ("integer", _) => value.as_f64().filter(|number| number.fract() == 0.0).map(|number| (number as i64).into()),
        ("number" | "boolean" | "array" | "object", Value::String(text)) => {
            fit(&serde_json::from_str(text).ok()?, kind)
        }
        ("array", Value::Object(_)) => Some(json!([value])),
        ("string", Value::Number(number)) => Some(number.to_string().into()),
        // A schema gives one type, and the argument's own decides whether it also takes several.
        ("string", Value::Array(_)) => Some(value.clone()),
        ("string", _) => value.is_string().then(|| value.clone()),
        _ => Some(value.clone()),
    }
}

/// An optional text argument, where blank means absent.
pub fn given(argument: &Option<String>) -> Option<&str> {
    argument.as_deref().map(str::trim).filter(|text| !text.is_empty())
}
