import type { Technique } from '../contract/recipe.ts';
import { answerId } from './answers.ts';
import type { Db } from './database.ts';
import { trainedOnSql } from './lineage/runs.ts';
import { IS_FLIPPED, IS_REJECTED, PAIRED_ANSWERS, VARIANTS } from './variants.ts';

/** A run's F1 on each labelled question, by the corrected gold where there is one. */
export function scoredQuestions(db: Db, runId: number): { key: string; text: string; f1: number }[] {
  return db
    .prepare<[number], { key: string; text: string; f1: number }>(
      `SELECT q.key, q.text, iif(a.corrected, a.corrected_f1, a.f1) AS f1
       FROM runs r JOIN questions q ON q.dataset_id = r.dataset_id CROSS JOIN answers a ON a.id = ${answerId('r.id', 'q.id')}
       WHERE r.id = ? AND NOT a.missing AND iif(a.corrected, a.corrected_f1, a.f1) IS NOT NULL`,
    )
    .all(runId);
}

/** Sums over the variants of one technique whose originals share a passage. Scores run from 0 to 1. */
export interface PairSums {
  technique: Technique;
  /** The originals'. */
  passageId: number;
  pairs: number;
  /** Pairs that have a gold. */
  scored: number;
  originalF1: number;
  variantF1: number;
  originalEm: number;
  variantEm: number;
  flips: number;
  worse: number;
  better: number;
}

/** Both halves of a pair are scored by the gold that the variant was made with. What the run learnt from is left out. */
export function pairSums(db: Db, datasetId: number, runId: number): PairSums[] {
  return db
    .prepare<object, PairSums>(
      `SELECT v.technique, o.passage_id AS passageId, count(*) AS pairs, count(qa.f1) AS scored,
         total(oa.f1) AS originalF1, total(qa.f1) AS variantF1, total(oa.em) AS originalEm, total(qa.em) AS variantEm,
         total(${IS_FLIPPED}) AS flips, total(qa.f1 < oa.f1) AS worse, total(qa.f1 > oa.f1) AS better
       FROM ${VARIANTS} ${PAIRED_ANSWERS} WHERE NOT ${IS_REJECTED} AND NOT qa.missing AND NOT oa.missing AND +q.id NOT IN ${trainedOnSql(':runId')}
       GROUP BY v.technique, o.passage_id`,
    )
    .all({ datasetId, runId });
}
