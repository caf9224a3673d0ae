export const languageChanges = `
-- SQLite cannot take a check off a column, and this one allowed only SQuAD's rules.
ALTER TABLE datasets RENAME COLUMN scoring TO squad_version;
ALTER TABLE datasets ADD COLUMN scoring TEXT NOT NULL DEFAULT 'squad1';
UPDATE datasets SET scoring = squad_version;
ALTER TABLE datasets DROP COLUMN squad_version;

-- An acceptance that a change of scoring made one with another. It comes back under rules that tell them apart.
CREATE TABLE merged_verdicts (
  question_id INTEGER NOT NULL REFERENCES questions ON DELETE CASCADE,
  text TEXT NOT NULL,
  PRIMARY KEY (question_id, text)
) STRICT, WITHOUT ROWID;

-- A mark is part of its word now, and the indexes hold a text's search form. The core fills them again.
DROP TABLE question_search;
DROP TABLE passage_search;
CREATE VIRTUAL TABLE question_search USING fts5 (
  question, gold, content = '', contentless_delete = 1,
  tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
CREATE VIRTUAL TABLE passage_search USING fts5 (
  passage, content = '', contentless_delete = 1,
  tokenize = "unicode61 remove_diacritics 2 categories 'L* N* M* Co'"
);
CREATE TABLE unindexed_passages (id INTEGER PRIMARY KEY REFERENCES passages ON DELETE CASCADE) STRICT;
INSERT INTO unindexed_passages SELECT id FROM passages;
`;
