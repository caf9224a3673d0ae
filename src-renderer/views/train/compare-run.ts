import type { SelectionInput } from '../../../src-main/contract/slices.ts';
import { call } from '../../api/index.ts';
import { selection } from '../../state/selection.svelte.ts';

/** Opens Compare on a training's before and after, in that order, when the run is one of the two. */
export async function compareRun(runId: number, otherwise: SelectionInput): Promise<void> {
  const runIds = await call('runs.beforeAndAfter', { runId });
  selection.open('compare', runIds.length > 1 ? { runIds } : otherwise);
}
