/** The words of an experiment that has not started. */
import type { Estimate } from '../contract/experiments.ts';

const NEEDS = { data: 'a training set', val: 'a validation set' };

export const describeNeeds = (needs: Estimate['needs']): string =>
  `It still needs ${needs.map((need) => NEEDS[need]).join(' and ')}.`;
