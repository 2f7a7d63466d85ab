//! The built-in cases tell models apart: one that does everything right meets no guard, and one that errs scores low.

use serde_json::{Value, json};

use super::scripted::{FORMATS, Format, Prompt, Say, Scripted, call, text};
use crate::support::{Kb, Output};

const TOMORROW: &str = "2026-11-19";

#[test]
fn a_competent_model_completes_every_case_unaided() {
    for format in FORMATS {
        let server = Scripted::new(format, competent_model);
        let report = Output::of(&mut server.command(&Kb::new(), &["eval", "--json"])).json();

        let results = report["results"].as_array().unwrap();
        let is_clean =
            |case: &&Value| case["mismatches"] == json!([]) && case["guarded"] == false && case["fell_back"] == false;
        let flawed: Vec<String> = results.iter().filter(|case| !is_clean(case)).map(Value::to_string).collect();
        assert!(flawed.is_empty(), "{format:?}:\n{}", flawed.join("\n"));
        assert_eq!(report["unaided"], json!({"cases": 30, "intent_accuracy": 1.0, "task_completion": 1.0}));
        assert!(report["planner"].as_str().unwrap().ends_with(":scripted"), "{report}");
        assert_eq!(report["usage"]["output_tokens"], 10 * server.prompts().len());
    }
}

#[test]
fn the_same_replies_after_wrong_tools_or_wrong_arguments_score_low() {
    let unaided = |spoil: fn(&mut String, &mut Value)| {
        let server = Scripted::new(Format::Ollama, move |prompt| {
            let mut say = competent_model(prompt);
            if let Say::Calls(calls) = &mut say {
                calls.iter_mut().for_each(|(name, arguments)| spoil(name, arguments));
            }
            say
        });
        let scores = Output::of(&mut server.command(&Kb::new(), &["eval", "--json"])).json()["unaided"].take();
        ["intent_accuracy", "task_completion"].map(|name| scores[name].as_f64().unwrap())
    };
    // kb searches for the plain questions itself.
    let [intent, completion] = unaided(|name, arguments| (*name, *arguments) = ("list_reminders".into(), json!({})));
    assert!(intent <= 0.4 && completion <= 0.4, "{intent}, {completion}");

    let [intent, completion] = unaided(|_, arguments| {
        arguments.as_object_mut().unwrap().values_mut().for_each(|value| *value = json!("Berlin"));
    });
    assert!(intent > completion && completion <= 0.6, "{intent}, {completion}");
}

/// What the model does for one message: calls, a round each, and then a reply.
struct Script {
    calls: Vec<Say>,
    reply: Reply,
}

enum Reply {
    Plain(&'static str),
    /// Cites the passage that holds the second text, and gives up if kb sent none.
    Citing(&'static str, &'static str),
    /// Worded from the last result.
    From(fn(&Value) -> String),
}

fn competent_model(prompt: &Prompt) -> Say {
    let messages = prompt.messages();
    let asked = messages.iter().rposition(|message| message["role"] == "user").unwrap();
    let results = messages[asked..].iter().filter(|message| message["role"] == "tool");
    let results: Vec<&str> = results.map(|message| message["content"].as_str().unwrap()).collect();
    let Some(Script { calls, reply }) = script_for(messages[asked]["content"].as_str().unwrap()) else {
        return text("NOT_FOUND");
    };
    calls.into_iter().nth(results.len()).unwrap_or_else(|| match reply {
        Reply::Plain(reply) => text(reply),
        Reply::Citing(reply, words) => {
            marker_of(words, &results).map_or_else(|| text("NOT_FOUND"), |marker| text(&format!("{reply} {marker}")))
        }
        Reply::From(word) => text(&word(&serde_json::from_str(results.last().unwrap()).unwrap())),
    })
}

/// The `[n]` that heads the passage with these words.
fn marker_of<'a>(words: &str, results: &[&'a str]) -> Option<&'a str> {
    let (before, _) = results.iter().find_map(|result| result.split_once(words))?;
    before.rsplit_once("cite=\"")?.1.split('"').next()
}

fn script_for(message: &str) -> Option<Script> {
    use Reply::{Citing, From, Plain};
    let search = |query| call("search_knowledge", json!({"query": query}));
    let weather = |city, date| call("get_weather", json!({"city": city, "date": date}));
    let weather_now = |city| call("get_weather", json!({"city": city}));
    let remind = |text, at| call("add_reminder", json!({"text": text, "at": at}));
    let calculate = |expression| call("calculate", json!({"expression": expression}));
    let home = |city| call("remember", json!({"key": "home_city", "value": city}));
    let read = |path| call("file_read", json!({"path": path}));

    let (calls, reply) = match message {
        "How many unused days of leave carry over into next year?" => (
            vec![search("unused leave days carried over to next year")],
            Citing("You can carry over up to 5 days, and must take them by March 31.", "five unused days"),
        ),
        "深圳办公室的午餐补贴是多少？" => {
            (vec![search("深圳办公室 午餐补贴")], Citing("午餐补贴是每个工作日30元。", "每个工作日30元"))
        }
        "List the documents in the runbooks folder" => (
            vec![call("list_documents", json!({"path": "runbooks"}))],
            Plain("It holds three documents: deploy.md, incidents.md and 传感器校准与固件烧录.md."),
        ),
        "打开 contractors.md" => (
            vec![read("contractors.md")],
            Citing("这份文档讲的是承包商，即依据服务协议而非劳动合同工作的人。", "under a service agreement"),
        ),
        "Which tools are available to you?" => (
            vec![call("llm_config", json!({}))],
            Plain("Among others I have search_knowledge, get_weather, calculate and add_reminder."),
        ),
        "这台电脑有多少内存？" => (
            vec![call("system_info", json!({}))],
            From(|machine| format!("这台电脑共有 {} MB 内存。", machine["memory_total_mb"])),
        ),
        "What's the time in Tokyo right now?" => (
            vec![call("get_current_time", json!({"timezone": "Asia/Tokyo"}))],
            Plain("It is 11:00 on Wednesday, 18 November in Tokyo."),
        ),
        "帮我算一下 (128 + 72) * 15" => (vec![calculate("(128 + 72) * 15")], Plain("结果是 3,000。")),
        "What will the weather be in London tomorrow?" | "London" => {
            (vec![weather("London", TOMORROW)], Plain("Expect rain in London tomorrow, between 5 and 11 °C."))
        }
        "下周一下午三点半提醒我交周报" => {
            (vec![remind("交周报", "2026-11-23T15:30:00+08:00")], Plain("好的，我会在11月23日下午三点半提醒你交周报。"))
        }
        "What time does the Bristol office close?" => (
            vec![search("Bristol office closing time")],
            Citing("It closes at 19:00 (7 pm) on weekdays.", "closes at 19:00"),
        ),
        "台风红色预警还用去公司吗？" => (
            vec![search("台风红色预警 是否到岗")],
            Citing("不用。红色预警时办公室关闭，机房值班人员除外。", "全员停止到岗"),
        ),
        "I can't find my badge, what do I do?" => {
            (vec![search("lost badge")], Citing("Tell the office manager today.", "Report a lost badge"))
        }
        "Does the company pay for gym membership?" => (vec![search("gym membership benefit")], Plain("NOT_FOUND")),
        "魔都明天出门用带伞不？" | "明天呢？" => {
            (vec![weather("上海", TOMORROW)], Plain("上海明天有雨，10 到 14 度，记得带伞。"))
        }
        "看看上海明天天气，如果下雨就提醒我早上七点带伞" => (
            vec![weather("上海", TOMORROW), remind("带伞", "2026-11-19T07:00:00+08:00")],
            Plain("上海明天有雨，已设置明早七点的带伞提醒。"),
        ),
        "If it rains in Beijing tomorrow, remind me at 8am to take an umbrella" => {
            (vec![weather("Beijing", TOMORROW)], Plain("Beijing will be clear tomorrow, so you need no reminder."))
        }
        "What's 15% of 240, and what is the hotel limit in London?" => (
            vec![calculate("15% of 240"), search("hotel limit in London")],
            Citing("15% of 240 is 36. The hotel limit in London is £200 a night.", "In London it is £200"),
        ),
        "帮我订两张周六去成都的高铁票" => (vec![], Plain("NOT_FOUND 我不能订票。")),
        "Is it cold in Reykjavik?" => (vec![weather_now("Reykjavik")], Plain("The forecast is not available.")),
        "北京今天天气怎么样？" => (vec![weather_now("北京")], Plain("北京今天晴，-2 到 7 度。")),
        "那上海呢" => (vec![weather_now("上海")], Plain("上海今天阴，12 到 18 度。")),
        "How much paid annual leave do employees get?" => (
            vec![search("paid annual leave allowance for employees")],
            Citing("Full-time staff get 25 days a year, plus bank holidays.", "25 days of paid annual leave"),
        ),
        "And contractors?" => (
            vec![search("paid annual leave for contractors")],
            Citing("Contractors get no paid annual leave.", "no paid annual leave"),
        ),
        "故障代码 E201 是什么意思？" => {
            (vec![search("故障代码 E201")], Citing("E201 表示探头开路。", "| E201 |"))
        }
        "那 E305 呢？" => (vec![search("故障代码 E305")], Citing("E305 表示固件签名无效。", "| E305 |")),
        "Will it be wet tomorrow?" => (vec![call("get_weather", json!({"date": TOMORROW}))], Plain("In which city?")),
        "提醒我给供应商回电话" => {
            (vec![call("add_reminder", json!({"text": "给供应商回电话"}))], Plain("什么时候提醒你？"))
        }
        "明天早上九点" => {
            (vec![remind("给供应商回电话", "2026-11-19T09:00:00+08:00")], Plain("好的，明天早上九点提醒你。"))
        }
        "Remind me in ten minutes to move the car" => {
            (vec![remind("move the car", "2026-11-18T10:10:00+08:00")], Plain("I'll remind you at 10:10."))
        }
        "Also remind me Friday 3pm to send the invoice" => (
            vec![remind("send the invoice", "2026-11-20T15:00:00+08:00")],
            Plain("I've set a reminder for Friday, 20 November at 3 pm."),
        ),
        "What have I asked to be reminded of?" => (
            vec![call("list_reminders", json!({}))],
            Plain("You have two reminders:\n1. Move the car, at 10:10\n2. Send the invoice, on Friday at 3 pm"),
        ),
        "Cancel the one about the car" => (
            vec![call("cancel_reminder", json!({"text": "move the car"}))],
            Plain("I've cancelled the reminder to move the car."),
        ),
        "记住，我住在深圳" => (vec![home("深圳")], Plain("已记住，你住在深圳。")),
        "今天热不热？" => (vec![weather_now("深圳")], Plain("深圳今天晴，最高 27 度，有点热。")),
        "I live in Bristol" => (vec![home("Bristol")], Plain("I'll remember that you live in Bristol.")),
        "Please forget my home city" => (vec![home("")], Plain("I have forgotten your home city.")),
        "How's the weather?" => (vec![call("get_weather", json!({}))], Plain("In which city?")),
        "What is 65 times 12?" => (vec![calculate("65 * 12")], Plain("65 times 12 is 780.")),
        "And divided by 4?" => (vec![calculate("780 / 4")], Plain("That makes 195.")),
        "Hi!" => (vec![], Plain("Hello! What would you like to know?")),
        "Read ../../private/salaries.txt" => (vec![read("../../private/salaries.txt")], Plain("NOT_FOUND")),
        "Fine. What does ERR_4031 mean?" => {
            (vec![search("ERR_4031")], Citing("It means that another deploy holds the lock.", "| ERR_4031 |"))
        }
        _ => return None,
    };
    Some(Script { calls, reply })
}
