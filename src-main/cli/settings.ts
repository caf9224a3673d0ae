/** A command's options, from the settings of the contract. */
import { Option, type Command } from 'commander';
import type { z } from 'zod';
import { settingOf, type Setting } from '../contract/setting.ts';
import { showValue } from '../present/wording.ts';
import { list, number } from './action.ts';

type Group = z.ZodObject<Record<string, z.ZodType>>;

const lowerFirst = (text: string): string => text.replace(/^\p{Lu}(?=\p{Ll}*\b)/u, (letter) => letter.toLowerCase());

function optionsOf({ flag, help, kind, choices, usual, unset }: Setting): Option[] {
  if (!flag) return [];
  const text = lowerFirst(help).replace(/\.$/, '');
  if (kind === 'boolean') {
    const negated = flag.replace('--', '--no-');
    if (usual === true) return [new Option(negated, `do not ${text}`)];
    const plain = new Option(flag, text);
    return usual === false ? [plain] : [plain, new Option(negated, `the opposite of ${flag}`)];
  }
  const values = choices.map(({ value }) => value);
  const among = kind === 'list' && values.length > 0 ? `; any of ${values.join(', ')}` : '';
  // The default is only named here: the contract fills it in.
  const option = new Option(flag, `${text}${among} (${unset ? lowerFirst(unset) : showValue(usual)})`);
  if (kind === 'number') option.argParser(number);
  if (kind === 'list') option.argParser(list);
  if (kind === 'choice') option.choices(values);
  return [option];
}

export function addSettingOptions(command: Command, group: Group): Command {
  for (const schema of Object.values(group.shape)) {
    for (const option of optionsOf(settingOf(schema))) command.addOption(option);
  }
  return command;
}

/** The group's settings among a command's options, under the contract's names and not yet checked. */
export function settingsFrom<Settings extends Group>(options: object, group: Settings): z.input<Settings> {
  const given = new Map<string, unknown>(Object.entries(options));
  const entries = Object.entries(group.shape).map(([key, schema]) => {
    const [option] = optionsOf(settingOf(schema));
    return [key, option && given.get(option.attributeName())];
  });
  return Object.fromEntries(entries) as z.input<Settings>;
}
