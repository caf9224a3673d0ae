/** Whether a model may say "no answer" when the user has not said. */
import type { ModelSource } from '../../contract/models.ts';
import type { ModelFolder } from '../../engine/model-folder.ts';
import { shortName } from '../../present/models.ts';
import { getDataset } from '../../store/datasets.ts';
import type { JobContext } from '../jobs/runner.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

interface Model {
  source: Pick<ModelSource, 'name'>;
  checkpoint: Pick<ModelFolder, 'defaults'>;
}

/** Not the 2 of "squad-2epochs" or "squad-2e-5". */
const SQUAD_2 = /squad(2|[-_ ]?v2|[-_ ]2(?![a-z]))(?!\d)/i;
/** The hub's cache and transformers' trainer put a model's files below the folder that has its name. */
const SUBFOLDER = /[\\/](snapshots[\\/][\da-f]{40}|checkpoint-\d+)$/;

/** A checkpoint's files do not say what it was tuned on, but by the hub's custom its name does. */
export const isSquad2Name = (name: string): boolean => SQUAD_2.test(shortName(name.replace(SUBFOLDER, '')));

/** Whether it is a SQuAD 2.0 model, or was trained from one. Ours say so in their files, whatever they are called. */
export function comesFromSquad2({ source, checkpoint: { defaults } }: Model): boolean {
  return defaults.abstains === undefined ? isSquad2Name(source.name) : defaults.fromSquad2 === true;
}

/**
 * Ours do as they were trained. Forbidding it to any other would lose it every unanswerable question, and allowing it
 * where there is none could only lose answers. `someUnanswerable` is undefined where there is no dataset.
 */
export function abstainsByDefault(model: Model, someUnanswerable: boolean | undefined): boolean {
  const { abstains, threshold } = model.checkpoint.defaults;
  if (abstains) return true;
  // Only Adapt writes a threshold. Its model must answer everywhere as it was fitted and tested.
  if (threshold !== undefined) return false;
  if (comesFromSquad2(model)) return someUnanswerable ?? true;
  return abstains ?? someUnanswerable ?? false;
}

/** A list that is put to every passage finds no answer in most of them. So does what is made from it. */
function comesFromQuestionList(workspace: Workspace, datasetId: number | null): boolean {
  const dataset = datasetId === null ? undefined : getDataset(workspace.db, datasetId);
  if (!dataset) return false;
  return dataset.origin.kind === 'question-list' || comesFromQuestionList(workspace, dataset.parentId);
}

/** By the imported gold or the corrected one, since a run is scored against either. */
export function hasUnanswerable(workspace: Workspace, datasetId: number, job: Pick<JobContext, 'editsOf'>): boolean {
  const { unanswerable, current } = requireDataset(workspace, datasetId);
  if (unanswerable > 0 || comesFromQuestionList(workspace, datasetId)) return true;
  const edits = job.editsOf?.(datasetId);
  return edits ? edits.corrections.some(([, gold]) => gold.state === 'unanswerable') : current.unanswerable > 0;
}
