import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { annotatedExample } from '../support/annotations.ts';
import { cli, tempFolder } from '../support/workspace.ts';

test('the command line annotates, counts, undoes and exports', async () => {
  const { core } = await annotatedExample();
  const { folder } = core.workspace;
  const run = (...args) => cli(folder, args);
  const fire = ['--dataset', 'village', '--question', 'fire'];

  expect((await run('annotate', 'tag', 'Bad gold', '--dataset', 'village', '--where', 'wrong:all')).json.changed).toBe(
    2,
  );
  await run('annotate', 'tag', 'distractor', ...fire, '--run', 'tuned');
  await run('annotate', 'note', 'Odd', ...fire);
  await run('annotate', 'accept', ...fire, '--run', 'base');
  const ambiguous = await run('annotate', 'gold', ...fire, '--add', 'the');
  expect(ambiguous).toMatchObject({ status: 1, stderr: expect.stringContaining('occurs at 16, 74') });
  await run('annotate', 'gold', ...fire, '--move', 'lightning struck the roof', '--to', 'lightning');
  await run('annotate', 'reviewed', ...fire);
  expect((await run('annotate', 'undo')).json.label).toBe('Mark as reviewed');

  const [, distractor] = (await run('tags', '--dataset', 'village')).json;
  expect(distractor).toMatchObject({ name: 'distractor', questions: 1, onAnswer: { base: 0, tuned: 1 } });

  const file = join(tempFolder(), 'out.json');
  await run('export', 'annotations', 'village', '--out', file);
  expect(JSON.parse(readFileSync(file, 'utf8')).questions[0]).toEqual({
    id: 'fire',
    question: 'Why did it burn down?',
    tags: ['bad-gold'],
    note: 'Odd',
    runs: [{ run: 'tuned', tags: ['distractor'] }],
    accepted: ['lightning'],
    gold: { state: 'answered', answers: ['lightning'], spans: [{ start: 57, end: 66, text: 'lightning' }] },
  });
  expect((await run('import', 'annotations', file, '--dataset', 'village')).json).toMatchObject({ changed: 0 });

  const written = await run('annotate', 'question', 'Who ran?', '--passage', 'Ann ran.', '--answer', 'Ann');
  expect(written.json).toMatchObject({ dataset: 'written', questions: 1 });
});
