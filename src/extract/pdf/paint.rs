//! What a page paints, in order. The library gives text, shapes and pictures apart, and not which lies over which.

use pdf_oxide::PdfDocument;
use pdf_oxide::content::{Matrix, Operator as Op, parse_content_stream};
use pdf_oxide::object::Object;

use super::piece::Point;

const FORM_DEPTH: usize = 8;
/// In points. A wider stroke can be the background that text stands on.
const BROAD_STROKE: f32 = 4.0;
const EVERYWHERE: Area = [f32::MIN, f32::MIN, f32::MAX, f32::MAX];

/// Left, bottom, right and top.
pub type Area = [f32; 4];
/// Red, green and blue.
pub type Colour = [f32; 3];

#[derive(Default)]
pub struct Painting {
    /// The lowest first.
    pub layers: Vec<Layer>,
    pub texts: Vec<Text>,
    pub pictures: Vec<Picture>,
}

pub struct Layer {
    pub area: Area,
    /// Whether it is a rectangle that nothing shows through.
    pub is_solid: bool,
    pub colour: Option<Colour>,
}

/// One operator that shows text.
pub struct Text {
    /// Where the text was last moved to, which is at or before its start.
    pub origin: Point,
    pub layers_below: usize,
    pub colour: Option<Colour>,
    pub is_invisible: bool,
}

pub struct Picture {
    pub area: Area,
    pub pixels: i64,
}

#[derive(Clone)]
struct State {
    matrix: Matrix,
    clip: Area,
    colour: Option<Colour>,
    /// Whether a colour's components are shades of grey or of the primaries, and not amounts of some ink.
    has_plain_colours: bool,
    has_pattern: bool,
    /// By its alpha, by its blend mode, by a mask, and by a clip or a group around it.
    shows_through: [bool; 4],
    line_width: f32,
    leading: f32,
    text_mode: u8,
}

struct Painter<'a> {
    document: &'a PdfDocument,
    painting: Painting,
}

impl Painting {
    pub fn of(document: &PdfDocument, index: usize) -> Self {
        let state = State {
            matrix: Matrix::identity(),
            clip: EVERYWHERE,
            colour: Some([0.0; 3]),
            has_plain_colours: true,
            has_pattern: false,
            shows_through: [false; 4],
            line_width: 1.0,
            leading: 0.0,
            text_mode: 0,
        };
        let mut painter = Painter { document, painting: Self::default() };
        let resources = document.get_page_resources(index).unwrap_or(Object::Null);
        painter.run(&document.get_page_content_data(index).unwrap_or_default(), &resources, state, FORM_DEPTH);
        painter.painting
    }
}

impl Painter<'_> {
    fn run(&mut self, content: &[u8], resources: &Object, mut state: State, depth: usize) {
        let (mut saved, mut line, mut path) = (Vec::new(), Matrix::identity(), Vec::<Vec<Point>>::new());
        // For each open stretch of marked content, whether it is a layer that may be switched off.
        let mut optional = Vec::new();
        for operator in parse_content_stream(content).unwrap_or_default() {
            match operator {
                Op::SaveState => saved.push(state.clone()),
                Op::RestoreState => state = saved.pop().unwrap_or(state),
                Op::Cm { a, b, c, d, e, f } => state.matrix = Matrix { a, b, c, d, e, f }.multiply(&state.matrix),
                Op::SetLineWidth { width } => state.line_width = width,
                Op::SetFillGray { gray } => state.set_colour(&[gray]),
                Op::SetFillRgb { r, g, b } => state.set_colour(&[r, g, b]),
                Op::SetFillCmyk { c, m, y, k } => state.set_colour(&[c, m, y, k]),
                Op::SetFillColorSpace { name } => {
                    let space = self.entry(resources, &["ColorSpace", &name]).unwrap_or(Object::Name(name));
                    let family = space.as_array().and_then(|it| it.first()).unwrap_or(&space).as_name();
                    let is_plain = |it: &str| ["DeviceGray", "DeviceRGB", "DeviceCMYK", "ICCBased"].contains(&it);
                    (state.has_plain_colours, state.colour) = (family.is_some_and(is_plain), None);
                }
                Op::SetFillColorN { name: Some(_), .. } => (state.has_pattern, state.colour) = (true, None),
                Op::SetFillColor { components } | Op::SetFillColorN { components, .. } => {
                    (state.has_pattern, state.colour) =
                        (false, colour(&components).filter(|_| state.has_plain_colours));
                }
                Op::SetExtGState { dict_name } => {
                    let entry = |key| self.entry(resources, &["ExtGState", &dict_name, key]);
                    let settings = [
                        entry("ca").map(|alpha| number(&alpha) < 1.0),
                        entry("BM").map(|mode| !matches!(mode.as_name(), Some("Normal" | "Compatible"))),
                        entry("SMask").map(|mask| mask.as_name() != Some("None")),
                    ];
                    state.shows_through.iter_mut().zip(settings).for_each(|(own, new)| *own = new.unwrap_or(*own));
                }
                Op::BeginMarkedContent { tag } | Op::BeginMarkedContentDict { tag, .. } => optional.push(tag == "OC"),
                Op::EndMarkedContent => _ = optional.pop(),

                Op::MoveTo { x, y } => path.push(vec![state.point((x, y))]),
                Op::LineTo { x, y } => path.last_mut().into_iter().for_each(|it| it.push(state.point((x, y)))),
                Op::CurveTo { x1: x, y1: y, x3, y3, .. }
                | Op::CurveToY { x1: x, y1: y, x3, y3 }
                | Op::CurveToV { x2: x, y2: y, x3, y3 } => {
                    path.last_mut().into_iter().for_each(|it| it.extend([(x, y), (x3, y3)].map(|it| state.point(it))));
                }
                Op::Rectangle { x, y, width, height } => path.push(state.corners([x, y, x + width, y + height]).into()),
                Op::ClipNonZero | Op::ClipEvenOdd => {
                    state.clip = common(state.clip, bounds(path.iter().flatten()));
                    state.shows_through[3] |= !matches!(&path[..], [only] if is_rectangle(only));
                }
                Op::Fill
                | Op::FillEvenOdd
                | Op::FillStroke
                | Op::FillStrokeEvenOdd
                | Op::CloseFillStroke
                | Op::CloseFillStrokeEvenOdd => self.fill(&std::mem::take(&mut path), &state, optional.contains(&true)),
                Op::Stroke | Op::CloseAndStroke => {
                    let width = state.line_width * state.matrix.stroke_scale();
                    let [left, bottom, right, top] = bounds(std::mem::take(&mut path).iter().flatten());
                    if width > BROAD_STROKE {
                        self.add_unknown([left - width, bottom - width, right + width, top + width], &state);
                    }
                }
                Op::EndPath => path.clear(),
                Op::PaintShading { .. } => self.add_unknown(EVERYWHERE, &state),
                Op::InlineImage { dict, .. } => self.add_picture(&Object::Dictionary(*dict), &state),
                Op::Do { name } => self.add_object(resources, &name, &state, optional.contains(&true), depth),

                Op::BeginText => line = Matrix::identity(),
                Op::Tm { a, b, c, d, e, f } => line = Matrix { a, b, c, d, e, f },
                Op::Td { tx, ty } => line = Matrix::translation(tx, ty).multiply(&line),
                Op::TD { tx, ty } => (line, state.leading) = (Matrix::translation(tx, ty).multiply(&line), -ty),
                Op::TL { leading } => state.leading = leading,
                Op::Tr { render } => state.text_mode = render,
                Op::Tj { .. } | Op::TJ { .. } => self.add_text(&line, &state),
                Op::TStar => line = Matrix::translation(0.0, -state.leading).multiply(&line),
                Op::Quote { .. } | Op::DoubleQuote { .. } => {
                    line = Matrix::translation(0.0, -state.leading).multiply(&line);
                    self.add_text(&line, &state);
                }
                _ => {}
            }
        }
    }

    fn entry(&self, object: &Object, keys: &[&str]) -> Option<Object> {
        let found = self.document.resolve_object(object.as_dict()?.get(*keys.first()?)?).ok()?;
        if keys.len() == 1 { Some(found) } else { self.entry(&found, &keys[1..]) }
    }

    fn fill(&mut self, path: &[Vec<Point>], state: &State, is_optional: bool) {
        // One outline inside another makes a hole.
        let whole = bounds(path.iter().flatten());
        let has_hole = path.len() > 1 && path.iter().any(|outline| bounds(outline) == whole);
        let is_opaque = !is_optional && !has_hole && !state.has_pattern && !state.shows_through.contains(&true);
        self.painting.layers.extend(path.iter().filter(|outline| outline.len() > 2).map(|outline| Layer {
            area: common(bounds(outline), state.clip),
            is_solid: is_opaque && is_rectangle(outline),
            colour: state.colour,
        }));
    }

    fn add_unknown(&mut self, area: Area, state: &State) {
        self.painting.layers.push(Layer { area: common(area, state.clip), is_solid: false, colour: None });
    }

    fn add_text(&mut self, line: &Matrix, state: &State) {
        self.painting.texts.push(Text {
            origin: state.point((line.e, line.f)),
            layers_below: self.painting.layers.len(),
            colour: state.colour.filter(|_| state.text_mode == 0),
            is_invisible: state.text_mode == 3,
        });
    }

    fn add_picture(&mut self, picture: &Object, state: &State) {
        let side = |keys: [&str; 2]| keys.iter().find_map(|key| self.entry(picture, &[key])?.as_integer()).unwrap_or(0);
        let pixels = side(["Width", "W"]).saturating_mul(side(["Height", "H"]));
        let area = common(bounds(&state.corners([0.0, 0.0, 1.0, 1.0])), state.clip);
        self.painting.pictures.push(Picture { area, pixels });
        self.add_unknown(area, state);
    }

    fn add_object(&mut self, resources: &Object, name: &str, state: &State, is_optional: bool, depth: usize) {
        let Some(object) = self.entry(resources, &["XObject", name]) else { return };
        if self.entry(&object, &["Subtype"]).is_some_and(|kind| kind.as_name() == Some("Image")) {
            return self.add_picture(&object, state);
        }
        let numbers = |key| Some(self.entry(&object, &[key])?.as_array()?.iter().map(number).collect::<Vec<_>>());
        let mut inner = state.clone();
        if let Some(&[a, b, c, d, e, f]) = numbers("Matrix").as_deref() {
            inner.matrix = Matrix { a, b, c, d, e, f }.multiply(&state.matrix);
        }
        if let Some(&[left, bottom, right, top]) = numbers("BBox").as_deref() {
            inner.clip = common(inner.clip, bounds(&inner.corners([left, bottom, right, top])));
        }
        inner.shows_through[3] =
            state.shows_through.contains(&true) || is_optional || self.entry(&object, &["OC"]).is_some();
        match object.decode_stream_data().ok().filter(|_| depth > 0 && !self.document.is_encrypted()) {
            // A form that has no resources of its own could call itself.
            Some(content) => match self.entry(&object, &["Resources"]) {
                Some(own) if own != *resources => self.run(&content, &own, inner, depth - 1),
                _ => self.run(&content, resources, inner, (depth - 1).min(1)),
            },
            None => self.add_unknown(EVERYWHERE, &inner),
        }
    }
}

impl State {
    fn set_colour(&mut self, components: &[f32]) {
        (self.colour, self.has_plain_colours, self.has_pattern) = (colour(components), true, false);
    }

    fn point(&self, (x, y): Point) -> Point {
        let point = self.matrix.transform_point(x, y);
        (point.x, point.y)
    }

    fn corners(&self, [left, bottom, right, top]: Area) -> [Point; 4] {
        [(left, bottom), (right, bottom), (right, top), (left, top)].map(|corner| self.point(corner))
    }
}

fn colour(components: &[f32]) -> Option<Colour> {
    match *components {
        [grey] => Some([grey; 3]),
        [red, green, blue] => Some([red, green, blue]),
        [cyan, magenta, yellow, black] => Some([cyan, magenta, yellow].map(|ink| (1.0 - ink) * (1.0 - black))),
        _ => None,
    }
}

fn number(object: &Object) -> f32 {
    object.as_real().or(object.as_integer().map(|it| it as f64)).unwrap_or(0.0) as f32
}

pub fn bounds<'a>(points: impl IntoIterator<Item = &'a Point>) -> Area {
    let widen =
        |[left, bottom, right, top]: Area, &(x, y): &Point| [left.min(x), bottom.min(y), right.max(x), top.max(y)];
    points.into_iter().fold([f32::MAX, f32::MAX, f32::MIN, f32::MIN], widen)
}

fn common(a: Area, b: Area) -> Area {
    [a[0].max(b[0]), a[1].max(b[1]), a[2].min(b[2]), a[3].min(b[3])]
}

pub fn holds([left, bottom, right, top]: &Area, (x, y): Point) -> bool {
    (*left..=*right).contains(&x) && (*bottom..=*top).contains(&y)
}

fn is_rectangle(outline: &[Point]) -> bool {
    let mut edges = outline.iter().zip(outline.iter().cycle().skip(1));
    matches!(outline.len(), 4 | 5) && edges.all(|(a, b)| (a.0 - b.0).abs().min((a.1 - b.1).abs()) < 0.1)
}
