//! PowerPoint's XML: hidden slides and shapes, and how each run is set.

use super::as_seen;
use crate::extract::Unread;
use crate::extract::hidden::Removed;
use crate::extract::look::{self, Font, Look, Paint};
use crate::extract::office::package::Package;
use crate::extract::office::xml::{self, Attributes, Edit, Xml};
use crate::text::script::Script;

/// Left, top, right and bottom.
type Area = [i64; 4];
const EVERYWHERE: Area = [i64::MIN, i64::MIN, i64::MAX, i64::MAX];

/// Where a slide may be other than white, by its own shapes and those of its layout and its master.
pub struct Backdrop(Vec<Area>);

/// The open shapes, as far as they have been read.
#[derive(Default)]
struct Shapes {
    open: Vec<Shape>,
    /// The names of the open elements.
    path: Vec<Vec<u8>>,
}

struct Shape {
    area: Area,
    is_painted: bool,
    is_hidden: bool,
}

impl Backdrop {
    pub fn of(package: &mut Package, slide: &str) -> Result<Self, Unread> {
        let (mut areas, mut part) = (Vec::new(), slide.to_owned());
        for next in ["/slideLayout", "/slideMaster", "/theme", ""] {
            let mut shapes = Shapes::default();
            package.walk(&part, |step| {
                areas.extend(shapes.follow(&step).filter(|shape| shape.is_painted).map(|shape| shape.area));
                let Xml::Open(name, it) = step else { return };
                let is_white = match name {
                    b"clrMap" | b"overrideClrMapping" => it.get("bg1").as_deref() == Some("lt1"),
                    _ if !shapes.is_in(b"bg") && !shapes.is_in(b"lt1") => true,
                    b"bgRef" => it.number("idx") == Some(1001),
                    b"bg" | b"lt1" | b"bgPr" | b"solidFill" | b"effectLst" | b"noFill" => true,
                    _ => paint(name, &it).matches(Paint::WHITE),
                };
                areas.extend((!is_white).then_some(EVERYWHERE));
            })?;
            let relations = package.relations(&part)?;
            let Some(related) = package.related(&relations, next) else { break };
            part = related;
        }
        Ok(Self(areas))
    }

    pub fn unknown() -> Self {
        Self(vec![EVERYWHERE])
    }

    fn behind(&self, shape: Option<&Shape>) -> Option<Paint> {
        let [left, top, right, bottom] = shape.map_or(EVERYWHERE, |shape| shape.area);
        let overlaps = |it: &Area| it[0] < right && left < it[2] && it[1] < bottom && top < it[3];
        self.0.iter().any(overlaps).then_some(Paint::Unknown)
    }
}

/// An element inside a colour, such as one that darkens it, makes it unknown.
fn paint(name: &[u8], element: &Attributes) -> Paint {
    match (name, element.get("val")) {
        (b"schemeClr", Some(name)) if name == "bg1" || name == "lt1" => Paint::WHITE,
        (b"srgbClr" | b"prstClr" | b"sysClr", Some(value)) => Paint::parse(&value),
        _ => Paint::Unknown,
    }
}

fn is_shape(name: &[u8]) -> bool {
    matches!(name, b"sp" | b"pic" | b"graphicFrame" | b"grpSp" | b"cxnSp")
}

impl Shapes {
    fn is_in(&self, name: &[u8]) -> bool {
        self.path.iter().any(|open| open == name)
    }

    /// Gives the shape that this step closes.
    fn follow(&mut self, step: &Xml) -> Option<Shape> {
        match step {
            Xml::Open(name, it) => {
                let (parent, depth) = (self.path.last().map_or(&[][..], Vec::as_slice), self.open.len());
                let number = |name| it.get(name).and_then(|it| it.parse::<i32>().ok()).map_or(0, i64::from);
                match (*name, self.open.last_mut()) {
                    (name, _) if is_shape(name) => {
                        let is_painted = matches!(name, b"pic" | b"graphicFrame");
                        self.open.push(Shape { area: EVERYWHERE, is_painted, is_hidden: false });
                    }
                    (b"cNvPr", Some(shape)) => shape.is_hidden |= it.is_true("hidden"),
                    // The shapes of a group are placed in the group's own units.
                    (b"off", Some(shape)) if depth == 1 => shape.area[..2].copy_from_slice(&["x", "y"].map(number)),
                    (b"ext", Some(Shape { area, .. })) if depth == 1 && parent == b"xfrm" => {
                        (area[2], area[3]) =
                            (area[0].saturating_add(number("cx")), area[1].saturating_add(number("cy")));
                    }
                    (b"solidFill" | b"gradFill" | b"blipFill" | b"pattFill" | b"grpFill", Some(shape)) => {
                        shape.is_painted |= parent == b"spPr";
                    }
                    (b"fillRef", Some(shape)) => shape.is_painted |= it.number("idx") != Some(0),
                    _ => {}
                }
                self.path.push(name.to_vec());
                None
            }
            Xml::Close(name) => {
                self.path.pop();
                self.open.pop_if(|_| is_shape(name))
            }
            Xml::Text(_) => None,
        }
    }
}

/// Also tells whether all of the slide is hidden. It then stays, empty, to keep its number.
pub fn rewrite(slide: &[u8], backdrop: &Backdrop, removed: &mut Removed) -> Result<(Vec<u8>, bool), Unread> {
    let (mut is_hidden, mut shapes, mut run, mut symbols) = (false, Shapes::default(), Look::default(), None);
    let rewritten = xml::rewrite(slide, |step| {
        let closed = shapes.follow(&step);
        match step {
            Xml::Open(b"sld", it) => {
                is_hidden = !removed.keeps_all && matches!(it.get("show").as_deref(), Some("0" | "false"))
            }
            Xml::Open(b"r" | b"fld", _) => (run, symbols) = Default::default(),
            Xml::Open(b"rPr", it) => {
                run.script = match it.get("baseline").and_then(|it| it.trim_end_matches('%').parse::<i32>().ok()) {
                    Some(1..) => Some(Script::Raised),
                    Some(..=-1) => Some(Script::Lowered),
                    _ => None,
                }
            }
            Xml::Open(name, it) if shapes.is_in(b"rPr") => match name {
                b"latin" => run.font = it.get("typeface").map(|name| Font::named(&name)),
                b"sym" => symbols = it.get("typeface").map(|name| Font::named(&name)),
                b"ln" | b"highlight" | b"outerShdw" | b"glow" | b"hlinkClick" => run.background = Some(Paint::Unknown),
                _ if shapes.is_in(b"solidFill") => run.foreground = Some(paint(name, &it)),
                _ => {}
            },
            Xml::Text(text) if !is_hidden && shapes.is_in(b"t") => {
                removed.leaves_out(shapes.open.iter().any(|shape| shape.is_hidden), text);
                let font = symbols.filter(|_| text.contains(look::is_private)).or(run.font);
                return as_seen(
                    text,
                    Look { font, ..run }.within(Look::on(backdrop.behind(shapes.open.last()))),
                    removed,
                );
            }
            _ if closed.is_some_and(|shape| is_hidden || shape.is_hidden && !removed.keeps_all) => return Edit::Cut,
            _ => {}
        }
        Edit::Keep
    })?;
    removed.slides += usize::from(is_hidden);
    Ok((rewritten, is_hidden))
}
