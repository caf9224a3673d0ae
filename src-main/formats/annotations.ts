/** Spanwise's own file of annotations. Offsets count code points. */
import { text } from 'node:stream/consumers';
import { setImmediate } from 'node:timers/promises';
import { z } from 'zod';
import { tagDescription, tagName } from '../contract/annotations.ts';
import { bytes } from '../present/wording.ts';
import { Source } from './source.ts';
import { writeFileAtomic, type ExportPath } from './write-file.ts';

const FORMAT = 'spanwise-annotations';
const VERSION = 1;
const MAX_BYTES = 400e6;
/** Questions that are checked before other work gets a turn. */
const CHECKED_AT_ONCE = 2000;

const remarks = { tags: z.array(tagName).optional(), note: z.string().optional() };

const gold = z
  .object({
    state: z.enum(['answered', 'unanswerable', 'unlabelled']),
    answers: z.array(z.string()),
    spans: z.array(z.object({ start: z.int().nonnegative(), end: z.int().positive(), text: z.string().min(1) })),
  })
  .refine(
    ({ state, answers, spans }) => (state === 'answered' ? answers.length > 0 : answers.length + spans.length === 0),
    'An answered question needs answers, and any other has none',
  );

const question = z.object({
  id: z.union([z.string(), z.int().transform(String)]),
  question: z.string().optional(),
  ...remarks,
  runs: z.array(z.object({ run: z.string(), ...remarks })).optional(),
  accepted: z.array(z.string()).optional(),
  gold: gold.optional(),
  reviewed: z.boolean().optional(),
});

const contents = z.object({
  dataset: z.string().optional(),
  tags: z.array(z.object({ name: tagName, description: tagDescription.optional() })).default([]),
  questions: z.array(z.unknown()),
});

export type FileQuestion = z.output<typeof question>;
export type AnnotationFile = Omit<z.output<typeof contents>, 'questions'> & { questions: FileQuestion[] };

export function writeAnnotationFile(path: ExportPath, file: AnnotationFile): Promise<void> {
  return writeFileAtomic(path, `${JSON.stringify({ format: FORMAT, version: VERSION, ...file }, null, 1)}\n`);
}

export async function readAnnotationFile(path: string): Promise<AnnotationFile> {
  const source = await Source.open(path);
  if (!(await source.head()).includes(`"${FORMAT}"`) || source.container !== 'text') {
    throw source.error('is not a JSON file of annotations that Spanwise exported');
  }
  if (source.size > MAX_BYTES) throw source.pastLimit(`is past the limit of ${bytes(MAX_BYTES)} for annotations`);
  const json = await text(source.text());
  let value: { version?: unknown } | null;
  try {
    value = JSON.parse(json);
  } catch (error) {
    throw source.error(`is cut short or is not valid JSON (${(error as Error).message})`);
  }
  if (Number(value?.version) > VERSION) throw source.error('comes from a newer Spanwise. Update Spanwise to import it');
  const checked = <Schema extends z.ZodType>(schema: Schema, part: unknown, at: PropertyKey[]): z.output<Schema> => {
    const result = schema.safeParse(part);
    if (result.success) return result.data;
    const [issue] = result.error.issues;
    throw source.error(issue.message, z.core.toDotPath([...at, ...issue.path]));
  };
  const file = checked(contents, value, []);
  const questions: FileQuestion[] = [];
  for (const [index, entry] of file.questions.entries()) {
    questions.push(checked(question, entry, ['questions', index]));
    if (questions.length % CHECKED_AT_ONCE === 0) await setImmediate();
  }
  return { ...file, questions };
}
