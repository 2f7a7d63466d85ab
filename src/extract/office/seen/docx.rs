//! Word's XML, where a run has its own properties and takes others from styles.

use std::collections::HashMap;

use quick_xml::escape::escape;

use super::{LONGEST_CHAIN, as_seen, holds};
use crate::extract::Unread;
use crate::extract::hidden::Removed;
use crate::extract::look::{self, Font, Look, Paint};
use crate::extract::office::package::Package;
use crate::extract::office::xml::{self, Attributes, Edit, Xml};
use crate::text::script::Script;

const NAMESPACE: &str = r#"xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main""#;
/// In half points. Text that is lifted less only evens out its line.
const LEAST_RAISE: u32 = 5;

#[derive(Default)]
struct Style {
    based_on: Option<String>,
    vanishes: Option<bool>,
    look: Look,
}

#[derive(Default)]
pub struct Styles {
    by_id: HashMap<String, Style>,
    /// The style of a paragraph that names none.
    default: String,
    paper: Option<Paint>,
}

/// An open element.
#[derive(Default)]
struct Element {
    name: Vec<u8>,
    /// Whether the style of its run, paragraph or table hides it.
    has_hidden_style: bool,
    /// What a run, or a paragraph's mark, says for itself.
    vanishes: Option<bool>,
    shows_something: bool,
    look: Look,
    style_look: Look,
}

/// A form field of the older kind, which keeps its state in its first mark and has no text.
#[derive(Default)]
struct Field {
    is_ticked: Option<bool>,
    choices: Vec<String>,
    chosen: Option<u32>,
}

struct Rewriter<'a> {
    styles: &'a Styles,
    removed: &'a mut Removed,
    open: Vec<Element>,
    field: Field,
    symbol: String,
}

pub fn rewrite(source: Vec<u8>, styles: &Styles, removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let mut rewriter = Rewriter { styles, removed, open: Vec::new(), field: Field::default(), symbol: String::new() };
    let rewritten = xml::rewrite(&source, |step| rewriter.follow(step));
    let may_hide = || styles.by_id.values().any(|style| style.vanishes == Some(true)) || holds(&source, "vanish");
    // anydoc reads some XML that is not well formed.
    if rewritten.is_err() && !may_hide() { Ok(source) } else { rewritten }
}

fn is_on(property: &Attributes) -> bool {
    !matches!(property.get("val").as_deref(), Some("0" | "false" | "off"))
}

/// What one property says.
fn look_of(name: &[u8], property: &Attributes) -> Look {
    let (mut look, value) = (Look::default(), || property.get("val").unwrap_or_default());
    match name {
        b"vertAlign" => look.script = Some(script_named(&value())),
        b"position" if property.number("val") >= Some(LEAST_RAISE) => look.script = Some(Script::Raised),
        b"rFonts" => look.font = property.get("ascii").map(|name| Font::named(&name)),
        b"color" => look.foreground = Some(Paint::parse(&value())),
        // These draw the letters whatever their colour.
        b"textOutline" | b"textFill" | b"outline" | b"shadow" | b"emboss" | b"imprint" => {
            look.background = Some(Paint::Unknown)
        }
        b"highlight" if value() != "none" => look.highlight = Some(Paint::parse(&value())),
        b"shd" if !matches!(value().as_str(), "" | "clear" | "nil") => look.background = Some(Paint::Unknown),
        b"shd" => look.background = property.get("fill").filter(|it| it != "auto").map(|fill| Paint::parse(&fill)),
        _ => {}
    }
    look
}

pub fn script_named(name: &str) -> Script {
    match name {
        "superscript" => Script::Raised,
        "subscript" => Script::Lowered,
        _ => Script::Baseline,
    }
}

impl Styles {
    pub fn read(&mut self, package: &mut Package, part: &str) -> Result<(), Unread> {
        // Properties from before a tracked change, or for one part of a table, are not the style's own.
        let (mut id, mut style, mut is_aside) = (String::new(), Style::default(), false);
        package.walk(part, |step| match step {
            Xml::Open(b"style", it) => {
                (id, style) = (it.get("styleId").unwrap_or_default(), Style::default());
                if it.is_true("default") && it.get("type").as_deref() == Some("paragraph") {
                    self.default = id.clone();
                }
            }
            Xml::Open(b"rPrChange" | b"tblStylePr", _) => is_aside = true,
            Xml::Close(b"rPrChange" | b"tblStylePr") => is_aside = false,
            Xml::Open(b"basedOn", it) => style.based_on = it.get("val"),
            Xml::Open(b"vanish", it) if !is_aside => style.vanishes = Some(is_on(&it)),
            Xml::Open(b"shd", _) if is_aside => style.look.background = Some(Paint::Unknown),
            Xml::Open(name, it) if !is_aside => style.look = look_of(name, &it).within(style.look),
            Xml::Close(b"style") => self.by_id.extend([(id.clone(), std::mem::take(&mut style))]),
            _ => {}
        })
    }

    /// Notes whether a part colours the page or draws behind its text, so that white text may be seen anywhere.
    pub fn note_backdrop(&mut self, part: &[u8]) {
        if [r#"behindDoc="1""#, r#"behindDoc="true""#, "z-index:-", ":background "].iter().any(|it| holds(part, it)) {
            self.paper = Some(Paint::Unknown);
        }
    }

    fn apply(&self, id: &str, element: &mut Element) {
        let chain = std::iter::successors(self.by_id.get(id), |style| self.by_id.get(style.based_on.as_ref()?));
        let chain = chain.take(LONGEST_CHAIN);
        element.has_hidden_style = chain.clone().find_map(|style| style.vanishes) == Some(true);
        element.style_look = chain.fold(Look::default(), |look, base| look.within(base.look));
    }
}

impl Rewriter<'_> {
    fn follow(&mut self, step: Xml) -> Edit {
        match step {
            Xml::Open(name, it) => self.open(name, &it),
            Xml::Text(text) if self.open.last().is_some_and(|it| it.name == b"t") => {
                let is_hidden =
                    (0..self.open.len()).any(|at| self.open[at].name == b"r" && vanishes(&self.open[..=at]));
                self.removed.leaves_out(is_hidden, text);
                return as_seen(text, self.look(), self.removed);
            }
            Xml::Text(_) => {}
            Xml::Close(name) => return self.close(name),
        }
        Edit::Keep
    }

    fn look(&self) -> Look {
        self.open.iter().fold(Look::on(self.styles.paper), |outer, it| it.look.within(it.style_look).within(outer))
    }

    fn open(&mut self, name: &[u8], it: &Attributes) {
        let field = &mut self.field;
        match (name, &mut self.open[..]) {
            (b"vanish", [.., run, _]) if run.name == b"r" => run.vanishes = Some(is_on(it)),
            (b"vanish", [.., paragraph, _, _]) if paragraph.name == b"p" => paragraph.vanishes = Some(is_on(it)),
            (b"rStyle" | b"pStyle" | b"tblStyle", [.., owner, _]) => {
                self.styles.apply(&it.get("val").unwrap_or_default(), owner);
            }
            (b"sym", _) => {
                let code = it.get("char").and_then(|code| u32::from_str_radix(&code, 16).ok()).and_then(char::from_u32);
                let font = Font::named(&it.get("font").unwrap_or_default());
                self.symbol = code.map(|c| font.glyph(c)).filter(|c| !c.is_control()).into_iter().collect();
            }
            (b"fldChar", _) => *field = Field::default(),
            (b"checkBox", _) => field.is_ticked = Some(false),
            // The state follows the default, where it differs from that.
            (b"default" | b"checked", [.., parent]) if parent.name == b"checkBox" => field.is_ticked = Some(is_on(it)),
            (b"result", [.., parent]) if parent.name == b"ddList" => field.chosen = it.number("val"),
            (b"default", [.., parent]) if parent.name == b"ddList" => field.chosen = field.chosen.or(it.number("val")),
            (b"listEntry", _) => field.choices.extend(it.get("val")),
            (_, [.., owner, _]) => owner.look = look_of(name, it).within(owner.look),
            _ => {}
        }
        let mut element = Element { name: name.to_vec(), ..Element::default() };
        match name {
            b"p" => self.styles.apply(&self.styles.default, &mut element),
            b"txbxContent" => element.look = Look::APART,
            _ => {}
        }
        self.open.push(element);
    }

    fn close(&mut self, name: &[u8]) -> Edit {
        let open = &mut self.open;
        let is_in_run = matches!(&open[..], [.., run, _] if run.name == b"r");
        let is_run_hidden = is_in_run && !self.removed.keeps_all && vanishes(&open[..open.len() - 1]);
        let is_hidden = match name {
            _ if self.removed.keeps_all => false,
            // A paragraph that is hidden whole takes no number in its list.
            b"p" => vanishes(open) && open.last().is_some_and(|it| !it.shows_something),
            // A field needs all of its marks.
            b"rPr" | b"fldChar" | b"instrText" => false,
            // Older versions of Word give the mark of every comment a hidden style.
            b"commentReference" if is_in_run => open[open.len() - 2].vanishes == Some(true),
            _ => is_run_hidden,
        };
        open.pop();
        if is_in_run && !is_hidden && name != b"rPr" {
            open.iter_mut().for_each(|element| element.shows_something = true);
        }
        let text = |text: &str| format!("<w:t {NAMESPACE}>{}</w:t>", escape(text));
        match name {
            _ if is_hidden => Edit::Cut,
            b"sym" => Edit::Replace(text(&self.symbol)),
            b"noBreakHyphen" => Edit::Replace(text("-")),
            b"fldChar" if !is_run_hidden && let Some(state) = self.field.state() => {
                Edit::Replace(format!(r#"{}<w:fldChar {NAMESPACE} w:fldCharType="begin"/>"#, text(&state)))
            }
            _ => Edit::Keep,
        }
    }
}

impl Field {
    fn state(&self) -> Option<String> {
        let ticked = self.is_ticked.map(|is_ticked| look::tick(is_ticked).to_string());
        ticked.or_else(|| self.choices.get(self.chosen.unwrap_or(0) as usize).cloned())
    }
}

/// Whether the last of the open elements is hidden.
fn vanishes(open: &[Element]) -> bool {
    open.last().and_then(|it| it.vanishes).unwrap_or_else(|| open.iter().any(|it| it.has_hidden_style))
}
