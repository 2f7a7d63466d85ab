//! The current time and the user's time zone. A test or an evaluation can fix both.

use jiff::tz::TimeZone;
use jiff::{Timestamp, ZonedDateTime};

use crate::error::{Error, Result};

/// `2027-03-05T09:00:00+08:00`
pub fn rfc3339(at: &ZonedDateTime) -> String {
    at.strftime("%Y-%m-%dT%H:%M:%S%:z").to_string()
}

#[derive(Debug, Clone)]
pub struct Clock {
    fixed: Option<Timestamp>,
    zone: TimeZone,
}

impl Clock {
    /// Reads `TZ` and `KB_NOW`.
    pub fn from_environment() -> Result<Self> {
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let fixed = variable("KB_NOW")
            .map(|text| {
                text.parse().map_err(|_| {
                    Error::invalid(format!(
                        "KB_NOW is {text:?}; give an RFC 3339 time such as 2026-03-02T09:00:00+08:00"
                    ))
                })
            })
            .transpose()?;
        let zone = match (TimeZone::try_system(), variable("TZ")) {
            (Ok(zone), _) => zone,
            (Err(_), None) => TimeZone::UTC,
            (Err(_), Some(name)) => {
                return Err(Error::invalid(format!("TZ is {name:?}; give a zone such as Asia/Shanghai")));
            }
        };
        Ok(Self { fixed, zone })
    }

    pub fn fixed(now: &ZonedDateTime) -> Self {
        Self { fixed: Some(now.timestamp()), zone: now.time_zone().clone() }
    }

    /// The same clock in another time zone, if one is given.
    pub fn in_zone(&self, zone: Option<&TimeZone>) -> Self {
        Self { fixed: self.fixed, zone: zone.unwrap_or(&self.zone).clone() }
    }

    pub fn timestamp(&self) -> Timestamp {
        self.fixed.unwrap_or_else(Timestamp::now)
    }

    pub fn now(&self) -> ZonedDateTime {
        ZonedDateTime::new(self.timestamp(), self.zone.clone())
    }

    pub fn zone(&self) -> &TimeZone {
        &self.zone
    }
}
