//! The Chinese phrases for days, times of day and distances in time.

use super::phrase::{Certainty, Phrase};
use super::said::{Clock, Count, Day, LAST, Part, Shift};
use super::{Doubt, Scanner, When, places};

const RELATIVE: &[(&str, (i8, Option<Part>))] = &[
    ("今天|今日|今儿|今儿个|本日|当天", (0, None)),
    ("今早|今晨", (0, Some(Part::Morning))),
    ("今晚|今夜|今晚上", (0, Some(Part::Night))),
    ("明天|明日|明儿|明儿个|次日|第二天", (1, None)),
    ("明早|明晨|明早上", (1, Some(Part::Morning))),
    ("明晚|明夜|明晚上", (1, Some(Part::Night))),
    ("后天|后日", (2, None)),
    ("大后天", (3, None)),
    ("大大后天", (4, None)),
    ("昨天|昨日", (-1, None)),
    ("昨晚|昨夜", (-1, Some(Part::Night))),
    ("前天", (-2, None)),
    ("大前天", (-3, None)),
];
const PARTS: &[(&str, Part)] = &[
    ("凌晨|清晨|早晨|早上|一早|一大早|大清早|早间|黎明", Part::Morning),
    ("上午", Part::Forenoon),
    ("中午|正午|午间|晌午", Part::Midday),
    ("下午|午后", Part::Afternoon),
    ("傍晚|黄昏|晚上|晚间|夜里|夜间|夜晚|深夜|半夜", Part::Night),
];
const AHEAD: &[(&str, i8)] = &[
    ("这|这个|本|这一", 0),
    ("下|下个|下一|下一个", 1),
    ("下下|下下个", 2),
    ("上|上个|上一", -1),
    ("上上|上上个", -2),
];
const YEARS: &[(&str, i8)] = &[("今年", 0), ("明年", 1), ("后年", 2), ("去年", -1), ("前年", -2)];
const WEEK: &str = "周|星期|礼拜";
const WEEKDAYS: &[(&str, i8)] =
    &[("一|1", 1), ("二|2", 2), ("三|3", 3), ("四|4", 4), ("五|5", 5), ("六|6", 6), ("日|天|七|7", 7)];
const HOLIDAYS: &[(&str, Option<(i16, i8)>)] = &[
    ("元旦|元旦节", Some((1, 1))),
    ("情人节", Some((2, 14))),
    ("妇女节", Some((3, 8))),
    ("劳动节|五一|五一节", Some((5, 1))),
    ("儿童节", Some((6, 1))),
    ("教师节", Some((9, 10))),
    ("国庆|国庆节", Some((10, 1))),
    ("双十一", Some((11, 11))),
    ("平安夜", Some((12, 24))),
    ("圣诞|圣诞节", Some((12, 25))),
    // These follow the lunar calendar or move from year to year.
    (
        "春节|除夕|大年三十|大年初一|元宵节|清明|清明节|端午|端午节|七夕|中秋|中秋节|重阳节|\
         母亲节|父亲节|感恩节|农历|阴历|正月|腊月|下个工作日|月中",
        None,
    ),
];
const UNITS: &[(&str, Shift)] = &[
    ("秒|秒钟", Shift::seconds(1)),
    ("分|分钟", Shift::seconds(60)),
    ("刻钟", Shift::seconds(900)),
    ("小时|钟头", Shift::seconds(3600)),
    ("天|日", Shift::days(1)),
    ("周|星期|礼拜", Shift::days(7)),
    ("月", Shift::months(1)),
    ("年", Shift::months(12)),
];
/// A number before one of these counts or labels things.
const MEASURES: &str = "号|个|楼|层|位|人|份|块|元|件|次|路|片|岁";

type Rule = fn(&mut Scanner) -> Option<Phrase>;
const RULES: &[Rule] = &[recurrence, stretch, distance, relative, week, year, month, day_of_month, holiday, part, zone];

/// Reads one phrase. `continues` tells that another stands just before it.
pub(super) fn phrase(s: &mut Scanner, continues: bool) -> Option<Phrase> {
    RULES.iter().find_map(|rule| s.attempt(rule)).or_else(|| s.attempt(|s| clock(s, continues)))
}

fn certain(when: impl Into<When>) -> Option<Phrase> {
    Some((when.into(), Certainty::High))
}

fn recurrence(s: &mut Scanner) -> Option<Phrase> {
    if !s.eat("天天") {
        s.expect("每|每个|每隔|每逢")?;
        let recurs = s.sees(WEEK) || s.eat("晚|早|工作日") || s.pick(UNITS).is_some() || duration(s).is_some();
        recurs.then_some(())?;
    }
    certain(Doubt::Recurring)
}

/// 未来三天, 这几天.
fn stretch(s: &mut Scanner) -> Option<Phrase> {
    let from = |days_ahead, length| Day { days_ahead: Some(days_ahead), length: Some(length), ..Day::default() };
    if let Some(first) = s.pick(&[("今明两天|今天和明天", 0), ("明后天|明后两天|明天和后天", 1)]) {
        return certain(from(first, 2));
    }
    s.expect("未来|接下来|最近|今后|这|近")?;
    let count = s.between(1, 16).or_else(|| s.pick(&[("几", 3)]))?;
    let unit = s.pick(&[("天|日", 1), ("周|个星期", 7)])?;
    certain(from(0, count.unsigned_abs() * unit))
}

fn distance(s: &mut Scanner) -> Option<Phrase> {
    if s.eat("一会|一会儿|过一会|过一会儿|过会|过会儿|待会|待会儿|等会|等会儿|稍后|几分钟后")
    {
        return Some((Doubt::NoTime.into(), Certainty::Medium));
    }
    if s.eat("提前|提早") {
        return certain(When::with_margin(duration(s)?.negated()));
    }
    if s.eat("前|之前") {
        return Some((When::with_margin(duration(s)?.negated()), Certainty::Low));
    }
    let ahead = s.eat("过|再过|等|倒计时|计时|定时");
    let shift = duration(s)?;
    if s.eat("后|之后|以后|过后|内|之内|以内") || ahead {
        return certain(When::shifted(shift));
    }
    s.expect("前|之前|以前")?;
    certain(When::shifted(shift.negated()))
}

/// 一个半小时, 1小时30分钟, 两天.
pub(super) fn duration(s: &mut Scanner) -> Option<Shift> {
    let term = |s: &mut Scanner, total: Shift| {
        s.eat("又|零");
        let whole = s.decimal();
        let mut counted = s.eat("个");
        let half = s.eat("半");
        counted |= s.eat("个");
        // 三月 is March and 5日 the fifth; 三个月 is three months and 2027年 a year.
        let is_date = s.sees("月|日") && !counted || s.sees("年") && whole > Some(100.0);
        if is_date || whole.is_none() && !half {
            return None;
        }
        let unit = s.pick(UNITS)?;
        let half = half || s.attempt(|s| (s.eat("半") && !s.sees("小时|个")).then_some(())).is_some();
        Some(total.plus(whole.unwrap_or(0.0) + if half { 0.5 } else { 0.0 }, unit))
    };
    let mut total = s.attempt(|s| term(s, Shift::default()))?;
    while let Some(longer) = s.attempt(|s| term(s, total)) {
        total = longer;
    }
    Some(total)
}

fn relative(s: &mut Scanner) -> Option<Phrase> {
    // 提醒我下班以后天黑 holds no 后天.
    if s.follows("以|之|然|最|目") && s.sees("后|前") {
        return None;
    }
    let (days_ahead, part) = s.pick(RELATIVE)?;
    certain(When { part, ..Day { days_ahead: Some(days_ahead), ..Day::default() }.into() })
}

/// 下周一, 星期五, 周末, 第二个周五.
fn week(s: &mut Scanner) -> Option<Phrase> {
    let nth = s.attempt(|s| {
        let nth = s.pick(&[("最后一", LAST)]).or_else(|| s.eat("第").then(|| s.between(1, 5))?)?;
        s.eat("个").then_some(nth)
    });
    // The 下 of 查一下周五 belongs to the verb.
    if s.follows("一|查|看|问") && s.sees("下") && !s.follows("周一|星期一|礼拜一") {
        return None;
    }
    let weeks_ahead = s.pick(AHEAD);
    s.expect(WEEK)?;
    let mut day = Day { weeks_ahead, nth, ..Day::default() };
    if s.eat("末") {
        (day.weekday, day.length) = (Some(6), Some(2));
    } else if !s.sees("天气") && !s.peek().is_some_and(char::is_whitespace) {
        day.weekday = s.pick(WEEKDAYS);
    }
    (day.weekday.is_some() || weeks_ahead.is_some()).then(|| certain(day))?
}

fn year(s: &mut Scanner) -> Option<Phrase> {
    let year = s.pick(YEARS).map(Count::Ahead).or_else(|| {
        let year = s.integer().filter(|_| s.eat("年"))?;
        let month_follows = { *s }.attempt(|s| s.integer().filter(|_| s.eat("月"))).is_some();
        let year = if year < 100 && month_follows { year + 2000 } else { year };
        i16::try_from(year).ok().filter(|year| *year >= 1970).map(Count::Exactly)
    })?;
    Some((Day { year: Some(year), ..Day::default() }.into(), Certainty::Low))
}

/// 三月五日, 下个月, 月底.
fn month(s: &mut Scanner) -> Option<Phrase> {
    let month = s.between(1, 99).map(|month| Count::Exactly(month.into()));
    let month = month.or_else(|| s.pick(AHEAD).map(Count::Ahead));
    s.expect("月|月份")?;
    let edge = s.pick(&[("底|末|月底|最后一天|的最后一天", LAST), ("初|月初", 1)]);
    let of_month = edge.or_else(|| {
        s.attempt(|s| {
            let day = s.between(1, 99).filter(|_| !s.sees("点|:"))?;
            s.eat("日|号");
            Some(day)
        })
    });
    let certainty = match (month, of_month) {
        (None, _) if edge.is_none() => return None,
        (_, None) => Certainty::Medium,
        _ => Certainty::High,
    };
    Some((Day { month, of_month, ..Day::default() }.into(), certainty))
}

fn day_of_month(s: &mut Scanner) -> Option<Phrase> {
    let of_month = Some(s.between(1, 31)?);
    s.expect("号|日")?;
    let labels = s.sees("楼|线|门|厅|房|会议|窗口|床|桌|柜|电池|口|馆");
    (!labels).then(|| (Day { of_month, ..Day::default() }.into(), Certainty::Medium))
}

fn holiday(s: &mut Scanner) -> Option<Phrase> {
    let day = match s.pick(HOLIDAYS)? {
        Some((month, day)) => Day { month: Some(Count::Exactly(month)), of_month: Some(day), ..Day::default() },
        None => {
            s.take_while(|c| "初一二三四五六七八九十廿月".contains(c));
            Day { unplaced: true, ..Day::default() }
        }
    };
    s.eat("那天");
    Some((day.into(), Certainty::Medium))
}

fn part(s: &mut Scanner) -> Option<Phrase> {
    if s.eat("午夜") {
        let hour_follows = { *s }.integer().is_some();
        return if hour_follows { certain(Part::Night) } else { certain(Clock::MIDNIGHT) };
    }
    if let Some(part) = s.pick(PARTS) {
        return Some((part.into(), Certainty::Medium)).filter(|_| !s.sees("好|茶"));
    }
    // 早八点 and 晚7点 are times; 早一点 is "a little earlier".
    let part = s.pick(&[("早", Part::Morning), ("晚", Part::Night)])?;
    let mut rest = *s;
    (rest.between(2, 24).is_some() && rest.sees("点|时|:")).then(|| certain(part))?
}

fn zone(s: &mut Scanner) -> Option<Phrase> {
    let name = places::zone_at(s).or_else(|| Some(places::at(s)?.zone.to_owned()))?;
    s.expect("时间")?;
    Some((When { zone: Some(name), ..When::default() }, Certainty::Low))
}

/// 三点半, 15时30分, 八点一刻, 差五分九点.
fn clock(s: &mut Scanner, continues: bool) -> Option<Phrase> {
    let start = *s;
    let short_of = |s: &mut Scanner| s.attempt(|s| s.eat("差").then(|| minutes(s))?);
    let mut short = short_of(s);
    let hour = s.between(0, 99)?;
    if s.attempt(|s| (s.eat("到|至|-|~|或") && s.integer().is_some()).then(|| s.expect("点"))?).is_some() {
        return certain(Doubt::Several);
    }
    s.expect("点|点钟|时")?;
    let bare = s.follows("点|时");
    let mut clock = Clock::new(hour, 0);
    s.eat("过");
    let minute = s.pick(&[("半", 30)]).or_else(|| s.attempt(minutes));
    clock.minute = minute.unwrap_or(0);
    clock.second = s.attempt(|s| s.between(0, 59).filter(|_| s.eat("秒"))).unwrap_or(0);
    short = short.or_else(|| short_of(s));
    s.eat("钟");
    let plain = bare && minute.is_none() && short.is_none();
    // 一点 is also "a little", 两点建议 "two suggestions", and 三点一四 a decimal.
    let is_amount = plain
        && (start.follows("早|晚|快|慢|多|少|好|有|这|那|第|大|小") && !continues
            || s.sees("点|儿|建议|意见|要求|原因|水|东西"));
    let doubtful = plain && (start.sees("一") || { *s }.spelled_digit().is_some() && !s.sees("一起"));
    clock.minutes_short = short.unwrap_or(0);
    let certainty = if doubtful || hour > 24 { Certainty::Low } else { Certainty::High };
    (!is_amount).then(|| (clock.into(), certainty))
}

fn minutes(s: &mut Scanner) -> Option<i8> {
    let padded = s.sees("零|0");
    let in_digits = { *s }.digits().is_some();
    let number = s.between(0, 99)?;
    if s.eat("刻") {
        return number.checked_mul(15);
    }
    // The 一 of 三点一起吃饭 is no minute.
    let stands_alone = (number >= 10 || padded || in_digits) && !s.sees(MEASURES);
    (s.eat("分|分钟") || stands_alone).then_some(number)
}
