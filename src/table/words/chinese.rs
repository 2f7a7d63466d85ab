//! The Chinese words of tables and of questions about them.

use super::Order::{Ascending, Descending};
use super::{Calendar, Class, Cue, Rank, Relation, Role, TableWords};

pub const TABLES: TableWords = TableWords {
    cues: CUES,
    classes: CLASSES,
    roles: ROLES,
    thesaurus: include_str!("chinese.txt"),
    units: &[
        &["克", "公斤 千克", "斤", "吨"],
        &["毫米", "厘米", "米", "公里 千米"],
        &["秒", "分钟", "小时", "天"],
        &["元 人民币", "美元 美金", "欧元"],
    ],
    endings: "",
    agent_endings: "人 员 师 长",
    subjects: "",
    auxiliaries: "",
    before_nouns: "",
    totals: "合计 总计 小计 共计 总和 总额 汇总 累计 平均 合計 總計 小計",
    yes: "是 有 对 √",
    no: "否 无 ×",
    blanks: "/ 无 暂无 空",
    currencies: "元 人民币 美元 欧元 港元",
    scales: &[("千", 3), ("万", 4), ("萬", 4), ("百万", 6), ("千万", 7), ("亿", 8), ("億", 8)],
};

const CUES: &[(Cue, &str)] = &[
    (Cue::HowMany, "多少 几 总数 个数 条数 笔数 次数 数一下 数数 数一数"),
    (Cue::HowMuch, "多少钱 几块钱 多少元 多少块"),
    (
        Cue::Sum,
        "总 共 一共 总共 合计 总计 共计 累计 总和 之和 求和 加起来 加在一起 加一起 合起来 加总 汇总 总额 总金额 总量 总值 总价值",
    ),
    (Cue::Average, "平均 均值 平均值 平均数 人均 均价 日均"),
    (Cue::Rank(Rank::Level, Descending), "最高 最大 最好 最佳 最强 第一 前 排名前 排前 最值钱 最畅销"),
    (Cue::Rank(Rank::Level, Ascending), "最低 最小 最差 垫底 倒数"),
    (Cue::Rank(Rank::Size, Descending), "最贵 最长 最久 最重 最远 最热 最快"),
    (Cue::Rank(Rank::Size, Ascending), "最便宜 最短 最轻 最冷 最慢"),
    (Cue::Rank(Rank::Amount, Descending), "最多"),
    (Cue::Rank(Rank::Amount, Ascending), "最少"),
    (Cue::Rank(Rank::Frequency, Descending), "最常见 最常 最频繁 最常用 最受欢迎 最热门"),
    (Cue::Rank(Rank::Frequency, Ascending), "最少见 最罕见"),
    (Cue::Rank(Rank::Time, Descending), "最晚 最近 最新 最后 最迟 最年轻"),
    (Cue::Rank(Rank::Time, Ascending), "最早 最先 最老 最旧 最年长"),
    (Cue::Each, "按 按照 各 各个 每 每个 每一 每一个 分 不同"),
    (Cue::Which, "哪 哪个 哪些 哪一 哪几 什么 啥"),
    (Cue::Who, "谁 哪里 哪儿 在哪 什么时候 何时"),
    (Cue::How, "多久 多长 多大 多高 多重 怎么样 如何"),
    (Cue::List, "列出 列一下 列出来 列举 列一列 列下 罗列 给我 找出 找出来 名单 显示"),
    (Cue::Single, "单笔 单次 单个 单日 一笔 一单 哪笔 那笔 一次性"),
    (Cue::Has, "填了 填写了"),
    (Cue::Compare(Relation::GreaterThan), "超过 超 超出 大于 高于 多于 高过 多过"),
    (Cue::Compare(Relation::AtLeast), "至少 达到 满 大于等于"),
    (Cue::Compare(Relation::LessThan), "不到 低于 小于 少于 不足 不满 不够 未满"),
    (Cue::Compare(Relation::AtMost), "至多 小于等于"),
    (Cue::Compare(Relation::Equals), "等于 正好 刚好"),
    (Cue::Trailing(Relation::AtLeast), "以上 及以上 或以上 以来 起 及以后"),
    (Cue::Trailing(Relation::AtMost), "以内 之内 及以下 或以下 为止 及以前 底前 底之前"),
    (Cue::Trailing(Relation::GreaterThan), "以后 之后 后"),
    (Cue::Trailing(Relation::LessThan), "以下 以前 之前"),
    (Cue::During(Relation::GreaterThan), "晚于"),
    (Cue::During(Relation::LessThan), "早于"),
    (Cue::During(Relation::AtMost), "截至 截止到"),
    (Cue::Between, "介于"),
    (Cue::To, "到 至"),
    (Cue::Or, "或 或者"),
    (Cue::Not, "不 没 没有 未 无 非 不是 除了 不含 不包括 不算 尚未"),
    (Cue::Blank, "没填 未填 没写 空着 为空 空白 空的 缺 缺少 缺失 漏填 没填写 未填写 没有填 没有填写"),
    (Cue::Calendar(Calendar::Year), "年 年份 年度"),
    (Cue::Calendar(Calendar::Quarter), "季度"),
    (Cue::Calendar(Calendar::Month), "月 月份"),
    (Cue::Calendar(Calendar::Day), "天 日期"),
    (Cue::DayFirst(true), "日在前"),
    (Cue::DayFirst(false), "月在前"),
];

const CLASSES: &[(Class, &str)] = &[
    (
        Class::Grammar,
        "的 了 是 在 有 吗 呢 吧 啊 呀 都 也 还 就 才 把 被 给 从 对 为 于 得 地 着 过 里 中 上 下 内 到 起 由 所 其 这 那 该 \
         个 位 名 条 项 种 类 门 家 款 张 份 次 笔 单 批 场 些 一 号 \
         请 请问 帮 帮我 帮忙 麻烦 我 我们 咱们 他 她 他们 它 它们 一下 一次 下来 出来 起来 里面 里边 当中 其中 之间 期间 分别 各自 \
         所有 全部 整个 全年 现在 目前 当前 已经 已 还是 仍然 到底 究竟 大概 大约 这个 那个 这些 那些 这份 这张 这门 这种 这里 \
         有没有 是不是 能不能 可以 能 要 会 想 想知道 告诉我 看看 看一下 查 查一下 查查 查询 算 算一下 算算 计算 统计 来说 而言 的话 \
         方面 那边 这边 根据 关于 以及 并且 而且 同时 需要 属于 处于 作为 算是 以外 之外 一位 一名 一家 一个 一种 一门 一条 一项 一款 \
         来 去 向 跟 总的来说 按理",
    ),
    (
        Class::Neutral,
        "表 表格 表里 清单 文件 文档 数据 台账 明细 列表 花名册 情况 信息 公司 我司 单位 \
         安排 举办 举行 开设 进行 发生 产生 出现 登记 录入 提交 提供 使用 负责 处理 经手 完成 存放 放 放在 位于 来自 还剩 剩 剩下 剩余 \
         叫 叫做 名字 参加 工作 任职 上班 在册 现有 拥有 包含 包括 涉及 收到 接到 签订 签署 签 购买 采购 购入 买 卖 卖出 销售 售出 \
         办 讲 开 供 做 用 拿 管 干 接 发 交 占用 排 排名 排行 具体 相关 对应 现存 实际 填 写 记 标 标记 手上 手里 名下 手头 旗下 归 下单 主办 承办 组织 开展 出差 发放 领取 考 一年 常见 整体 实际上 显示为 花费了",
    ),
    (
        Class::RowNoun,
        "记录 行 条目 东西 货 物品 货物 物料 商品 产品 项目 人 人员 员工 同事 学生 同学 地方 单子 设备 资产 车 车辆",
    ),
    (Class::Soft, "数 量 值 率 额 数量 数值 水平 分数"),
];

const ROLES: &[(Role, &str)] = &[
    (Role::Amount, "总额 总价 金额 销售额 合计 费用 收入 支出 价值 原值 成本 工资 月薪 薪资 预算 价格 元"),
    (Role::Rate, "率 比例 占比 评分 得分 分数 成绩 满意度 平均 年龄 工龄 温度 气温 单价 月薪 工资 薪资 排名 绩效"),
    (Role::Price, "单价 价格 售价"),
    (Role::Quantity, "数量 件数 销量"),
    (Role::Currency, "币种 货币"),
    (Role::Identifier, "编号 编码 序号 工号 学号 单号 代码 电话 手机"),
    (Role::Year, "年份 年度"),
    (Role::Month, "月份"),
    (Role::Date, "下单 订单 交易 创建 提交 签订 签约 申请 入职 开始 日期"),
    (Role::High, "最高 最大"),
    (Role::Low, "最低 最小"),
];
