//! The units that stand by figures, so that "2 weeks" is known to be "14 days", and "2 days" is not.

use super::chinese::figures as chinese;
use super::english::figures as english;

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

const DAY: f64 = 86_400.0;

macro_rules! units {
    ($($name:ident: $kind:ident $sizes:expr;)*) => {
        impl Unit {
            $(pub(super) const $name: Self = Self { kind: Measure::$kind, sizes: &$sizes };)*
        }
    };
}

units! {
    MILLISECOND: Time [0.001];
    SECOND: Time [1.0];
    MINUTE: Time [60.0];
    HOUR: Time [3600.0];
    DAY: Time [DAY];
    WEEK: Time [7.0 * DAY, 5.0 * DAY];
    MONTH: Time [30.0 * DAY, 365.0 / 12.0 * DAY];
    YEAR: Time [365.0 * DAY];
    MILLIMETRE: Length [0.001];
    CENTIMETRE: Length [0.01];
    METRE: Length [1.0];
    KILOMETRE: Length [1000.0];
    INCH: Length [0.0254];
    FOOT: Length [0.3048];
    MILE: Length [1609.344];
    MILLIGRAM: Mass [0.001];
    GRAM: Mass [1.0];
    KILOGRAM: Mass [1000.0];
    TONNE: Mass [1e6];
    POUND_WEIGHT: Mass [453.592];
    MILLILITRE: Volume [0.001];
    LITRE: Volume [1.0];
    KILOBYTE: Data [1e3, 1024.0];
    MEGABYTE: Data [1e6, 1_048_576.0];
    GIGABYTE: Data [1e9, 1_073_741_824.0];
    TERABYTE: Data [1e12, 1_099_511_627_776.0];
    CELSIUS: Celsius [1.0];
    FAHRENHEIT: Fahrenheit [1.0];
    DOLLAR: Dollars [1.0];
    EURO: Euros [1.0];
    POUND: Pounds [1.0];
    YUAN: Yuan [1.0];
}

const SIGNS: [([&str; 2], Unit); 4] =
    [(["$", "USD"], Unit::DOLLAR), (["€", "EUR"], Unit::EURO), (["£", "GBP"], Unit::POUND), (["¥", "RMB"], Unit::YUAN)];

/// The unit of the figure that stands between two texts.
pub fn between(before: &str, after: &str) -> Option<Unit> {
    let after = after.trim_start_matches([' ', '-', '*']);
    let word = after.split(|c: char| !c.is_ascii_alphabetic() && c != '°').next().unwrap_or_default().to_lowercase();
    let is_word = |name: &str| word == name || (name.len() > 2 && word.strip_suffix('s') == Some(name));
    let signed = SIGNS
        .iter()
        .find(|([sign, code], _)| before.ends_with(sign) || before.trim_end().ends_with(code))
        .map(|(_, unit)| *unit);
    let named = english::MEASURED_IN.iter().find(|(names, _)| names.split(' ').any(is_word));
    let named = named
        .or_else(|| chinese::MEASURED_IN.iter().find(|(names, _)| names.split(' ').any(|it| after.starts_with(it))));
    signed.or(named.map(|(_, unit)| *unit))
}
