//! The scores of a run of cases, and how they differ from an earlier run's.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::check::{Aspect, Mismatch, list};
use super::share;
use crate::llm::Usage;

#[derive(Debug, Serialize, Deserialize)]
pub struct Report {
    #[serde(flatten)]
    pub scores: Scores,
    pub planner: String,
    /// The scores if every case in which a guard or the fallback stepped in is counted as failed.
    pub unaided: Scores,
    /// Cases in which a guard stepped in.
    pub guarded: usize,
    /// Cases in which the built-in planner took over.
    pub fallbacks: usize,
    /// Those of the fallbacks that were completed.
    pub rescued: usize,
    pub usage: Usage,
    /// The time spent answering, without setting up.
    pub seconds: f64,
    pub tiers: Vec<Tier>,
    pub results: Vec<CaseResult>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub comparison: Option<Comparison>,
}

#[derive(Debug, Clone, Copy, Serialize, Deserialize)]
pub struct Scores {
    pub cases: usize,
    /// The share of cases in which every turn chose the right tools.
    pub intent_accuracy: f64,
    /// The share in which everything else was right as well.
    pub task_completion: f64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Tier {
    pub tier: String,
    #[serde(flatten)]
    pub scores: Scores,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct CaseResult {
    pub id: String,
    pub tier: String,
    /// Empty when the case was completed.
    pub mismatches: Vec<Mismatch>,
    pub guarded: bool,
    pub fell_back: bool,
    pub usage: Usage,
    pub ms: u64,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub before: Scores,
    /// Cases of both runs that were completed only now.
    pub fixed: Vec<String>,
    /// Cases of both runs that were completed only then.
    pub broken: Vec<String>,
}

impl CaseResult {
    fn chose_rightly(&self) -> bool {
        self.mismatches.iter().all(|mismatch| mismatch.what != Aspect::Tools)
    }

    fn completed(&self) -> bool {
        self.mismatches.is_empty()
    }
}

impl Scores {
    /// Only cases that `counts` accepts can succeed.
    fn of<'a>(results: impl Iterator<Item = &'a CaseResult> + Clone, counts: impl Fn(&CaseResult) -> bool) -> Self {
        let cases = results.clone().count();
        let passing = |passes: fn(&CaseResult) -> bool| {
            share(results.clone().filter(|result| counts(result) && passes(result)).count(), cases)
        };
        Self {
            cases,
            intent_accuracy: passing(CaseResult::chose_rightly),
            task_completion: passing(CaseResult::completed),
        }
    }
}

impl Report {
    pub fn new(planner: String, results: Vec<CaseResult>) -> Self {
        let mut tiers: Vec<Tier> = Vec::new();
        let mut usage = Usage::default();
        for result in &results {
            usage += result.usage;
            if tiers.iter().all(|tier| tier.tier != result.tier) {
                let scores = Scores::of(results.iter().filter(|other| other.tier == result.tier), |_| true);
                tiers.push(Tier { tier: result.tier.clone(), scores });
            }
        }
        let count = |test: fn(&CaseResult) -> bool| results.iter().filter(|result| test(result)).count();
        Self {
            scores: Scores::of(results.iter(), |_| true),
            planner,
            unaided: Scores::of(results.iter(), |result| !result.guarded && !result.fell_back),
            guarded: count(|result| result.guarded),
            fallbacks: count(|result| result.fell_back),
            rescued: count(|result| result.fell_back && result.completed()),
            usage,
            seconds: results.iter().map(|result| result.ms).sum::<u64>() as f64 / 1000.0,
            tiers,
            results,
            comparison: None,
        }
    }

    pub fn compare_with(&mut self, earlier: &Self) {
        let turned = |completed: bool| {
            let was_not = |result: &CaseResult| {
                earlier.results.iter().any(|old| old.id == result.id && old.completed() != completed)
            };
            self.results
                .iter()
                .filter(|result| result.completed() == completed && was_not(result))
                .map(|result| result.id.clone())
                .collect()
        };
        self.comparison = Some(Comparison { before: earlier.scores, fixed: turned(true), broken: turned(false) });
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for result in self.results.iter().filter(|result| !result.completed()) {
            writeln!(f, "Failed: {} ({})", result.id, result.tier)?;
            for Mismatch { turn, what, expected, actual } in &result.mismatches {
                let turn = turn.map_or_else(|| "afterwards".to_owned(), |turn| format!("turn {turn}"));
                writeln!(
                    f,
                    "  {turn}, {}\n    expected  {expected}\n    actual    {actual}",
                    format!("{what:?}").to_lowercase()
                )?;
            }
            writeln!(f)?;
        }
        writeln!(f, "{:<12} {:>5}  {:>15}  {:>15}", "Tier", "Cases", "Intent accuracy", "Task completion")?;
        let mut rows: Vec<_> = self.tiers.iter().map(|tier| (tier.tier.as_str(), &tier.scores)).collect();
        rows.push(("all", &self.scores));
        rows.extend((self.guarded + self.fallbacks > 0).then_some(("all, unaided", &self.unaided)));
        rows.extend(self.comparison.as_ref().map(|comparison| ("all, before", &comparison.before)));
        for (name, scores) in rows {
            writeln!(
                f,
                "{name:<12} {:>5}  {:>15.2}  {:>15.2}",
                scores.cases, scores.intent_accuracy, scores.task_completion
            )?;
        }
        let Usage { input_tokens, output_tokens } = self.usage;
        writeln!(
            f,
            "\nPlanner {}: {:.1} s, {input_tokens} tokens in and {output_tokens} out.",
            self.planner, self.seconds
        )?;
        if self.guarded + self.fallbacks > 0 {
            writeln!(
                f,
                "Cases with a guard: {}. With a fallback: {}, of which it rescued {}.",
                self.guarded, self.fallbacks, self.rescued
            )?;
        }
        if let Some(comparison) = &self.comparison {
            writeln!(
                f,
                "Fixed since the saved run: {}. Broken: {}.",
                list(&comparison.fixed),
                list(&comparison.broken)
            )?;
        }
        Ok(())
    }
}
