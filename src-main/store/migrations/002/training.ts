export const trainingChanges = `
-- What the forms start from. It outlasts the job, which the user may clear.
CREATE TABLE last_choices (job_kind TEXT PRIMARY KEY, input TEXT NOT NULL) STRICT;
INSERT OR REPLACE INTO last_choices SELECT kind, input FROM jobs WHERE kind IN ('train', 'predict') ORDER BY id;
CREATE TRIGGER remember_choices AFTER INSERT ON jobs WHEN NEW.kind IN ('train', 'predict') BEGIN
  INSERT OR REPLACE INTO last_choices VALUES (NEW.kind, NEW.input);
END;
`;
