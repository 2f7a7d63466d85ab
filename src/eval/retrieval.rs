//! Scores search on a data set in the BEIR layout.

use std::collections::{BTreeMap, HashMap};
use std::fmt;
use std::path::Path;
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{lines, rounded};
use crate::app::App;
use crate::context::Context;
use crate::error::{Error, Result};
use crate::ingest::{Progress, Request};
use crate::search::{Mode, Query};
use crate::text::decode;

/// Enough passages for ten different documents.
const PASSAGES: usize = 50;
const DEPTH: usize = 10;
const SPLITS: [&str; 3] = ["test", "dev", "train"];

#[derive(Deserialize)]
struct Record {
    #[serde(rename = "_id")]
    id: String,
    title: Option<String>,
    text: String,
}

/// For each query, the grade of each relevant document.
type Judgements = BTreeMap<String, HashMap<String, f64>>;

#[derive(Serialize)]
pub struct Report {
    documents: usize,
    passages: usize,
    queries: usize,
    split: &'static str,
    modes: BTreeMap<&'static str, Scores>,
}

#[derive(Debug, PartialEq, Serialize)]
struct Scores {
    ndcg_at_10: f64,
    recall_at_3: f64,
    mrr: f64,
    ms_per_query: f64,
}

pub fn run(app: &App, context: &Context, dir: &Path, progress: &(dyn Fn(Progress) + Sync)) -> Result<Report> {
    let (split, judgements) = judgements(dir)?;
    let mut queries: Vec<Record> = lines::read(&dir.join("queries.jsonl"))?;
    queries.retain(|query| judgements.contains_key(&query.id));
    if queries.is_empty() {
        return Err(Error::invalid(format!("qrels/{split}.tsv judges none of the queries in queries.jsonl")));
    }
    let ids = ingest(app, context, &lines::read(&dir.join("corpus.jsonl"))?, progress)?;
    let status = app.collections.status(context)?;
    let mut modes = BTreeMap::new();
    for (name, mode) in [("hybrid", Mode::Hybrid), ("dense", Mode::Dense), ("keyword", Mode::Keyword)] {
        let (started, mut sums) = (Instant::now(), [0.0; 3]);
        for query in &queries {
            context.check()?;
            let mut found = Vec::new();
            for passage in app.searcher.search(context, &Query { text: &query.text, limit: PASSAGES, mode })? {
                found.extend(ids.get(&passage.path).map(String::as_str).filter(|id| !found.contains(id)));
            }
            let scores = measure(&found[..found.len().min(DEPTH)], &judgements[&query.id]);
            sums.iter_mut().zip(scores).for_each(|(sum, score)| *sum += score);
        }
        let mean = |sum: f64| rounded(sum / queries.len() as f64);
        let ([ndcg_at_10, recall_at_3, mrr], ms_per_query) =
            (sums.map(mean), mean(started.elapsed().as_secs_f64() * 1e3));
        modes.insert(name, Scores { ndcg_at_10, recall_at_3, mrr, ms_per_query });
    }
    Ok(Report { documents: status.documents, passages: status.passages, queries: queries.len(), split, modes })
}

/// Ingests each record as a Markdown file, and gives the record's id for each path.
fn ingest(
    app: &App,
    context: &Context,
    records: &[Record],
    progress: &(dyn Fn(Progress) + Sync),
) -> Result<HashMap<String, String>> {
    let folder = app.settings.data_dir.join("corpus");
    std::fs::create_dir_all(&folder).map_err(|error| Error::io("create", &folder, error))?;
    let mut ids = HashMap::new();
    for (number, Record { id, title, text }) in records.iter().enumerate() {
        // Names are keywords, so this one must match no query.
        let name = format!("record{number}.md");
        let heading =
            title.iter().filter(|title| !title.is_empty()).map(|title| format!("# {}\n\n", title.replace('\n', " ")));
        std::fs::write(folder.join(&name), heading.collect::<String>() + text)
            .map_err(|error| Error::io("write to", &folder, error))?;
        ids.insert(format!("corpus/{name}"), id.clone());
    }
    app.ingester.sync(context, &Request::paths([folder]), progress).map(|_| ids)
}

fn judgements(dir: &Path) -> Result<(&'static str, Judgements)> {
    let mut files = SPLITS.into_iter().map(|split| (split, dir.join("qrels").join(format!("{split}.tsv"))));
    let (split, path) = files.find(|(_, path)| path.exists()).ok_or_else(|| {
        Error::not_found(format!(
            "{} has no qrels/test.tsv, dev.tsv or train.tsv; give a folder in the BEIR layout",
            dir.display()
        ))
    })?;
    let text = decode(&std::fs::read(&path).map_err(|error| Error::io("read", &path, error))?);
    let mut judgements = Judgements::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.trim().is_empty()) {
        let fields: Vec<_> = line.trim().split('\t').map(|field| field.trim().trim_matches('"')).collect();
        match (fields.as_slice(), fields.last().and_then(|grade| grade.parse::<f64>().ok())) {
            ([query, document, _], Some(grade)) if grade > 0.0 => {
                judgements.entry((*query).to_owned()).or_default().insert((*document).to_owned(), grade);
            }
            ([_, _, _], grade) if grade.is_some() || judgements.is_empty() => {}
            _ => {
                let path = path.display();
                return Err(Error::invalid(format!(
                    "{path}, line {number}: give a query, a document and a score, parted by tabs"
                )));
            }
        }
    }
    Ok((split, judgements))
}

/// nDCG, recall at 3 and reciprocal rank of one list.
fn measure(found: &[&str], grades: &HashMap<String, f64>) -> [f64; 3] {
    let discounted =
        |gains: &[f64]| (2..).zip(gains).take(DEPTH).map(|(rank, gain)| gain / f64::from(rank).log2()).sum::<f64>();
    let gains: Vec<_> = found.iter().map(|id| grades.get(*id).copied().unwrap_or(0.0)).collect();
    let mut ideal: Vec<_> = grades.values().copied().collect();
    ideal.sort_by(|a, b| b.total_cmp(a));
    [
        discounted(&gains) / discounted(&ideal),
        gains.iter().take(3).filter(|gain| **gain > 0.0).count() as f64 / grades.len() as f64,
        gains.iter().position(|gain| *gain > 0.0).map_or(0.0, |index| 1.0 / (index + 1) as f64),
    ]
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { documents, passages, queries, split, modes } = self;
        writeln!(f, "{documents} documents, {passages} passages, {queries} queries ({split})\n")?;
        writeln!(f, "Mode     nDCG@10  Recall@3    MRR  ms a query")?;
        modes.iter().try_for_each(|(mode, it)| {
            writeln!(
                f,
                "{mode:<8} {:>7.3} {:>9.3} {:>6.3} {:>11.1}",
                it.ndcg_at_10, it.recall_at_3, it.mrr, it.ms_per_query
            )
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn measures_match_a_worked_example() {
        let grades = HashMap::from([("a".to_owned(), 2.0), ("b".to_owned(), 1.0)]);
        assert_eq!(measure(&["x", "b", "y", "a"], &grades).map(rounded), [0.5672, 0.5, 0.5]);
        assert_eq!(measure(&["a", "b"], &grades), [1.0; 3]);
    }
}
