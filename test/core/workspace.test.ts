import { mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { Source } from '../../src-main/formats/source.ts';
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

test.each(['models', 'experiments'])('no workspace is made where it would write over numbered %s', (name) => {
  const folder = folderWith([`${name}/2/result.json`]);
  expect(() => openCore(folder)).toThrow(join(name, '2'));
  expect(readdirSync(folder)).toEqual([name]);
});

test.each(['spanwise.db', 'spanwise.db-shm'])('%s is not opened as an input file', async (name) => {
  await expect(Source.open(join(openCore().workspace.folder, name))).rejects.toThrow("is a workspace's database");
});
