import { resolve } from 'node:path';
import type { Command } from 'commander';
import { PASSAGE_LENGTH } from '../../contract/documents.ts';
import type { JobInput } from '../../contract/index.ts';
import { Source } from '../../formats/source.ts';
import { ABSTAINING_MODEL } from '../../present/documents.ts';
import { describeContents } from '../../present/imports.ts';
import { count, plural } from '../../present/wording.ts';
import { action, number, type Groups } from '../action.ts';
import { encodingOption } from '../file-options.ts';
import { table } from '../table.ts';

const START_SHOWN = 70;

interface ListOptions {
  name: string;
  question?: string[];
  file?: string;
  encoding?: string;
}

export function documentCommands(program: Command, groups: Groups): void {
  groups.import
    .command('documents')
    .description('cut text, Markdown, HTML, PDF or Word files, or a table of passages, into a set of passages')
    .argument('<path...>', 'files, and folders that are searched to any depth')
    .requiredOption('--name <name>', "the new set's name")
    .option('--length <characters>', `about the most that a passage holds (default: ${PASSAGE_LENGTH.usual})`, number)
    .option('--column <header>', "a table's column of passages")
    .option('--sheet <name>', "a workbook's sheet")
    .addOption(encodingOption())
    .option('--skip-unreadable', 'leave out a named file that cannot be read, as is done in a folder')
    .action(
      action(async ({ run, note }, paths: string[], options: Omit<JobInput<'documents.import'>, 'paths'>) => {
        const set = await run('documents.import', { ...options, paths: paths.map((path) => resolve(path)) });
        for (const { message, leftOut } of set.notes) note(leftOut > 0 ? `Left out: ${message}` : message);
        const lines = [
          `Imported ${set.name}: ${plural(set.passages, 'passage')} from ${plural(set.documents, 'document')}.`,
          'Write questions on them in the window or with "annotate question", or put a list to them all with "ask-each".',
        ];
        return { json: set, text: lines.join('\n') };
      }),
    );

  groups.list
    .command('passages')
    .description("list a dataset's passages, with their sources")
    .argument('<dataset>')
    .option('--search <text>', 'only those that hold this text, or whose source does')
    .option('--limit <n>', 'default: 100; at most 1000', number)
    .option('--offset <n>', 'how many to pass over first', number)
    .action(
      action(async ({ core }, name: string, options: { search?: string; limit?: number; offset?: number }) => {
        const { total, rows } = await core.call('passages.list', { datasetId: core.idOf('dataset', name), ...options });
        const passages = rows.map(({ number, source, text }) => ({ number, source, text }));
        const lines = passages.map(({ number, source, text }) => [
          String(number),
          source,
          text.slice(0, START_SHOWN).replace(/\s+/g, ' ') + (text.length > START_SHOWN ? '…' : ''),
        ]);
        const shown = `${count(rows.length)} of ${plural(total, 'passage')}.`;
        return { json: { total, passages }, text: `${table(['Number', 'Source', 'Text'], lines)}\n${shown}` };
      }),
    );

  program
    .command('ask-each')
    .description('make a dataset that puts a list of questions to every passage of a set, for "predict" to answer')
    .argument('<dataset>', 'whose passages are asked')
    .requiredOption('--name <name>', "the new dataset's name")
    .option('--question <text...>', 'the questions')
    .option('--file <file>', 'a text file with a question on each line, or a table with a column of them')
    .addOption(encodingOption())
    .action(
      action(async ({ core, run }, source: string, { name, question = [], file, encoding }: ListOptions) => {
        const { readQuestionList } = await import('../../formats/documents/question-list.ts');
        const listed = file ? await readQuestionList(await Source.open(file, undefined, encoding)) : [];
        const questions = [...question, ...listed];
        const made = await run('passages.ask', { datasetId: core.idOf('dataset', source), name, questions });
        const advice = `Answer them with "predict", by a model that has learnt to say "no answer", such as ${ABSTAINING_MODEL}.`;
        return { json: made, text: `Made ${made.name}: ${describeContents(made)}.\n${advice}` };
      }),
    );
}
