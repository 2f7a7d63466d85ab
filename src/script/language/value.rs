//! What operators and functions do to JSON values.

use std::borrow::Cow;
use std::cmp::Ordering;

use serde_json::{Number, Value};

use super::ast::Operator;
use super::signature::type_name;

/// Cloning, comparing, printing and dropping a value all recurse, so its depth is limited.
pub const MAX_DEPTH: usize = 64;

/// Roughly the bytes that one value takes in memory, apart from its text and its members.
pub const NODE_WEIGHT: usize = 64;

/// A map allocates room for several entries at once.
const MAP_WEIGHT: usize = 8 * NODE_WEIGHT;

/// Every whole number up to this is exact as a float.
const EXACT_FLOATS: f64 = (1_u64 << f64::MANTISSA_DIGITS) as f64;

pub fn is_true(value: &Value) -> bool {
    !matches!(value, Value::Null | Value::Bool(false))
}

/// A string as it is, and any other value as JSON.
pub fn text_of(value: &Value) -> Cow<'_, str> {
    value.as_str().map_or_else(|| value.to_string().into(), Cow::from)
}

/// The memory that `value` takes, or `None` if it is nested more than `depth` levels deep.
pub fn weigh(value: &Value, depth: usize) -> Option<usize> {
    let inner = |member| weigh(member, depth.checked_sub(1)?);
    Some(
        NODE_WEIGHT
            + match value {
                Value::String(text) => text.len(),
                Value::Array(items) => items.iter().map(inner).sum::<Option<usize>>()?,
                Value::Object(fields) => {
                    let fields = fields.iter().map(|(key, field)| Some(key.len() + inner(field)?));
                    MAP_WEIGHT + fields.sum::<Option<usize>>()?
                }
                _ => 0,
            },
    )
}

/// A field or an item; `null` if there is none. Negative indexes count from the end.
pub fn member<'a>(value: &'a Value, key: &Value) -> &'a Value {
    let found = match (value, key) {
        (Value::Object(fields), Value::String(name)) => fields.get(name),
        (Value::Array(items), Value::Number(index)) => index.as_i64().and_then(|index| {
            let from_start = if index < 0 { index + items.len() as i64 } else { index };
            items.get(usize::try_from(from_start).ok()?)
        }),
        _ => None,
    };
    found.unwrap_or(&Value::Null)
}

pub fn apply(operator: Operator, left: Value, right: Value) -> Result<Value, String> {
    use Operator::*;
    match operator {
        Or => Ok(if is_true(&left) { left } else { right }),
        And => Ok(if is_true(&left) { right } else { left }),
        Equal => Ok(equal(&left, &right).into()),
        NotEqual => Ok((!equal(&left, &right)).into()),
        Less => Ok(order(&left, &right)?.is_lt().into()),
        LessOrEqual => Ok(order(&left, &right)?.is_le().into()),
        Greater => Ok(order(&left, &right)?.is_gt().into()),
        GreaterOrEqual => Ok(order(&left, &right)?.is_ge().into()),
        Add => add(left, right),
        Subtract => arithmetic(&left, &right, i128::checked_sub, |a, b| a - b),
        Multiply => arithmetic(&left, &right, i128::checked_mul, |a, b| a * b),
        Divide | Remainder if right.as_f64() == Some(0.0) => Err("division by zero".to_owned()),
        Divide => {
            let exactly = |a: i128, b| (a.checked_rem(b)? == 0).then(|| a / b);
            arithmetic(&left, &right, exactly, |a, b| a / b)
        }
        Remainder => arithmetic(&left, &right, i128::checked_rem, |a, b| a % b),
    }
}

pub fn length(value: &Value) -> Result<usize, String> {
    match value {
        Value::Null => Ok(0),
        Value::String(text) => Ok(text.chars().count()),
        Value::Array(items) => Ok(items.len()),
        Value::Object(fields) => Ok(fields.len()),
        other => Err(format!("a {} has no length", type_name(other))),
    }
}

pub fn lower(value: Value) -> Value {
    value.as_str().map(|text| text.to_lowercase().into()).unwrap_or(value)
}

pub fn contains(whole: &Value, part: &Value) -> bool {
    match (whole, part) {
        (Value::String(text), Value::String(part)) => text.contains(part),
        (Value::Array(items), _) => items.iter().any(|item| equal(item, part)),
        (Value::Object(fields), Value::String(name)) => fields.contains_key(name),
        _ => false,
    }
}

fn add(left: Value, right: Value) -> Result<Value, String> {
    match (left, right) {
        (Value::Array(mut items), Value::Array(more)) => {
            items.extend(more);
            Ok(items.into())
        }
        (Value::String(text), right) => Ok((text + &text_of(&right)).into()),
        (left, Value::String(text)) => Ok(format!("{}{text}", text_of(&left)).into()),
        (left, right) => arithmetic(&left, &right, i128::checked_add, |a, b| a + b),
    }
}

/// Integers stay exact while they fit in 64 bits, and a whole result is written without `.0`.
fn arithmetic(
    left: &Value,
    right: &Value,
    on_integers: fn(i128, i128) -> Option<i128>,
    on_floats: fn(f64, f64) -> f64,
) -> Result<Value, String> {
    let (Some(a), Some(b)) = (left.as_f64(), right.as_f64()) else {
        return Err(format!("cannot calculate with {} and {}", type_name(left), type_name(right)));
    };
    let exact = integer(left).zip(integer(right)).and_then(|(a, b)| on_integers(a, b));
    let float = on_floats(a, b);
    let whole = (float.fract() == 0.0 && float.abs() <= EXACT_FLOATS).then_some(float as i128);
    let number = exact.or(whole).and_then(Number::from_i128).or_else(|| Number::from_f64(float));
    number.map(Value::Number).ok_or_else(|| "the result is too large for a number".to_owned())
}

fn integer(value: &Value) -> Option<i128> {
    value.as_number()?.as_i128()
}

fn order(left: &Value, right: &Value) -> Result<Ordering, String> {
    let ordering = if let (Some(a), Some(b)) = (left.as_str(), right.as_str()) {
        Some(a.cmp(b))
    } else if let (Some(a), Some(b)) = (integer(left), integer(right)) {
        Some(a.cmp(&b))
    } else {
        left.as_f64().zip(right.as_f64()).and_then(|(a, b)| a.partial_cmp(&b))
    };
    ordering.ok_or_else(|| format!("cannot compare {} with {}", type_name(left), type_name(right)))
}

/// As JSON equality, but `1` equals `1.0`.
fn equal(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Number(_), Value::Number(_)) => order(left, right).is_ok_and(Ordering::is_eq),
        (Value::Array(a), Value::Array(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| equal(a, b)),
        (Value::Object(a), Value::Object(b)) => {
            a.len() == b.len() && a.iter().all(|(key, a)| b.get(key).is_some_and(|b| equal(a, b)))
        }
        _ => left == right,
    }
}
