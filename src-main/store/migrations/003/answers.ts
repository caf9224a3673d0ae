export const answerChanges = `
-- As em and f1. Only an answer that is partly right differs from its EM here, and the core works those out.
ALTER TABLE answers ADD COLUMN contains INTEGER;
ALTER TABLE answers ADD COLUMN recall REAL;
ALTER TABLE answers ADD COLUMN corrected_contains INTEGER;
ALTER TABLE answers ADD COLUMN corrected_recall REAL;
UPDATE answers SET contains = em, recall = em, corrected_contains = corrected_em, corrected_recall = corrected_em;
CREATE TABLE runs_without_recall (run_id INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE) STRICT;
INSERT INTO runs_without_recall SELECT id FROM runs WHERE state != 'building';

ALTER TABLE runs ADD COLUMN contains REAL;
ALTER TABLE runs ADD COLUMN recall REAL;
-- The answers that are neither in their passage nor equal to a gold, and those of them that share a token with one.
ALTER TABLE runs ADD COLUMN not_spans INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN reworded INTEGER NOT NULL DEFAULT 0;
-- JSON: which refusals count as no answer.
ALTER TABLE runs ADD COLUMN refusal_rule TEXT NOT NULL DEFAULT '{"usual":false,"phrases":[]}';

-- What the answer with the same id said. Its own text is empty for as long as this row is here.
CREATE TABLE refusals (id INTEGER PRIMARY KEY, text TEXT NOT NULL) STRICT;
CREATE TRIGGER run_removed_with_refusals AFTER DELETE ON runs BEGIN
  DELETE FROM refusals WHERE id >= old.id << 32 AND id < (old.id + 1) << 32;
END;
`;
