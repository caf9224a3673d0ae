/** The labels that a curve is drawn on, and what an adaptation has found to work on them. */
import type { Tuning } from '../../contract/adapt.ts';
import type { CurveSource } from '../../contract/curve.ts';
import { UserError } from '../../contract/errors.ts';
import type { ModelRef } from '../../contract/models.ts';
import { requireAdaptation } from '../adapt/stored.ts';
import { requireExperiment } from '../experiments/stored.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface Source {
  datasetId: number;
  winner?: { from: ModelRef; tuning: Tuning | null };
}

export function resolveSource(workspace: Workspace, source: CurveSource): Source {
  if ('datasetId' in source) return source;
  const { id, input, isDone, tried } = requireAdaptation(workspace, source.adaptationId);
  const chosen = tried.find(({ outcome }) => outcome === 'chosen');
  if (!isDone || !chosen) throw new UserError('refused', `Adapting "${input.name}" has not finished.`);
  const from = new Map(requireExperiment(workspace, id).inputs.models).get(chosen.from)!;
  return { datasetId: input.datasetId, winner: { from, tuning: chosen.tuning } };
}
