-- From front matter, in lower case.
CREATE TABLE tags (
    tag TEXT NOT NULL,
    document INTEGER NOT NULL REFERENCES documents ON DELETE CASCADE,
    PRIMARY KEY (document, tag)
) STRICT, WITHOUT ROWID;
CREATE INDEX tags_by_name ON tags (tag);

-- Holds all that a filter and a document's name are matched against, so that neither reads whole rows.
CREATE INDEX documents_by_path ON documents (build, path, id, date, title);

-- Tables are read from the stored text when they are asked about. This finds the texts that have a table's rule.
ALTER TABLE contents ADD COLUMN may_have_tables INTEGER
    GENERATED ALWAYS AS (instr(content, '-|') OR instr(content, '- |') OR instr(content, '-:|') OR instr(content, '-: |'));
CREATE INDEX contents_with_tables ON contents (document) WHERE may_have_tables;
