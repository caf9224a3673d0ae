import { hash } from 'node:crypto';
import { cpSync, mkdirSync, readFileSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { afterEach, beforeEach, describe, expect, test, vi } from 'vitest';
import { predictionSettings } from '../../../src-main/contract/model-settings.ts';
import { resumeExperiment, runExperiment } from '../../support/experiments.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { trainingWorkspace } from '../../support/training.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

describe('an experiment of format 1 on a hub model', () => {
  /** What Spanwise 0.1 ran to make format-1.db.gz, after one gold correction in `train`. */
  const spec = {
    name: 'old',
    from: 'tests/tiny',
    data: 'train',
    val: 'val',
    seeds: [1],
    stages: [{ train: { maxSteps: 1 } }],
    rows: [
      { name: 'untrained', set: { skip: true } },
      { name: 'plain' },
      { name: 'swapped', set: { techniques: ['swap'], holdout: 0.2 } },
    ],
  };
  const asThen = { ...spec, stages: [{ ...spec.stages[0], holdout: 0 }] };
  let core, repository;

  async function publish(commit) {
    await writeTinyModel(join(repository, 'snapshots', commit), { config: { n_layers: 2 } });
    mkdirSync(join(repository, 'refs'), { recursive: true });
    writeFileSync(join(repository, 'refs', 'main'), commit);
  }

  beforeEach(async () => {
    const cache = tempFolder();
    vi.stubEnv('HF_HUB_CACHE', cache);
    vi.stubEnv('HF_HUB_OFFLINE', '1');
    repository = join(cache, 'models--tests--tiny');
    await publish('a'.repeat(40));
    const folder = tempFolder();
    writeFileSync(join(folder, 'spanwise.db'), gunzipSync(readFileSync(join(import.meta.dirname, 'format-1.db.gz'))));
    core = openCore(folder);
  });
  afterEach(() => vi.unstubAllEnvs());

  test('takes a new seed with its meaning of then, and drops no checkpoint', async () => {
    const { trials, editedSince } = await resumeExperiment(core, { id: 1, addSeeds: [2] });
    expect(trials.map(({ runs }) => runs[0].picked)).toEqual([false, true, false, true, false]);
    expect(trials.map(({ bytes }) => bytes > 0)).toEqual([false, true, true, true, true]);
    const [plain, swapped, newPlain, newSwapped] = (await core.call('models.list', {})).map(({ origin }) => origin);
    expect([newPlain.data, newSwapped.validation]).toEqual([plain.data, swapped.validation]);
    expect([newPlain.data.corrected, editedSince]).toEqual([1, false]);
  });

  test('keeps what it made inside it', async () => {
    const makers = async (kind) => (await core.call(`${kind}.list`, {})).map(({ experiment }) => experiment);
    expect(await makers('datasets')).toEqual([null, null, 'old', 'old', 'old']);
    expect([...(await makers('models')), ...(await makers('runs'))]).toEqual(Array(5).fill('old'));
    expect((await core.call('items.dependents', { kind: 'dataset', id: 1 })).experiments).toEqual(['old']);
  });

  test('lends all its work, and is the same experiment when the holdout of then is stated', async () => {
    const borrower = await runExperiment(core, { ...asThen, name: 'new' });
    expect(borrower.trials.map(({ runs }) => runs[0].id)).toEqual([1, 2, 3]);
    expect((await core.call('experiments.create', { spec: asThen })).name).toBe('old');
    expect((await core.call('experiments.create', { spec })).name).toBe('old-2');
  });

  test('does not go on with another commit', async () => {
    await publish('b'.repeat(40));
    expect((await core.call('experiments.create', { spec: asThen })).name).toBe('old-2');
    expect((await resumeExperiment(core, { id: 1, addSeeds: [2] })).failed).toBe(2);
  });
});

describe('work of format 1 on a folder', () => {
  let core, from, spec, first, weights;

  /** Files the run of the untrained row as format 1 did, and forgets the digests. */
  beforeEach(async () => {
    let validationId;
    ({ core, from, validationId } = await trainingWorkspace());
    weights = join(from, 'model.safetensors');
    utimesSync(weights, 1e9, 1e9);
    spec = { name: 'e', from, data: 'train', val: 'val', stages: [{ skip: true }] };
    first = await runExperiment(core, spec);
    const stamp = [{ kind: 'folder', name: from }, statSync(weights).mtimeMs];
    const key = hash('sha256', JSON.stringify(['predict', stamp, validationId, predictionSettings.parse({})]));
    core.workspace.db.prepare('UPDATE experiment_work SET key = ?').run(key);
    core.workspace.db.exec('DELETE FROM experiment_files');
  });

  const runOf = ({ trials }) => trials[0].runs[0].id;
  const replaceWeights = async () =>
    cpSync(
      join(await writeTinyModel(tempFolder(), { seed: 2, config: { n_layers: 2 } }), 'model.safetensors'),
      weights,
    );

  test('is not done again while the files are untouched', async () => {
    expect(runOf(await runExperiment(core, { ...spec, name: 'other' }))).toBe(runOf(first));
    expect((await runExperiment(core, spec)).id).toBe(first.id);
  });

  test('is not continued once the weights were replaced', async () => {
    await replaceWeights();
    expect((await runExperiment(core, spec)).name).toBe('e-2');
  });

  test('is not lent once the weights were replaced under their old time', async () => {
    core.workspace.db.exec('UPDATE runs SET created_at = created_at - 5000');
    await replaceWeights();
    utimesSync(weights, 1e9, 1e9);
    expect(runOf(await runExperiment(core, { ...spec, name: 'other' }))).not.toBe(runOf(first));
  });
});
