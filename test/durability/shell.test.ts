/** What the command line says, and its exit status, when it is interrupted or cannot print. */
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { describe, expect, test } from 'vitest';
import { qa, squad } from '../support/datasets.ts';
import { trainingWorkspace } from '../support/training.ts';
import { cliEntry, openCore, tempFolder } from '../support/workspace.ts';

function start({ workspace }, args, stdout = 'pipe') {
  const argv = [cliEntry, ...args, '--workspace', workspace.folder];
  const child = spawn(process.execPath, argv, { stdio: ['ignore', stdout, 'pipe'] });
  const ended = Promise.all([once(child, 'close'), text(child.stderr)]);
  return { child, ended: ended.then(([[status], stderr]) => ({ status, stderr })) };
}

function sheds(count) {
  const file = join(tempFolder(), 'sheds.json');
  const paragraphs = Array.from({ length: count }, (_, n) => [`Shed ${n}.`, qa(`q${n}`, 'What?', ['Shed', 0])]);
  writeFileSync(file, JSON.stringify(squad(...paragraphs)));
  return file;
}

const count = ({ workspace }, rows) => workspace.db.prepare(`SELECT count(*) FROM ${rows}`).pluck().get();

describe.skipIf(process.platform === 'win32')('Ctrl+C', () => {
  test('in an import says that nothing was made, and nothing was', async () => {
    const core = openCore();
    const { child, ended } = start(core, ['import', 'dataset', sheds(50_000), '--name', 'sheds', '--json']);
    const printed = text(child.stdout);
    await expect.poll(() => count(core, 'questions'), { interval: 5 }).toBeGreaterThan(0);
    child.kill('SIGINT');
    expect(await ended).toEqual({ status: 1, stderr: expect.stringContaining('Stopped. Nothing was made.') });
    expect(JSON.parse(await printed)).toEqual({ error: { kind: 'cancelled', message: 'Stopped. Nothing was made.' } });
    expect(await core.call('datasets.list', {})).toEqual([]);
    await expect.poll(() => count(core, 'questions') + count(core, 'datasets')).toBe(0);
  });

  test('after the first part of a split leaves neither', async () => {
    const core = openCore();
    await core.run('datasets.import', { name: 'sheds', files: [{ path: sheds(20_000) }] });
    const { child, ended } = start(core, ['split', 'sheds', '--fraction', '0.9', '--names', 'a,b']);
    await expect.poll(() => count(core, `datasets WHERE name = 'b'`), { interval: 5 }).toBe(1);
    child.kill('SIGINT');
    expect(await ended).toEqual({ status: 1, stderr: expect.stringContaining('Nothing was made') });
    expect(count(core, `datasets WHERE name IN ('a', 'b')`)).toBe(0);
  });

  test('once the item is there does not claim to have stopped it', async () => {
    const core = openCore();
    const { child, ended } = start(core, ['import', 'dataset', sheds(2000), '--name', 'sheds']);
    await expect.poll(() => count(core, `jobs WHERE state = 'done'`), { interval: 1 }).toBe(1);
    child.kill('SIGINT');
    const { status, stderr } = await ended;
    // Null when the signal met a process that was leaving anyway.
    expect([0, null]).toContain(status);
    expect(stderr).not.toContain('Stopped');
  });

  test('while waiting behind another job leaves that job alone', async () => {
    const { core, from, datasetId } = await trainingWorkspace();
    const long = core.queue.add('train', { name: 'long', from, datasetId, settings: { maxSteps: 1e6 } });
    const { child, ended } = start(core, ['predict', from, '--dataset', 'val', '--name', 'later']);
    await expect.poll(() => count(core, `jobs WHERE kind = 'predict'`)).toBe(1);
    child.kill('SIGINT');
    expect(await ended).toEqual({ status: 1, stderr: expect.stringContaining('Nothing was made') });
    expect(core.queue.get(long.id).state).toBe('running');
    expect(count(core, `jobs WHERE state IN ('queued', 'paused')`)).toBe(0);
    await core.close();
  });
});

test.skipIf(!existsSync('/dev/full')).each([[['--json']], [[]]])('output onto a full disk fails: %j', async (flags) => {
  const { ended } = start(openCore(), ['list', 'datasets', ...flags], openSync('/dev/full', 'w'));
  expect(await ended).toEqual({ status: 1, stderr: expect.stringMatching(/^error: .*disk is full.\n$/) });
});

test('output into a closed pipe fails', async () => {
  const { child, ended } = start(openCore(), ['list', 'datasets', '--json']);
  child.stdout.destroy();
  expect(await ended).toEqual({ status: 1, stderr: expect.stringMatching(/^error: .*closed the pipe.\n$/) });
});
