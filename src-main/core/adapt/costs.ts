/** How long the parts of an adaptation take. */
import type { Tuning } from '../../contract/adapt.ts';
import { trainingSettings } from '../../contract/model-settings.ts';
import { fitWindows } from '../../engine/settings.ts';
import type { Pace } from '../../store/adaptations.ts';
import { secondsFor, type Speeds } from '../models/expected-time.ts';
import type { KnownModel } from '../models/inspect.ts';
import { loadIn, predicting, training, type Passages } from '../models/workload.ts';

export type Sizes = Record<'labels' | 'fit' | 'heldOut' | 'test' | 'unlabelled', Passages>;

/** One short piece of work must not swing the pace. */
const TRUSTED_SECONDS = 5;

export const NO_PACE: Pace = { prediction: { guessed: 0, taken: 0 }, training: { guessed: 0, taken: 0 } };

/** In seconds. */
export class Costs {
  readonly #sizes: Sizes;
  readonly #speeds: Speeds;
  readonly #scale: Record<keyof Pace, number>;

  /** Until a training has been timed, trainings are taken to be as late or early as predictions. */
  constructor(sizes: Sizes, speeds: Speeds, pace = NO_PACE) {
    const scaled = ({ guessed, taken }: Pace['training'], usual: number): number =>
      (taken + usual * TRUSTED_SECONDS) / (guessed + TRUSTED_SECONDS);
    const prediction = scaled(pace.prediction, 1);
    this.#scale = { prediction, training: scaled(pace.training, prediction) };
    this.#sizes = sizes;
    this.#speeds = speeds;
  }

  predicting(model: KnownModel, set: 'heldOut' | 'test' | 'unlabelled'): number {
    const work = predicting(model.graph, this.#sizes[set], fitWindows({}, model));
    return this.#scale.prediction * secondsFor(work, this.#speeds, model);
  }

  training(model: KnownModel, set: 'fit' | 'labels' | 'unlabelled', tuning: Tuning): number {
    const settings = { ...trainingSettings.parse(tuning), ...fitWindows(tuning, model) };
    const work = training(model.graph, { data: this.#sizes[set] }, settings);
    return this.#scale.training * secondsFor(work, this.#speeds, model);
  }

  /** What follows once the winner is trained: its copy, and the test. */
  closing(winner: KnownModel, baseline: KnownModel): number {
    const copying = secondsFor({ prediction: 0, training: 0, windows: 0 }, this.#speeds, winner);
    return copying * this.#scale.prediction + this.predicting(winner, 'test') + this.predicting(baseline, 'test');
  }

  /** Labelling this share of the unlabelled questions, and one epoch of the student on them and the labels. */
  teaching(teacher: KnownModel, student: KnownModel, share = 1): number {
    return share * this.predicting(teacher, 'unlabelled') + this.studentEpoch(student, share);
  }

  studentEpoch(student: KnownModel, share: number): number {
    const epoch = { learningRate: 1, epochs: 1 };
    return this.training(student, 'labels', epoch) + share * this.training(student, 'unlabelled', epoch);
  }

  get unlabelledQuestions(): number {
    return this.#sizes.unlabelled.questions;
  }

  windowsToFit(model: KnownModel): number {
    return loadIn(this.#sizes.fit, fitWindows({}, model)).windows;
  }
}
