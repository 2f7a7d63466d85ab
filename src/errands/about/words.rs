//! What kb says of itself, and the words that ask for it.

use crate::text::language::{messages, phrases};

messages! {
    Message<'a>:
    ProcessUse { memory: u64, busy: f64, running: u64 } =>
        "This process uses {memory} MB of memory, and has used {busy:.1} s of CPU in {running} s of running.",
        "本进程占用内存 {memory} MB，已运行 {running} 秒，使用 CPU {busy:.1} 秒。";
    OperatingSystem { os: &'a str, arch: &'a str } => "The operating system is {os}, on {arch}.",
        "操作系统是 {os}，架构为 {arch}。";
    Cpu { cpu: &'a str, cores: usize } => "The CPU is {cpu}, with {cores} core(s) available.",
        "CPU 是 {cpu}，可用 {cores} 个核心。";
    Memory { free: f64, total: f64 } => "Memory: {free:.1} GB of {total:.1} GB is available.",
        "内存共 {total:.1} GB，可用 {free:.1} GB。";
    Introduction { version: &'a str } => "I am kb {version}, and I answer questions from your own documents.",
        "我是 kb {version}，根据你自己的文档回答问题。";
    ToolNames { tools: &'a str } => "My tools are {tools}.", "我的工具有：{tools}。";
    BuiltinPlanner { planner: &'a str } => "I use the built-in planner ({planner}), with no chat model.",
        "我使用内置规划器（{planner}），没有使用对话大模型。";
    ChatModel { planner: &'a str } => "I use the chat model {planner}.", "我使用的对话模型是 {planner}。";
    EmbeddingModel { model: &'a str } => " The embedding model is {model}.", "嵌入模型是 {model}。";
    NoEmbeddingModel => " This collection has no embedding model yet.", "这个知识库还没有嵌入模型。";
    Reranker { model: &'a str } => " Passages are reranked by {model}.", "段落由 {model} 重排。";
    ContextLeft { left: usize, window: usize } => "About {left} of my {window} tokens of context are left.",
        "上下文窗口为 {window} 个 token，大约还剩 {left} 个。";
    NoContextLimit => "With no chat model, my context has no token limit.",
        "我没有使用对话大模型，上下文不受 token 数限制。";
    History { window: &'a str, held: usize, limit: usize, room: usize } =>
        "{window} My history of this conversation holds {held} of at most {limit} messages, so {room} are left.",
        "{window}本次对话的历史记录有 {held} 条消息，上限 {limit} 条，还剩 {room} 条。";
    ReadsWorkFolder => "Yes: with file_read I can read ingested documents, and text files below the work folder. \
                 I can't read hidden or ignored files or anything outside it, and I never change a file.",
        "可以：我能用 file_read 读取已导入的文档和工作目录下的文本文件。\
                 隐藏文件、被忽略的文件和目录之外的文件都不能读，我也不会修改任何文件。";
    ReadsDocumentsOnly => "With file_read I can read the documents that you have ingested, and I never change a file. \
                 To let me read other local text files, set a work folder in tools.work_dir.",
        "我可以用 file_read 读取已导入的文档，不会修改任何文件。\
                 如需读取其他本地文本文件，请在 tools.work_dir 中设置工作目录。";
    Collection { collection: &'a str, documents: usize, passages: usize } =>
        "The collection \"{collection}\" holds {documents} document(s) in {passages} passage(s).",
        "知识库“{collection}”中有 {documents} 份文档，共 {passages} 个段落。";
    Network { names: &'a str } => "I can't browse the web. Of my tools, only these call an outside service: {names}.",
        "我不能浏览网页。只有这些工具会访问外部服务：{names}。";
    Tools { count: usize } => "I have {count} tools:", "我有 {count} 个工具：";
}

phrases! {
    about_models: "model|models|llm|planner|gpt|chatgpt|embedding|embeddings|reranker|powered", "模型|规划器";
    about_context: "context|token|tokens|window|history|messages|turns|conversation", "上下文|历史|对话|几轮|窗口";
    about_files: "file|files|folder|folders|disk|filesystem", "文件|目录|磁盘";
    about_collection: "collection|knowledge base|passages|index|indexed|how many documents",
        "知识库|索引|多少文档|多少份";
    about_network: "internet|online|web|offline", "联网|上网|网络";
    about_preferences: "preference|preferences|about me|my name|who am i|home city|i live|my city|my usual|remembered|\
        you remember",
        "偏好|关于我|我的名字|我叫|我是谁|我住|记住了|记得我|我的城市|常住";
    about_tools: "tool|tools|capabilities|capable|abilities|functions|skills|features|you do|help",
        "工具|功能|能力|本领|做什么|做些什么|干什么|会什么|做啥|干啥|干嘛|帮我";
    about_os: "os|operating system|platform|linux|windows|macos|mac|architecture", "操作系统|什么系统|平台|架构";
    about_cpu: "cpu|cpus|processor|processors|core|cores", "处理器|核";
    about_memory: "memory|ram", "内存";
    about_process: "memory|ram|usage|using|process|uptime|how long", "内存|占用|使用率|进程|多久";
}

/// What each built-in tool is for. In English, that is the first sentence of its description.
pub const PURPOSES_IN_CHINESE: &[(&str, &str)] = &[
    ("search_knowledge", "在你的文档中查找答案"),
    ("calculate", "精确计算和单位换算"),
    ("get_current_time", "查询本地或其他地方的日期、时间和星期"),
    ("file_read", "读取一份文档，或工作目录中的文本文件"),
    ("list_documents", "列出已导入的文档"),
    ("llm_config", "查看我自己的模型、工具、记忆和上下文"),
    ("remember", "记住或忘掉一项长期偏好"),
    ("add_reminder", "设置提醒"),
    ("cancel_reminder", "取消提醒"),
    ("list_reminders", "列出待办的提醒"),
    ("describe_tables", "列出文档中的表格和它们的列"),
    ("query_table", "对整张表格做筛选、计数、求和与分组"),
    ("query_sql", "用 SQL 查询和连接表格"),
    ("find_text", "找出一段文字出现的每一处"),
    ("outline_document", "给出一份文档的提纲和各部分的关键句"),
    ("compare_documents", "比较两份文档的不同之处"),
    ("ask_each_document", "向每份文档问同样的问题"),
    ("system_info", "查看本机的系统、CPU 和内存"),
    ("get_weather", "查询城市的天气预报"),
    ("undo", "撤销上一次对提醒或偏好的改动"),
];
