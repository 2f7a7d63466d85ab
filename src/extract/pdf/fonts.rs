//! Finds the fonts whose glyphs map to no text.
//!
//! pdf_oxide returns glyph numbers as characters for those, and loses its own mark of that
//! whenever the font has a name.

use std::collections::HashMap;

use pdf_oxide::PdfDocument;
use pdf_oxide::fonts::{FontInfo, MappingProvenance};
use pdf_oxide::object::Object;

/// How far to follow forms within forms.
const FORM_DEPTH: usize = 2;

/// For each font met so far, by name, whether it maps to no text.
#[derive(Default)]
pub struct Fonts(HashMap<String, bool>);

impl Fonts {
    pub fn meet_page(&mut self, document: &PdfDocument, index: usize) {
        if let Ok(page) = document.get_page(index) {
            self.meet(document, &page, FORM_DEPTH);
        }
    }

    pub fn is_unmappable(&self, name: &str) -> bool {
        self.0.get(name) == Some(&true)
    }

    fn meet(&mut self, document: &PdfDocument, holder: &Object, depth: usize) {
        let entry = |object: &Object, key: &str| document.resolve_object(object.as_dict()?.get(key)?).ok();
        let members = |kind| {
            let listed = entry(holder, "Resources").and_then(|resources| entry(&resources, kind));
            let listed = listed.as_ref().and_then(Object::as_dict).into_iter().flat_map(|all| all.values());
            listed.filter_map(|member| document.resolve_object(member).ok()).collect::<Vec<_>>()
        };
        for font in members("Font") {
            if let Some(name) = entry(&font, "BaseFont").as_ref().and_then(Object::as_name) {
                let maps_nothing = || {
                    FontInfo::from_dict(&font, document)
                        .is_ok_and(|font| font.best_mapping_provenance() == MappingProvenance::Fallback)
                };
                self.0.entry(name.to_owned()).or_insert_with(maps_nothing);
            }
        }
        if depth > 0 {
            members("XObject").iter().for_each(|form| self.meet(document, form, depth - 1));
        }
    }
}
