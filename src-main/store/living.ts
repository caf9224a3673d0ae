/** SQL that tells annotations outside the trash from those that are kept for a restore, and count nowhere until then. */

/** For a row of taggings or notes on a dataset that is in use. */
export const OF_LIVING_RUN = `(run_id IS NULL OR run_id IN (SELECT id FROM runs WHERE state = 'ready'))`;

/** Whether the question, and the run if any, that a row of this table names are outside the trash. */
export const isLiving = (table: string): string => `(
  EXISTS (SELECT 1 FROM question_facts AS f CROSS JOIN datasets AS d ON d.id = f.dataset_id
    WHERE f.id = ${table}.question_id AND d.state = 'ready')
  AND (${table}.run_id IS NULL OR EXISTS (SELECT 1 FROM runs WHERE id = ${table}.run_id AND state = 'ready')))`;
