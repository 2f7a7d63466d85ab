//! Chinese numerals. They are also parts of ordinary words, so a lone one needs a measure word.

use std::sync::LazyLock;

use regex::Regex;

use super::Figure;

const MEASURES: &str = "天日号年月周个元块人名位次小分秒岁倍折点度条份张页米公晚项台件层";
/// After these, 一 is a figure.
const UNITS: [&str; 7] = ["天", "周", "年", "个月", "小时", "个小时", "分钟"];

static NUMERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(concat!(
        "(?<weekday>(?:星期|礼拜|周)[一二三四五六](?<hour>[一二两三四五六七八九十]+点))|",
        "(?<percent>百分之)?(?<whole>[零〇一二两三四五六七八九十百千万亿]+)",
        "(?:点(?<decimals>[零〇一二三四五六七八九]+)(?<minutes>[十分刻])?)?",
    ))
    .expect("a valid pattern")
});

fn digit(c: char) -> Option<f64> {
    let plain = match c {
        '〇' => '零',
        '两' => '二',
        other => other,
    };
    "零一二三四五六七八九".chars().position(|each| each == plain).map(|value| value as f64)
}

/// The product of multipliers such as 百万.
pub fn scale(word: &str) -> f64 {
    word.chars().filter_map(multiplier).product()
}

fn multiplier(c: char) -> Option<f64> {
    [('十', 1e1), ('百', 1e2), ('千', 1e3), ('万', 1e4), ('亿', 1e8)]
        .into_iter()
        .find(|&(name, _)| name == c)
        .map(|(_, value)| value)
}

/// The values of words such as 每 and 半, which a reply may put in digits.
pub fn implied(text: &str) -> impl Iterator<Item = f64> {
    [("每", 1.0), ("半", 0.5), ("点半", 30.0), ("半小时", 30.0), ("半年", 6.0), ("中午", 12.0)]
        .into_iter()
        .filter(move |(word, _)| text.contains(word))
        .map(|(_, value)| value)
}

pub fn figures(text: &str) -> Vec<Figure> {
    let mut figures = Vec::new();
    let mut from = 0;
    while let Some(found) = NUMERAL.captures_at(text, from) {
        let Some(whole) = found.name("whole") else {
            from = found.name("hour").map_or(found.get_match().end(), |hour| hour.start());
            continue;
        };
        // In 九点三十分 the 点 is no decimal point.
        let decimals = found.name("decimals").filter(|_| found.name("minutes").is_none());
        from = decimals.map_or(whole.end(), |decimals| decimals.end());
        let (numeral, after) = (whole.as_str(), &text[from..]);
        let percent = found.name("percent").is_some();
        let places: Vec<f64> =
            decimals.iter().flat_map(|decimals| decimals.as_str().chars()).filter_map(digit).collect();
        let fraction = places.iter().rev().fold(0.0, |fraction, digit| (fraction + digit) / 10.0);
        let doubtful =
            !percent && places.is_empty() && (text[..whole.start()].ends_with('第') || !is_certain(numeral, after));
        figures.extend(values(numeral).into_iter().map(|value| {
            let figure = Figure::new(value + fraction, &text[whole.start()..from], after);
            Figure { step: 0.1f64.powi(places.len().min(12) as i32), percent, doubtful, ..figure }
        }));
    }
    figures
}

fn is_certain(numeral: &str, after: &str) -> bool {
    match numeral {
        "一" => UNITS.iter().any(|unit| after.starts_with(unit)),
        "十" if after.starts_with('分') => after.starts_with("分钟"),
        _ if numeral.starts_with(['百', '千', '万', '亿']) => false,
        _ => {
            after.starts_with(|c| MEASURES.contains(c))
                || (numeral.chars().count() > 1 && numeral.contains(|c| multiplier(c).is_some()))
        }
    }
}

/// One value, but for the likes of 两三 ("two or three").
fn values(numeral: &str) -> Vec<f64> {
    if let Some(digits) = numeral.chars().map(digit).collect::<Option<Vec<f64>>>() {
        let is_range = digits.len() == 2 && !digits.contains(&0.0);
        return if is_range { digits } else { vec![digits.iter().fold(0.0, |value, digit| value * 10.0 + digit)] };
    }
    let (mut total, mut section, mut pending, mut place) = (0.0, 0.0, 0.0f64, 1.0);
    for c in numeral.chars() {
        match (digit(c), multiplier(c)) {
            (Some(0.0), _) => place = 1.0,
            (Some(value), _) => pending = value,
            (_, Some(unit)) => {
                let count = std::mem::take(&mut pending);
                if unit < 1e4 {
                    section += count.max(1.0) * unit;
                } else {
                    total += (std::mem::take(&mut section) + count).max(1.0) * unit;
                }
                // A digit straight after a multiplier takes the next place down: 一万五 is 15,000.
                place = unit / 10.0;
            }
            _ => {}
        }
    }
    vec![total + section + pending * place]
}
