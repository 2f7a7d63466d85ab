use super::{Ingested, ingested, latin, make, sized};

/// Headings in type of the given sizes, each with a line of text below it.
fn sections(sections: &[(usize, &str, &str)]) -> String {
    let section = |(&(size, title, word), at): (&(usize, &str, &str), usize)| {
        let said = format!("This part of the rules is about the {word}, and it holds for every member of the club.");
        sized(size, 72, 640 - 70 * at, title) + &latin(72, 610 - 70 * at, &said)
    };
    sections.iter().zip(0..).map(section).collect()
}

#[track_caller]
fn assert_under(ingested: &Ingested, word: &str, trail: &str) {
    assert_eq!(ingested.passage(&format!("about the {word}"))["heading"], trail);
}

#[test]
fn numbers_nest_headings_that_look_alike() {
    let ingested = ingested(&[sections(&[
        (14, "Part I", "purpose"),
        (14, "1. Boats", "fleet"),
        (14, "1.1 Dinghies", "rigging"),
        (14, "Storage", "racks"),
        (14, "1.2 Yachts", "keels"),
        (14, "2. Fees", "dues"),
        (14, "Part II", "committee"),
    ])]);
    assert_under(&ingested, "racks", "Part I › 1. Boats › 1.1 Dinghies › Storage");
    assert_under(&ingested, "keels", "Part I › 1. Boats › 1.2 Yachts");
    assert_under(&ingested, "dues", "Part I › 2. Fees");
    assert_under(&ingested, "committee", "Part II");
}

#[test]
fn bookmarks_give_the_levels_unless_they_lead_in_a_circle() {
    let page = [sections(&[(14, "Boats", "fleet"), (10, "Dinghies", "rigging"), (14, "Fees", "dues")])];
    let read = |after_fees: &str| {
        let objects = [
            "<< /Type /Catalog /Pages 2 0 R /Outlines 10 0 R >>".to_owned(),
            "<< /First 11 0 R >>".to_owned(),
            "<< /Title (Boats) /Dest [7 0 R /Fit] /First 12 0 R >>".to_owned(),
            "<< /Title (Dinghies) /Dest [7 0 R /Fit] /Next 13 0 R >>".to_owned(),
            format!("<< /Title (Fees) /Dest [7 0 R /Fit] {after_fees} >>"),
        ];
        Ingested::of("rules.pdf", with_catalog(&page, &objects))
    };
    let ingested = read("");
    assert_under(&ingested, "rigging", "Boats › Dinghies");
    assert_under(&ingested, "dues", "Boats › Fees");
    assert_under(&read("/Next 12 0 R"), "dues", "Fees");
}

/// A file of one page, whose catalog is the first of `objects`.
fn with_catalog(page: &[String; 1], objects: &[String]) -> String {
    String::from_utf8(make::pdf_with(page, "", "", objects)).unwrap().replace("/Root 1 0 R", "/Root 9 0 R")
}

#[test]
fn tags_give_the_levels() {
    let tagged = |id: usize, title: &str| format!("/P << /MCID {id} >> BDC {} EMC\n", latin(72, 700 - 80 * id, title));
    let page = tagged(0, "Boats") + &tagged(1, "Dinghies") + &latin(72, 590, "This is about the rigging.");
    let objects = [
        "<< /Type /Catalog /Pages 2 0 R /StructTreeRoot 10 0 R /MarkInfo << /Marked true >> >>",
        "<< /Type /StructTreeRoot /K [11 0 R 12 0 R] >>",
        "<< /Type /StructElem /S /H1 /P 10 0 R /Pg 7 0 R /K 0 >>",
        "<< /Type /StructElem /S /H2 /P 10 0 R /Pg 7 0 R /K 1 >>",
    ];
    let ingested = Ingested::of("rules.pdf", with_catalog(&[page], &objects.map(str::to_owned)));
    assert_under(&ingested, "rigging", "Boats › Dinghies");
}

#[test]
fn a_contents_page_names_the_chapters_and_the_cover_heads_none() {
    let entries = ["Overview", "Boats", "Fees", "Racing"].into_iter().zip(2..);
    let entry = |(title, page): (&str, usize)| {
        latin(72, 600 - 14 * page, title) + &latin(400, 600 - 14 * page, &page.to_string())
    };
    let ingested = ingested(&[
        sized(24, 72, 660, "Harbour Sailing Club") + &entries.map(entry).collect::<String>(),
        sections(&[(14, "OVERVI EW", "purpose")]),
        sections(&[(14, "Boats", "fleet"), (14, "Storage", "racks")]),
        sections(&[(14, "Fees", "dues")]),
        sections(&[(14, "Racing", "buoys")]),
    ]);
    assert_under(&ingested, "purpose", "OVERVIEW");
    assert_under(&ingested, "racks", "Boats › Storage");
}

#[test]
fn a_title_that_opens_every_page_is_a_heading_once() {
    let page = |body: String| sized(20, 72, 740, "Club rules") + &body;
    let ingested =
        ingested(&[page(sections(&[(14, "Boats", "fleet")])), page(latin(72, 700, "More is said about the oars."))]);
    assert_under(&ingested, "oars", "Club rules › Boats");
}
