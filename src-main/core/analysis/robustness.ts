import type { z } from 'zod';
import type { ModelRef } from '../../contract/models.ts';
import type {
  PairedScore,
  Robustness,
  robustnessCalls,
  robustnessInput,
  robustnessJobs,
  RobustnessRow,
} from '../../contract/robustness.ts';
import { PassageSample } from '../../domain/statistics/sample.ts';
import { holm, verdictOf } from '../../domain/statistics/verdict.ts';
import { pairSums, type PairSums } from '../../store/robustness.ts';
import { listRuns } from '../../store/runs.ts';
import { augmentDataset, requireAugmentation } from '../augment/create.ts';
import type { Handlers } from '../jobs/define.ts';
import type { JobContext, Runners } from '../jobs/runner.ts';
import { predictRun } from '../models/predict.ts';
import { locateModel, resolveModel } from '../models/resolve.ts';
import { requireDataset, discardItem, freeName } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

export const robustnessHandlers: Handlers<typeof robustnessCalls> = {
  'robustness.get': (workspace, { datasetId }) => measureRobustness(workspace, datasetId),
};

export const robustnessRunners: Runners<typeof robustnessJobs> = {
  robustness: {
    heavy: true,
    makes: ({ name }) => [{ kind: 'dataset', name }],
    check(workspace, { models }) {
      for (const model of models) locateModel(workspace, model);
    },
    title: (workspace, { datasetId }) => `Test robustness on ${requireDataset(workspace, datasetId).name}`,
    run: testRobustness,
  },
};

async function testRobustness(
  workspace: Workspace,
  input: z.output<typeof robustnessInput>,
  job: JobContext,
): Promise<Robustness> {
  const named: { model: ModelRef; name: string }[] = [];
  for (const model of input.models) {
    const { source } = await resolveModel(workspace, model, job);
    named.push({ model, name: source.name.split(/[\\/]/).findLast(Boolean) ?? source.name });
  }
  const { id } = await augmentDataset(workspace, input, job);
  for (const [i, { model, name }] of named.entries()) {
    try {
      await predictRun(
        workspace,
        { name: freeName(workspace, 'run', `${name}-${input.name}`), models: [model], datasetId: id },
        job,
      );
    } catch (error) {
      // With no run yet there is no test, and the name is better free for another try.
      if (i === 0) workspace.write('dataset', () => discardItem(workspace, 'dataset', id));
      throw error;
    }
  }
  return measureRobustness(workspace, id);
}

function measureRobustness(workspace: Workspace, datasetId: number): Robustness {
  const { db } = workspace;
  const { name, recipe, rejected } = requireAugmentation(workspace, datasetId);
  const rows = listRuns(db, { datasetId }).flatMap((run) => {
    const sums = Map.groupBy(pairSums(db, datasetId, run.id), ({ technique }) => technique);
    return recipe.techniques.map((technique) => ({
      runId: run.id,
      run: run.name,
      technique,
      ...summarise(sums.get(technique) ?? []),
    }));
  });
  const tested = rows.filter(({ f1 }) => f1 !== null);
  const corrected = holm(tested.map(({ f1 }) => f1!.p));
  return {
    datasetId,
    dataset: name,
    setAside: rejected,
    rows: rows.map((row): RobustnessRow => {
      const { passages, f1, ...rest } = row;
      return { ...rest, f1: f1 && { ...f1, verdict: verdictOf(f1.delta, corrected[tested.indexOf(row)], passages) } };
    }),
  };
}

type Tested = PairedScore & { p: number };
type Summary = Pick<RobustnessRow, 'pairs' | 'flips' | 'worse' | 'better'> & {
  passages: number;
  f1: Tested | null;
  em: Tested | null;
};
type Column = Exclude<keyof PairSums, 'technique'>;

/** Variants of one passage rise and fall together, so the passage is what is resampled. */
function summarise(sums: PairSums[]): Summary {
  const total = (column: Column): number => sums.reduce((sum, row) => sum + row[column], 0);
  const scored = sums.filter((row) => row.scored > 0);
  const sample = scored.length > 0 && new PassageSample(scored.map((row) => row.scored));
  const compare = (...columns: [Column, Column]): Tested | null => {
    if (!sample) return null;
    const [original, variant] = columns.map((column) => scored.map((row) => row[column]));
    return { original: sample.mean(original), variant: sample.mean(variant), ...sample.difference(original, variant) };
  };
  return {
    pairs: total('pairs'),
    flips: total('flips'),
    worse: total('worse'),
    better: total('better'),
    passages: scored.length,
    f1: compare('originalF1', 'variantF1'),
    em: compare('originalEm', 'variantEm'),
  };
}
