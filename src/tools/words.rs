//! What the tools that read documents say.

use crate::text::language::{counted, messages};

messages! {
    Message<'a>:
    NoPassage => "No passage matches.", "没有找到相关的段落。";
    MoreResults { more: usize } => "\n\n{more} more remain; say \"more\" for the next of them.",
        "\n\n还有 {more} 条，说“继续”可以接着看。";
    NoMatch { text: &'a str } =>
        "I found \"{text}\" in no document. I looked for these very words, and not for others that mean the same.",
        "没有在任何文档里找到“{text}”。我只找了这几个字，没有找意思相近的说法。";
    Matches { text: &'a str, total: usize, documents: usize } =>
        ("\"{text}\" stands in {}, {} in all:\n", counted(documents, "document"), counted(total, "time")),
        "“{text}”出现在 {documents} 份文档中，共 {total} 处：\n";
    Extract { path: &'a str, parts: usize } =>
        ("An extract of {path}, with one of its own sentences for each of {}:", counted(parts, "part")),
        "以下是 {path} 的摘录，共 {parts} 个部分，每部分取一句原文：";
    ExtractOfTops { path: &'a str, shown: usize, parts: usize } =>
        "An extract of {path}, with one of its own sentences for each of {shown} of its {parts} top sections. Ask for a section by its title to read it:",
        "以下是 {path} 的摘录，从 {parts} 个主要章节中取 {shown} 个，每个取一句原文。说出章节标题即可阅读该章节：";
    SheetWith { table: &'a str, rows: usize, columns: usize, marker: &'a str } =>
        ("{table} has {} and {} {marker}:", counted(rows, "row"), counted(columns, "column")),
        "{table} 有 {rows} 行、{columns} 列 {marker}：";
    MoreTables { more: usize } => ("It has {}, which `kb sql` lists.", counted(more, "more table")),
        "另有 {more} 张表，可用 `kb sql` 查看。";
    ColumnTotal { total: &'a str } => "total {total}", "合计 {total}";
    ColumnRange { least: &'a str, most: &'a str } => "from {least} to {most}", "从 {least} 到 {most}";
    ColumnValues { count: usize, samples: &'a str } => ("{}, such as {samples}", counted(count, "different value")),
        "{count} 个不同的值，如 {samples}";
    WhichDocument => "Which document do you mean?", "你指的是哪份文档？";
    WhichOf { paths: &'a str } => "Several documents fit: {paths}. Which do you mean?", "有几份文档都符合：{paths}。你指的是哪一份？";
    NoSuchSection { section: &'a str } => "No document has a section called \"{section}\".", "没有哪份文档有“{section}”这一节。";
    OnlySubheadings { lines: u32 } =>
        "\n\n(The section has {lines} lines, so this is only its opening and its sub-headings. Ask for one of those, or say \"more\" to read it through.)",
        "\n\n（这一节共 {lines} 行，这里只给出开头和各级小标题，正文已略去。可以指定一个小标题，或说“继续”从头读起。）";
    AskedEach { asked: usize, total: usize } =>
        ("I put the question to each document alone. Here are {asked} of {}:", counted(total, "document")),
        "我逐份文档问了这个问题。以下是 {total} 份中的 {asked} 份：";
    NoDocumentToAsk => "No document matches, so I had none to ask.", "没有符合条件的文档可问。";
    Moved => "moved", "位置变动";
    Section => "Section", "章节";
    NoDifference { first: &'a str, second: &'a str } => "{first} and {second} have the same headings, sentences, items and rows.",
        "{first} 和 {second} 的标题、句子、条目和表格行完全相同。";
    Differences { first: &'a str, second: &'a str, total: usize, unchanged: usize } =>
        ("{first} and {second} differ in {}, and agree in {unchanged}:", counted(total, "clause")),
        "{first} 和 {second} 有 {total} 处不同，{unchanged} 处相同：";
    NoDocuments => "No documents are ingested yet. Add some with `kb ingest PATH`.",
        "还没有导入任何文档。可以用 `kb ingest 路径` 导入。";
    NoDocumentMatches { filter: &'a str } => "No document matches {filter}.", "没有与 {filter} 匹配的文档。";
    Documents { total: usize } => ("I have {}:", counted(total, "document")), "共有 {total} 份文档：";
    MatchingDocuments { total: usize, filter: &'a str } => ("I have {} for {filter}:", counted(total, "document")),
        "与 {filter} 匹配的文档有 {total} 份：";
    MoreDocuments { more: usize } => "\n…and {more} more; `kb list` shows them all.",
        "\n……另有 {more} 份，可用 `kb list` 查看全部。";
    WhichFile => "Which file should I read?", "要读取哪个文件？";
    FileEnds { path: &'a str, total_lines: usize } => "{path} ends at line {total_lines}.",
        "{path} 只有 {total_lines} 行。";
    OutOfScope { path: &'a str } => "I can't read {path}: it is not among the documents that this question is put to.",
        "不能读取 {path}：它不在本次提问的文档范围内。";
    NoWorkFolder { path: &'a str } =>
        "I can't read {path}: it is not an ingested document, and I have no work folder (tools.work_dir).",
        "不能读取 {path}：它不是已导入的文档，也没有可用的工作目录（tools.work_dir）。";
    EmptyFile { path: &'a str, marker: &'a str } => "{path} is empty. {marker}", "{path} 是空文件。{marker}";
    Excerpt { path: &'a str, first: u32, last: u32, total: usize, marker: &'a str } =>
        "{path}, lines {first}-{last} of {total} {marker}:",
        "{path} 第 {first}-{last} 行，共 {total} 行 {marker}：";
    GoesOn { next: usize } => "\n\n(It goes on at line {next}.)", "\n\n（后面还有内容，从第 {next} 行开始。）";
    NoSuchFile { path: &'a str } => "There is no {path} among the documents or in the work folder.",
        "已导入的文档和工作目录中都没有 {path}。";
    OutsideWorkFolder { path: &'a str } => "I can't read {path}: it is outside the work folder.",
        "不能读取 {path}：它在工作目录之外。";
    HiddenFile { path: &'a str } => "I can't read {path}: hidden and ignored files stay unread.",
        "不能读取 {path}：隐藏文件和被忽略的文件不会被读取。";
    NotText { path: &'a str } => "I can't read {path}: it is not a text file. Try `kb ingest` on it.",
        "不能读取 {path}：它不是文本文件。可以先用 `kb ingest` 导入。";
    FileTooLarge { path: &'a str, megabytes: u64 } => "I can't read {path}: it is larger than {megabytes} MB.",
        "不能读取 {path}：它超过了 {megabytes} MB。";
    Unreadable { path: &'a str, cause: &'a str } => "I can't read {path}: {cause}.", "不能读取 {path}：{cause}。";
}
