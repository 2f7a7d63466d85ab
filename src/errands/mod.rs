//! The small jobs that need no documents: weather, reminders, preferences, the time, arithmetic, and what kb knows of
//! itself. Each is a tool, and [`grammar`] reads the requests for them when there is no chat model.

mod about;
mod arithmetic;
mod current_time;
pub mod grammar;
mod http;
mod place;
mod preferences;
mod reminders;
mod undo;
mod weather;
mod when;
mod words;

use std::sync::Arc;

use self::about::{LlmConfig, SystemInfo};
use self::arithmetic::Calculate;
use self::current_time::GetCurrentTime;
use self::preferences::Remember;
pub use self::reminders::{AddReminder, Reminder, Reminders};
use self::reminders::{CancelReminder, ListReminders};
use self::undo::Undo;
use self::weather::{GetWeather, OpenMeteo};
pub use self::when::places::fixed as fixed_zone;
use crate::collection::Collections;
use crate::config::Settings;
use crate::store::Store;
use crate::system::clock::Clock;
use crate::toolkit::toolbox;

toolbox! {
    Config(LlmConfig),
    System(SystemInfo),
    Time(GetCurrentTime),
    Calculate(Calculate),
    Weather(GetWeather),
    AddReminder(AddReminder),
    ListReminders(ListReminders),
    CancelReminder(CancelReminder),
    Remember(Remember),
    Undo(Undo);
}

/// What the errands work with.
pub struct Services {
    settings: Arc<Settings>,
    store: Store,
    collections: Collections,
    reminders: Reminders,
    weather: OpenMeteo,
}

impl Services {
    pub fn new(settings: Arc<Settings>, store: Store, collections: Collections, clock: Clock) -> Self {
        let (reminders, weather) =
            (Reminders::new(&settings, store.clone(), clock), OpenMeteo::new(settings.weather.clone()));
        Self { settings, store, collections, reminders, weather }
    }

    pub fn reminders(&self) -> &Reminders {
        &self.reminders
    }
}
