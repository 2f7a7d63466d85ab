//! What a cell's value is with no chat model, and when it has none.

use serde_json::Value;

use crate::support::Kb;

/// Each question with the value that the document has for it. That of a clear cell with no short value is "quote".
fn assert_values(kb: &Kb, name: &str, text: &str, expected: &[(&str, Option<&str>)]) {
    fn value(cell: &Value) -> Option<&str> {
        cell["value"].as_str().or((cell["evidence"] == "clear").then_some("quote"))
    }
    kb.write(&format!("d/{name}"), text);
    kb.ok(&["ingest", "d"]);
    let questions: Vec<_> = expected.iter().map(|(question, _)| *question).collect();
    let grid = kb.json(&[&["grid"], &questions[..]].concat());
    let values = grid["rows"][0]["cells"].as_array().unwrap().iter().map(value);
    assert_eq!(Vec::from_iter(questions.into_iter().zip(values)), expected);
}

const LEASE: &str = "# 租赁合同\n\n第一条 租金为每月3500元，押金为7000元。\n\n第二条 合同于2027年3月31日到期。\n\n\
    第三条 房东应当在七个工作日内退还钥匙。\n\n第四条 违约金为2000元以上5000元以下。\n\n第五条 定金是房款的百分之二十。\n\n\
    第六条 车位自交付之日起启用。2020年5月1日的旧协议作废。\n\n第七条 第一次涨价在2026年4月1日。\n\n\
    第八条 未经房东同意，租客不得转租房屋。租客不在家的，可以委托他人代收快递。\n\n第九条 租客损坏家具的，由房东修理。\n\n\
    第十条 租客有下列行为之一的，房东收回房屋：\n\n（一）饲养大型犬只；\n\n第十一条 租客可以查阅不动产证书。\n\n\
    第十二条 租客不得堆放杂物，堵塞消防通道。\n\n第十三条 院子由房东打扫。\n\n\
    第十四条 租客对于房东的住址，不得透露。\n";

#[test]
fn a_chinese_amount_has_its_unit_and_a_date_comes_from_the_sentence_that_answers() {
    let expected = [
        ("number：租金是多少？", Some("3500元")),
        ("number: 多久退还钥匙？", Some("七个工作日")),
        ("number: 违约金是多少？", Some("2000元以上5000元以下")),
        ("number: 定金是多少？", Some("百分之二十")),
        ("number: 院子由房东打扫几次？", None),
        ("date: 合同什么时候到期？", Some("2027年3月31日")),
        ("date: 车位什么时候启用？", None),
        ("date: 第一次涨价是哪一天？", Some("2026年4月1日")),
        ("date: 第二次涨价是哪一天？", None),
        ("院子归谁打扫？", Some("院子由房东打扫。")),
    ];
    assert_values(&Kb::without_models(), "租约.md", LEASE, &expected);
}

#[test]
fn a_chinese_yes_or_no_is_clear_only_where_a_clause_affirms_or_denies_the_question() {
    let expected = [
        ("yes/no: 可以转租房屋吗？", Some("no")),
        ("yes/no: 能不能委托他人代收快递？", Some("yes")),
        ("yes/no: 租客可以查阅不动产证书吗？", Some("yes")),
        ("yes/no: 可以损坏家具吗？", None),
        ("yes/no: 可以饲养大型犬只吗？", None),
        ("yes/no: 可以堵塞消防通道吗？", None),
        ("yes/no: 可以安装空调吗？", None),
        ("yes/no: 房东收回房屋吗？", Some("yes")),
        ("yes/no: 透露房东的住址吗？", None),
    ];
    assert_values(&Kb::without_models(), "租约.md", LEASE, &expected);
}

#[test]
fn a_denial_is_a_no_and_silence_is_not() {
    let terms = "# Terms\n\nThe pump is sold without warranty of any kind.\n\nYou may resell the pump.\n";
    let expected = [
        ("yes/no: Does the pump come with a warranty?", Some("no")),
        ("yes/no: May I resell the pump?", Some("yes")),
        ("yes/no: Is the pump delivered by air?", None),
    ];
    assert_values(&Kb::new(), "terms.md", terms, &expected);
}

#[test]
fn a_chinese_cell_needs_few_of_the_question_s_words_and_does_not_change_with_other_documents() {
    let rules = "# 图书室管理办法\n\n第一条 为了方便员工借阅图书，制定本办法。\n\n第二条 图书室由行政部负责管理。\n\n\
        第三条 本办法自2026年3月1日起施行。2019年5月6日发布的旧办法同时废止。\n";
    let expected = [
        ("为什么要制定这个办法？", Some("为了方便员工借阅图书，制定本办法。")),
        ("date: 从哪天开始施行？", Some("2026年3月1日")),
        ("number: 丢了书要赔多少钱？", None),
    ];
    let kb = Kb::new();
    assert_values(&kb, "a.md", rules, &expected);
    let confidence = || kb.json(&["grid", "--again", expected[1].0])["rows"][0]["cells"][0]["confidence"].as_f64();
    let alone = confidence().unwrap();
    kb.write("d/b.md", "# 通知\n\n新的考勤制度从下周开始施行。\n");
    kb.ok(&["ingest", "d"]);
    assert!((confidence().unwrap() - alone).abs() < 0.01);
}

#[test]
fn a_label_or_a_text_of_another_type_is_no_value() {
    let form = "(Address of the head office)\n\nThe yard opens when the frost ends.\n\nThe boat is painted teal.\n\n\
        | Kind | Berth code |\n|-|-|\n| Yacht | NV |\n| Barge | NB |\n";
    let expected = [
        ("Where is the head office?", None),
        ("date: When does the yard open?", None),
        ("choice(red|blue): How is the boat painted?", None),
        ("yes/no: Is the boat painted teal?", None),
        ("What is the berth code?", Some("quote")),
        ("Is the boat painted teal?", Some("The boat is painted teal.")),
    ];
    assert_values(&Kb::without_models(), "form.md", form, &expected);
}

#[test]
fn a_report_is_not_answered_with_the_same_day_of_the_year_before() {
    let filler: String = (0..45).map(|it| format!("## Note {it}\n\n{}\n\n", "Moss grows here. ".repeat(30))).collect();
    let report = format!(
        "## Stock\n\nThe stock count closed on June 30, 2025.\n\n## Sales\n\nThe stock was sold by June 30, 2026.\n\n\
         ## History\n\nThe mill was founded on May 2, 1911.\n\n{filler}"
    );
    let expected =
        [("date: When did the stock count close?", None), ("date: When was the mill founded?", Some("May 2, 1911"))];
    assert_values(&Kb::without_models(), "report-2026.md", &report, &expected);
}

#[test]
fn a_date_may_stand_in_the_heading_of_the_text_that_answers() {
    let releases =
        "# Releases\n\n## 0.2.0 - 2024-06-03\n\n- Faster parsing.\n\n## 0.1.0 - 2023-04-20\n\n- Initial release.\n";
    let expected = [("date: When was the initial release?", Some("2023-04-20")), ("date: When was the audit?", None)];
    assert_values(&Kb::new(), "releases.md", releases, &expected);
}
