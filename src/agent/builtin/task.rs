//! What the user asked for, in a form that a later turn can add to.

use jiff::civil::Time;
use serde::{Deserialize, Serialize};

use super::remark::Remark;
use crate::agent::Wanted;
use crate::tools::{
    AddReminder, AddReminderArgs, Calculate, CalculateArgs, Call, CancelReminder, CancelReminderArgs, FileRead,
    GetCurrentTime, GetWeather, ListArgs, ListDocuments, ListReminders, LlmConfig, NoArgs, ReadArgs, Remember,
    RememberArgs, SearchArgs, SearchKnowledge, Snapshot, SystemInfo, TimeArgs, WeatherArgs,
};
use crate::when::{self, When};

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
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Goal {
    Search {
        query: String,
        path: Option<String>,
        or_else: Option<String>,
        follows: Option<String>,
    },
    ListDocuments {
        path: Option<String>,
    },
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
    Say(Remark),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Condition {
    /// Words that the forecast must bear out, such as "it rains".
    Weather(String),
    Succeeded,
}

/// What doing a task takes.
pub enum Move {
    Call(Call),
    /// The call so far, and the question that settles its time.
    AskTime(Call, String),
    Say(Remark),
}

impl Task {
    pub fn new(words: &str, goal: Goal) -> Self {
        Self { words: words.to_owned(), goal, condition: None }
    }

    /// Fills what the user left out from the clock and the preferences.
    pub fn next_move(&self, snapshot: &Snapshot) -> Move {
        Move::Call(match self.goal.clone() {
            Goal::Search { query, path, or_else, follows } => {
                Call::to::<SearchKnowledge>(&SearchArgs { query, path, k: None, or_else, follows })
            }
            Goal::ListDocuments { path } => Call::to::<ListDocuments>(&ListArgs { path }),
            Goal::Read { path, from_line } => Call::to::<FileRead>(&ReadArgs { path, from_line }),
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
                // With no day named the forecast is today's, and tomorrow morning is too late for it.
                let is_in_time = when.has_day() || snapshot.now.time() < BEFORE_GOING_OUT;
                let on_forecast =
                    (is_in_time && matches!(self.condition, Some(Condition::Weather(_)))).then_some(BEFORE_GOING_OUT);
                let at = when.instant(&snapshot.now, snapshot.preferences.reminder_time().or(on_forecast));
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
            Goal::Say(remark) => return Move::Say(remark),
        })
    }

    /// Whether nothing is left to ask the user, as far as can be told without calling the tool.
    pub fn is_complete(&self, snapshot: &Snapshot) -> bool {
        match &self.goal {
            Goal::Weather { city: None, .. } => snapshot.preferences.home_city().is_some(),
            Goal::Read { path: None, .. } | Goal::Calculate { expression: None } | Goal::Remind { text: None, .. } => {
                false
            }
            _ => !matches!(self.next_move(snapshot), Move::AskTime(..)),
        }
    }

    pub fn place(&self) -> Option<&str> {
        match &self.goal {
            Goal::Weather { city: place, .. } | Goal::Time { place } => place.as_deref(),
            _ => None,
        }
    }

    fn is_small_talk(&self) -> bool {
        matches!(self.goal, Goal::Say(_))
    }
}

/// The tasks of one turn, in the order spoken.
#[derive(Debug)]
pub struct Plan {
    pub(super) tasks: Vec<Task>,
    /// Whether the turn answers or gives up the request that was waiting.
    pub(super) ends_wait: bool,
}

impl Plan {
    pub fn wanted(&self, snapshot: &Snapshot) -> Vec<Wanted> {
        let wanted = |task: &Task| match task.next_move(snapshot) {
            Move::Call(call) | Move::AskTime(call, _) => {
                Some(Wanted { call, complete: task.is_complete(snapshot), conditional: task.condition.is_some() })
            }
            Move::Say(_) => None,
        };
        self.tasks.iter().filter_map(wanted).collect()
    }

    /// The first task that lacks an argument, with those that hang on it.
    pub fn unfinished(&self, snapshot: &Snapshot) -> Option<Waiting> {
        let first = self.tasks.iter().position(|task| !task.is_complete(snapshot))?;
        let dependent = self.tasks[first + 1..].iter().take_while(|task| task.condition.is_some());
        Waiting::of([&self.tasks[first]].into_iter().chain(dependent).cloned())
    }

    pub fn erases_conversation(&self) -> bool {
        self.tasks.iter().any(|task| matches!(task.goal, Goal::Say(Remark::ConversationErased)))
    }
}

/// A task that the user has been asked about.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Waiting {
    pub(super) task: Task,
    /// Tasks that cannot run before it.
    pub(super) after: Vec<Task>,
    /// Whether the question was the last thing said.
    pub(super) just_asked: bool,
}

impl Waiting {
    pub(super) fn of(tasks: impl IntoIterator<Item = Task>) -> Option<Self> {
        let mut tasks = tasks.into_iter();
        // The user is asked about a task only once its condition has held.
        let task = Task { condition: None, ..tasks.next()? };
        Some(Self { task, after: tasks.collect(), just_asked: true })
    }
}

/// What a follow-up can refer to.
#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    /// The tasks of the last turn that was more than small talk.
    pub(super) last: Vec<Task>,
    /// The last place spoken of, for "there".
    pub(super) place: Option<String>,
    pub(super) waiting: Option<Waiting>,
}

impl Thread {
    pub fn advance(&mut self, plan: Plan, waiting: Option<Waiting>) {
        let still_waiting =
            self.waiting.take().filter(|_| !plan.ends_wait).map(|waiting| Waiting { just_asked: false, ..waiting });
        self.waiting = waiting.or(still_waiting);
        for task in &plan.tasks {
            self.place = task.place().map(str::to_owned).or(self.place.take());
        }
        if !plan.tasks.iter().all(Task::is_small_talk) {
            self.last = plan.tasks;
        }
    }

    /// The words of the request that waits for the user.
    pub fn waiting_for(&self) -> Option<&str> {
        self.waiting.as_ref().map(|waiting| waiting.task.words.as_str())
    }
}
