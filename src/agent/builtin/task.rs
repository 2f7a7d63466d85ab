//! What the user asked for, in a form that a later turn can add to.

use jiff::ZonedDateTime;
use jiff::civil::Time;
use serde::{Deserialize, Serialize};

use super::obstacle::Obstacle;
use super::remark::Remark;
use crate::agent::act::Acts;
use crate::filter::Filter;
use crate::table::Query;
use crate::tools::{
    AddReminder, AddReminderArgs, Calculate, CalculateArgs, Call, CancelReminder, CancelReminderArgs, CompareArgs,
    CompareDocuments, DescribeTables, FileRead, FindArgs, FindText, GetCurrentTime, GetWeather, ListArgs,
    ListDocuments, ListReminders, LlmConfig, NoArgs, OutlineArgs, OutlineDocument, QueryArgs, QueryTable, ReadArgs,
    Remember, RememberArgs, SearchArgs, SearchKnowledge, Snapshot, SystemInfo, TimeArgs, Undo, WeatherArgs,
};
use crate::when::{self, Doubt, When};

/// When a reminder that hangs on a day's forecast is due, if neither it nor a preference says.
const BEFORE_GOING_OUT: Time = Time::constant(8, 0, 0, 0);

/// One request. A sentence may hold several.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task {
    /// The user's words for it, which the tool's result is worded to answer.
    pub words: String,
    pub goal: Goal,
    /// What the task before it has to show for this one to run.
    pub condition: Option<Condition>,
    #[serde(default)]
    pub consent: Consent,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Search {
        query: String,
        path: Option<String>,
        or_else: Option<String>,
        follows: Option<String>,
        obstacle: Option<Obstacle>,
    },
    ListDocuments {
        path: Option<String>,
        tag: Option<String>,
    },
    Tables,
    Table(QueryArgs),
    Find(FindArgs),
    Outline(OutlineArgs),
    Compare(CompareArgs),
    Read {
        path: Option<String>,
        from_line: Option<usize>,
    },
    Config,
    System,
    Time {
        place: Option<String>,
    },
    Calculate {
        expression: Option<String>,
    },
    Weather {
        city: Option<String>,
        when: When,
    },
    Remind {
        text: Option<String>,
        when: When,
    },
    ListReminders,
    Cancel {
        id: Option<i64>,
        text: Option<String>,
    },
    /// An empty value forgets.
    Remember {
        key: String,
        value: String,
    },
    Undo,
    /// A chat model's call, to a tool that the built-in planner does not use.
    Other(Call),
    Say(Remark),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Words that the forecast must bear out, such as "it rains".
    Weather(String),
    Succeeded,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Consent {
    #[default]
    Plain,
    /// The words may not have been a request, or not for this.
    Doubtful,
    /// The user has been asked, and said yes.
    Confirmed,
}

impl Consent {
    pub fn of(acts: Acts) -> Self {
        if acts.is_plain_request() { Self::Plain } else { Self::Doubtful }
    }
}

/// What doing a task takes.
pub enum Move {
    Call(Call),
    /// The call so far, and the question that settles its time.
    AskTime(Call, String),
    /// A change in words, which waits for a yes.
    Offer(String),
    Say(Remark),
}

impl Goal {
    /// The same from `offset` on, if its result comes in pages.
    pub fn page_at(&self, offset: usize) -> Option<Self> {
        let mut goal = self.clone();
        match &mut goal {
            Self::Table(QueryArgs { query: Query { offset: own, .. }, .. })
            | Self::Find(FindArgs { offset: own, .. })
            | Self::Outline(OutlineArgs { offset: own, .. })
            | Self::Compare(CompareArgs { offset: own, .. }) => *own = Some(offset),
            _ => return None,
        }
        Some(goal)
    }
}

impl Task {
    pub fn new(words: &str, goal: Goal) -> Self {
        Self { words: words.to_owned(), goal, condition: None, consent: Consent::Plain }
    }

    /// The call that the task comes to, now or once the user has said more.
    pub fn call(&self, snapshot: &Snapshot) -> Option<Call> {
        match self.consented_move(snapshot) {
            Move::Call(call) | Move::AskTime(call, _) => Some(call),
            Move::Offer(_) | Move::Say(_) => None,
        }
    }

    /// Fills what the user left out from the clock and the preferences.
    pub(super) fn consented_move(&self, snapshot: &Snapshot) -> Move {
        Move::Call(match self.goal.clone() {
            Goal::Search { query, path, or_else, follows, .. } => Call::to::<SearchKnowledge>(&SearchArgs {
                query,
                filter: Filter::at(path),
                k: None,
                mode: None,
                or_else,
                follows,
            }),
            Goal::ListDocuments { path, tag } => Call::to::<ListDocuments>(&ListArgs { path, tag }),
            Goal::Tables => Call::to::<DescribeTables>(&Default::default()),
            Goal::Table(args) => Call::to::<QueryTable>(&args),
            Goal::Find(args) => Call::to::<FindText>(&args),
            Goal::Outline(args) => Call::to::<OutlineDocument>(&args),
            Goal::Compare(args) => Call::to::<CompareDocuments>(&args),
            Goal::Read { path, from_line } => Call::to::<FileRead>(&ReadArgs { path, from_line, to_line: None }),
            Goal::Config => Call::to::<LlmConfig>(&NoArgs {}),
            Goal::System => Call::to::<SystemInfo>(&NoArgs {}),
            Goal::Time { place } => Call::to::<GetCurrentTime>(&TimeArgs { timezone: place }),
            Goal::Calculate { expression } => Call::to::<Calculate>(&CalculateArgs { expression }),
            Goal::Weather { city, when } => {
                let days = when.days(snapshot.now.date());
                Call::to::<GetWeather>(&WeatherArgs {
                    city: city.or_else(|| snapshot.preferences.home_city().map(str::to_owned)),
                    // A day that cannot be placed goes in the user's words, and the tool asks about it.
                    date: when
                        .has_day()
                        .then(|| days.map_or_else(|| self.words.clone(), |days| days.first.to_string())),
                    days: days.map(|days| days.count).filter(|&count| count > 1),
                })
            }
            Goal::Remind { text, when } => {
                let at = self.due(&when, snapshot);
                let call = Call::to::<AddReminder>(&AddReminderArgs {
                    text: text.clone(),
                    at: at.as_ref().ok().map(when::rfc3339),
                });
                match at {
                    Err(doubt) if text.is_some() => return Move::AskTime(call, doubt.question(snapshot.language)),
                    _ => call,
                }
            }
            Goal::ListReminders => Call::to::<ListReminders>(&NoArgs {}),
            Goal::Cancel { id, text } => Call::to::<CancelReminder>(&CancelReminderArgs { id, text }),
            Goal::Remember { key, value } => Call::to::<Remember>(&RememberArgs { key, value }),
            Goal::Undo => Call::to::<Undo>(&NoArgs {}),
            Goal::Other(call) => call,
            Goal::Say(remark) => return Move::Say(remark),
        })
    }

    pub(super) fn due(&self, when: &When, snapshot: &Snapshot) -> Result<ZonedDateTime, Doubt> {
        // With no day named the forecast is today's, and tomorrow morning is too late for it.
        let is_in_time = when.has_day() || snapshot.now.time() < BEFORE_GOING_OUT;
        let on_forecast =
            (is_in_time && matches!(self.condition, Some(Condition::Weather(_)))).then_some(BEFORE_GOING_OUT);
        when.instant(&snapshot.now, snapshot.preferences.reminder_time().or(on_forecast))
    }

    pub fn place(&self) -> Option<&str> {
        match &self.goal {
            Goal::Weather { city: place, .. } | Goal::Time { place } => place.as_deref(),
            _ => None,
        }
    }

    pub fn is_small_talk(&self) -> bool {
        matches!(self.goal, Goal::Say(_))
    }
}
