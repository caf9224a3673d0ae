import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dropCheckpoint } from '../../../src-main/core/models/models.ts';
import { backUp } from '../../../src-main/core/upkeep/backup.ts';
import { quietJob, reachStep, trainingWorkspace } from '../../support/training.ts';
import { cli, openCore, tempFolder } from '../../support/workspace.ts';

async function withModel() {
  const { core, from, datasetId, validationId } = await trainingWorkspace();
  const model = await core.run('train', { name: 'tuned', from, datasetId, settings: { maxSteps: 1 } });
  return { core, model, validationId };
}

function overwrite(file, position, bytes) {
  const handle = fs.openSync(file, 'r+');
  fs.writeSync(handle, bytes, 0, bytes.length, position);
  fs.closeSync(handle);
}

test('a backup of an open workspace can be moved, and works there without the original', async () => {
  const { core, model, validationId } = await withModel();
  const weights = fs.readFileSync(join(model.checkpoint, 'model.safetensors'));
  const backup = join(tempFolder(), 'backup');
  expect((await cli(core.workspace.folder, ['backup', backup])).json).toEqual({ folder: backup, models: 1 });
  await expect(core.run('backup', { folder: backup })).rejects.toThrow('is not empty');
  await core.call('items.delete', { kind: 'model', id: model.id });
  await core.call('trash.empty', {});
  const moved = join(tempFolder(), 'moved');
  fs.renameSync(backup, moved);

  const copy = openCore(moved);
  const { checkpoint } = await copy.call('models.get', { id: model.id });
  expect(fs.readFileSync(join(checkpoint, 'model.safetensors')).equals(weights)).toBe(true);
  expect((await copy.run('predict', { name: 'there', models: ['tuned'], datasetId: validationId })).answered).toBe(20);
  expect((await copy.call('jobs.list', {})).filter(({ state }) => state !== 'done')).toEqual([]);
});

test('a backup lies in no workspace, also through a link', async () => {
  const core = openCore();
  const link = join(tempFolder(), 'link');
  fs.symlinkSync(core.workspace.folder, link);
  for (const parent of [core.workspace.folder, link, openCore().workspace.folder])
    await expect(core.run('backup', { folder: join(parent, 'deep/copy') })).rejects.toThrow('inside the workspace');
});

test('a checkpoint that is damaged or missing fails the backup with the cause, and leaves nothing', async () => {
  const { core, model } = await withModel();
  const weights = join(model.checkpoint, 'model.safetensors');
  const whole = join(tempFolder(), 'whole');
  fs.cpSync(model.checkpoint, whole, { recursive: true });
  const parent = tempFolder();
  const harms = [
    [() => overwrite(weights, fs.statSync(weights).size - 4, Buffer.from('harm')), /"tuned" is damaged.*have changed/],
    [() => fs.truncateSync(weights, fs.statSync(weights).size - 4), /"tuned" is damaged.*cut short/],
    [() => fs.rmSync(join(model.checkpoint, 'tokenizer_config.json')), /"tuned" is damaged.*missing/],
    [() => fs.rmSync(model.checkpoint, { recursive: true }), /"tuned" is missing/],
  ];
  for (const [harm, cause] of harms) {
    fs.cpSync(whole, model.checkpoint, { recursive: true });
    harm();
    await expect(core.run('backup', { folder: join(parent, 'backup') })).rejects.toThrow(cause);
    expect(fs.readdirSync(parent)).toEqual([]);
  }
});

test('a damaged database fails the backup', async () => {
  const { core } = await trainingWorkspace();
  const { db, folder } = core.workspace;
  const page = db.prepare(`SELECT rootpage FROM sqlite_schema WHERE name = 'passages'`).pluck().get();
  const pageSize = db.pragma('page_size', { simple: true });
  await core.close();
  overwrite(join(folder, 'spanwise.db'), (page - 1) * pageSize, Buffer.alloc(pageSize, 0xab));

  const parent = tempFolder();
  const { status, json } = await cli(folder, ['backup', join(parent, 'backup')]);
  expect([status, json.error.message]).toEqual([1, expect.stringContaining('database is damaged')]);
  expect(fs.readdirSync(parent)).toEqual([]);
});

test('a checkpoint that is pruned during the backup is dropped in the copy too', async () => {
  const { core, model } = await withModel();
  const folder = join(tempFolder(), 'backup');
  const job = quietJob(({ unit }) => unit === 'models' && dropCheckpoint(core.workspace, model.id));
  expect(await backUp(core.workspace, folder, job)).toEqual({ folder, models: 0 });
  expect(await openCore(folder).call('models.list', {})).toMatchObject([{ name: 'tuned', checkpoint: null }]);
});

/** Gives the id of a training that is paused after its first best checkpoint. */
async function pauseTraining(core, given) {
  const input = { ...given, name: 'paused', settings: { maxSteps: 1_000_000, evalEvery: 2 } };
  const { id } = await core.call('jobs.start', { kind: 'train', input });
  await reachStep(core, id, 3);
  await core.call('jobs.pause', { id });
  await core.call('jobs.wait', { id });
  return id;
}

test("a stopped training's best checkpoint can be kept in the backup", async () => {
  const { core, ...given } = await trainingWorkspace();
  const jobId = await pauseTraining(core, given);
  const folder = join(tempFolder(), 'backup');
  await core.run('backup', { folder });
  const kept = [await openCore(folder).call('trainings.keep', { jobId }), await core.call('trainings.keep', { jobId })];
  const [there, here] = kept.map(({ checkpoint }) => fs.readFileSync(join(checkpoint, 'model.safetensors')));
  expect(there.equals(here)).toBe(true);
});

test('a database that is put back refuses the old log, and leaves alone all that was trained since', async () => {
  const { core, ...given } = await trainingWorkspace();
  const { folder, db, owner } = core.workspace;
  const model = await core.run('train', { ...given, name: 'tuned', settings: { maxSteps: 1 } });
  const backup = join(tempFolder(), 'backup');
  // As it is while its checkpoint is being written.
  db.prepare(`UPDATE models SET state = 'building', owner = ?`).run(owner.id);
  await core.run('backup', { folder: backup });
  db.exec(`UPDATE models SET state = 'ready', owner = NULL`);
  const jobId = await pauseTraining(core, given);
  const file = join(folder, 'spanwise.db');
  const log = join(tempFolder(), 'log');
  fs.copyFileSync(`${file}-wal`, log);
  await core.close();

  fs.copyFileSync(join(backup, 'spanwise.db'), file);
  fs.copyFileSync(log, `${file}-wal`);
  expect(() => openCore(folder)).toThrow(/comes from a backup.*Move spanwise.db-wal/);
  fs.rmSync(`${file}-wal`);
  const restored = openCore(folder);
  for (const name of ['one', 'two']) await restored.run('train', { ...given, name, settings: { maxSteps: 1 } });
  await restored.tidy();
  expect(fs.readdirSync(model.checkpoint)).toContain('model.safetensors');
  expect(fs.readdirSync(join(folder, 'job-state', String(jobId), '1')).join()).toMatch(/best-/);
});
