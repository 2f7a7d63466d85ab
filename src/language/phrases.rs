//! The phrases that tools and the time grammar listen for, in the [`Scanner`](super::Scanner)'s notation.

/// One field of [`Phrases`], with the alternatives of every language.
macro_rules! phrases {
    ($name:ident) => {{
        static JOINED: std::sync::LazyLock<String> =
            std::sync::LazyLock::new(|| $crate::language::Phrases::joined(|language| language.$name));
        JOINED.as_str()
    }};
}
pub(crate) use phrases;

/// A field is empty where a language has no such phrase.
pub struct Phrases {
    // Around a time
    /// Words that introduce a time and go with it when it is taken out of the sentence.
    pub before_time: &'static str,
    pub after_time: &'static str,
    pub within_time: &'static str,
    /// The time next to one of these is the reminder's own; another may be part of its text.
    pub cue_before_time: &'static str,
    pub cue_after_time: &'static str,
    /// What a reminder is for can tell which half of the day is meant.
    pub morning_occasion: &'static str,
    pub night_occasion: &'static str,
    /// Of a time that comes twice.
    pub first_pass: &'static str,
    pub second_pass: &'static str,
    pub possessive: &'static str,
    /// After these, a day is what a reminder is about.
    pub before_topic: &'static str,
    pub reminder: &'static str,
    /// What ends the time of a request.
    pub before_subject: &'static str,

    // Reminders and preferences
    pub all_reminders: &'static str,
    pub newest_reminder: &'static str,
    /// Words that say nothing about which reminder is meant.
    pub any_reminder: &'static str,
    /// Other names for the key of each preference that kb acts on.
    pub home_city_key: &'static str,
    pub reminder_time_key: &'static str,
    pub unit_key: &'static str,
    pub name_key: &'static str,
    pub every_key: &'static str,
    pub celsius_value: &'static str,
    pub fahrenheit_value: &'static str,

    // What is asked of kb itself
    pub about_models: &'static str,
    pub about_context: &'static str,
    pub about_files: &'static str,
    pub about_collection: &'static str,
    pub about_network: &'static str,
    pub about_preferences: &'static str,
    pub about_tools: &'static str,
    pub about_os: &'static str,
    pub about_cpu: &'static str,
    pub about_memory: &'static str,
    pub about_process: &'static str,

    // Documents
    /// What people ask of a document as a whole.
    pub gist: &'static str,
    /// These tell the names of two versions apart.
    pub version: &'static str,

    // Places
    /// Without spaces, a place stands between the opening of the clause and what is asked about it.
    pub before_unspaced_place: &'static str,
    pub after_unspaced_place: &'static str,
    pub no_unspaced_place: &'static str,
    /// What comes before a place, where words are spaced.
    pub before_place: &'static str,
    /// Words that are no part of a place's name, and so end it.
    pub no_place: &'static str,
    pub after_place: &'static str,

    // Weather
    pub rain: &'static str,
    pub dry: &'static str,
    pub snow: &'static str,
    pub storm: &'static str,
    pub fog: &'static str,
    pub sunny: &'static str,
    pub cloudy: &'static str,
    pub windy: &'static str,
    pub cold: &'static str,
    pub warm: &'static str,
    pub hot: &'static str,
    pub freezing: &'static str,
    pub bad_weather: &'static str,
    pub below: &'static str,
    pub above: &'static str,
    pub or_below: &'static str,
    pub or_above: &'static str,
    pub minus: &'static str,
    pub degrees: &'static str,
    pub fahrenheit_unit: &'static str,
    pub celsius_unit: &'static str,
    pub not_degrees: &'static str,
    pub fahrenheit: &'static str,
    pub celsius: &'static str,
    pub now: &'static str,
    pub negation: &'static str,
    /// These hold a negation and deny nothing.
    pub false_negation: &'static str,
    /// "How hot is it?" wants the figures, and no yes or no.
    pub how_much: &'static str,

    // Arithmetic
    pub before_sum: &'static str,
    /// Words that hold a numeral or an operator and mean neither.
    pub idioms: &'static str,
    pub pi: &'static str,
    pub half: &'static str,
    pub and_a_half: &'static str,
    pub one_of: &'static str,
    pub decimal_point: &'static str,
    pub before_percent: &'static str,
    pub after_percent: &'static str,
    pub after_denominator: &'static str,
    /// Around a price given in tenths.
    pub before_tenths: &'static str,
    pub after_tenths: &'static str,
    pub fold: &'static str,
}

impl Phrases {
    pub fn joined(field: fn(&Self) -> &'static str) -> String {
        let each = super::Language::ALL.map(|language| field(language.words().phrases));
        each.into_iter().filter(|phrases| !phrases.is_empty()).collect::<Vec<_>>().join("|")
    }
}
