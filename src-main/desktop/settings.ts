import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { app } from 'electron';
import { z } from 'zod';

const schema = z.object({
  workspace: z.string().optional(),
  /** Whether the first start has put the sample into a workspace. */
  welcomed: z.boolean().default(false),
  theme: z.enum(['system', 'light', 'dark']).default('system'),
  size: z.object({ width: z.int(), height: z.int() }).default({ width: 1440, height: 900 }),
});
export type Settings = z.infer<typeof schema>;

const file = (): string => join(app.getPath('userData'), 'settings.json');

export function readSettings(): Settings {
  try {
    return schema.parse(JSON.parse(readFileSync(file(), 'utf8')));
  } catch {
    return schema.parse({});
  }
}

export function saveSettings(changes: Partial<Settings>): void {
  try {
    writeFileSync(file(), JSON.stringify({ ...readSettings(), ...changes }));
  } catch (error) {
    // Only preferences, which are no reason to keep the user from working or quitting.
    console.error(error);
  }
}
