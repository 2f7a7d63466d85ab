//! Finds a tool's arguments in a sentence whose intent is known.

use regex::Regex;

use super::wording::{bare, is_filler};
use crate::store::preferences::Preferences;
use crate::tools::place;
use crate::when::{self, Sentence, When};

/// The `it` group of the first pattern that gives one.
fn first_capture<'t>(patterns: &[&Regex], text: &'t str) -> Option<&'t str> {
    patterns
        .iter()
        .find_map(|pattern| Some(bare(pattern.captures(text)?.name("it")?.as_str())).filter(|found| !found.is_empty()))
}

/// The spoken time in a sentence, and the sentence without it.
pub fn time(text: &str) -> (When, String) {
    when::find(text)
        .map_or_else(|| (When::default(), text.to_owned()), |mention| (mention.when.clone(), mention.remove_from(text)))
}

/// The places of "Paris and Rome" or "北京和上海".
pub fn places(text: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut next = place::find(text).map(|mention| (mention, text));
    while let Some((mention, within)) = next {
        let rest = &within[mention.span.end..];
        names.push(mention.name);
        let is_joined = |more: &place::Mention| {
            pattern!("(?i)^(?:,? (?:and|or)(?: in)? |[和与跟、]|还是)$").is_match(&rest[..more.span.start])
        };
        next = place::known(rest).filter(is_joined).map(|more| (more, rest));
    }
    names
}

/// A time zone that is no place: `Asia/Tokyo`, `UTC+8`, `EST`, "Pacific time".
pub fn zone(text: &str) -> Option<String> {
    Sentence::new(text).scanner().seek(when::places::zone_at)
}

/// What to remind of, from a request whose time has been taken out.
pub fn reminder_text(request: &str) -> Option<String> {
    let request = pattern!(
        r"(?i)(?:,? *(?:please|thanks|thank you|for me|will you|ok|好吗|好不好|可以吗|行吗|谢谢|吧|哦|啊|吗))+$"
    )
    .replace(bare(request), "");
    let patterns = [
        pattern!(r"(?i)^(?:please )?(?:add|put) (?<it>.+) (?:to|on|in) (?:my|the) (?:list of )?reminder"),
        pattern!(
            r"(?i)(?-u:\b)(?:remind(?:ed|er)?|forget|remember|alarm|timer|note|told|(?:ping|nudge|alert|notify|tell|wake) me(?: up)?|a shout|let me know)(?-u:\b)",
            r"(?: (?:me|us))?(?: set| later| again| for me)*(?:,? +(?:to tell me to|to remind me (?:to|about|of)|to|that|about|of|for|saying|called)(?-u:\b)|[:,-]| |$) *(?<it>.*)"
        ),
        pattern!(r"^(?:请|帮我)*把(?<it>.+?)(?:加|添加|放|记)[到入进].*提醒"),
        pattern!(r"(?:提醒(?:一下)?我|叫我|喊我|通知我|告诉我|帮我记着)(?:一下)?(?:记得|别忘了|要)?(?<it>.*)"),
        pattern!(r"(?:别|不要)(?:让我)?忘[了记](?:提醒我)?(?<it>.*)"),
        pattern!(r"(?:设置?|定|添加|加|创建|新建|安排|需要)一?[个条]?的?(?<it>.*?)的?(?:提醒|闹钟)$"),
        pattern!(r"(?:提醒|闹钟)(?:我们?|一下)*[，,：: ]*(?<it>.*)"),
        pattern!(r"(?i)^(?<it>.+?)[,，;；.。] *(?:so |please |can you |请|到时候?|记得)*(?:remind|提醒)"),
    ];
    let found = patterns.iter().filter_map(|pattern| first_capture(&[pattern], &request)).find(|text| {
        !pattern!("(?i)^(?:me|us|up|later|something|of something|我|一下|[一个条]+|设置?[为到在]?)$").is_match(text)
            && !is_filler(text)
    });
    let unnamed =
        || pattern!("(?i)wake me up|wake me|alarm|timer|闹钟|计时").find(&request).map(|found| found.as_str());
    found.or_else(unnamed).map(|text| text.split_whitespace().collect::<Vec<_>>().join(" "))
}

/// The number in "cancel reminder 3" or "#3".
pub fn reminder_id(text: &str) -> Option<i64> {
    first_capture(
        &[
            pattern!(r"(?i)(?:^|reminder |number |no\. ?|id |#|提醒 ?|编号 ?)(?<it>[0-9]+)(?: ?号.*)?$"),
            pattern!("(?<it>[0-9]+) ?号提醒"),
        ],
        bare(text),
    )?
    .parse()
    .ok()
}

/// The place in a list of `count` that "the second one" or "最后一个" names.
pub fn ordinal(text: &str, count: usize) -> Option<usize> {
    let found = pattern!(r"(?i)(?-u:\b)(?:(first|1st)|(second|2nd)|(third|3rd)|(fourth|4th)|(fifth|5th)|(last|latter))(?: one| reminder|$)|(第[一1])|(第[二2])|(第[三3])|(第[四4])|(第[五5])|(最后)")
        .captures(bare(text))?;
    let place = found.iter().skip(1).position(|group| group.is_some())? % 6;
    if place == 5 { count.checked_sub(1) } else { Some(place).filter(|&place| place < count) }
}

/// The words that pick out the reminder to cancel: its subject, its time, or "all".
pub fn cancel_target(text: &str) -> Option<String> {
    let frame = pattern!(
        r"(?i)(?-u:\b)(?:please|can you|could you|cancel|delete|remove|clear|erase|wipe|drop|scrap|dismiss|disable|undo|forget|get rid of|(?:turn|switch) off|never mind",
        r"|stop|reminding|remind|reminders?|alarms?|timer|don't|do not|no need|need|any ?more|i just set|i|me|my|the|that|this|it|one|about|for|to|of|list|off|take)(?-u:\b)|'s",
        r"|请|帮我|麻烦|取消|删除|删掉|删了|清除|清空|移除|撤销|关闭|关掉|关了|停止|去掉|不用|不要了?|别再?|的?提醒我?|的?闹钟|我的|关于|那个|这个|刚才的?|[把它了吧]"
    );
    let rest = frame.replace_all(bare(text), " ");
    let rest = bare(&rest.split_whitespace().collect::<Vec<_>>().join(" ")).trim_start_matches('我').to_owned();
    let is_everything = pattern!("(?i)^(?:all|every|everything|所有|全部|都| )+$").is_match(&rest)
        || (rest.is_empty() && pattern!("(?i)reminders|reminder list|清空").is_match(text));
    if is_everything { Some("all".to_owned()) } else { Some(rest).filter(|rest| !rest.is_empty()) }
}

/// A file's name or path.
pub fn file(text: &str) -> Option<String> {
    let patterns = [
        pattern!(r#"["“「《`](?<it>[^"”」》`]+)["”」》`]"#),
        pattern!(
            r"(?:^|[ ：:])(?:请|帮我|给我|把)*(?:读取|读一下|阅读|打开|查看|看看|看一下|显示|总结一下|总结|念一下|读)?(?:文件)?",
            r"(?<it>[^ ，。？：]*\.[A-Za-z][A-Za-z0-9_]{0,9}|[^ ，。？：]*[/\\][^ ，。？：]+)(?:[ ,?!，。？]|\.?$|[的里中第从])"
        ),
        pattern!(r"(?i)(?:file|document) (?:called|named) (?<it>.+)"),
        pattern!("名[为叫](?<it>.+?)的"),
    ];
    first_capture(&patterns, text).map(str::to_owned)
}

pub fn from_line(text: &str) -> Option<usize> {
    first_capture(&[pattern!(r"(?i)lines? (?<it>[0-9]+)"), pattern!("第 ?(?<it>[0-9]+) ?行")], text)?.parse().ok()
}

/// The folder or kind of file that a listing is limited to.
pub fn folder(text: &str) -> Option<String> {
    let kind =
        pattern!(r"(?i)(?-u:\b)(?:(?<it>pdf|csv|docx|xlsx|pptx|html|txt|epub)s?|markdown)(?-u:\b)").captures(text);
    let patterns = [
        pattern!(r"(?<it>[A-Za-z0-9_.*-]*[/*][^ ，。？]*)"),
        pattern!(r"(?i)(?<it>\S+) (?:folder|directory)"),
        pattern!(r"(?i)(?:under|inside|in|folder|directory) (?<it>\S+)$"),
        pattern!(r"(?:列出|看看|显示|查看)?(?<it>[^ ，]+?) ?(?:目录|文件夹|下面)"),
    ];
    let named = first_capture(&patterns, bare(text))
        .filter(|name| !pattern!("(?i)^(?:the|this|my|your|total|all|there|here|it|kb|这个|当前)$").is_match(name));
    named
        .map(str::to_owned)
        .or_else(|| Some(format!("*.{}", kind?.name("it").map_or("md", |it| it.as_str()).to_lowercase())))
}

/// The key and value of a lasting preference.
pub fn preference(text: &str) -> Option<(String, String)> {
    let text = bare(text);
    let pair = |key: &str, value: &str| Some((key.to_owned(), value.to_owned()));
    let key = known_key(text);
    match key {
        Some(Preferences::REMINDER_TIME) => {
            let spans = when::find(text)?.spans;
            return pair(
                Preferences::REMINDER_TIME,
                text.get(spans.iter().map(|span| span.start).min()?..spans.iter().map(|span| span.end).max()?)?,
            );
        }
        Some(Preferences::TEMPERATURE_UNIT) => {
            return pair(
                Preferences::TEMPERATURE_UNIT,
                if pattern!("(?i)fahrenheit|华氏").is_match(text) { "fahrenheit" } else { "celsius" },
            );
        }
        Some(Preferences::NAME) => {
            return pair(
                Preferences::NAME,
                first_capture(&[pattern!("(?i)(?:name is|call me|名字[是叫]|叫我|我叫)(?<it>[^,，]+)")], text)?,
            );
        }
        _ => {}
    }
    let stated = pattern!(r"(?i)(?-u:\b)my (?<key>.+?) (?:is|are|to) (?<value>.+)|我的?(?<zh_key>[^，,]+?)(?:是|设为|改为|改成|在)(?<zh_value>.+)").captures(text);
    let stated = stated.as_ref().and_then(|found| {
        Some((found.name("key").or(found.name("zh_key"))?, found.name("value").or(found.name("zh_value"))?))
    });
    if key == Some(Preferences::HOME_CITY) || (stated.is_none() && place::known(text).is_some()) {
        let by_position = || {
            first_capture(
                &[pattern!(
                    "(?i)(?:(?:live|based|moved|city|town|home) (?:is in|in|is|to) |住在|家在|搬到|常驻|城市(?:是|设为))(?<it>[^,，了]+)"
                )],
                text,
            )
        };
        return pair(
            Preferences::HOME_CITY,
            &place::known(text).map(|mention| mention.name).or_else(|| by_position().map(str::to_owned))?,
        );
    }
    match stated {
        Some((key, value)) => pair(&free_key(key.as_str()), bare(value.as_str())),
        None => {
            let fact = first_capture(
                &[pattern!("(?i)(?:(?:remember|keep in mind|note)(?: that)?[:, ]|记住|記住|记一下)(?<it>.+)")],
                text,
            )?;
            pair(&free_key(fact), fact)
        }
    }
}

/// The key of the preference that "forget my desk number" names.
pub fn preference_key(text: &str) -> Option<String> {
    let named = || {
        first_capture(
            &[
                pattern!(r"(?i)(?-u:\b)(?:my|that) (?<it>.+)"),
                pattern!("我的(?<it>.+?)(?:忘掉|忘了|删掉|删了)?[了吧]*$"),
            ],
            bare(text),
        )
    };
    known_key(text).map(str::to_owned).or_else(|| named().map(free_key))
}

fn known_key(text: &str) -> Option<&'static str> {
    let keys = [
        (pattern!("(?i)remind|提醒"), Preferences::REMINDER_TIME),
        (pattern!("(?i)celsius|fahrenheit|temperature unit|摄氏|华氏|温度单位"), Preferences::TEMPERATURE_UNIT),
        (pattern!("(?i)my name|call me|我的?名字|我叫|叫我"), Preferences::NAME),
        (
            pattern!(
                r"(?i)(?-u:\b)(?:i live|based in|moved to|city|home ?town|my home is|location)(?-u:\b)|我住|住在|住址|家在|搬到|常驻|城市"
            ),
            Preferences::HOME_CITY,
        ),
    ];
    keys.into_iter().find(|(pattern, _)| pattern.is_match(text)).map(|(_, key)| key)
}

fn free_key(words: &str) -> String {
    let words: Vec<_> = words.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    words.join("_").to_lowercase().chars().take(40).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reminder_keeps_only_its_subject() {
        for (request, expected) in [
            ("Remind me tomorrow at 9am to call Dr. Lee, please", Some("call Dr. Lee")),
            ("set a reminder for Friday 3pm to send the invoice", Some("send the invoice")),
            ("don't let me forget the keys", Some("the keys")),
            ("add oat milk to my reminders", Some("oat milk")),
            ("The plumber is coming, remind me at 2pm", Some("The plumber is coming")),
            ("明天早上九点提醒我给妈妈打电话", Some("给妈妈打电话")),
            ("帮我设一个明天下午三点开会的提醒", Some("开会")),
            ("set a reminder", None),
            ("remind me in ten minutes", None),
            ("明天提醒我一下", None),
            ("设置一个提醒", None),
        ] {
            assert_eq!(reminder_text(&time(request).1).as_deref(), expected, "{request}");
        }
    }

    #[test]
    fn files_are_found_with_or_without_spaces_around_them() {
        for (request, expected) in [
            ("Open docs/a.md.", "docs/a.md"),
            ("read \"my notes.txt\" from line 3", "my notes.txt"),
            ("read ../secret", "../secret"),
            ("打开考勤制度.md", "考勤制度.md"),
            ("看看 a.txt的内容", "a.txt"),
        ] {
            assert_eq!(file(request).as_deref(), Some(expected), "{request}");
        }
    }

    #[test]
    fn a_preference_is_forgotten_by_the_key_that_stored_it() {
        for (remember, forget, key, value) in [
            ("I live in Little Snoring", "forget where I live", "home_city", "Little Snoring"),
            ("Remember that my desk number is 42", "forget my desk number", "desk_number", "42"),
            ("记住我的工号是7731", "把我的工号忘掉吧", "工号", "7731"),
            ("call me Jo", "forget my name", "name", "Jo"),
        ] {
            assert_eq!(preference(remember), Some((key.into(), value.into())));
            assert_eq!(preference_key(forget).as_deref(), Some(key));
        }
    }
}
