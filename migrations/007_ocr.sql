-- What OCR found in each page, so that none is read twice. `file` is the hash of the bytes at `origin`.
CREATE TABLE recognised (
    collection TEXT NOT NULL,
    page BLOB NOT NULL,
    file BLOB NOT NULL,
    origin TEXT NOT NULL,
    lines TEXT NOT NULL,
    PRIMARY KEY (collection, page, file)
) STRICT;
