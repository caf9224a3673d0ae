/** Joins a file's fields to a dataset's questions by id, whole or not at all. */
import { basename, resolve } from 'node:path';
import type { InputFile } from '../../../contract/datasets.ts';
import { UserError } from '../../../contract/errors.ts';
import type { ImportedMetadata, MetadataPreview } from '../../../contract/metadata.ts';
import { FieldSurvey, isSameValue, spell, spellFields, type SpeltValue } from '../../../domain/metadata.ts';
import { openMetadataFile, type MetadataFile, type MetadataRecord } from '../../../formats/metadata.ts';
import { Source } from '../../../formats/source.ts';
import { plural } from '../../../present/wording.ts';
import type { Db } from '../../../store/database.ts';
import { countKeys, questionFinder } from '../../../store/dataset-questions.ts';
import * as store from '../../../store/metadata.ts';
import { variantPairs } from '../../../store/variants.ts';
import type { JobContext } from '../../jobs/runner.ts';
import { writeInTurns } from '../../jobs/turns.ts';
import { rememberImport } from '../../workspace/imported-files.ts';
import { requireDataset } from '../../workspace/items.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { discardFields } from './discard.ts';

const RECORDS_SAMPLED = 200;
const IDS_LISTED = 200;

export interface MetadataImport {
  datasetId: number;
  file: InputFile;
  replace: boolean;
}

const quoted = (text: string): string => `"${text.length > 40 ? `${text.slice(0, 40)}…` : text}"`;

/** A column joins the field that has its name, in whatever case. */
function nameIn(existing: store.StoredField[]): (name: string, record: Map<string, unknown>) => string {
  const names = new Set(existing.map(({ name }) => name));
  const byLowerCase = new Map([...names].map((name) => [name.toLowerCase(), name]));
  return (name, record) => {
    const known = names.has(name) ? name : (byLowerCase.get(name.toLowerCase()) ?? name);
    return record.has(known) ? name : known;
  };
}

/** Writes each of the file's fields anew, beside the one that it will replace. */
class Join {
  readonly writer: store.MetaWriter;
  readonly existing: Map<string, store.StoredField>;
  readonly matched = new Set<number>();
  readonly unknownIds: string[] = [];
  unknown = 0;
  replaced = 0;
  readonly #db: Db;
  readonly #input: MetadataImport;
  readonly #source: Source;
  readonly #idOf: (key: string) => number | undefined;
  readonly #nameOf: ReturnType<typeof nameIn>;

  constructor({ db, owner }: Workspace, input: MetadataImport, source: Source) {
    const fields = store.metaFields(db, input.datasetId);
    this.#db = db;
    this.#input = input;
    this.#source = source;
    this.#idOf = questionFinder(db, input.datasetId);
    this.#nameOf = nameIn(fields);
    this.existing = new Map(fields.map((field) => [field.name, field]));
    this.writer = new store.MetaWriter(db, input.datasetId, owner.id);
  }

  add({ key, fields, where }: MetadataRecord): void {
    const questionId = this.#idOf(key);
    if (questionId === undefined) {
      if (this.unknown++ < IDS_LISTED) this.unknownIds.push(key);
      return;
    }
    this.matched.add(questionId);
    const values = spellFields(fields);
    for (const [given, value] of values) {
      const name = this.#nameOf(given, values);
      const earlier = this.writer.add(questionId, name, value);
      if (earlier === undefined) this.#checkChange(key, questionId, name, value, where);
      else if (!isSameValue(earlier, value)) {
        throw this.#source.error(
          `the id ${quoted(key)} comes again with another ${quoted(name)}: ${quoted(value.text)} after ${quoted(earlier)}. Keep one of the two`,
          where,
        );
      }
    }
  }

  #checkChange(key: string, questionId: number, name: string, value: SpeltValue, where?: string): void {
    const field = this.existing.get(name);
    const before = field && store.storedText(this.#db, field.id, questionId);
    if (before === undefined || isSameValue(before, value)) return;
    if (field?.type !== 'text' && spell(before)?.type === 'missing') return;
    this.replaced++;
    if (this.#input.replace) return;
    throw new UserError(
      'conflict',
      `${basename(this.#source.path)}${where ? `, ${where}` : ''} would change the ${quoted(name)} of ${quoted(key)} from ${quoted(before)} to ${quoted(value.text)}. Nothing was joined. To change values, tick "Replace" in the dialog, or add --replace.`,
    );
  }
}

export async function joinMetadata(
  workspace: Workspace,
  input: MetadataImport,
  job: JobContext,
): Promise<ImportedMetadata> {
  const { db } = workspace;
  const { datasetId, file } = input;
  const dataset = requireDataset(workspace, datasetId);
  const source = await Source.open(file.path, job.signal, file.encoding);
  const { records } = await openMetadataFile(source, file);
  rememberImport(workspace, [resolve(file.path)], `metadata of "${dataset.name}"`);
  const join = new Join(workspace, input, source);
  const { writer, existing, matched, unknownIds } = join;
  const add = (record: MetadataRecord): void => {
    job.report({ phase: 'Joining', done: source.position, total: source.size, unit: 'bytes' });
    join.add(record);
  };

  /** What the file says nothing of: a variant takes its original's new value, and any other question keeps its own. */
  function* rest(): Generator<[questionId: number, name: string, value: SpeltValue]> {
    const variants = dataset.generated > 0 ? variantPairs(db, datasetId) : [];
    for (const [name, id] of writer.ids) {
      const before = existing.get(name)?.id;
      for (const [variant, original] of variants) {
        const text = store.storedText(db, id, original);
        if (text === undefined) continue;
        const [own, followed] = [variant, original].map((each) => before && store.storedText(db, before, each));
        // A value that the variant was given for itself stays.
        if (own === undefined || own === followed) yield [variant, name, spell(text)!];
      }
      if (before)
        for (const [questionId, text] of store.storedTexts(db, before)) yield [questionId, name, spell(text)!];
    }
  }

  const replacedIds = (): number[] => [...writer.ids.keys()].flatMap((name) => existing.get(name)?.id ?? []);
  let isShown = false;
  try {
    await writeInTurns(db, records, add, job);
    if (matched.size === 0) {
      const first = unknownIds.length > 0 ? ` Its first is ${quoted(unknownIds[0])}` : ' It has no rows';
      throw source.error(`has no id of a question in "${dataset.name}".${first}`);
    }
    if (writer.ids.size === 0)
      throw source.error(`has no further field for the ${plural(matched.size, 'question')} that it names`);
    await writeInTurns(db, rest(), (value) => void writer.add(...value), job);
    workspace.write('dataset', () => {
      const now = new Map(
        store.metaFields(db, requireDataset(workspace, datasetId).id).map((each) => [each.name, each.id]),
      );
      const changed = [...writer.ids.keys()].find((name) => now.get(name) !== existing.get(name)?.id);
      if (changed)
        throw new UserError('conflict', `The field ${quoted(changed)} was changed meanwhile. Join the file again.`);
      writer.show();
    });
    isShown = true;
  } finally {
    await discardFields(workspace, isShown ? replacedIds() : writer.ids.values());
  }

  const { ids } = writer;
  const types = store.metaFields(db, datasetId).flatMap(({ name, type }) => (ids.has(name) ? [[name, type]] : []));
  const { unknown, replaced } = join;
  return {
    matched: matched.size,
    fields: [...ids.keys()],
    types: Object.fromEntries(types),
    unknown,
    unknownIds,
    replaced,
  };
}

export async function previewMetadata(
  workspace: Workspace,
  datasetId: number,
  file: InputFile,
): Promise<MetadataPreview> {
  requireDataset(workspace, datasetId);
  const keys = new Set<string>();
  const surveys = new Map<string, FieldSurvey>();
  let opened: MetadataFile | undefined;
  let problem: string | undefined;
  try {
    const source = await Source.open(file.path, undefined, file.encoding);
    opened = await openMetadataFile(source, file, { isPreview: true });
    let read = 0;
    for await (const { key, fields } of opened.records) {
      keys.add(key);
      for (const [name, value] of spellFields(fields)) {
        if (!surveys.has(name)) surveys.set(name, new FieldSurvey());
        surveys.get(name)!.add(value);
      }
      if (++read === RECORDS_SAMPLED) break;
    }
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    problem = error.message;
  }
  return {
    table: opened?.table,
    problem,
    sampled: keys.size,
    matched: countKeys(workspace.db, datasetId, [...keys]),
    fields: Array.from(surveys, ([name, survey]) => survey.finish(name)),
  };
}
