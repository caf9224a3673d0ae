/** A share of a dataset, in whole passages. With one seed, a larger share holds all of a smaller one. */
import type { Dataset, NotedPassage } from '../../contract/datasets.ts';
import { seededRandom, shuffle } from '../../domain/random.ts';
import { percent } from '../../present/wording.ts';
import { labelledPassages } from '../../store/passages.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { Families, passageFamilies, passageUnits } from '../lineage/families.ts';
import { requireDataset } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createDataset } from './create.ts';
import { groupPassages, type Group } from './split.ts';

interface Share {
  datasetId: number;
  /** Datasets whose passages are left out. */
  withoutIds: number[];
  name: string;
  share: number;
  seed: number;
}

/** Each domain's groups are shuffled and spaced evenly, so that any beginning of the list has the domains' shares. */
function drawingOrder(groups: Group[], seed: number): Group[] {
  const random = seededRandom('share', seed);
  return [...Map.groupBy(groups, ({ domain }) => domain).values()]
    .flatMap((own) => shuffle(own, random).map((group, turn) => ({ group, at: (turn + random()) / own.length })))
    .sort((a, b) => a.at - b.at)
    .map(({ group }) => group);
}

/** The beginning that is nearest to the share, and at least one group. */
function firstShare(groups: Group[], share: number): Group[] {
  let wanted = share * groups.reduce((sum, { questions }) => sum + questions, 0);
  let taken = 0;
  while (taken < groups.length && groups[taken].questions < 2 * wanted) wanted -= groups[taken++].questions;
  return groups.slice(0, Math.max(1, taken));
}

/** The places of about this share of the passages, taken from every domain and in whole families. */
export async function drawPassages(
  workspace: Workspace,
  passages: Iterable<NotedPassage>,
  { share, seed }: Pick<Share, 'share' | 'seed'>,
  job: JobContext,
): Promise<Set<number>> {
  const groups = drawingOrder(await groupPassages(workspace, passages, job), seed);
  return new Set(firstShare(groups, share).flatMap((group) => group.places));
}

/** What the whole share would hold now. */
export function countLabels(
  { db }: Workspace,
  datasetId: number,
  withoutIds: number[],
): { labels: number; passages: number } {
  const units = passageUnits(db, datasetId);
  const without = passageFamilies(db, withoutIds);
  const kept = labelledPassages(db, datasetId).filter(({ passageId }) => !without.has(units.get(passageId)!));
  return {
    labels: kept.reduce((sum, { labels }) => sum + labels, 0),
    passages: new Set(kept.map(({ passageId }) => units.get(passageId))).size,
  };
}

/** With the corrected gold. Unlabelled and generated questions are no labels, and are left out. */
export async function shareOfLabels(workspace: Workspace, wanted: Share, job: JobContext): Promise<Dataset> {
  const { datasetId, withoutIds, name, share, seed } = wanted;
  const parent = requireDataset(workspace, datasetId);
  const { passages } = editedDataset(workspace, datasetId, { labelledOnly: true, edits: job.editsOf?.(datasetId) });
  const families = new Families(workspace.db);
  const without = passageFamilies(workspace.db, withoutIds);
  function* labelled(): Generator<NotedPassage> {
    for (const passage of passages) {
      const questions = passage.questions.filter(({ original }) => !original);
      if (questions.length > 0 && !without.has(families.ofPassage(passage.text))) yield { ...passage, questions };
    }
  }

  job.report({ phase: 'Grouping passages' });
  const places = await drawPassages(workspace, labelled(), wanted, job);
  const summary =
    share < 1
      ? `${percent(share)} of the labelled questions of ${parent.name}, by passage, seed ${seed}.`
      : `The labelled questions of ${parent.name}${withoutIds.length > 0 ? ', less some passages' : ''}.`;
  const origin = { kind: 'share' as const, summary, fingerprint: parent.fingerprint, share, seed };
  const drawn = labelled().filter((_, place) => places.has(place));
  return createDataset(workspace, { name, origin, parentId: datasetId }, drawn, job);
}
