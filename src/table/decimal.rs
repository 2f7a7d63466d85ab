//! Exact numbers with a decimal point.

use std::fmt;

/// `units` divided by ten to the power of `scale`. Both are small enough that no method overflows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Decimal {
    pub units: i128,
    pub scale: u32,
}

impl Decimal {
    pub fn new(units: impl Into<i128>, scale: u32) -> Self {
        Self { units: units.into(), scale }
    }

    /// The greatest number of units of `scale` that is not above it, and whether that is all of it.
    pub fn floor(self, scale: u32) -> (i128, bool) {
        match scale.checked_sub(self.scale) {
            Some(finer) => (self.units * 10_i128.pow(finer), true),
            None => {
                let step = 10_i128.pow(self.scale - scale);
                (self.units.div_euclid(step), self.units % step == 0)
            }
        }
    }

    /// In units of `scale`, with a half going away from zero.
    pub fn rounded(self, scale: u32) -> i128 {
        let (tenths, _) = Self { units: self.units.abs(), ..self }.floor(scale + 1);
        self.units.signum() * ((tenths + 5) / 10)
    }

    /// To two places, or to four if it is below one.
    pub fn divided_by(self, count: usize) -> Self {
        let count = count.max(1) as i128;
        let scale = if self.units.abs() < count * 10_i128.pow(self.scale) && self.units != 0 { 4 } else { 2 };
        let fine = self.scale.max(scale) + 1;
        Self { units: Self { units: self.floor(fine).0 / count, scale: fine }.rounded(scale), scale }
    }

    /// Without zeros at the end of its decimals.
    pub fn shortest(self) -> Self {
        if self.scale > 0 && self.units % 10 == 0 {
            Self { units: self.units / 10, scale: self.scale - 1 }.shortest()
        } else {
            self
        }
    }

    pub fn whole(self) -> Option<i64> {
        Some(self.floor(0)).filter(|(_, is_exact)| *is_exact).and_then(|(whole, _)| whole.try_into().ok())
    }

    /// With commas between the thousands.
    pub fn grouped(self) -> String {
        let mut text = self.to_string();
        let (start, mut at) = (usize::from(self.units < 0), text.find('.').unwrap_or(text.len()));
        while at > start + 3 {
            at -= 3;
            text.insert(at, ',');
        }
        text
    }
}

impl fmt::Display for Decimal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let digits = format!("{:01$}", self.units.abs(), self.scale as usize + 1);
        let (whole, fraction) = digits.split_at(digits.len() - self.scale as usize);
        write!(f, "{}{whole}{}{fraction}", if self.units < 0 { "-" } else { "" }, if self.scale > 0 { "." } else { "" })
    }
}
