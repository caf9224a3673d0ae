/** Keeps a run from winning on `contains` or token recall by saying more. */
import type { Metric } from '../../../contract/report.ts';
import { isOutsized } from '../../../domain/containment.ts';
import type { Judgement } from '../../../domain/statistics/family.ts';
import { isReal, type Verdict } from '../../../domain/statistics/verdict.ts';
import type { Pair } from './agreement.ts';
import type { Values } from './group.ts';
import type { ScoredQuestions } from './scored.ts';

export const rewardsLength = (metric: Metric): boolean =>
  metric === 'contains' || metric === 'recall' || metric === 'adjudicatedContains';

/**
 * A pair's scores, with a tie wherever the higher one is an outsized answer's; undefined where there is no such question.
 * An answer that is a gold, or that a verdict accepts, keeps its win.
 */
export function withoutOutsizedWins(scored: ScoredQuestions, pair: Pair, metric: Metric): [Values, Values] | undefined {
  const { gold, passage, answers } = scored.lengths;
  let ties = 0;
  const [first, second] = [pair, pair.toReversed()].map(([run, rival]) => {
    const { [metric]: own, adjudicatedEm: isRight } = scored.runs[run];
    const other = scored.runs[rival][metric];
    const evened = own.slice();
    for (let question = 0; question < own.length; question++) {
      if (own[question] <= other[question] || isRight[question]) continue;
      if (!isOutsized(answers[run][question], answers[rival][question], gold[question], passage[question])) continue;
      evened[question] = other[question];
      ties++;
    }
    return evened;
  });
  return ties > 0 ? [first, second] : undefined;
}

type Finding = { delta: number; p: number };

/** A difference must hold with and without outsized wins, so the larger p counts. */
export const strictP = (plain: Finding, evened: Finding): number =>
  plain.delta * evened.delta > 0 ? Math.max(plain.p, evened.p) : 1;

/** From the judgement of the scores as they are, and the one that also asks for the same without outsized wins. */
export const blameLength = (plain: Judgement, strict: Judgement): Verdict =>
  isReal(plain.verdict) && !isReal(strict.verdict) ? 'length' : strict.verdict;
