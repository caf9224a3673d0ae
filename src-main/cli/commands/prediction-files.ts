import { resolve } from 'node:path';
import type { Command } from 'commander';
import { describeIdProblems } from '../../present/imports.ts';
import { plural, score } from '../../present/wording.ts';
import { action, type Groups } from '../action.ts';

const IDS_NAMED = 10;

export function predictionFileCommands(_program: Command, groups: Groups): void {
  groups.import
    .command('predictions')
    .description("import a model's answers as a run")
    .argument('<file>', 'Id,Predicted CSV, {id: text} JSON or nbest_predictions.json')
    .requiredOption('--dataset <name>', 'the dataset that it answers')
    .requiredOption('--name <name>', "the new run's name")
    .option('--sheet <name>', "a workbook's sheet")
    .action(
      action(
        async (
          { core, run, note },
          path: string,
          { dataset, name, sheet }: { dataset: string; name: string; sheet?: string },
        ) => {
          const result = await run('predictions.import', {
            file: { path: resolve(path), sheet },
            datasetId: core.idOf('dataset', dataset),
            name,
          });
          for (const line of describeIdProblems(result, IDS_NAMED)) note(line.replace(/\p{Cc}/gu, ' '));
          const scores = result.em === null ? '' : `, EM ${score(result.em, 2)}, F1 ${score(result.f1, 2)}`;
          return { json: result, text: `Imported ${result.name}: ${plural(result.answered, 'answer')}${scores}.` };
        },
      ),
    );

  groups.export
    .command('predictions')
    .description("write a run's answers to a file")
    .argument('<run>')
    .requiredOption('--out <file>', '.csv: the Id,Predicted submission format; .json: {id: text}')
    .action(
      action(async ({ core, run }, name: string, { out }: { out: string }) => {
        const result = await run('predictions.export', { runId: core.idOf('run', name), file: resolve(out) });
        return { json: result, text: `Wrote ${plural(result.answered, 'answer')} to ${result.file}.` };
      }),
    );
}
