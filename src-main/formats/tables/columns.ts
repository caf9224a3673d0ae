/** Recognises what the columns of a table hold, from their headers. */
import { COLUMN_ROLES, type ColumnMapping, type ColumnRole } from '../../contract/formats.ts';

/** Headers without case, spaces or punctuation, the likeliest first. Roles choose in this order. */
const HEADERS: Record<ColumnRole, string[]> = {
  question: ['question', 'questions', 'questiontext', 'query'],
  passage: [
    'context',
    'passage',
    'paragraph',
    'contexts',
    'passages',
    'passagetext',
    'contexttext',
    'document',
    'story',
    'article',
    'text',
    'review',
  ],
  answer: [
    'answers',
    'answer',
    'answertext',
    'answerstext',
    'goldanswer',
    'goldanswers',
    'gold',
    'correctanswer',
    'answer1',
    'groundtruth',
    'humanansspans',
    'text',
  ],
  start: [
    'answerstart',
    'answersanswerstart',
    'answerstarts',
    'start',
    'startchar',
    'charstart',
    'startindex',
    'startposition',
    'startoffset',
    'answeroffset',
    'offset',
    'humanansindices',
  ],
  id: ['questionid', 'qid', 'qasid', 'qreviewid', 'id', 'uid', 'exampleid', 'key'],
  domain: ['domain'],
  title: ['title'],
};
const PREDICTION_HEADERS = [
  'predicted',
  'prediction',
  'predictiontext',
  'predictedanswer',
  'predictedtext',
  'predictions',
  'pred',
];

/** Also without a remark in brackets, as in "Answer (text)". */
export const plainHeader = (header: string): string =>
  header
    .toLowerCase()
    .replace(/(?<=\S)\s*\([^()]*\)\s*$/, '')
    .replace(/[^\p{L}\p{N}]/gu, '');

export function findColumn(headers: string[], wanted: string[]): string | undefined {
  const plain = headers.map(plainHeader);
  return headers[plain.indexOf(wanted.find((name) => plain.includes(name)) ?? '?')];
}

/** The chosen columns, and for the other roles those that their headers name. */
export function mapColumns(headers: string[], chosen: ColumnMapping = {}): ColumnMapping {
  const mapping: ColumnMapping = {};
  const roles = Object.keys(COLUMN_ROLES) as ColumnRole[];
  for (const role of roles) {
    const name = chosen[role];
    if (name !== undefined)
      mapping[role] =
        name === null || headers.includes(name) ? name : (findColumn(headers, [plainHeader(name)]) ?? name);
  }
  for (const role of roles.filter((role) => chosen[role] === undefined)) {
    const free = headers.filter((header) => !Object.values(mapping).includes(header));
    mapping[role] = findColumn(free, HEADERS[role]) ?? null;
  }
  // The hub's copy of MRQA names each question's source set so. Elsewhere it may be a split.
  if (chosen.domain === undefined && headers.includes('subset') && headers.includes('detected_answers'))
    mapping.domain ??= 'subset';
  return mapping;
}

/** A table of gold answers is not taken for predictions: beside a passage, "answer" is not a model's. */
export function predictionColumns(headers: string[]): { id: string; text: string } | undefined {
  const { id, passage } = mapColumns(headers);
  const text = findColumn(
    headers,
    passage ? PREDICTION_HEADERS : [...PREDICTION_HEADERS, 'answer', 'answertext', 'text'],
  );
  return id && text !== undefined ? { id, text } : undefined;
}

/** How much a row looks like a header: the number of its cells that name a role. */
export function headerScore(cells: string[], chosen: ColumnMapping = {}): number {
  const known = new Set([
    ...Object.values(HEADERS).flat(),
    ...PREDICTION_HEADERS,
    ...Object.values(chosen).flatMap((name) => (name ? plainHeader(name) : [])),
  ]);
  return new Set(
    cells
      .filter((cell) => cell.length < 100)
      .map(plainHeader)
      .filter((name) => known.has(name)),
  ).size;
}
