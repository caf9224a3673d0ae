export const annotationChanges = `
-- A deleted tag keeps its row, since questions and runs in the trash may still carry it.
ALTER TABLE tags ADD COLUMN removed INTEGER NOT NULL DEFAULT 0;

-- Set while a process writes the step in many transactions. Should it die, the step is rolled back.
ALTER TABLE annotation_steps ADD COLUMN owner TEXT;
-- While an undo or a redo is under way: the step that its changes come from.
ALTER TABLE annotation_steps ADD COLUMN source_id INTEGER;
-- No longer in the history. Its changes are removed a few at a time.
ALTER TABLE annotation_steps ADD COLUMN forgotten INTEGER NOT NULL DEFAULT 0;
CREATE INDEX annotation_steps_under_way ON annotation_steps (owner) WHERE owner IS NOT NULL;

-- Redo now takes the undone step with the highest id, where format 1 took the lowest.
CREATE TEMP TABLE renumbered AS
  SELECT id, (SELECT 2 * max(id) + 1 FROM annotation_steps) - id AS new_id FROM annotation_steps WHERE undone;
UPDATE annotation_changes SET step_id = new_id FROM renumbered WHERE step_id = renumbered.id;
UPDATE annotation_steps SET id = new_id FROM renumbered WHERE annotation_steps.id = renumbered.id;
DROP TABLE renumbered;
`;
