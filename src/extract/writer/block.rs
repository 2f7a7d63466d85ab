//! The blocks that a reader finds, before they have a place in the text.

use crate::extract::table::Grid;

#[derive(Debug, Clone)]
pub enum Block {
    Heading {
        level: usize,
        text: String,
    },
    Paragraph(String),
    /// A list item. `number` is its label as shown, such as `3.` or `(b)`.
    Item {
        depth: usize,
        number: Option<String>,
        text: String,
    },
    Code(String),
    Table(Grid),
    Quote(Vec<Block>),
}

/// The text of some blocks on one line, as a table's cell or a heading needs it.
pub fn flatten(blocks: &[Block]) -> String {
    let mut line = String::new();
    for block in blocks {
        let (separator, text) = match block {
            Block::Heading { text, .. } | Block::Paragraph(text) | Block::Code(text) => (" ", text.clone()),
            Block::Item { number: Some(number), text, .. } => (" ", format!("{number} {text}")),
            Block::Item { text, .. } => ("; ", text.clone()),
            Block::Quote(blocks) => (" ", flatten(blocks)),
            Block::Table(grid) => {
                let rows: Vec<String> =
                    grid.rows.iter().map(|row| row.texts().collect::<Vec<_>>().join(", ")).collect();
                (" ", rows.join("; "))
            }
        };
        if !line.is_empty() {
            line.push_str(if line.ends_with([':', '.', ';']) { " " } else { separator });
        }
        line.push_str(text.trim());
    }
    line
}

/// The blocks of one list item, as they stand in the document: led by the item, with inner lists one level down.
pub fn list_item(number: Option<String>, mut blocks: Vec<Block>) -> Vec<Block> {
    let opening = blocks.iter().take_while(|block| matches!(block, Block::Paragraph(_))).count();
    let mut inner = blocks.split_off(opening);
    for block in &mut inner {
        if let Block::Item { depth, .. } = block {
            *depth += 1;
        }
    }
    if let (0, Some(number), Some(Block::Heading { text, .. })) = (opening, &number, inner.first_mut()) {
        *text = format!("{number} {text}");
    }
    inner.insert(0, Block::Item { depth: 0, number, text: flatten(&blocks) });
    inner
}
