/** What the engine needs of a network. Importing this loads nothing. */

export type Precision = 'auto' | 'float32' | 'bfloat16' | 'float16';

/** A question and part of its passage, in the tokeniser's template for a pair, without padding. */
export interface WindowTokens {
  ids: Int32Array;
  /** The type id of each token. A network without type embeddings ignores them. */
  types: Int32Array;
}

/** One value per token of the window. */
export interface Logits {
  start: Float32Array;
  end: Float32Array;
}

/** A token's position, or a probability for each token of the window. */
export type Target = number | Float32Array;

export interface TrainingWindow extends WindowTokens {
  /** The answer's first and last token; 0 (`[CLS]`) when the window does not hold it. */
  start: Target;
  end: Target;
}

export const probabilityAt = (target: Target, position: number): number =>
  typeof target === 'number' ? Number(target === position) : target[position];

export interface NetworkOptions {
  precision: Precision;
  /** Seeds the weights that the checkpoint lacks (the QA head) and re-initialised layers. */
  seed: number;
  /** Gives this many top layers, and the head, fresh random weights. */
  reinitLayers?: number;
}

export interface TrainerOptions {
  /** Above 0, freezes the embeddings and this many of the lowest layers. */
  freeze: number;
  weightDecay: number;
  /** Largest global gradient norm; 0 turns clipping off. */
  clipNorm: number;
  /** Dropout masks are a function of this and the step number alone. */
  seed: number;
  dropout: boolean;
}

/** What `saveState` writes. It holds the weights under their usual names. */
export const TRAINER_STATE_FILE = 'trainer.safetensors';

export interface Trainer {
  /** One AdamW update on the whole batch. Gives the mean over windows of start plus end cross-entropy. */
  step(batch: readonly TrainingWindow[], learningRate: number): Promise<number>;
  /** Writes the weights, the optimiser's moments and the step number into an existing folder. */
  saveState(folder: string): Promise<void>;
  restoreState(folder: string): Promise<void>;
  dispose(): void;
}

export interface Network {
  readonly layers: number;
  readonly maxPositions: number;
  /** False when the checkpoint had no QA head, so that its answers are random until it is trained. */
  readonly hadHead: boolean;
  readonly device: 'cpu' | 'gpu';
  readonly precision: Exclude<Precision, 'auto'>;
  /** Takes any number of windows of any lengths, batches them itself, and answers in the same order. */
  logits(windows: readonly WindowTokens[]): Promise<Logits[]>;
  /** The trainer changes this network's weights in place. */
  trainer(options: TrainerOptions): Trainer;
  /** Writes `config.json` and `model.safetensors` into an existing folder. */
  save(folder: string): Promise<void>;
  dispose(): void;
}
