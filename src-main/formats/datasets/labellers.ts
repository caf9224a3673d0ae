/** What labelling tools record beside the answers: votes, verdicts and drafts. */
import { isObject } from '../json.ts';
import { unpacked } from '../tables/cell.ts';
import type { Row } from '../tables/table.ts';
import { NO_ANSWER, offsetsOnly, type CellAnswer } from './answer-cell.ts';

/** Prodigy's `answer` is the labeller's verdict on the task. */
export const isVerdict = (cell: unknown): boolean => cell === 'accept' || cell === 'reject' || cell === 'ignore';

/** Argilla gives each response's status in the response, or in a column beside the responses. */
export function submittedOnly(responses: unknown, statuses: unknown): unknown {
  if (!Array.isArray(responses)) return responses;
  const submitted = responses.filter((response: unknown, i) => {
    const status: unknown = Array.isArray(statuses) ? statuses[i] : isObject(response) && response.status;
    return status !== 'draft' && status !== 'discarded';
  });
  return submitted.length > 0 || responses.length === 0 ? submitted : undefined;
}

const RANGE = /^(\d+)\s*:\s*(\d+)$/;
const NONE = /^none$/i;

/** NewsQA parts labellers by `|` and one labeller's ranges by `,`. */
export const isRanges = (cell: string): boolean =>
  cell.split(/[|,]/).every((vote) => RANGE.test(vote.trim()) || NONE.test(vote.trim()));

/** Each choice's votes, and the number of voters. Validators, where there were any, overrule the labellers. */
function countVotes(ranges: string, validated: unknown): { votes: [string, number][]; voters: number } {
  if (isObject(validated) && Object.keys(validated).length > 0) {
    const votes = Object.entries(validated).map(([choice, count]): [string, number] => [choice, Number(count)]);
    return { votes, voters: votes.reduce((sum, [, count]) => sum + count, 0) };
  }
  const groups = Map.groupBy(ranges.split(/[|,]/), (vote) => vote.trim());
  return { votes: Array.from(groups, ([choice, { length }]) => [choice, length]), voters: ranges.split('|').length };
}

/** The ranges with the most votes, unless half the votes are against any answer. Nothing for a bad question. */
export function consensus(ranges: string, cells: Row['cells']): CellAnswer[] {
  const { votes, voters } = countVotes(ranges, unpacked(cells.validated_answers));
  const forRanges = votes.filter(([choice]) => RANGE.test(choice));
  const hasHalf = (choice: RegExp): boolean => votes.some(([name, count]) => choice.test(name) && count * 2 >= voters);
  if (hasHalf(/^bad_question$/)) return [];
  if (hasHalf(NONE) || forRanges.length === 0) return Number(cells.is_question_bad) >= 0.5 ? [] : [NO_ANSWER];
  const most = forRanges.reduce((most, [, count]) => Math.max(most, count), 0);
  return forRanges.flatMap(([choice, count]) => {
    const [start, end] = choice.split(':');
    return count === most ? offsetsOnly(start, end) : [];
  });
}
