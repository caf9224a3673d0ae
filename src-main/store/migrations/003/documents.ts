export const documentChanges = `
-- JSON: the other columns of a table of passages. The questions that are put to a passage take them along.
CREATE TABLE passage_fields (id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE, fields TEXT NOT NULL) STRICT;
`;
