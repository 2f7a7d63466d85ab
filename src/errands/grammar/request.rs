//! Reads the errands in a clause whose meaning is known.

use super::explanation::Topic;
use super::words;
use super::{Acts, Condition, Consent, Errand, Grammar, Meaning, Remark, Task, clauses, slots};
use crate::errands::preferences::EVERY_PREFERENCE;
use crate::errands::when::When;
use crate::errands::{Calculate, CancelReminder, Remember, arithmetic, place};
use crate::intent::wording::{bare, points_back};
use crate::intent::{Intent, Scores};

impl Grammar<'_> {
    /// `earlier` are the errands of the clauses before this one, if there are any clauses before it.
    pub fn tasks(&self, meaning: Meaning, text: &str, earlier: Option<&[Task]>) -> Vec<Task> {
        let unchanged = Errand::Say(Remark::Unchanged);
        let (goals, consent) = match meaning {
            Meaning::Read(intent) => (self.errands(intent, text, earlier), Consent::Plain),
            Meaning::Write(intent, consent) => (self.errands(intent, text, earlier), consent),
            Meaning::Forbids => (vec![self.unwanted_reminder(text).unwrap_or(unchanged)], Consent::Doubtful),
            Meaning::Mentions => ([unchanged].into_iter().chain(explanations(text)).collect(), Consent::Plain),
        };
        // An erasure cannot be undone, so even a plain request for one is asked about.
        let consent = if goals.iter().any(Errand::erases_conversation) { Consent::Doubtful } else { consent };
        goals.into_iter().map(|goal| Task { consent, ..Task::new(text, goal) }).collect()
    }

    /// "Don't remind me about the rent" may give up a reminder that is pending.
    fn unwanted_reminder(&self, text: &str) -> Option<Errand> {
        let forbids_reminding = words::reminding().is_match(text) && !words::removing().is_match(text);
        let call = CancelReminder { id: None, text: Some(slots::cancel_target(text).filter(|_| forbids_reminding)?) };
        let task = Task { consent: Consent::Doubtful, ..Task::new(text, Errand::Cancel(call)) };
        task.is_offer(self.state).then_some(task.goal)
    }

    /// The forecast that settles `condition`, and then the action. Also whether they replace the last of `earlier`,
    /// which asked for the same forecast.
    pub fn conditional(&self, condition: &str, action: &str, earlier: Option<&[Task]>) -> (Vec<Task>, bool) {
        if !clauses::is_about_weather(condition) {
            return (vec![Task::new(action, Errand::Say(Remark::ConditionUnsupported))], false);
        }
        let cancels = Scores::of(action).best() == Intent::CancelReminder;
        let mut goal = if cancels { self.cancellation(action) } else { self.reminder(action) };
        let (mut city, mut day) = self.forecast_in_question(condition, earlier);
        let asked = earlier.and_then(<[Task]>::last).filter(|task| match &task.goal {
            Errand::Weather { city: its_city, when } => {
                (its_city.is_none() || *its_city == city) && (!when.has_day() || *when == day)
            }
            _ => false,
        });
        if let Errand::Remind { when, .. } = &mut goal {
            // Whichever half names the day names it for both.
            match (day.has_day(), when.has_day()) {
                (true, false) => *when = day.clone().amended(when.clone()),
                (false, true) => day = when.clone(),
                _ => {}
            }
        }
        city = city.or_else(|| place::known(action).map(|mention| mention.name));
        let forecast = Task::new(asked.map_or(condition, |task| &task.words), Errand::Weather { city, when: day });
        let condition = Some(Condition::Weather(condition.to_owned()));
        let consent = if cancels && self.may_spare(action) { Consent::Doubtful } else { Consent::of(Acts::of(action)) };
        (vec![forecast, Task { condition, consent, ..Task::new(action, goal) }], asked.is_some())
    }

    /// Empty for an intent that is no errand.
    fn errands(&self, intent: Intent, text: &str, earlier: Option<&[Task]>) -> Vec<Errand> {
        let each_place = |goal: &dyn Fn(Option<String>) -> Errand, otherwise: Option<String>| {
            let places = slots::places(text);
            if places.is_empty() { vec![goal(otherwise)] } else { places.into_iter().map(Some).map(goal).collect() }
        };
        vec![match intent {
            Intent::Config | Intent::Recall => Errand::Config,
            Intent::System => Errand::System,
            Intent::Time if let Some([_, to]) = place::conversion(text) => Errand::Time { place: Some(to) },
            Intent::Time if let Some(zone) = slots::zone(text) => Errand::Time { place: Some(zone) },
            Intent::Time => {
                let there = words::there().is_match(text).then(|| self.place_in_question(earlier)).flatten();
                return each_place(&|place| Errand::Time { place }, there);
            }
            Intent::Calculate => {
                let previous = self.thread.result.as_deref().filter(|_| points_back(text));
                Errand::Calculate(Calculate { expression: arithmetic::expression(text, previous) })
            }
            Intent::Weather => {
                let (city, when) = self.forecast_in_question(text, earlier);
                return each_place(&|city| Errand::Weather { city, when: when.clone() }, city);
            }
            Intent::AddReminder => self.reminder(text),
            Intent::ListReminders => Errand::ListReminders,
            Intent::CancelReminder => self.cancellation(text),
            Intent::Remember => slots::preference(text)
                .map_or(Errand::Say(Remark::WhatToRemember), |(key, value)| Errand::Remember(Remember { key, value })),
            Intent::Forget => return forgetting(text),
            Intent::Explain => return explanations(text).collect(),
            Intent::Undo => Errand::Undo,
            Intent::Decline => Errand::Say(Remark::Dropped),
            _ => return Vec::new(),
        }]
    }

    /// The city and day that words about the weather name, or else those just spoken of.
    fn forecast_in_question(&self, text: &str, earlier: Option<&[Task]>) -> (Option<String>, When) {
        let (when, _) = slots::time(text);
        let named = place::find(text).map(|mention| mention.name);
        if named.is_some() || words::here().is_match(text) {
            return (named, when);
        }
        let just_asked = earlier.unwrap_or(&self.last).iter().rev().find_map(|task| match &task.goal {
            Errand::Weather { city, when } => Some((city.clone(), when.clone())),
            _ => None,
        });
        match just_asked {
            Some((city, _)) if when.has_day() || words::now().is_match(text) => (city, when),
            Some(same) => same,
            None if words::there().is_match(text) => (self.place_in_question(earlier), when),
            None => (last_place(earlier), when),
        }
    }

    fn place_in_question(&self, earlier: Option<&[Task]>) -> Option<String> {
        last_place(earlier).or_else(|| self.thread.place.clone())
    }

    fn reminder(&self, text: &str) -> Errand {
        let (when, rest) = slots::time(text);
        let text = slots::reminder_text(&rest).map(|text| match self.last_question {
            Some(question) if words::last_question().is_match(&text) => bare(question).to_owned(),
            _ => text,
        });
        Errand::Remind { text, when }
    }

    fn cancellation(&self, text: &str) -> Errand {
        let target = slots::cancel_target(text);
        let is_the_only_one = self.state.reminders.len() == 1 && slots::ordinal(text, 1).is_some();
        let means_just_set = target.is_none() || words::last_in_list().is_match(bare(text)) || is_the_only_one;
        let speaks_of_reminders = words::reminding().is_match(text) || self.thread.has_listed;
        match self.chosen_reminder(text).or(self.thread.reminder.filter(|_| means_just_set)) {
            Some(id) => Errand::cancel(id),
            // With no reminder in sight, a bare "cancel that" must not take the only one pending.
            None if target.is_none() && !speaks_of_reminders => Errand::Say(Remark::Dropped),
            None => Errand::Cancel(CancelReminder { id: None, text: target }),
        }
    }

    /// The reminder that a number, or a place in the list just shown, picks out.
    pub(super) fn chosen_reminder(&self, text: &str) -> Option<i64> {
        let shown = &self.thread.shown;
        slots::reminder_id(text).or_else(|| Some(shown[slots::ordinal(text, shown.len())?]))
    }
}

fn last_place(tasks: Option<&[Task]>) -> Option<String> {
    tasks?.iter().rev().find_map(Task::place).map(str::to_owned)
}

fn explanations(text: &str) -> impl Iterator<Item = Errand> {
    Topic::all_in(text).into_iter().map(|topic| Errand::Say(Remark::Explanation(topic)))
}

fn forgetting(text: &str) -> Vec<Errand> {
    let forget = |key: &str| Errand::Remember(Remember { key: key.to_owned(), value: String::new() });
    let conversation = Errand::Say(Remark::ConversationErased);
    if words::conversation().is_match(text) {
        vec![conversation]
    } else if words::preferences().is_match(text) {
        vec![forget(EVERY_PREFERENCE)]
    } else if words::everything().is_match(text) {
        vec![forget(EVERY_PREFERENCE), conversation]
    } else {
        vec![slots::preference_key(text).map_or(Errand::Say(Remark::WhatToForget), |key| forget(&key))]
    }
}
