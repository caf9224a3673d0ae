/** Spanwise's own file of annotations. Offsets count code points. */
import { readFile, stat } from 'node:fs/promises';
import { z } from 'zod';
import { tagDescription, tagName } from '../contract/annotations.ts';
import { UserError } from '../contract/errors.ts';
import { bytes } from '../contract/wording.ts';
import { writeFileAtomic } from './write-file.ts';

const FORMAT = 'spanwise-annotations';
const VERSION = 1;
const MAX_BYTES = 400e6;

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
  questions: z.array(question),
});

export type AnnotationFile = z.output<typeof contents>;
export type FileQuestion = z.output<typeof question>;

export function writeAnnotationFile(path: string, file: AnnotationFile): Promise<void> {
  return writeFileAtomic(path, `${JSON.stringify({ format: FORMAT, version: VERSION, ...file }, null, 1)}\n`);
}

export async function readAnnotationFile(path: string): Promise<AnnotationFile> {
  const refusal = (cause: string): UserError => new UserError('bad-input', `${path} ${cause}`);
  if ((await stat(path)).size > MAX_BYTES) throw refusal(`is over ${bytes(MAX_BYTES)}, the limit for annotations.`);
  const data = await readFile(path);
  let value: { format?: unknown; version?: unknown } | null;
  try {
    value = JSON.parse(new TextDecoder('utf-8', { fatal: true }).decode(data));
  } catch (error) {
    throw refusal(data.length === 0 ? 'is empty.' : `is not complete JSON in UTF-8: ${(error as Error).message}`);
  }
  if (value?.format !== FORMAT) throw refusal('is not a file of annotations that Spanwise exported.');
  if (Number(value.version) > VERSION) throw refusal('comes from a newer Spanwise. Update Spanwise to import it.');
  const result = contents.safeParse(value);
  if (result.success) return result.data;
  const [issue] = result.error.issues;
  throw refusal(`has a fault at ${z.core.toDotPath(issue.path)}: ${issue.message}.`);
}
