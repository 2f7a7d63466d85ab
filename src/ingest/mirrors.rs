//! Sites and repositories as sources. Only the terminal adds one, and a sync by itself fetches nothing.

use std::path::PathBuf;

use jiff::SignedDuration;

use super::{Ingester, Observer, Progress, Stage, sources};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::mirror::{Mirror, Place};
use crate::store;

impl Ingester {
    /// Fetches a place and follows it from now on. Gives the folder to sync.
    pub fn add_mirror(
        &self,
        context: &Context,
        place: Place,
        every: Option<SignedDuration>,
        observe: Observer,
    ) -> Result<PathBuf> {
        self.collections.check_writable(context)?;
        let mut mirror = Mirror::of(&self.settings, context, place, every)?;
        self.fetch(context, &mut mirror, observe)?;
        match mirror.record.failure.as_ref().filter(|_| !mirror.record.has_arrived) {
            None => Ok(mirror.files()),
            Some(why) => {
                mirror.delete()?;
                self.store.write(|db| store::sources::forget(db, &context.collection, &mirror.files()))?;
                Err(Error::unavailable(format!("cannot read {}: {why}", mirror.record.place.url())))
            }
        }
    }

    /// Fetches the known places that are `wanted`, and says whether there were any.
    pub fn fetch_mirrors(
        &self,
        context: &Context,
        wanted: impl Fn(&Mirror) -> bool,
        observe: Observer,
    ) -> Result<bool> {
        let mut mirrors = Mirror::all(&self.settings, context);
        mirrors.retain(wanted);
        mirrors.iter_mut().try_for_each(|mirror| self.fetch(context, mirror, observe)).map(|()| !mirrors.is_empty())
    }

    fn fetch(&self, context: &Context, mirror: &mut Mirror, observe: Observer) -> Result<()> {
        // Before the fetch, so that one which is cut short is still listed, and can be removed.
        let source =
            store::sources::Source { label: mirror.record.place.label(), ..sources::named(&mirror.files(), &[])? };
        self.store.write(|db| store::sources::put(db, &context.collection, &source))?;
        observe(Stage::Fetching.begins());
        let tell = |done, total| observe(Progress { stage: Stage::Fetching, done, total });
        mirror.fetch(&self.settings, context, self.clock.timestamp(), &tell)
    }
}
