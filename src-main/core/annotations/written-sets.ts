/** Which dataset takes a written question. */
import type { Dataset } from '../../contract/datasets.ts';
import { listDatasets } from '../../store/datasets.ts';
import { WRITTEN } from '../../store/written.ts';
import { freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The latest first. */
export const writtenDatasets = ({ db }: Workspace): Dataset[] =>
  listDatasets(db)
    .filter(({ origin }) => origin.kind === WRITTEN)
    .reverse();

/** The dataset of that name or, when questions for it went to a copy, the latest such copy. */
export function latestOf(workspace: Workspace, name: string): Dataset | undefined {
  let latest = listDatasets(workspace.db).find((dataset) => dataset.name === name);
  for (const copy of writtenDatasets(workspace).reverse()) if (copy.parentId === latest?.id) latest = copy;
  return latest;
}

/** Where the questions go that are written on a dataset's passages: into itself if it was written here, else beside it. */
export function writingTarget(workspace: Workspace, source: Dataset): { id: number | null; name: string } {
  const target =
    source.origin.kind === WRITTEN
      ? latestOf(workspace, source.name)
      : writtenDatasets(workspace).find(({ origin }) => origin.kind === WRITTEN && origin.passagesFrom === source.id);
  return { id: target?.id ?? null, name: target?.name ?? freeName(workspace, 'dataset', `${source.name}-questions`) };
}
