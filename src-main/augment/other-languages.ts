/** The question words, negations and numbers of other languages, which "protect meaning" leaves alone too. */
import { wordsOf } from '../domain/words.ts';
import { wordSet } from './vocabulary.ts';

const WORDS = wordSet(
  [
    // German
    `nicht nichts nie niemals niemand kein keine keinen keinem keiner keines ohne weder wer wen wem wessen wann wo woher
    wohin warum weshalb wie wieso wofür womit worauf wodurch welche welcher welches welchen welchem viel viele zwei drei
    vier fünf sechs sieben acht neun zehn elf zwölf hundert tausend millionen milliarden`,
    // Spanish and French
    `nunca nadie nada ni sin ningún ninguna qué quién quiénes cuál cuáles cuándo dónde cómo cuánto cuánta cuántos cuántas
    dos tres cuatro cinco ne pas jamais aucun aucune sans quel quelle quels quelles quand où pourquoi combien deux trois`,
    // Russian and Greek
    `не нет ни без никогда кто что где когда почему как какой какая какое какие каком сколько два две три четыре пять
    δεν μη μην όχι χωρίς ποιος ποια ποιο τι πότε πού γιατί πώς πόσο πόσα πόσοι πόσες δύο τρία`,
    // Hindi and Arabic
    `नहीं न मत बिना क्या कौन कब कहाँ कहां क्यों कैसे किस किसने कितना कितने कितनी एक दो तीन चार पाँच दस सौ
    لا لم لن ليس ليست بدون غير ما ماذا من متى أين لماذا كيف كم أي`,
    // Korean
    '안 못 왜 몇 어느 어떤 무슨',
  ].join(' '),
);

/** Where endings are written onto a word, or a dictionary joins it to its neighbour. */
const STEMS =
  /[不没沒无無未非否别谁誰哪何几幾零〇一二两兩三四五六七八九十百千万萬亿億]|什[么麼]|怎|多少|な[いか]|ません|いつ|ど[これの]|なぜ|않|없|아니|누[구가]|무엇|언제|어디|얼마|ไม่|ใคร|อะไร|ไหน|ใด|ทำไม|กี่/;

/** A few of these are English words or names too, so `isInEnglish` tells of the text around it. */
export function carriesMeaningElsewhere(word: string, isInEnglish: () => boolean): boolean {
  return (STEMS.test(word) || wordsOf(word).some((part) => WORDS.has(part))) && !isInEnglish();
}
