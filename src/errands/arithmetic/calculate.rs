//! `calculate`

use std::time::Duration;

use fend_core::{CustomUnitAttribute, Interrupt};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::MAX_EXPRESSION_CHARS;
use super::words::Message;
use crate::context::Context;
use crate::errands::{Services, arithmetic};
use crate::text::language::Language;
use crate::toolkit::{Report, Snapshot, Source, Tool, ToolError, given};

const MAX_BRACKETS: usize = 20;
const MAX_RESULT_CHARS: usize = 1000;
const TIME_LIMIT: Duration = Duration::from_secs(2);
/// These write fend's functions and variables, whose recursion no deadline can stop in time.
const PROGRAMMING: &[char] = &['\\', 'λ', '=', ':', ';'];
const CHINESE_UNITS: &[(&str, &str)] = &[("jin", "500 g"), ("liang", "50 g"), ("li", "500 m"), ("mu", "(2000/3) m^2")];

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Calculate {
    /// Such as "(12.5 + 3) * 4", "15% of 240" or "5 miles to km".
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(required)]
    pub expression: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Calculation {
    pub expression: String,
    pub result: String,
    /// False when the result is rounded.
    pub exact: bool,
}

impl Tool for Calculate {
    const NAME: &str = "calculate";
    const DESCRIPTION: &str = "Do exact arithmetic or convert units. Example: {\"expression\": \"15% of 240\"}";
    const SOURCE: Source = Source::Arguments;
    type Services = Services;
    type Report = Calculation;

    fn run(&self, _: &Services, context: &Context, snapshot: &Snapshot) -> Result<Calculation, ToolError> {
        let language = snapshot.language;
        let expression = given(&self.expression).ok_or_else(|| {
            let question = language.say(Message::WhatToCalculate);
            ToolError::needs("expression", question)
        })?;
        let deadline = Deadline(context.within(TIME_LIMIT));
        evaluate(expression, &deadline)
            .or_else(|fault| evaluate(&arithmetic::expression(expression, None).ok_or(fault)?, &deadline))
            .map_err(|fault| fault.explain(language))
    }
}

struct Deadline(Context);

impl Interrupt for Deadline {
    fn should_interrupt(&self) -> bool {
        self.0.check().is_err()
    }
}

#[derive(Debug)]
enum Fault {
    TooLong,
    TooLarge,
    DivisionByZero,
    Currency,
    Other(String),
}

fn evaluate(expression: &str, deadline: &Deadline) -> Result<Calculation, Fault> {
    if expression.chars().count() > MAX_EXPRESSION_CHARS || expression.matches('(').count() > MAX_BRACKETS {
        return Err(Fault::TooLong);
    }
    if expression.contains(PROGRAMMING) {
        return Err(Fault::Other("variables and equations are not supported".to_owned()));
    }
    let mut calculator = fend_core::Context::new();
    for (name, definition) in CHINESE_UNITS {
        calculator.define_custom_unit_v1(name, name, definition, &CustomUnitAttribute::None);
    }
    let outcome =
        fend_core::evaluate_with_interrupt(expression, &mut calculator, deadline).map_err(|message| match message {
            _ if deadline.should_interrupt() || message.contains("too large") => Fault::TooLarge,
            _ if message.contains("by zero") => Fault::DivisionByZero,
            _ if message.contains("exchange rate") => Fault::Currency,
            _ => Fault::Other(message),
        })?;
    let printed = outcome.get_main_result();
    if printed.len() > MAX_RESULT_CHARS {
        return Err(Fault::TooLarge);
    }
    if !printed.contains(|c: char| c.is_ascii_alphanumeric()) {
        return Err(Fault::Other("there is no number in it".to_owned()));
    }
    let result = printed.trim_start_matches("approx. ");
    Ok(Calculation { expression: expression.to_owned(), exact: result == printed, result: result.to_owned() })
}

impl Fault {
    fn explain(self, language: Language) -> ToolError {
        match self {
            Self::TooLong => ToolError::invalid(
                language.say(Message::ExpressionTooLong { characters: MAX_EXPRESSION_CHARS, brackets: MAX_BRACKETS }),
            ),
            Self::TooLarge => ToolError::failed(language.say(Message::NumberTooLarge)),
            Self::DivisionByZero => ToolError::failed(language.say(Message::DivisionByZero)),
            Self::Currency => ToolError::failed(language.say(Message::NoExchangeRates)),
            Self::Other(cause) => ToolError::invalid(language.say(Message::CannotCalculate { cause: &cause })),
        }
    }
}

impl Report for Calculation {
    fn say(&self, _: &Snapshot) -> String {
        let relation = if self.exact { '=' } else { '≈' };
        let left = self.expression.rsplit_once(" to ").map_or(self.expression.as_str(), |(amount, _)| amount);
        format!("{left} {relation} {}", self.result)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn result(expression: &str) -> Result<String, Fault> {
        evaluate(expression, &Deadline(Context::local("test").within(Duration::from_secs(60)))).map(|done| done.result)
    }

    #[test]
    fn spoken_arithmetic_gives_the_right_number() {
        for (question, expected) in [
            ("What is 15% of 240?", "36"),
            ("what's 0.1 + 0.2", "0.3"),
            ("calculate (12.5 + 3) x 4", "62"),
            ("1,250 times twelve", "15000"),
            ("two hundred and five minus seventy-one", "134"),
            ("square root of 144", "12"),
            ("2 to the power of 10", "1024"),
            ("what is 7 squared plus 1", "50"),
            ("add 3 and 4", "7"),
            ("subtract 5 from 20", "15"),
            ("divide 90 by 4", "22.5"),
            ("the average of 2, 4 and 9", "5"),
            ("3 plus 4, then times 2", "14"),
            ("what is 5 less than 20", "15"),
            ("100 divided by half of 10", "20"),
            ("square of -3", "9"),
            ("half of 2.5 million", "1250000"),
            ("two thirds of 90", "60"),
            ("20% off $80", "64"),
            ("100 plus 10 percent", "110"),
            ("an 18% tip on 50 dollars", "9"),
            ("30 is what percent of 120", "25%"),
            ("split 120 between 5 people", "24"),
            ("5 miles in km", "8.04672 km"),
            ("how many feet are in a mile?", "5280 feet"),
            ("convert 100 degrees fahrenheit to celsius", "37.7777777778 °C"),
            ("what is 0xff to decimal", "255"),
            ("三百乘以十二", "3600"),
            ("一百零五加一百五等于多少？", "255"),
            ("帮我算一下 128÷4", "32"),
            ("（３＋４）×２", "14"),
            ("240的百分之十五是多少", "36"),
            ("两万三千除以四", "5750"),
            ("三点五乘二", "7"),
            ("2的10次方", "1024"),
            ("根号81", "9"),
            ("90的三分之二", "60"),
            ("300打八五折", "255"),
            ("3加4的和再乘以2", "14"),
            ("5公里等于多少米", "5000 m"),
            ("三斤是多少克", "1500 g"),
            ("一小时有多少秒", "3600 seconds"),
        ] {
            let expression =
                arithmetic::expression(question, None).unwrap_or_else(|| panic!("nothing found in {question}"));
            assert_eq!(result(&expression).unwrap(), expected, "{question} as {expression}");
        }
    }

    #[test]
    fn a_follow_up_works_on_the_last_result() {
        for (question, expected) in [
            ("and times 2?", "72"),
            ("divide that by 4", "9"),
            ("再加4呢", "40"),
            ("double it", "72"),
            ("what is 1 + 1", "2"),
        ] {
            assert_eq!(result(&arithmetic::expression(question, Some("36")).unwrap()).unwrap(), expected, "{question}");
        }
    }

    #[test]
    fn a_sentence_that_is_only_partly_understood_gives_no_expression() {
        for question in [
            "how many days of leave do I get",
            "3 apples cost 6, what do 5 + 2 cost",
            "room 12",
            "2.5bn / 5",
            "算一下",
            "加班有多少钱",
            "2027-03-05",
        ] {
            assert_eq!(arithmetic::expression(question, None), None, "{question}");
        }
    }

    #[test]
    fn what_has_no_result_names_its_cause() {
        assert!(matches!(result("1/0"), Err(Fault::DivisionByZero)));
        assert!(matches!(result("10^2000"), Err(Fault::TooLarge)));
        assert!(matches!(result("5 USD to EUR"), Err(Fault::Currency)));
        assert!(matches!(result(&"1+".repeat(200)), Err(Fault::TooLong)));
        assert!(matches!(result(r"(\x. x x)(\x. x x)"), Err(Fault::Other(_))));
        let expired = Deadline(Context::local("test").within(Duration::ZERO));
        assert!(matches!(evaluate("9^9^9", &expired), Err(Fault::TooLarge)));
    }
}
