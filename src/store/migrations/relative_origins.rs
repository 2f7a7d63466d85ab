//! Makes the stored paths of files in the data folder relative to it.

use std::path::{Path, PathBuf};

use rusqlite::{Connection, params};

use crate::system::real_path::with_slashes;

/// Each table with its column of paths, and the rows that have one there.
const PATHS: [(&str, &str, &str); 5] = [
    ("documents", "origin", "true"),
    ("sources", "origin", "true"),
    ("unread_files", "origin", "true"),
    ("recognised", "origin", "true"),
    ("exclusions", "pattern", "NOT is_glob"),
];

pub fn run(db: &Connection, data_dir: &Path) -> rusqlite::Result<()> {
    for (table, column, condition) in PATHS {
        let mut select = db.prepare(&format!("SELECT rowid, {column} FROM {table} WHERE {condition}"))?;
        let paths = select.query_map([], |row| Ok((row.get(0)?, row.get(1)?)))?;
        for (row, path) in paths.collect::<Result<Vec<(i64, String)>, _>>()? {
            if let Some(relative) = inside(data_dir, Path::new(&path)) {
                let update = format!("UPDATE OR REPLACE {table} SET {column} = ? WHERE rowid = ?");
                db.prepare_cached(&update)?.execute(params![with_slashes(&relative), row])?;
            }
        }
    }
    Ok(())
}

/// The folder may have moved since the path was stored. An upload or a mirror is then told by the ending of its path,
/// and by being here: a folder that took over a Qdrant server's collection knows of another machine's too.
fn inside(data_dir: &Path, path: &Path) -> Option<PathBuf> {
    if let Ok(below) = path.strip_prefix(data_dir) {
        return Some(below.to_owned());
    }
    let parts: Vec<_> = path.iter().map(|part| part.to_str().unwrap_or_default()).collect();
    let is_here = |ending: &&[&str]| match ending {
        ["uploads", _, "uploads", _] | ["mirrors", _, _, "files", ..] => {
            // Behind a link, the file is outside the folder, and its stored path still holds.
            let here = data_dir.join(ending[..4].iter().collect::<PathBuf>());
            here.canonicalize().is_ok_and(|real| real == here)
        }
        _ => false,
    };
    (0..parts.len()).map(|start| &parts[start..]).find(is_here).map(|ending| ending.iter().collect())
}
