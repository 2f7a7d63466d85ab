//! What the user asked for, in a form that a later turn can add to.

use jiff::ZonedDateTime;
use jiff::civil::Time;
use serde::{Deserialize, Serialize};

use super::{Acts, Remark, State};
use crate::errands::preferences::EVERY_PREFERENCE;
use crate::errands::when::{self, Doubt, When};
use crate::errands::{
    AddReminder, Calculate, Call, CancelReminder, GetCurrentTime, GetWeather, ListReminders, LlmConfig, Output,
    Remember, SystemInfo, Undo,
};
use crate::system::clock::rfc3339;

/// When a reminder that hangs on a day's forecast is due, if neither it nor a preference says.
const BEFORE_GOING_OUT: Time = Time::constant(8, 0, 0, 0);

/// One request. A sentence may hold several.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Task<G = Errand> {
    /// The user's words for it, which the tool's result is worded to answer.
    pub words: String,
    pub goal: G,
    /// What the task before it has to show for this one to run.
    pub condition: Option<Condition>,
    #[serde(default)]
    pub consent: Consent,
}

/// A call's own arguments, but where a time is kept as it was said, so that a later message can amend it.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Errand {
    Config,
    System,
    Time { place: Option<String> },
    Calculate(Calculate),
    Weather { city: Option<String>, when: When },
    Remind { text: Option<String>, when: When },
    ListReminders,
    Cancel(CancelReminder),
    Remember(Remember),
    Undo,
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

/// What doing a task takes.
pub enum Move<C = Call> {
    Call(C),
    /// The call so far, and the question that completes it.
    Ask(C, String),
    /// A change in words, which waits for a yes.
    Offer(String),
    Say(Remark),
}

impl Consent {
    pub(super) fn of(acts: Acts) -> Self {
        if acts.is_plain_request() { Self::Plain } else { Self::Doubtful }
    }
}

impl Condition {
    /// Fails if the task must not run after this result of the one before it, with what to say if anything.
    pub fn check(&self, before: Option<&Output>, state: &State) -> Result<(), Option<Remark>> {
        let holds = match (self, before) {
            (Self::Succeeded, _) => return before.map(drop).ok_or(None),
            (Self::Weather(words), Some(Output::Weather(it))) => {
                it.holds(words, state.preferences.prefers_fahrenheit())
            }
            (Self::Weather(_), _) => None,
        };
        holds.ok_or(Some(Remark::ConditionUnknown))?.then_some(()).ok_or(Some(Remark::ConditionFalse))
    }
}

impl Call {
    /// A preference may fill an argument of a later call.
    pub fn informs_later_calls(&self) -> bool {
        matches!(self, Self::Remember(_))
    }
}

impl Errand {
    /// The errand of a chat model's call, if that is a write.
    pub fn of_write(call: &Call) -> Option<Self> {
        Some(match call.clone() {
            Call::AddReminder(AddReminder { text, at }) => {
                Self::Remind { text, when: at.and_then(|at| when::reply(&at)).unwrap_or_default() }
            }
            Call::CancelReminder(call) => Self::Cancel(call),
            Call::Remember(call) => Self::Remember(call),
            Call::Undo(_) => Self::Undo,
            _ => return None,
        })
    }

    pub(super) fn cancel(id: i64) -> Self {
        Self::Cancel(CancelReminder { id: Some(id), text: None })
    }

    pub fn erases_conversation(&self) -> bool {
        matches!(self, Self::Say(Remark::ConversationErased))
    }

    pub fn forgets_all_preferences(&self) -> bool {
        matches!(self, Self::Remember(Remember { key, .. }) if key == EVERY_PREFERENCE)
    }

    /// A chat model cannot erase a conversation, does not know how kb works, and must not settle a doubt about a write.
    pub fn is_for_kb_alone(&self) -> bool {
        use Remark::{ConversationErased, Explanation, Lapsed, Unchanged};
        matches!(self, Self::Undo | Self::Say(ConversationErased | Unchanged | Lapsed | Explanation(_)))
    }
}

impl<G> Task<G> {
    pub fn new(words: &str, goal: G) -> Self {
        Self { words: words.to_owned(), goal, condition: None, consent: Consent::Plain }
    }

    pub fn with_goal<H>(&self, goal: H) -> Task<H> {
        Task { words: self.words.clone(), goal, condition: self.condition.clone(), consent: self.consent }
    }
}

impl Task {
    /// Fills what the user left out from the clock and the preferences.
    pub fn consented_move(&self, state: &State) -> Move {
        Move::Call(match self.goal.clone() {
            Errand::Config => Call::Config(LlmConfig {}),
            Errand::System => Call::System(SystemInfo {}),
            Errand::Time { place } => Call::Time(GetCurrentTime { timezone: place }),
            Errand::Calculate(call) => Call::Calculate(call),
            Errand::Weather { city, when } => {
                let days = when.days(state.now.date());
                Call::Weather(GetWeather {
                    city: city.or_else(|| state.preferences.home_city().map(str::to_owned)),
                    // A day that cannot be placed goes in the user's words, and the tool asks about it.
                    date: when
                        .has_day()
                        .then(|| days.map_or_else(|| self.words.clone(), |days| days.first.to_string())),
                    days: days.map(|days| days.count).filter(|&count| count > 1),
                })
            }
            Errand::Remind { text, when } => {
                let at = self.due(&when, state);
                let call = Call::AddReminder(AddReminder { text: text.clone(), at: at.as_ref().ok().map(rfc3339) });
                match at {
                    Err(doubt) if text.is_some() => return Move::Ask(call, doubt.question(state.language)),
                    _ => call,
                }
            }
            Errand::ListReminders => Call::ListReminders(ListReminders {}),
            Errand::Cancel(call) => Call::CancelReminder(call),
            Errand::Remember(call) => Call::Remember(call),
            Errand::Undo => Call::Undo(Undo {}),
            Errand::Say(remark) => return Move::Say(remark),
        })
    }

    /// Whether nothing is left to ask the user, as far as can be told without calling the tool.
    pub fn is_complete(&self, state: &State) -> bool {
        match &self.goal {
            Errand::Weather { city: None, .. } => state.preferences.home_city().is_some(),
            Errand::Calculate(Calculate { expression: None }) | Errand::Remind { text: None, .. } => false,
            _ => !matches!(self.next_move(state), Move::Ask(..) | Move::Offer(_)),
        }
    }

    pub(super) fn due(&self, when: &When, state: &State) -> Result<ZonedDateTime, Doubt> {
        // With no day named the forecast is today's, and tomorrow morning is too late for it.
        let is_in_time = when.has_day() || state.now.time() < BEFORE_GOING_OUT;
        let on_forecast =
            (is_in_time && matches!(self.condition, Some(Condition::Weather(_)))).then_some(BEFORE_GOING_OUT);
        when.instant(&state.now, state.preferences.reminder_time().or(on_forecast))
    }

    pub(super) fn place(&self) -> Option<&str> {
        match &self.goal {
            Errand::Weather { city: place, .. } | Errand::Time { place } => place.as_deref(),
            _ => None,
        }
    }
}
