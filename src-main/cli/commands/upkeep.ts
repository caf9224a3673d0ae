import { resolve } from 'node:path';
import { Argument, type Command } from 'commander';
import { itemKind, type ItemKind } from '../../contract/define.ts';
import { UserError } from '../../contract/errors.ts';
import { describeDependents, describeNeed } from '../../present/upkeep.ts';
import { plural } from '../../present/wording.ts';
import { action } from '../action.ts';
import { table } from '../table.ts';

export function upkeepCommands(program: Command): void {
  const itemCommand = (name: string, description: string): Command =>
    program
      .command(name)
      .description(description)
      .addArgument(new Argument('<kind>').choices(itemKind.options))
      .argument('<name>');

  itemCommand('rename', 'rename a dataset, model or run')
    .argument('<new-name>')
    .action(
      action(async ({ core }, kind: ItemKind, old: string, name: string) => {
        await core.call('items.rename', { kind, id: core.idOf(kind, old), name });
        return { json: { kind, name }, text: `Renamed ${old} to ${name}.` };
      }),
    );

  itemCommand('delete', 'move a dataset, model or run to the trash')
    .option('--dry-run', 'only say what depends on it')
    .action(
      action(async ({ core }, kind: ItemKind, name: string, { dryRun }: { dryRun?: boolean }) => {
        const item = { kind, id: core.idOf(kind, name) };
        const dependents = await core.call('items.dependents', item);
        if (!dryRun) await core.call('items.delete', item);
        const outlook = dependents.jobs.length > 0 ? 'cannot be deleted yet' : 'would go to the trash';
        const first = dryRun ? `${name} ${outlook}.` : `Moved ${name} to the trash; "restore" brings it back.`;
        const lines = [first, ...dependents.jobs.map(describeNeed), ...describeDependents(dependents)];
        return { json: { kind, name, ...dependents }, text: lines.join('\n') };
      }),
    );

  itemCommand('restore', 'bring a dataset, model or run back from the trash').action(
    action(async ({ core }, kind: ItemKind, wanted: string) => {
      const item = (await core.call('trash.list', {})).find((each) => each.kind === kind && each.name === wanted);
      if (!item) throw new UserError('not-found', `The trash has no ${kind} named "${wanted}".`);
      const name = await core.call('items.restore', item);
      return { json: { kind, name }, text: `Restored ${name}.` };
    }),
  );

  program
    .command('trash')
    .description('list the trash')
    .option('--empty', 'remove everything in it for good')
    .action(
      action(async ({ core }, { empty }: { empty?: boolean }) => {
        if (empty) {
          const removed = await core.call('trash.empty', {});
          return { json: { removed }, text: `Removed ${plural(removed, 'thing')} for good.` };
        }
        const items = await core.call('trash.list', {});
        const rows = items.map(({ kind, name, deletedAt }) => [kind, name, new Date(deletedAt).toLocaleString()]);
        return { json: items, text: table(['Kind', 'Name', 'Deleted'], rows) };
      }),
    );

  program
    .command('backup')
    .description('copy the workspace, even while it is in use')
    .argument('<folder>', 'a new or empty folder')
    .action(
      action(async ({ run }, folder: string) => {
        const backup = await run('backup', { folder: resolve(folder) });
        return { json: backup, text: `Backed up to ${backup.folder}, with ${plural(backup.models, 'checkpoint')}.` };
      }),
    );
}
