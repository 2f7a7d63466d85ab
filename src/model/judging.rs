//! The judge as its callers see it: in this process, where they take turns, or borrowed from another.

use std::ops::Range;
use std::sync::Arc;

use parking_lot::Mutex;

use super::judge::{self, Entailment};
use super::lending::{FollowUp, Loan, Work, owned};
use super::prepared::Prepared;
use super::workers::Cores;
use crate::config::JudgeModel;
use crate::error::Result;
use crate::system::socket::Connection;

/// Its methods, and those of an assessment, are described in [`judge`].
pub struct Judge {
    pub model: JudgeModel,
    source: Source,
}

enum Source {
    Own(Box<judge::Judge>, Arc<Cores>),
    Borrowed(Loan),
}

pub struct Assessment<'a> {
    pub answerable: f32,
    state: State<'a>,
}

enum State<'a> {
    Own(judge::Assessment<'a>, &'a Cores),
    /// The lender keeps what it has read until the connection ends.
    Borrowed {
        judge: &'a Judge,
        loan: &'a Loan,
        connection: Mutex<Option<Connection>>,
        question: String,
        text: String,
    },
}

impl Judge {
    pub(super) fn new(model: JudgeModel, prepared: &Prepared, cores: Arc<Cores>) -> Result<Self> {
        let judge = Box::new(judge::Judge::new(model, prepared, cores.threads)?);
        Ok(Self { model: judge.model, source: Source::Own(judge, cores) })
    }

    pub(super) fn borrowed(model: JudgeModel, loan: Loan) -> Self {
        Self { model, source: Source::Borrowed(loan) }
    }

    pub fn assess(&self, question: &str, text: &str) -> Result<Assessment<'_>> {
        match &self.source {
            Source::Own(judge, cores) => {
                let own = cores.in_turn(|| judge.assess(question, text))?;
                Ok(Assessment { answerable: own.answerable, state: State::Own(own, cores) })
            }
            Source::Borrowed(loan) => {
                let (question, text, mut connection) = (question.to_owned(), text.to_owned(), loan.connect());
                let call = loan.call(Work::Assess(question.clone(), text.clone()));
                let answerable =
                    loan.ask_on(&mut connection, &call, || Ok(self.own(loan)?.assess(&question, &text)?.answerable))?;
                let state = State::Borrowed { judge: self, loan, connection: Mutex::new(connection), question, text };
                Ok(Assessment { answerable, state })
            }
        }
    }

    pub fn entails(&self, text: &str, claim: &str) -> Result<Entailment> {
        match &self.source {
            Source::Own(judge, cores) => cores.in_turn(|| judge.entails(text, claim)),
            Source::Borrowed(loan) => {
                let own = || self.own(loan)?.entails(text, claim).map(|it| [it.supported, it.contradicted]);
                let [supported, contradicted] = loan.ask(Work::Entails(text.to_owned(), claim.to_owned()), own)?;
                Ok(Entailment { supported, contradicted })
            }
        }
    }

    pub fn agrees(&self, question: &str, text: &str) -> Result<f32> {
        match &self.source {
            Source::Own(judge, cores) => cores.in_turn(|| judge.agrees(question, text)),
            Source::Borrowed(loan) => {
                loan.ask(Work::Agrees(question.to_owned(), text.to_owned()), || self.own(loan)?.agrees(question, text))
            }
        }
    }

    fn own(&self, loan: &Loan) -> Result<Arc<Self>> {
        loan.end(|models, context| models.judge(context, self.model))
    }

    #[cfg(test)]
    pub(super) fn probabilities(&self, prompt: &str, reply: &str) -> Result<Vec<f32>> {
        let Source::Own(judge, _) = &self.source else { panic!("the judge is borrowed") };
        judge.probabilities(prompt, reply)
    }
}

impl Assessment<'_> {
    pub fn agrees(&self) -> Result<f32> {
        self.follow_up(&FollowUp::Agrees, &|own| own.agrees())
    }

    pub fn short_answer(&self, texts: &[&str]) -> Result<Option<(usize, Range<usize>)>> {
        self.follow_up(&FollowUp::ShortAnswer(owned(texts)), &|own| own.short_answer(texts))
    }

    fn follow_up<T: serde::de::DeserializeOwned>(
        &self,
        call: &FollowUp,
        work: &dyn Fn(&judge::Assessment) -> Result<T>,
    ) -> Result<T> {
        match &self.state {
            State::Own(own, cores) => cores.in_turn(|| work(own)),
            State::Borrowed { judge, loan, connection, question, text } => {
                loan.ask_on(&mut connection.lock(), call, || {
                    judge.own(loan)?.assess(question, text)?.follow_up(call, work)
                })
            }
        }
    }
}
