//! How a run begins. A plain question is searched for before the model is asked, and one about a table becomes SQL.

use serde::Deserialize;

use super::{Guard, LlmPlanner, prompt};
use crate::agent::{Action, Prefetch, Report, Run, SpeechAct};
use crate::error::Result;
use crate::search::Grade;
use crate::toolkit::{Effect, Source};
use crate::tools::{Call, QuerySql};

/// With this much of a question in a sheet's own words, the sheet is worth a query.
const ABOUT_THE_TABLE: f32 = 1.0;

/// The table that a question seems to be about.
pub struct Table {
    pub name: String,
    pub columns: String,
}

#[derive(Deserialize)]
struct Written {
    sql: String,
}

impl LlmPlanner {
    pub(super) fn open(&self, run: &Run, report: &mut Report) -> Result<Option<Action>> {
        if run.prefetch != Prefetch::Pending || !run.calls().all(|it| it.is_failed_query()) {
            return Ok(None);
        }
        self.model.learn_window(run.context);
        if let Some(table) = run.table.get_or_init(|| self.table_in_question(run)) {
            let completion = self.model.complete(run.context, &prompt::sql(run, table), &mut |_| {})?;
            report.usage(completion.usage);
            match completion.object().map(|Written { sql }| sql) {
                Some(sql) if sql.trim().is_empty() => {}
                Some(sql) => return Ok(Some(Action::Call(vec![query(&table.name, Some(sql))]))),
                None => report.guard(Guard::MalformedCall.name(), "the model's SQL was not in the form asked for"),
            }
        }
        let is_read = |call: &Call| run.snapshot.spec(call.name()).is_some_and(|spec| spec.effect == Effect::Read);
        let search =
            run.wanted.iter().find_map(|it| if let Call::Search(search) = &it.call { Some(search) } else { None });
        let Some(search) =
            search.filter(|_| run.wanted.iter().all(|it| it.complete && !it.conditional && is_read(&it.call)))
        else {
            return Ok(None);
        };
        // With nothing on the subject, a message may be an errand in unusual words, or for another program.
        let evidence = run.snapshot.searches.evidence(&self.searcher, run.context, search.search())?;
        let has_other_sources = self.tools.specs().iter().any(|spec| spec.source == Source::Program);
        let is_plain = evidence.grade > Grade::None || (run.speech_act == SpeechAct::NoRequest && !has_other_sources);
        Ok(is_plain.then(|| Action::Retrieve(run.wanted.iter().map(|it| it.call.clone()).collect())))
    }

    fn table_in_question(&self, run: &Run) -> Option<Table> {
        let [wanted] = &run.wanted[..] else { return None };
        let name = wanted.table.clone().or_else(|| {
            let Call::Search(search) = &wanted.call else { return None };
            let context = run.context.narrowed(&search.filter).ok()?;
            let found = self.library.table_question(&context, None, &search.query, run.snapshot.now.date()).ok()??;
            let is_data = !found.table.table().is_in_prose && !found.table.table().holds_sentences();
            (is_data && (found.is_pointed || found.reading.fit >= ABOUT_THE_TABLE)).then(|| found.table.name())
        })?;
        let description = self.tools.call(&query(&name, None), run.context, &run.snapshot).ok()?;
        Some(Table { columns: prompt::columns(&description), name })
    }
}

fn query(table: &str, sql: Option<String>) -> Call {
    Call::Sql(QuerySql { sql, tables: [("t".to_owned(), table.to_owned())].into(), ..QuerySql::default() })
}
