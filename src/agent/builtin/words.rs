//! What the built-in planner says, and the words by which it reads a question about documents.

use crate::text::language::{cues, forms, messages};

messages! {
    Message<'a>:
    NothingSaidYet => "Nothing has been said in this conversation yet.", "这段对话里还没有内容。";
    Greeting => "Hello. Ask me about your documents, or ask what else I can do.",
        "你好。可以问我文档里的内容，也可以问我还会做什么。";
    Acknowledged => "All right. I'm here if you need anything else.", "好的，有需要随时找我。";
    Unsupported => "I can't do that: none of my tools serves it. Ask \"what can you do?\" to see what they do.",
        "这个我做不到，没有对应的工具。可以问“你能做什么”看看我会哪些。";
    TooManyRequests => "That is more than I do in one go, so I stopped here. Please ask for the rest again.",
        "一次的请求太多，我先做到这里，剩下的请再说一次。";
    OutOfRounds => "I ran out of steps before finishing. Please ask for the rest again.",
        "步数用完了，还有没做完的部分，请再说一次。";
    EndOfDocument => "That was the end of the document.", "文档已经读完了。";
    YouAsked => "You asked, most recent last:", "你问过（由远到近）：";
    Offer { changes: &'a str } => "Shall I do this?{changes}\nSay yes or no.",
        "要这样做吗？{changes}\n请回答“是”或“不”。";
    Called { tool: &'a str, arguments: &'a str } => "I called {tool} with {arguments}.",
        "我调用了 {tool}，参数为 {arguments}。";
    WouldCall { tool: &'a str, arguments: &'a str } => "Call {tool} with {arguments}",
        "调用 {tool}，参数为 {arguments}";
    PartOfList => "This is only a part of the list or table, and not all that may match.",
        "这只是列表或表格的一部分，不是全部。";
    EndOfResult => "That was all of it.", "已经是全部了。";
    NotInTable { table: &'a str, words: &'a str } =>
        "I computed nothing, as I could match \"{words}\" to no column or value of {table}.",
        "我没能把“{words}”对应到 {table} 的列或值，所以没有计算。";
    EitherFits { first: &'a str, second: &'a str } =>
        "I computed nothing, as both {first} and {second} fit. Ask again, and name the one that you mean.",
        "{first} 和 {second} 都符合，所以没有计算。请再问一次，并说明是哪一个。";
    MayBeTotal { table: &'a str, label: &'a str } =>
        "I computed nothing, as the row \"{label}\" of {table} may be a total or a heading. Add \"excluding {label}\", or use SQL.",
        "{table} 里的“{label}”一行可能是合计或标题，所以没有计算。请加上“不含{label}”，或者使用 SQL。";
    NoRowsThen { table: &'a str, period: &'a str } => "{table} has no rows of {period}.",
        "{table} 里没有 {period} 的记录。";
    UnclearQuery { table: &'a str } =>
        "I could not tell what to compute from {table}.", "我不确定要对 {table} 算什么。";
    TableAdvice { columns: &'a str, example: &'a str } =>
        "The columns are {columns}. Ask in their words, as in \"{example}\", or use `kb sql`.",
        "表中的列有：{columns}。请用这些列名提问，例如“{example}”，或使用 `kb sql`。";
    ExampleQuery { measure: Option<&'a str>, group: Option<&'a str> } =>
        ("{}{}", measure.map_or("number of rows".to_owned(), |it| format!("average {it}")), group.map(|it| format!(" by {it}")).unwrap_or_default()),
        ("{}{}", group.map(|it| format!("每个{it}的")).unwrap_or_default(), measure.map_or("记录有多少条".to_owned(), |it| format!("平均{it}")));
}

cues! {
    /// A whole message that asks for more of a document.
    more: concat!(
        r"^(?:please )?(?:(?:tell me |show me |read )?more|go on|continue(?: reading.*)?|keep (?:reading|going)|",
        r"read on|(?:show )?(?:the )?next(?: part.*)?)(?: please)?$",
    ),
        r"^(?:继续读?|接着.*|再?详细.{0,2}|再多说一?点|还有呢|.*下一部分)$";
    cited_file: r"the (?:whole|full|source|file|document)", r"那份|全文|原文";
    /// Opens a question and adds nothing to it.
    search_order: concat!(
        r"^(?:please |can you |could you )*(?:(?:search|check) (?:the |my )?(?:docs|documents|knowledge base) for|",
        r"search for|look up|remind me(?: of)?) ",
    ),
        r"^(?:请问?|帮我|麻烦)*(?:在(?:文档|知识库)[里中])?(?:搜索一?下?|搜一下|查一下|查查|找一下)";
    /// The words of a question that are no part of its topic.
    question_frame: r"^(?:how|what|who|when|where|which|why|many|much|long|often|get|does|do|did|can|i|we|my|our)$",
        r"请问|是?什么时候|[是有]?(?:什么|多少[钱天]?|多久|多长|几[点天个]?)|怎么样?办?|如何|哪[里些个]?|[吗呢？?]";
    /// Stands for the earlier topic, with the verb that follows it.
    topic_pronoun: concat!(
        r"\b(?:it|its|they|them|their|he|she|his|her|him)\b|",
        r"\b(?:that|this|those|these)(?:[?.]*$| (?:take|cost|mean|apply|last|happen|include|cover|work)s?\b)",
    ),
        r"^那?(?:它们?|他们|这个|那个)|它";
    /// The "it" of "is it safe to go", which stands for nothing earlier.
    empty_pronoun: r"^it\b.* (?:to|that|if|when) [a-z]", "";
    possessive_pronoun: r"^(?:its|their|his)$", "";
    /// A whole question with no topic of its own.
    bare_question: concat!(
        r"^(?:and |but )?(?:why(?: not)?|when|where|who|how(?: much| many| long| often)?|since when|by when|",
        r"(?:are there )?any exceptions)$",
    ),
        r"^那?(?:为什么|什么时候|要?多久|要?多少钱|在哪里?|有没?有?例外吗?|找谁)呢?$";
    about_the_asker: r" (?:do|does|did) (?:i|we|you) ", "";
    /// A question that ends in its verb, with all before that as its group.
    subject_and_verb: r"^(.* (?:do|does|did) (?:the |an? )?\S+(?: \S+)?) [a-z]+$", "";
    /// What "and for the red one?" has besides its subject.
    around_subject: r"^(?:(?:for|the|a|an|of) )+| ones?$", "";
    /// Asks which tables there are.
    about_tables:
        r"^(?:which|what|list|show)(?: me)?(?: all)?(?: the)? (?:tables|spreadsheets)(?: are there| do (?:you|i|we) have)?$",
        r"^(?:列出(?:所有)?|都?有哪些)表格$";
    /// Asks for all that there is of something.
    exhaustive: r"\b(?:all|every|list|in total|altogether|how many (?:rows|entries|records|items))\b",
        r"所有|全部|列出|一共|总共";
    /// Stands between a section and its document. With `of`, the section comes first, and `kept` begins its name.
    section_joint: r"(?<of> (?:in|of|from|under) )|'s ", r"[里中]面?的?|的|(?<kept>第)";
    numbered_section: concat!(
        r"(?:\b(?:section|chapter|part|item|article|clause|appendix|annex|schedule|exhibit|note) |§ ?)",
        r"(?:[0-9]{1,4}(?:\.[0-9]{1,3})*[a-z]?|[ivx]{1,5}|[a-h])$",
    ),
        r"第 ?[0-9零〇一二三四五六七八九十百千]+ ?(?:[章节编]|部分)$";
    section_noun: r" (?:section|chapter)$|^(?:the )?(?:section|chapter) (?:on|about|called|titled) ", r"这?一?(?:章节?|节|部分)$";
    /// Any document, as opposed to a kind of one.
    any_document: r"\b(?:doc|document|file|pdf)\b", r"文档|文件|^这[份篇]?$";
    release_noun: r"\b(?:versions?|releases?|change ?log|notes)\b", r"版本?|更新日志|[从在里中]|请问";
    /// Stands for the one of "for each company" in the question that follows. `own` is its possessive.
    each_one: r"\b(?:(?<own>its|their)|it|they)\b", "";
    severally: "", r"分别|各自";
    /// What tells two versions' names apart.
    number_in_name: r"\bv?[0-9][0-9.]*", r"[0-9]+[年版]?";
    /// A whole message that asks for the rows behind a figure.
    show_rows:
        r"^(?:(?:list|show|name)(?: me)? (?:them|those|the rows)(?: all)?|which ones|who are they|what are they)$",
        r"^(?:列出来|列一下|都?[是有]哪些|都是谁|分别是什么)$";
}

forms! {
    /// Each gives the document to summarise as `it`, or as `topic` where only a file's name or a word such as
    /// "policy" would show that a document is meant.
    summary_of: [
        concat!(
            r"^(?:please |can you |could you )*(?:summari[sz]e|sum up|outline|recap|tl;?dr(?: of)?:?|(?:(?:give me|write|",
            r"show me|i need|i want|what is|what's|what are) )?(?:an? |the )?(?:short |brief |quick )?(?:summary|overview|",
            r"outline|gist|main points|key points) (?:of|in|for)) (?<it>.+?)(?: for me| briefly|,? please)*$",
        ),
        r"^(?:please )?(?:summari[sz]e|tl;?dr|(?:give me )?a summary)(?:,? please)?$",
        r"^what(?: is|'s) (?<topic>.+?)(?: all)? about$",
        r"^what does (?<topic>.+) (?:cover|say)$",
    ],
        [
        r"^(?:请|帮我|给我|麻烦)*(?:总结|概括)(?:一下|下)?$",
        r"^(?<topic>.+?)是(?:讲|关于)(?:什么|啥)的?$",
        r"^(?:请|帮我|给我|麻烦)*(?:总结|概括|概述|归纳|摘要)(?:一下|下)?(?<it>.+?)(?:的?(?:主要内容|内容|要点))?$",
        r"^(?:请|帮我|给我|把)*(?<it>.+?)(?:的?(?:摘要|提纲|大纲|要点|主要内容)(?:是什么|有哪些)?|(?:主要)?[讲说写]了?些?(?:什么|啥)|总结一下)$",
    ];
    /// Each gives as `it` what is to be shown, which may be a section with its document.
    reading_of: [
        r"^(?:please |can you |could you )*(?:list|show|give|read|quote|print|open|what are|what(?: is|'s) in)(?: me)?(?: all| out)?(?: of)? (?<it>.+)$",
        r"^what does (?<it>.*\b(?:section|chapter|part|item|appendix)\b.*) say$",
    ],
        [
        r"^(?:请|帮我|给我)*(?:列出|显示|读一?下|看一?[下看]|打开)(?<it>.+?)(?:的?(?:内容|全文|原文))?$",
        r"^(?:请问)?(?<it>.+?)(?:都?有哪些(?:内容|规定)?|的?(?:内容|原文)是什么)$",
        r"^(?:请问)?(?<it>.*第.{1,4}[章节])(?:[讲说写]|规定)了?些?(?:什么|啥)$",
    ];
    /// Each gives a release as `it`, and the last of a run of them as `to`. `about`, `of` and `also` may name the product,
    /// and `part` a heading inside the release.
    changes_in: [
        concat!(
            r"^(?:what|list|show|summari[sz]e)\b.*?\b(?:change[ds]?|changelog|new|release notes|differences?)\b(?<about>.*?) ",
            r"(?:in|for|of|with|between|from|(?<since>since)) (?<of>(?:\S+ ){0,2}?)v?(?<it>[0-9]+(?:\.[0-9]+)+)",
            r"(?: (?:and|to) (?:\S+ )??v?(?<to>[0-9]+(?:\.[0-9]+)+))?(?<also> (?:of|in|for|release|version)\b.*)?$",
        ),
        r"^what (?:was|got|has been) (?<part>[a-z]+) in (?<of>(?:\S+ ){0,2}?)v?(?<it>[0-9]+(?:\.[0-9]+)+)(?<also> of .*)?$",
    ],
        [
        concat!(
            r"^(?<about>.*?)v?(?<it>[0-9]+(?:\.[0-9]+)+) ?(?:版本?)?(?:[到至和与] ?v?(?<to>[0-9]+(?:\.[0-9]+)+) ?(?:版本?)?)?",
            r"(?:之间|[里中]|(?<since>以来|之后))?[都有的做了]*(?:什么|哪些)?(?:变化|改动|变更|更新|改了|新功能|区别)",
        ),
    ];
    /// Each gives as `it` what every document may be. The rest is the `question`, or stands `before` and `after`.
    of_each: [
        r"^(?:for|in|of|across) (?:each|every)(?: of (?:the|my|our|these))? (?<it>[a-z-]+(?: [a-z-]+)??)[,:]? (?<question>(?:how|wh[aoei]|is|are|do|did|can|has|have)\w*\b.+)$",
        r"^(?<before>.+ )(?:each|every)(?: of (?:the|my|our|these))? (?<it>[a-z-]+)(?<after>.*)$",
    ],
        [r"^(?:请问)?(?:每一?|各)(?:(?<counted>[份家部篇])|个)?(?<it>\p{Han}{2})[里中]?[的，,]?(?<question>.+)$"];
    /// Each gives the documents to compare as `first` and `second`.
    comparison_of: [
        r"(?:changed?s?|differ\w*|new|diff) (?:between|from) (?<first>.+?) (?:and|to) (?<second>.+)$",
        r"^(?:please |can you |could you )*(?:compare|diff) (?<first>.+?) (?:and|with|to|against|vs\.?|versus) (?<second>.+)$",
        r"^how (?:does|is) (?<second>.+?) differ(?:ent)? from (?<first>.+)$",
        r"^how (?:do|are) (?<first>.+?) and (?<second>.+?) differ(?:ent)?$",
        r"(?:changed|new|different) in (?<second>.+?) (?:compared (?:to|with)|since|from) (?<first>.+)$",
    ],
        [
        r"^(?:请|帮我|麻烦)*(?:对比|比较)(?:一下|下)?(?<first>.+?)[和与跟](?<second>.+?)(?:的?(?:区别|差异|不同|变化))?$",
        r"^(?:请问)?从?(?<first>.+?)[和与跟到](?<second>.+?)(?:之间|相比)?[，,]?(?:有|的|改了|变了)(?:什么|哪些|啥|何|区别|差异)",
    ];
    /// The same for two that have one name, which is `it`.
    comparison_of_versions: [r"(?:^compare|\bbetween) the (?:two )?versions of (?<it>.+)$"],
        [r"^(?:请问?|帮我|对比|比较|一下)*(?<it>.+?)的?两个版本(?:之间)?[有的]?(?:什么|哪些)?(?:区别|差异|不同|变化)?$"];
    /// Each gives as `it` the words whose documents are asked for.
    mentioning: [
        concat!(
            r"^(?:which|what|how many|in which|(?:list|show|find)(?: me)?(?: all| every)?)(?: of)?(?: the| my| our)? ",
            r"(?:documents?|docs|files?|notes?|pages?)(?: that| which)? (?:mention|contain|refer to|reference|name|",
            r"(?:ha(?:ve|s)|include|use)(?:s|ing)? the (?:word|phrase|term|text|name))(?:s|ing|ed)? (?:the )?",
            r"(?:word |phrase |term |text |name )?(?<it>.+?)(?: anywhere| at all)?$",
        ),
        r"^in (?:which|what|how many) (?:documents?|docs|files?) (?:is|does) (?<it>.+) (?:mentioned|appear|occur|come up)$",
        r"^do(?:es)? any (?:documents?|docs|files?) mention (?<it>.+)$",
    ],
        [
        r"^(?:请问|列出|找出)?(?:所有|都?有)?(?:哪些|哪几[份个]|多少[份个]?)(?:文档|文件|资料)[里中]?(?:提到|提及|包含|含有|出现)[了过]?(?<it>.+)$",
        r"^(?:列出|找出)?(?:所有)?(?:提到|提及|包含)[了过]?(?<it>.+?)的(?:文档|文件|资料)(?:有哪些)?$",
        r"^(?<it>.+?)(?:出现)?在哪些(?:文档|文件|资料)[里中]?(?:被?提到|出现)?[了过]?$",
    ];
    /// The same for every place where they stand.
    occurrences_of: [
        concat!(
            r"^(?:where|how (?:many times|often)) (?:is|are|does|do) (?:the )?(?:word |phrase |term |name )?(?<it>.+) ",
            r"(?:mentioned|referenced|appear)(?: in (?:the|my|our) (?:documents|docs|files))?$",
        ),
        r"^(?:find|list|show)(?: me)? (?:all|every|each)(?: the)? (?:mentions?|occurrences?|references?) (?:of|to) (?<it>.+)$",
    ],
        [
        r"^(?<it>.+?)(?:一共|总共)?(?:出现|被提到)[了过](?:几|多少)次$",
        r"^(?:哪里|哪些地方)提到[了过]?(?<it>.+)$",
    ];
    tagged: [
        r"(?:documents?|docs|files?|notes?|pages?)(?: are| is)? (?:tagged(?: with| as)?|(?:have|has|with) the tag) (?<it>\S+)$",
    ],
        [r"标签[是为](?<it>.+?)的(?:文档|文件|笔记)", r"带有?(?<it>.+?)标签的(?:文档|文件|笔记)"];
}
