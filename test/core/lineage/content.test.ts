import { cpSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { modelDigest, weightsDigest } from '../../../src-main/core/lineage/content.ts';
import { writeTinyModel } from '../../support/tiny-model.ts';
import { openCore, tempFolder } from '../../support/workspace.ts';

afterEach(() => vi.useRealTimers());

test('a model is known by its contents, not by its place or its times', async () => {
  // Late enough for digests to be remembered.
  vi.setSystemTime(Date.now() + 60_000);
  const { workspace } = openCore();
  const folder = await writeTinyModel(join(tempFolder(), 'model'));
  const digest = await modelDigest(workspace, folder);
  const copy = join(tempFolder(), 'copy');
  cpSync(folder, copy, { recursive: true });
  writeFileSync(join(copy, 'README.md'), 'Notes');
  expect(await modelDigest(workspace, copy)).toBe(digest);

  writeFileSync(join(copy, 'tokenizer_config.json'), '{"do_lower_case": false}');
  expect(await modelDigest(workspace, copy)).not.toBe(digest);
  expect(await weightsDigest(workspace, copy)).toBe(await weightsDigest(workspace, folder));

  const weights = join(folder, 'model.safetensors');
  const { atime, mtime, size } = statSync(weights);
  await writeTinyModel(folder, { seed: 2 });
  utimesSync(weights, atime, mtime);
  expect(statSync(weights).size).toBe(size);
  expect(await modelDigest(workspace, folder)).not.toBe(digest);
});
