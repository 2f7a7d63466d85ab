//! The words that frame a sentence, or name a file.

use crate::text::language::{cues, forms};

cues! {
    /// A greeting or thanks that only opens the sentence.
    pleasantry: concat!(
        r"^(?:(?:hi|hello|hey)(?: there| kb)?|good (?:morning|afternoon|evening)|thanks|thank you|ok(?:ay)?|",
        r"great|sorry|by the way|btw)[,.!，。！]+ *",
    ),
        r"^(?:你好|您好|嗨|谢谢|好的|对了)[,.!，。！]+ *";
    /// Words that make a clause a question, with no closing mark.
    question: concat!(
        r"^(?:(?:what|who|whom|whose|which|why|how)|(?:when|where)(?:'s| (?:is|are|was|were|do|does|did|will|",
        r"can|should|must))|is|are|was|were|do|does|did|will|can|could|should|may|must|has|have|tell me|show me|",
        r"explain)\b",
    ),
        r"什么|多少|多久|多长|几[点号天个次]|怎么|怎样|如何|哪|谁|为何|是否|有没有|能不能|会不会|吗";
    /// The "what about" of "what about tomorrow?".
    fragment_opening:
        r"^(?:(?:(?:and|but|so|then),? )?(?:what about|how about|same for|what if it's) |(?:and|also),? )",
        r"^(?:那么?(?:如果是)?|还有|换成)";
    /// An ending that does the same.
    fragment_closing: "", r"(?:的话)?呢$";
    /// An ending that adds nothing to a fragment.
    fragment_tail: r" (?:then|too)$", "";
    /// The small words around a place or a time.
    filler: concat!(
        r"\b(?:and|or|in|at|on|for|the|to|of|it's|it|is|i'm|am|i|mean|meant|no|yes|ok|okay|then|there|now|",
        r"please|thanks|instead|too|also|actually|make|say|let's|maybe|about|around|what|how)\b",
    ),
        r"还是|[那么呢吧啊呀的在是就和也我说边里不好请]";
    /// Points at something said before.
    back_reference: r"\b(?:it|its|that|this|they|them|their|those|these|he|she|his|her|the result|the answer)\b",
        r"它|他们?|她|这个|那个|这些|那些|结果|刚才";
    no_folder: r"^(?:the|this|my|your|total|all|there|here|it|kb)$", r"^(?:这个|当前)$";
}

forms! {
    file: [
        r#"["“`](?<it>[^"”`]+)["”`]"#,
        r"(?:^|[ :])(?<it>[!-~&&[^:]]*\.[A-Za-z][A-Za-z0-9_]{0,9}(?::[0-9-]+)?|[!-~&&[^:]]*[/\\][!-~&&[^:]]+)(?:[ ,?!]|\.?$)",
    ],
        [
        r"[「《](?<it>[^」》]+)[」》]",
        concat!(
            r"(?:^|[ ：:])(?:请|帮我|给我|把)*(?:读取|读一下|阅读|打开|查看|看看|看一下|显示|总结一下|总结|念一下|",
            r"读)?(?:文件)?(?<it>[^ ，。？：]*\.[A-Za-z][A-Za-z0-9_]{0,9}|[^ ，。？：]*[/\\][^ ，。？：]+)(?:[ ,?!，。？]|\.?$|",
            r"[的里中第从])",
        ),
    ];
    file_called: [r"(?:file|document) (?:called|named) (?<it>.+)"], [r"名[为叫](?<it>.+?)的"];
    line: [r"lines? (?<it>[0-9]+)"], [r"第 ?(?<it>[0-9]+) ?行"];
    folder: [r"(?<it>\S+) (?:folder|directory)", r"(?:under|inside|in|folder|directory) (?<it>\S+)$"],
        [r"(?:列出|看看|显示|查看)?(?<it>[^ ，]+?) ?(?:目录|文件夹|下面)"];
}
