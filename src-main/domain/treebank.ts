/**
 * Penn Treebank tokens of a text in lower case, which CMRC's scorer takes from NLTK for what is not Chinese.
 * NLTK asks a trained model whether a full stop within the text ends a sentence; here a rule of thumb decides.
 */
const FULL_STOP = String.raw`(?<=[^.])\.(?=[\])}>"'»]*\s*$)|(?<=(?<![\p{L}.])\p{L}{2,20})(?<!\b(?:mrs?|dr|st|jr|vs|inc|co|ltd))\.(?=\s)`;
const STANDS_ALONE = new RegExp(String.raw`${FULL_STOP}|\.{3}|,(?!\p{Nd})|[;@#$%&?![\](){}<>«»‘„]`, 'gu');
const OPENING_QUOTE = /^"|(?<=[ ([{<])(?:"|'')/g;
const CLOSING_QUOTE = /"|''/g;
const CLITIC = /(?<=[^'\s])(?:'(?:s|m|d|ll|re|ve)?|n't)(?!\S)/g;
const SECOND_OF_TWO = /(?<=\bcan)not\b|(?<=\b(?:gim|lem))me\b|(?<=\b(?:gon|wan))na\b|(?<=\bgot)ta\b/g;

/** The text with a space between its tokens. */
export const spaceTokens = (text: string): string =>
  text
    .replace(OPENING_QUOTE, ' `` ')
    .replace(STANDS_ALONE, ' $& ')
    .replace(CLOSING_QUOTE, " '' ")
    .replace(CLITIC, ' $&')
    .replace(SECOND_OF_TWO, ' $&');
