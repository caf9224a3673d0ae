import { InvalidArgumentError, type Command } from 'commander';
import { scoringName } from '../../contract/datasets.ts';
import { SCORING_NAMES, SCORINGS } from '../../domain/scoring.ts';
import type { Scoring } from '../../domain/types.ts';
import { describeRescoring } from '../../present/scoring.ts';
import { score } from '../../present/wording.ts';
import { action } from '../action.ts';
import { table } from '../table.ts';

/** "squad" stands for the version that the data needs. */
export function scoringOf(value: string): Scoring {
  const name = scoringName.safeParse(value.toLowerCase().replace(/^squad$/, 'squad1'));
  if (!name.success) throw new InvalidArgumentError(`The rules are: ${SCORING_NAMES.join(', ')}.`);
  return name.data;
}

export function scoringCommands(program: Command): void {
  program
    .command('scoring')
    .description("show a dataset's scoring rules, or change them and score its runs again")
    .argument('<dataset>', "the dataset's name")
    .argument('[rules]', SCORING_NAMES.join(', '), scoringOf)
    .action(
      action(async ({ core, run }, dataset: string, wanted: Scoring | undefined) => {
        const datasetId = core.idOf('dataset', dataset);
        if (wanted === undefined) {
          const { scoring } = await core.call('datasets.get', { id: datasetId });
          const rows = SCORING_NAMES.map((name) => [name, SCORINGS[name].label, SCORINGS[name].help]);
          const heading = describeRescoring({ dataset, scoring, followed: [], runs: [] });
          return { json: { dataset, scoring }, text: `${heading}\n\n${table(['Name', 'Rules', 'F1 counts'], rows)}` };
        }
        const result = await run('datasets.rescore', { datasetId, scoring: wanted });
        const rows = result.runs.map(({ name, dataset, em, f1 }) => [name, dataset, score(em, 2), score(f1, 2)]);
        const scores = rows.length > 0 ? `\n\n${table(['Run', 'Dataset', 'EM', 'F1'], rows)}` : '';
        return { json: result, text: describeRescoring(result) + scores };
      }),
    );
}
