//! The words of reminders, preferences, places, the time and undoing.

use crate::text::language::{counted, messages, phrases};

messages! {
    Message<'a>:
    NothingToUndo => "There is no change to take back. I can undo the last one to your reminders or preferences, once.",
        "没有可以撤销的改动。我只能撤销上一次对提醒或偏好的改动。";
    Undone => "I took back the last change:", "已撤销上一次改动：";
    ReminderRemoved { reminder: &'a str } => "Removed reminder {reminder}", "已移除提醒 {reminder}";
    ReminderRestored { reminder: &'a str } => "Restored reminder {reminder}", "已恢复提醒 {reminder}";
    PreferenceRestored { label: &'a str, value: &'a str } => "Your {label} is {value} again",
        "你的{label}已恢复为{value}";
    PreferenceRemoved { label: &'a str } => "Your {label} is no longer stored", "不再记着你的{label}";
    TimeNow { time: &'a str, today: &'a str, zone: &'a str, place: Option<&'a str> } =>
        { let within = place.map(|place| format!(" in {place}")).unwrap_or_default(); format!("It is {time} on {today}{within} ({zone}).") },
        ("{}现在是 {today}{time}，时区 {zone}。", place.unwrap_or_default());
    UnknownZone { name: &'a str } =>
        "I don't know the time zone of {name}. Which large city or zone is it in, such as Europe/Paris?",
        "我不知道{name}所在的时区。请说一个同时区的大城市或时区名，例如 Asia/Shanghai。";
    ThatMoment { at: &'a str } => "That is {at}.", "那是 {at}。";
    DayAhead { day: &'a str, distance: i32 } => "That is {day}, in {distance} days.",
        "那天是 {day}，还有 {distance} 天。";
    ThatDay { day: &'a str } => "That day is {day}.", "那天是 {day}。";
    WhatToRemindOf => "What should I remind you of?", "要提醒你什么？";
    ReminderTooLong { limit: usize } => "A reminder holds at most {limit} characters; please shorten it.",
        "提醒内容最多 {limit} 个字符，请缩短一些。";
    ReminderSet { id: i64, time: &'a str, zone: &'a str, text: &'a str } =>
        "Reminder #{id} is set for {time} ({zone}): {text}",
        "已设置提醒 #{id}，时间是 {time}（{zone}）：{text}";
    NoReminders => "You have no reminders.", "你目前没有提醒。";
    NoneDueThen { total: usize } => "You have no reminders then, and {total} at other times.",
        "那时没有提醒，其他时间有 {total} 条。";
    DueThen { count: usize, total: usize } => "Due then, {count} of your {total}:",
        "你的 {total} 条提醒中，那时有 {count} 条：";
    Reminders { total: usize } => ("You have {}:", counted(total, "reminder")), "你有 {total} 条提醒：";
    MoreReminders { more: usize } => "\n…and {more} more; `kb reminders` shows them all.",
        "\n……另有 {more} 条，可用 `kb reminders` 查看全部。";
    LateReminder { at: &'a str, text: &'a str } => "Reminder (late, was due {at}): {text}",
        "提醒（已过时，原定 {at}）：{text}";
    DueReminder { at: &'a str, text: &'a str } => "Reminder ({at}): {text}", "提醒（{at}）：{text}";
    WhichReminder => "Which reminder should I cancel? Give its number.", "要取消哪一条提醒？请说编号。";
    NoSuchReminder => "No pending reminder matches, so I cancelled nothing.", "没有找到相符的提醒，未取消任何提醒。";
    Cancelled { total: usize } => ("Cancelled {}:", counted(total, "reminder")), "已取消 {total} 条提醒：";
    HomeCity => "home city", "常住城市";
    ReminderTime => "usual reminder time", "默认提醒时间";
    TemperatureUnit => "temperature unit", "温度单位";
    Name => "name", "名字";
    WhichPreference => "Which preference do you mean?", "你指的是哪一项偏好？";
    PreferenceTooLong { key_limit: usize, value_limit: usize } =>
        "That is too long to remember: a key has at most {key_limit} characters and a value {value_limit}.",
        "内容太长：名称最多 {key_limit} 个字符，内容最多 {value_limit} 个字符。";
    TooManyPreferences { limit: usize } =>
        "I already remember {limit} things, which is the limit. Ask me to forget one first.",
        "我已经记住了 {limit} 项，达到上限。请先让我忘掉一项。";
    WhatTimeOfDay => "At what time of day, such as 8am?", "具体是几点？例如早上八点。";
    WhichUnit => "Celsius or Fahrenheit?", "摄氏度还是华氏度？";
    Remembered { label: &'a str, value: &'a str } => "I'll remember your {label}: {value}.",
        "已记住你的{label}：{value}。";
    ForgotAll => "I have forgotten all your preferences.", "已忘掉你的全部偏好。";
    NotStored { label: &'a str } => "I had no {label} stored for you.", "我没有记过你的{label}。";
    Forgot { label: &'a str } => "I have forgotten your {label}.", "已忘掉你的{label}。";
    NoPreferences => "I have no preferences stored for you.", "我还没有记住你的任何偏好。";
    Preferences => "I remember this about you:", "我记住了这些：";
}

phrases! {
    all_reminders: "all|all of them|everything|both", "全部|所有|都";
    newest_reminder: "last|the last|the last one|latest|the latest|the latest one", "刚才|刚刚|刚才的|刚才那个|最新的";
    /// Words that say nothing about which reminder is meant.
    any_reminder: "reminders|reminder", "提醒|那个|这个|那条|关于|的";
    /// Other names for the key of each preference that kb acts on.
    home_city_key: "home_city|city|home|location|default_city", "常住城市|城市|默认城市";
    reminder_time_key: "usual_reminder_time|default_reminder_time", "默认提醒时间|提醒时间";
    unit_key: "temperature_units|temperature|units", "温度单位";
    name_key: "user_name|username", "名字|姓名";
    every_key: "everything|*", "全部|所有";
    celsius_value: "celsius|centigrade|metric|c|℃", "摄氏";
    fahrenheit_value: "fahrenheit|imperial|f|℉", "华氏";
    /// Without spaces, a place stands between the opening of the clause and what is asked about it.
    before_unspaced_place: "",
        "请问|请|麻烦|帮我|帮忙|给我|告诉我|我想知道|我想|想知道|我要|查询|查查|查看|查|看看|看|\
        问问|问|一下|下|那么|那|如果|要是|假如|我在|在|我去|去|顺便|再|还有|然后|现在|目前|最近|换成|的";
    after_unspaced_place: "",
        "的|天气|气温|温度|湿度|气候|预报|会|有|要|是|下雨|下雪|下不下|冷|热|刮风|风大|多少度|几度|\
        现在|目前|最近|那边|这边|那里|几点|时间|当地|呢|怎么样|如何|晴|需要";
    no_unspaced_place: "",
        "我|你|他|这|那|哪|外面|外边|室外|户外|本地|当地|当前|出门|出去|什么|怎么|多|几|不|吗|能|可以|\
        应该|最高|最低|平均|具体|实时|天|今|明|家|适合|用|穿|带|一|还|和|摄氏|华氏";
    /// What comes before a place, where words are spaced.
    before_place: "in|for|at|near|around|of|about|to|and|weather|forecast", "";
    /// Words that are no part of a place's name, and so end it.
    no_place: "a|an|the|my|our|your|this|that|these|there|here|it|it's|i|i'm|me|we|you|us|is|are|was|be|been|being|\
        will|would|should|can|could|do|does|did|going|gonna|get|go|have|has|need|know|see|bring|take|wear|check|\
        tell|show|give|expect|look|looks|looking|like|what|what's|whats|how|how's|hows|when|where|if|whether|or|\
        and|but|so|then|in|on|at|for|to|of|about|with|by|from|over|during|near|around|out|outside|now|right|\
        currently|current|today|tonight|later|soon|next|all|any|some|please|thanks|again|instead|too|also|home|\
        work|town|area|local|location|general|weather|forecast|report|update|conditions|temperature|temp|degrees|\
        celsius|fahrenheit|humidity|humid|chance|rain|rains|raining|rainy|snow|snowing|sun|sunny|cloudy|wind|windy|\
        storm|cold|hot|warm|cool|chilly|nice|umbrella|time|timezone|zone|date|day|days|week|weekend|month|year|\
        morning|afternoon|evening|night|moment|remind|set",
        "";
    /// These join the places of a list.
    listing: "and|or", "和|与|、";
    after_place: "weather|forecast|temperature|time|cold|hot|warm|sunny|rainy|windy", "";
}
