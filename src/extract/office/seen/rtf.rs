//! RTF, where a control word such as `\v` or `\super` is in force until its group ends.

use std::collections::{HashMap, HashSet};

use regex::bytes::Regex;

use super::holds;
use crate::extract::hidden::Removed;
use crate::extract::look::{self, Font, Look, Paint};
use crate::text::script::Script;
use crate::text::static_pattern;

/// A control word with its number, another escape, a brace, or a stretch of text.
const TOKEN: &str = r"(?s-u)\\([a-zA-Z]+)(-?[0-9]+)? ?|\\'[0-9a-fA-F]{2}|\\.?|[{}]|[^\\{}]+";
/// A form field with this result is as its default says.
const AS_DEFAULT: i32 = 25;

#[derive(Clone, Copy, Default, PartialEq)]
enum Destination {
    #[default]
    Text,
    /// Such as a field's code or an entry for the index.
    Aside,
    Picture,
    Styles,
    Fonts,
    Colours,
}

#[derive(Clone, Copy, Default)]
struct Group {
    destination: Destination,
    is_hidden: bool,
    /// Whether it is a note or a picture that hidden text calls, and so goes whole.
    is_cut: bool,
    /// The style or the font that it defines.
    defines: Option<i32>,
    look: Look,
    /// Behind its paragraph, and behind all of a text box.
    backgrounds: [Option<Paint>; 2],
    /// How many characters stand in for each `\u`, if not one.
    fallback_length: Option<i32>,
}

#[derive(Default)]
struct Field {
    depth: usize,
    code: String,
    /// A form field's result and its default.
    states: [Option<i32>; 2],
    has_text: bool,
}

#[derive(Default)]
struct Rewriter {
    kept: Vec<u8>,
    group: Group,
    outer: Vec<Group>,
    hidden_styles: HashSet<i32>,
    fonts: HashMap<i32, Font>,
    colours: Vec<Option<[u8; 3]>>,
    colour: Option<[u8; 3]>,
    paper: Option<Paint>,
    /// Behind the cells of tables, once one has been shaded.
    cells: Option<Paint>,
    field: Option<Field>,
    /// How many characters are still to come that stand in for one which has been replaced.
    skipped: usize,
    /// Where the table of fonts ends in `kept`.
    fonts_end: Option<usize>,
    /// The depth of the open header or footer, and where it begins in `kept`.
    margin: Option<(usize, usize)>,
    margins: Vec<u8>,
}

/// Also gives the headers and footers, as a document of their own.
pub fn rewrite(source: &[u8], removed: &mut Removed) -> (Vec<u8>, Vec<u8>) {
    let tokens = Regex::new(TOKEN).expect("the pattern is a constant");
    let paper = [r"\background", "fblwtxt1"].iter().any(|it| holds(source, it)).then_some(Paint::Unknown);
    let [has_first, has_even] = [r"\titlepg", r"\facingp"].map(|word| holds(source, word));
    let (mut rewriter, mut at) = (Rewriter { paper, ..Rewriter::default() }, 0);
    while let Some(token) = tokens.captures_at(source, at) {
        let (start, word) = (at, token.get(1).map(|word| word.as_bytes()));
        let number: Option<i32> = token.get(2).and_then(|it| str::from_utf8(it.as_bytes()).ok()?.parse().ok());
        at = token.get_match().end();
        match word {
            Some(b"bin") => at = source.len().min(at + number.unwrap_or(0).max(0) as usize),
            Some(word) => rewriter.apply(word, number, removed.keeps_all),
            None => {}
        }
        rewriter.copy(&source[start..at], word, number, removed);
        let side = word.and_then(|word| word.strip_prefix(b"header").or(word.strip_prefix(b"footer")));
        if side.is_some_and(|side| matches!(side, b"" | b"r") || side == b"f" && has_first || side == b"l" && has_even)
        {
            rewriter.margin = Some((rewriter.outer.len(), rewriter.kept.len()));
        }
    }
    let Rewriter { kept, fonts_end, margins, .. } = rewriter;
    let margins = [fonts_end.map_or(&br"{\rtf1 "[..], |end| &kept[..end]), &margins, b"}"].concat();
    (kept, margins)
}

impl Rewriter {
    fn apply(&mut self, word: &[u8], number: Option<i32>, keeps_all: bool) {
        let group = &mut self.group;
        let colour = number.and_then(|number| *self.colours.get(number as usize)?).map(Paint::Rgb);
        match word {
            b"v" => group.is_hidden = number != Some(0) && !keeps_all,
            b"plain" => (group.is_hidden, group.look) = Default::default(),
            b"pard" => group.backgrounds[0] = None,
            b"stylesheet" => group.destination = Destination::Styles,
            b"fonttbl" => group.destination = Destination::Fonts,
            b"colortbl" => group.destination = Destination::Colours,
            b"s" | b"cs" if group.destination == Destination::Styles => group.defines = number,
            b"f" if group.destination == Destination::Fonts => group.defines = number,
            b"s" | b"cs" | b"sbasedon" => group.is_hidden |= number.is_some_and(|it| self.hidden_styles.contains(&it)),
            b"red" => self.colour.get_or_insert_default()[0] = number.unwrap_or(0) as u8,
            b"green" => self.colour.get_or_insert_default()[1] = number.unwrap_or(0) as u8,
            b"blue" => self.colour.get_or_insert_default()[2] = number.unwrap_or(0) as u8,
            b"footnote" => (group.is_cut, group.look) = (group.is_cut || group.is_hidden, Look::default()),
            b"shp" | b"object" => group.is_cut |= group.is_hidden,
            b"pict" => (group.is_cut, group.destination) = (group.is_cut || group.is_hidden, Destination::Picture),
            b"shptxt" | b"annotation" => {
                (group.destination, group.backgrounds[1]) = (Destination::Text, Some(Paint::Unknown))
            }
            b"xe" | b"tc" | b"fldinst" => group.destination = Destination::Aside,
            b"super" => group.look.script = Some(Script::Raised),
            b"sub" => group.look.script = Some(Script::Lowered),
            b"nosupersub" => group.look.script = None,
            b"up" => group.look.script = number.is_none_or(|half_points| half_points >= 5).then_some(Script::Raised),
            b"f" => group.look.font = number.and_then(|number| self.fonts.get(&number)).copied(),
            b"cf" => group.look.foreground = colour,
            b"highlight" => group.look.highlight = colour,
            b"cb" | b"chcbpat" => group.look.background = colour,
            b"cbpat" => group.backgrounds[0] = colour,
            b"shading" if number != Some(0) => group.backgrounds[0] = Some(Paint::Unknown),
            b"clcbpat" | b"trcbpat" | b"clshdng" if number != Some(0) => self.cells = Some(Paint::Unknown),
            b"intbl" => group.backgrounds[0] = group.backgrounds[0].or(self.cells),
            b"uc" => group.fallback_length = number,
            b"field" => self.field = Some(Field { depth: self.outer.len(), ..Field::default() }),
            b"ffres" if let Some(field) = &mut self.field => field.states[0] = number.filter(|it| *it != AS_DEFAULT),
            b"ffdefres" if let Some(field) = &mut self.field => field.states[1] = number,
            _ => {}
        }
    }

    fn copy(&mut self, token: &[u8], word: Option<&[u8]>, number: Option<i32>, removed: &mut Removed) {
        let is_text = word.is_none_or(is_character);
        let latin = || token.iter().map(|&byte| char::from(byte)).filter(|c| !c.is_control());
        match (token, self.group.destination) {
            (b"{", _) => self.outer.push(self.group),
            (b"}", _) => return self.close_group(),
            _ if self.group.is_cut => {
                removed.has_text |= is_text && !token.trim_ascii().is_empty();
                return;
            }
            (br"\*", Destination::Styles) => {}
            (br"\*", _) => self.group.destination = Destination::Aside,
            _ if !is_text => {}
            (_, Destination::Fonts) if let Some(number) = self.group.defines => {
                let font = Font::named(&String::from_iter(latin()));
                self.fonts.extend((font != Font::Letters).then_some((number, font)));
            }
            (_, Destination::Colours) => {
                latin().filter(|c| *c == ';').for_each(|_| self.colours.push(self.colour.take()))
            }
            (_, Destination::Aside) if let Some(field) = &mut self.field => field.code.extend(latin()),
            (_, Destination::Text) => {
                let text = match (token, number) {
                    (_, Some(code)) => String::from_iter(char::from_u32(u32::from(code as u16))),
                    ([b'\\', b'\'', digits @ ..], _) => {
                        hex::decode(digits).into_iter().flatten().map(char::from).collect()
                    }
                    ([b'\\', ..], _) => String::new(),
                    _ => latin().collect(),
                };
                if self.copy_as_seen(token, &text, number.is_some(), removed) {
                    return;
                }
            }
            _ => {}
        }
        self.kept.extend(token);
    }

    /// Gives whether it has dealt with the token, whose characters are `text`.
    fn copy_as_seen(&mut self, token: &[u8], text: &str, is_unicode: bool, removed: &mut Removed) -> bool {
        let Group { look, backgrounds: [paragraph, text_box], is_hidden, fallback_length, .. } = self.group;
        let look = look.within(Look::on(paragraph.or(text_box).or(self.paper)));
        let skipped = if is_unicode { 0 } else { self.skipped.min(text.chars().count()) };
        let rest: String = text.chars().skip(skipped).collect();
        self.skipped -= skipped;
        self.field.iter_mut().for_each(|field| field.has_text |= !rest.trim().is_empty());
        // Bytes beyond ASCII are in a code page, which only anydoc knows.
        let is_known = !text.is_empty() && (is_unicode || text.is_ascii() || look.font.is_some());
        if removed.leaves_out(is_hidden || look.is_invisible(), &rest) {
            self.kept.extend(if is_hidden || rest.is_empty() { "" } else { "{ }" }.bytes());
        } else if look.changes_characters() && is_known {
            self.write(&look.shown(&rest));
        } else if skipped == 0 {
            return false;
        } else if !rest.is_empty() {
            self.kept.extend(&token[skipped..]);
        }
        if is_unicode {
            self.skipped = fallback_length.unwrap_or(1).max(0) as usize;
        }
        true
    }

    fn write(&mut self, text: &str) {
        let escaped: String = text.encode_utf16().map(|unit| format!(r"\u{}?", unit as i16)).collect();
        self.kept.extend(format!(r"{{\uc1{escaped}}}").bytes());
    }

    fn close_group(&mut self) {
        let (depth, outer) = (self.outer.len(), self.outer.pop().unwrap_or_default());
        let closed = std::mem::replace(&mut self.group, outer);
        self.hidden_styles.extend(closed.defines.filter(|_| closed.is_hidden));
        if let Some((_, start)) = self.margin.take_if(|(own, _)| *own == depth) {
            self.margins.extend([br"{\pard ", &self.kept[start..], br"\par}"].concat());
        }
        self.kept.push(b'}');
        self.skipped = 0;
        if closed.destination == Destination::Fonts && outer.destination != Destination::Fonts {
            self.fonts_end = Some(self.kept.len());
        }
        let field = self.field.take_if(|field| field.depth == depth).filter(|it| !it.has_text && !closed.is_hidden);
        if let Some(shown) = field.and_then(|field| field.shown()) {
            self.write(&shown.to_string());
        }
    }
}

impl Field {
    /// Word leaves the result of a symbol and of a box empty.
    fn shown(&self) -> Option<char> {
        if self.code.contains("FORMCHECKBOX") {
            return Some(look::tick(self.states[0].or(self.states[1]) == Some(1)));
        }
        let found = static_pattern!(r#"SYMBOL +([0-9]+)[^"]*"([^"]+)""#).captures(&self.code)?;
        Some(Font::named(&found[2]).glyph(char::from_u32(found[1].parse().ok()?)?))
    }
}

fn is_character(word: &[u8]) -> bool {
    matches!(word, b"u" | b"emdash" | b"endash" | b"bullet") || word.ends_with(b"quote")
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn groups_stay_as_open_as_they_were(source in r"(\{|\}|\\(super|v|plain|header|field|fonttbl|colortbl|f1|cf1|uc2|u52|u-3842) |\\'e9|Symbol;|4|é){0,24}") {
            let open = |bytes: &[u8]| bytes.iter().map(|byte| i32::from(*byte == b'{') - i32::from(*byte == b'}')).sum::<i32>();
            prop_assert_eq!(open(&rewrite(source.as_bytes(), &mut Removed::default()).0), open(source.as_bytes()));
        }
    }
}
