-- The documents that the index does not yet match, which a search reads from here.
CREATE INDEX index_work_on_documents ON index_work (build, sequence) WHERE kind = 'document';

-- A change to one file looks only at the documents at or below its path.
CREATE INDEX documents_by_origin ON documents (build, origin);
