import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readHtml } from '../../../src-main/formats/documents/html.ts';
import { readMarkdown } from '../../../src-main/formats/documents/markdown.ts';
import { readQuestionList } from '../../../src-main/formats/documents/question-list.ts';
import { Source } from '../../../src-main/formats/source.ts';
import { docx, folderOf, importFiles, passagesOf, pdf } from '../../support/documents.ts';
import { cli, openCore, tempFolder } from '../../support/workspace.ts';

const LONG =
  'The ferry leaves the quay at seven, and is back by noon. In winter it sails only when the wind allows it.';

test('a folder of every kind gives passages with their sources, and says what it left out', async () => {
  const core = openCore();
  const head = (page) => [
    [30, 'Island report'],
    [780, `Page ${page + 4}`],
  ];
  const set = await importFiles(core, {
    'a.TXT': Buffer.from('\ufeffRenée bakes.\r\n\r\nOtto sells.\r\n', 'utf16le'),
    'b.md': '---\ntitle: x\n---\nBefore.\n\n# Mill\n\n## Prices\n\nA *sack* costs\n[nine](http://x.invalid) crowns.\n',
    'c.html': '<title>x</title><nav>Home</nav><h1>Quay</h1><p>Fish &amp; chips<script>1</script><p hidden>No<p>Ice.',
    'd.pdf': pdf(
      [
        ...head(1),
        [100, 'The keeper of the lighthouse climbs the'],
        [112, 'stairs. On the stairs of the old light-'],
        [124, 'house she counts the steps and finds that'],
      ],
      [...head(2), [100, 'there are ninety.'], [130, 'The lens is French.']],
      [],
      [...head(4), [100, 'It was lit in 1874.']],
    ),
    'deep/e.docx': await docx('# Lease', 'The rent is 410 crowns.', '# Notice', 'It is ninety days.'),
    'scan.pdf': pdf([], []),
    'cut.docx': (await docx('Lost.')).subarray(0, 90),
    'old.doc': Buffer.from('d0cf11e0a1b11ae1', 'hex'),
    'photo.png': 'x',
    '.hidden.txt': 'Secret.',
    '~$lock.docx': 'x',
  });
  expect(await passagesOf(core, set)).toEqual([
    ['a.TXT', 'Renée bakes.\n\nOtto sells.'],
    ['b.md', 'Before.'],
    ['b.md › Prices', 'Mill\n\nPrices\n\nA sack costs nine crowns.'],
    ['c.html › Quay', 'Quay\n\nFish & chips\n\nIce.'],
    [
      'd.pdf, pages 1–2',
      'The keeper of the lighthouse climbs the stairs. On the stairs of the old lighthouse she counts the steps and finds that there are ninety.\n\nThe lens is French.',
    ],
    ['d.pdf, page 4', 'It was lit in 1874.'],
    ['deep/e.docx › Lease', 'Lease\n\nThe rent is 410 crowns.'],
    ['deep/e.docx › Notice', 'Notice\n\nIt is ninety days.'],
  ]);
  expect(set).toMatchObject({ documents: 5, passages: 8, questions: 0, origin: { notes: set.notes } });
  expect(set.notes.map(({ message, leftOut }) => [message, leftOut])).toEqual([
    ['1 file of a kind that is not read: photo.png.', 1],
    [expect.stringMatching(/^cut.docx .* cut short/), 1],
    [expect.stringMatching(/^d.pdf has no text on 1 page \(3\)/), 0],
    [expect.stringMatching(/^old.doc .* Save it as .docx/), 1],
    [expect.stringMatching(/^scan.pdf is a scanned PDF/), 1],
  ]);
});

test('lists and tables keep their rows, with or without paragraphs inside', () => {
  const html =
    '<p>Fees:<ul><li><p>Boat<li>Car</ul><table><tr><th>A<th><p>B<tr><td><p>1</p><td>2</table><pre>x\n  y</pre>';
  expect(readHtml(html)).toEqual([{ text: 'Fees:\nBoat\nCar\n\nA | B\n1 | 2\n\nx\n  y' }]);
});

test('no text is swallowed by a tag, and no number joins a raised one', () => {
  expect(readMarkdown('+++\ndraft = true\n+++\nFill <b>in</b> the <title><!-- a --> field.\n\nThen save.')).toEqual([
    { text: 'Fill in the <title> field.\n\nThen save.' },
  ]);
  const html =
    '<script src="a"/><h2><button aria-expanded="false">Size?</button></h2><p hidden="until-found">10<sup>6</sup> m<sup>-2</sup>, 2<sup>nd</sup><button>Copy</button>';
  expect(readHtml(html)).toEqual([{ heading: 'Size?', text: 'Size?\n\n10⁶ m⁻², 2nd' }]);
});

test('sources name no folder above what was imported, unless that tells two apart', async () => {
  const core = openCore();
  const folder = folderOf({ 'ann/mail/a.txt': 'One.', 'x/b.txt': 'Two.', 'y/b.txt': 'Three.', 'z/law/c.txt': 'Four.' });
  const paths = ['ann/mail/a.txt', 'x/b.txt', 'y/b.txt', 'z/law'].map((path) => join(folder, path));
  const passages = await passagesOf(core, await core.run('documents.import', { paths, name: 'apart' }));
  expect(passages.map(([source]) => source)).toEqual(['a.txt', 'x/b.txt', 'y/b.txt', 'law/c.txt']);
});

test.each([
  '# Checklist\n\n- Who, then?\n- When?\n',
  'Question\r\n"Who, then?"\r\nWhen?\r\n',
  'Our list\nNr;Question;Note\n1;Who, then?;\n2;When?;x\n',
  '[{"question": "Who, then?"}, {"question": "When?"}]',
])('a list of questions is read however it was saved: %j', async (list) => {
  const source = await Source.open(join(folderOf({ list }), 'list'));
  expect(await readQuestionList(source)).toEqual(['Who, then?', 'When?']);
});

test('a named file that is past a limit or cannot be read is refused, and leaves nothing', async () => {
  const core = openCore();
  const folder = folderOf({
    'good.txt': 'Fine.',
    'bomb.docx': await docx('a'.repeat(21e6)),
    'huge.txt': Buffer.alloc(21e6, 'a'),
    'deep.html': '<b>'.repeat(3000),
    'blank.md': '\n\n---\n',
    'latin.txt': Buffer.from('Renée', 'latin1'),
  });
  const run = (file, options = {}) =>
    core.run('documents.import', { paths: [join(folder, 'good.txt'), join(folder, file)], name: 'x', ...options });
  await expect(run('bomb.docx')).rejects.toThrow('limit of 20 MB of XML');
  await expect(run('huge.txt')).rejects.toThrow('limit of 20 MB');
  await expect(run('deep.html')).rejects.toThrow('elements within each other');
  await expect(run('blank.md')).rejects.toThrow('holds no text');
  await expect(run('latin.txt')).rejects.toThrow('--encoding');
  await expect(run('absent.txt')).rejects.toThrow('No such file');
  expect(await core.call('datasets.list', {})).toEqual([]);
  expect((await passagesOf(core, await run('latin.txt', { encoding: 'latin1' })))[1]).toEqual(['latin.txt', 'Renée']);
});

test('a table of passages is read however it was saved, and every export reads back the same', async () => {
  const core = openCore();
  const set = await importFiles(core, {
    'a.csv': `Our texts;;\r\n\r\nTitle;TEXT;year\r\nFerry;${LONG};2020\r\n;;\r\n;=Not a formula.;2021\r\n`,
    'b.csv': `text\n"${LONG}"\nOne; two.\n`,
    'c.jsonl': '{"id":"n1","content":"Ice is sold.","meta":{"year":1999}}\n',
  });
  const passages = [
    ['a.csv › Ferry', LONG],
    ['a.csv, row 6', '=Not a formula.'],
    ['b.csv, row 2', LONG],
    ['b.csv, row 3', 'One; two.'],
    ['c.jsonl › n1', 'Ice is sold.'],
  ];
  expect(await passagesOf(core, set)).toEqual(passages);
  for (const extension of ['csv', 'tsv', 'jsonl', 'json']) {
    const file = join(tempFolder(), `out.${extension}`);
    await core.run('datasets.export', { datasetId: set.id, file });
    const again = await core.run('documents.import', { paths: [file], name: extension });
    expect(await passagesOf(core, again)).toEqual(passages);
    expect(again.origin.fields).toEqual(extension === 'json' ? [] : ['year', 'id']);
  }
});

test('documents are told from datasets and predictions, and "import dataset" points to them', async () => {
  const core = openCore();
  const folder = folderOf({
    'prose.txt': `${LONG}\n\n${LONG}\n`,
    'prose.csv': `${LONG}\n`,
    'rows.csv': `id,text\n1,"${LONG}"\n`,
    'a.pdf': pdf([[100, 'Text.']]),
    'questions.txt': `question\tcontext\nWhen?\t${LONG}\n`,
    'foreign.csv': `Frage,text\nWann?,"${LONG}"\n`,
    'answers.csv': 'id,text\n1,seven\n',
  });
  const recognise = (...files) => core.call('documents.recognise', { paths: files.map((file) => join(folder, file)) });
  for (const file of ['prose.txt', 'prose.csv', 'rows.csv', 'a.pdf', '.']) {
    expect(await recognise(file), file).toBe(true);
    const importing = core.run('datasets.import', { files: [join(folder, file)], name: 'x' });
    await expect(importing).rejects.toThrow('use "import documents"');
  }
  for (const file of ['questions.txt', 'foreign.csv', 'answers.csv']) expect(await recognise(file), file).toBe(false);
  expect(await recognise('a.pdf', 'answers.csv')).toBe(false);
});

test('from the command line: import, write, edit, delete, and ask every passage', async () => {
  const workspace = tempFolder();
  const folder = folderOf({ 'a.md': `# Ferry\n\n${LONG}`, 'list.log': '1. When?\r\n\r\n2. Where?\r\n' });
  const run = async (...args) => (await cli(workspace, args)).json;
  expect(await run('import', 'documents', folder, '--name', 'docs')).toMatchObject({ documents: 1, passages: 1 });
  const { dataset, key } = await run(
    'annotate',
    'question',
    'Wen?',
    '--dataset',
    'docs',
    '--on',
    '1',
    '--answer',
    'seven',
  );
  const edited = await run('annotate', 'edit', '--dataset', dataset, '--question', key, '--text', 'When?');
  expect(await run('annotate', 'delete', '--dataset', dataset, '--question', edited.key)).toMatchObject({
    questions: 0,
  });
  const asked = await run('ask-each', 'docs', '--file', join(folder, 'list.log'), '--name', 'asked');
  expect(asked).toMatchObject({ unlabelled: 2, origin: { questions: ['When?', 'Where?'] } });

  // A set that has no other gold is scored by the one given here.
  const answers = join(folderOf({ 'answers.json': '{"p1-q1": "seven"}' }), 'answers.json');
  await run('import', 'predictions', answers, '--dataset', 'asked', '--name', 'found');
  await run('annotate', 'gold', '--dataset', 'asked', '--question', 'p1-q1', '--add', 'seven');
  expect(await run('score', 'found')).toMatchObject({ em: 100, questions: 1 });
  expect(await run('score', 'found', '--gold', 'imported')).toMatchObject({ em: null });
});
