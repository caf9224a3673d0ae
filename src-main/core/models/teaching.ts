/** A run's answers as labels for a training. They stay the run's, and never become any dataset's gold. */
import { UserError } from '../../contract/errors.ts';
import type { Teaching } from '../../contract/models.ts';
import { PassageText } from '../../domain/locate.ts';
import { passageMark, questionMark, type Mark } from '../../domain/marks.ts';
import type { Candidate, Passage } from '../../domain/types.ts';
import { cutsNoWord } from '../../domain/words.ts';
import type { TrainingQuestion } from '../../engine/targets.ts';
import { shortName } from '../../present/models.ts';
import { plural } from '../../present/wording.ts';
import { storedAnswer, storedCandidates } from '../../store/answers.ts';
import type { Db } from '../../store/database.ts';
import { questionFinder } from '../../store/dataset-questions.ts';
import { readPassages } from '../../store/datasets.ts';
import { editedDataset } from '../lineage/edited-data.ts';
import { Families, passageFamilies } from '../lineage/families.ts';
import { requireDataset, requireRun } from '../workspace/items.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** A candidate below this is rounding, and only makes the files longer. */
const LEAST_PROBABILITY = 1e-3;

type Taught = NonNullable<TrainingQuestion['taught']>;

/** An answer without offsets has a place only where it occurs once, as whole words. */
function placed(passage: PassageText, { text, span, probability }: Candidate): Taught {
  if (span || text === '') return [{ span, probability }];
  const found = passage.find(text);
  if (found.length !== 1) return [];
  const [{ start, end }] = found;
  return cutsNoWord(passage.text, { start, end }) ? [{ span: { start, end }, probability }] : [];
}

/** Empty when the run has no answer, or its best one has no place. */
function taughtBy(db: Db, runId: number, questionId: number, passage: PassageText): Taught {
  const prediction = storedAnswer(db, runId, questionId)?.prediction;
  if (!prediction) return [];
  const own = placed(passage, { ...prediction, probability: 1 });
  const nbest = storedCandidates(db, runId, questionId).filter(
    (candidate): candidate is Candidate => (candidate.probability ?? 0) >= LEAST_PROBABILITY,
  );
  return own.length > 0 && nbest.some(({ text }) => text === prediction.text)
    ? nbest.flatMap((candidate) => placed(passage, candidate))
    : own;
}

/** Counts what it gives and what it leaves out, so read the rest after `after` has been gone through. */
export class Lessons {
  hasNoAnswer = false;
  readonly #workspace: Workspace;
  readonly #runId: number;
  readonly #heldOutIds: number[];
  readonly #counts = { taught: 0, heldOut: 0, placeless: 0 };

  /** No question on a passage of the held-out sets is taught, since a teacher may know the answers there. */
  constructor(workspace: Workspace, runId: number, heldOutIds: number[]) {
    this.#workspace = workspace;
    this.#runId = runId;
    this.#heldOutIds = heldOutIds;
  }

  /** The gold passages, and then the run's questions that are not among them. */
  *after(gold: Iterable<Passage>): Generator<Passage> {
    const { db } = this.#workspace;
    const families = new Families(db);
    const withGold = new Set<Mark>();
    for (const passage of gold) {
      const mark = passageMark(passage.text);
      for (const { text } of passage.questions) withGold.add(families.rootOf(questionMark(mark, text)));
      yield passage;
    }

    const { datasetId } = requireRun(this.#workspace, this.#runId);
    const heldOut = passageFamilies(db, this.#heldOutIds);
    const idOf = questionFinder(db, datasetId);
    const counts = this.#counts;
    const { passages } = editedDataset(this.#workspace, datasetId, { passages: readPassages(db, datasetId) });
    for (const passage of passages) {
      const mark = passageMark(passage.text);
      const isHeldOut = heldOut.has(families.rootOf(mark));
      const searched = new PassageText(passage.text);
      const questions = passage.questions.flatMap(({ key, text }): TrainingQuestion[] => {
        if (withGold.has(families.rootOf(questionMark(mark, text)))) return [];
        const taught = isHeldOut ? [] : taughtBy(db, this.#runId, idOf(key)!, searched);
        counts[isHeldOut ? 'heldOut' : taught.length > 0 ? 'taught' : 'placeless']++;
        if (taught.length === 0) return [];
        this.hasNoAnswer ||= taught[0].span === null;
        return [{ key, text, state: 'unlabelled', answers: [], spans: [], taught }];
      });
      yield { ...passage, questions };
    }
  }

  /** Refuses a run that teaches nothing. */
  describe(): { teaching: Teaching; notes: string[] } {
    const { taught, heldOut, placeless } = this.#counts;
    const run = requireRun(this.#workspace, this.#runId);
    const { id, name, fingerprint } = requireDataset(this.#workspace, run.datasetId);
    const leftOut = (questions: number, why: string): string[] =>
      questions > 0 ? [`Left out ${plural(questions, 'question')} of "${name}" ${why}.`] : [];
    const notes = [
      ...leftOut(heldOut, 'on passages that are held out'),
      ...leftOut(placeless, `for which "${run.name}" has no answer with one place in the passage`),
    ];
    if (taught === 0) {
      const nothing = `"${run.name}" has nothing to teach: it needs questions that the training set has no gold for.`;
      throw new UserError('refused', [nothing, ...notes].join(' '));
    }
    const teachers = run.origin.kind === 'predicted' ? run.origin.models.map((model) => shortName(model.name)) : [];
    const data = { id, name, fingerprint, questions: taught, corrected: 0 };
    return { teaching: { run: { id: run.id, name: run.name }, teachers, data }, notes };
  }
}
