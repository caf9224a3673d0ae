/** The words of an experiment that has not started. */
import { CATALOGUE } from '../contract/catalogue.ts';
import type { DataRef } from '../contract/experiment-file.ts';
import type { Estimate } from '../contract/experiments.ts';

const NEEDS = { data: 'a training set', val: 'a validation set' };

export const describeNeeds = (needs: Estimate['needs']): string =>
  `It still needs ${needs.map((need) => NEEDS[need]).join(' and ')}.`;

/** A dataset by its name, and public ones by their titles. */
export function showData(ref: DataRef): string {
  if (typeof ref === 'string') return ref;
  const titles = ref.catalogue.map((wanted) => {
    const entry = CATALOGUE.find(({ key }) => key === wanted);
    return entry ? `${entry.title} ${entry.part}` : wanted;
  });
  return titles.join(' + ');
}
