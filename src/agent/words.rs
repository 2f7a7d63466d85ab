//! What the agent says of its own, and how it knows a chat model's claims.

use crate::text::language::{cues, messages};

messages! {
    Message<'a>:
    NotAnswered { question: &'a str } => "Not answered: {question}", "未能回答：{question}";
    StillWaiting { request: &'a str } => "Waiting for you: {request}", "等你回复：{request}";
    AnsweredWithout { planner: &'a str, reason: &'a str } => "(Answered without {planner}: {reason})",
        "（本次回答未使用 {planner}：{reason}）";
    NoAnswer => "I have no answer to that.", "这个问题我无法回答。";
    Unverified => " (unverified)", "（未核实）";
    MayNotAnswer => "The cited text may not answer the question.", "引用的内容未必能回答这个问题。";
    PartlyRead { path: &'a str } => "Only a part of {path} was read.", "只读取了 {path} 的一部分。";
    OfferNeedsSession =>
        "\nI can take your answer only within a conversation: ask again in `kb chat`, or name a session.",
        "\n我只能在对话中接收你的答复：请在 `kb chat` 里重新提出，或指定一个会话（session）。";
    NoClearAnswer => "I found no clear answer. This is the closest text:", "没有找到明确的答案。最接近的内容是：";
    NoAnswerFound => "I found no answer in the documents.", "我在文档里没有找到答案。";
    NearestPassages { markers: &'a str } => " The nearest passages are{markers}.", "最接近的段落是{markers}。";
}

cues! {
    claim_of_write: concat!(
        r"\bI(?:['’]ve| have)? (?:set|added|created|scheduled|saved|cancell?ed)\b|\bI(?:['’]ll| will) (?:remind|",
        r"remember)\b|(?:^|[.!,] |\b(?:a|the|your) )reminder (?:is |was |has been )?(?:set|added|created|",
        r"scheduled|cancell?ed)\b",
    ),
        r"已经?(?:[为帮][你您])?(?:设置|设好|添加|创建|取消|记住)|我会[^。，]{0,20}提醒";
}
