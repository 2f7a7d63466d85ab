//! Subtitles and meeting transcripts (SubRip, WebVTT), as each speaker's sentences, located by time.

use super::pdf::append_line;
use super::writer::Writer;
use super::{Job, Reading, Unread, text, tidy};
use crate::text::static_pattern;

/// A long turn is parted at the next sentence's end.
const PARAGRAPH_BYTES: usize = 400;
/// Automatic captions end no sentence.
const LONGEST_PARAGRAPH: usize = 3 * PARAGRAPH_BYTES;

struct Line {
    seconds: u32,
    speaker: Option<String>,
    text: String,
}

/// What one speaker says at a stretch.
struct Turn {
    speaker: Option<String>,
    text: String,
    captions: Vec<(u32, String)>,
}

pub fn read(bytes: &[u8], _: &Job) -> Reading {
    let source = text::lines(bytes)?;
    let lines = spoken(&source);
    if lines.is_empty() && !source.contains("-->") && source.trim() != "WEBVTT" && !source.is_empty() {
        return Err(Unread::damaged("it has no timed captions"));
    }
    let mut turns: Vec<Turn> = Vec::new();
    for Line { seconds, speaker, text } in lines {
        let speaker = speaker.or_else(|| turns.last()?.speaker.clone());
        let goes_on = |turn: &&mut Turn| {
            let ends_sentence = turn.text.ends_with(['.', '?', '!', '。', '？', '！']);
            turn.speaker == speaker && turn.text.len() < if ends_sentence { PARAGRAPH_BYTES } else { LONGEST_PARAGRAPH }
        };
        match turns.last_mut().filter(goes_on) {
            Some(turn) => {
                append_line(&mut turn.text, &text);
                turn.captions.push((seconds, text));
            }
            None => turns.push(Turn { speaker, captions: vec![(seconds, text.clone())], text }),
        }
    }
    let mut writer = Writer::default();
    for Turn { speaker, text, captions } in turns {
        writer.timed(&(speaker.map(|name| format!("{name}: ")).unwrap_or_default() + &text), &captions);
    }
    Ok(writer.finish().into())
}

fn entity(found: &regex::Captures) -> String {
    match &found[0] {
        "&nbsp;" => " ".to_owned(),
        "&lrm;" | "&rlm;" => String::new(),
        other => quick_xml::escape::unescape(other).unwrap_or(other.into()).into_owned(),
    }
}

fn spoken(source: &str) -> Vec<Line> {
    let cue_start = static_pattern!(r"^(?:([0-9]{1,3}):)?([0-9]{1,2}):([0-9]{1,2})(?:[.,][0-9]+)?\s*-->");
    // A voice tag, or a name and a colon, as meeting programs write it.
    let speaker_name =
        static_pattern!(r"^(?:<v[.\w]* ([^>]+)>|(\p{Lu}[\w.'-]*(?: \p{Lu}[\w.'-]*){0,3}): |(\p{Han}{2,4})(?:：|: ))");
    let tag = static_pattern!(r"</?[A-Za-z][^<>]*>|<[0-9:.]+>|\{\\[^{}]*\}");
    let (mut spoken, mut start, is_rolling) = (Vec::<Line>::new(), None, source.contains("<c>"));
    // In WebVTT a blank line ends a cue, and a note may follow. In SubRip only the next cue's number does.
    let is_web_vtt = source.trim_start().starts_with("WEBVTT");
    let mut lines = source.lines().map(str::trim).filter(|line| is_web_vtt || !line.is_empty()).peekable();
    while let Some(line) = lines.next() {
        let is_cue_number = line.parse::<u32>().is_ok() && lines.peek().is_some_and(|next| cue_start.is_match(next));
        if let Some(time) = cue_start.captures(line) {
            let part = |at| time.get(at).and_then(|it| it.as_str().parse::<u32>().ok()).unwrap_or(0);
            start = Some(part(1) * 3600 + part(2) * 60 + part(3));
            // Rolling captions open with a blank line, and show each line again in the next cue.
            lines.next_if(|next| next.is_empty() && is_rolling);
        } else if line.is_empty() || is_cue_number {
            start = None;
        } else if let Some(seconds) = start {
            let named = speaker_name.captures(line);
            let speaker =
                named.iter().flat_map(|it| it.iter().skip(1)).flatten().next().map(|it| it.as_str().to_owned());
            let words = tag.replace_all(&line[named.map_or(0, |it| it[0].len())..], "");
            let text = tidy::one_line(&static_pattern!(r"&#?\w+;").replace_all(&words, entity));
            if !(text.is_empty() || is_rolling && spoken.last().is_some_and(|last| last.text == text)) {
                spoken.push(Line { seconds, speaker, text });
            }
        }
    }
    spoken
}
