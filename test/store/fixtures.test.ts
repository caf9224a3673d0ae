import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { migrations } from '../../src-main/store/migrations/index.ts';
import { openCore, root, tempFolder } from '../support/workspace.ts';

const schemaOf = ({ workspace }) => workspace.db.prepare('SELECT name, sql FROM sqlite_schema ORDER BY name').all();

test.each(migrations.map((_step, i) => i + 1))(
  'a workspace of format %i opens with all that it held',
  async (format) => {
    const folder = tempFolder();
    const packed = readFileSync(join(root, `test/fixtures/format-${format}.db.gz`));
    writeFileSync(join(folder, 'spanwise.db'), gunzipSync(packed));
    const core = openCore(folder);
    const advice = 'Append a migration or, for a format not yet released, run test/fixtures/make-workspace.ts';
    expect(schemaOf(core), advice).toEqual(schemaOf(openCore()));

    expect(await core.call('datasets.list', {})).toMatchObject([
      { name: 'animals', questions: 2 },
      { name: 'swapped' },
    ]);
    expect(await core.call('models.list', {})).toMatchObject([{ name: 'tuned', steps: 1 }]);
    expect(await core.call('trash.list', {})).toMatchObject([{ kind: 'run', name: 'spare' }]);
    const [{ query }] = await core.call('slices.list', {});
    const score = (query) => core.call('runs.score', { id: core.idOf('run', 'guess'), query });
    expect(await score('')).toMatchObject({ questions: 2, em: 50 });
    expect(await score(`${query} tag:distractor`)).toMatchObject({ questions: 1, em: 0 });
    const questionId = await core.call('annotations.find', {
      datasetId: core.idOf('dataset', 'animals'),
      key: 'crows',
    });
    expect(JSON.stringify(await core.call('annotations.get', { questionId }))).toContain('It answers how long.');
  },
);
