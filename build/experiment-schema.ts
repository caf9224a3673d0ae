/** Writes the JSON Schema that editors check experiment files with. */
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import { experimentSpec } from '../src-main/contract/experiment-file.ts';
import { resourcesFolder } from '../src-main/paths.ts';

export const schemaFile = join(resourcesFolder, 'experiment.schema.json');

/** A file may leave its name out. */
export const experimentSchema = (): object =>
  z.toJSONSchema(experimentSpec.partial({ name: true }).meta({ title: 'Spanwise experiment' }), {
    io: 'input',
    target: 'draft-7',
    // Editors' regular expressions lack Unicode classes, and would refuse every name.
    override: ({ jsonSchema }) => void (/\\p\{/i.test(jsonSchema.pattern ?? '') && delete jsonSchema.pattern),
  });

if (import.meta.main) writeFileSync(schemaFile, `${JSON.stringify(experimentSchema(), null, 2)}\n`);
