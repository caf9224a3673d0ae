import { mkdirSync, readdirSync, readFileSync, truncateSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Source } from '../../src-main/formats/source.ts';
import { trainingWorkspace } from '../support/training.ts';
import { openCore, tempFolder } from '../support/workspace.ts';

function folderWith(paths) {
  const folder = tempFolder();
  for (const path of paths) {
    mkdirSync(dirname(join(folder, path)), { recursive: true });
    writeFileSync(join(folder, path), 'mine');
  }
  return folder;
}

test("a workspace made in a project's folder leaves the project's files alone", async () => {
  const paths = ['scratch/notes.txt', 'scratch/old/run.log', 'locks/build', 'models/base/config.json'];
  const folder = folderWith(paths);
  await openCore(folder).close();
  await openCore(folder).close();
  expect(paths.map((path) => readFileSync(join(folder, path), 'utf8'))).toEqual(paths.map(() => 'mine'));
});

test.each(['models', 'experiments', 'job-state'])(
  'no workspace is made where it would write over numbered %s',
  (name) => {
    const folder = folderWith([`${name}/2/result.json`]);
    expect(() => openCore(folder)).toThrow(join(name, '2'));
    expect(readdirSync(folder)).toEqual([name]);
  },
);

test.each(['spanwise.db', 'spanwise.db-shm'])('%s is not opened as an input file', async (name) => {
  await expect(Source.open(join(openCore().workspace.folder, name))).rejects.toThrow("is a workspace's database");
});

test.each([0, 1])('a database that was cut to %i bytes does not open as new', async (size) => {
  const core = openCore();
  await core.close();
  const file = join(core.workspace.folder, 'spanwise.db');
  truncateSync(file, size);
  writeFileSync(`${file}-wal`, 'the latest commits');
  expect(() => openCore(core.workspace.folder)).toThrow('has been emptied');
  expect(readFileSync(file)).toHaveLength(size);
  expect(readFileSync(`${file}-wal`, 'utf8')).toBe('the latest commits');
});

test('a database that is missing beside its log is not made anew', () => {
  const folder = folderWith(['spanwise.db-wal']);
  expect(() => openCore(folder)).toThrow('is missing');
  expect(readdirSync(folder)).toEqual(['spanwise.db-wal']);
});

test('a training does not write over a model that the database does not know', async () => {
  const { core, from, datasetId } = await trainingWorkspace();
  const stranger = join(core.workspace.folder, 'models/1/model.safetensors');
  mkdirSync(dirname(stranger), { recursive: true });
  writeFileSync(stranger, 'mine');
  const { id } = await core.run('train', { name: 'tuned', from, datasetId, settings: { maxSteps: 1 } });
  await core.close();
  openCore(core.workspace.folder);
  expect([id, readFileSync(stranger, 'utf8')]).toEqual([2, 'mine']);
});
