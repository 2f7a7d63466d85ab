//! Who may read an upload, and its tags.

use std::path::Path;

use crate::context::Context;
use crate::error::{Error, Result};
use crate::store::Db;
use crate::store::audit::{self, Event};
use crate::store::restrictions::{self, Restriction, Restrictions, checked_groups};
use crate::store::uploads::{self, UploadRecord};

const MAX_TAGS: usize = 32;
const MAX_TAG_CHARS: usize = 100;

/// The readers and tags that an uploader asks for. A file that replaces another keeps whichever of them is not given.
pub struct Sharing {
    pub groups: Vec<String>,
    is_private: bool,
    tags: Option<Vec<String>>,
    /// The restrictions of the document that this upload is a new version of. They apply as well.
    pub inherited: Vec<Restriction>,
}

impl Sharing {
    /// The lists have commas between their items.
    pub fn parse(groups: Option<&str>, is_private: bool, tags: Option<&str>) -> Result<Self> {
        let items = |list: &str| list.split(',').map(|item| item.trim().to_owned()).collect::<Vec<_>>();
        // An empty list is refused, because its sender did not mean "everyone".
        let groups = checked_groups(&groups.map(items).unwrap_or_default())?;
        if is_private && !groups.is_empty() {
            return Err(Error::invalid("give private or groups, not both"));
        }
        let tags = tags
            .map(|list| items(list).into_iter().filter(|tag| !tag.trim_matches('#').is_empty()).collect::<Vec<_>>());
        let is_plain = |tag: &String| tag.chars().count() <= MAX_TAG_CHARS && !tag.contains(char::is_control);
        if tags.iter().any(|tags| tags.len() > MAX_TAGS || !tags.iter().all(is_plain)) {
            return Err(Error::invalid(format!(
                "give up to {MAX_TAGS} tags, each one line of up to {MAX_TAG_CHARS} characters"
            )));
        }
        Ok(Self { groups, is_private, tags, inherited: Vec::new() })
    }

    fn restricts(&self) -> bool {
        self.is_private || !self.groups.is_empty()
    }

    pub fn asks_anything(&self) -> bool {
        self.restricts() || self.tags.is_some() || !self.inherited.is_empty()
    }

    /// Call this in the transaction that queues the upload, so that its file is never unrestricted. `logged_as` names
    /// the file in the audit log.
    pub fn record(&self, db: &Db, owner: &str, upload: &UploadRecord, file: &Path, logged_as: String) -> Result<()> {
        let (collection, groups) = (upload.collection.clone(), self.groups.clone());
        let user = self.is_private.then(|| owner.to_owned());
        let own = self.restricts().then(|| Restriction { groups: groups.clone(), user, ..Restriction::default() });
        for readers in self.inherited.iter().cloned().chain(own) {
            let (path, origin, id) = (shown_path(&upload.name), Some(file.to_owned()), Some(upload.id.clone()));
            restrictions::add(db, &collection, &Restriction { path, origin, upload: id, moved_from: None, ..readers })?;
        }
        self.tags.iter().try_for_each(|tags| uploads::queue_tags(db, upload, tags))?;
        audit::record(db, owner, &Event::Uploaded { collection, document: logged_as, groups, private: self.is_private })
    }
}

pub fn shown_path(name: &str) -> String {
    format!("uploads/{name}")
}

/// Returns `name`, or a numbered variant if an upload that the caller may not see already has that name. Such an upload
/// must be neither replaced nor compared with.
pub fn name_for(
    db: &Db,
    context: &Context,
    folder: &Path,
    name: &str,
    is_waiting: impl Fn(&str) -> bool,
) -> Result<String> {
    let restrictions = Restrictions::of(db, &context.collection)?;
    let is_hidden = |name: &String| {
        let (path, file) = (shown_path(name), folder.join(name));
        let barring: Vec<_> =
            restrictions.covering(&path, &file).into_iter().filter(|it| !it.admits(context)).collect();
        !barring.is_empty() && (is_waiting(name) || file.exists() || barring.iter().any(|it| it.path == path))
    };
    let (stem, ending) = name.split_at(name.rfind('.').unwrap_or(name.len()));
    let numbered = (2..).map(|number: usize| format!("{stem} ({number}){ending}"));
    Ok([name.to_owned()].into_iter().chain(numbered).find(|name| !is_hidden(name)).unwrap_or_default())
}
