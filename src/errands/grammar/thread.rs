//! What a later message can refer to.

use serde::{Deserialize, Serialize};

use super::{Errand, State, Task};
use crate::errands::reminders::Choice;
use crate::errands::{Call, Output};

#[derive(Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Thread {
    /// The last place spoken of, for "there".
    pub(super) place: Option<String>,
    /// The reminder that was set in the last turn that used any tool, for "cancel that".
    pub(super) reminder: Option<i64>,
    /// What was calculated in that turn, for "and times 2?".
    pub(super) result: Option<String>,
    /// Whether that turn listed the reminders.
    pub(super) has_listed: bool,
    /// The reminders that the last reply showed, in order, for "the second one".
    pub(super) shown: Vec<i64>,
}

impl Thread {
    /// Notes the errands of a turn. `calls` is `None` if it used no tool, and has no output for a call that failed.
    pub fn advance(&mut self, tasks: &[Task], calls: Option<&[(&Call, Option<&Output>)]>, state: &State) {
        self.place = tasks.iter().rev().find_map(Task::place).map(str::to_owned).or(self.place.take());
        self.shown.clear();
        let Some(calls) = calls else { return };
        *self = Self { place: self.place.take(), ..Self::default() };
        let asked = tasks.iter().find(|task| matches!(task.goal, Errand::ListReminders)).map_or("", |task| &task.words);
        for (call, output) in calls {
            match (call, output) {
                (_, Some(Output::AddReminder(added))) => self.reminder = Some(added.reminder.id),
                (_, Some(Output::Calculate(calculation))) => self.result = Some(calculation.result.clone()),
                (_, Some(Output::ListReminders(pending))) => {
                    let shown =
                        pending.due_on_days_in(asked, state.now.date()).unwrap_or_else(|| pending.reminders.clone());
                    (self.has_listed, self.shown) = (true, shown.iter().map(|it| it.id).collect());
                }
                (Call::CancelReminder(call), None) if let Choice::Several(several) = state.choice(call) => {
                    self.shown = several.iter().map(|it| it.id).collect();
                }
                _ => {}
            }
        }
    }

    /// Called after a chat model's reply, as kb does not know in which order that listed the reminders.
    pub fn forget_order(&mut self) {
        self.shown.clear();
    }
}
