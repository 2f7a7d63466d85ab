//! Sites and repositories as sources. Only the terminal adds one, and a sync by itself fetches nothing.

use std::path::PathBuf;

use jiff::SignedDuration;

use super::exclusions::Exclusions;
use super::{Ingester, Observer, Progress, Request, Stage, sources};
use crate::context::Context;
use crate::error::{Error, Result};
use crate::mirror::{Mirror, Place};
use crate::store;
use crate::store::sources::Exclusion;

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

    /// Brings the mirrors in step with the exclusions, less those to `unexclude`. It comes before a fetch, so that
    /// what is wanted again is there for the sync. It also finishes a removal that was cut short.
    pub fn settle_mirrors(&self, context: &Context, unexclude: &[String]) -> Result<()> {
        let collection = &context.collection;
        let (known, stored) = self
            .store
            .read(|db| Ok((store::sources::all(db, collection)?, store::sources::exclusions(db, collection)?)))?;
        let request = Request { unexclude: unexclude.to_vec(), ..Request::default() };
        let exclusions = Exclusions::after(stored, &request, self.store.folder())?;
        let places = exclusions.all.iter().filter_map(|exclusion| match exclusion {
            Exclusion::Place(place) => Some(place.as_path()),
            Exclusion::Glob(_) => None,
        });
        let places: Vec<_> = places.collect();
        for mirror in Mirror::all(&self.settings, context) {
            if !unexclude.is_empty() {
                mirror.restore(context, |it| exclusions.covering(&sources::names(&known, it).0, it).is_some())?;
            }
            mirror.erase(context, &places)?;
        }
        Ok(())
    }

    fn fetch(&self, context: &Context, mirror: &mut Mirror, observe: Observer) -> Result<()> {
        // The source is recorded before the fetch, so that an interrupted fetch is still listed and can be removed.
        let source =
            store::sources::Source { label: mirror.record.place.label(), ..sources::named(&mirror.files(), &[])? };
        self.store.write(|db| store::sources::put(db, &context.collection, &source))?;
        observe(Stage::Fetching.begins());
        let show_progress = |done, total| observe(Progress { stage: Stage::Fetching, done, total });
        mirror.fetch(&self.settings, context, self.clock.timestamp(), &show_progress)
    }
}
