//! Restrictions of files and folders to groups or users. A user can read a document only if all its restrictions admit
//! them.

pub mod moves;

use std::collections::HashMap;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

use rusqlite::params;
use serde::{Deserialize, Serialize};

use super::{Db, Json, rows};
use crate::context::{Clearance, Context};
use crate::error::{Error, Result};

const MAX_GROUP_CHARS: usize = 256;

/// A restriction covers everything at or below its `path` or its `origin`. So it still applies when a source gets
/// another label, or when the same folder is read from somewhere else.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Restriction {
    /// The path as documents' paths show it.
    pub path: String,
    /// The real path.
    pub origin: Option<PathBuf>,
    pub groups: Vec<String>,
    /// The owner of a private upload.
    pub user: Option<String>,
    /// The id of the upload that it came with.
    pub upload: Option<String>,
    /// The path of the restriction that its file was under before it moved.
    pub moved_from: Option<String>,
}

impl Restriction {
    pub fn admits(&self, context: &Context) -> bool {
        match &context.clearance {
            Clearance::Everything => true,
            Clearance::Groups(own) => {
                self.user.as_ref() == Some(&context.owner) || self.groups.iter().any(|group| own.contains(group))
            }
        }
    }

    /// Whether everyone whom it admits is admitted by `other` too.
    fn is_within(&self, other: &Self) -> bool {
        self.groups.iter().all(|group| other.groups.contains(group)) && (self.user.is_none() || self.user == other.user)
    }
}

/// The restrictions of one collection, oldest first.
pub struct Restrictions {
    pub all: Vec<Restriction>,
    by_place: HashMap<OsString, Vec<usize>>,
}

impl Restrictions {
    pub fn of(db: &Db, collection: &str) -> Result<Self> {
        let sql = "SELECT path, origin NOTNULL, origin, groups, user, upload, moved_from FROM restrictions
                   WHERE collection = ? ORDER BY id";
        let all = rows(db, sql, [collection], |row| {
            Ok(Restriction {
                path: row.get(0)?,
                origin: row.get::<_, bool>(1)?.then(|| db.path_in(row, 2)).transpose()?,
                groups: row.get::<_, Json<_>>(3)?.0,
                user: row.get(4)?,
                upload: row.get(5)?,
                moved_from: row.get(6)?,
            })
        })?;
        let mut restrictions = Self { all: Vec::new(), by_place: HashMap::new() };
        all.into_iter().for_each(|restriction| restrictions.push(restriction));
        Ok(restrictions)
    }

    fn push(&mut self, restriction: Restriction) {
        for place in [Path::new(&restriction.path)].into_iter().chain(restriction.origin.as_deref()) {
            self.by_place.entry(place.into()).or_default().push(self.all.len());
        }
        self.all.push(restriction);
    }

    /// The indexes in `all` of the restrictions that cover a file, in ascending order.
    pub fn positions(&self, path: &str, origin: &Path) -> Vec<usize> {
        let places = Path::new(path).ancestors().chain(origin.ancestors());
        let mut found: Vec<_> = places.filter_map(|it| self.by_place.get(it.as_os_str())).flatten().copied().collect();
        found.sort_unstable();
        found.dedup();
        found
    }

    pub fn covering(&self, path: &str, origin: &Path) -> Vec<&Restriction> {
        self.positions(path, origin).into_iter().map(|at| &self.all[at]).collect()
    }

    pub fn admit(&self, context: &Context, path: &str, origin: &Path) -> bool {
        self.covering(path, origin).iter().all(|restriction| restriction.admits(context))
    }

    /// Whether a file's readers are already limited to the people that `restriction` admits, or to some of them.
    pub fn is_limited_to(&self, path: &str, origin: &Path, restriction: &Restriction) -> bool {
        self.covering(path, origin).iter().any(|own| own.is_within(restriction))
    }
}

/// A value that changes whenever the collection's restrictions do, or `None` if it has none.
pub fn stamp(db: &Db, collection: &str) -> Result<Option<(i64, i64)>> {
    let sql = "SELECT count(*), max(id) FROM restrictions WHERE collection = ? GROUP BY collection";
    Ok(rows(db, sql, [collection], |row| Ok((row.get(0)?, row.get(1)?)))?.pop())
}

/// The collections that have restrictions.
pub fn collections(db: &Db) -> Result<Vec<String>> {
    rows(db, "SELECT DISTINCT collection FROM restrictions", [], |row| row.get(0))
}

pub fn add(db: &Db, collection: &str, restriction: &Restriction) -> Result<()> {
    let Restriction { path, origin, groups, user, upload, moved_from } = restriction;
    let origin = origin.as_deref().map(|origin| db.stored(origin));
    db.prepare_cached("INSERT INTO restrictions VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)")?.execute(params![
        collection,
        path,
        origin,
        Json(groups),
        user,
        upload,
        moved_from
    ])?;
    Ok(())
}

/// Removes the restrictions on exactly this path, and returns how many there were.
pub fn clear(db: &Db, collection: &str, path: &str, origin: Option<&Path>) -> Result<usize> {
    let sql = "DELETE FROM restrictions WHERE collection = ? AND (path = ? OR origin = ?)";
    Ok(db.execute(sql, params![collection, path, origin.map(|origin| db.stored(origin))])?)
}

/// Replaces all the restrictions of a collection that is copied from another machine.
pub fn replace_all(db: &Db, collection: &str, all: &[Restriction]) -> Result<()> {
    if Restrictions::of(db, collection)?.all == all {
        return Ok(());
    }
    db.execute("DELETE FROM restrictions WHERE collection = ?", [collection])?;
    all.iter().try_for_each(|restriction| add(db, collection, restriction))
}

/// Validates group names, and returns them sorted and without duplicates.
pub fn checked_groups(typed: &[String]) -> Result<Vec<String>> {
    let mut groups: Vec<_> = typed.iter().map(|group| group.trim().to_owned()).collect();
    let is_plain = |it: &String| (1..=MAX_GROUP_CHARS).contains(&it.chars().count()) && !it.contains(char::is_control);
    if !groups.iter().all(is_plain) {
        return Err(Error::invalid(format!("a group's name is one line of 1 to {MAX_GROUP_CHARS} characters")));
    }
    groups.sort();
    groups.dedup();
    Ok(groups)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_restriction_covers_what_is_at_or_below_it_and_nothing_else(place in "[ab]{1,2}(/[ab]{1,2}){0,2}", file in "[ab]{1,2}(/[ab]{1,2}){0,3}") {
            let mut restrictions = Restrictions { all: Vec::new(), by_place: HashMap::new() };
            restrictions.push(Restriction { path: place.clone(), ..Restriction::default() });
            let is_below = file == place || file.starts_with(&format!("{place}/"));
            prop_assert_eq!(restrictions.positions(&file, Path::new("/elsewhere")).len(), usize::from(is_below));
        }
    }
}
