import type { Command } from 'commander';
import { UserError } from '../../contract/errors.ts';
import type { Run } from '../../contract/runs.ts';
import { plural, score } from '../../present/wording.ts';
import { action } from '../action.ts';
import { runTraining } from '../training.ts';

const scores = ({ name, answered, em, f1 }: Run): string =>
  `"${name}" answers ${plural(answered, 'question')}${f1 === null ? '' : `: EM ${score(em, 2)}, F1 ${score(f1, 2)}`}.`;

/** Commands that make a run from other runs or models. */
export function ensembleCommands(program: Command): void {
  program
    .command('ensemble')
    .description('combine runs by vote or, with --dataset, models by their span probabilities')
    .argument('<members...>', 'two or more runs, or models')
    .requiredOption('--name <run>', 'the name of the new run')
    .option('--dataset <name>', 'the dataset that the models answer')
    .action(
      action(async ({ core, run }, members: string[], { name, dataset }: { name: string; dataset?: string }) => {
        if (members.length < 2) throw new UserError('usage', 'An ensemble needs two members or more.');
        const { id } =
          dataset === undefined
            ? await run('vote', { name, runIds: members.map((member) => core.idOf('run', member)) })
            : await run('predict', { name, models: members, datasetId: core.idOf('dataset', dataset) });
        const made = (await core.call('runs.list', {})).find((other) => other.id === id)!;
        return { json: made, text: scores(made) };
      }),
    );

  program
    .command('record')
    .description('show how a run was made')
    .argument('<run>', "the run's name")
    .action(
      action(async ({ core }, name: string) => {
        const record = await core.call('runs.record', { runId: core.idOf('run', name) });
        const steps = record.steps.map(({ title, facts }) =>
          [title, ...facts.map((fact) => fact.join(': '))].join('\n  '),
        );
        return { json: record, text: [...steps, record.obstacle ?? []].flat().join('\n\n') };
      }),
    );

  program
    .command('rerun')
    .description('train and predict again as the record of a run says')
    .argument('<run>', "the run's name")
    .requiredOption('--name <run>', 'the name of the new run')
    .action(
      action(async (shell, original: string, { name }: { name: string }) => {
        const made = await runTraining(shell, 'rerun', { runId: shell.core.idOf('run', original), name });
        const likeness =
          made.differ > 0 ? `${plural(made.differ, 'answer differs', 'answers differ')} from` : 'Every answer is as in';
        return { json: made, text: `${scores(made)} ${likeness} "${original}".` };
      }),
    );
}
