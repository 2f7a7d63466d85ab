//! Hidden slides in PowerPoint files from before 2007, which are a tree of records.

use std::collections::{HashMap, HashSet};

use crate::extract::Unread;
use crate::extract::hidden::Removed;
use crate::extract::office::binary::{self, Fields};

const STREAM: &str = "PowerPoint Document";

// The records, by the names in Microsoft's description of the format.
const NOTES_ATOM: u16 = 0x03F1;
const SLIDE_PERSIST_ATOM: u16 = 0x03F3;
const SLIDE_SHOW_SLIDE_INFO_ATOM: u16 = 0x03F9;
const SLIDE_LIST_WITH_TEXT: u16 = 0x0FF0;
const USER_EDIT_ATOM: u16 = 0x0FF5;
const PERSIST_DIRECTORY_ATOM: u16 = 0x1772;

#[derive(Clone, Copy)]
struct Record<'a> {
    start: usize,
    kind: u16,
    /// Of a list of slides, 0; of the lists of masters and of notes, more.
    instance: u16,
    body: &'a [u8],
}

/// A copy in which the records of hidden slides and of their notes are of no known kind.
pub fn remove(file: &[u8], removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let mut stream = binary::stream(file, STREAM)?;
    let starts = hidden_records(&stream, removed).unwrap_or_default();
    starts.iter().for_each(|start| stream[*start..][..4].fill(0));
    if starts.is_empty() { Ok(file.to_vec()) } else { binary::with_stream(file, STREAM, &stream) }
}

fn hidden_records(stream: &[u8], removed: &mut Removed) -> Option<Vec<usize>> {
    let (objects, document) = objects(stream)?;
    let mut lists: Vec<_> = objects.get(&document)?.children().filter(|it| it.kind == SLIDE_LIST_WITH_TEXT).collect();
    lists.sort_by_key(|list| list.instance);
    let (mut starts, mut slide_ids) = (Vec::new(), HashSet::new());
    for list in lists {
        // The text of a slide's placeholders follows its entry in the list.
        let mut is_hidden = false;
        for record in list.children() {
            if record.kind != SLIDE_PERSIST_ATOM {
                starts.extend(is_hidden.then_some(record.start));
                continue;
            }
            let page = record.body.u32_at(0).and_then(|id| objects.get(&id));
            is_hidden = page.into_iter().flat_map(|page| page.children()).any(|it| match it.kind {
                SLIDE_SHOW_SLIDE_INFO_ATOM => {
                    list.instance == 0 && it.body.u8_at(10).is_some_and(|flags| flags & 4 != 0)
                }
                NOTES_ATOM => it.body.u32_at(0).is_some_and(|slide| slide_ids.contains(&slide)),
                _ => false,
            });
            starts.extend(page.filter(|_| is_hidden).map(|page| page.start));
            slide_ids.extend(record.body.u32_at(12).filter(|_| is_hidden && list.instance == 0));
        }
    }
    removed.slides = slide_ids.len();
    Some(starts)
}

/// The present version of each object by its id, and the id of the document. Each saving adds to the stream's end.
fn objects(stream: &[u8]) -> Option<(HashMap<u32, Record<'_>>, u32)> {
    let (mut objects, mut document) = (HashMap::new(), None);
    for record in records(stream, 0) {
        if record.kind == USER_EDIT_ATOM {
            document = record.body.u32_at(16);
        } else if record.kind == PERSIST_DIRECTORY_ATOM {
            let mut numbers = record.body.chunks_exact(4).filter_map(|number| number.u32_at(0));
            while let Some(run) = numbers.next() {
                for (start, id) in numbers.by_ref().take(run as usize >> 20).zip(run & 0xF_FFFF..) {
                    let object = stream.get(start as usize..).and_then(|rest| records(rest, start as usize).next());
                    objects.extend(object.map(|object| (id, object)));
                }
            }
        }
    }
    Some((objects, document?))
}

/// The records in `bytes`, which begin at `offset` in their stream.
fn records(bytes: &[u8], offset: usize) -> impl Iterator<Item = Record<'_>> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let body = bytes.slice_at(at + 8, bytes.u32_at(at + 4)? as usize)?;
        let record = Record { start: offset + at, kind: bytes.u16_at(at + 2)?, instance: bytes.u16_at(at)? >> 4, body };
        at += 8 + body.len();
        Some(record)
    })
}

impl<'a> Record<'a> {
    fn children(self) -> impl Iterator<Item = Record<'a>> {
        records(self.body, self.start + 8)
    }
}
