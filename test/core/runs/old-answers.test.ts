import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import Database from 'better-sqlite3';
import { expect, test } from 'vitest';
import { openCore, root, tempFolder } from '../../support/workspace.ts';

test.each([1, 2])(
  'the runs of format %i get contains and recall against both golds, and keep EM and F1',
  async (format) => {
    const folder = tempFolder();
    const file = join(folder, 'spanwise.db');
    writeFileSync(file, gunzipSync(readFileSync(join(root, `test/fixtures/format-${format}.db.gz`))));
    // The fixture has no wrapped answer, so its wrong one becomes that, as the old format would have stored it.
    const old = new Database(file);
    const crows = old.prepare(`SELECT id, answers ->> 0 AS gold FROM questions WHERE key = 'crows' ORDER BY id`).get();
    old
      .prepare(
        `UPDATE answers SET text = ?, f1 = 0.5, occurrences = 0, corrected = 1, corrected_em = 0, corrected_f1 = 0.25
      WHERE id & 0xffffffff = ?`,
      )
      .run(`Surely ${crows.gold}.`, crows.id);
    old.prepare(`REPLACE INTO gold_corrections VALUES (?, 'answered', '["surely not"]', '[]')`).run(crows.id);
    old.close();

    const core = openCore(folder);
    const id = core.idOf('run', 'guess');
    const score = (gold) => core.call('runs.score', { id, gold, query: 'id:crows' });
    expect(await score('imported')).toMatchObject({ em: 0, f1: 50, contains: 100, recall: 100 });
    expect(await score('corrected')).toMatchObject({ em: 0, f1: 25, contains: 0, recall: 50 });
    expect(await core.call('runs.list', {})).toContainEqual(
      expect.objectContaining({ id, em: 50, contains: 100, notSpans: 1 }),
    );
    const unmeasured = 'SELECT count(*) FROM answers WHERE (em IS NULL) != (recall IS NULL)';
    expect(core.workspace.db.prepare(unmeasured).pluck().get()).toBe(0);
  },
);
