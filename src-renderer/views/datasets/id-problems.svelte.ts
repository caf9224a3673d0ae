import { SvelteMap } from 'svelte/reactivity';
import type { ImportedPredictions } from '../../../src-main/contract/datasets.ts';

/** By run id: imports with missing, unknown or repeated ids, until the user dismisses them. */
export const idProblems = new SvelteMap<number, ImportedPredictions>();
