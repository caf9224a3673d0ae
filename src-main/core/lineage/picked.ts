import type { ModelSource, PredictedOrigin } from '../../contract/models.ts';
import type { Run } from '../../contract/runs.ts';
import { getModel } from '../../store/models.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** The fingerprints of the sets that picked a model's checkpoint, or that of a model it was trained from. */
export function pickingSets(workspace: Workspace, source: ModelSource): string[] {
  const origin = source.kind === 'workspace' ? getModel(workspace.db, source.id)?.origin : undefined;
  if (!origin) return [];
  return [...(origin.validation ? [origin.validation.fingerprint] : []), ...pickingSets(workspace, origin.from)];
}

/** The same for the models behind a run, predicted or voted. An imported run has none. */
export const pickingSetsOfRun = ({ origin }: Run): string[] => (origin as Partial<PredictedOrigin>).pickedOn ?? [];
