import type { FoundRefusals } from '../contract/refusals.ts';
import type { Run } from '../contract/runs.ts';
import { countsRefusals } from '../domain/refusals.ts';
import { plural, score } from './wording.ts';

/** What a change of a run's refusals did. */
export function describeCounted({ run, refusals }: FoundRefusals & { run: Run }): string {
  const state = countsRefusals(run.refusalRule)
    ? `${plural(refusals, 'refusal')} of ${run.name} now ${refusals === 1 ? 'counts' : 'count'} as no answer`
    : `Every answer of ${run.name} counts as it was given`;
  const scores = `: EM ${score(run.em, 2)}, F1 ${score(run.f1, 2)}, contains ${score(run.contains, 2)}`;
  return `${state}${run.em === null ? '' : scores}.`;
}
