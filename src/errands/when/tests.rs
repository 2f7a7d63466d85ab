use jiff::ZonedDateTime;
use jiff::civil::{Date, Time};
use proptest::prelude::*;

use super::*;
use crate::system::clock::rfc3339;
use crate::testing::seeded;
use crate::text::language::Language;

const WEDNESDAY: &str = "2026-11-18T10:00:00+08:00[Asia/Shanghai]";
/// The day before the clocks go forward at 02:00.
const BEFORE_SPRING: &str = "2027-03-13T12:00:00-05:00[America/New_York]";
/// The day before they go back at 02:00.
const BEFORE_AUTUMN: &str = "2026-10-31T12:00:00-04:00[America/New_York]";

fn at(now: &str) -> ZonedDateTime {
    now.parse().unwrap()
}

fn resolve(text: &str, now: &ZonedDateTime) -> Result<ZonedDateTime, Doubt> {
    find(text).ok_or(Doubt::NoTime)?.when.instant(now, None)
}

fn shown(outcome: Result<ZonedDateTime, Doubt>) -> String {
    outcome.map_or_else(|doubt| format!("{doubt:?}"), |at| rfc3339(&at))
}

/// Each expectation is the start of an RFC 3339 time, or the name of a doubt.
#[track_caller]
fn check(now: &str, table: &[(&str, &str)]) {
    let outcomes = table.iter().map(|(text, expected)| (text, expected, shown(resolve(text, &at(now)))));
    let wrong: Vec<_> = outcomes.filter(|(_, expected, actual)| !actual.starts_with(**expected)).collect();
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn english_times() {
    check(
        WEDNESDAY,
        &[
            ("in ten minutes", "2026-11-18T10:10"),
            ("in an hour and a half", "2026-11-18T11:30"),
            ("in 1h 15m", "2026-11-18T11:15"),
            ("forty-five seconds from now", "2026-11-18T10:00:45"),
            ("in three days at noon", "2026-11-21T12:00"),
            ("Friday 3pm", "2026-11-20T15:00"),
            ("next Friday at 3 p.m.", "2026-11-27T15:00"),
            ("Wednesday 9am", "2026-11-25T09:00"),
            ("a week from Friday at 10", "2026-11-27T10:00"),
            ("at 9", "2026-11-18T21:00"),
            ("at 9am", "2026-11-19T09:00"),
            ("tomorrow at 3", "2026-11-19T15:00"),
            ("tomorrow at 8", "2026-11-19T08:00"),
            ("tomorrow 06:30", "2026-11-19T06:30"),
            ("six thirty tomorrow morning", "2026-11-19T06:30"),
            ("the day after tomorrow at half past four", "2026-11-20T16:30"),
            ("quarter to six this evening", "2026-11-18T17:45"),
            ("at 730pm", "2026-11-18T19:30"),
            ("tonight at 2", "2026-11-19T02:00"),
            ("at midnight", "2026-11-19T00:00"),
            ("12am on Friday", "2026-11-20T00:00"),
            ("12pm on Friday", "2026-11-20T12:00"),
            ("by the end of Friday", "2026-11-20T23:59:59"),
            ("on March 5th at 9:15", "2027-03-05T09:15"),
            ("the fifth of March 2028, 14:00", "2028-03-05T14:00"),
            ("on the 3rd at 11am", "2026-12-03T11:00"),
            ("tuesday the twenty fourth six pm", "2026-11-24T18:00"),
            ("25/12 at 8am", "2026-12-25T08:00"),
            ("29 February at 8am", "2028-02-29T08:00"),
            ("the last Monday of May at 10am", "2027-05-31T10:00"),
            ("Christmas Eve at 6pm", "2026-12-24T18:00"),
            ("2027-01-02 08:05", "2027-01-02T08:05"),
            ("2027-01-02T08:05:00Z", "2027-01-02T16:05:00+08:00"),
            ("tomorrow 9am London time", "2026-11-19T17:00:00+08:00"),
            ("3pm UTC", "2026-11-18T23:00"),
            ("ten minutes before 3pm", "2026-11-18T14:50"),
            ("wake me up tomorrow at 6", "2026-11-19T06:00"),
        ],
    );
}

#[test]
fn chinese_times() {
    check(
        WEDNESDAY,
        &[
            ("十分钟后", "2026-11-18T10:10"),
            ("一个半小时以后", "2026-11-18T11:30"),
            ("过半小时", "2026-11-18T10:30"),
            ("三天后的中午", "2026-11-21T12:00"),
            ("明天早上九点", "2026-11-19T09:00"),
            ("明早7:45", "2026-11-19T07:45"),
            ("下周一下午三点半", "2026-11-23T15:30"),
            ("這週五晚上八點", "2026-11-20T20:00"),
            ("星期天十点一刻", "2026-11-22T10:15"),
            ("大后天两点零五分", "2026-11-21T14:05"),
            ("差五分九点", "2026-11-18T20:55"),
            ("今晚十二点", "2026-11-19T00:00"),
            ("明天上午十二点", "2026-11-19T12:00"),
            ("明天中午一点", "2026-11-19T13:00"),
            ("明天凌晨两点", "2026-11-19T02:00"),
            ("十二月三号下午４：２０", "2026-12-03T16:20"),
            ("2027年3月5日15时30分", "2027-03-05T15:30"),
            ("月底上午十点", "2026-11-30T10:00"),
            ("下个月1号早上8点", "2026-12-01T08:00"),
            ("元旦早上九点", "2027-01-01T09:00"),
            ("东京时间明天上午十点", "2026-11-19T09:00:00+08:00"),
            ("明天下午三点开会，提前十分钟提醒我", "2026-11-19T14:50"),
        ],
    );
}

#[test]
fn what_is_missing_past_or_unclear_raises_its_doubt() {
    check(
        WEDNESDAY,
        &[
            ("tomorrow", "NoTime"),
            ("Friday afternoon", "NoTime"),
            ("in a while", "NoTime"),
            ("明天下午", "NoTime"),
            ("next week at 3pm", "NoDay"),
            ("3/4/2027 at 3pm", "NoDay"),
            ("中秋节晚上八点", "NoDay"),
            ("today at 9am", "Past"),
            ("ten minutes ago", "Past"),
            ("昨天下午三点", "Past"),
            ("February 30 at 9am", "Impossible"),
            ("at 25:00", "Impossible"),
            ("at 9:75", "Impossible"),
            ("in 99999999999999 years at 9am", "Impossible"),
            ("remind me tomorrow 9 41 12 to go", "Unclear"),
            ("remind me twelve june seventy at 9am to go", "Unclear"),
            ("remind me at 3pm the day before friday to go", "Unclear"),
            ("remind me tomorrow at 8 in the pm to go", "Unclear"),
            ("at 3 or 4pm", "Several"),
            ("Monday 20 November at 9am", "Several"),
            ("明天三到五点", "Several"),
            ("every Monday at 9am", "Recurring"),
            ("每天早上八点", "Recurring"),
            ("Friday at midnight", "Midnight"),
        ],
    );
}

#[test]
fn a_night_is_not_over_at_midnight() {
    check(
        "2026-11-18T00:30:00+08:00[Asia/Shanghai]",
        &[
            ("tonight at 2", "2026-11-18T02:00"),
            ("今晚三点", "2026-11-18T03:00"),
            ("tonight at 9", "2026-11-18T21:00"),
            ("tomorrow night at 2", "2026-11-20T02:00"),
        ],
    );
}

#[test]
fn days_keep_the_wall_time_across_a_clock_change_and_hours_do_not() {
    check(
        BEFORE_SPRING,
        &[
            ("tomorrow at noon", "2027-03-14T12:00:00-04:00"),
            ("in 24 hours", "2027-03-14T13:00:00-04:00"),
            ("tomorrow at 2:30am", "Skipped"),
        ],
    );
    check(
        BEFORE_AUTUMN,
        &[
            ("明天中午", "2026-11-01T12:00:00-05:00"),
            ("24小时后", "2026-11-01T11:00:00-05:00"),
            ("tomorrow at 1:30am", "Twice"),
        ],
    );
}

#[test]
fn a_reply_settles_the_doubt() {
    for (now, said, answer, expected) in [
        (WEDNESDAY, "Friday", "3", "2026-11-20T15:00"),
        (WEDNESDAY, "tomorrow evening", "8", "2026-11-19T20:00"),
        (WEDNESDAY, "today at 9am", "tomorrow", "2026-11-19T09:00"),
        (WEDNESDAY, "next week at 3pm", "Thursday", "2026-11-26T15:00"),
        (WEDNESDAY, "every day at 9am", "Friday", "2026-11-20T09:00"),
        (WEDNESDAY, "Friday at midnight", "23:59", "2026-11-20T23:59"),
        (WEDNESDAY, "tomorrow", "20 minutes", "2026-11-18T10:20"),
        (WEDNESDAY, "明天下午", "四点", "2026-11-19T16:00"),
        (WEDNESDAY, "下个月上午十点", "5号", "2026-12-05T10:00"),
        (BEFORE_SPRING, "tomorrow at 2:30am", "3:30am", "2027-03-14T03:30:00-04:00"),
        (BEFORE_AUTUMN, "tomorrow at 1:30am", "the first", "2026-11-01T01:30:00-04:00"),
        (BEFORE_AUTUMN, "tomorrow at 1:30am", "第二次", "2026-11-01T01:30:00-05:00"),
    ] {
        let actual = shown(find(said).unwrap().when.amended(reply(answer).unwrap()).instant(&at(now), None));
        assert!(actual.starts_with(expected), "{said}, then {answer}: {actual}");
    }
}

#[test]
fn minutes_to_an_hour_belong_to_that_hour_and_am_is_never_pm() {
    let said = |text| find(text).unwrap().when;
    let moved = said("tomorrow at quarter to six").amended(said("at 7pm"));
    assert!(shown(moved.instant(&at(WEDNESDAY), None)).starts_with("2026-11-19T19:00"));
    assert_eq!(said("quarter to eight").time_of_day(), Time::new(7, 45, 0, 0).ok());
    assert_eq!(
        [(8, 55), (9, 0)].map(|(h, m)| said("差五分九点").allows(Time::new(h, m, 0, 0).unwrap())),
        [true, false]
    );
    check(
        WEDNESDAY,
        &[("tonight at 5am", "Several"), ("tonight at 2am", "2026-11-19T02:00"), ("半個鐘頭後", "2026-11-18T10:30")],
    );
}

#[test]
fn a_usual_time_fills_in_only_where_it_fits() {
    let with_usual = |text| shown(find(text).unwrap().when.instant(&at(WEDNESDAY), Some(Time::constant(8, 30, 0, 0))));
    assert_eq!(with_usual("tomorrow"), "2026-11-19T08:30:00+08:00");
    assert_eq!(with_usual("tomorrow at 2pm"), "2026-11-19T14:00:00+08:00");
    assert_eq!(with_usual("tomorrow evening"), "NoTime");
}

#[test]
fn the_subject_keeps_its_own_numbers_and_days() {
    for (text, time, rest) in [
        ("remind me at 5pm to buy 3 eggs", "2026-11-18T17:00", "remind me to buy 3 eggs"),
        ("remind me at 5pm about Friday's report", "2026-11-18T17:00", "remind me about Friday's report"),
        ("remind me in 5 minutes to book the 9am train", "2026-11-18T10:05", "remind me to book the 9am train"),
        ("remind me to call Ana on Friday at 3pm", "2026-11-20T15:00", "remind me to call Ana"),
        ("I fly on Friday at 3pm, remind me at noon", "2026-11-20T12:00", "I fly on Friday at 3pm, remind me"),
        ("下午三点提醒我去3号楼", "2026-11-18T15:00", "提醒我去3号楼"),
        ("晚上八点提醒我早一点睡", "2026-11-18T20:00", "提醒我早一点睡"),
    ] {
        check(WEDNESDAY, &[(text, time)]);
        assert_eq!(find(text).unwrap().remove_from(text), rest);
    }
    for text in ["buy 12 eggs", "may I sit in the sun", "version 3.14 is out", "room 1530b", "多喝一点水", "提两点建议"]
    {
        assert!(find(text).is_none(), "{text}");
    }
}

#[test]
fn stretches_of_days_start_no_earlier_than_today() {
    for (text, first, count) in [
        ("tomorrow", "2026-11-19", 1),
        ("this weekend", "2026-11-21", 2),
        ("this week", "2026-11-18", 5),
        ("next week", "2026-11-23", 7),
        ("the next five days", "2026-11-18", 5),
        ("明后天", "2026-11-19", 2),
        ("下周末", "2026-11-28", 2),
    ] {
        let days = find(text).unwrap().when.days(at(WEDNESDAY).date());
        assert_eq!(days, Some(Days { first: first.parse().unwrap(), count }), "{text}");
    }
}

#[test]
fn zones_are_known_by_name_place_abbreviation_and_offset() {
    for (name, expected) in [
        ("Asia/Tokyo", "+09:00"),
        ("NYC", "-05:00"),
        ("魔都", "+08:00"),
        ("伦敦时间", "+00:00"),
        ("PST", "-08:00"),
        ("UTC+5:30", "+05:30"),
        ("utc-0330", "-03:30"),
        ("Montevideo", "-03:00"),
    ] {
        let there = rfc3339(&at(WEDNESDAY).with_time_zone(places::zone(name).unwrap()));
        assert!(there.ends_with(expected), "{name}: {there}");
    }
    assert!(places::zone("Atlantis").is_none());
}

#[test]
fn every_listed_place_has_a_real_zone() {
    for line in include_str!("places.txt").lines().filter(|line| !line.starts_with('#')) {
        assert!(line.split(',').skip(2).all(|name| places::zone(name).is_some()), "{line}");
    }
}

/// Any minute of 2026 to 2035, in zones with and without clock changes.
fn moments() -> impl Strategy<Value = ZonedDateTime> {
    let zones =
        prop::sample::select(&["Asia/Shanghai", "America/New_York", "Europe/London", "Australia/Lord_Howe"][..]);
    (29_453_760..34_700_000_i64, zones).prop_map(|(minute, zone)| {
        ZonedDateTime::new(jiff::Timestamp::from_second(minute * 60).unwrap(), jiff::tz::TimeZone::get(zone).unwrap())
    })
}

/// The grammars' own words in any order, which reaches further into them than random text.
fn babble() -> impl Strategy<Value = String> {
    const WORDS: &str = "at |on |in |to |of |the |next |last |before |after |every |half |past |tomorrow |tonight |friday |\
        march |week |month |hours |days |noon |midnight |morning |pm |am |3rd |twenty |utc|remind me |\
        明天|今晚|下|周|一|两|十|万|半|点|分|号|月|年|后|前|差|刻|个|小时|提醒我|:|/|-|.|,|+| |0|1|7|12|24|31|99|2027|99999999999999999999|İ";
    prop::collection::vec(prop::sample::select(WORDS.split('|').collect::<Vec<_>>()), 1..9)
        .prop_map(|words| words.concat())
}

fn in_chinese(number: i8) -> String {
    let digit = |digit: i8| "零一二三四五六七八九".chars().nth(digit as usize).unwrap().to_string();
    let tens = match number / 10 {
        0 => return digit(number),
        1 => String::new(),
        tens => digit(tens),
    };
    format!("{tens}十{}", if number % 10 == 0 { String::new() } else { digit(number % 10) })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..seeded() })]

    #[test]
    fn any_text_gives_a_future_time_or_a_doubt(text in prop_oneof![4 => babble(), 1 => "\\PC{0,30}"], now in moments()) {
        let mention = find(&text);
        prop_assert!(mention.as_ref().is_none_or(|mention| mention.remove_from(&text).len() < text.len()));
        for when in mention.map(|mention| mention.when).into_iter().chain(reply(&text)) {
            prop_assert!(when.instant(&now, None).ok().is_none_or(|at| at > now));
            prop_assert!(when.days(now.date()).is_none_or(|days| days.contains(days.first)));
            prop_assert_eq!(&serde_json::from_str::<When>(&serde_json::to_string(&when).unwrap()).unwrap(), &when);
        }
    }

    #[test]
    fn a_countdown_is_elapsed_time(minutes in 1..100_000_i64, now in moments()) {
        for text in [format!("in {minutes} minutes"), format!("{minutes}分钟后")] {
            prop_assert_eq!(resolve(&text, &now).unwrap().timestamp().as_second(), now.timestamp().as_second() + minutes * 60);
        }
    }

    #[test]
    fn a_time_that_kb_states_reads_back_as_itself(due in moments()) {
        let now = at("2025-01-01T00:00:00+00:00[UTC]").with_time_zone(due.time_zone().clone());
        prop_assert_eq!(resolve(&rfc3339(&due), &now), Ok(due.clone()));
        for language in [Language::English, Language::Chinese] {
            let text = say_instant(&due, language);
            let read = resolve(&text, &now);
            prop_assert!(read == Ok(due.clone()) || read == Err(Doubt::Twice), "{text}: {read:?}");
        }
    }

    #[test]
    fn both_languages_agree(month in 1..=12_i8, day in 1..=31_i8, hour in 1..=5_i8, minute in 1..=59_i8, now in moments()) {
        let name = Date::new(2000, month, 1).unwrap().strftime("%B");
        let english = format!("{name} {day} at {hour}:{minute:02}pm");
        let [month, day, hour, minute] = [month, day, hour, minute].map(in_chinese);
        prop_assert_eq!(resolve(&english, &now), resolve(&format!("{month}月{day}号下午{hour}点{minute}分"), &now));
    }
}

#[test]
fn any_spelling_of_a_day_beside_any_of_a_time_is_read_rightly_or_asked_about() {
    let days = "the twenty fourth|tuesday the twenty fourth|tuesday twenty fourth|tuesday twenty four|tuesday 24|tue 24th|\
        the 24th|24th|twenty-fourth|november twenty fourth|november twenty four|nov 24|24 nov|twenty fourth of november|\
        twenty four november|tuesday november the 24th|tuesday, 24 november 2026|11/24|24.11.2026|next tuesday|\
        tuesday next week|tuesday of next week|next week tuesday|the 24th of this month|this month on the 24th|\
        in six days|six days from now|november twenty fourth twenty twenty six|the fourth tuesday of november";
    let times = "six twenty pm|6:20pm|6.20 pm|6 20 pm|620pm|18:20|1820|eighteen twenty|6:20|six twenty|twenty past six|\
        twenty after six pm|six twenty in the evening|evening six twenty|6:20 p.m.|18h20|six-twenty p m|1820 hours|\
        twenty minutes past six in the evening|forty minutes to seven pm";
    let (now, mut wrong, mut read, mut all) = (at(WEDNESDAY), Vec::new(), 0, 0);
    for (day, time) in days.split('|').flat_map(|day| times.split('|').map(move |time| (day, time))) {
        for said in [format!("{day} {time}"), format!("{day} at {time}"), format!("at {time} on {day}")] {
            all += 1;
            match resolve(&format!("remind me {said} to call Ana"), &now).map(|at| rfc3339(&at)) {
                Ok(at) if at.starts_with("2026-11-24T18:20") => read += 1,
                Ok(at) => wrong.push(format!("{said}: {at}")),
                Err(_) => {}
            }
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
    assert!(read * 4 > all * 3, "only {read} of {all} were read");
}
