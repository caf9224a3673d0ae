import { expect, test } from 'vitest';
import { shortNames } from '../../src-renderer/components/short-names.ts';

test.each([
  ['study / plain / seed 1, study / synonyms / seed 1', 'plain, synonyms'],
  ['study / plain / seed 1, study / plain / seed 2', 'seed 1, seed 2'],
  ['study / untrained, study / plain / seed 1', 'untrained, plain / seed 1'],
  ['study / plain, study / plain / seed 1', 'study / plain, study / plain / seed 1'],
  ['study / plain / seed 1', 'study / plain / seed 1'],
  ['base, tuned', 'base, tuned'],
])('%s are shown as %s', (names, shown) => expect(shortNames(names.split(', ')).join(', ')).toBe(shown));
