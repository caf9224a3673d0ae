import { Option, type Command } from 'commander';
import { UserError } from '../../contract/errors.ts';
import { countsRefusals, NO_REFUSALS } from '../../domain/refusals.ts';
import { describeCounted } from '../../present/refusals.ts';
import { count, plural } from '../../present/wording.ts';
import { action } from '../action.ts';
import { RepeatableOption } from '../repeats.ts';
import { table } from '../table.ts';

interface Options {
  on?: boolean;
  off?: boolean;
  phrase?: string[];
  usual: boolean;
}

const TEXTS_PRINTED = 20;
const TEXT_WIDTH = 100;

export function refusalsCommand(program: Command): void {
  const gather = (phrase: string, earlier: string[] = []): string[] => [...earlier, phrase];
  program
    .command('refusals')
    .description('list a run\'s refusals, such as "not stated in the passage", or count them as no answer')
    .argument('<run>', "the run's name")
    .option('--on', 'score them as no answer')
    .addOption(new Option('--off', 'score every answer as it was given').conflicts(['on', 'phrase', 'usual']))
    .addOption(new RepeatableOption('--phrase <text>', 'an answer that holds these words is a refusal too', gather))
    .option('--no-usual', 'go by --phrase alone, without the usual English wordings')
    .action(
      action(async ({ core, run }, name: string, { on, off, phrase = [], usual }: Options) => {
        if (!usual && phrase.length === 0) throw new UserError('usage', '--no-usual needs a --phrase to go by.');
        const runId = core.idOf('run', name);
        const { refusalRule } = (await core.call('runs.list', {})).find(({ id }) => id === runId)!;
        const isCounted = countsRefusals(refusalRule) && phrase.length === 0 && usual;
        const rule = off ? NO_REFUSALS : isCounted ? refusalRule : { usual, phrases: phrase };
        const changed = on || off ? await run('refusals.count', { runId, ...rule }) : undefined;
        const { refusals, texts } = changed ?? (await core.call('refusals.find', { runId, ...rule }));

        const rows = texts
          .slice(0, TEXTS_PRINTED)
          .map(({ text, answers }) => [text.slice(0, TEXT_WIDTH), count(answers)]);
        const advice = isCounted
          ? 'They count as no answer; --off takes that back.'
          : 'Add --on to count them as no answer.';
        const summary = changed
          ? describeCounted(changed)
          : `${plural(refusals, 'refusal')}. ${refusals > 0 ? advice : ''}`;
        return {
          json: { refusals, texts, counted: changed ? countsRefusals(rule) : isCounted, ...rule },
          text: `${rows.length > 0 ? `${table(['Refusal', 'Answers'], rows)}\n\n` : ''}${summary.trim()}`,
        };
      }),
    );
}
