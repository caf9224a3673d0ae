/** `npm run sample`: makes the sample's predictions again, with the default model before and after fine-tuning. */
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Core } from '../src-main/core/index.ts';
import { resourcesFolder } from '../src-main/paths.ts';
import { ensureTensorFlow } from './setup/tensorflow.ts';

await ensureTensorFlow();
const folder = mkdtempSync(join(tmpdir(), 'spanwise-sample-'));
const core = new Core(folder);
try {
  const { runIds } = await core.run('sample.tune', {});
  for (const [index, name] of ['base', 'tuned'].entries()) {
    const file = join(resourcesFolder, 'sample/predictions', `${name}.json`);
    await core.run('predictions.export', { runId: runIds[index], file });
    const { em, f1 } = await core.call('runs.score', { id: runIds[index] });
    console.log(`${file}: EM ${em}, F1 ${f1}`);
  }
} finally {
  await core.close();
  rmSync(folder, { recursive: true });
}
