import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { fetchCatalogue } from '../../../src-main/core/datasets/catalogue.ts';
import { importDataset } from '../../../src-main/core/datasets/import.ts';
import { setRejected } from '../../../src-main/store/rejections.ts';
import { datasetBench, lines, qa, squad } from '../../support/datasets.ts';
import { atEnd, tempFolder } from '../../support/workspace.ts';

const { core, folder, file, passages, importContent, importFiles, exportDataset } = datasetBench();
const quietJob = { signal: new AbortController().signal, report() {}, scratch: folder };
const keysOf = (id) => passages(id).flatMap(({ questions }) => questions.map(({ key }) => key));
const sheds = (prefix, size) =>
  squad(
    ...Array.from({ length: size }, (_, i) => [
      `Shed ${prefix}${i} holds rakes.`,
      ...Array.from({ length: 1 + (i % 3) }, (_, j) => qa(`${prefix}${i}-${j}`, 'What?')),
    ]),
  );

test('the fingerprint follows the content, not the names', async () => {
  const [a, b, c] = await Promise.all(
    [sheds('a', 3), sheds('a', 3), sheds('a', 4)].map((content) => importContent(content)),
  );
  expect(a.fingerprint).toBe(b.fingerprint);
  expect(a.fingerprint).not.toBe(c.fingerprint);
});

test('a cancelled import has shown progress, and leaves nothing', async () => {
  const controller = new AbortController();
  const path = file(sheds('c', 6000));
  const seen = [];
  const report = (progress) => seen.push(progress) === 5000 && controller.abort();
  const count = () => core.workspace.db.prepare('SELECT count(*) FROM questions').pluck().get();
  const before = count();
  await expect(
    importDataset(
      core.workspace,
      { name: 'cut', files: [{ path }] },
      { ...quietJob, signal: controller.signal, report },
    ),
  ).rejects.toThrow();
  expect(seen[0].done).toBeLessThan(seen.at(-1).done);
  await core.tidy();
  expect(count()).toBe(before);
});

test('an export has the gold corrections unless told otherwise, and no rejected variant', async () => {
  const { id: datasetId } = await importContent(
    squad(['Oats grew.', qa('a', 'What?', ['grew', 5]), qa('b', 'Why?', ['Oats', 0]), qa('c', 'Eh?')]),
  );
  const [a, b, c] = (await core.call('questions.list', { selection: { datasetId } })).rows.map(({ id }) => id);
  await core.call('annotations.correct', { questionId: a, edit: { action: 'replace', span: { start: 0, end: 4 } } });
  await core.call('annotations.correct', { questionId: b, edit: { action: 'unanswerable' } });
  setRejected(core.workspace.db, c, true);
  const back = async (gold) => importFiles(await exportDataset(datasetId, 'squad', undefined, { gold }));
  expect(await back(undefined)).toMatchObject({
    scoring: 'squad2',
    all: [{ answers: ['Oats'] }, { state: 'unanswerable' }],
  });
  expect(await back('imported')).toMatchObject({
    scoring: 'squad1',
    all: [{ answers: ['grew'] }, { answers: ['Oats'] }],
  });
});

describe('split', () => {
  let splits = 0;
  const split = (datasetId, fraction, seed?) =>
    core.run('datasets.split', { datasetId, fraction, seed, names: [`rest-${++splits}`, `held-${splits}`] });

  test('holds out that share of each domain in whole passages, the same for one seed', async () => {
    const whole = await importFiles(file(sheds('n', 60)), file(sheds('s', 30)));
    const [rest, held] = await split(whole.id, 0.2, 1);
    expect([...keysOf(rest.id), ...keysOf(held.id)].sort()).toEqual(keysOf(whole.id).sort());
    expect(rest.passages + held.passages).toBe(whole.passages);
    expect(held.domains.map(({ questions }) => questions)).toEqual([
      expect.closeTo(24, -0.5),
      expect.closeTo(12, -0.5),
    ]);
    expect(held.parentId).toBe(whole.id);
    expect((await split(whole.id, 0.2, 1))[1].fingerprint).toBe(held.fingerprint);
    expect((await split(whole.id, 0.2, 2))[1].fingerprint).not.toBe(held.fingerprint);
  });

  test('keeps on one side a text under two titles, and a question with those generated from it', async () => {
    const row = (id, context, more = {}) => ({ id, context, question: 'What?', original_id: '', title: '', ...more });
    const families = Array.from({ length: 12 }, (_, i) => [
      row(`${i}:`, `Text ${i}`),
      row(`${i}:twin`, `Text ${i}`, { title: 'Again' }),
      row(`${i}:child`, `Txet ${i}`, { original_id: `${i}:` }),
      row(`${i}:grandchild`, `Txt ${i}`, { original_id: `${i}:child` }),
    ]);
    const parts = await split((await importContent(lines(...families.flat().reverse()))).id, 0.5);
    const [rest, held] = parts.map(({ id }) => new Set(keysOf(id).map((key) => key.split(':')[0])));
    expect([rest.size, held.size, rest.isDisjointFrom(held)]).toEqual([6, 6, true]);
  });

  test('never leaves a part empty, and refuses a single passage', async () => {
    const { id } = await importContent(sheds('t', 2));
    for (const fraction of [0.01, 0.99])
      expect((await split(id, fraction)).map(({ passages }) => passages)).toEqual([1, 1]);
    await expect(split((await importContent(sheds('u', 1))).id, 0.5)).rejects.toThrow('only one passage');
    await expect(split(id, 1)).rejects.toMatchObject({ kind: 'usage' });
  });
});

test('the catalogue downloads once, checks what arrives, and keeps the licence', async () => {
  const body = gzipSync(
    lines({ header: {} }, { context: 'Figs ripen late.', qas: [{ qid: 'f', question: 'What?', answers: ['Figs'] }] }),
  );
  let requests = 0;
  const server = createServer((request, response) => {
    requests++;
    response.writeHead(request.url === '/gone.gz' ? 404 : 200, { 'content-length': body.length }).end(body);
  }).listen(0, '127.0.0.1');
  atEnd(() => server.close());
  await once(server, 'listening');
  const entry = (key, hex) => ({
    ...{ key, title: key, domain: 'orchard', part: 'dev', questions: 1, credit: 'Us', licence: 'CC0' },
    url: `http://127.0.0.1:${server.address().port}/${key}.gz`,
    checksum: { algorithm: 'md5', hex },
  });
  const md5 = createHash('md5').update(body).digest('hex');
  const from = {
    folder: tempFolder(),
    catalogue: [entry('figs', md5), entry('altered', '0'.repeat(32)), entry('gone', md5)],
  };
  const phases = new Set();
  const fetch = (key, name) =>
    fetchCatalogue(
      core.workspace,
      { keys: [key], name },
      { ...quietJob, report: ({ phase }) => phases.add(phase) },
      from,
    );

  expect(await fetch('figs', 'figs')).toMatchObject({
    questions: 1,
    domains: [{ name: 'orchard' }],
    origin: { summary: expect.stringContaining('CC0') },
  });
  await fetch('figs', 'figs again');
  expect(requests).toBe(1);
  expect(phases).toContain('Downloading figs dev');
  await expect(fetch('altered', 'failed')).rejects.toThrow(/checksum/);
  await expect(fetch('gone', 'failed')).rejects.toThrow(/404/);
  await expect(fetch('pears', 'failed')).rejects.toThrow(/no "pears".*figs/);
  expect((await core.call('datasets.list', {})).map(({ name }) => name)).not.toContain('failed');
});
