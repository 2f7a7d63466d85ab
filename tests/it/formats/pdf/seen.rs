//! What a person sees on a page, where the file's own text says less or more.

use super::{Ingested, SCAN, assert_says, ingested, latin, make, sized, text};
use crate::support::Kb;

#[test]
fn raised_and_lowered_digits_stay_apart_from_figures() {
    let page = latin(72, 700, "The fee is 250")
        + &sized(6, 135, 704, "1")
        + "BT /Latin 10 Tf 72 660 Td (The limit is 10) Tj /Latin 7 Tf 4 Ts (4) Tj /Latin 10 Tf 0 Ts ( cells of CO) Tj \
           /Latin 7 Tf -2 Ts (2) Tj /Latin 10 Tf 0 Ts ( a day.) Tj ET";
    let ingested = ingested(&[page]);
    ingested.passage("The fee is 250¹");
    ingested.passage("The limit is 10⁴ cells of CO₂ a day.");
}

#[test]
fn radio_buttons_and_boxes_show_what_was_chosen() {
    let page = latin(72, 700, "Crossing:")
        + &latin(166, 700, "Single")
        + &latin(266, 700, "Return")
        + &latin(72, 680, "Bicycle:")
        + &latin(166, 680, "Yes")
        + &latin(266, 680, "No");
    let button = |x: usize, y: usize, flags: u32, state: &str| {
        format!("<< /Subtype /Widget /FT /Btn /Ff {flags} /AS /{state} /Rect [{x} {y} {} {}] >>", x + 12, y + 12)
    };
    let fields = [
        button(150, 698, 49152, "Off"),
        button(250, 698, 49152, "b"),
        button(150, 678, 0, "Off"),
        button(250, 678, 0, "Yes"),
    ];
    let ingested =
        Ingested::of("form.pdf", make::pdf_with(&[page], "/Annots [9 0 R 10 0 R 11 0 R 12 0 R]", "", &fields));
    ingested.passage("Crossing: [ ] Single [x] Return");
    ingested.passage("Bicycle: [ ] Yes [x] No");
}

#[test]
fn words_that_cannot_be_seen_are_left_out_unless_asked_for() {
    let page = [
        latin(72, 700, "The buyer is Halvorsen of Bergen."),
        "0 g 128 697 47 12 re f\n".to_owned(),
        latin(72, 670, "Price: ninety"),
        format!("1 g 99 667 40 12 re f 0 g {}", latin(100, 670, "sixty")),
        "BT /Latin 10 Tf 72 640 Td (Delivery is free. ) Tj 1 g (Whitewash) Tj 0 g ET\n".to_owned(),
        format!("q 3 Tr {} Q\n", latin(72, 610, "Inkless")),
        format!("0 0 0.5 rg 70 576 200 14 re f 1 g {} 0 g\n", latin(72, 580, "Reversed type is read.")),
        "BT /Latin 10 Tf 3 Tr 110 520 Td ( ) Tj 0 Tr -38 0 Td (Padding hides nothing after it.) Tj ET\n".to_owned(),
        format!("0.9 g 70 546 200 14 re f 0 g {}", latin(72, 550, "Shaded type is read.")),
    ];
    let file = make::pdf(&[page.concat()], "", "");
    let ingested = Ingested::of("deal.pdf", &file);
    for seen in [
        "The buyer is of Bergen.",
        "Price: sixty",
        "Delivery is free.",
        "Reversed type",
        "hides nothing after it",
        "Shaded type",
    ] {
        ingested.passage(seen);
    }
    let hidden = ["Halvorsen", "ninety", "Whitewash", "Inkless"];
    hidden.iter().for_each(|word| ingested.lacks(word));
    assert_says(&ingested.kb.ok(&["list"]), "left out as hidden by its author: some text");
    let all = Ingested::on(Kb::without_models().with("KB_INGEST__HIDDEN_CONTENT", "true"), &[("deal.pdf", &file)]);
    hidden.iter().for_each(|word| _ = all.passage(word));
}

#[test]
fn the_text_layer_of_a_scan_is_read() {
    let said = |y: usize, what: &str| latin(72, y, &format!("The {what} was surveyed in June and found to be sound."));
    let ingested = ingested(&[format!("{SCAN}3 Tr {}", said(600, "hull")), format!("1 g {}{SCAN}", said(500, "mast"))]);
    assert_eq!(ingested.passage("hull was surveyed")["page"], 1);
    assert_eq!(ingested.passage("mast was surveyed")["page"], 2);
    assert!(!ingested.kb.ok(&["list"]).contains("hidden"));
}

#[test]
fn a_picture_among_text_is_named_and_a_logo_is_not() {
    let page = |place: &str, y: usize| {
        let picture = format!("q {place} cm BI /W 240 /H 100 /CS /G /BPC 1 /F /AHx ID {}> EI Q\n", "F0".repeat(3000));
        picture + &latin(72, y, "The settings of the boiler are as the engineer left them in May.")
    };
    let ingested = ingested(&[page("120 0 0 50 450 720", 600), page("400 0 0 170 72 300", 500)]);
    assert_says(text(&ingested.passage("boiler")), "as the engineer left them");
    assert_says(&ingested.kb.ok(&["list"]), "page 2 is illustrated with a picture that may hold text");
}
