//! The words of arithmetic in both languages. Other words are dropped.

use crate::when::{Scanner, Sentence};

#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Word {
    /// `+`, `-`, `*`, `/`, `mod` or `^`.
    Operator(&'static str),
    /// An operator that comes first, as in "add 3 and 4".
    Verb(&'static str),
    Average,
    /// Comes before its operand; `{}` stands for it.
    Prefix(&'static str),
    /// Comes after its operand; `{}` stands for it.
    Postfix(&'static str),
    Open,
    Close,
    /// "Of", "on" or 的.
    Of,
    Off,
    /// "And", "by" or a comma, between a verb's operands.
    And,
    From,
    /// Brackets all that came before.
    Then,
    /// The 次方 that ends "2的10次方".
    Power,
    To,
    HowMany,
    WhatPercent,
    Previous,
    Unit(&'static str),
    Currency(&'static str),
}

#[derive(Debug, Clone, PartialEq)]
pub(super) enum Token {
    Number(String),
    /// A part of something: `15%` or `(2/3)`.
    Share(String),
    Word(Word),
}

use Word::*;

const WORDS: &[(&str, Word)] = &[
    ("+|plus|added to|increased by|加|加上|增加|上涨|涨", Operator("+")),
    ("-|−|minus|take away|less|negative|decreased by|reduced by|减|减去|减掉|减少|下降|负", Operator("-")),
    ("*|×|x|times|multiplied by|乘|乘以|乘上", Operator("*")),
    ("/|÷|over|divided by|除|除以", Operator("/")),
    ("mod|modulo|取余|模", Operator("mod")),
    ("^|**|to the power of|to the power|raised to|raised to the power of|to the|raised to the", Operator("^")),
    ("add|sum|sum of|total of|add up", Verb("+")),
    ("subtract|deduct|difference between|difference of", Verb("-")),
    ("multiply|product of", Verb("*")),
    ("divide|split|quotient of", Verb("/")),
    ("average|average of|mean of|平均|平均数|平均值|的平均数|的平均值", Average),
    ("square root|square root of|sqrt|sqrt of|√|根号", Prefix("sqrt({})")),
    ("cube root|cube root of|cbrt", Prefix("cbrt({})")),
    ("square of|square", Prefix("{}^2")),
    ("cube of", Prefix("{}^3")),
    ("factorial of", Prefix("{}!")),
    ("double|twice", Prefix("(2 * {})")),
    ("triple", Prefix("(3 * {})")),
    ("halve", Prefix("({} / 2)")),
    ("sin|sine of", Prefix("sin({})")),
    ("cos|cosine of", Prefix("cos({})")),
    ("tan|tangent of", Prefix("tan({})")),
    ("ln|natural log of", Prefix("ln({})")),
    ("log|log of|log10", Prefix("log10({})")),
    ("log2", Prefix("log2({})")),
    ("squared|²|的平方|平方", Postfix("{}^2")),
    ("cubed|³|的立方|立方", Postfix("{}^3")),
    ("factorial|的阶乘|阶乘", Postfix("{}!")),
    ("的平方根|开平方|开方|开根号", Postfix("sqrt({})")),
    ("的立方根|开立方", Postfix("cbrt({})")),
    ("翻倍|翻一倍", Postfix("({} * 2)")),
    ("(|[", Open),
    (")|]", Close),
    ("of|on|的", Of),
    ("off|off of|discount on|discount off", Off),
    ("and|by|with|between|among|,|、|和|与|跟", And),
    ("from", From),
    ("then|all|再|然后|的和|之和|的差|的积|的结果", Then),
    ("次方|次幂", Power),
    ("to|in|into|as|换算成|换算为|换成|转换成|转换为|转成|转为|折合", To),
    ("how many|多少|几", HowMany),
    ("what percent|what percentage|what %|as a percentage|as a percent|百分之几|百分之多少", WhatPercent),
    ("that|it|this|the result|the answer|结果|这个数|它", Previous),
    ("$|dollars|dollar|usd|bucks|美元|美金", Currency("USD")),
    ("€|euros|euro|eur|欧元", Currency("EUR")),
    ("£|gbp|英镑", Currency("GBP")),
    ("yuan|rmb|cny|元|块|人民币", Currency("CNY")),
    ("yen|jpy|日元", Currency("JPY")),
    ("hkd|港币|港元", Currency("HKD")),
    ("millimeters|millimetres|millimeter|millimetre|mm|毫米", Unit("mm")),
    ("centimeters|centimetres|centimeter|centimetre|cm|厘米|公分", Unit("cm")),
    ("meters|metres|meter|metre|m|米", Unit("m")),
    ("kilometers|kilometres|kilometer|kilometre|km|kms|公里|千米", Unit("km")),
    ("inches|inch|英寸", Unit("inches")),
    ("feet|foot|ft|英尺", Unit("feet")),
    ("yards|yard|yd|码", Unit("yards")),
    ("miles|mile|mi|英里", Unit("miles")),
    ("nautical miles|nautical mile|海里", Unit("nmi")),
    ("里|华里", Unit("li")),
    ("square meters|square metres|square meter|square metre|sqm|平方米|平米", Unit("m^2")),
    ("square kilometers|square kilometres|平方公里|平方千米", Unit("km^2")),
    ("square feet|square foot|sq ft|sqft|平方英尺", Unit("ft^2")),
    ("acres|acre|英亩", Unit("acres")),
    ("hectares|hectare|公顷", Unit("hectares")),
    ("亩", Unit("mu")),
    ("milligrams|milligram|mg|毫克", Unit("mg")),
    ("grams|gram|g|克", Unit("g")),
    ("kilograms|kilogram|kilos|kilo|kg|kgs|公斤|千克", Unit("kg")),
    ("tonnes|tonne|吨", Unit("tonnes")),
    ("ounces|ounce|oz|盎司", Unit("oz")),
    ("pounds|pound|lbs|lb|磅", Unit("lb")),
    ("stone|stones", Unit("stone")),
    ("斤", Unit("jin")),
    ("milliliters|millilitres|milliliter|millilitre|ml|毫升", Unit("mL")),
    ("liters|litres|liter|litre|l|升|公升", Unit("L")),
    ("cubic meters|cubic metres|立方米", Unit("m^3")),
    ("teaspoons|teaspoon|tsp|茶匙", Unit("teaspoons")),
    ("tablespoons|tablespoon|tbsp|汤匙", Unit("tablespoons")),
    ("fluid ounces|fluid ounce|fl oz", Unit("floz")),
    ("cups|cup", Unit("cups")),
    ("pints|pint|品脱", Unit("pints")),
    ("quarts|quart", Unit("quarts")),
    ("gallons|gallon|gal|加仑", Unit("gallons")),
    ("seconds|second|secs|sec|秒|秒钟", Unit("seconds")),
    ("minutes|minute|mins|min|分钟", Unit("minutes")),
    ("hours|hour|hrs|hr|小时", Unit("hours")),
    ("days|day|天", Unit("days")),
    ("weeks|week|周|星期", Unit("weeks")),
    ("months|month|个月", Unit("months")),
    ("years|year|年", Unit("years")),
    ("celsius|centigrade|c|°c|℃|摄氏度|摄氏", Unit("°C")),
    ("fahrenheit|f|°f|℉|华氏度|华氏", Unit("°F")),
    ("kelvin|开尔文", Unit("kelvin")),
    ("mph|miles per hour|miles an hour|英里每小时", Unit("mph")),
    ("km/h|kph|kmh|kilometers per hour|kilometres per hour|公里每小时", Unit("km/h")),
    ("m/s|meters per second|metres per second|米每秒", Unit("m/s")),
    ("bytes|byte|字节", Unit("bytes")),
    ("kilobytes|kilobyte|kb", Unit("kB")),
    ("megabytes|megabyte|mb", Unit("MB")),
    ("gigabytes|gigabyte|gb", Unit("GB")),
    ("terabytes|terabyte|tb", Unit("TB")),
    ("kib", Unit("KiB")),
    ("mib", Unit("MiB")),
    ("gib", Unit("GiB")),
];
/// Words that hold a numeral or an operator and mean neither.
const IDIOMS: &str = "一下|一共|一算|一起|加班|参加|添加|更加|除了|删除|负责|模型|what is it|make it";
const SCALES: &[(&str, u32)] = &[
    ("hundred|百", 2),
    ("thousand|k|千", 3),
    ("万", 4),
    ("million|百万", 6),
    ("千万", 7),
    ("亿", 8),
    ("billion", 9),
    ("trillion|万亿", 12),
];
const DENOMINATORS: &[(&str, u8)] = &[
    ("half|halves", 2),
    ("third|thirds", 3),
    ("quarter|quarters|fourth|fourths", 4),
    ("fifth|fifths", 5),
    ("eighth|eighths", 8),
    ("tenth|tenths", 10),
];

pub(super) fn read(text: &str) -> Vec<Token> {
    let sentence = Sentence::new(text);
    let mut s = sentence.scanner();
    let mut tokens = Vec::new();
    while !s.is_done() {
        s.skip_spaces();
        let after_operand = matches!(tokens.last(), Some(Token::Number(_) | Token::Word(Close)));
        if s.eat(IDIOMS) {
            continue;
        }
        if let Some(discount) = s.attempt(discount) {
            tokens.extend([Token::Word(Operator("*")), Token::Number(discount)]);
        } else if let Some(token) = s.attempt(|s| exponent(s, tokens.last())).or_else(|| s.attempt(quantity)) {
            tokens.push(token);
        } else if after_operand && s.eat_char('!') {
            // After a longer sum, the mark is the sentence's.
            if tokens.len() == 1 || !s.is_done() {
                tokens.push(Token::Word(Postfix("{}!")));
            }
        } else if let Some(word) = s.pick(WORDS) {
            tokens.push(Token::Word(word));
        } else {
            s.skip_token();
        }
    }
    tokens
}

/// 打八折 is times 0.8, and 八五折 times 0.85.
fn discount(s: &mut Scanner) -> Option<String> {
    s.eat("打|打个");
    let tenths = decimal(s)?;
    s.eat("折").then(|| format!("0.{}", tenths.replace('.', "")))
}

/// The "tenth power" of "2 to the tenth power".
fn exponent(s: &mut Scanner, last: Option<&Token>) -> Option<Token> {
    (last == Some(&Token::Word(Operator("^")))).then(|| s.ordinal())?.map(|power| Token::Number(power.to_string()))
}

fn quantity(s: &mut Scanner) -> Option<Token> {
    if s.eat("pi|π|圆周率") {
        return Some(Token::Number("pi".to_owned()));
    }
    if s.eat("百分之") {
        return Some(Token::Share(format!("{}%", decimal(s)?)));
    }
    if s.eat("一半|half|半") {
        return Some(Token::Share("(1/2)".to_owned()));
    }
    let article = s.eat("a|an");
    let number = decimal(s);
    if let Some(denominator) = s.pick(DENOMINATORS) {
        return Some(Token::Share(format!("({}/{denominator})", number.as_deref().unwrap_or("1"))));
    }
    let mut number = match number {
        Some(number) => number,
        None if article && (matches!({ *s }.pick(WORDS), Some(Unit(_))) || { *s }.pick(SCALES).is_some()) => {
            "1".to_owned()
        }
        None => return None,
    };
    if s.eat("and a half") {
        number = format!("({number} + 1/2)");
    }
    while !s.sees("千克|千米|百分")
        && let Some(zeros) = s.pick(SCALES)
    {
        number = format!("({number} * {})", 10_u64.pow(zeros));
    }
    Some(if s.eat("%|percent|per cent") {
        Token::Share(format!("{number}%"))
    } else if s.eat("分之") {
        Token::Share(format!("({}/{number})", decimal(s)?))
    } else if s.eat("倍") {
        Token::Share(number)
    } else {
        Token::Number(number)
    })
}

/// A number as text, so that no digit is lost.
fn decimal(s: &mut Scanner) -> Option<String> {
    s.skip_spaces();
    let digits = |s: &mut Scanner| Some(s.take_while(|c| c.is_ascii_digit())).filter(|digits| !digits.is_empty());
    let fraction = |s: &mut Scanner| s.attempt(|s| s.eat_char('.').then(|| digits(s))?);
    if let Some(fraction) = fraction(s) {
        return Some(format!("0.{fraction}"));
    }
    let mut number = digits(s).or_else(|| s.spelled().map(|whole| whole.to_string()))?;
    while let Some(group) = s.attempt(|s| s.eat_char(',').then(|| digits(s))?.filter(|group| group.len() == 3)) {
        number += &group;
    }
    let spoken = |s: &mut Scanner| {
        s.expect("point|点")?;
        let spoken: String = std::iter::from_fn(|| s.spelled_digit()).map(|digit| digit.to_string()).collect();
        Some(spoken).filter(|spoken| !spoken.is_empty()).or_else(|| s.integer().map(|rest| rest.to_string()))
    };
    if let Some(fraction) = fraction(s).or_else(|| s.attempt(spoken)) {
        number = format!("{number}.{fraction}");
    }
    let exponent = s.attempt(|s| s.eat_char('e').then(|| Some(s.take_while(|c| c == '-') + &digits(s)?))?);
    Some(exponent.map_or(number.clone(), |exponent| format!("{number}e{exponent}")))
}
