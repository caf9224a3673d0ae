import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { openDatabase } from '../../src-main/store/database.ts';
import { tempFolder } from '../support/workspace.ts';

const FIRST = `CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')`;
const SECOND = 'ALTER TABLE notes ADD COLUMN author TEXT';
const columns = (db) => db.pragma('table_info(notes)').map(({ name }) => name);

test('commits are synced, and foreign keys hold', () => {
  const db = openDatabase(tempFolder());
  const settings = ['journal_mode', 'synchronous', 'foreign_keys'].map((name) => db.pragma(name, { simple: true }));
  expect(settings).toEqual(['wal', 2, 1]);
  db.close();
});

test('a migration first makes a backup', () => {
  const folder = tempFolder();
  openDatabase(folder, [FIRST]).close();
  const db = openDatabase(folder, [FIRST, SECOND]);
  expect(columns(db)).toEqual(['text', 'author']);
  db.close();

  const backups = readdirSync(folder).filter((name) => name.startsWith('spanwise-format-1-'));
  expect(backups).toHaveLength(1);
  const backup = new Database(join(folder, backups[0]));
  expect(backup.prepare('SELECT * FROM notes').all()).toEqual([{ text: 'kept' }]);
  backup.close();
});

test('a migration that fails changes nothing', () => {
  const folder = tempFolder();
  openDatabase(folder, [FIRST]).close();
  expect(() => openDatabase(folder, [FIRST, `${SECOND}; SELECT * FROM nowhere`])).toThrow('nowhere');
  const db = openDatabase(folder, [FIRST]);
  expect(columns(db)).toEqual(['text']);
  db.close();
});

test('a workspace from a newer version is refused untouched', () => {
  const folder = tempFolder();
  openDatabase(folder, [FIRST, SECOND]).close();
  const contents = () => readdirSync(folder).map((name) => [name, readFileSync(join(folder, name))]);
  const before = contents();
  expect(() => openDatabase(folder, [FIRST])).toThrow('comes from a newer Spanwise');
  expect(contents()).toEqual(before);
});
