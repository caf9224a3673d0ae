import pluralize from 'pluralize';
import { remember } from '../../domain/remember.ts';
import { wordSet } from '../vocabulary.ts';
import type { PartOfSpeech } from './dictionary.ts';

export type Form = 'singular' | 'plural' | 'infinitive' | 'third' | 'gerund' | 'past' | 'participle' | 'adj' | 'adv';

export const FORMS: Record<PartOfSpeech, Form[]> = {
  noun: ['singular', 'plural'],
  verb: ['infinitive', 'third', 'gerund', 'past', 'participle'],
  adj: ['adj'],
  adv: ['adv'],
};

/** Infinitive, past and participle. A form that is left out repeats the one before it. */
const IRREGULAR_VERBS = `arise,arose,arisen awake,awoke,awoken bear,bore,borne beat,beat,beaten become,became,become
  beget,begot,begotten begin,began,begun bend,bent beseech,besought bet bid bind,bound bite,bit,bitten bleed,bled
  blow,blew,blown break,broke,broken breed,bred bring,brought build,built burst buy,bought cast catch,caught
  choose,chose,chosen cling,clung come,came,come cost creep,crept cut deal,dealt dig,dug draw,drew,drawn
  drink,drank,drunk drive,drove,driven dwell,dwelt eat,ate,eaten fall,fell,fallen feed,fed feel,felt fight,fought
  find,found flee,fled fling,flung fly,flew,flown forbid,forbade,forbidden forsake,forsook,forsaken
  freeze,froze,frozen get,got,gotten give,gave,given go,went,gone grind,ground grow,grew,grown hang,hung hear,heard
  hide,hid,hidden hit hold,held hurt keep,kept kneel,knelt know,knew,known lay,laid lead,led leave,left lend,lent let
  lie,lay,lain light,lit lose,lost make,made mean,meant meet,met pay,paid put quit read rend,rent rid ride,rode,ridden
  ring,rang,rung rise,rose,risen run,ran,run say,said see,saw,seen seek,sought sell,sold send,sent set sew,sewed,sewn
  shake,shook,shaken shed shine,shone shoot,shot show,showed,shown shrink,shrank,shrunk shut sing,sang,sung
  sink,sank,sunk sit,sat slay,slew,slain sleep,slept slide,slid sling,slung slink,slunk slit smite,smote,smitten
  sow,sowed,sown speak,spoke,spoken speed,sped spend,spent spin,spun spit,spat split spread spring,sprang,sprung
  stand,stood steal,stole,stolen stick,stuck sting,stung stink,stank,stunk strew,strewed,strewn stride,strode,stridden
  strike,struck string,strung strive,strove,striven swear,swore,sworn sweep,swept swell,swelled,swollen swim,swam,swum
  swing,swung take,took,taken teach,taught tear,tore,torn tell,told think,thought throw,threw,thrown thrust
  tread,trod,trodden undo,undid,undone redo,redid,redone outdo,outdid,outdone overdo,overdid,overdone wake,woke,woken
  wear,wore,worn weave,wove,woven weep,wept win,won wind,wound wring,wrung write,wrote,written`;

/** A verb with one of these inflects as it does without, but for the look-alikes. */
const PREFIXES = ['', ...wordSet('be broad for fore in inter mis off out over par pre re tele un under up with')];
const LOOK_ALIKES = wordSet('relay belie');

/** Longer verbs that are stressed on the last syllable, and so double its consonant. */
const DOUBLING = wordSet(`admit commit emit omit permit remit submit transmit confer defer infer prefer refer transfer
  concur incur occur recur compel dispel expel impel propel repel excel rebel control patrol extol regret equip acquit
  forget beget begin beset offset upset reset forbid undercut overrun outrun rerun input output abhor deter inter allot
  annul rebut abut embed imbed kidnap program format outfit refit befit outwit overlap overstep sidestep outstrip unwrap
  underpin unplug zigzag debar debug handicap entrap abet appal aver babysit backlog backslap backstop bedim befog besot
  bespot bestir blacktop bobsled bootleg bootstrap bulldog bullshit cabal catnap chitchat complot confab cooccur corral
  crosscut decontrol defat defog degas demob demur disbar disinter distil eavesdrop enrol enthral enwrap foxtrot fulfil
  hobnob horsewhip humbug inset instal instil intermit intromit kneecap leapfrog manumit namedrop nonplus outbid outcrop
  overbid overcrop overtop pretermit rappel readmit reallot recap recommit rejig repot reship resubmit retransmit
  retrofit sandbag shrinkwrap sublet suntan transship trepan typeset unbar unclip unclog underbid underrun unfit unknot
  unman unpin unstrap unzip wiretap`);

const irregular = new Map<string, string[]>();
const irregularInfinitives = new Map<string, string[]>();
for (const entry of wordSet(IRREGULAR_VERBS)) {
  const [verb, past = verb, participle = past] = entry.split(',');
  for (const prefix of PREFIXES.filter((prefix) => !LOOK_ALIKES.has(prefix + verb))) {
    const forms = [prefix + past, prefix + participle];
    // "become" has an entry of its own, as "forget" could have.
    if (prefix === '' || !irregular.has(prefix + verb)) irregular.set(prefix + verb, forms);
    for (const form of forms)
      irregularInfinitives.set(form, [...(irregularInfinitives.get(form) ?? []), prefix + verb]);
  }
}

const pluralOf = remember((noun: string) => pluralize.plural(noun));
const singularOf = remember((noun: string) => pluralize.singular(noun));

function stem(verb: string): string {
  if (/^(?:[^aeiou]*|s?qu)[aeiou][^aeiouwxy]$/.test(verb) || DOUBLING.has(verb)) return verb + verb.at(-1);
  return /[aeiou]c$/.test(verb) ? `${verb}k` : verb;
}

export function inflect(lemma: string, form: Form): string {
  switch (form) {
    case 'plural':
      return pluralOf(lemma);
    case 'third':
      if (/[^aeiou]y$/.test(lemma)) return `${lemma.slice(0, -1)}ies`;
      return /(?:[sxz]|[cs]h|[^aeiou]o)$/.test(lemma) ? `${lemma}es` : `${lemma}s`;
    case 'gerund':
      if (lemma.endsWith('ie')) return `${lemma.slice(0, -2)}ying`;
      return /[^eoy]e$/.test(lemma) ? `${lemma.slice(0, -1)}ing` : `${stem(lemma)}ing`;
    case 'past':
    case 'participle':
      if (irregular.has(lemma)) return irregular.get(lemma)![form === 'past' ? 0 : 1];
      if (/[^aeiou]y$/.test(lemma)) return `${lemma.slice(0, -1)}ied`;
      return lemma.endsWith('e') ? `${lemma}d` : `${stem(lemma)}ed`;
    default:
      return lemma;
  }
}

/** What a word might be a form of. The caller checks each guess against the dictionary and `inflect`. */
export function guessLemmas(word: string): Set<string> {
  const guesses = new Set([word, ...(irregularInfinitives.get(word) ?? [])]);
  if (MAYBE_PLURAL.test(word)) guesses.add(singularOf(word));
  const root = /^(.{2,}?)(?:es|s|ed|ing)$/.exec(word)?.[1];
  if (!root) return guesses;
  guesses.add(root).add(`${root}e`);
  if (root.endsWith('i')) guesses.add(`${root.slice(0, -1)}y`);
  if (root.endsWith('y')) guesses.add(`${root.slice(0, -1)}ie`);
  if (/(.)\1$|ck$/.test(root)) guesses.add(root.slice(0, -1));
  return guesses;
}

/** Saves trying all of pluralize's rules on every word. */
const MAYBE_PLURAL = /(?:[sai]|ae|en|people|[ml]ice|dice|feet|teeth|geese)$/;

export const looksPlural = (noun: string): boolean => MAYBE_PLURAL.test(noun) && singularOf(noun) !== noun;
