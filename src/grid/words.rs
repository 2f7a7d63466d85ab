//! What a grid says, and the words that show what kind of value a question wants.

use crate::text::language::{cues, messages};

messages! {
    Message:
    NotStated => "Not stated", "未提及";
    NotStatedHere => "This document does not state it.", "这份文档没有提及。";
    Closest => "This document does not clearly state it. The closest text is:", "这份文档没有明确说明。最接近的内容是：";
    Pending => "Not asked yet", "尚未提问";
    Document => "Document", "文档";
    Evidence => "evidence", "依据";
    Quote => "quote", "原文";
    Source => "source", "出处";
    Corrected => "corrected", "已更正";
}

cues! {
    amount: r"\bhow (?:many|much|long)\b", r"多少|多久|多长|几[天个年次人]";
    day: r"^when\b|\b(?:what|which) (?:date|day)\b", r"什么时候|何时|哪一?天|日期";
    /// It asks what is allowed, and a sentence that forbids the thing does not repeat it.
    permission: "", "可不可以|可以";
    denial: r"\b(?:no|not|never|neither|nor|without|except|non)\b|n't\b", r"[不没无未非禁]";
    /// The other Chinese denials as often begin a word, such as 未成年人.
    denial_of_a_verb: "", "[不禁]";
}
