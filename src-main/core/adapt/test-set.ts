/** A test set that the user gave. */
import { isLabelledHere, type Dataset } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import type { LeakReport } from '../../contract/leaks.ts';
import { count, plural } from '../../present/wording.ts';
import { createDataset } from '../datasets/create.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { findLeaks, MOST_COVERED } from '../lineage/leaks.ts';
import { freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

export function requireUnleaked(workspace: Workspace, data: Dataset, test: Dataset): LeakReport {
  const leaks = findLeaks(workspace, data.id, test.id);
  const { covered } = leaks;
  if (covered <= MOST_COVERED * test.questions) return leaks;
  throw new UserError(
    'refused',
    `"${data.name}" holds ${count(covered)} of the ${plural(test.questions, 'question')} of the test set "${test.name}", or variants of them. Choose another test set, or none, and Adapt sets some aside.`,
  );
}

/** How many questions `withItsLabels` gives. */
export const questionsTested = (test: Dataset): number =>
  isLabelledHere(test) ? test.current.labelled : test.questions;

/**
 * Runs are scored by a set's imported gold. So of a test set that got labels in Spanwise, the labels are copied, which
 * also keeps the verdict as it is when the labelling goes on.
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
    origin: {
      kind: 'labelled' as const,
      summary: `The labelled questions of ${test.name}, with the gold that was given here`,
    },
    parentId: test.id,
  };
  return createDataset(workspace, wanted, editedDataset(workspace, test.id, { labelledOnly: true }).passages, job);
}
