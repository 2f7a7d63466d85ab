//! The words that stand after a figure.

use crate::text::language::units::Unit;

pub const PERCENT: &[&str] = &["percent", "per cent"];
pub const AFTER_HOUR: &[&str] = &["pm", "p.m", "o'clock"];
/// "Pounds" may be money or weight, and so says nothing.
pub const MEASURED_IN: &[(&str, Unit)] = &[
    ("ms millisecond", Unit::MILLISECOND),
    ("second sec", Unit::SECOND),
    ("minute min", Unit::MINUTE),
    ("hour hr hrs", Unit::HOUR),
    ("day", Unit::DAY),
    ("week", Unit::WEEK),
    ("month", Unit::MONTH),
    ("year", Unit::YEAR),
    ("mm millimetre millimeter", Unit::MILLIMETRE),
    ("cm centimetre centimeter", Unit::CENTIMETRE),
    ("m metre meter", Unit::METRE),
    ("km kilometre kilometer", Unit::KILOMETRE),
    ("inch inches", Unit::INCH),
    ("ft foot feet", Unit::FOOT),
    ("mile", Unit::MILE),
    ("mg milligram", Unit::MILLIGRAM),
    ("g gram", Unit::GRAM),
    ("kg kilo kilogram", Unit::KILOGRAM),
    ("tonne", Unit::TONNE),
    ("lb lbs", Unit::POUND_WEIGHT),
    ("ml millilitre milliliter", Unit::MILLILITRE),
    ("l litre liter", Unit::LITRE),
    ("kb kilobyte", Unit::KILOBYTE),
    ("mb megabyte", Unit::MEGABYTE),
    ("gb gigabyte", Unit::GIGABYTE),
    ("tb terabyte", Unit::TERABYTE),
    ("°c", Unit::CELSIUS),
    ("°f", Unit::FAHRENHEIT),
    ("dollar usd", Unit::DOLLAR),
    ("euro eur", Unit::EURO),
    ("gbp", Unit::POUND),
    ("yuan rmb cny", Unit::YUAN),
];
