//! Tells a document's headings from its other paragraphs, and gives each its level.

mod declared;
mod numbering;
mod tree;

use std::collections::HashMap;

pub use self::declared::{Bookmarks, Tags};
use self::numbering::Number;
use self::tree::{Heading, Prominence};
use super::flow::{Element, Paragraph};
use super::prose::Style;
use super::{piece, words};

const LONGEST_HEADING: usize = 120;
const LONGEST_NUMBERED: usize = 200;
/// In bytes. A longer paragraph is no heading, whatever the file says.
const LONGEST_DECLARED: usize = 500;
const LONGEST_ITALIC: usize = 70;
/// Text this many times the body's size is a heading.
const HEADING_SIZE: f32 = 1.12;

/// `styles` has the style of each page.
pub fn mark_headings(pages: &mut [Vec<Element>], styles: &[&Style], mut bookmarks: Bookmarks) {
    drop_running_titles(pages, styles);
    pages.iter_mut().zip(styles).for_each(|(page, style)| join_numbers_to_titles(page, style));
    let mut listed = declared::listed(pages);
    let contents_page = listed.values().min().copied().filter(|&page| page * 5 <= pages.len());
    let (mut places, mut titles, mut headings) = (Vec::new(), Vec::new(), Vec::new());
    for (index, (page, style)) in pages.iter_mut().zip(styles).enumerate() {
        for at in 0..page.len() {
            let is_last = at + 1 == page.len();
            let is_over_scale =
                page.get(at + 1).and_then(Element::paragraph).is_some_and(|it| words::is_scale(&it.text));
            let Some(own) = page[at].paragraph_mut().filter(|it| it.text.len() <= LONGEST_DECLARED) else { continue };
            let declared = bookmarks.take(index, &own.text).or(own.last.tagged.map(usize::from));
            let entry =
                declared::keys(&own.text).into_iter().find(|key| listed.get(key).is_some_and(|&page| page < index));
            let is_shown =
                is_set_off(own, style, is_last) || (own.bold && is_over_scale) || (entry.is_some() && own.lines == 1);
            if declared.is_none() && !(is_shown && may_be_title(own)) {
                continue;
            }
            own.text = style.without_split_words(&own.text);
            let letters = own.text.chars().filter(char::is_ascii_alphabetic).count();
            let is_listed = entry.and_then(|key| listed.remove(&key)).is_some();
            let prominence = Prominence {
                size: (2.0 * if is_large(own, style) { own.last.size.round() } else { style.body_size }) as u32,
                is_listed,
                is_bold: own.bold,
                is_upright: !own.italic,
                is_capitals: !is_listed && letters > 6 && !own.text.contains(char::is_lowercase),
                leads: false,
            };
            let is_front_matter = contents_page.is_some_and(|page| index <= page);
            headings.push(Heading {
                prominence,
                number: Number::of(&own.text).map(|it| it.0),
                declared,
                is_front_matter,
            });
            places.push((index, at));
            titles.push(declared::key(&own.text));
        }
    }
    mark_leaders(&mut headings, &places, &titles);
    for ((page, at), level) in places.into_iter().zip(tree::levels(&headings)) {
        pages[page][at].paragraph_mut().into_iter().for_each(|heading| heading.level = Some(level));
    }
}

/// A heading leads the next if no text parts them, or if that one comes again and again, each time after a new one.
fn mark_leaders(headings: &mut [Heading], places: &[(usize, usize)], titles: &[String]) {
    let mut uses: HashMap<&str, Vec<usize>> = HashMap::new();
    titles.iter().enumerate().for_each(|(at, title)| uses.entry(title).or_default().push(at));
    let is_after_new = |&at: &usize| at > 0 && uses[titles[at - 1].as_str()].len() == 1;
    let recurring = uses
        .values()
        .filter(|all| all.len() > 2 && all.iter().filter(|it| is_after_new(it)).count() * 5 >= all.len() * 4);
    let stacked = (1..headings.len()).filter(|&at| places[at] == (places[at - 1].0, places[at - 1].1 + 1));
    for at in recurring.flatten().copied().filter(is_after_new).chain(stacked) {
        let [outer, inner] = [at - 1, at].map(|it| Prominence { leads: false, ..headings[it].prominence });
        headings[at - 1].prominence.leads |= outer == inner;
    }
}

/// Whether `text` is such as `Chapter 3`.
pub fn is_only_number(text: &str) -> bool {
    text.len() < 20
        && text.starts_with(char::is_alphabetic)
        && Number::of(text.trim()).is_some_and(|it| it.1.is_empty())
}

/// Makes one heading of `Chapter 3` and the title below it.
fn join_numbers_to_titles(page: &mut Vec<Element>, style: &Style) {
    page.dedup_by(|next, own| {
        let (Element::Paragraph(own), Element::Paragraph(title)) = (own, next) else { return false };
        let is_joined = is_only_number(&own.text)
            && Number::of(&title.text).is_none()
            && [&*own, &*title].into_iter().all(|it| may_be_title(it) && is_set_off(it, style, false))
            && (title.last.size > own.last.size + 1.0 || !title.text.contains(char::is_lowercase));
        if is_joined {
            (own.text, own.last) = (format!("{} {}", own.text, title.text), title.last.clone());
        }
        is_joined
    });
}

fn may_be_title(Paragraph { text, lines, .. }: &Paragraph) -> bool {
    *lines <= 3
        && text.chars().count() <= LONGEST_NUMBERED
        && text.chars().filter(|c| c.is_alphanumeric()).count() > 1
        && !text.starts_with(piece::is_bullet)
        && !(text.starts_with('(') && text.ends_with(')'))
        && !words::is_scale(text)
}

fn is_large(paragraph: &Paragraph, style: &Style) -> bool {
    paragraph.last.size >= HEADING_SIZE * style.body_size
}

/// Whether its type and its wording are those of a heading.
fn is_set_off(own: &Paragraph, style: &Style, is_last: bool) -> bool {
    let (text, length) = (&own.text, own.text.chars().count());
    let is_named = Number::of(text).is_some_and(|(number, _)| !number.series.starts_with([' ', '(']));
    let reads_as_title = text.chars().filter(|c| c.is_alphabetic()).count() > 1
        && length <= if is_named { LONGEST_NUMBERED } else { LONGEST_HEADING }
        && !text.ends_with([',', ';', '。', '，', '；', '：'])
        && (!text.ends_with('.') || (is_named && own.bold))
        && (!text.ends_with(':') || (own.bold && own.lines == 1 && !is_last && text.contains(' ') && length > 16));
    let is_italic = own.italic && !is_last && length <= LONGEST_ITALIC && text.starts_with(char::is_uppercase);
    reads_as_title && (is_large(own, style) || ((own.bold || is_italic) && own.last.size > 0.95 * style.body_size))
}

/// Keeps only the first of a title that opens page after page. Its type is too large, or it stands too near the text,
/// for it to have been dropped with the margins.
fn drop_running_titles(pages: &mut [Vec<Element>], styles: &[&Style]) {
    let mut recent: [Option<String>; 2] = [None, None];
    for (index, (page, style)) in pages.iter_mut().zip(styles).enumerate() {
        let first =
            page.first().and_then(Element::paragraph).filter(|it| may_be_title(it) && is_set_off(it, style, false));
        let key = first.map(|it| declared::key(&words::continued().replace(&it.text, "")));
        if key.is_some() && recent.contains(&key) && page.len() > 1 {
            page.remove(0);
        }
        recent[index % 2] = key;
    }
}
