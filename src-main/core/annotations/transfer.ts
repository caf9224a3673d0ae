/** Annotations to a file and back. The file names questions, runs and tags as the user does, never by row id. */
import { resolve } from 'node:path';
import type { AnnotationImport } from '../../contract/annotations.ts';
import { UserError } from '../../contract/errors.ts';
import type { Gold } from '../../domain/explain.ts';
import { offsetMap } from '../../domain/offsets.ts';
import { readAnnotationFile, writeAnnotationFile, type FileQuestion } from '../../formats/annotations.ts';
import { plural } from '../../present/wording.ts';
import * as store from '../../store/annotations.ts';
import { exportTarget } from '../workspace/export-target.ts';
import { findItem } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { putGold } from './gold.ts';
import { edit, type Editor } from './history.ts';
import { noteSlot, questionSlot, taggingSlot, acceptanceSlot } from './slots.ts';
import { ensureTag } from './tags.ts';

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
  const tags = store.listTags(db);
  const tagNames = new Map(tags.map(({ id, name }) => [id, name]));
  const runs = store.runsOfDataset(db, datasetId);
  const read = store.annotationReader(db);
  const readQuestion = store.questionReader(db);
  const questions = store.annotatedQuestionIds(db, datasetId).map((id): FileQuestion => {
    const { key, text, passage } = readQuestion(id)!;
    const { taggings, notes, accepted, correction, reviewed } = read(id);
    const remarks = (on: number | null): Remarks => ({
      tags: unlessEmpty(taggings.filter(({ runId }) => runId === on).map(({ tagId }) => tagNames.get(tagId)!)),
      note: notes.find(({ runId }) => runId === on)?.text,
    });
    const onAnswers = runs.map((run) => ({ run: run.name, ...remarks(run.id) }));
    return {
      id: key,
      question: text,
      ...remarks(null),
      runs: unlessEmpty(onAnswers.filter((answer) => answer.tags ?? answer.note)),
      accepted: unlessEmpty(accepted.map((verdict) => verdict.text)),
      gold: correction ? goldForFile(passage, correction) : undefined,
      reviewed: reviewed || undefined,
    };
  });
  const taxonomy = tags.map(({ name, description }) => ({ name, description }));
  await writeAnnotationFile(exportTarget(workspace, file), { dataset, tags: taxonomy, questions });
  return { questions: questions.length, file: resolve(file) };
}

/** Keeps both texts, unless one holds the other. */
function mergeNotes(ours: string | null, theirs: string): string {
  if (ours === null || theirs.includes(ours)) return theirs;
  return ours.includes(theirs) ? ours : `${ours}\n\n${theirs}`;
}

function remarkWriter(editor: Editor): (questionId: number, runId: number | null, remarks: Remarks) => void {
  const tagIds = new Map<string, number>();
  return (questionId, runId, { tags = [], note }) => {
    for (const name of tags) {
      if (!tagIds.has(name)) tagIds.set(name, ensureTag(editor, name).id);
      editor.turn(taggingSlot(questionId, runId, tagIds.get(name)!), true);
    }
    const slot = noteSlot(questionId, runId);
    if (note?.trim()) editor.set(slot, mergeNotes(editor.get(slot), note));
  };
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
  const find = store.questionFinder(db, datasetId);
  const readQuestion = store.questionReader(db);
  const unknownQuestions: string[] = [];
  const unknownRuns = new Set<string>();
  let questions = 0;
  let replaced = 0;

  const { changed } = edit(workspace, (editor) => {
    for (const { name, description } of contents.tags) ensureTag(editor, name, description || undefined);
    const remark = remarkWriter(editor);
    for (const entry of contents.questions) {
      const id = find(entry.id);
      const question = id === undefined ? undefined : readQuestion(id);
      const gold = question && entry.gold && goldFromFile(question.passage, entry.gold);
      if (!question || gold === null || (entry.question ?? question.text).trim() !== question.text.trim()) {
        unknownQuestions.push(entry.id);
        continue;
      }
      questions++;
      remark(question.id, null, entry);
      for (const answer of entry.runs ?? []) {
        if (runIds.has(answer.run)) remark(question.id, runIds.get(answer.run)!, answer);
        else unknownRuns.add(answer.run);
      }
      for (const text of entry.accepted ?? []) editor.set(acceptanceSlot(question.id, text), text);
      if (entry.reviewed) editor.turn(questionSlot('review', question.id), true);
      if (gold) {
        const earlier = editor.get(questionSlot('gold', question.id));
        putGold(editor, question, gold);
        if (earlier !== null && earlier !== editor.get(questionSlot('gold', question.id))) replaced++;
      }
    }
    if (questions === 0 && unknownQuestions.length > 0) {
      const source = contents.dataset === undefined ? '' : ` It was exported from "${contents.dataset}".`;
      throw new UserError('bad-input', `No question of ${file} is in the dataset "${dataset}".${source}`);
    }
    return `Import annotations of ${plural(questions, 'question')}`;
  });
  return { questions, changed, replaced, unknownQuestions, unknownRuns: [...unknownRuns] };
}
