//! What kb says in Chinese.

use crate::language::tables::{Compute, Order, Relation};
use crate::language::weather::{Condition, Sky};
use crate::language::{Marks, Message};

pub const MARKS: Marks = Marks { space: "", comma: "，", colon: "：" };

const WEEKDAYS: [&str; 7] = ["一", "二", "三", "四", "五", "六", "日"];

pub fn say(message: Message) -> String {
    match message {
// Conversation
Message::NothingSaidYet => "这段对话里还没有内容。".into(),
Message::Greeting => "你好。可以问我文档里的内容，也可以问我还会做什么。".into(),
Message::Acknowledged => "好的，有需要随时找我。".into(),
Message::Dropped => "好的，那就算了。".into(),
Message::Unsupported => "这个我做不到，没有对应的工具。可以问“你能做什么”看看我会哪些。".into(),
Message::TooManyRequests => "一次的请求太多，我先做到这里，剩下的请再说一次。".into(),
Message::OutOfRounds => "步数用完了，还有没做完的部分，请再说一次。".into(),
Message::ConditionFalse => "预报不符合你说的条件，所以没有设置或改动提醒。".into(),
Message::ConditionUnknown => "无法判断你说的条件，所以没有设置或改动提醒。".into(),
Message::ConditionUnsupported => "我只能判断天气条件，所以没有设置或改动提醒。请直接告诉我提醒时间。".into(),
Message::WhatToRemember => "我没听明白要记住什么。可以说“记住我的工位是42”或“我住在杭州”。".into(),
Message::WhatToForget => "我没有删除任何内容。可以说“忘掉我的城市”“忘掉这段对话”或“全部忘掉”。".into(),
Message::ConversationErased => "这段对话我已经忘掉了。".into(),
Message::SourceRemoved => "（来源文档已被移除。）".into(),
Message::EndOfDocument => "文档已经读完了。".into(),
Message::YouAsked => "你问过（由远到近）：".into(),
Message::NotAnswered { question } => format!("未能回答：{question}"),
Message::StillWaiting { request } => format!("等你回复：{request}"),
Message::AnsweredWithout { planner, reason } => format!("（本次回答未使用 {planner}：{reason}）"),
Message::NoAnswer => "这个问题我无法回答。".into(),
Message::PartlyRead { path } => format!("只读取了 {path} 的一部分。"),

// Changes that were not plainly asked for
Message::Unchanged => "我没有做任何改动。".into(),
Message::Offer { changes } => format!("要这样做吗？{changes}\n请回答“是”或“不”。"),
Message::OfferLapsed => "这项确认已经答复过或已过期，我没有做任何改动。如果仍然需要，请重新提出。".into(),
Message::OfferNeedsSession => "\n我只能在对话中接收你的答复：请在 `kb chat` 里重新提出，或指定一个会话（session）。".into(),
Message::Called { tool, arguments } => format!("我调用了 {tool}，参数为 {arguments}。"),
Message::WouldRemind { text, time } => format!("设置提醒，时间是 {time}：{text}"),
Message::WouldRemindLater { text } => format!("设置提醒：{text}"),
Message::WouldSetSomeReminder => "设置一条提醒".into(),
Message::WouldCancel { reminder } => format!("取消提醒 {reminder}"),
Message::WouldCancelAll { total } => format!("取消你的全部 {total} 条提醒"),
Message::WouldRemember { label, value } => format!("记住你的{label}：{value}"),
Message::WouldForget { label } => format!("忘掉你的{label}"),
Message::WouldForgetAll => "忘掉你的全部偏好".into(),
Message::WouldErase => "永久删除这段对话".into(),
Message::WouldCall { tool, arguments } => format!("调用 {tool}，参数为 {arguments}"),
Message::Withdrawn => "以上内容撤回，以下是正式回答：".into(),
Message::WouldUndo => "撤销上一次对提醒或偏好的改动".into(),

// Undo
Message::NothingToUndo => "没有可以撤销的改动。我只能撤销上一次对提醒或偏好的改动。".into(),
Message::Undone => "已撤销上一次改动：".into(),
Message::ReminderRemoved { reminder } => format!("已移除提醒 {reminder}"),
Message::ReminderRestored { reminder } => format!("已恢复提醒 {reminder}"),
Message::PreferenceRestored { label, value } => format!("你的{label}已恢复为{value}"),
Message::PreferenceRemoved { label } => format!("不再记着你的{label}"),

// How kb works
Message::AboutReminders => "要设置提醒，可以说“周五下午三点提醒我交发票”。说“列出我的提醒”可以查看。要取消，可以说“取消交发票的提醒”或“取消提醒2”；说“取消所有提醒”会全部清除。提醒只响一次，说“撤销”可以收回上一次改动。".into(),
Message::AboutConversations => "对话会一直保留，直到你删除它。要删除这段对话，可以说“忘掉这段对话”，或在 `kb chat` 里输入 /forget。删除后无法恢复，提醒、偏好和文档不受影响。说“全部忘掉”还会清除你的偏好。".into(),
Message::AboutPreferences => "你告诉我的偏好会跨对话保留，例如“我住在杭州”或“记住我的工位是42”，再说一次就会替换。问“你记得我什么”可以查看。要删除，可以说“忘掉我的城市”，或说“清除我的偏好”全部删除。说“撤销”可以收回上一次改动。".into(),
Message::AboutUndo => "说“撤销”可以收回上一次对提醒或偏好的改动。只能撤销一次；已删除的对话和“全部忘掉”清除的内容无法恢复。".into(),
Message::AboutDocuments => "用 `kb ingest 路径` 或在网页上传来添加文档，文档改动后再导入一次即可。`kb list` 可以查看，`kb remove 路径` 可以移除。我不会修改你的文件。".into(),
Message::AboutTimeZones => "我按你的时区理解和显示时间：网页用浏览器的时区，HTTP 请求用 `timezone`，其他情况用 `TZ`。也可以直接说明，例如“伦敦时间上午九点”。".into(),

// Times
Message::WhatTime => "要在几点提醒你？".into(),
Message::WhichDay => "具体是哪一天？请说星期几或公历日期，例如3月4日。".into(),
Message::TimePassed => "这个时间已经过去了。要在什么时候提醒你？".into(),
Message::NoSuchTime => "没有这个日期或时间。要在什么时候提醒你？".into(),
Message::SeveralTimes => "这可能指不止一个时间。具体是哪一天的几点？".into(),
Message::CannotRepeat => "提醒只响一次，不能重复。要设在哪一天的几点？".into(),
Message::WhichMidnight => "是那天开始时，还是那天结束时？请说 00:00 或 23:59。".into(),
Message::TimeSkipped => "那天时钟拨快，没有这个时间。改成几点？".into(),
Message::TimeComesTwice => "那天时钟回拨，这个时间会出现两次。是第一次还是第二次？".into(),
Message::TimeUnclear => "这个时间我只看懂了一部分。具体是哪一天的几点？".into(),
Message::Date { date } => format!("{date}（星期{}）", WEEKDAYS[usize::from(date.weekday().to_monday_zero_offset().unsigned_abs())]),
Message::DateAndTime { date, time } => format!("{date}{time}"),
Message::TimeNow { time, today, zone, place } => format!("{}现在是 {today}{time}，时区 {zone}。", place.unwrap_or_default()),
Message::UnknownZone { name } => format!("我不知道{name}所在的时区。请说一个同时区的大城市或时区名，例如 Asia/Shanghai。"),
Message::ThatMoment { at } => format!("那是 {at}。"),
Message::DayAhead { day, distance } => format!("那天是 {day}，还有 {distance} 天。"),
Message::ThatDay { day } => format!("那天是 {day}。"),

// Reminders
Message::WhatToRemindOf => "要提醒你什么？".into(),
Message::ReminderTooLong { limit } => format!("提醒内容最多 {limit} 个字符，请缩短一些。"),
Message::ReminderSet { id, time, zone, text } => format!("已设置提醒 #{id}，时间是 {time}（{zone}）：{text}"),
Message::NoReminders => "你目前没有提醒。".into(),
Message::NoneDueThen { total } => format!("那时没有提醒，其他时间有 {total} 条。"),
Message::DueThen { count, total } => format!("你的 {total} 条提醒中，那时有 {count} 条："),
Message::Reminders { total } => format!("你有 {total} 条提醒："),
Message::MoreReminders { more } => format!("\n……另有 {more} 条，可用 `kb reminders` 查看全部。"),
Message::LateReminder { at, text } => format!("提醒（已过时，原定 {at}）：{text}"),
Message::DueReminder { at, text } => format!("提醒（{at}）：{text}"),
Message::WhichReminder => "要取消哪一条提醒？请说编号。".into(),
Message::NoSuchReminder => "没有找到相符的提醒，未取消任何提醒。".into(),
Message::Cancelled { total } => format!("已取消 {total} 条提醒："),

// Preferences
Message::HomeCity => "常住城市".into(),
Message::ReminderTime => "默认提醒时间".into(),
Message::TemperatureUnit => "温度单位".into(),
Message::Name => "名字".into(),
Message::WhichPreference => "你指的是哪一项偏好？".into(),
Message::PreferenceTooLong { key_limit, value_limit } => format!("内容太长：名称最多 {key_limit} 个字符，内容最多 {value_limit} 个字符。"),
Message::TooManyPreferences { limit } => format!("我已经记住了 {limit} 项，达到上限。请先让我忘掉一项。"),
Message::WhatTimeOfDay => "具体是几点？例如早上八点。".into(),
Message::WhichUnit => "摄氏度还是华氏度？".into(),
Message::Remembered { label, value } => format!("已记住你的{label}：{value}。"),
Message::ForgotAll => "已忘掉你的全部偏好。".into(),
Message::NotStored { label } => format!("我没有记过你的{label}。"),
Message::Forgot { label } => format!("已忘掉你的{label}。"),
Message::NoPreferences => "我还没有记住你的任何偏好。".into(),
Message::Preferences => "我记住了这些：".into(),

// Answers from documents
Message::NoClearAnswer => "没有找到明确的答案。最接近的内容是：".into(),
Message::NoAnswerFound => "我在文档里没有找到答案。".into(),
Message::NearestPassages { markers } => format!("最接近的段落是{markers}。"),
Message::NoPassage => "没有找到相关的段落。".into(),
Message::EmptyCollection => "这个知识库还没有导入任何文档，请先运行 `kb ingest 路径`，或检查知识库的名称。".into(),
Message::KeywordsOnly => "没有可用的向量模型，这次只按关键词检索。".into(),
Message::FileChanged { path } => format!("{path} 在读取之后已被修改或移动，运行 `kb ingest` 可更新。"),
Message::FileStale { path } => format!("{path} 已被修改且无法读取，这里引用的是它最后一个可读的版本。"),
Message::NewerVersion { newer, older } => format!("两个版本说法不同：{newer} 较新，{older} 较旧。"),
Message::UnorderedVersions { newer, older } => format!("{newer} 和 {older} 说法不同，无法判断哪个较新。"),
Message::LaterNote { newer, older } => format!("{newer} 比 {older} 更新，这一点可能已经改变。"),
Message::Newest { document } => format!("最新的一份是 {document}。"),

// Whole documents
Message::EndOfResult => "已经是全部了。".into(),
Message::PartOfList => "这只是列表或表格的一部分，不是全部。".into(),
Message::MoreResults { more } => format!("\n\n还有 {more} 条，说“继续”可以接着看。"),
Message::NoMatch { text } => format!("没有在任何文档里找到“{text}”。我只找了这几个字，没有找意思相近的说法。"),
Message::Matches { text, total, documents } => format!("“{text}”出现在 {documents} 份文档中，共 {total} 处：\n"),
Message::Extract { path, parts } => format!("以下是 {path} 的摘录，共 {parts} 个部分，每部分取一句原文："),
Message::Section => "章节".into(),
Message::NoDifference { first, second } => format!("{first} 和 {second} 的句子、条目和表格行完全相同。"),
Message::Differences { first, second, total, unchanged } => format!("{first} 和 {second} 有 {total} 处不同，{unchanged} 处相同："),

// Tables
Message::Tables { total } => format!("文档中共有 {total} 张表格{}", if total > 0 { "：" } else { "。" }),
Message::TableWith { table, rows, columns } => format!("{table}，{rows} 行：{columns}"),
Message::Rows => "记录".into(),
Message::RowsBy { column, limit, order, is_date } => ranked(column, limit, order, is_date),
Message::Computed { compute, column } => computed(compute, column),
Message::GroupedBy { what, group } => format!("按{group}统计的{what}"),
Message::Leading { what, limit, order } => format!("{what}，取{}的 {limit} 项", if order == Order::Descending { "最大" } else { "最小" }),
Message::Condition { column, relation, values, is_date } => format!("{column}{}{}", related(relation, is_date), values.join("或")),
Message::Where { what, conditions } => format!("{what}（{}）", conditions.join("，且")),
Message::TableFigure { what, value, used, total, source } => format!("{what}：{value}。取自 {source} 共 {total} 行中的 {used} 行。"),
Message::TableRows { what, used, total, source } => format!("{what}，取自 {source} 共 {total} 行中的 {used} 行："),
Message::Together { value } => format!("全部合在一起：{value}。"),
Message::EmptyCell => "（空）".into(),
Message::NoRows { what, table, total } => format!("{what}：{table} 的 {total} 行中没有符合的。"),
Message::UnreadRows { total, column, rows } => format!("有 {total} 行的{column}不是数字或日期，没有计入：第 {rows} 行。"),
Message::GuessedMark { column, example } => format!("{column}的写法有歧义：“{example}”中的点按小数点、逗号按千位分隔符处理。"),
Message::TotalsLeftOut => "表中原有的合计行没有重复计入。".into(),
Message::HiddenCells { rows, columns: 0 } => format!("工作表中隐藏的 {rows} 行没有计入。"),
Message::HiddenCells { rows: 0, columns } => format!("工作表中隐藏的 {columns} 列没有计入。"),
Message::HiddenCells { rows, columns } => format!("工作表中隐藏的 {rows} 行和 {columns} 列没有计入。"),
Message::DayOrMonth { table, column, example } => format!("{table} 的{column}有歧义：{example} 可能日在前，也可能月在前，结果会因此不同。请说“日在前”或“月在前”。"),
Message::MixedUnits { table, column, first, second } => format!("{table} 的{column}混用了 {first} 和 {second}，所以没有计算。请把问题限定在同一单位的行。"),
Message::NotInTable { table, words } => format!("我没能把“{words}”对应到 {table} 的列或值，所以没有计算。"),
Message::EitherFits { first, second } => format!("{first} 和 {second} 都符合，所以没有计算。请再问一次，并说明是哪一个。"),
Message::NoRowsThen { table, period } => format!("{table} 里没有 {period} 的记录。"),
Message::UnclearQuery { table } => format!("我不确定要对 {table} 算什么。请说明是哪一列，以及要列出、计数、求和还是求平均。"),

// What only a model reads
Message::OpenTask { task } => format!("还没做，未完成的待办：{task}"),
Message::DoneTask { task } => format!("已经做完，已完成：{task}"),
Message::UnrelatedText => "一只灰色的飞蛾落在旧石墙上。".into(),

// Documents and files
Message::NoDocuments => "还没有导入任何文档。可以用 `kb ingest 路径` 导入。".into(),
Message::NoDocumentMatches { filter } => format!("没有与 {filter} 匹配的文档。"),
Message::Documents { total } => format!("共有 {total} 份文档："),
Message::MatchingDocuments { total, filter } => format!("与 {filter} 匹配的文档有 {total} 份："),
Message::MoreDocuments { more } => format!("\n……另有 {more} 份，可用 `kb list` 查看全部。"),
Message::WhichFile => "要读取哪个文件？".into(),
Message::FileEnds { path, total_lines } => format!("{path} 只有 {total_lines} 行。"),
Message::NoWorkFolder { path } => format!("不能读取 {path}：它不是已导入的文档，也没有可用的工作目录（tools.work_dir）。"),
Message::EmptyFile { path, marker } => format!("{path} 是空文件。{marker}"),
Message::Excerpt { path, first, last, total, marker } => format!("{path} 第 {first}-{last} 行，共 {total} 行 {marker}："),
Message::GoesOn { next } => format!("\n\n（后面还有内容，从第 {next} 行开始。）"),
Message::NoSuchFile { path } => format!("已导入的文档和工作目录中都没有 {path}。"),
Message::OutsideWorkFolder { path } => format!("不能读取 {path}：它在工作目录之外。"),
Message::HiddenFile { path } => format!("不能读取 {path}：隐藏文件和被忽略的文件不会被读取。"),
Message::NotText { path } => format!("不能读取 {path}：它不是文本文件。可以先用 `kb ingest` 导入。"),
Message::FileTooLarge { path, megabytes } => format!("不能读取 {path}：它超过了 {megabytes} MB。"),
Message::Unreadable { path, cause } => format!("不能读取 {path}：{cause}。"),

// Arithmetic
Message::WhatToCalculate => "要计算什么？请写出算式，例如 12 * 7。".into(),
Message::ExpressionTooLong { characters, brackets } => format!("算式最多 {characters} 个字符、{brackets} 对括号。"),
Message::NumberTooLarge => "这个数太大，无法计算。".into(),
Message::DivisionByZero => "除数不能为零。".into(),
Message::NoExchangeRates => "我没有汇率数据，不能换算货币。".into(),
Message::CannotCalculate { cause } => format!("无法计算：{cause}。"),

// kb and its machine
Message::ProcessUse { memory, busy, running } => format!("本进程占用内存 {memory} MB，已运行 {running} 秒，使用 CPU {busy:.1} 秒。"),
Message::OperatingSystem { os, arch } => format!("操作系统是 {os}，架构为 {arch}。"),
Message::Cpu { cpu, cores } => format!("CPU 是 {cpu}，可用 {cores} 个核心。"),
Message::Memory { free, total } => format!("内存共 {total:.1} GB，可用 {free:.1} GB。"),
Message::Introduction { version } => format!("我是 kb {version}，根据你自己的文档回答问题。"),
Message::ToolNames { tools } => format!("我的工具有：{tools}。"),
Message::BuiltinPlanner { planner } => format!("我使用内置规划器（{planner}），没有使用对话大模型。"),
Message::ChatModel { planner } => format!("我使用的对话模型是 {planner}。"),
Message::EmbeddingModel { model } => format!("嵌入模型是 {model}。"),
Message::NoEmbeddingModel => "这个知识库还没有嵌入模型。".into(),
Message::Reranker { model } => format!("段落由 {model} 重排。"),
Message::ContextLeft { left, window } => format!("上下文窗口为 {window} 个 token，大约还剩 {left} 个。"),
Message::NoContextLimit => "我没有使用对话大模型，上下文不受 token 数限制。".into(),
Message::History { window, held, limit, room } => format!("{window}本次对话的历史记录有 {held} 条消息，上限 {limit} 条，还剩 {room} 条。"),
Message::ReadsWorkFolder => "可以：我能用 file_read 读取已导入的文档和工作目录下的文本文件。\
                 隐藏文件、被忽略的文件和目录之外的文件都不能读，我也不会修改任何文件。".into(),
Message::ReadsDocumentsOnly => "我可以用 file_read 读取已导入的文档，不会修改任何文件。\
                 如需读取其他本地文本文件，请在 tools.work_dir 中设置工作目录。".into(),
Message::Collection { collection, documents, passages } => format!("知识库“{collection}”中有 {documents} 份文档，共 {passages} 个段落。"),
Message::Network { names } => format!("我不能浏览网页。只有这些工具会访问外部服务：{names}。"),
Message::Tools { count } => format!("我有 {count} 个工具："),

// Weather
Message::WhichCity => "要查哪个城市的天气？".into(),
Message::WeatherUnavailable { cause } => format!("天气服务暂时不可用（{cause}），请稍后再试。"),
Message::WeatherFailed { cause } => format!("天气服务出错（{cause}），请检查 weather 设置。"),
Message::NoSuchPlace { city } => format!("找不到“{city}”这个地方。你指的是哪个城市？"),
Message::NoForecast { name, first } => format!("天气服务没有{name} {first} 的预报。"),
Message::BeyondForecast { day, ahead, back } => format!("没有 {day} 的预报：只能查询未来 {ahead} 天和过去 {back} 天。"),
Message::Verdict { condition, met } => verdicts(condition)[usize::from(!met)].into(),
Message::Sky { sky } => sky_name(sky).into(),
Message::Humidity { humidity } => format!("湿度 {humidity:.0}%"),
Message::WeatherNow { parts } => format!("\n当前：{parts}。"),
Message::WeatherSource { source } => format!("天气数据来源：{source}"),
Message::PlaceWithin { name, within } => format!("{name}（{within}）"),
Message::Low { degrees } => format!("最低 {degrees}"),
Message::High { degrees } => format!("最高 {degrees}"),
Message::Precipitation { chance } => format!("降水概率 {chance:.0}%"),
Message::Wind { wind } => format!("最大风速 {wind:.0} km/h"),
Message::WeatherOn { date, parts } => format!("{date}：{parts}。"),
    }
}

/// What each built-in tool is for. In English, its description says so.
pub const PURPOSES: &[(&str, &str)] = &[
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
    ("find_text", "找出一段文字出现的每一处"),
    ("outline_document", "给出一份文档的提纲和各部分的关键句"),
    ("compare_documents", "比较两份文档的不同之处"),
    ("system_info", "查看本机的系统、CPU 和内存"),
    ("get_weather", "查询城市的天气预报"),
    ("undo", "撤销上一次对提醒或偏好的改动"),
];

fn computed(compute: Compute, column: &str) -> String {
    match compute {
        Compute::Count => "行数".into(),
        Compute::Sum => format!("{column}合计"),
        Compute::Average => format!("{column}的平均值"),
        Compute::Min => format!("{column}的最小值"),
        Compute::Max => format!("{column}的最大值"),
        Compute::Distinct => format!("{column}的取值"),
        Compute::CountDistinct => format!("不同{column}的个数"),
    }
}

fn ranked(column: &str, limit: Option<usize>, order: Order, is_date: bool) -> String {
    let extreme = [["最小", "最大"], ["最早", "最晚"]][usize::from(is_date)][usize::from(order == Order::Descending)];
    match limit {
        Some(1) => format!("{extreme}的{column}"),
        Some(limit) => format!("{column}{extreme}的 {limit} 行"),
        None => format!("按{column}排序的记录，{extreme}的在前"),
    }
}

fn related(relation: Relation, is_date: bool) -> &'static str {
    let [of_others, of_dates] = match relation {
        Relation::Equals => ["为", "在"],
        Relation::NotEquals => ["不是", "不在"],
        Relation::Contains => ["包含"; 2],
        Relation::GreaterThan => ["大于", "晚于"],
        Relation::AtLeast => ["不小于", "不早于"],
        Relation::LessThan => ["小于", "早于"],
        Relation::AtMost => ["不大于", "不晚于"],
        Relation::Blank => ["为空"; 2],
        Relation::NotBlank => ["不为空"; 2],
    };
    if is_date { of_dates } else { of_others }
}

/// The yes and the no.
fn verdicts(condition: Condition) -> [&'static str; 2] {
    match condition {
        Condition::Rain => ["有雨，记得带伞。", "应该不会下雨。"],
        Condition::Dry => ["不会有降水。", "会有降水。"],
        Condition::Snow => ["会下雪。", "不会下雪。"],
        Condition::Storm => ["有雷雨。", "没有雷雨。"],
        Condition::Fog => ["有雾。", "没有雾。"],
        Condition::Sunny => ["天气不错，能见到太阳。", "不是晴天。"],
        Condition::Cloudy => ["云比较多。", "云不多。"],
        Condition::Windy => ["风比较大。", "风不大。"],
        Condition::Cold => ["比较冷，注意保暖。", "不冷。"],
        Condition::Warm => ["比较暖和。", "不算暖和。"],
        Condition::Hot => ["比较热。", "不热。"],
        Condition::Below(_) => ["会低于这个温度。", "不会低于这个温度。"],
        Condition::Above(_) => ["会高于这个温度。", "不会高于这个温度。"],
    }
}

fn sky_name(sky: Sky) -> &'static str {
    match sky {
        Sky::Clear => "晴",
        Sky::MostlyClear => "晴间少云",
        Sky::PartlyCloudy => "多云",
        Sky::Overcast => "阴",
        Sky::Fog => "雾",
        Sky::Drizzle => "毛毛雨",
        Sky::LightRain => "小雨",
        Sky::Rain => "中雨",
        Sky::HeavyRain => "大雨",
        Sky::FreezingRain => "冻雨",
        Sky::Showers => "阵雨",
        Sky::Snow => "雪",
        Sky::HeavySnow => "大雪",
        Sky::Thunderstorm => "雷雨",
        Sky::Hailstorm => "雷雨伴有冰雹",
    }
}
