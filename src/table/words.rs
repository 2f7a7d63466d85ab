//! The words that cells and headers are written with.

use crate::text::language::{is_han, phrases};

phrases! {
    /// A label that is one of these, and no more, says that its row sums up others.
    bare_totals: "total|totals|subtotal|grandtotal", "合计|总计|小计|共计|合計|總計|小計";
    /// A label that holds one of these may say so.
    totals: "total|totals|subtotal|sum|overall|all|whole|entire|combined|altogether",
        "合计|总计|小计|共计|合計|總計|小計|总和|总额|汇总|累计|全|所有";
    averages: "average|mean|avg", "平均";
    /// What stands in a cell for no value.
    blanks: "-|--|–|—|?|.|/|n/a|#n/a|nan|null", "暂无";
    /// The same, unless it is a name or an answer.
    doubtful_blanks: "na", "无|空";
    yes: "yes|y|true|t|1|x|✓|✔|✅", "是|有|对|√";
    no: "no|n|false|f|0|✗|❌", "否|无|×";
    /// The last word of the name of a column whose numbers are names.
    identifiers: "id|uid|no|nr|#|number|code|key|ref|reference|sku|zip|postcode|phone|version",
        "编号|编码|序号|工号|学号|单号|代码|电话|手机|版本";
    years: "year|yr|season", "年";
    dates: "date", "日期";
    /// What "how much" asks for, and before all else.
    amounts: "total|amount|revenue|sales|value|cost|spend|spent|expense|paid|payment|billed|charge|fee|salary|pay|price|fare|budget|balance",
        "总额|总价|金额|销售额|费用|收入|支出|价值|成本|工资|月薪|薪资|预算|价格";
    whole_amounts: "total", "总额|总价";
    /// What a sum would say nothing of.
    rates: "rate|ratio|percent|percentage|pct|%|share|rating|score|grade|stars|average|avg|mean|median|max|min|per|rank|index|age|\
        temp|temperature|length|width|height|depth|mass|weight|speed|salary|income|price|latitude|longitude|density",
        "率|比例|占比|评分|得分|分数|成绩|平均|年龄|温度|气温|单价|月薪|工资|薪资|排名";
    ranks: "rank|ranking|position|place|placing|standing|seed", "排名|名次";
    quantities: "quantity|qty|units|stock", "数量|件数|销量";
    /// The whole name of a column that gives the unit of the amounts, or of the quantities.
    currency_columns: "currency|ccy", "币种|货币";
    unit_columns: "unit|uom", "单位";
}

pub fn is_among(text: &str, list: &str) -> bool {
    list.split('|').any(|listed| listed.eq_ignore_ascii_case(text))
}

pub fn is_blank(cell: &str) -> bool {
    cell.is_empty() || (cell.len() <= 6 && is_among(cell, blanks()))
}

/// Whether `text` has an entry of `list` as a word.
pub fn holds(text: &str, list: &str) -> bool {
    let (words, text) = (of_name(text), text.replace(char::is_whitespace, ""));
    list.split('|').any(|it| if it.starts_with(is_han) { text.contains(it) } else { words.iter().any(|own| own == it) })
}

/// In lower case. `unitPrice` is two words.
pub fn of_name(name: &str) -> Vec<String> {
    let chars: Vec<char> = name.chars().collect();
    let joins = |a: &char, b: &char| a.is_alphabetic() == b.is_alphabetic() && !(a.is_lowercase() && b.is_uppercase());
    let runs = chars
        .chunk_by(joins)
        .map(|run| String::from_iter(run).trim_matches([' ', '_', '.', '-', '(', ')']).to_lowercase());
    runs.filter(|word| !word.is_empty()).collect()
}

/// "Customer ID" and "Invoice no.", but not "Number of visits".
pub fn is_identifier(name: &str) -> bool {
    match &of_name(name)[..] {
        [only] if only == "number" => false,
        [first, ..] if first == "id" => true,
        [.., last] => {
            let is_glued = last.len() > 6 && last.ends_with("id") && !last.ends_with("aid");
            is_glued || identifiers().split('|').any(|it| last == it || (it.starts_with(is_han) && last.ends_with(it)))
        }
        [] => false,
    }
}
