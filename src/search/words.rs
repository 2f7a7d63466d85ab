//! What a search says of its results, and the words that change how it searches.

use crate::text::language::{Language, cues, forms, messages, phrases};

messages! {
    Message<'a>:
    EmptyCollection =>
        "No documents have been ingested into this collection; run `kb ingest PATH` first, or check the collection's name.",
        "这个知识库还没有导入任何文档，请先运行 `kb ingest 路径`，或检查知识库的名称。";
    KeywordsOnly => "No embedding model is available, so only keywords were searched.",
        "没有可用的向量模型，这次只按关键词检索。";
    FileChanged { path: &'a str } => "{path} has changed or moved since it was read; run `kb ingest` to update it.",
        "{path} 在读取之后已被修改或移动，运行 `kb ingest` 可更新。";
    FileStale { path: &'a str } => "{path} has changed and can no longer be read, so this is its last good version.",
        "{path} 已被修改且无法读取，这里引用的是它最后一个可读的版本。";
    NewerVersion { newer: &'a str, older: &'a str } => "The versions differ: {newer} is newer than {older}.",
        "两个版本说法不同：{newer} 较新，{older} 较旧。";
    UnorderedVersions { newer: &'a str, older: &'a str } =>
        "{newer} and {older} differ, and nothing shows which is newer.",
        "{newer} 和 {older} 说法不同，无法判断哪个较新。";
    LaterNote { newer: &'a str, older: &'a str } => "{newer} is newer than {older}, and may have changed this.",
        "{newer} 比 {older} 更新，这一点可能已经改变。";
    Newest { document: &'a str } => "The latest is {document}.", "最新的一份是 {document}。";
    Shortened => "This is too long to quote whole; the document has the rest.", "内容较长，这里只引用了一部分，其余见原文。";
    OpenTask { task: &'a str } => "Not done yet, still open, left to do: {task}", "还没做，未完成的待办：{task}";
    DoneTask { task: &'a str } => "Already done, finished, completed: {task}", "已经做完，已完成：{task}";
    Page { page: u32 } => "page {page}", "第 {page} 页";
    InTable { place: &'a str } => " ({place})", "（{place}）";
    Difference => "The difference: ", "相差：";
    DifferenceOfEnds => "The difference between the first and the last: ", "首尾相差：";
    AndYear { year: i16 } => " and {year}", "和{year}年";
    And => " and ", "和";
    UnrelatedText => "A grey moth settled on the old stone wall.", "一只灰色的飞蛾落在旧石墙上。";
}

/// The units in which a period's length is counted, and the periods that need no count, in days.
pub const LENGTHS: &[(&str, f32)] = &[("week|weeks|周", 7.0), ("month|months|个月", 30.4)];
pub const WHOLE_LENGTHS: &[(&str, f32)] =
    &[("quarter ended|quarters ended", 91.0), ("year ended|years ended|full year|全年", 365.0)];

cues! {
    /// Asks for a cause, which no figure is.
    reason: r"\bwhy\b", "为什么|为何|原因";
    /// Asks for something about a thing, and not only for its size.
    about: r"^(?:what (?:[^wia']|a[^r]|i[^s])|which|who|when|where)", "";
    /// In a period, this asks for a balance.
    period_end: r"\bend\b", "末|底";
    /// Search leaves these words out, but "before 2022" is not 2022, and income before tax is not income after it.
    qualifier: r"\b(?:before|after|prior to|since|until|not|except)\b", "";
    how_many: r"\bhow many\b", "多少[个名家人]";
    amount: r"\bhow (?:many|much)\b", "多少";
    /// Sets two things side by side, and says nothing of what they are.
    comparing: concat!(
        r"\b(?:compared?|versus|vs\.?|changed?|differ(?:ence)?|gr[eo]w|more|less|higher|lower|larger|smaller|bigger|",
        r"each|give|or)\b|\band\b.*\bdid\b.*",
    ),
        "比较|对比|相比|变化|相差|增长|分别|各|更[多高大少低]|[和与从到]";
    /// Stands between two periods.
    joining: r"\b(?:and|or|to)\b", "[和与到至、]";
    /// In a row's label, this only says that it adds up others.
    total: r"\b(?:totals?|consolidated|amount)\b", "合计|总计|小计";
    /// In a row's label, this leaves out the rows before.
    rest: r"\bother\b", "";
    /// In a row's label, this stands between things that are added up.
    sum: r"\band\b", "及";
    /// A row so called is not in its table's scale, or not in its currency.
    rate: r"\b(?:per|ratio|rate|price|eps)\b", "每|率";
    counted: r"\b(?:number of|shares outstanding|average shares|employees|units)\b", "数量|人数";
    /// Asks for steps.
    how_to: r"how (?:(?:do|can|should) (?:i|we|you)|to) |steps|procedure", r"怎[么样]|如何|步骤|流程";
    /// Asks for a web address.
    link: r"\b(?:links?|urls?|web ?(?:site|page|address))\b", r"[链鏈]接|連結|[网網][址站页頁]";
    /// Words that make a question of a sentence, and so are not in its answer.
    unsought: r"\b(?:how (?:many|much|long|often)|tell me|please)\b",
        "是什么意思|是干什么的|是干嘛的|什么意思|什么时候|为什么|怎么样|怎么办|是什么时候|是什么|有没有|是不是|能不能|可不可以|\
        多长时间|告诉我|什么|怎么|怎样|如何|为何|多少|多久|多大|哪些|哪个|哪里|哪儿|哪种|何时|是否|请问|一下|[哪谁几啥吗呢]";
    /// With one of these, a question is about one particular thing, and not about a meaning.
    particular: r"(?:^| )(?:the|my|our|your|its|their|his|her|this|that|it|in|on|for)(?: |$)", "";
    /// Beside the number of a clause, these ask for no more than its text.
    recital: r"\b(?:says?|said|states?|reads?|quote|show|give|provides?|requires?|covers?|contains?|text|wording|exactly|full)\b",
        r"规定|内容|原文|怎么[说写]|[说写讲]";
    /// What people call any document.
    document_noun: concat!(
        r"\b(?:doc|document|file|page|note|notes|sheet|spreadsheet|table|pdf|policy|handbook|guide|manual|report|",
        r"runbook|contract|agreement|minutes|memo|version|one)\b",
    ),
        r"这份|那份|这个|文档|文件|版本|版$|表格$";
}

forms! {
    /// Each gives the words for "the latest" as `cue`, and the few after them as `it`.
    latest: [
        r"(?P<cue>(?:most recent|latest|newest) )(?P<it>(?:[^ ]+ ?){0,3})",
        r"(?:the|our) (?P<cue>last )(?P<it>(?:[^ ]+ ?){0,3})",
    ],
        [r"(?P<cue>(?:最近一次|最后一次|上一?次|最近|最新)[的版开]*)(?P<it>[^的是了有 ，。？！、,.?!]{0,6})"];
    /// Each gives the number of a clause as `it`. A `division` is more than an item of a list.
    clause: [
        concat!(
            r"(?:\b(?:(?:sub-?)?(?:clause|paragraph)|para\.?|rule|item|(?<division>(?:sub-?)?section|article|art\.))|§) ?",
            r"(?<it>[0-9]{1,4}(?:\.(?:[0-9]{1,3}|[a-z]\b))*(?: ?\([a-z0-9]{1,4}\))*)",
        ),
        r"\bdoes (?<it>[0-9]{1,3}(?:\.[0-9]{1,3})+(?: ?\([a-z0-9]{1,4}\))*) (?:say|state)\b",
    ],
    [r"第 ?(?<it>[0-9.零〇一二三四五六七八九十百千]+) ?[条條]", r"条款 ?(?<it>[0-9]+(?:\.[0-9]+)*)"];
    /// Each gives as `it` the term whose meaning is asked, with its article.
    meaning_of: [
        r"(?-u)^\s*(?:what(?:'s| is| are)|define) (?P<it>(?:an? )?[a-z][a-z0-9-]{1,24}(?: [a-z0-9-]{2,24}){0,2})(?u:[?？. ])*\s*$",
        r"(?-u)^\s*what (?:does|do) (?P<it>(?:an? )?[a-z][a-z0-9-]{1,24}(?: [a-z0-9-]{2,24}){0,2}) mean(?u:[?？. ])*\s*$",
    ],
        [
        r"^\s*(?:请问)?什么(?:是|叫做?) ?(?P<it>[^的了吗呢，。？?]+?)[?？。\s]*$",
        r"^\s*(?:请问)? ?(?P<it>[^的了吗呢，。？?]+?) ?是(?:什么(?:意思)?|[干做](?:嘛|什么)的)[?？。\s]*$",
    ];
    /// Each gives the name of the document that a question is put to as `it`, and matches all that is no part of the question.
    cited_document: [
        r"what (?:does|do|did) (?<it>.+?) (?:say|state|tell us|have to say) (?:about|on|regarding) ",
        r"^(?:according to|based on|as per|per|going by) (?<it>[^,?]+),",
        r",? according to (?<it>[^,?]+)",
        r#"\b(?:in|from) (?:the )?["“](?<it>[^"”]+)["”]"#,
    ],
        [
        r"(?:根据|按照|依据|在)?《(?<it>[^》]+)》(?:[里中]面?)?(?:关于)?的?",
        r"^(?:请问)?(?:根据|按照|依据)(?<it>[^，,？]+)[，,]",
    ];
    /// Like `cited_document`, but here `it` may also be a topic or a place.
    placed_document: [
        concat!(
            r"\b(?:in|from|under) (?:the|our|my) (?<it>(?:[^ ,?]+ ){0,5}?(?:doc|document|file|notes|sheet|spreadsheet|pdf|",
            r"policy|handbook|guide|manual|report|runbook|contract|agreement|minutes|memo))\b",
        ),
        r"^(?:in|from) (?<it>[^,?]+),",
    ],
        [r"^(?:请问)?在?(?<it>[^，,？]{2,40}?)[里中]面?(?:关于)?的?"];
}

phrases! {
    /// These go with a period, and add nothing to it.
    beside_a_period: "fiscal|financial year|fy|year|years|year end|end|ended|ending", "财年|末|底|年末|年底|截至";
    /// These stand between the ends of a range.
    through: "to|through|-|–|—|~", "到|至";
    /// What people ask of a document as a whole.
    gist: "meeting|discuss|decide|decision|happen|say|said|talk|cover|agree|summary|summarise|summarize|topic|outcome|\
        note|give|show|main|key|point",
        "会议|讨论|决定|决议|讲|说|聊|谈|内容|总结|结论|主要|纪要|记录|有|事|上|里|中|开";
    /// These tell the names of two versions apart.
    version: "old|new|copy|final|draft|archive", "旧|新|版";
}

/// A sentence that says what `{term}` is.
pub fn definition(language: Language) -> &'static str {
    language.pick(
        r"(?:^|[.,:]\s|\n\n)(?:(?:an?|the|[a-z]+(?:'|’)s)\s+)?{term}\s+(?:is\s+(?:an?|the)|are|means|refers?\s+to)\s",
        r"(?:^|[。，：\n]){term} ?(?:（[^）]*）)?(?:是|指)",
    )
}
