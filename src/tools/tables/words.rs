//! How a computed result is told.

use crate::table::{Compute, Order, Relation};
use crate::text::language::{counted, messages};

messages! {
    Message<'a>:
    Tables { total: usize } => ("The documents have {}{}", counted(total, "table"), if total > 0 { ":" } else { "." }),
        ("文档中共有 {total} 张表格{}", if total > 0 { "：" } else { "。" });
    TableWith { table: &'a str, rows: usize, columns: &'a str } => ("{table}, {}: {columns}", counted(rows, "row")),
        "{table}，{rows} 行：{columns}";
    Rows => "Rows", "记录";
    RowsBy { column: &'a str, limit: Option<usize>, order: Order, is_date: bool } =>
        { english::ranked(column, limit, order, is_date) },
        { chinese::ranked(column, limit, order, is_date) };
    Computed { compute: Compute, column: &'a str } => { english::computed(compute, column) },
        { chinese::computed(compute, column) };
    And { items: &'a [String] } => { items.join(" and ") }, { items.join("和") };
    SqlTable { name: &'a str, source: &'a str, rows: usize } => ("{name} is {source}, with {}.", counted(rows, "row")),
        "{name} 是 {source}，共 {rows} 行。";
    GroupedBy { what: &'a str, group: &'a str } => "{what} by {group}", "按{group}统计的{what}";
    Leading { what: &'a str, limit: usize, order: Order } =>
        ("{what}, the {}{}", if limit > 1 { format!("{limit} ") } else { String::new() }, if order == Order::Descending { "greatest" } else { "least" }),
        ("{what}，取{}的 {limit} 项", if order == Order::Descending { "最大" } else { "最小" });
    Condition { column: &'a str, relation: Relation, values: &'a [String], is_date: bool } =>
        { format!("{column} {} {}", english::related(relation, is_date), values.join(" or ")).trim_end().to_owned() },
        ("{column}{}{}", chinese::related(relation, is_date), values.join("或"));
    Where { what: &'a str, conditions: &'a [String] } => ("{what} where {}", conditions.join(" and ")),
        ("{what}（{}）", conditions.join("，且"));
    TableFigure { what: &'a str, value: &'a str, used: usize, total: usize, source: &'a str } =>
        ("{what}: {value}, from {used} of {} of {source}.", counted(total, "row")),
        "{what}：{value}。取自 {source} 共 {total} 行中的 {used} 行。";
    TableRows { what: &'a str, used: usize, total: usize, source: &'a str } =>
        ("{what}, from {used} of {} of {source}:", counted(total, "row")),
        "{what}，取自 {source} 共 {total} 行中的 {used} 行：";
    Together { value: &'a str } => "All together: {value}.", "全部合在一起：{value}。";
    EmptyCell => "(blank)", "（空）";
    NoRows { what: &'a str, table: &'a str, total: usize } =>
        ("{what}: none of the {} of {table} has that.", counted(total, "row")),
        "{what}：{table} 的 {total} 行中没有符合的。";
    UnreadRows { total: usize, column: &'a str, rows: &'a str } =>
        ("I left out {} whose {column} is no number or date: row {rows}.", counted(total, "row")),
        "有 {total} 行的{column}不是数字或日期，没有计入：第 {rows} 行。";
    GuessedMark { column: &'a str, example: &'a str } =>
        "{column} is ambiguous: in \"{example}\", I took a point for a decimal point and a comma for a thousands separator.",
        "{column}的写法有歧义：“{example}”中的点按小数点、逗号按千位分隔符处理。";
    Converted { column: &'a str, unit: &'a str } => "{column} has several units, which I converted to {unit}.",
        "{column}有多种单位，已换算为 {unit}。";
    TotalsLeftOut { rows: &'a str } => "The table's own totals are not counted: row {rows}.",
        "表中原有的合计行没有重复计入：第 {rows} 行。";
    NoTotal { label: &'a str } => "The last row is called \"{label}\" but is not the sum of the others, so it counts as one of them.",
        "最后一行叫“{label}”，但不等于其他行之和，所以按普通行计入。";
    JoinedSheets { sheets: &'a str } => "These sheets have the same columns, and are read as one table: {sheets}.",
        "这些工作表的列相同，合为一张表读取：{sheets}。";
    HiddenCells { rows: usize, columns: usize } => ("This leaves out {} of the sheet.", hidden(rows, columns)),
        ("工作表中隐藏的{}没有计入。", hidden_in_chinese(rows, columns));
    DayOrMonth { table: &'a str, column: &'a str, example: &'a str } =>
        "In {table}, {column} is ambiguous: {example} may have its day or its month first, and the result depends on it. Say \"day first\" or \"month first\".",
        "{table} 的{column}有歧义：{example} 可能日在前，也可能月在前，结果会因此不同。请说“日在前”或“月在前”。";
    MixedUnits { table: &'a str, column: &'a str, first: &'a str, second: &'a str } =>
        "In {table}, {column} mixes {first} and {second}, so I did not compute over it. Narrow the question to rows in one unit.",
        "{table} 的{column}混用了 {first} 和 {second}，所以没有计算。请把问题限定在同一单位的行。";
}

fn hidden(rows: usize, columns: usize) -> String {
    let each = [(rows, "hidden row"), (columns, "hidden column")].into_iter().filter(|(count, _)| *count > 0);
    each.map(|(count, noun)| counted(count, noun)).collect::<Vec<_>>().join(" and ")
}

fn hidden_in_chinese(rows: usize, columns: usize) -> String {
    let each = [(rows, "行"), (columns, "列")].into_iter().filter(|(count, _)| *count > 0);
    each.map(|(count, noun)| format!(" {count} {noun}")).collect::<Vec<_>>().join("和")
}

mod english {
    use super::{Compute, Order, Relation};

    pub fn computed(compute: Compute, column: &str) -> String {
        match compute {
            Compute::Count => "Number of rows".into(),
            Compute::Sum => format!("Sum of {column}"),
            Compute::Average => format!("Average of {column}"),
            Compute::Min => format!("Least {column}"),
            Compute::Max => format!("Greatest {column}"),
            Compute::Distinct => format!("Values of {column}"),
            Compute::CountDistinct => format!("Number of different values of {column}"),
        }
    }

    pub fn ranked(column: &str, limit: Option<usize>, order: Order, is_date: bool) -> String {
        let extreme = [["Least", "Greatest"], ["Earliest", "Latest"]][usize::from(is_date)]
            [usize::from(order == Order::Descending)];
        match limit {
            Some(1) => format!("{extreme} {column}"),
            Some(limit) => format!("The {limit} rows with the {} {column}", extreme.to_lowercase()),
            None => format!("Rows by {column}, {} first", extreme.to_lowercase()),
        }
    }

    pub fn related(relation: Relation, is_date: bool) -> &'static str {
        let [of_others, of_dates] = match relation {
            Relation::Equals => ["is", "is in"],
            Relation::NotEquals => ["is not", "is not in"],
            Relation::Contains => ["contains"; 2],
            Relation::GreaterThan => ["is more than", "is after"],
            Relation::AtLeast => ["is at least", "is from"],
            Relation::LessThan => ["is less than", "is before"],
            Relation::AtMost => ["is at most", "is up to"],
            Relation::Blank => ["is blank"; 2],
            Relation::NotBlank => ["is not blank"; 2],
        };
        if is_date { of_dates } else { of_others }
    }
}

mod chinese {
    use super::{Compute, Order, Relation};

    pub fn computed(compute: Compute, column: &str) -> String {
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

    pub fn ranked(column: &str, limit: Option<usize>, order: Order, is_date: bool) -> String {
        let extreme =
            [["最小", "最大"], ["最早", "最晚"]][usize::from(is_date)][usize::from(order == Order::Descending)];
        match limit {
            Some(1) => format!("{extreme}的{column}"),
            Some(limit) => format!("{column}{extreme}的 {limit} 行"),
            None => format!("按{column}排序的记录，{extreme}的在前"),
        }
    }

    pub fn related(relation: Relation, is_date: bool) -> &'static str {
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
}
