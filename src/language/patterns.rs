//! The regular expressions with which the planners read a sentence. Case is ignored, and `\b` is the edge of a
//! word in ASCII, so that it also stands between a letter and a Chinese character.

use regex::{Regex, RegexBuilder};

use super::Language;

/// One field of [`Patterns`], as a regular expression that matches it in any language.
macro_rules! cue {
    ($name:ident) => {{
        static ANY: std::sync::LazyLock<regex::Regex> =
            std::sync::LazyLock::new(|| $crate::language::Patterns::any(|language| language.$name));
        &*ANY
    }};
}

/// A list of [`Patterns`] with named groups, language after language.
macro_rules! forms {
    ($name:ident) => {{
        static EACH: std::sync::LazyLock<Vec<regex::Regex>> =
            std::sync::LazyLock::new(|| $crate::language::Patterns::each(|language| language.$name));
        EACH.as_slice()
    }};
}
pub(crate) use {cue, forms};

/// A field is empty where a language has no such words.
pub struct Patterns {
    // The shape of a sentence
    /// A greeting or thanks that only opens the sentence.
    pub pleasantry: &'static str,
    /// Words that make a clause a question, with no closing mark.
    pub question: &'static str,
    /// A word that asks, wherever it stands.
    pub question_word: &'static str,
    /// An ending that does the work of a question mark.
    pub question_ending: &'static str,
    /// An ending that makes an order polite, and asks nothing.
    pub polite_tag: &'static str,
    /// A word that denies, or makes an exception.
    pub negation: &'static str,
    /// A word of telling what was said or done.
    pub hearsay: &'static str,
    /// A word of supposing or wavering.
    pub hedge: &'static str,
    /// Opens a clause that cannot be said alone.
    pub subordinate: &'static str,
    /// What may stand between two requests.
    pub joint: &'static str,
    /// A joint that as often joins two things as two requests.
    pub bare_and: &'static str,
    /// The "what about" of "what about tomorrow?".
    pub fragment_opening: &'static str,
    /// An ending that does the same.
    pub fragment_closing: &'static str,
    /// An ending that adds nothing to a fragment.
    pub fragment_tail: &'static str,
    /// The small words around a place or a time.
    pub filler: &'static str,
    /// Points at something said before.
    pub back_reference: &'static str,
    /// A whole reply that says yes.
    pub agreement: &'static str,
    /// What may stand beside a yes, and is none by itself: thanks, or the verb of the change.
    pub beside_agreement: &'static str,
    /// A whole reply that says no.
    pub refusal: &'static str,

    // What is to change
    /// A reminder, or being reminded.
    pub reminding: &'static str,
    /// The order to remind, after which any words may follow.
    pub remind_me: &'static str,
    /// Taking something away.
    pub removing: &'static str,
    /// Making or storing something.
    pub keeping: &'static str,
    /// A word with which people state a preference, and ask for nothing.
    pub personal_fact: &'static str,
    /// Gives a reminder up, with no word of removing.
    pub dropping: &'static str,
    /// This conversation.
    pub conversation: &'static str,
    /// All that is remembered of the user.
    pub preferences: &'static str,
    /// The preferences and the conversation together.
    pub everything: &'static str,

    // What of kb is asked about
    pub about_preferences: &'static str,
    pub about_memory: &'static str,
    pub about_undo: &'static str,
    pub about_documents: &'static str,
    pub about_time_zones: &'static str,
    /// What "and the memory?" may go on to, after a question about kb or its machine.
    pub about_machine: &'static str,

    // Conditions
    /// "If it rains, remind me", with what comes `before`, the `condition` and the `action`.
    pub condition_first: &'static [&'static str],
    /// The same with no "if" at its head.
    pub condition_implied: &'static [&'static str],
    /// An "if" that is only polite.
    pub courtesy: &'static str,
    /// After this, an "if" is part of what to be reminded of.
    pub checking: &'static str,
    pub weather: &'static str,

    // Follow-ups
    pub here: &'static str,
    pub there: &'static str,
    pub now: &'static str,
    pub also: &'static str,
    /// Moves the reminder just set.
    pub moving: &'static str,
    /// A whole message that asks for more of a document.
    pub more: &'static str,
    pub cited_file: &'static str,
    /// What "and the weather?" names.
    pub tool_subject: &'static str,
    /// A reminder's text that stands for what was just asked.
    pub last_question: &'static str,

    // Questions about documents
    /// Opens a question and adds nothing to it.
    pub search_order: &'static str,
    /// The words of a question that are no part of its topic.
    pub question_frame: &'static str,
    /// Stands for the earlier topic, with the verb that follows it.
    pub topic_pronoun: &'static str,
    /// The "it" of "is it safe to go", which stands for nothing earlier.
    pub empty_pronoun: &'static str,
    /// Asks for steps.
    pub how_to: &'static str,
    /// Asks for a web address.
    pub link: &'static str,
    /// Ends the text before a figure that is rounded.
    pub roughly: &'static str,
    pub first_person: &'static str,
    pub possessive_pronoun: &'static str,
    /// A whole question with no topic of its own.
    pub bare_question: &'static str,
    pub about_the_asker: &'static str,
    /// A question that ends in its verb, with all before that as its group.
    pub subject_and_verb: &'static str,
    /// What "and for the red one?" has besides its subject.
    pub around_subject: &'static str,

    // Searching
    /// Words that make a question of a sentence, and so are not in its answer.
    pub unsought: &'static str,
    /// Each gives the words for "the latest" as `cue`, and the few after them as `it`.
    pub latest: &'static [&'static str],
    /// Each gives as `it` the term whose meaning is asked, with its article.
    pub meaning_of: &'static [&'static str],
    /// With one of these, a question is about one particular thing, and not about a meaning.
    pub particular: &'static str,
    /// A sentence that says what `{term}` is.
    pub definition: &'static str,

    // Questions about whole documents
    /// What people call any document.
    pub document_noun: &'static str,
    /// Each gives the name of the document that a question is put to as `it`, and matches all that is no part of the question.
    pub cited_document: &'static [&'static str],
    /// The same, where `it` may as well be a topic or a place.
    pub placed_document: &'static [&'static str],
    /// Each gives the document to summarise as `it`, or as `topic` where only a file's name or a word such as
    /// "policy" would show that a document is meant.
    pub summary_of: &'static [&'static str],
    /// Each gives the documents to compare as `first` and `second`.
    pub comparison_of: &'static [&'static str],
    /// Each gives as `it` the words whose documents are asked for.
    pub mentioning: &'static [&'static str],
    /// The same for every place where they stand.
    pub occurrences_of: &'static [&'static str],
    pub tagged: &'static [&'static str],
    /// Asks which tables there are.
    pub about_tables: &'static str,
    /// Asks for all that there is of something.
    pub exhaustive: &'static str,
    /// A whole message that asks for the rows behind a figure.
    pub show_rows: &'static str,

    // Arguments
    /// Opens an order to search.
    pub lookup: &'static str,
    pub between_places: &'static str,
    pub closing_courtesy: &'static str,
    /// Each gives what to remind of as `it`.
    pub reminder_text: &'static [&'static str],
    /// Words in the place of a reminder's text that name nothing.
    pub no_subject: &'static str,
    /// A reminder that needs no text.
    pub alarm: &'static str,
    pub before_subject: &'static str,
    pub reminder_id: &'static [&'static str],
    /// What follows an ordinal that picks from a list.
    pub after_ordinal: &'static str,
    pub last_in_list: &'static str,
    /// The words of a cancellation that say nothing of which reminder is meant.
    pub cancel_frame: &'static str,
    /// What is left of a cancellation of every reminder.
    pub all: &'static str,
    pub all_implied: &'static str,
    pub file: &'static [&'static str],
    pub file_called: &'static [&'static str],
    pub line: &'static [&'static str],
    pub folder: &'static [&'static str],
    pub no_folder: &'static str,

    // Preferences
    pub reminder_time_key: &'static str,
    pub unit_key: &'static str,
    pub name_key: &'static str,
    pub city_key: &'static str,
    pub name: &'static [&'static str],
    pub city: &'static [&'static str],
    pub key_and_value: &'static [&'static str],
    pub fact: &'static [&'static str],
    pub forgotten_key: &'static [&'static str],

    // A chat model's replies
    /// How a model says that it has no answer.
    pub no_answer: &'static str,
    pub claim_of_write: &'static str,
}

impl Patterns {
    pub fn of(language: Language) -> &'static Self {
        language.words().patterns
    }

    pub fn any(field: fn(&Self) -> &'static str) -> Regex {
        let each = Language::ALL.map(|language| field(Self::of(language)));
        compiled(&each.into_iter().filter(|pattern| !pattern.is_empty()).collect::<Vec<_>>().join("|"))
    }

    pub fn each(field: fn(&Self) -> &'static [&'static str]) -> Vec<Regex> {
        Language::ALL.into_iter().flat_map(|language| field(Self::of(language))).copied().map(compiled).collect()
    }
}

fn compiled(pattern: &str) -> Regex {
    // Unicode's classes take milliseconds to compile, which every `kb ask` would pay.
    let pattern = pattern.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[a-z]");
    RegexBuilder::new(&pattern).case_insensitive(true).build().expect("the pattern is a constant")
}
