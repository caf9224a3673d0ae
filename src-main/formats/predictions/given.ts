/** Predictions as files give them, before they are matched to questions and placed in passages. */
import type { ColumnMapping } from '../../contract/formats.ts';
import type { Source } from '../source.ts';
import type { ConvertedCell } from '../tables/converted-cell.ts';

/** Offsets are the file's own. Without a text, they say what it is. */
export interface GivenCandidate {
  text?: string | null;
  start?: number;
  end?: number;
  probability: number | null;
}

export interface GivenPrediction {
  key?: string;
  question?: string;
  passage?: string;
  /** Best first. */
  candidates: GivenCandidate[];
  /** The answer's cell, where a workbook stores it as a number or a date. */
  converted?: ConvertedCell;
  where: string;
}

export interface PredictionFile {
  source: Source;
  /** Of a table. */
  columns?: ColumnMapping;
  /** In order, repeats included. */
  predictions(): AsyncIterable<GivenPrediction>;
}
