import type { Dependents, NeedingJob } from '../contract/upkeep.ts';
import { plural } from './wording.ts';

export function describeNeed({ id, title, state }: NeedingJob): string {
  const remedy = state === 'paused' ? 'Finish or cancel it first.' : 'Wait for it, or cancel it.';
  return `Job ${id}, "${title}", is ${state} and needs it. ${remedy}`;
}

export function describeDependents({ runsTaken, annotations, kept, tables, experiments }: Dependents): string[] {
  return [
    ...tables.map((name) => `The experiment ${name} loses results from its table, until it is restored.`),
    ...experiments.map((name) => `The experiment ${name} uses it, and may need it for its curves or further trials.`),
    runsTaken.length > 0 && `${plural(runsTaken.length, 'run goes', 'runs go')} with it: ${runsTaken.join(', ')}.`,
    annotations > 0 && `${plural(annotations, 'annotation goes', 'annotations go')} with it.`,
    kept.length > 0 && `Made from it, and kept: ${kept.map(({ kind, name }) => `${kind} ${name}`).join(', ')}.`,
  ].filter((line) => line !== false);
}
