/** Commander keeps only the last value of an option that is given twice. Here it gathers them, or is refused. */
import { Option, type Command } from 'commander';

/** An option that can be given several times. `gather` joins each value to the earlier ones. */
export class RepeatableOption<Value> extends Option {
  constructor(flags: string, help: string, gather: (value: string, earlier?: Value) => Value) {
    super(flags, `${help}; repeatable`);
    this.argParser<Value>(gather);
  }
}

export function refuseRepeats(command: Command): void {
  for (const option of command.options) {
    if (!option.required || option.variadic || option instanceof RepeatableOption) continue;
    let first: string | undefined;
    command.on(`option:${option.name()}`, (value: string) => {
      first ??= value;
      if (value === first) return;
      const holdsSeveral = typeof command.getOptionValue(option.attributeName()) === 'object';
      const how = holdsSeveral ? ', with commas between its values' : '';
      command.error(`error: ${option.long} is given twice, as "${first}" and "${value}". Give it once${how}.`);
    });
  }
  command.commands.forEach(refuseRepeats);
}
