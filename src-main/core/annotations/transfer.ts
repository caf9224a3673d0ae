/** Annotations to a file and back. The file names questions, runs and tags as the user does, never by row id. */
import { resolve } from 'node:path';
import type { AnnotationImport } from '../../contract/annotations.ts';
import { UserError } from '../../contract/errors.ts';
import type { Gold } from '../../domain/explain.ts';
import { offsetMap } from '../../domain/offsets.ts';
import { readAnnotationFile, writeAnnotationFile, type FileQuestion } from '../../formats/annotations.ts';
import { plural } from '../../present/wording.ts';
import * as store from '../../store/annotations.ts';
import { questionFinder } from '../../store/dataset-questions.ts';
import { datasetScoring } from '../../store/facts.ts';
import { forEachInTurns } from '../jobs/turns.ts';
import { exportTarget } from '../workspace/export-target.ts';
import { rememberImport } from '../workspace/imported-files.ts';
import { findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { putGold } from './gold.ts';
import { editInTurns, type Editor } from './history.ts';
import { noteSlot, questionSlot, taggingSlot, acceptanceSlot } from './slots.ts';
import { ensureTag } from './tags.ts';
import { whenSettled } from './under-way.ts';

interface Transfer {
  datasetId: number;
  file: string;
}

type Remarks = Pick<FileQuestion, 'tags' | 'note'>;

const unlessEmpty = <Item>(items: Item[]): Item[] | undefined => (items.length > 0 ? items : undefined);

function goldForFile(passage: string, gold: Gold): FileQuestion['gold'] {
  const { toCodePoint } = offsetMap(passage);
  const spans = gold.spans.map(({ start, end }) => ({
    start: toCodePoint(start),
    end: toCodePoint(end),
    text: passage.slice(start, end),
  }));
  return { ...gold, spans };
}

/** Null when a span does not hold its text in this passage. */
function goldFromFile(passage: string, gold: NonNullable<FileQuestion['gold']>): Gold | null {
  const { toUtf16 } = offsetMap(passage);
  const spans = gold.spans.map(({ start, end, text }) => ({ start: toUtf16(start), end: toUtf16(end), text }));
  const fits = spans.every(({ start, end, text }) => end <= passage.length && passage.slice(start, end) === text);
  return fits ? { ...gold, spans } : null;
}

export async function exportAnnotations(
  workspace: Workspace,
  { datasetId, file }: Transfer,
): Promise<{ questions: number; file: string }> {
  const { db } = workspace;
  const dataset = findItem(workspace, 'dataset', datasetId).name;
  const target = exportTarget(workspace, file);
  await whenSettled(workspace);
  const runs = store.runsOfDataset(db, datasetId);
  const read = store.annotationReader(db);
  const questions: FileQuestion[] = [];
  const add = (id: number): void => {
    const question = store.readQuestion(db, id);
    if (!question) throw new UserError('not-found', `"${dataset}" was deleted during the export.`);
    const { taggings, notes, accepted, correction, reviewed } = read(id);
    const remarks = (on: number | null): Remarks => ({
      tags: unlessEmpty(taggings.filter(({ runId }) => runId === on).map(({ tagId }) => store.nameOfTag(db, tagId))),
      note: notes.find(({ runId }) => runId === on)?.text,
    });
    const onAnswers = runs.map((run) => ({ run: run.name, ...remarks(run.id) }));
    questions.push({
      id: question.key,
      question: question.text,
      ...remarks(null),
      runs: unlessEmpty(onAnswers.filter((answer) => answer.tags ?? answer.note)),
      accepted: unlessEmpty(accepted.map(({ text }) => text)),
      gold: correction ? goldForFile(question.passage, correction) : undefined,
      reviewed: reviewed || undefined,
    });
  };
  await forEachInTurns(store.annotatedQuestionIds(db, datasetId), add, { signal: workspace.stopping });
  const taxonomy = store.listTags(db).map(({ name, description }) => ({ name, description }));
  await writeAnnotationFile(target, { dataset, tags: taxonomy, questions });
  return { questions: questions.length, file: resolve(file) };
}

const paragraphsOf = (note: string): string[] =>
  note
    .split(/\n\s*\n/)
    .map((paragraph) => paragraph.trim())
    .filter((paragraph) => paragraph !== '');

/** Keeps every paragraph of both. Only a whole paragraph counts as there already: "not wrong" does not say "wrong". */
function mergeNotes(ours: string | null, theirs: string): string {
  if (ours === null) return theirs;
  const ourParagraphs = paragraphsOf(ours);
  const theirParagraphs = paragraphsOf(theirs);
  const added = theirParagraphs.filter((paragraph) => !ourParagraphs.includes(paragraph));
  if (added.length === 0) return ours;
  if (ourParagraphs.every((paragraph) => theirParagraphs.includes(paragraph))) return theirs;
  return [ours, ...(added.length === theirParagraphs.length ? [theirs] : added)].join('\n\n');
}

function addRemarks(editor: Editor, questionId: number, runId: number | null, { tags = [], note }: Remarks): void {
  for (const name of tags) editor.turn(taggingSlot(questionId, runId, ensureTag(editor, name).id), true);
  const slot = noteSlot(questionId, runId);
  if (note?.trim()) editor.set(slot, mergeNotes(editor.get(slot), note));
}

/** Adds the file's annotations to those that are there, as one step to undo. */
export async function importAnnotations(
  workspace: Workspace,
  { datasetId, file }: Transfer,
): Promise<AnnotationImport> {
  const { db } = workspace;
  const contents = await readAnnotationFile(file);
  const dataset = findItem(workspace, 'dataset', datasetId).name;
  const runIds = new Map(store.runsOfDataset(db, datasetId).map(({ id, name }) => [name, id]));
  const find = questionFinder(db, datasetId);
  const unknownQuestions: string[] = [];
  const unknownRuns = new Set<string>();
  let questions = 0;
  let replaced = 0;

  function addEntry(editor: Editor, entry: FileQuestion): void {
    const id = find(entry.id);
    const question = id === undefined ? undefined : store.readQuestion(db, id);
    if (id !== undefined && !question) throw new UserError('not-found', `"${dataset}" was deleted during the import.`);
    const gold = question && entry.gold && goldFromFile(question.passage, entry.gold);
    if (!question || gold === null || (entry.question ?? question.text).trim() !== question.text.trim()) {
      unknownQuestions.push(entry.id);
      return;
    }
    questions++;
    addRemarks(editor, question.id, null, entry);
    for (const answer of entry.runs ?? []) {
      const runId = runIds.get(answer.run);
      if (runId && store.isLivingTarget(db, question.id, runId)) addRemarks(editor, question.id, runId, answer);
      else unknownRuns.add(answer.run);
    }
    const scoring = datasetScoring(db, question.datasetId);
    for (const text of entry.accepted ?? []) editor.set(acceptanceSlot(question.id, text, scoring), text);
    if (entry.reviewed) editor.turn(questionSlot('review', question.id), true);
    if (gold) {
      const earlier = editor.get(questionSlot('gold', question.id));
      putGold(editor, question, gold);
      if (earlier !== null && earlier !== editor.get(questionSlot('gold', question.id))) replaced++;
    }
  }

  const { changed } = await editInTurns(workspace, async ({ each }) => {
    await each(contents.tags, (editor, { name, description }) => ensureTag(editor, name, description || undefined));
    await each(contents.questions, addEntry);
    if (questions === 0 && unknownQuestions.length > 0) {
      const source = contents.dataset === undefined ? '' : ` It was exported from "${contents.dataset}".`;
      throw new UserError('bad-input', `No question of ${file} is in the dataset "${dataset}".${source}`);
    }
    return () => {
      rememberImport(workspace, [file], 'annotations');
      return `Import annotations of ${plural(questions, 'question')}`;
    };
  });
  return { questions, changed, replaced, unknownQuestions, unknownRuns: [...unknownRuns] };
}
