//! What a lookup needs of a document. Gathering that goes through all of its passages, so the last few are kept.

use std::collections::VecDeque;
use std::ops::RangeInclusive;
use std::sync::Arc;

use jiff::civil::Date;
use parking_lot::Mutex;

use super::tables::{self, Cell};
use crate::collection::View;
use crate::context::Context;
use crate::document::filter::Criterion;
use crate::error::Result;
use crate::search::periods::FiscalCalendar;
use crate::store::documents::DocumentRow;

/// A report of 200 pages takes a few megabytes.
const KEPT: usize = 12;

/// A document's figures, and how it counts its years.
pub struct Report {
    pub document: DocumentRow,
    pub cells: Vec<Cell>,
    pub calendar: FiscalCalendar,
    /// In lower case.
    pub text: String,
    /// The filter by date that was applied to the messages of a mailbox.
    days: Option<RangeInclusive<Date>>,
}

/// The last used comes first. One is given only for a document that the caller's view has just given out.
static RECENT: Mutex<VecDeque<Arc<Report>>> = Mutex::new(VecDeque::new());

impl Report {
    pub fn of(context: &Context, view: &View, document: &DocumentRow) -> Result<Arc<Self>> {
        let days = Criterion::days(&context.criteria);
        let is_same = |it: &Arc<Report>| {
            let own = &it.document;
            (own.key, &own.file, &own.recipe, &it.days) == (document.key, &document.file, &document.recipe, &days)
        };
        let kept = RECENT.lock().iter().find(|it| is_same(it)).cloned();
        let report = kept.map_or_else(|| Self::gathered(view, document, days.clone()).map(Arc::new), Ok)?;
        let mut all = RECENT.lock();
        all.retain(|it| !is_same(it));
        all.push_front(report.clone());
        all.truncate(KEPT);
        Ok(report)
    }

    fn gathered(view: &View, document: &DocumentRow, days: Option<RangeInclusive<Date>>) -> Result<Self> {
        let mut chunks: Vec<_> = (0..).zip(view.chunks(document.key)?).collect();
        if let Some(days) = days.as_ref().filter(|_| chunks.iter().any(|(_, it)| it.date.is_some())) {
            chunks.retain(|(_, it)| it.date.is_some_and(|date| days.contains(&date)));
        }
        let cells = tables::dated_cells(&chunks);
        let text: String = chunks.iter().map(|(_, chunk)| chunk.text.to_ascii_lowercase() + "\n").collect();
        let periods: Vec<_> = cells.iter().map(|cell| cell.period).collect();
        let calendar = FiscalCalendar::of(&periods, chunks.iter().map(|(_, chunk)| chunk.text.as_str()));
        Ok(Self { document: document.clone(), cells, calendar, text, days })
    }
}
