//! The Chinese words of questions about tables.

use super::vocabulary::Extreme::{Amount, Frequency, Level, Size, Time};
use super::vocabulary::{Class, Cue, Words};
use crate::table::Calendar;
use crate::table::Order::{Ascending, Descending};
use crate::table::Relation::{AtLeast, AtMost, Equals, GreaterThan, LessThan};

pub const WORDS: Words = Words { cues: CUES, classes: CLASSES, measures: MEASURES, kinds: KINDS };

#[rustfmt::skip]
const CUES: &[(Cue, &str)] = &[
    (Cue::Count, "多少 几 总数 个数 条数 笔数 次数 数一下"),
    (Cue::HowMuch, "多少钱 多少元 多少块"),
    (Cue::Sum, "总 共 一共 总共 合计 总计 共计 累计 总和 之和 求和 加起来 加在一起 合起来 汇总 总额"),
    (Cue::Average, "平均 均值 平均值 平均数 人均 均价"),
    (Cue::Extreme(Level, Descending), "最高 最大 最好 前 排名前 排前"),
    (Cue::Extreme(Level, Ascending), "最低 最小 最差 倒数"),
    (Cue::Extreme(Size, Descending), "最贵 最长 最久 最重 最值钱"),
    (Cue::Extreme(Size, Ascending), "最便宜 最短 最轻"),
    (Cue::Extreme(Amount, Descending), "最多"),
    (Cue::Extreme(Amount, Ascending), "最少"),
    (Cue::Extreme(Frequency, Descending), "最常见 最常 最频繁 最常用"),
    (Cue::Extreme(Frequency, Ascending), "最少见"),
    (Cue::Extreme(Time, Descending), "最晚 最近 最新 最后 最年轻"),
    (Cue::Extreme(Time, Ascending), "最早 最先 最老 最年长"),
    (Cue::Each, "按 按照 各 各个 每 每个 每一 每一个"),
    (Cue::Distinct, "不同"),
    (Cue::Which, "哪 哪个 哪些 哪一 哪几 什么 啥"),
    (Cue::Who, "谁 哪里 哪儿 什么时候 何时"),
    (Cue::List, "列出 列一下 列出来 列举 给我 找出 名单 显示"),
    (Cue::Single, "单笔 单次 单个 一笔 一单 哪笔"),
    (Cue::Compare(GreaterThan), "超过 超出 大于 高于 多于"),
    (Cue::Compare(AtLeast), "至少 达到 大于等于"),
    (Cue::Compare(LessThan), "不到 低于 小于 少于 不足 不满"),
    (Cue::Compare(AtMost), "至多 小于等于"),
    (Cue::Compare(Equals), "等于 正好"),
    (Cue::Trailing(AtLeast), "以上 及以上 或以上 以来"),
    (Cue::Trailing(AtMost), "以内 之内 及以下 或以下 为止"),
    (Cue::Trailing(GreaterThan), "以后 之后 后"),
    (Cue::Trailing(LessThan), "以下 以前 之前"),
    (Cue::During(GreaterThan), "晚于"),
    (Cue::During(LessThan), "早于"),
    (Cue::During(AtMost), "截至 截止到"),
    (Cue::Between, "介于"),
    (Cue::To, "到 至"),
    (Cue::Or, "或 或者"),
    (Cue::Not, "不 没 没有 未 无 非 不是 除了 不含 不包括 不算 尚未"),
    (Cue::Blank, "没填 没写 为空 空白 缺少 缺失 没填写 没有填 没有填写"),
    (Cue::Calendar(Calendar::Year), "年 年份 年度"),
    (Cue::Calendar(Calendar::Quarter), "季度"),
    (Cue::Calendar(Calendar::Month), "月 月份"),
    (Cue::Calendar(Calendar::Day), "天 日期"),
    (Cue::DayFirst(true), "日在前"),
    (Cue::DayFirst(false), "月在前"),
    (Cue::Beyond, "比 差 相差 占 占比 比例 中位数 倍 排序"),
];

#[rustfmt::skip]
const CLASSES: &[(Class, &str)] = &[
    (Class::Grammar, "的 了 是 在 有 吗 呢 吧 啊 呀 都 也 还 就 把 被 给 从 对 为 于 得 着 过 里 中 上 下 内 由 所 其 这 那 该 要 来 去 \
        个 位 名 条 项 种 门 家 款 张 份 次 笔 批 场 些 一 请 请问 帮 帮我 麻烦 我 我们 咱们 他 她 他们 它 一下 下来 出来 里面 当中 其中 \
        之间 期间 分别 各自 所有 全部 整个 全年 现在 目前 当前 已经 到底 大概 这个 那个 这些 那些 有没有 想知道 告诉我 看看 查 查询 算 \
        计算 统计 来说 的话 根据 关于 以及 属于 以外 之外"),
    (Class::Neutral, "表 表格 清单 文件 数据 台账 明细 列表 情况 信息 公司 叫 名字 包含 包括 现有 还剩 剩 剩下 具体 对应 实际"),
    (Class::Verb, "安排 举办 进行 发生 登记 提交 提供 使用 负责 处理 存放 放 位于 来自 参加 工作 收到 购买 采购 买 卖 销售 花 办 做 用"),
    (Class::Rows, "记录 行 条目 东西 货 物品 项目 人"),
];

#[rustfmt::skip]
const MEASURES: &[(&str, &str)] = &[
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

#[rustfmt::skip]
const KINDS: &[(&str, &str)] = &[
    ("谁 人", "姓名 负责人 员工 人 员 师"),
    ("哪里 哪儿 地方", "地点 位置 城市 仓库 地区"),
    ("什么时候 何时", "日期 时间"),
];
