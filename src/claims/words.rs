//! The reasons for a mark, and the few words that the checks have to know.

use crate::text::language::{cues, messages};

messages! {
    Message<'a>:
    UnfoundedFigure { figure: &'a str } => "{figure} is not in the sources, and does not follow from their figures.",
        "来源中没有 {figure}，也无法由其中的数字算出。";
    NotSupported => "The cited text does not say this.", "引用的内容没有这样说。";
}

cues! {
    /// How a model says that it has no answer.
    no_answer: concat!(
        r"(?:not|n['’]t|unable to|cannot) (?:find|found|know|help)|no (?:relevant )?(?:information|mention|",
        r"answer)|(?:not|n['’]t) (?:say|mention|contain|cover|specify|hold|have (?:any |enough |",
        r"that )?information)",
    ),
        r"没有?找到|未找到|找不到|没有?提到|未提及|没有相关|不知道|无法回答";
    /// The direction of a change, for a reply that the judge cannot read.
    rise: r"\b(?:rose|grew|increased|up)\b", "增|上升|上涨|提高";
    fall: r"\b(?:fell|declined|decreased|down)\b", "减|降|下跌|下滑";
}
