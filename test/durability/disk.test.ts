import { execFile, spawnSync } from 'node:child_process';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { writeTinyModel } from '../support/tiny-model.ts';
import { cliEntry, root, tempFolder } from '../support/workspace.ts';

const PRIVATE_MOUNTS = ['--map-root-user', '--mount'];
const canMount = spawnSync('unshare', [...PRIVATE_MOUNTS, 'mount', '-t', 'tmpfs', 'none', tempFolder()]).status === 0;

/** Runs shell lines on a small disk of their own, which holds a workspace with one dataset. */
async function onSmallDisk(lines) {
  const script = `
    mount -t tmpfs -o size=8m none "$DISK"
    spanwise() { "$NODE" "$CLI" "$@" --workspace "$DISK/workspace"; }
    fill() { head -c "$(( ($(df --output=avail "$DISK" | tail -1) - $1) * 1024 ))" /dev/zero >"$DISK/filler"; }
    spanwise import dataset "$SAMPLE/train/recipes.json" --name kept >/dev/null 2>&1
    ${lines}
    spanwise list datasets --json`;
  const from = await writeTinyModel(join(tempFolder(), 'tiny'));
  const places = {
    DISK: tempFolder(),
    NODE: process.execPath,
    CLI: cliEntry,
    SAMPLE: join(root, 'resources/sample'),
    MODEL: from,
  };
  const { stdout, stderr } = await promisify(execFile)('unshare', [...PRIVATE_MOUNTS, 'bash', '-c', script], {
    env: { ...process.env, ...places },
  });
  return {
    errors: stderr.match(/^error: .*/gm),
    stderr,
    datasets: JSON.parse(stdout).map(({ name, questions }) => [name, questions]),
  };
}

test('a full disk gives a clear error and damages nothing', async ({ skip }) => {
  skip(!canMount, 'needs unshare, to mount a small disk');
  const { errors, stderr, datasets } = await onSmallDisk(`
    fill 150
    spanwise import dataset "$SAMPLE"/{train,dev}/*.json --name large
    spanwise train --from "$MODEL" --data kept --name tuned --max-steps 1
    rm "$DISK/filler"; fill 0
    spanwise export dataset kept --out "$DISK/kept.json"
    rm "$DISK/filler"`);
  expect(errors).toEqual(Array(3).fill(expect.stringMatching(/disk (is )?full/)));
  expect(stderr).not.toMatch(/^\s+at /m);
  expect(datasets).toEqual([['kept', 20]]);
});

test('a read-only folder gives a clear error and damages nothing', async ({ skip }) => {
  skip(!canMount, 'needs unshare, to mount a small disk');
  const { errors, datasets } = await onSmallDisk(`
    mount -o remount,bind,ro "$DISK"
    spanwise import dataset "$SAMPLE/dev/recipes.json" --name other
    mount -o remount,bind,rw "$DISK"`);
  expect(errors).toEqual([expect.stringMatching(/read-only|writable/)]);
  expect(datasets).toEqual([['kept', 20]]);
});
