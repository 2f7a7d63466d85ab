//! The English phrases that tools and the time grammar listen for.

use crate::language::Phrases;

pub const PHRASES: Phrases = Phrases {
    // Around a time
    before_time: "at|on|by|for|around|about|approximately|roughly|exactly|before|until|till|from|between|@",
    after_time: "sharp|on the dot|or so|ish",
    within_time: ",|-|~|(|)|of|and|or|to",
    cue_before_time: "remind me|remind us|reminder|alarm|timer|alert me|ping me|notify me|nudge me|wake me|wake me up",
    cue_after_time: "remind",
    morning_occasion: "wake|get up|breakfast",
    night_occasion: "dinner|supper|bed",
    first_pass: "first|earlier",
    second_pass: "second|later one",
    possessive: "'s",
    before_topic: "about|for|before|until|till|from",
    reminder: "reminder|alarm",
    before_subject: "to|that|about|please|remind",

    // Reminders and preferences
    all_reminders: "all|all of them|everything|both",
    newest_reminder: "last|the last|the last one|latest|the latest|the latest one",
    any_reminder: "reminders|reminder",
    home_city_key: "home_city|city|home|location|default_city",
    reminder_time_key: "usual_reminder_time|default_reminder_time",
    unit_key: "temperature_units|temperature|units",
    name_key: "user_name|username",
    every_key: "everything|*",
    celsius_value: "celsius|centigrade|metric|c|℃",
    fahrenheit_value: "fahrenheit|imperial|f|℉",

    // What is asked of kb itself
    about_models: "model|models|llm|planner|gpt|chatgpt|embedding|embeddings|reranker|powered",
    about_context: "context|token|tokens|window|history|messages|turns|conversation",
    about_files: "file|files|folder|folders|disk|filesystem",
    about_collection: "collection|knowledge base|passages|index|indexed|how many documents",
    about_network: "internet|online|web|offline",
    about_preferences: "preference|preferences|about me|my name|who am i|home city|i live|my city|my usual|remembered|\
        you remember",
    about_tools: "tool|tools|capabilities|capable|abilities|functions|skills|features|you do|help",
    about_os: "os|operating system|platform|linux|windows|macos|mac|architecture",
    about_cpu: "cpu|cpus|processor|processors|core|cores",
    about_memory: "memory|ram",
    about_process: "memory|ram|usage|using|process|uptime|how long",

    // Documents
    gist: "meeting|discuss|decide|decision|happen|say|said|talk|cover|agree|summary|summarise|summarize|topic|outcome|\
        note|give|show|main|key|point",
    version: "old|new|copy|final|draft|archive",

    // Places
    before_unspaced_place: "",
    after_unspaced_place: "",
    no_unspaced_place: "",
    before_place: "in|for|at|near|around|of|about|to|and|weather|forecast",
    no_place: "a|an|the|my|our|your|this|that|these|there|here|it|it's|i|i'm|me|we|you|us|is|are|was|be|been|being|\
        will|would|should|can|could|do|does|did|going|gonna|get|go|have|has|need|know|see|bring|take|wear|check|\
        tell|show|give|expect|look|looks|looking|like|what|what's|whats|how|how's|hows|when|where|if|whether|or|\
        and|but|so|then|in|on|at|for|to|of|about|with|by|from|over|during|near|around|out|outside|now|right|\
        currently|current|today|tonight|later|soon|next|all|any|some|please|thanks|again|instead|too|also|home|\
        work|town|area|local|location|general|weather|forecast|report|update|conditions|temperature|temp|degrees|\
        celsius|fahrenheit|humidity|humid|chance|rain|rains|raining|rainy|snow|snowing|sun|sunny|cloudy|wind|windy|\
        storm|cold|hot|warm|cool|chilly|nice|umbrella|time|timezone|zone|date|day|days|week|weekend|month|year|\
        morning|afternoon|evening|night|moment|remind|set",
    after_place: "weather|forecast|temperature|time|cold|hot|warm|sunny|rainy|windy",

    // Weather
    rain: "rain|rains|raining|rainy|umbrella|raincoat|wet|showers|drizzle|precipitation",
    dry: "dry",
    snow: "snow|snows|snowing|snowy",
    storm: "storm|storms|stormy|thunder|thunderstorm|thunderstorms|hail",
    fog: "fog|foggy",
    sunny: "sun|sunny|sunshine|clear|nice|fine|sunscreen|sunglasses",
    cloudy: "cloudy|clouds|overcast",
    windy: "wind|windy|breezy",
    cold: "cold|chilly|cool|coat|jacket|sweater|scarf|gloves",
    warm: "warm",
    hot: "hot|heat",
    freezing: "freezing|freeze|freezes|frost",
    bad_weather: "bad",
    below: "below|under|less than|lower than|colder than",
    above: "above|over|more than|higher than|warmer than|hotter than|exceeds",
    or_below: "",
    or_above: "",
    minus: "-|minus",
    degrees: "°|degrees|degree",
    fahrenheit_unit: "f|fahrenheit|℉",
    celsius_unit: "c|celsius|℃",
    not_degrees: "%|percent|km|mph|days",
    fahrenheit: "fahrenheit|°f",
    celsius: "celsius|°c",
    now: "now",
    negation: "not|no|unless|won't|doesn't|isn't|doesnt|isnt",
    false_negation: "",
    how_much: "how|what|what's",

    // Arithmetic
    before_sum: "what is|what's|whats|how much is|calculate|compute|evaluate|convert|please",
    idioms: "what is it|make it",
    pi: "pi|π",
    half: "half",
    and_a_half: "and a half",
    one_of: "a|an",
    decimal_point: "point",
    before_percent: "",
    after_percent: "%|percent|per cent",
    after_denominator: "",
    before_tenths: "",
    after_tenths: "",
    fold: "",
};
