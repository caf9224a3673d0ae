import type { DatasetOrigin, Dataset, GoldVersion, NotedPassage } from '../../contract/datasets.ts';
import { UserError } from '../../contract/errors.ts';
import type { Mark } from '../../domain/marks.ts';
import { seededRandom, shuffle } from '../../domain/random.ts';
import { batches } from '../jobs/batches.ts';
import type { JobContext } from '../jobs/runner.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { Families } from '../lineage/families.ts';
import { requireFreeName, requireDataset, together } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { createDataset } from './create.ts';

export interface Split {
  datasetId: number;
  /** The second part's share of the questions. */
  fraction: number;
  names: [string, string];
  seed: number;
  gold?: GoldVersion;
  labelledOnly?: boolean;
}

/** The passages of one family, which must stay on one side, by their places in the dataset. */
export interface Group {
  domain: string;
  places: number[];
  questions: number;
}

export async function groupPassages(
  { db }: Workspace,
  passages: Iterable<NotedPassage>,
  job: JobContext,
): Promise<Group[]> {
  const families = new Families(db);
  const groups = new Map<Mark, Group>();
  let place = 0;
  for await (const batch of batches(passages, job)) {
    for (const { domain, text, questions } of batch) {
      const family = families.ofPassage(text);
      const group = groups.get(family) ?? { domain, places: [], questions: 0 };
      group.places.push(place++);
      group.questions += questions.length;
      groups.set(family, group);
    }
  }
  return [...groups.values()];
}

/** Takes each domain's share in a seeded order; what one domain falls short by, the next makes up. */
function holdOut(groups: Group[], fraction: number, seed: number): Group[] {
  const random = seededRandom('split', seed);
  const held: Group[] = [];
  let wanted = 0;
  for (const inDomain of Map.groupBy(groups, ({ domain }) => domain).values()) {
    wanted += fraction * inDomain.reduce((sum, { questions }) => sum + questions, 0);
    for (const group of shuffle(inDomain, random)) {
      if (group.questions >= 2 * wanted) continue;
      held.push(group);
      wanted -= group.questions;
    }
  }
  const smallest = groups.reduce((a, b) => (b.questions < a.questions ? b : a));
  if (held.length === 0) return [smallest];
  return held.length === groups.length ? held.filter((group) => group !== smallest) : held;
}

export function checkSplitNames(workspace: Workspace, names: Split['names']): void {
  if (names[0] === names[1]) throw new UserError('usage', 'The two parts need different names.');
  for (const name of names) requireFreeName(workspace, 'dataset', name);
}

/** Makes two datasets that share no passage. */
export async function splitDataset(workspace: Workspace, split: Split, job: JobContext): Promise<[Dataset, Dataset]> {
  const { datasetId, fraction, names, seed, gold = 'imported', labelledOnly } = split;
  checkSplitNames(workspace, names);
  const parent = requireDataset(workspace, datasetId);
  const edits = job.editsOf?.(datasetId);
  const { passages, corrections } = editedDataset(workspace, datasetId, { gold, labelledOnly, edits });
  const corrected = corrections.size;
  job.report({ phase: 'Grouping passages' });
  const groups = await groupPassages(workspace, passages, job);
  const ofLabels = labelledOnly && parent.current.unlabelled > 0;
  if (groups.length < 2) {
    const passage = ofLabels ? 'passage with gold answers' : 'passage';
    throw new UserError('refused', `"${parent.name}" has only one ${passage}, so it cannot be split by passage.`);
  }
  const held = new Set(holdOut(groups, fraction, seed).flatMap(({ places }) => places));

  function* part(isHeldOut: boolean): Generator<NotedPassage> {
    let place = 0;
    for (const passage of passages) {
      job.report({
        phase: `Writing ${names[Number(isHeldOut)]}`,
        done: place,
        total: parent.passages,
        unit: 'passages',
      });
      if (held.has(place++) === isHeldOut) yield passage;
    }
  }
  const create = (isHeldOut: boolean): Promise<Dataset> => {
    const share = `${Number((fraction * 100).toFixed(2))}%`;
    const what = isHeldOut ? `A held-out ${share}` : `What remains after holding out ${share}`;
    const summary = `${what} of ${ofLabels ? 'the labelled questions of ' : ''}${parent.name}, by passage, seed ${seed}${corrected > 0 ? ', with corrected gold' : ''}.`;
    const origin: DatasetOrigin = {
      kind: 'split',
      summary,
      fraction,
      seed,
      isHeldOut,
      corrected,
      fingerprint: parent.fingerprint,
    };
    return createDataset(
      workspace,
      { name: names[Number(isHeldOut)], origin, parentId: datasetId },
      part(isHeldOut),
      job,
    );
  };
  return together(workspace, async () => [await create(false), await create(true)]);
}
