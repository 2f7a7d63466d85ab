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

    /// By one of its names or its sign, in lower case.
    pub fn named(word: &str) -> Option<Self> {
        let signs = [
            ("$ us$", Self::DOLLAR),
            ("€", Self::EURO),
            ("£", Self::POUND),
            ("¥", Self::YUAN),
            ("h", Self::HOUR),
            ("mi", Self::MILE),
        ];
        let all =
            super::english::measures::MEASURED_IN.iter().chain(super::chinese::measures::MEASURED_IN).chain(&signs);
        let find = |word: &str| all.clone().find(|(names, _)| names.split(' ').any(|name| name == word)).map(|it| it.1);
        find(word).or_else(|| find(word.strip_suffix('s')?))
    }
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
