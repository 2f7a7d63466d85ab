//! Works out which of a collection's documents a caller may not see. A [`View`](super::View) leaves them out of
//! everything, including the term statistics that ranking and spelling correction use.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::Path;
use std::sync::{Arc, OnceLock};

use parking_lot::Mutex;

use super::Collections;
use crate::context::{Clearance, Context};
use crate::error::Result;
use crate::index::{Hit, HybridQuery};
use crate::store::builds::{self, Build};
use crate::store::history::ReplySource;
use crate::store::restrictions::{self, Restrictions};
use crate::store::vocabulary::{Frequency, StatsDelta};
use crate::store::{Db, documents};

/// The index goes through a list of up to this many documents in a small part of a search's time.
const SHORT_LIST: usize = 256;
/// Below this share of visible documents, filtering after the search would need too many hits.
const MIN_POST_FILTER_SHARE: f32 = 0.22;
/// A post-filtered search asks for this many times the hits that it would need if the visible ones were spread evenly.
const OVERFETCH: f32 = 1.4;

/// The documents that the same restrictions cover. A caller sees all of them or none, so all callers share the work on them.
#[derive(Default)]
struct Class {
    /// Indexes into the collection's restrictions.
    restrictions: Vec<usize>,
    keys: Vec<i64>,
    ids: Vec<i64>,
    /// A hash of its documents' versions.
    contents: DefaultHasher,
    /// Their share of the collection's statistics, counted when they are first hidden from someone.
    stats: Arc<OnceLock<StatsDelta>>,
}

/// A build's documents in classes, as they were at one moment.
struct Partition {
    stamp: Stamp,
    restrictions: Restrictions,
    classes: Vec<Class>,
    by_id: HashMap<i64, usize>,
    by_key: HashMap<i64, usize>,
    by_path: HashMap<String, usize>,
}

#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    build: i64,
    /// Every change to a document queues work.
    last_work: i64,
    restrictions: (i64, i64),
}

/// The latest partition of each collection.
#[derive(Default)]
pub struct Partitions(Mutex<HashMap<String, Arc<Partition>>>);

impl Partitions {
    fn at(&self, db: &Db, collection: &str, stamp: Stamp) -> Result<Arc<Partition>> {
        let former = self.0.lock().get(collection).cloned();
        if let Some(same) = former.clone().filter(|former| former.stamp == stamp) {
            return Ok(same);
        }
        let restrictions = Restrictions::of(db, collection)?;
        let (mut classes, mut numbers) = (Vec::<Class>::new(), HashMap::new());
        let (mut by_id, mut by_key, mut by_path) = (HashMap::new(), HashMap::new(), HashMap::new());
        for row in documents::all(db, stamp.build)? {
            let number = *numbers.entry(restrictions.positions(&row.file.path, &row.file.origin)).or_insert_with_key(
                |covering| {
                    classes.push(Class { restrictions: covering.clone(), ..Class::default() });
                    classes.len() - 1
                },
            );
            let class = &mut classes[number];
            class.keys.push(row.key);
            class.ids.push(row.id);
            (row.id, row.file.hash, row.recipe).hash(&mut class.contents);
            by_id.insert(row.id, number);
            by_key.insert(row.key, number);
            by_path.insert(row.file.path, number);
        }
        let counted: HashMap<_, _> =
            former.iter().flat_map(|it| &it.classes).map(|it| (it.contents.finish(), &it.stats)).collect();
        for class in &mut classes {
            class.stats = counted.get(&class.contents.finish()).map_or_else(Arc::default, |stats| Arc::clone(stats));
        }
        let partition = Arc::new(Partition { stamp, restrictions, classes, by_id, by_key, by_path });
        self.0.lock().insert(collection.to_owned(), partition.clone());
        Ok(partition)
    }
}

/// What one caller may not see of one build.
#[derive(Clone)]
pub struct Hidden {
    partition: Arc<Partition>,
    /// Whether each class is hidden.
    is_hidden: Vec<bool>,
}

/// Equal for two callers from whom the same is hidden.
#[derive(PartialEq)]
pub struct HiddenKey(Stamp, Vec<bool>);

impl Hidden {
    /// Returns `None` if every restriction admits the caller.
    pub(super) fn from(partitions: &Partitions, db: &Db, build: &Build, context: &Context) -> Result<Option<Self>> {
        let Clearance::Groups(_) = context.clearance else { return Ok(None) };
        let Some(restrictions) = restrictions::stamp(db, &build.collection)? else { return Ok(None) };
        let stamp = Stamp { build: build.id, last_work: builds::last_work(db)?, restrictions };
        let partition = partitions.at(db, &build.collection, stamp)?;
        let admits: Vec<_> = partition.restrictions.all.iter().map(|restriction| restriction.admits(context)).collect();
        let is_hidden =
            partition.classes.iter().map(|class| class.restrictions.iter().any(|at| !admits[*at])).collect();
        let hidden = Self { partition, is_hidden };
        for class in hidden.classes(true).filter(|class| class.stats.get().is_none()) {
            // Another request may have counted the same meanwhile.
            let _ = class.stats.set(StatsDelta::of_documents(db, &class.keys)?);
        }
        Ok(admits.contains(&false).then_some(hidden))
    }

    fn classes(&self, is_hidden: bool) -> impl Iterator<Item = &Class> {
        self.partition
            .classes
            .iter()
            .zip(&self.is_hidden)
            .filter(move |(_, it)| **it == is_hidden)
            .map(|(class, _)| class)
    }

    fn stats(&self) -> impl Iterator<Item = &StatsDelta> {
        self.classes(true).filter_map(|class| class.stats.get())
    }

    pub(super) fn key(&self) -> HiddenKey {
        HiddenKey(self.partition.stamp, self.is_hidden.clone())
    }

    pub(super) fn has_key(&self, key: i64) -> bool {
        self.partition.by_key.get(&key).is_none_or(|class| self.is_hidden[*class])
    }

    /// The build, with the hidden documents subtracted from its counts.
    pub(super) fn taken_from(&self, build: &Build) -> Build {
        self.stats().fold(build.clone(), |build, stats| stats.taken_from(build))
    }

    pub(super) fn frequency(&self, term: u32, whole: Frequency) -> Frequency {
        let own = self.stats().take_while(|_| whole.passages > 0).map(|stats| stats.frequency(term));
        own.fold(whole, |left, own| Frequency {
            passages: left.passages - own.passages,
            documents: left.documents - own.documents,
        })
    }

    fn count(&self, is_hidden: bool) -> usize {
        self.classes(is_hidden).map(|class| class.ids.len()).sum()
    }

    /// Searches the index for the best hits that the caller may see. A long list of documents would cost the index more
    /// than the search itself. So this first asks for extra hits with no list, and filters them. If enough are visible,
    /// the result is the same.
    pub(super) fn search(
        &self,
        mut query: HybridQuery,
        ask: impl Fn(HybridQuery) -> Result<Vec<Hit>>,
        is_visible: impl Fn(&Hit) -> Result<bool>,
    ) -> Result<Vec<Hit>> {
        let (seen, hidden) = (self.count(false), self.count(true));
        let share = seen as f32 / (seen + hidden).max(1) as f32;
        let has_no_list = query.documents.is_none() && query.excluded.len() <= SHORT_LIST;
        if has_no_list && seen.min(hidden) > SHORT_LIST && share >= MIN_POST_FILTER_SHARE {
            let limit = (query.limit as f32 * OVERFETCH / share) as usize;
            if let Some(hits) =
                post_filter(ask(HybridQuery { limit, ..query.clone() })?, limit, query.limit, is_visible)?
            {
                return Ok(hits);
            }
        }
        self.narrow(&mut query);
        ask(query)
    }

    /// Limits the query by a list of visible or of hidden documents, whichever is shorter, since the index looks up
    /// each id.
    pub(super) fn narrow(&self, query: &mut HybridQuery) {
        let ids = |is_hidden| self.classes(is_hidden).flat_map(|class| class.ids.iter().copied());
        match &mut query.documents {
            Some(chosen) => {
                chosen.retain(|id| self.partition.by_id.get(id).is_some_and(|class| !self.is_hidden[*class]))
            }
            None if self.count(false) < self.count(true) => query.documents = Some(ids(false).collect()),
            None => query.excluded.extend(ids(true)),
        }
    }

    /// Whether a reply's source is hidden. A document that has left its path counts as hidden, since it may have moved
    /// into a restricted folder.
    fn has_source(&self, source: &ReplySource) -> bool {
        self.partition.by_path.get(&source.path).map_or(source.was_held, |class| self.is_hidden[*class])
    }
}

/// Keeps the best `wanted` visible hits of the dense and the sparse search. Returns `None` if either has too few,
/// although it returned all that it was `asked` for.
fn post_filter(
    hits: Vec<Hit>,
    asked: usize,
    wanted: usize,
    is_visible: impl Fn(&Hit) -> Result<bool>,
) -> Result<Option<Vec<Hit>>> {
    let mut is_kept = vec![false; hits.len()];
    for side in [0, 1] {
        let mut ranked: Vec<_> = hits.iter().enumerate().filter_map(|(at, hit)| Some((hit.ranks[side]?, at))).collect();
        ranked.sort_unstable();
        let mut found = 0;
        for &(_, at) in &ranked {
            if found < wanted && (is_kept[at] || is_visible(&hits[at])?) {
                (is_kept[at], found) = (true, found + 1);
            }
        }
        if found < wanted && ranked.len() >= asked {
            return Ok(None);
        }
    }
    Ok(Some(hits.into_iter().zip(is_kept).filter_map(|(hit, is_kept)| is_kept.then_some(hit)).collect()))
}

impl Collections {
    /// Returns a function that tells whether a stored reply's source, in any collection, is now hidden from the caller.
    pub fn hidden_sources<'a>(&'a self, context: &'a Context) -> impl Fn(&ReplySource) -> Result<bool> + 'a {
        let known = RefCell::new(HashMap::new());
        move |source| {
            let mut known = known.borrow_mut();
            if !known.contains_key(&source.collection) {
                let allowed = Some([source.collection.clone()].into());
                let context = Context { allowed, ..context.in_collection(&source.collection) };
                known.insert(source.collection.clone(), self.view(&context, |view| Ok(view.hidden.clone()))?.flatten());
            }
            Ok(known[&source.collection].as_ref().is_some_and(|hidden| hidden.has_source(source)))
        }
    }

    /// Whether a restriction of any collection keeps the file at this real path from the caller.
    pub fn hides_file(&self, context: &Context, origin: &Path) -> Result<bool> {
        self.store.read(|db| {
            let all = restrictions::collections(db)?.into_iter().map(|name| Restrictions::of(db, &name));
            Ok(all.collect::<Result<Vec<_>>>()?.iter().any(|restrictions| !restrictions.admit(context, "", origin)))
        })
    }
}
