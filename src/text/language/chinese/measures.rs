//! The words that stand after a figure.

use crate::text::language::units::Unit;

pub const AFTER_HOUR: &[&str] = &["点", "时"];
/// A 月 or a 日 alone is a date's.
pub const MEASURED_IN: &[(&str, Unit)] = &[
    ("毫秒", Unit::MILLISECOND),
    ("秒", Unit::SECOND),
    ("分钟", Unit::MINUTE),
    ("小时 个小时", Unit::HOUR),
    ("天", Unit::DAY),
    ("周 星期 个星期", Unit::WEEK),
    ("个月", Unit::MONTH),
    ("年", Unit::YEAR),
    ("毫米", Unit::MILLIMETRE),
    ("厘米", Unit::CENTIMETRE),
    ("米", Unit::METRE),
    ("公里 千米", Unit::KILOMETRE),
    ("英里", Unit::MILE),
    ("毫克", Unit::MILLIGRAM),
    ("克", Unit::GRAM),
    ("公斤 千克", Unit::KILOGRAM),
    ("吨", Unit::TONNE),
    ("毫升", Unit::MILLILITRE),
    ("升", Unit::LITRE),
    ("摄氏度", Unit::CELSIUS),
    ("美元", Unit::DOLLAR),
    ("欧元", Unit::EURO),
    ("英镑", Unit::POUND),
    ("元 块", Unit::YUAN),
];
