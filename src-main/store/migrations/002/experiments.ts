/** The name of the experiment that made an item. It outlives the experiment, so that removing one floods no list. */
const madeBy = (kind: string, inTrials: string): string => `
ALTER TABLE ${kind}s ADD COLUMN experiment TEXT;
UPDATE ${kind}s SET experiment = (
  SELECT name FROM experiments WHERE id IN (
    SELECT experiment_id FROM experiment_work WHERE ${kind}_id = ${kind}s.id UNION ${inTrials})
  ORDER BY id LIMIT 1);`;

export const experimentChanges = `
-- What an experiment's names meant when it was made. An id outlives its item, so that finished work is still found.
CREATE TABLE experiment_inputs (
  experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
  kind TEXT NOT NULL CHECK (kind IN ('dataset', 'model', 'run')),
  name TEXT NOT NULL,
  item_id INTEGER,
  -- For a model that is not of the workspace: its folder or hub name.
  location TEXT,
  PRIMARY KEY (experiment_id, kind, name)
) STRICT;
CREATE INDEX experiment_inputs_by_item ON experiment_inputs (kind, item_id);
INSERT INTO experiment_inputs
  SELECT e.id, 'dataset', value ->> 0, value ->> 1, NULL FROM experiments e, json_each(inputs, '$.datasets')
  ORDER BY e.id, key;
INSERT INTO experiment_inputs
  SELECT e.id, 'model', value ->> 0,
    iif(json_type(value, '$[1]') = 'integer', value ->> 1, NULL), iif(json_type(value, '$[1]') = 'text', value ->> 1, NULL)
  FROM experiments e, json_each(inputs, '$.models') ORDER BY e.id, key;
INSERT OR IGNORE INTO experiment_inputs
  SELECT e.id, 'run', r.name, r.id, NULL FROM experiments e, json_tree(set_ups) part
  JOIN runs r ON r.name = part.value AND r.state = 'ready'
  WHERE part.key = 'weightRun' AND set_ups ->> (part.path || '.weight') = 'f1';

-- What an experiment's starting models, vectors and translators held: a digest, or the commit of a hub model.
CREATE TABLE experiment_files (
  experiment_id INTEGER NOT NULL REFERENCES experiments ON DELETE CASCADE,
  kind TEXT NOT NULL CHECK (kind IN ('model', 'vectors', 'translator')),
  name TEXT NOT NULL,
  digest TEXT NOT NULL,
  PRIMARY KEY (experiment_id, kind, name)
) STRICT;

-- JSON: the corrections and rejections that its data had.
ALTER TABLE experiments RENAME COLUMN inputs TO edits;
UPDATE experiments SET edits = ifnull(edits -> 'edits', '[]');

-- Format 1 stored its default, which dropped checkpoints under the disk budget, like a choice.
UPDATE experiments SET spec = json_set(spec, '$.keep.seeds', 'all');
${madeBy('dataset', 'SELECT NULL')}
${madeBy('model', 'SELECT experiment_id FROM trials WHERE model_id = models.id')}
${madeBy('run', 'SELECT experiment_id FROM trials JOIN trial_runs ON trial_id = trials.id WHERE run_id = runs.id')}
`;
