//! Keeps a file restricted when it is renamed or moved.
//!
//! A sync sees only that one file has gone and another has come, in either order and perhaps days apart. So a file that
//! arrives is compared with the restricted ones that have left: by its bytes, and by its words in case it was edited too.

use std::collections::{BTreeSet, HashSet};
use std::path::Path;

use rusqlite::params;

use super::{Restriction, Restrictions};
use crate::context::LOCAL_OWNER;
use crate::error::Result;
use crate::store::audit::{self, Event};
use crate::store::builds::Build;
use crate::store::documents::{self, DocumentRow, FileRecord, NewDocument};
use crate::store::{Db, Json, rows};
use crate::system::digest::Hash;
use crate::text::terms;

const SKETCH_PAIRS: usize = 64;
/// A file that has this share of another's pairs of words is taken to be an edit of it.
const SAME_FILE: f32 = 0.5;
/// After this long, a file that has left is known only by its bytes.
const SKETCH_SECONDS: i64 = 7 * 24 * 60 * 60;

struct Departure {
    hash: Hash,
    /// The path of each restriction that covered the file, and how many levels below it the file was.
    restrictions: Vec<(String, usize)>,
    sketch: Vec<u32>,
}

/// Call this in the transaction that makes these changes, before it makes them.
pub fn follow(db: &Db, build: &Build, arriving: &[&NewDocument], leaving: &[i64]) -> Result<()> {
    let collection = &build.collection;
    if super::stamp(db, collection)?.is_none() {
        return Ok(());
    }
    let mut restrictions = Restrictions::of(db, collection)?;
    // Uploads are left out. The uploader chooses the readers, and must not learn that someone else had the same file.
    let is_upload = |file: &FileRecord| file.origin.starts_with(db.folder.join("uploads"));
    let arriving: Vec<_> = arriving.iter().filter(|document| !is_upload(&document.file)).collect();
    let departure = |row: &DocumentRow| -> Result<Option<Departure>> {
        let covering = restrictions.covering(&row.file.path, &row.file.origin);
        if covering.is_empty() || is_upload(&row.file) {
            return Ok(None);
        }
        let sketch = pairs_of(db, row)?.into_iter().take(SKETCH_PAIRS).collect();
        let depth =
            |it: &Restriction| row.file.origin.ancestors().position(|place| Some(place) == it.origin.as_deref());
        let restrictions = covering.into_iter().map(|it| (it.path.clone(), depth(it).unwrap_or(0))).collect();
        Ok(Some(Departure { hash: row.file.hash, restrictions, sketch }))
    };

    for id in leaving {
        if let Some(left) = documents::by_id(db, build.id, *id)?.as_ref().map(departure).transpose()?.flatten() {
            record(db, collection, &left)?;
        }
    }
    let mut changed = Vec::new();
    for document in arriving {
        let before = documents::by_id(db, build.id, document.file.id)?;
        if before.as_ref().is_some_and(|before| before.file.hash == document.file.hash) {
            continue;
        }
        // Another file may have taken the place of one that moved.
        if let Some(left) = before.as_ref().map(departure).transpose()?.flatten()
            && share(&left.sketch, &pairs(&document.content.text)) < SAME_FILE
        {
            record(db, collection, &left)?;
        }
        changed.push((document, before));
    }
    if changed.is_empty() {
        return Ok(());
    }

    let (mut departures, held) = (recorded(db, collection)?, documents::all(db, build.id)?);
    let known: HashSet<_> = departures.iter().map(|left| left.hash).collect();
    for row in held.iter().filter(|row| !known.contains(&row.file.hash)) {
        if !restrictions.positions(&row.file.path, &row.file.origin).is_empty() && !row.file.origin.exists() {
            departures.extend(departure(row)?);
        }
    }
    for (NewDocument { file, content, .. }, before) in changed.into_iter().map(|(document, before)| (*document, before))
    {
        let mut earlier: Vec<_> = departures.iter().filter(|left| left.hash == file.hash).collect();
        if earlier.is_empty() && departures.iter().any(|left| !left.sketch.is_empty()) {
            let (now, then) =
                (pairs(&content.text), before.map(|row| pairs_of(db, &row)).transpose()?.unwrap_or_default());
            // An unrestricted file that was just as similar before its edit is not the moved file.
            let is_same =
                |left: &&Departure| share(&left.sketch, &now) >= SAME_FILE && share(&left.sketch, &then) < SAME_FILE;
            earlier.extend(departures.iter().filter(is_same));
        }
        let with_depth = |it: &Restriction| {
            let (_, depth) = earlier.iter().flat_map(|left| &left.restrictions).find(|(path, _)| *path == it.path)?;
            Some((it.clone(), *depth))
        };
        for (former, depth) in restrictions.all.iter().filter_map(with_depth).collect::<Vec<_>>() {
            if !restrictions.is_limited_to(&file.path, &file.origin, &former) {
                let carried = carried(former, depth, file, &held, &restrictions);
                let (path, from) = (carried.path.clone(), carried.moved_from.clone().unwrap_or_default());
                tracing::warn!("{path} came from {from}, and stays restricted; `kb access clear {path:?}` opens it");
                audit::record(db, LOCAL_OWNER, &Event::Moved { collection: collection.clone(), path, from })?;
                super::add(db, collection, &carried)?;
                restrictions.push(carried);
            }
        }
        db.prepare_cached("DELETE FROM departures WHERE collection = ? AND hash = ?")?
            .execute(params![collection, file.hash])?;
    }
    Ok(())
}

/// The restriction for a moved file. It goes on the file's folder if that is the restricted folder under a new name,
/// which means that the old folder is gone and the new one held nothing unrestricted. Otherwise it goes on the file.
fn carried(
    former: Restriction,
    depth: usize,
    file: &FileRecord,
    held: &[DocumentRow],
    restrictions: &Restrictions,
) -> Restriction {
    let is_gone = former.origin.as_ref().is_some_and(|origin| !origin.exists());
    let is_closed = |folder: &Path| {
        let mut inside =
            held.iter().map(|row| &row.file).filter(|it| it.origin.starts_with(folder) && it.origin.exists());
        inside.all(|it| restrictions.is_limited_to(&it.path, &it.origin, &former))
    };
    let folder = Path::new(&file.path).ancestors().zip(file.origin.ancestors()).nth(depth);
    let folder = folder.filter(|(path, origin)| is_gone && path.file_name().is_some() && is_closed(origin));
    let (path, origin) = folder.unwrap_or((Path::new(&file.path), &file.origin));
    Restriction {
        moved_from: Some(former.path.clone()),
        path: path.to_string_lossy().into_owned(),
        origin: Some(origin.to_owned()),
        ..former
    }
}

/// Hashes of each word with the next.
fn pairs(text: &str) -> BTreeSet<u32> {
    terms::of(text).windows(2).map(|pair| terms::id(&pair.join(" "))).collect()
}

fn pairs_of(db: &Db, row: &DocumentRow) -> Result<BTreeSet<u32>> {
    Ok(pairs(&documents::without_blocks(db, row.key)?.text))
}

fn share(sketch: &[u32], pairs: &BTreeSet<u32>) -> f32 {
    sketch.iter().filter(|pair| pairs.contains(pair)).count() as f32 / sketch.len().max(1) as f32
}

fn record(db: &Db, collection: &str, Departure { hash, restrictions, sketch }: &Departure) -> Result<()> {
    db.prepare_cached("REPLACE INTO departures (collection, hash, restrictions, sketch) VALUES (?, ?, ?, ?)")?
        .execute(params![collection, hash, Json(restrictions), Json(sketch)])?;
    Ok(())
}

fn recorded(db: &Db, collection: &str) -> Result<Vec<Departure>> {
    db.execute(
        "UPDATE departures SET sketch = '[]' WHERE sketch != '[]' AND left_at < unixepoch() - ?",
        [SKETCH_SECONDS],
    )?;
    rows(db, "SELECT hash, restrictions, sketch FROM departures WHERE collection = ?", [collection], |row| {
        Ok(Departure {
            hash: row.get(0)?,
            restrictions: row.get::<_, Json<_>>(1)?.0,
            sketch: row.get::<_, Json<_>>(2)?.0,
        })
    })
}
