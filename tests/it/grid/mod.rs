//! The same questions, put to each document.

mod command;
mod conversation;
mod served;
mod values;

use serde_json::Value;

use crate::support::Kb;

const RENT: &str = "How much is the rent?";
const LEASES: [(&str, &str); 3] = [
    (
        "alder.md",
        "# Lease of Alder House\n\nThe rent is £1,150 a month.\n\nThe lease ends on 31 March 2027.\n\n\
         Pets are allowed.\n\nThe property is a flat.\n",
    ),
    (
        "birch.md",
        "# Lease of Birch Lodge\n\nThe rent is £980 a month.\n\nThe lease ends on 30 June 2026.\n\n\
         Pets are not allowed.\n\nThe property is a house.\n",
    ),
    ("cedar.md", "# Lease of Cedar Yard\n\nThe gate is painted green, and the caretaker sweeps the yard.\n"),
];

fn with_leases(kb: Kb) -> Kb {
    LEASES.iter().for_each(|(name, text)| drop(kb.write(&format!("d/leases/{name}"), text)));
    kb.write("d/garage.md", "# Garage\n\nThe rent is £55 a week.\n");
    kb.ok(&["ingest", "d"]);
    kb
}

/// One field of each cell of a column.
fn column(grid: &Value, column: usize, field: &str) -> Value {
    grid["rows"].as_array().unwrap().iter().map(|row| row["cells"][column][field].clone()).collect()
}

fn stored_cells(kb: &Kb) -> u32 {
    let database = rusqlite::Connection::open(kb.data_dir().join("kb.sqlite")).unwrap();
    database.query_row("SELECT count(*) FROM grid_cells", [], |row| row.get(0)).unwrap()
}

/// So many that a grid can be stopped among them.
fn with_many(kb: Kb) -> Kb {
    (0..300).for_each(|number| drop(kb.write(&format!("d/{number:03}.md"), format!("The rent is £{}.", number + 100))));
    kb.ok(&["ingest", "d"]);
    kb
}
