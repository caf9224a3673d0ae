import { resolve } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../../contract/errors.ts';
import type { FileOptions } from '../../contract/formats.ts';
import { META_TYPE_LABELS } from '../../domain/metadata.ts';
import { describeJoin, describeValues } from '../../present/metadata.ts';
import { count } from '../../present/wording.ts';
import { action, type Groups } from '../action.ts';
import { encodingOption } from '../file-options.ts';
import { table } from '../table.ts';

interface ImportOptions extends Pick<FileOptions, 'sheet' | 'encoding'> {
  dataset: string;
  columns?: string;
  replace?: boolean;
}

function idColumn(columns: string): FileOptions['columns'] {
  const [, id] = /^\s*id\s*=(.+)$/is.exec(columns) ?? [];
  if (id === undefined) throw new UserError('usage', 'Name the column of ids as in --columns id=HEADER.');
  return { id: id.trim() };
}

export function metadataCommands(program: Command, groups: Groups): void {
  groups.import
    .command('metadata')
    .description("join a table's further columns to a dataset's questions, by id")
    .argument('<file>', 'CSV, TSV, Excel, Parquet, JSON or JSONL')
    .requiredOption('--dataset <name>', 'the dataset that has the questions')
    .option('--columns <id=header>', 'the column of ids, if it is not recognised')
    .option('--sheet <name>', "a workbook's sheet")
    .addOption(encodingOption())
    .option('--replace', 'change values that questions have already')
    .action(
      action(async ({ core, run }, path: string, { dataset, columns, replace, sheet, encoding }: ImportOptions) => {
        const datasetId = core.idOf('dataset', dataset);
        const file = { path: resolve(path), sheet, encoding, columns: columns ? idColumn(columns) : undefined };
        const joined = await run('metadata.import', { datasetId, file, replace });
        const { questions } = await core.call('datasets.get', { id: datasetId });
        return { json: joined, text: describeJoin(joined, questions) };
      }),
    );

  groups.list
    .command('metadata')
    .description("list a dataset's metadata fields")
    .requiredOption('--dataset <name>', 'the dataset')
    .action(
      action(async ({ core }, { dataset }: { dataset: string }) => {
        const fields = await core.call('metadata.fields', { datasetId: core.idOf('dataset', dataset) });
        const rows = fields.map((field) => [
          field.name,
          META_TYPE_LABELS[field.type],
          count(field.questions),
          describeValues(field),
        ]);
        const text = table(['Field', 'Type', 'Questions', 'Values'], rows);
        return { json: fields, text: rows.length > 0 ? text : 'No metadata yet: "import metadata" joins some.' };
      }),
    );

  program
    .command('forget-metadata')
    .description('remove a metadata field from a dataset, for good')
    .argument('<field>', "the field's name")
    .requiredOption('--dataset <name>', 'the dataset')
    .action(
      action(async ({ core }, name: string, { dataset }: { dataset: string }) => {
        await core.call('metadata.remove', { datasetId: core.idOf('dataset', dataset), name });
        return { json: { dataset, name }, text: `Removed "${name}" from ${dataset}.` };
      }),
    );
}
