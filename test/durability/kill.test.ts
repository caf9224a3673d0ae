import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, watch } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { Core } from '../../src-main/core/index.ts';
import { seededRandom } from '../../src-main/domain/random.ts';
import { openCheckpoint } from '../../src-main/model/files/checkpoint.ts';
import { writeTinyModel } from '../support/tiny-model.ts';
import { root, tempFolder } from '../support/workspace.ts';

const KILLS_EACH = 25;
const file = join(root, 'resources/sample/train/recipes.json');

/** Kills the victim and its workers at a random moment of their work, and gives what was acknowledged. */
async function killDuring(folder, activity, prefix, from, random) {
  const watcher = watch(join(folder, 'models'));
  const args = [join(import.meta.dirname, 'victim.ts'), folder, activity, prefix, file, from];
  const victim = spawn(process.execPath, args, { detached: true, stdio: ['ignore', 'pipe', 'inherit'] });
  const closed = once(victim, 'close');
  let printed = '';
  victim.stdout.on('data', (chunk) => (printed += chunk));
  // A checkpoint's moment is short, and begins when its folder appears.
  await Promise.race([activity === 'checkpoint' ? once(watcher, 'change') : once(victim.stdout, 'data'), closed]);
  watcher.close();
  await setTimeout(random() * 60);
  process.kill(-victim.pid, 'SIGKILL');
  expect(await closed).toEqual([null, 'SIGKILL']);
  return printed.split('\n').slice(0, -1);
}

test.each(['import', 'annotate', 'augment', 'checkpoint'])(
  `${KILLS_EACH} kills during "%s" lose nothing acknowledged, and leave nothing half made`,
  { timeout: 400_000 },
  async (activity) => {
    const [folder, random] = [tempFolder(), seededRandom(activity)];
    const from = await writeTinyModel(join(tempFolder(), 'tiny'));
    mkdirSync(join(folder, 'models'));
    let core = new Core(folder);
    const { id } = await core.run('datasets.import', { name: 'seed', files: [{ path: file }] });
    const whole = await core.run('augment', {
      name: 'whole',
      datasetId: id,
      recipe: { techniques: ['swap'], rate: 0.3 },
    });
    await core.close();

    const acknowledged = [];
    for (let kill = 0; kill < KILLS_EACH; kill++) {
      acknowledged.push(...(await killDuring(folder, activity, `${activity}-${kill}`, from, random)));
      core = new Core(folder);
      const { db } = core.workspace;
      const column = (sql) => db.prepare(sql).pluck().all();
      expect(db.pragma('integrity_check', { simple: true })).toBe('ok');
      expect(db.pragma('foreign_key_check')).toEqual([]);

      const models = await core.call('models.list', {});
      const held = column(
        'SELECT name FROM datasets UNION SELECT name FROM models UNION SELECT name FROM tags JOIN taggings ON id = tag_id',
      );
      expect(held).toEqual(expect.arrayContaining(acknowledged));
      const sizes = column('SELECT (SELECT count(*) FROM question_facts WHERE dataset_id = datasets.id) FROM datasets');
      expect(new Set(sizes)).toEqual(new Set([20, whole.questions]));
      expect(column(`SELECT name FROM datasets WHERE state != 'ready'`)).toEqual([]);
      expect(readdirSync(join(folder, 'models')).sort()).toEqual(models.map((model) => String(model.id)).sort());
      for (const { checkpoint } of models) await openCheckpoint(checkpoint);
      expect(column(`SELECT id FROM jobs WHERE state IN ('queued', 'running')`)).toEqual([]);
      await core.close();
      expect(existsSync(join(folder, 'scratch')) ? readdirSync(join(folder, 'scratch')) : []).toEqual([]);
    }
  },
);
