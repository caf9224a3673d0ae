import type { Rescored } from '../contract/scoring.ts';
import { SCORINGS } from '../domain/scoring.ts';
import { plural } from './wording.ts';

export function describeRescoring({ dataset, scoring, followed, runs }: Rescored): string {
  const others = followed.length > 0 ? `, and so ${followed.length > 1 ? 'are' : 'is'} ${followed.join(', ')}` : '';
  const scored = runs.length > 0 ? ` ${plural(runs.length, 'run was', 'runs were')} scored again.` : '';
  return `${dataset} is scored as ${SCORINGS[scoring].label}${others}.${scored}`;
}
