/** Tells a refusal, such as "not stated in the passage", from an answer. In doubt it is an answer. */
import { sentenceStarts } from './sentences.ts';
import { cutsNoWord } from './words.ts';

/** Which of a run's answers count as no answer. With neither part, none does. */
export interface RefusalRule {
  /** Whether the usual English wordings do. */
  usual: boolean;
  /** The user's own, in any language. */
  phrases: string[];
}

export const NO_REFUSALS: RefusalRule = { usual: false, phrases: [] };

export const countsRefusals = ({ usual, phrases }: RefusalRule): boolean => usual || phrases.length > 0;

/** Words in lower case, a space between them, and no apostrophes. A text of signs alone stays as it is. */
function plain(text: string): string {
  const words = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/['’]/g, '')
    .match(/[\p{L}\p{N}\p{M}]+/gu);
  return words?.join(' ') ?? text.trim();
}

function holds(text: string, phrase: string): boolean {
  if (phrase === '') return false;
  for (let at = text.indexOf(phrase); at >= 0; at = text.indexOf(phrase, at + 1)) {
    if (cutsNoWord(text, { start: at, end: at + phrase.length })) return true;
  }
  return false;
}

const anyOf = (words: string): string => `(?:${words.trim().split(/\s+/).join('|').replaceAll('_', ' ')})`;

const SOURCE = anyOf('passage text context article paragraph document excerpt story information');
const THE_SOURCE = `(?:the|this) (?:(?:given|provided|above) )?${SOURCE}`;
const QUITE = `(?:${anyOf('explicitly directly clearly specifically actually')} )?`;
const IS_NOT = anyOf('not never isnt wasnt arent werent');
const CANNOT = anyOf('cannot can_not cant could_not couldnt');
const STATED = anyOf('stated mentioned specified');
const GIVEN = anyOf('given provided found available included indicated described explained addressed answered present');
const SAY = anyOf(`say state mention specify provide give contain include indicate tell explain describe answer address
  identify reveal name discuss offer`);
const SORRY = '(?:(?:im |i am )?sorry (?:but )?|i apologi[sz]e (?:but )?|unfortunately )?';

/** These are refusals only when the answer says nothing else. */
const WHOLE = new RegExp(
  `^${SORRY}(?:(?:the )?answer (?:is )?)?(${anyOf(`none unknown n_a null unanswerable no_answer noanswer no_answer_found
    not_applicable not_found not_available not_given not_provided not_known not_answerable cannotanswer answernotfound
    i_dont_know i_do_not_know im_not_sure i_am_not_sure`)})$`,
);

const WORDINGS = new RegExp(
  `\\b(?:${[
    `${IS_NOT} ${QUITE}(?:(?:${STATED}|${GIVEN}) )?(?:anywhere )?(?:in|within) ${THE_SOURCE}$`,
    `${IS_NOT} ${QUITE}(?:${STATED}|${GIVEN}) (?:anywhere )?(?:in|by|within) ${THE_SOURCE}`,
    `${IS_NOT} ${QUITE}(?:${STATED}|given|provided)$`,
    `${SOURCE} (?:provided |given )?(?:does not|doesnt|did not|didnt) ${QUITE}${SAY}`,
    `${SOURCE} (?:never (?:says|states|mentions)|(?:gives|provides|contains|has|makes) no (?:answer|information|mention))`,
    `${CANNOT} be ${anyOf('answered determined inferred')}(?:$| from| based| with| using)`,
    `(?:i ${CANNOT}|(?:i am|im) (?:unable|not able) to|(?:not possible|impossible) to) (?:answer|determine|find (?:the answer|an answer|any (?:information|mention)))`,
    `(?:^|there is |theres |there isnt |i dont have |i do not have )(?:no|not enough|enough|insufficient) (?:information|mention)`,
    `(?:is unanswerable|no answer (?:is |can be )?(?:${GIVEN} )?in ${THE_SOURCE})`,
  ].join('|')})\\b`,
);
const APOLOGY = new RegExp(`^${SORRY}`);
/** "The passage does not say, but probably Otto" gives an answer after all. */
const GUESS = new RegExp(
  `\\b${anyOf('but however though although probably likely presumably implies implied suggests')}\\b`,
);

function usualWording(answer: string, whole: string): string | undefined {
  const alone = WHOLE.exec(whole);
  if (alone) return alone[1];
  if (GUESS.test(whole.replace(APOLOGY, ''))) return undefined;
  // What a later sentence misses is something other than the answer.
  const firstSentence = plain(answer.slice(0, sentenceStarts(answer).at(1)));
  return WORDINGS.exec(firstSentence)?.[0];
}

export class RefusalFinder {
  readonly #usual: boolean;
  readonly #phrases: string[];
  #passage = { text: '', plain: '' };

  constructor({ usual, phrases }: RefusalRule) {
    this.#usual = usual;
    this.#phrases = phrases.map(plain);
  }

  /** The words by which the answer looks like a refusal. */
  wordingsIn(answer: string): string[] {
    const whole = plain(answer);
    const usual = this.#usual ? usualWording(answer, whole) : undefined;
    return [...(usual ? [usual] : []), ...this.#phrases.filter((phrase) => holds(whole, phrase))];
  }

  /** Not so when the answer holds a gold, or when the passage or a gold has those very words. */
  isRefusal(answer: string, passage: string, golds: string[]): boolean {
    if (this.#passage.text !== passage) this.#passage = { text: passage, plain: plain(passage) };
    const whole = plain(answer);
    const plainGolds = golds.map(plain);
    const isOwn = (wording: string): boolean =>
      ![this.#passage.plain, ...plainGolds].some((text) => holds(text, wording));
    return this.wordingsIn(answer).some(isOwn) && !plainGolds.some((gold) => holds(whole, gold));
  }
}
