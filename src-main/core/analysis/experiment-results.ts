/** An experiment's table, from the runs of its finished trials. */
import { setImmediate } from 'node:timers/promises';
import { UserError } from '../../contract/errors.ts';
import type { Gain, ResultRow, Results, SeedNoise } from '../../contract/experiment-results.ts';
import { seedDifference, spreadOf, type Spread } from '../../domain/statistics/seeds.ts';
import { holm, verdictOf } from '../../domain/statistics/verdict.ts';
import { showValue } from '../../present/wording.ts';
import { answeredDifferently, passageScores, type PassageScores } from '../../store/experiment-scores.ts';
import { listTrials, seedGroups, type StoredExperiment, type StoredTrial } from '../../store/experiments.ts';
import { evaluationSets } from '../experiments/plan.ts';
import { variedSettings } from '../experiments/rows.ts';
import { suggest } from '../experiments/settings.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** A row's finished trials, and each one's scores. */
interface Finished {
  isTrained: boolean;
  trials: StoredTrial[];
  scores: PassageScores[];
}

export async function resultsOf(
  { db }: Workspace,
  { id, name, spec, setUps }: StoredExperiment,
  { set, baseline = spec.baseline ?? setUps[0].name }: { set: number; baseline?: string },
): Promise<Results> {
  const names = setUps.map((setUp) => setUp.name);
  const sets = evaluationSets(spec).map(showValue);
  if (!names.includes(baseline))
    throw new UserError('usage', `No row is named "${baseline}". ${suggest(baseline, names)}`);
  if (set >= sets.length) throw new UserError('usage', `Results are given on ${sets.join(', ')} only.`);

  const all = listTrials(db, id);
  const finished: Finished[] = [];
  for (const [row, { stages }] of setUps.entries()) {
    const trials = all.filter(({ setUp, state }) => setUp === row && state === 'done');
    finished.push({
      isTrained: stages.length > 0,
      trials,
      scores: trials.map(({ runs }) => passageScores(db, runs[set].id)),
    });
    await setImmediate();
  }
  const gains = gainsOver(finished, names.indexOf(baseline));
  const { settings, values } = variedSettings(setUps);
  const rows = finished.map(({ trials }, row): ResultRow => {
    const spread = (pick: (trial: StoredTrial) => number | null): Spread | null => {
      const known = trials.flatMap((trial) => pick(trial) ?? []);
      return known.length > 0 ? spreadOf(known) : null;
    };
    return {
      name: names[row],
      label: row < spec.rows.length || settings.length === 0 ? names[row] : '',
      values: values[row],
      runIds: trials.map(({ runs }) => runs[set].id),
      planned: all.filter(({ setUp }) => setUp === row).length,
      em: spread(({ runs }) => runs[set].em),
      f1: spread(({ runs }) => runs[set].f1),
      picked: trials.some(({ runs }) => runs[set].picked),
      gain: gains.get(row) ?? null,
      steps: spread(({ steps }) => steps)?.mean ?? null,
      seconds: spread(({ seconds }) => seconds)?.mean ?? null,
      bestStep: spread(({ bestStep }) => bestStep)?.mean ?? null,
      batchSize: setUps[row].stages.at(-1)?.train.batchSize ?? null,
    };
  });
  const sizes = finished.flatMap(({ scores }) => scores)[0]?.questions ?? [];
  const questions = sizes.reduce((sum, size) => sum + size, 0);
  return { name, sets, set, questions, passages: sizes.length, baseline, settings, rows };
}

function gainsOver(rows: Finished[], baseline: number): Map<number, Gain> {
  const base = rows[baseline];
  const sizes = base.scores[0]?.questions ?? [];
  if (sizes.length === 0) return new Map();
  const hasNoise = ({ isTrained, trials }: Finished): boolean => trials.length > 1 || !isTrained;
  const compared = [...rows.entries()]
    .filter(([row, { trials }]) => row !== baseline && trials.length > 0)
    .map(([row, other]) => {
      const [em, f1] = (['em', 'f1'] as const).map((metric) =>
        seedDifference(
          sizes,
          base.scores.map((scores) => scores[metric]),
          other.scores.map((scores) => scores[metric]),
        ),
      );
      return { row, em, f1, seedsMeasured: hasNoise(base) && hasNoise(other) };
    });
  const corrected = holm(compared.map(({ f1 }) => f1.p));
  return new Map(
    compared.map(({ row, ...gain }, index) => [
      row,
      { ...gain, verdict: verdictOf(gain.f1.delta, corrected[index], sizes.length) },
    ]),
  );
}

export function seedNoise(
  { db }: Workspace,
  { runIds, questionIds, normalized }: { runIds: number[]; questionIds: number[]; normalized: boolean },
): SeedNoise {
  const groups = runIds.flatMap((runId) => seedGroups(db, runId)).filter((group) => group.length > 1);
  const unstable = new Set(groups.flatMap((group) => answeredDifferently(db, group, questionIds, normalized)));
  return { measured: groups.length > 0, unstable: [...unstable] };
}
