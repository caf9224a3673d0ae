/** Sets of passages that were cut from documents, and the questions that are put to them. */
import { z } from 'zod';
import type { Gold } from '../domain/explain.ts';
import { questionText } from './annotations.ts';
import type { Dataset, DocumentNote } from './datasets.ts';
import { filePath, itemName, returning, rowId } from './define.ts';
import { encodingName } from './formats.ts';

/** In characters. The usual one fits a model's window of 384 tokens, with a question. */
export const PASSAGE_LENGTH = { least: 100, usual: 1000, most: 100_000 };
export const LIST_LIMITS = { questions: 500, pairs: 1_000_000 };

/** What a set of passages can be exported as. */
export const PASSAGE_FORMATS = ['csv', 'tsv', 'jsonl', 'squad'] as const;

const documentsInput = z.object({
  /** Files, and folders that are searched to any depth. */
  paths: z.array(filePath).min(1),
  length: z.int().min(PASSAGE_LENGTH.least).max(PASSAGE_LENGTH.most).default(PASSAGE_LENGTH.usual),
  /** Of the text files that are not UTF-8. */
  encoding: encodingName.optional(),
  /** Of a table: the header of the column that holds the passages. */
  column: z.string().min(1).optional(),
  sheet: z.string().optional(),
});
export type DocumentsInput = z.output<typeof documentsInput>;

export interface SourcedPassage {
  /** The file, with the page, heading or row. It is stored as the passage's title. */
  source: string;
  text: string;
}

export interface DocumentsPreview {
  /** A free name, as a suggestion. */
  name: string;
  /** The files of a kind that is read. */
  files: number;
  hasTables: boolean;
  /** From the first few of them. */
  examples: SourcedPassage[];
  notes: DocumentNote[];
}

export interface ImportedDocuments extends Dataset {
  /** The files that gave passages. */
  documents: number;
  notes: DocumentNote[];
}

export interface ListedPassage extends SourcedPassage {
  id: number;
  /** How many questions were written on it. */
  written: number;
}

export interface PassageQuestion {
  id: number;
  key: string;
  text: string;
  gold: Gold;
}

/** `writtenId` is the dataset whose questions count as written on the passages. */
const onPassages = z.object({ datasetId: rowId, writtenId: rowId.optional() });

export const documentCalls = {
  /** Whether these files and folders are documents, rather than datasets or predictions. */
  'documents.recognise': returning<boolean>()(documentsInput.pick({ paths: true })),
  'documents.preview': returning<DocumentsPreview>()(documentsInput),
  /** Any dataset's passages in order. A passage's number is its place among them all, from 1. */
  'passages.list': returning<{ total: number; offset: number; rows: (ListedPassage & { number: number })[] }>()(
    onPassages.extend({
      /** Text that the passage or its source must hold. */
      search: z.string().max(1000).default(''),
      offset: z.int().nonnegative().default(0),
      limit: z.int().min(1).max(1000).default(100),
    }),
  ),
  /** The questions of a dataset that lie on a passage with this text. */
  'passages.questions': returning<{ text: string; questions: PassageQuestion[] }>()(
    z.object({ datasetId: rowId, text: z.string() }),
  ),
  /** Where questions that are written on this dataset's passages go. Its id is null until the first is written. */
  'passages.target': returning<{ id: number | null; name: string }>()(z.object({ datasetId: rowId })),
};

export const documentJobs = {
  'documents.import': returning<ImportedDocuments>()(
    documentsInput.extend({
      name: itemName,
      /** Leaves out a named file that cannot be read, as is done with those found in a folder. */
      skipUnreadable: z.boolean().default(false),
    }),
  ),
  /** A new dataset that puts each question to each passage, without gold answers. */
  'passages.ask': returning<Dataset>()(
    z.object({
      datasetId: rowId,
      questions: z.array(questionText).min(1, 'Give at least one question').max(LIST_LIMITS.questions),
      name: itemName,
    }),
  ),
};
