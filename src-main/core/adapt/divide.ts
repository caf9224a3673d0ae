/** Sets the test set aside if there is none, and holds passages out of the rest. No part has unlabelled questions. */
import { UserError } from '../../contract/errors.ts';
import type { Dataset } from '../../contract/datasets.ts';
import { recordWork, updateSetUps, updateSpec } from '../../store/experiments.ts';
import { splitDataset } from '../datasets/split.ts';
import { requireExperiment } from '../experiments/stored.ts';
import { freeName, requireDataset, together } from '../workspace/items.ts';
import type { Session } from './session.ts';
import { requireUnleaked, withItsLabels } from './test-set.ts';

export async function divideData(session: Session): Promise<void> {
  if (session.record.sets) return;
  const { workspace, id } = session;
  const { input, plan } = session.record;
  const job = session.part('Holding passages out');
  const split = (datasetId: number, fraction: number, parts: [string, string]): Promise<[Dataset, Dataset]> => {
    const [kept, held] = parts.map((part) => freeName(workspace, 'dataset', `${input.name}-${part}`));
    const how = { seed: input.seed, gold: 'corrected', labelledOnly: true } as const;
    return splitDataset(workspace, { datasetId, fraction, names: [kept, held], ...how }, job);
  };

  const divide = async (): Promise<Record<keyof Session['sets'], Dataset>> => {
    const data = requireDataset(workspace, input.datasetId);
    const [labels, test] =
      input.testId === undefined
        ? await split(data.id, plan.testShare, ['labels', 'test'])
        : [data, await withItsLabels(workspace, requireDataset(workspace, input.testId), `${input.name}-test`, job)];
    // A leak that was a small share of a partly labelled test set may be most of its labels.
    if (input.testId !== undefined && test.id !== input.testId) requireUnleaked(workspace, data, test);
    const [fit, heldOut] = await split(labels.id, plan.heldOutShare, ['fit', 'held-out']);
    if (fit.trainable === 0 || test.unlabelled === test.questions) {
      throw new UserError('refused', `Too few passages of "${data.name}" have gold answers to hold some of them out.`);
    }
    return { labels, test, fit, heldOut };
  };

  await together(workspace, divide, ({ labels, test, fit, heldOut }) => {
    const { db } = workspace;
    // The test set is not among them: it is the user's from now on, and no row of the experiment can reach it.
    const used = [fit, heldOut, labels];
    for (const made of used.filter((dataset) => dataset.id !== input.datasetId)) {
      recordWork(db, id, 'dataset', `adaptation ${id} dataset ${made.id}`, made.id);
    }
    const experiment = requireExperiment(workspace, id);
    const datasets = used.map((dataset): [string, number] => [dataset.name, dataset.id]);
    updateSetUps(db, { ...experiment, inputs: { ...experiment.inputs, datasets } });
    updateSpec(db, id, { ...experiment.spec, data: fit.name, evaluate: [heldOut.name] });
    session.save({ sets: { labels: labels.id, test: test.id, fit: fit.id, heldOut: heldOut.id } });
  });
}
