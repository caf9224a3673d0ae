import { isLabelledHere, type Dataset } from '../../contract/datasets.ts';
import { createDataset } from '../datasets/create.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

/**
 * Runs are scored by a set's imported gold. So a test set that got labels in Spanwise is copied with them, which also
 * keeps the verdict as it is when the labelling goes on.
 */
export async function withItsLabels(
  workspace: Workspace,
  test: Dataset,
  name: string,
  job: JobContext,
): Promise<Dataset> {
  if (!isLabelledHere(test)) return test;
  const wanted = {
    name: freeName(workspace, 'dataset', name),
    origin: { kind: 'labelled' as const, summary: `${test.name}, with the gold answers that were given here` },
    parentId: test.id,
  };
  return createDataset(workspace, wanted, editedDataset(workspace, test.id).passages, job);
}
