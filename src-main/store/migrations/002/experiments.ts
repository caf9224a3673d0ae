/** The name of the experiment that made an item. It outlives the experiment, so that removing one floods no list. */
const madeBy = (kind: string, inTrials: string): string => `
ALTER TABLE ${kind}s ADD COLUMN experiment TEXT;
UPDATE ${kind}s SET experiment = (
  SELECT name FROM experiments WHERE id IN (
    SELECT experiment_id FROM experiment_work WHERE ${kind}_id = ${kind}s.id UNION ${inTrials})
  ORDER BY id LIMIT 1);`;

export const experimentChanges = `
${madeBy('dataset', 'SELECT NULL')}
${madeBy('model', 'SELECT experiment_id FROM trials WHERE model_id = models.id')}
${madeBy('run', 'SELECT experiment_id FROM trials JOIN trial_runs ON trial_id = trials.id WHERE run_id = runs.id')}
`;
