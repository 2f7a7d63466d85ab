//! The words of questions about tables, in English and then in Chinese. A list is separated by white space, and `_`
//! joins the words of a phrase.

use super::vocabulary::Extreme::{Amount, Frequency, Level, Merit, Size, Time};
use super::vocabulary::{Class, Cue};
use crate::table::Calendar;
use crate::table::Order::{Ascending, Descending};
use crate::table::Relation::{AtLeast, AtMost, Equals, GreaterThan, LessThan};

/// Matched as they are typed.
#[rustfmt::skip]
pub const CUES: &[(Cue, &str, &str)] = &[
    (Cue::Count, "how_many number_of numbers_of count counts how_often headcount", "多少 几 总数 个数 条数 笔数 次数 数一下"),
    (Cue::HowMuch, "how_much", "多少钱 多少元 多少块"),
    (Cue::Sum, "total totals sum altogether combined together add_up adds_up added_up come_to comes_to came_to \
        overall", "总 共 一共 总共 合计 总计 共计 累计 总和 之和 求和 加起来 加在一起 合起来 汇总 总额"),
    (Cue::Average, "average averages averaged avg mean typical typically", "平均 均值 平均值 平均数 人均 均价"),
    (Cue::Extreme(Level, Descending), "highest greatest max maximum peak", "最高 最大"),
    (Cue::Extreme(Level, Ascending), "lowest min minimum", "最低 最小"),
    (Cue::Extreme(Merit, Descending), "top best", "最好 前 排名前 排前"),
    (Cue::Extreme(Merit, Ascending), "bottom worst", "最差 倒数"),
    (Cue::Extreme(Size, Descending), "largest biggest longest heaviest tallest widest deepest hottest warmest fastest \
        priciest most_expensive most_valuable", "最贵 最长 最久 最重 最值钱"),
    (Cue::Extreme(Size, Ascending), "smallest shortest lightest coldest slowest cheapest least_expensive", "最便宜 最短 最轻"),
    (Cue::Extreme(Amount, Descending), "most", "最多"),
    (Cue::Extreme(Amount, Ascending), "least fewest", "最少"),
    (Cue::Extreme(Frequency, Descending), "commonest busiest most_common most_commonly most_frequent most_frequently \
        most_often most_popular most_used", "最常见 最常 最频繁 最常用"),
    (Cue::Extreme(Frequency, Ascending), "rarest least_common least_frequent least_often least_popular least_used", "最少见"),
    (Cue::Extreme(Time, Descending), "latest last newest youngest most_recent most_recently", "最晚 最近 最新 最后 最年轻"),
    (Cue::Extreme(Time, Ascending), "earliest first oldest eldest", "最早 最先 最老 最年长"),
    (Cue::Each, "per each by every", "按 按照 各 各个 每 每个 每一 每一个"),
    (Cue::Distinct, "different distinct unique", "不同"),
    (Cue::Which, "which what whats how", "哪 哪个 哪些 哪一 哪几 什么 啥"),
    (Cue::Who, "who whom whos where when", "谁 哪里 哪儿 什么时候 何时"),
    (Cue::List, "list show give return tell_me name_the name_all find display what_are which_are",
        "列出 列一下 列出来 列举 给我 找出 名单 显示"),
    (Cue::Single, "single individual", "单笔 单次 单个 一笔 一单 哪笔"),
    (Cue::Compare(GreaterThan), "> over above exceed exceeds exceeded exceeding in_excess_of more_than greater_than \
        higher_than larger_than bigger_than longer_than heavier_than taller_than older_than hotter_than warmer_than \
        faster_than", "超过 超出 大于 高于 多于"),
    (Cue::Compare(AtLeast), ">= ≥ at_least greater_than_or_equal_to", "至少 达到 大于等于"),
    (Cue::Compare(LessThan), "< under below less_than fewer_than lower_than smaller_than shorter_than lighter_than \
        younger_than colder_than cheaper_than slower_than", "不到 低于 小于 少于 不足 不满"),
    (Cue::Compare(AtMost), "<= ≤ at_most up_to within less_than_or_equal_to", "至多 小于等于"),
    (Cue::Compare(Equals), "= exactly equals equal_to", "等于 正好"),
    (Cue::Trailing(AtLeast), "+ or_more or_above or_over or_higher or_greater or_longer or_older or_later or_after \
        and_above and_over and_up onwards", "以上 及以上 或以上 以来"),
    (Cue::Trailing(AtMost), "or_less or_fewer or_below or_under or_lower or_younger or_earlier or_before and_below \
        and_under", "以内 之内 及以下 或以下 为止"),
    (Cue::Trailing(GreaterThan), "", "以后 之后 后"),
    (Cue::Trailing(LessThan), "", "以下 以前 之前"),
    (Cue::During(GreaterThan), "after later_than", "晚于"),
    (Cue::During(AtLeast), "since on_or_after", ""),
    (Cue::During(LessThan), "before prior_to earlier_than", "早于"),
    (Cue::During(AtMost), "until on_or_before by_the_end_of", "截至 截止到"),
    (Cue::Between, "between", "介于"),
    (Cue::To, "to till through ~", "到 至"),
    (Cue::Or, "or", "或 或者"),
    (Cue::Not, "not no non never without except excluding apart_from other_than besides outside nobody no_one didn't \
        don't doesn't isn't aren't wasn't weren't hasn't haven't",
        "不 没 没有 未 无 非 不是 除了 不含 不包括 不算 尚未"),
    (Cue::Blank, "blank empty missing lack lacks unknown", "没填 没写 为空 空白 缺少 缺失 没填写 没有填 没有填写"),
    (Cue::Calendar(Calendar::Year), "year years", "年 年份 年度"),
    (Cue::Calendar(Calendar::Quarter), "quarter quarters", "季度"),
    (Cue::Calendar(Calendar::Month), "month months", "月 月份"),
    (Cue::Calendar(Calendar::Day), "day days date dates", "天 日期"),
    (Cue::DayFirst(true), "day_first", "日在前"),
    (Cue::DayFirst(false), "month_first", "月在前"),
    (Cue::Beyond, "difference median percentage percent proportion ratio share next previous same other another only \
        consecutive sorted ordered_by ascending descending more less fewer higher lower than contain contains containing substring",
        "比 差 相差 占 占比 比例 中位数 倍 排序"),
];

#[rustfmt::skip]
pub const CLASSES: &[(Class, &str, &str)] = &[
    (Class::Grammar, "a an the the_only of in on at for from into as is are was were be been being am do does did has \
        have had having i me my we us our it its they them their he she his her him this that these those there here s re ve \
        with whose about across among during throughout out up all any both either also just still already so_far ever yet \
        please currently now then can_you could_you would_you do_you_know i_want i_need i'd_like one ones",
        "的 了 是 在 有 吗 呢 吧 啊 呀 都 也 还 就 把 被 给 从 对 为 于 得 着 过 里 中 上 下 内 由 所 其 这 那 该 \
        要 来 去 个 位 名 条 项 种 门 家 款 张 份 次 笔 批 场 些 一 请 请问 帮 帮我 麻烦 我 我们 咱们 他 她 他们 它 一下 下来 出来 \
        里面 当中 其中 之间 期间 分别 各自 所有 全部 整个 全年 现在 目前 当前 已经 到底 大概 这个 那个 这些 那些 有没有 想知道 告诉我 看看 \
        查 查询 算 计算 统计 来说 的话 根据 关于 以及 属于 以外 之外"),
    (Class::Neutral, "table sheet spreadsheet data dataset file csv xlsx chart according name called detail \
        information value amount figure level whole entire corresponding respective exact actual break_down breakdown \
        broken_down split grouped on_record listed recorded logged shown exist appear include cover",
        "表 表格 清单 文件 数据 台账 明细 列表 情况 信息 公司 叫 名字 包含 包括 现有 还剩 剩 剩下 具体 对应 实际"),
    (Class::Verb, "get got go went gone come came put make made take took taken gave given see saw seen hold held keep \
        kept run ran bring brought log enter register submit raise report measure observe occur happen fall fell reach belong \
        live work base locate handle manage own assign mark use carry receive send sent provide create add buy bought sell \
        sold purchase place spend spent pay paid cost charge earn weigh score build built produce write wrote written teach \
        taught play participate attend involve shared",
        "安排 举办 进行 发生 登记 提交 提供 使用 负责 处理 存放 放 位于 来自 参加 工作 收到 购买 采购 买 卖 销售 花 办 做 \
        用"),
    (Class::Suffix, "kind type sort speed size count status", ""),
    (Class::Rows, "row record entry line item thing time instance case transaction event",
        "记录 行 条目 东西 货 物品 项目 人"),
];

/// Words that ask for a kind of measure, and then what tables call it, the likeliest first. An embedding does not
/// know that "heaviest" asks for a mass. Synonyms, which it does know, have no place here.
#[rustfmt::skip]
pub const MEASURES: &[(&str, &str)] = &[
    ("spend spent expenditure money worth value valuable most_valuable pound",
        "total amount value cost spend paid billed revenue sales fee price"),
    ("cost price expensive most_expensive least_expensive priciest cheap cheapest cheaper_than",
        "cost price amount total fee fare premium rent value"),
    ("pay paid charge bill", "paid billed charge pay amount total salary fee fare premium cost price"),
    ("earn revenue income sales make made", "revenue sales income salary wage pay total amount"),
    ("sell sold unit piece", "quantity qty units sold sales revenue amount total"),
    ("people", "population attendees participants headcount"),
    ("weigh weight heavy heaviest lightest heavier_than lighter_than", "weight mass"),
    ("long short longest shortest longer_than shorter_than time", "length duration hours minutes days time distance"),
    ("tall tallest taller_than short shortest shorter_than", "height"),
    ("wide widest", "width"),
    ("deep deepest", "depth"),
    ("fast fastest slowest faster_than slower_than", "speed"),
    ("big biggest largest smallest bigger_than larger_than smaller_than", "size area capacity"),
    ("old oldest eldest youngest aged older_than younger_than years_old", "age"),
    ("hot cold hottest warmest coldest hotter_than warmer_than colder_than degree °", "temperature temp"),
    ("high highest hottest warmest hotter_than warmer_than", "max"),
    ("low lowest cold coldest colder_than", "min"),
    ("rating rated score best worst top bottom", "rating score stars grade"),
    ("花 花费 开销 支出 费用 钱 值 价值 最值钱 金额 总额 付 报销", "总额 总价 金额 费用 支出 价值 成本 预算 价格"),
    ("贵 便宜 最贵 最便宜 价格 价钱 均价", "单价 价格 售价 费用 金额"),
    ("卖 销售 收入 赚", "销售额 收入 工资 金额 销量"),
    ("件 台 库存 卖", "数量 件数 库存 销量"),
    ("人 人次 参加", "人数 人次 人口"),
    ("多久 最久 最长 最短 时间 小时", "时长 工时 课时 小时 天数 长度"),
    ("岁 最年轻 最年长 最老", "年龄"),
    ("重 最重 最轻", "重量 体重"),
    ("分 最好 最差", "评分 得分 分数 成绩"),
];

/// The same for columns of text.
#[rustfmt::skip]
pub const KINDS: &[(&str, &str)] = &[
    ("who whom whos person people", "name employee assignee owner person by staff manager customer"),
    ("where", "location city town place site venue country region"),
    ("when", "date year"),
    ("谁 人", "姓名 负责人 员工 人 员 师"),
    ("哪里 哪儿 地方", "地点 位置 城市 仓库 地区"),
    ("什么时候 何时", "日期 时间"),
];
