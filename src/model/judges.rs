//! Gets a judge. Its download takes minutes, which a server or a chat spends answering without it.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use parking_lot::Mutex;

use super::cache::Cache;
use super::catalog::Role;
use super::lending::Lent;
use super::{Download, DownloadObserver, Judge, ModelName, Models, RETRY_AFTER, Slot};
use crate::config::JudgeModel;
use crate::context::Context;
use crate::error::{Error, Result};

#[derive(Default)]
pub struct Judges {
    /// By [`JudgeModel`].
    pub(super) loaded: [Slot<Judge>; 2],
    is_fetched_in_background: AtomicBool,
    /// Held during a download, and for a while after one that failed.
    fetching: Mutex<()>,
}

impl Models {
    /// From now on, no caller waits for a judge's download.
    pub fn fetch_judges_in_background(&self) {
        self.0.judges.is_fetched_in_background.store(true, Ordering::Relaxed);
    }

    /// Fails as `Unavailable` while the model is not here.
    pub fn judge(&self, context: &Context, model: JudgeModel) -> Result<Arc<Judge>> {
        if let Some(loan) = self.loan(context, Lent::Judge(model))? {
            return Ok(Arc::new(Judge::borrowed(model, loan)));
        }
        let name = ModelName::judge(model);
        let judges = &self.0.judges;
        if judges.is_fetched_in_background.load(Ordering::Relaxed) && !judges.loaded[model as usize].is_loaded() {
            if !self.is_cached(&name) {
                // The download outlives the question that asked for it.
                let (models, context) = (self.clone(), Context::local(&context.collection));
                std::thread::spawn(move || models.fetch_judge(&context, model));
                return Err(Error::unavailable(format!("{name} is not here yet, and is fetched in the background")));
            }
            // The base judge may have stood in until now.
            if model == JudgeModel::Large {
                judges.loaded[JudgeModel::Base as usize].clear();
            }
        }
        judges.loaded[model as usize].get_or_load(context, || {
            Judge::new(model, &self.load(context, &name, Role::Judging)?, self.0.cores.clone())
        })
    }

    fn fetch_judge(&self, context: &Context, model: JudgeModel) {
        let Some(_alone) = self.0.judges.fetching.try_lock() else { return };
        let cache = Cache { observer: in_tenths(self.0.cache.observer.clone()), ..self.0.cache.clone() };
        if let Err(error) = cache.prepare(context, &ModelName::judge(model), Role::Judging) {
            tracing::warn!("{error}");
            std::thread::sleep(RETRY_AFTER);
        }
    }
}

/// Logs progress in lines, since a bar would be drawn over a chat's prompt.
fn in_tenths(observer: DownloadObserver) -> DownloadObserver {
    let logged = Mutex::new(0);
    DownloadObserver(Arc::new(move |event| match event {
        Download::Begins { .. } => (observer.0)(event),
        Download::Continues { received, total } => {
            let tenths = received * 10 / total;
            if std::mem::replace(&mut *logged.lock(), tenths) < tenths {
                tracing::info!("downloaded {} of {} MB of the judge", received / 1_000_000, total / 1_000_000);
            }
        }
    }))
}
