/** The options that choose a slice, for every command that takes one. */
import { Option, type Command } from 'commander';
import { isLabelledOnlyHere } from '../contract/datasets.ts';
import { UserError } from '../contract/errors.ts';
import type { Selection } from '../contract/slices.ts';
import type { Core } from '../core/index.ts';
import { RepeatableOption } from './repeats.ts';

export interface SliceOptions {
  where?: string;
  slice?: string;
  gold?: Selection['gold'];
  normalized?: boolean;
  dataset?: string;
}

export function withSliceOptions(command: Command): Command {
  const both = (query: string, earlier?: string): string => (earlier ? `${earlier} ${query}` : query);
  return command
    .addOption(
      new RepeatableOption(
        '--where <query>',
        'only the questions that match, as in "domain:race qtype:why len>20"',
        both,
      ),
    )
    .option('--slice <name>', 'only the questions of a saved slice')
    .addOption(
      new Option('--gold <which>', 'the gold to score against (default: imported, if there is any)').choices([
        'imported',
        'corrected',
      ]),
    );
}

async function usualGold(core: Core, datasetId?: number, runId?: number): Promise<Selection['gold']> {
  datasetId ??= (await core.call('runs.list', {})).find(({ id }) => id === runId)?.datasetId;
  const dataset = (await core.call('datasets.list', {})).find(({ id }) => id === datasetId);
  return dataset && isLabelledOnlyHere(dataset) ? 'corrected' : 'imported';
}

export async function selectionOf(core: Core, runs: string[], options: SliceOptions): Promise<Selection> {
  const { where = '', slice, normalized = false, dataset } = options;
  const saved = slice === undefined ? [] : await core.call('slices.list', {});
  const query = saved.find(({ name }) => name === slice)?.query;
  if (slice !== undefined && query === undefined) {
    const known = saved.length > 0 ? ` It has: ${saved.map(({ name }) => name).join(', ')}.` : '';
    throw new UserError('not-found', `The workspace has no slice named "${slice}".${known}`);
  }
  const datasetId = dataset === undefined ? undefined : core.idOf('dataset', dataset);
  const runIds = runs.map((name) => core.idOf('run', name));
  const gold = options.gold ?? (await usualGold(core, datasetId, runIds.at(0)));
  return {
    datasetId,
    runIds,
    query: query === undefined ? where : `${query} ${where}`.trim(),
    gold,
    normalized,
  };
}

/** The end of a heading, where the figures are not those of the whole dataset as imported. */
export const describeSlice = ({ query, gold }: Selection): string =>
  `${query && ` where ${query}`}${gold === 'corrected' ? ', against the corrected gold' : ''}`;
