//! What the calculator says, and the small words of spoken arithmetic.

use crate::text::language::{messages, phrases};

messages! {
    Message<'a>:
    WhatToCalculate => "What should I calculate? Write it out, such as 12 * 7.",
        "要计算什么？请写出算式，例如 12 * 7。";
    ExpressionTooLong { characters: usize, brackets: usize } =>
        "An expression holds at most {characters} characters and {brackets} pairs of brackets.",
        "算式最多 {characters} 个字符、{brackets} 对括号。";
    NumberTooLarge => "That number is too large to work out.", "这个数太大，无法计算。";
    DivisionByZero => "Division by zero has no result.", "除数不能为零。";
    NoExchangeRates => "I have no exchange rates, so I can't convert currencies.", "我没有汇率数据，不能换算货币。";
    CannotCalculate { cause: &'a str } => "I can't calculate that: {cause}.", "无法计算：{cause}。";
}

phrases! {
    before_sum: "what is|what's|whats|how much is|calculate|compute|evaluate|convert|please", "计算|算一下|帮我|请";
    /// Words that hold a numeral or an operator and mean neither.
    idioms: "what is it|make it", "一下|一共|一算|一起|加班|参加|添加|更加|除了|删除|负责|模型";
    /// These may follow a number without changing it.
    harmless: "people|ways|each|please|thanks|thank you|exactly|discount|tax", "";
    degrees: "degrees|degree|deg", "";
    pi: "pi|π", "圆周率";
    half: "half", "一半|半";
    and_a_half: "and a half", "";
    one_of: "a|an", "";
    decimal_point: "point", "点";
    before_percent: "", "百分之";
    after_percent: "%|percent|per cent", "";
    after_denominator: "", "分之";
    /// Around a price given in tenths.
    before_tenths: "", "打|打个";
    after_tenths: "", "折";
    fold: "", "倍";
}
