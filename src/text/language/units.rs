//! The units that stand by figures, so that "2 weeks" is known to be "14 days", and "2 days" is not.

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Unit {
    pub kind: Measure,
    /// In its kind's first unit. A month and a working week have several.
    pub sizes: &'static [f64],
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Measure {
    Time,
    Length,
    Mass,
    Volume,
    Data,
    Celsius,
    Fahrenheit,
    Dollars,
    Euros,
    Pounds,
    Yuan,
    Percent,
}

impl Unit {
    pub fn is_currency(self) -> bool {
        matches!(self.kind, Measure::Dollars | Measure::Euros | Measure::Pounds | Measure::Yuan)
    }

    /// Finds a unit by one of its names or its sign, in lower case.
    pub fn named(word: &str) -> Option<Self> {
        let signs =
            [("$", "usd"), ("us$", "usd"), ("€", "eur"), ("£", "gbp"), ("¥", "cny"), ("h", "hr"), ("mi", "mile")];
        let find = |word: &str| {
            let word = signs.iter().find(|it| it.0 == word).map_or(word, |it| it.1);
            Self::in_english(|name| name == word).or_else(|| Self::in_chinese(|name| name == word))
        };
        find(word).or_else(|| find(word.strip_suffix('s')?))
    }

    pub(super) fn in_english(is_meant: impl Fn(&str) -> bool) -> Option<Self> {
        UNITS.iter().find(|it| it.0.split_whitespace().any(&is_meant)).map(|it| Self { kind: it.2, sizes: it.3 })
    }

    pub(super) fn in_chinese(is_meant: impl Fn(&str) -> bool) -> Option<Self> {
        UNITS.iter().find(|it| it.1.split_whitespace().any(&is_meant)).map(|it| Self { kind: it.2, sizes: it.3 })
    }
}

const DAY: f64 = 86_400.0;

/// Each with its names in English and in Chinese. "Pounds" may be money or weight, and so says nothing. A 月 or a 日
/// alone is a date's.
const UNITS: &[(&str, &str, Measure, &[f64])] = &[
    ("ms millisecond", "毫秒", Measure::Time, &[0.001]),
    ("second sec", "秒", Measure::Time, &[1.0]),
    ("minute min", "分钟", Measure::Time, &[60.0]),
    ("hour hr hrs", "小时 个小时", Measure::Time, &[3600.0]),
    ("day", "天", Measure::Time, &[DAY]),
    ("week", "周 星期 个星期", Measure::Time, &[7.0 * DAY, 5.0 * DAY]),
    ("month", "个月", Measure::Time, &[30.0 * DAY, 365.0 / 12.0 * DAY]),
    ("year", "年", Measure::Time, &[365.0 * DAY]),
    ("mm millimetre millimeter", "毫米", Measure::Length, &[0.001]),
    ("cm centimetre centimeter", "厘米", Measure::Length, &[0.01]),
    ("m metre meter", "米", Measure::Length, &[1.0]),
    ("km kilometre kilometer", "公里 千米", Measure::Length, &[1000.0]),
    ("inch inches", "", Measure::Length, &[0.0254]),
    ("ft foot feet", "", Measure::Length, &[0.3048]),
    ("mile", "英里", Measure::Length, &[1609.344]),
    ("mg milligram", "毫克", Measure::Mass, &[0.001]),
    ("g gram", "克", Measure::Mass, &[1.0]),
    ("kg kilo kilogram", "公斤 千克", Measure::Mass, &[1000.0]),
    ("tonne", "吨", Measure::Mass, &[1e6]),
    ("lb lbs", "", Measure::Mass, &[453.592]),
    ("ml millilitre milliliter", "毫升", Measure::Volume, &[0.001]),
    ("l litre liter", "升", Measure::Volume, &[1.0]),
    ("kb kilobyte", "", Measure::Data, &[1e3, 1024.0]),
    ("mb megabyte", "", Measure::Data, &[1e6, 1_048_576.0]),
    ("gb gigabyte", "", Measure::Data, &[1e9, 1_073_741_824.0]),
    ("tb terabyte", "", Measure::Data, &[1e12, 1_099_511_627_776.0]),
    ("°c", "摄氏度", Measure::Celsius, &[1.0]),
    ("°f", "", Measure::Fahrenheit, &[1.0]),
    ("dollar usd", "美元", Measure::Dollars, &[1.0]),
    ("euro eur", "欧元", Measure::Euros, &[1.0]),
    ("gbp", "英镑", Measure::Pounds, &[1.0]),
    ("yuan rmb cny", "元 块", Measure::Yuan, &[1.0]),
];
