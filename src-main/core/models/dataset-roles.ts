/** What a dataset is likely to be for. Only defaults rest on this. */
import type { Dataset } from '../../contract/datasets.ts';

/** "dev" is no validation set here: results are as often reported on it. */
const WORDS = { training: 'train(ing)?', validation: 'val(id(ation)?)?', test: 'test|held.?out|holdout' };

export const nameSays = (name: string, role: keyof typeof WORDS): boolean =>
  new RegExp(`(^|[^a-z])(${WORDS[role]})([^a-z]|$)`, 'i').test(name);

/** Neither made by an experiment nor perturbed, as a robustness set is. */
export const isPlain = ({ experiment, origin }: Dataset): boolean => experiment === null && origin.kind !== 'augment';
