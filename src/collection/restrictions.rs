//! A collection's restrictions, as an administrator is shown them.

use serde::Serialize;
use utoipa::ToSchema;

use super::{Collections, Document, check_access};
use crate::context::Context;
use crate::error::Result;
use crate::store::documents;
use crate::store::restrictions::{Restriction, Restrictions};

#[derive(Serialize, ToSchema)]
#[schema(as = Restriction)]
pub struct RestrictionInfo {
    pub path: String,
    pub groups: Vec<String>,
    /// For a private upload, the user who uploaded it.
    pub user: Option<String>,
    /// If the restriction came with a file or a folder that moved, the path that it moved from.
    pub moved_from: Option<String>,
    /// How many documents the restriction covers now.
    pub documents: usize,
    #[serde(skip)]
    pub restriction: Restriction,
}

impl Collections {
    /// All the restrictions, or only those that cover the document `of`, sorted by path.
    pub fn restrictions(&self, context: &Context, of: Option<&Document>) -> Result<Vec<RestrictionInfo>> {
        check_access(context)?;
        self.follow(context)?;
        let name = &context.collection;
        let (restrictions, held) =
            self.store.read(|db| Ok((Restrictions::of(db, name)?, documents::live(db, name)?)))?;
        let mut counts = vec![0; restrictions.all.len()];
        held.iter()
            .flat_map(|row| restrictions.positions(&row.file.path, &row.file.origin))
            .for_each(|at| counts[at] += 1);
        let users = self.store.users()?;
        let name = |id: String| users.iter().find(|user| user.id == id).map_or(id, |user| user.name.clone());
        let info = |at: usize| {
            let restriction = restrictions.all[at].clone();
            let Restriction { path, groups, user, moved_from, .. } = restriction.clone();
            RestrictionInfo { path, groups, user: user.map(name), moved_from, documents: counts[at], restriction }
        };
        let positions =
            of.map_or_else(|| (0..counts.len()).collect(), |it| restrictions.positions(&it.info.path, &it.origin));
        let mut all: Vec<_> = positions.into_iter().map(info).collect();
        all.sort_by(|a, b| a.path.cmp(&b.path));
        Ok(all)
    }
}
