//! `get_current_time`

use jiff::ZonedDateTime;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::words::Message;
use crate::context::Context;
use crate::errands::when::{self, places};
use crate::errands::{Services, place};
use crate::system::clock::rfc3339;
use crate::toolkit::{Report, Snapshot, Source, Tool, ToolError, given};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct GetCurrentTime {
    /// An IANA zone, a city or an offset such as UTC+8. Default: the user's zone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timezone: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct CurrentTime {
    datetime: String,
    date: String,
    time: String,
    weekday: String,
    timezone: String,
    #[serde(skip)]
    now: ZonedDateTime,
    /// The place as the caller named it.
    #[serde(skip)]
    place: Option<String>,
}

impl Tool for GetCurrentTime {
    const NAME: &str = "get_current_time";
    const DESCRIPTION: &str =
        "Give the date, time and weekday, here or elsewhere. Example: {\"timezone\": \"Asia/Tokyo\"}";
    const SOURCE: Source = Source::User;
    type Services = Services;
    type Report = CurrentTime;

    fn run(&self, _: &Services, _: &Context, snapshot: &Snapshot) -> Result<CurrentTime, ToolError> {
        let place = given(&self.timezone).filter(|name| !name.eq_ignore_ascii_case("local"));
        let now = match place {
            None => snapshot.now.clone(),
            Some(name) => snapshot.now.with_time_zone(places::zone(name).ok_or_else(|| {
                let question = snapshot.language.say(Message::UnknownZone { name });
                ToolError::needs("timezone", question)
            })?),
        };
        let timezone = when::say_zone(&now);
        Ok(CurrentTime {
            datetime: rfc3339(&now),
            date: now.date().to_string(),
            time: now.strftime("%H:%M").to_string(),
            weekday: now.strftime("%A").to_string(),
            place: place.filter(|name| *name != timezone).map(str::to_owned),
            timezone,
            now,
        })
    }
}

impl Report for CurrentTime {
    fn say(&self, snapshot: &Snapshot) -> String {
        let (language, time, zone) = (snapshot.language, &self.time, &self.timezone);
        let today = when::say_date(self.now.date(), language);
        let mut text = language.say(Message::TimeNow { time, today: &today, zone, place: self.place.as_deref() });
        if let Some(other) = self.other_moment(snapshot) {
            text = format!("{other}{}{text}", language.marks().space);
        }
        text
    }
}

impl CurrentTime {
    /// Answers "what is the date next Friday?" and "what time is it in three hours?".
    fn other_moment(&self, snapshot: &Snapshot) -> Option<String> {
        let (language, said) = (snapshot.language, when::find(&snapshot.question)?.when);
        if said.has_time() {
            let zone = place::conversion(&snapshot.question).and_then(|[from, _]| places::zone(&from));
            let now = zone.map_or_else(|| snapshot.now.clone(), |zone| snapshot.now.with_time_zone(zone));
            let at = said.instant(&now, None).ok()?.with_time_zone(self.now.time_zone().clone());
            let at = when::say_instant(&at, language);
            return Some(language.say(Message::ThatMoment { at: &at }));
        }
        let date = said.days(self.now.date())?.first;
        let (day, distance) = (when::say_date(date, language), (date - self.now.date()).get_days());
        match distance {
            0 => None,
            2.. => Some(language.say(Message::DayAhead { day: &day, distance })),
            _ => Some(language.say(Message::ThatDay { day: &day })),
        }
    }
}
