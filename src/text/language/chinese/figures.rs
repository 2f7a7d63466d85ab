//! Chinese numerals. They are also parts of ordinary words, so a lone one needs a measure word.

use std::sync::LazyLock;

use regex::Regex;

use super::numerals;
use crate::text::language::Sentence;
use crate::text::language::figure::{Figure, scale};

pub const SCALE: &str = "[百千]?[万亿萬億]|[百千]";
pub const AFTER_HOUR: &[&str] = &["点", "时"];
pub const NOT_A_SCALE: &str = "千[米克瓦卡]";
pub const MEASURES: &str = "天日号年月周个元块人名位次小分秒岁倍折点度条份张页米公晚项台件层";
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
    numerals::DIGITS.iter().find(|(names, _)| names.contains(c)).map(|&(_, value)| value as f64)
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
            Figure { step: 0.1f64.powi(places.len().min(12) as i32), percent, doubtful, at: whole.start(), ..figure }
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
                || (numeral.chars().count() > 1 && numeral.contains(|c| digit(c).is_none()))
        }
    }
}

/// One value, but for the likes of 两三 ("two or three").
fn values(numeral: &str) -> Vec<f64> {
    let digits = numeral.chars().map(digit).collect::<Option<Vec<f64>>>();
    digits.filter(|digits| digits.len() == 2 && !digits.contains(&0.0)).unwrap_or_else(|| {
        let whole = numerals::whole(&mut Sentence::new(numeral).scanner());
        vec![whole.map_or_else(|| scale(numeral), |whole| whole as f64)]
    })
}
