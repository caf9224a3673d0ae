import type { Rescored } from '../contract/scoring.ts';
import { SCORINGS } from '../domain/scoring.ts';
import { plural } from './wording.ts';

const MOST_NAMED = 5;

export function describeRescoring({ dataset, scoring, followed, runs }: Rescored): string {
  const names =
    followed.length > MOST_NAMED ? `${plural(followed.length, 'dataset')} made from it` : followed.join(', ');
  const others = followed.length > 0 ? `, and so ${followed.length > 1 ? 'are' : 'is'} ${names}` : '';
  const scored = runs.length > 0 ? ` ${plural(runs.length, 'run was', 'runs were')} scored again.` : '';
  return `${dataset} is scored as ${SCORINGS[scoring].label}${others}.${scored}`;
}
