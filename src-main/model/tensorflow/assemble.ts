/** Puts a checkpoint's weights on the device and offers them as a `Network`. */
import { UserError } from '../../contract/errors.ts';
import { freshTensors, HEAD, layerName, writeCheckpoint, type Checkpoint } from '../files/checkpoint.ts';
import type { Logits, Network, NetworkOptions, TokenIds } from '../network.ts';
import { checkWindow } from '../window-checks.ts';
import { Pass, type Arithmetic } from './kernels/pass.ts';
import { MicroBatches } from './micro-batches.ts';
import type { Architecture, Model } from './model.ts';
import { currentDevice, download, scope, Type } from './tensor.ts';
import { createTrainer } from './trainer.ts';
import { Variable, type Weights } from './weights.ts';

type Initialisation = Pick<NetworkOptions, 'seed' | 'reinitLayers'>;

function disposeAll(weights: Weights): void {
  for (const weight of weights.values()) weight.dispose();
}

async function loadWeights({ config, tensors }: Checkpoint, options: Initialisation): Promise<Weights> {
  const count = options.reinitLayers ?? 0;
  if (count > config.n_layers) {
    throw new UserError('usage', `Cannot re-initialise ${count} layers: the model has ${config.n_layers}.`);
  }
  const renewed = Array.from({ length: count }, (_, index) => layerName(config.n_layers - 1 - index));
  if (count > 0) renewed.push(HEAD);

  const weights = new Map<string, Variable>();
  try {
    for (const [name, fresh] of freshTensors(config, options.seed)) {
      const stored = renewed.some((part) => name.startsWith(`${part}.`)) ? undefined : tensors.get(name);
      const weight = new Variable(fresh.shape);
      weights.set(name, weight);
      weight.write(await (stored ?? fresh).read());
    }
    return weights;
  } catch (error) {
    disposeAll(weights);
    throw error;
  }
}

function predict(model: Model, windows: readonly TokenIds[]): Logits[] {
  const lengths = windows.map((ids) => ids.length);
  const pairs = scope(() => download(model.architecture(model, new Pass(model.arithmetic, lengths), windows).value));
  let offset = 0;
  return lengths.map((length) => {
    const own = pairs.subarray(offset, (offset += length * 2));
    const column = (first: number): Float32Array => new Float32Array(length).map((_, token) => own[token * 2 + first]);
    return { start: column(0), end: column(1) };
  });
}

export async function assembleNetwork(
  architecture: Architecture,
  checkpoint: Checkpoint,
  arithmetic: Arithmetic,
  options: Initialisation,
): Promise<Network> {
  const { config } = checkpoint;
  const model = { architecture, config, arithmetic, weights: await loadWeights(checkpoint, options) };
  const microBatches = new MicroBatches();
  return {
    layers: config.n_layers,
    maxPositions: config.max_position_embeddings,
    hadHead: checkpoint.tensors.has(`${HEAD}.weight`),
    device: currentDevice(),
    precision: arithmetic.productType === Type.bfloat16 ? 'bfloat16' : 'float32',
    logits(windows) {
      for (const ids of windows) checkWindow(config, ids);
      const lengths = windows.map((ids) => ids.length);
      const pick = (indices: number[]): TokenIds[] => indices.map((index) => windows[index]);
      return microBatches.run(lengths, (parts) => parts.flatMap((indices) => predict(model, pick(indices))));
    },
    trainer: (trainerOptions) => createTrainer(model, trainerOptions),
    save: (folder) => writeCheckpoint(folder, { config, tensors: new Map(model.weights) }),
    dispose: () => disposeAll(model.weights),
  };
}
