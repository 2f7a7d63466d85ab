//! What kb says in English.

use crate::language::tables::{Compute, Order, Relation};
use crate::language::weather::{Condition, Sky};
use crate::language::{Marks, Message};

pub const MARKS: Marks = Marks { space: " ", comma: ", ", colon: ": " };

pub fn say(message: Message) -> String {
    match message {
// Conversation
Message::NothingSaidYet => "Nothing has been said in this conversation yet.".into(),
Message::Greeting => "Hello. Ask me about your documents, or ask what else I can do.".into(),
Message::Acknowledged => "All right. I'm here if you need anything else.".into(),
Message::Dropped => "All right, I'll leave it.".into(),
Message::Unsupported => "I can't do that: none of my tools serves it. Ask \"what can you do?\" to see what they do.".into(),
Message::TooManyRequests => "That is more than I do in one go, so I stopped here. Please ask for the rest again.".into(),
Message::OutOfRounds => "I ran out of steps before finishing. Please ask for the rest again.".into(),
Message::ConditionFalse => "The forecast does not meet your condition, so I left your reminders as they were.".into(),
Message::ConditionUnknown => "I could not check your condition, so I left your reminders as they were.".into(),
Message::ConditionUnsupported => "The only condition that I can check is the weather, so I left your reminders as they were. Give me a time instead.".into(),
Message::WhatToRemember => "I could not tell what to remember. Try \"remember that my desk is 42\" or \"I live in Leeds\".".into(),
Message::WhatToForget => "I forgot nothing. Try \"forget my home city\", \"forget this conversation\" or \"forget everything\".".into(),
Message::ConversationErased => "I have forgotten this conversation.".into(),
Message::SourceRemoved => "(The source has been removed.)".into(),
Message::EndOfDocument => "That was the end of the document.".into(),
Message::YouAsked => "You asked, most recent last:".into(),
Message::NotAnswered { question } => format!("Not answered: {question}"),
Message::StillWaiting { request } => format!("Waiting for you: {request}"),
Message::AnsweredWithout { planner, reason } => format!("(Answered without {planner}: {reason})"),
Message::NoAnswer => "I have no answer to that.".into(),
Message::PartlyRead { path } => format!("Only a part of {path} was read."),

// Changes that were not plainly asked for
Message::Unchanged => "I have changed nothing.".into(),
Message::Offer { changes } => format!("Shall I do this?{changes}\nSay yes or no."),
Message::OfferLapsed => "That offer has been answered already or has expired, so I have changed nothing. Ask again if you still want it.".into(),
Message::OfferNeedsSession => "\nI can take your answer only within a conversation: ask again in `kb chat`, or name a session.".into(),
Message::Called { tool, arguments } => format!("I called {tool} with {arguments}."),
Message::WouldRemind { text, time } => format!("Set a reminder for {time}: {text}"),
Message::WouldRemindLater { text } => format!("Set a reminder: {text}"),
Message::WouldSetSomeReminder => "Set a reminder".into(),
Message::WouldCancel { reminder } => format!("Cancel reminder {reminder}"),
Message::WouldCancelAll { total } => format!("Cancel all {total} of your reminders"),
Message::WouldRemember { label, value } => format!("Remember your {label}: {value}"),
Message::WouldForget { label } => format!("Forget your {label}"),
Message::WouldForgetAll => "Forget all your preferences".into(),
Message::WouldErase => "Erase this conversation for good".into(),
Message::WouldCall { tool, arguments } => format!("Call {tool} with {arguments}"),
Message::Withdrawn => "I withdraw the text above. This is the reply:".into(),
Message::WouldUndo => "Take back the last change to your reminders or preferences".into(),

// Undo
Message::NothingToUndo => "There is no change to take back. I can undo the last one to your reminders or preferences, once.".into(),
Message::Undone => "I took back the last change:".into(),
Message::ReminderRemoved { reminder } => format!("Removed reminder {reminder}"),
Message::ReminderRestored { reminder } => format!("Restored reminder {reminder}"),
Message::PreferenceRestored { label, value } => format!("Your {label} is {value} again"),
Message::PreferenceRemoved { label } => format!("Your {label} is no longer stored"),

// How kb works
Message::AboutReminders => "To set a reminder, say \"remind me on Friday at 3pm to send the invoice\". \"List my reminders\" shows them. To cancel one, say \"cancel the invoice reminder\" or \"cancel reminder 2\"; \"cancel all my reminders\" clears them. A reminder rings once, and \"undo\" takes back the last change.".into(),
Message::AboutConversations => "I keep a conversation until you erase it. To erase this one, say \"forget this conversation\", or type /forget in `kb chat`. That cannot be undone, and it leaves your reminders, preferences and documents as they are. \"Forget everything\" erases your preferences too.".into(),
Message::AboutPreferences => "I keep a preference across conversations when you tell me one, such as \"I live in Leeds\" or \"remember that my desk is 42\"; saying another replaces it. \"What do you remember about me?\" shows them. To remove one, say \"forget my home city\", or \"clear my preferences\" for all. \"Undo\" takes back the last change.".into(),
Message::AboutUndo => "Say \"undo\" to take back the last change to your reminders or preferences. It goes back one change, and cannot bring back an erased conversation or what \"forget everything\" erased.".into(),
Message::AboutDocuments => "Add documents with `kb ingest PATH`, or upload them on the page; ingest again after they change. `kb list` shows them, and `kb remove PATH` takes one out. I never change your files.".into(),
Message::AboutTimeZones => "I read and state times in your zone: the browser's on the page, `timezone` in an HTTP request, and otherwise `TZ`. You can also name one, as in \"9am London time\".".into(),

// Times
Message::WhatTime => "At what time should I remind you?".into(),
Message::WhichDay => "Which day do you mean? Name a weekday, or a date such as 4 March.".into(),
Message::TimePassed => "That time has already passed. When should I remind you?".into(),
Message::NoSuchTime => "There is no such date or time. When should I remind you?".into(),
Message::SeveralTimes => "That could be more than one time. Which day and time do you mean?".into(),
Message::CannotRepeat => "A reminder rings once and cannot repeat. Which day and time should I set?".into(),
Message::WhichMidnight => "Do you mean the start of that day or its end? Say 00:00 or 23:59.".into(),
Message::TimeSkipped => "The clocks go forward that day and skip that time. What time should I use?".into(),
Message::TimeComesTwice => "The clocks go back that day, so that time comes twice. The first or the second?".into(),
Message::TimeUnclear => "I understood only part of that time. Which day and time do you mean?".into(),
Message::Date { date } => date.strftime("%A, %Y-%m-%d").to_string(),
Message::DateAndTime { date, time } => format!("{date} at {time}"),
Message::TimeNow { time, today, zone, place } => { let within = place.map(|place| format!(" in {place}")).unwrap_or_default(); format!("It is {time} on {today}{within} ({zone}).") },
Message::UnknownZone { name } => format!("I don't know the time zone of {name}. Which large city or zone is it in, such as Europe/Paris?"),
Message::ThatMoment { at } => format!("That is {at}."),
Message::DayAhead { day, distance } => format!("That is {day}, in {distance} days."),
Message::ThatDay { day } => format!("That day is {day}."),

// Reminders
Message::WhatToRemindOf => "What should I remind you of?".into(),
Message::ReminderTooLong { limit } => format!("A reminder holds at most {limit} characters; please shorten it."),
Message::ReminderSet { id, time, zone, text } => format!("Reminder #{id} is set for {time} ({zone}): {text}"),
Message::NoReminders => "You have no reminders.".into(),
Message::NoneDueThen { total } => format!("You have no reminders then, and {total} at other times."),
Message::DueThen { count, total } => format!("Due then, {count} of your {total}:"),
Message::Reminders { total } => format!("You have {}:", counted(total, "reminder")),
Message::MoreReminders { more } => format!("\n…and {more} more; `kb reminders` shows them all."),
Message::LateReminder { at, text } => format!("Reminder (late, was due {at}): {text}"),
Message::DueReminder { at, text } => format!("Reminder ({at}): {text}"),
Message::WhichReminder => "Which reminder should I cancel? Give its number.".into(),
Message::NoSuchReminder => "No pending reminder matches, so I cancelled nothing.".into(),
Message::Cancelled { total } => format!("Cancelled {}:", counted(total, "reminder")),

// Preferences
Message::HomeCity => "home city".into(),
Message::ReminderTime => "usual reminder time".into(),
Message::TemperatureUnit => "temperature unit".into(),
Message::Name => "name".into(),
Message::WhichPreference => "Which preference do you mean?".into(),
Message::PreferenceTooLong { key_limit, value_limit } => format!("That is too long to remember: a key has at most {key_limit} characters and a value {value_limit}."),
Message::TooManyPreferences { limit } => format!("I already remember {limit} things, which is the limit. Ask me to forget one first."),
Message::WhatTimeOfDay => "At what time of day, such as 8am?".into(),
Message::WhichUnit => "Celsius or Fahrenheit?".into(),
Message::Remembered { label, value } => format!("I'll remember your {label}: {value}."),
Message::ForgotAll => "I have forgotten all your preferences.".into(),
Message::NotStored { label } => format!("I had no {label} stored for you."),
Message::Forgot { label } => format!("I have forgotten your {label}."),
Message::NoPreferences => "I have no preferences stored for you.".into(),
Message::Preferences => "I remember this about you:".into(),

// Answers from documents
Message::NoClearAnswer => "I found no clear answer. This is the closest text:".into(),
Message::NoAnswerFound => "I found no answer in the documents.".into(),
Message::NearestPassages { markers } => format!(" The nearest passages are{markers}."),
Message::NoPassage => "No passage matches.".into(),
Message::EmptyCollection => "No documents have been ingested into this collection; run `kb ingest PATH` first, or check the collection's name.".into(),
Message::KeywordsOnly => "No embedding model is available, so only keywords were searched.".into(),
Message::FileChanged { path } => format!("{path} has changed or moved since it was read; run `kb ingest` to update it."),
Message::FileStale { path } => format!("{path} has changed and can no longer be read, so this is its last good version."),
Message::NewerVersion { newer, older } => format!("The versions differ: {newer} is newer than {older}."),
Message::UnorderedVersions { newer, older } => format!("{newer} and {older} differ, and nothing shows which is newer."),
Message::LaterNote { newer, older } => format!("{newer} is newer than {older}, and may have changed this."),
Message::Newest { document } => format!("The latest is {document}."),

// Whole documents
Message::EndOfResult => "That was all of it.".into(),
Message::PartOfList => "This is only a part of the list or table, and not all that may match.".into(),
Message::MoreResults { more } => format!("\n\n{more} more remain; say \"more\" for the next of them."),
Message::NoMatch { text } => format!("I found \"{text}\" in no document. I looked for these very words, and not for others that mean the same."),
Message::Matches { text, total, documents } => format!("\"{text}\" stands in {}, {} in all:\n", counted(documents, "document"), counted(total, "time")),
Message::Extract { path, parts } => format!("An extract of {path}, with one of its own sentences for each of {}:", counted(parts, "part")),
Message::Section => "Section".into(),
Message::NoDifference { first, second } => format!("{first} and {second} have the same sentences, items and rows."),
Message::Differences { first, second, total, unchanged } => format!("{first} and {second} differ in {}, and agree in {unchanged}:", counted(total, "clause")),

// Tables
Message::Tables { total } => format!("The documents have {}{}", counted(total, "table"), if total > 0 { ":" } else { "." }),
Message::TableWith { table, rows, columns } => format!("{table}, {}: {columns}", counted(rows, "row")),
Message::Rows => "Rows".into(),
Message::RowsBy { column, limit, order, is_date } => ranked(column, limit, order, is_date),
Message::Computed { compute, column } => computed(compute, column),
Message::GroupedBy { what, group } => format!("{what} by {group}"),
Message::Leading { what, limit, order } => format!("{what}, the {}{}", if limit > 1 { format!("{limit} ") } else { String::new() }, if order == Order::Descending { "greatest" } else { "least" }),
Message::Condition { column, relation, values, is_date } => format!("{column} {} {}", related(relation, is_date), values.join(" or ")).trim_end().to_owned(),
Message::Where { what, conditions } => format!("{what} where {}", conditions.join(" and ")),
Message::TableFigure { what, value, used, total, source } => format!("{what}: {value}, from {used} of {} of {source}.", counted(total, "row")),
Message::TableRows { what, used, total, source } => format!("{what}, from {used} of {} of {source}:", counted(total, "row")),
Message::Together { value } => format!("All together: {value}."),
Message::EmptyCell => "(blank)".into(),
Message::NoRows { what, table, total } => format!("{what}: none of the {} of {table} has that.", counted(total, "row")),
Message::UnreadRows { total, column, rows } => format!("I left out {} whose {column} is no number or date: row {rows}.", counted(total, "row")),
Message::GuessedMark { column, example } => format!("{column} is ambiguous: in \"{example}\", I took a point for a decimal point and a comma for a thousands separator."),
Message::TotalsLeftOut => "The table's own totals are not counted.".into(),
Message::HiddenCells { rows, columns: 0 } => format!("This leaves out {} of the sheet.", counted(rows, "hidden row")),
Message::HiddenCells { rows: 0, columns } => format!("This leaves out {} of the sheet.", counted(columns, "hidden column")),
Message::HiddenCells { rows, columns } => format!("This leaves out {} and {} of the sheet.", counted(rows, "hidden row"), counted(columns, "hidden column")),
Message::DayOrMonth { table, column, example } => format!("In {table}, {column} is ambiguous: {example} may have its day or its month first, and the result depends on it. Say \"day first\" or \"month first\"."),
Message::MixedUnits { table, column, first, second } => format!("In {table}, {column} mixes {first} and {second}, so I did not compute over it. Narrow the question to rows in one unit."),
Message::NotInTable { table, words } => format!("I computed nothing, as I could match \"{words}\" to no column or value of {table}."),
Message::EitherFits { first, second } => format!("I computed nothing, as both {first} and {second} fit. Ask again, and name the one that you mean."),
Message::NoRowsThen { table, period } => format!("{table} has no rows of {period}."),
Message::UnclearQuery { table } => format!("I could not tell what to compute from {table}. Name a column, and say whether to list, count, total or average it."),

// What only a model reads
Message::OpenTask { task } => format!("Not done yet, still open, left to do: {task}"),
Message::DoneTask { task } => format!("Already done, finished, completed: {task}"),
Message::UnrelatedText => "A grey moth settled on the old stone wall.".into(),

// Documents and files
Message::NoDocuments => "No documents are ingested yet. Add some with `kb ingest PATH`.".into(),
Message::NoDocumentMatches { filter } => format!("No document matches {filter}."),
Message::Documents { total } => format!("I have {}:", counted(total, "document")),
Message::MatchingDocuments { total, filter } => format!("I have {} for {filter}:", counted(total, "document")),
Message::MoreDocuments { more } => format!("\n…and {more} more; `kb list` shows them all."),
Message::WhichFile => "Which file should I read?".into(),
Message::FileEnds { path, total_lines } => format!("{path} ends at line {total_lines}."),
Message::NoWorkFolder { path } => format!("I can't read {path}: it is not an ingested document, and I have no work folder (tools.work_dir)."),
Message::EmptyFile { path, marker } => format!("{path} is empty. {marker}"),
Message::Excerpt { path, first, last, total, marker } => format!("{path}, lines {first}-{last} of {total} {marker}:"),
Message::GoesOn { next } => format!("\n\n(It goes on at line {next}.)"),
Message::NoSuchFile { path } => format!("There is no {path} among the documents or in the work folder."),
Message::OutsideWorkFolder { path } => format!("I can't read {path}: it is outside the work folder."),
Message::HiddenFile { path } => format!("I can't read {path}: hidden and ignored files stay unread."),
Message::NotText { path } => format!("I can't read {path}: it is not a text file. Try `kb ingest` on it."),
Message::FileTooLarge { path, megabytes } => format!("I can't read {path}: it is larger than {megabytes} MB."),
Message::Unreadable { path, cause } => format!("I can't read {path}: {cause}."),

// Arithmetic
Message::WhatToCalculate => "What should I calculate? Write it out, such as 12 * 7.".into(),
Message::ExpressionTooLong { characters, brackets } => format!("An expression holds at most {characters} characters and {brackets} pairs of brackets."),
Message::NumberTooLarge => "That number is too large to work out.".into(),
Message::DivisionByZero => "Division by zero has no result.".into(),
Message::NoExchangeRates => "I have no exchange rates, so I can't convert currencies.".into(),
Message::CannotCalculate { cause } => format!("I can't calculate that: {cause}."),

// kb and its machine
Message::ProcessUse { memory, busy, running } => format!("This process uses {memory} MB of memory, and has used {busy:.1} s of CPU in {running} s of running."),
Message::OperatingSystem { os, arch } => format!("The operating system is {os}, on {arch}."),
Message::Cpu { cpu, cores } => format!("The CPU is {cpu}, with {cores} core(s) available."),
Message::Memory { free, total } => format!("Memory: {free:.1} GB of {total:.1} GB is available."),
Message::Introduction { version } => format!("I am kb {version}, and I answer questions from your own documents."),
Message::ToolNames { tools } => format!("My tools are {tools}."),
Message::BuiltinPlanner { planner } => format!("I use the built-in planner ({planner}), with no chat model."),
Message::ChatModel { planner } => format!("I use the chat model {planner}."),
Message::EmbeddingModel { model } => format!(" The embedding model is {model}."),
Message::NoEmbeddingModel => " This collection has no embedding model yet.".into(),
Message::Reranker { model } => format!(" Passages are reranked by {model}."),
Message::ContextLeft { left, window } => format!("About {left} of my {window} tokens of context are left."),
Message::NoContextLimit => "With no chat model, my context has no token limit.".into(),
Message::History { window, held, limit, room } => format!("{window} My history of this conversation holds {held} of at most {limit} messages, so {room} are left."),
Message::ReadsWorkFolder => "Yes: with file_read I can read ingested documents, and text files below the work folder. \
                 I can't read hidden or ignored files or anything outside it, and I never change a file.".into(),
Message::ReadsDocumentsOnly => "With file_read I can read the documents that you have ingested, and I never change a file. \
                 To let me read other local text files, set a work folder in tools.work_dir.".into(),
Message::Collection { collection, documents, passages } => format!("The collection \"{collection}\" holds {documents} document(s) in {passages} passage(s)."),
Message::Network { names } => format!("I can't browse the web. Of my tools, only these call an outside service: {names}."),
Message::Tools { count } => format!("I have {count} tools:"),

// Weather
Message::WhichCity => "Which city do you want the weather for?".into(),
Message::WeatherUnavailable { cause } => format!("The weather service is unavailable ({cause}); try again later."),
Message::WeatherFailed { cause } => format!("The weather service failed ({cause}); check the weather settings."),
Message::NoSuchPlace { city } => format!("I can't find a place called {city}. Which city do you mean?"),
Message::NoForecast { name, first } => format!("The weather service has no forecast for {name} on {first}."),
Message::BeyondForecast { day, ahead, back } => format!("There is no forecast for {day}: I can see {ahead} days ahead and {back} back."),
Message::Verdict { condition, met } => verdicts(condition)[usize::from(!met)].into(),
Message::Sky { sky } => sky_name(sky).into(),
Message::Humidity { humidity } => format!("humidity {humidity:.0}%"),
Message::WeatherNow { parts } => format!("\nNow: {parts}."),
Message::WeatherSource { source } => format!("Weather data: {source}"),
Message::PlaceWithin { name, within } => format!("{name} ({within})"),
Message::Low { degrees } => format!("low {degrees}"),
Message::High { degrees } => format!("high {degrees}"),
Message::Precipitation { chance } => format!("{chance:.0}% chance of precipitation"),
Message::Wind { wind } => format!("wind up to {wind:.0} km/h"),
Message::WeatherOn { date, parts } => format!("{date}: {parts}."),
    }
}

fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

fn computed(compute: Compute, column: &str) -> String {
    match compute {
        Compute::Count => "Number of rows".into(),
        Compute::Sum => format!("Sum of {column}"),
        Compute::Average => format!("Average of {column}"),
        Compute::Min => format!("Least {column}"),
        Compute::Max => format!("Greatest {column}"),
        Compute::Distinct => format!("Values of {column}"),
        Compute::CountDistinct => format!("Number of different values of {column}"),
    }
}

fn ranked(column: &str, limit: Option<usize>, order: Order, is_date: bool) -> String {
    let extreme =
        [["Least", "Greatest"], ["Earliest", "Latest"]][usize::from(is_date)][usize::from(order == Order::Descending)];
    match limit {
        Some(1) => format!("{extreme} {column}"),
        Some(limit) => format!("The {limit} rows with the {} {column}", extreme.to_lowercase()),
        None => format!("Rows by {column}, {} first", extreme.to_lowercase()),
    }
}

fn related(relation: Relation, is_date: bool) -> &'static str {
    let [of_others, of_dates] = match relation {
        Relation::Equals => ["is", "is in"],
        Relation::NotEquals => ["is not", "is not in"],
        Relation::Contains => ["contains"; 2],
        Relation::GreaterThan => ["is more than", "is after"],
        Relation::AtLeast => ["is at least", "is from"],
        Relation::LessThan => ["is less than", "is before"],
        Relation::AtMost => ["is at most", "is up to"],
        Relation::Blank => ["is blank"; 2],
        Relation::NotBlank => ["is not blank"; 2],
    };
    if is_date { of_dates } else { of_others }
}

/// The yes and the no.
fn verdicts(condition: Condition) -> [&'static str; 2] {
    match condition {
        Condition::Rain => ["Yes, rain is likely.", "No, rain is unlikely."],
        Condition::Dry => ["Yes, it should be dry.", "No, it won't stay dry."],
        Condition::Snow => ["Yes, snow is forecast.", "No, no snow is forecast."],
        Condition::Storm => ["Yes, a thunderstorm is forecast.", "No, no storm is forecast."],
        Condition::Fog => ["Yes, fog is forecast.", "No, no fog is forecast."],
        Condition::Sunny => ["Yes, expect some sun.", "No, expect little sun."],
        Condition::Cloudy => ["Yes, expect clouds.", "No, expect few clouds."],
        Condition::Windy => ["Yes, it is windy.", "No, it is not windy."],
        Condition::Cold => ["Yes, it is cold.", "No, it is not cold."],
        Condition::Warm => ["Yes, it is warm.", "No, it is not warm."],
        Condition::Hot => ["Yes, it is hot.", "No, it is not hot."],
        Condition::Below(_) => ["Yes, it gets that cold.", "No, it doesn't get that cold."],
        Condition::Above(_) => ["Yes, it gets that warm.", "No, it doesn't get that warm."],
    }
}

fn sky_name(sky: Sky) -> &'static str {
    match sky {
        Sky::Clear => "clear",
        Sky::MostlyClear => "mostly clear",
        Sky::PartlyCloudy => "partly cloudy",
        Sky::Overcast => "overcast",
        Sky::Fog => "fog",
        Sky::Drizzle => "drizzle",
        Sky::LightRain => "light rain",
        Sky::Rain => "rain",
        Sky::HeavyRain => "heavy rain",
        Sky::FreezingRain => "freezing rain",
        Sky::Showers => "rain showers",
        Sky::Snow => "snow",
        Sky::HeavySnow => "heavy snow",
        Sky::Thunderstorm => "thunderstorm",
        Sky::Hailstorm => "thunderstorm with hail",
    }
}
