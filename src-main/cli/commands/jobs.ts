import type { Command } from 'commander';
import { describeProgress } from '../../present/wording.ts';
import { action, number } from '../action.ts';
import { table } from '../table.ts';

export function jobCommands(program: Command): void {
  const jobs = program.command('jobs').description("see and stop the workspace's jobs");
  jobs
    .command('list', { isDefault: true })
    .description('list unfinished jobs, then the latest ended ones')
    .action(
      action(async ({ core }) => {
        const all = await core.call('jobs.list', {});
        const rows = all.map(({ id, state, title, progress, failure }) => {
          const status = state === 'running' && progress ? describeProgress(progress) : '';
          return [id, state, title, failure?.message ?? status];
        });
        return { json: all, text: table(['Id', 'State', 'Job', ''], rows) };
      }),
    );
  for (const verb of ['cancel', 'pause'] as const) {
    jobs
      .command(verb)
      .description(`${verb} a job, wherever it runs`)
      .argument('<id>', "the job's id", number)
      .action(
        action(async ({ core }, id: number) => {
          await core.call(`jobs.${verb}`, { id });
          const job = await core.call('jobs.wait', { id });
          return { json: job, text: `${job.title}: ${job.state}.` };
        }),
      );
  }
}
