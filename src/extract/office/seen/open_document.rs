//! OpenDocument files, where an element is mostly as the style says that it names.

use std::collections::HashMap;

use quick_xml::escape::escape;

use super::{LONGEST_CHAIN, as_seen};
use crate::extract::Unread;
use crate::extract::hidden::Removed;
use crate::extract::look::{self, Font, Look, Paint};
use crate::extract::office::package::Package;
use crate::extract::office::xml::{self, Attributes, Edit, Xml};
use crate::text::script::Script;

#[derive(Default)]
pub struct Styles {
    /// The styles by family and name.
    all: HashMap<(String, String), Style>,
    open: Option<(String, String)>,
    paper: Option<Paint>,
    /// Whether nothing is drawn on the slide or the master so far that text could stand on.
    is_bare: bool,
    has_drawn_master: bool,
    is_presentation: bool,
    /// Each box and round button of a form with its label, by id.
    controls: HashMap<String, String>,
}

#[derive(Default)]
struct Style {
    parent: Option<String>,
    is_hidden: Option<bool>,
    is_filled: Option<bool>,
    look: Look,
}

impl Styles {
    /// The named styles. The others open the content, and are met on the way through it.
    pub fn of(package: &mut Package) -> Result<Self, Unread> {
        let mut styles = Self::default();
        if package.has("styles.xml") {
            package.walk("styles.xml", |step| styles.follow(&step))?;
        }
        Ok(styles)
    }

    pub fn follow(&mut self, step: &Xml) {
        if let Xml::Open(name @ (b"page-layout-properties" | b"drawing-page-properties" | b"graphic-properties"), it) =
            step
        {
            let is_painted = match *name {
                b"graphic-properties" => it.get("run-through").as_deref() == Some("background"),
                _ => background(it).is_some_and(|paint| !paint.matches(Paint::WHITE)),
            };
            // The default for shapes says nothing of any that the document has.
            if is_painted && (self.open.is_some() || *name != b"graphic-properties") {
                self.paper = Some(Paint::Unknown);
            }
        }
        match step {
            Xml::Open(b"page", _) => (self.is_bare, self.is_presentation) = (!self.has_drawn_master, true),
            Xml::Open(b"master-page", _) => self.is_bare = true,
            Xml::Close(b"master-page") => self.has_drawn_master |= !std::mem::take(&mut self.is_bare),
            Xml::Open(b"image" | b"object" | b"plugin" | b"table" | b"polygon" | b"path" | b"circle", _) => {
                self.is_bare = false
            }
            Xml::Open(name @ (b"frame" | b"custom-shape" | b"rect" | b"ellipse"), it) => {
                let fill = |family| self.chain(family, it.get("style-name")).find_map(|style| style.is_filled);
                let is_filled = fill("graphic").or(fill("presentation")).unwrap_or(*name != b"frame");
                self.is_bare &= !is_filled;
            }
            Xml::Open(b"checkbox" | b"radio", it) => {
                let is_ticked = it.get("current-state").as_deref() == Some("checked") || it.is_true("current-selected");
                let shown = format!("{}{} ", look::tick(is_ticked), it.get("label").unwrap_or_default());
                self.controls.extend(it.get("id").map(|id| (id, shown)));
            }
            Xml::Open(b"style", it) => {
                self.open = it.get("family").zip(it.get("name"));
                let style = Style { parent: it.get("parent-style-name"), ..Style::default() };
                self.all.extend(self.open.clone().map(|key| (key, style)));
            }
            Xml::Close(b"style") => self.open = None,
            Xml::Open(name, it) if let Some(style) = self.open.as_ref().and_then(|key| self.all.get_mut(key)) => {
                let says = |attribute: &str, hiding: &str| it.get(attribute).map(|value| value == hiding);
                style.look = look_of(name, it).within(style.look);
                style.is_filled = style.is_filled.or(it.get("fill").map(|fill| fill != "none"));
                style.is_hidden = style.is_hidden.or(match *name {
                    b"text-properties" => says("display", "none"),
                    b"table-properties" => says("display", "false"),
                    b"drawing-page-properties" => says("visibility", "hidden"),
                    b"table-column-properties" => Some(it.is_zero("column-width")),
                    b"table-row-properties" => Some(it.is_zero("row-height") && !it.is_true("use-optimal-row-height")),
                    _ => None,
                });
            }
            _ => {}
        }
    }

    fn chain(&self, family: &str, name: Option<String>) -> impl Iterator<Item = &Style> {
        let named = move |name: Option<String>| self.all.get(&(family.to_owned(), name?));
        std::iter::successors(named(name), move |style| named(style.parent.clone())).take(LONGEST_CHAIN)
    }

    /// What the element's style says, if anything.
    pub fn hides(&self, family: &str, element: &Attributes) -> Option<bool> {
        self.chain(family, element.get("style-name")).find_map(|style| style.is_hidden)
    }

    /// Returns the formatting of an element that has this name and this style.
    pub fn look(&self, name: &[u8], style: Option<String>) -> Look {
        let family = match name {
            b"p" | b"h" => "paragraph",
            b"span" | b"a" => "text",
            b"table-cell" => "table-cell",
            b"table-row" => "table-row",
            b"table" => "table",
            b"section" => "section",
            b"body" | b"master-page" => return Look::on(self.paper),
            b"frame" | b"custom-shape" | b"rect" if self.is_bare && self.is_presentation => {
                return Look { background: self.paper.or(Some(Paint::WHITE)), ..Look::APART };
            }
            b"note" | b"annotation" | b"page" | b"frame" | b"custom-shape" | b"rect" | b"ellipse" => {
                return Look::APART;
            }
            _ => return Look::default(),
        };
        self.chain(family, style).fold(Look::default(), |look, base| look.within(base.look))
    }

    /// What the element that places a form's control shows.
    pub fn control(&self, element: &Attributes) -> Option<String> {
        self.controls.get(&element.get("control")?).cloned()
    }
}

fn background(properties: &Attributes) -> Option<Paint> {
    let colour = properties.get("background-color").filter(|it| it != "transparent").map(|it| Paint::parse(&it));
    colour.or(properties.get("fill").filter(|it| it != "none").map(|_| Paint::Unknown))
}

/// What one element of a style says.
fn look_of(name: &[u8], it: &Attributes) -> Look {
    let script = |position: String| match position.split([' ', '%']).next().unwrap_or_default() {
        "super" => Script::Raised,
        "sub" => Script::Lowered,
        percent => match percent.parse::<f32>().unwrap_or(0.0) {
            20.0.. => Script::Raised,
            ..=-8.0 => Script::Lowered,
            _ => Script::Baseline,
        },
    };
    match name {
        b"text-properties" => Look {
            script: it.get("text-position").map(script),
            font: it.get("font-name").or(it.get("font-family")).map(|name| Font::named(&name)),
            foreground: it.get("color").map(|foreground| {
                if it.is_true("use-window-font-color") { Paint::Unknown } else { Paint::parse(&foreground) }
            }),
            ..Look::on(background(it))
        },
        // A condition may give a cell another style.
        b"map" => Look::on(Some(Paint::Unknown)),
        b"background-image" => Look::on(it.get("href").map(|_| Paint::Unknown)),
        _ => Look::on(background(it)),
    }
}

/// Rewrites the content or the styles of a text or a presentation. A hidden slide stays, empty, to keep its number.
pub fn rewrite(source: &[u8], styles: &mut Styles, removed: &mut Removed) -> Result<Vec<u8>, Unread> {
    let (mut open, mut control) = (Vec::<Element>::new(), None);
    xml::rewrite(source, |step| {
        styles.follow(&step);
        let outer = open.last().copied().unwrap_or_default();
        match step {
            Xml::Open(name, it) => {
                match name {
                    b"control" => control = styles.control(&it),
                    b"fieldmark" => {
                        control = it.get("type").filter(|it| it.ends_with("CHECKBOX")).map(|_| look::UNTICKED.into())
                    }
                    b"param" if it.get("name").as_deref() == Some("Checkbox_Checked") => {
                        control = Some(look::tick(it.is_true("value")).into())
                    }
                    _ => {}
                }
                let element = Element { look: styles.look(name, it.get("style-name")).within(outer.look), ..outer };
                let element =
                    if removed.keeps_all { element } else { element.hiding(name, &it, styles, &mut open, removed) };
                open.push(element);
                Edit::Keep
            }
            Xml::Text(_) if outer.is_in_hidden_slide => Edit::Cut,
            Xml::Text(text) if removed.leaves_out(outer.hides_text || outer.is_cut, text) => Edit::Cut,
            Xml::Text(text) => as_seen(text, outer.look, removed),
            Xml::Close(name) => {
                open.pop();
                match control.take_if(|_| matches!(name, b"control" | b"fieldmark")) {
                    _ if outer.is_cut || open.last().is_some_and(|parent| parent.is_in_hidden_slide) => Edit::Cut,
                    Some(shown) if !outer.hides_text => Edit::Replace(escape(shown).into_owned()),
                    _ => Edit::Keep,
                }
            }
        }
    })
}

#[derive(Clone, Copy, Default)]
struct Element {
    is_paragraph: bool,
    /// Whether it goes whole.
    is_cut: bool,
    /// Whether its text goes, unless an inner style shows that again.
    hides_text: bool,
    is_in_hidden_slide: bool,
    look: Look,
}

impl Element {
    /// Adds what an element hides itself to what it takes from those that are `open` around it.
    fn hiding(self, name: &[u8], it: &Attributes, styles: &Styles, open: &mut [Self], removed: &mut Removed) -> Self {
        let own = match name {
            b"p" | b"h" => styles.hides("paragraph", it),
            b"span" | b"a" => styles.hides("text", it),
            _ => None,
        };
        let is_slide = name == b"page" && styles.hides("drawing-page", it) == Some(true);
        let is_marked = it.is_true("is-hidden") || it.get("display").as_deref() == Some("none");
        removed.slides += usize::from(is_slide);
        // This field stands anywhere in the paragraph that it hides.
        if let (b"hidden-paragraph", true, Some(at)) = (name, is_marked, open.iter().rposition(|it| it.is_paragraph)) {
            (open[at].is_cut, removed.has_text) = (true, true);
        }
        Self {
            is_paragraph: matches!(name, b"p" | b"h"),
            is_cut: self.is_cut || is_marked || self.hides_text && matches!(name, b"note" | b"frame" | b"annotation"),
            hides_text: own.unwrap_or(self.hides_text),
            is_in_hidden_slide: self.is_in_hidden_slide || is_slide,
            look: self.look,
        }
    }
}
