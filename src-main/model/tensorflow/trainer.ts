import { join } from 'node:path';
import { UserError } from '../../contract/errors.ts';
import { EMBEDDINGS, layerName } from '../files/checkpoint.ts';
import { openSafetensors, writeSafetensors } from '../files/safetensors.ts';
import { TRAINER_STATE_FILE, type Trainer, type TrainerOptions, type TrainingWindow } from '../network.ts';
import { checkWindow } from '../window-checks.ts';
import { AdamW } from './adamw.ts';
import { Gradients } from './kernels/gradients.ts';
import { spanLoss } from './kernels/loss.ts';
import { addAll } from './kernels/math.ts';
import { Pass } from './kernels/pass.ts';
import { MicroBatches } from './micro-batches.ts';
import type { Model } from './model.ts';
import { download, scope, type Tensor } from './tensor.ts';
import type { Weights } from './weights.ts';

function trainedWeights({ config, weights }: Model, freeze: number): Weights {
  if (freeze > config.n_layers) {
    throw new UserError('usage', `Cannot freeze ${freeze} layers: the model has ${config.n_layers}.`);
  }
  const frozen = freeze > 0 ? [EMBEDDINGS, ...Array.from({ length: freeze }, (_, index) => layerName(index))] : [];
  return new Map([...weights].filter(([name]) => !frozen.some((part) => name.startsWith(`${part}.`))));
}

export function createTrainer(model: Model, options: TrainerOptions): Trainer {
  const trained = trainedWeights(model, options.freeze);
  const optimiser = new AdamW(trained, options);
  const gradients = new Gradients(trained.values());
  const microBatches = new MicroBatches();
  const state = (): Weights => new Map([...model.weights, ...optimiser.moments()]);

  /** Adds the gradients of some of the batch's windows, and gives their share of the loss. */
  function learnFrom(batch: readonly TrainingWindow[], indices: readonly number[]): Tensor {
    const windows = indices.map((index) => batch[index]);
    const ids = windows.map((window) => window.ids);
    const lengths = ids.map(({ length }) => length);
    const seeds = indices.map((index) => `dropout ${options.seed} ${optimiser.steps} ${index}`);
    const pass = new Pass(model.arithmetic, lengths, { gradients, dropoutSeeds: options.dropout ? seeds : undefined });
    const logits = model.architecture(model, pass, ids);
    const { loss, gradient } = spanLoss(logits.value, windows, batch.length);
    pass.backward(logits, gradient);
    return loss;
  }

  return {
    step(batch, learningRate) {
      if (batch.length === 0) throw new RangeError('A training step needs at least one window');
      for (const { ids, start, end } of batch) checkWindow(model.config, ids, start, end);
      const lengths = batch.map(({ ids }) => ids.length);
      try {
        return scope(() => {
          const loss = microBatches.run(lengths, (parts) =>
            scope(() => {
              gradients.clear();
              const shares = parts.map((indices) => scope(() => learnFrom(batch, indices)));
              gradients.totals();
              return addAll(shares);
            }),
          );
          optimiser.update(gradients.totals(), learningRate);
          return download(loss)[0];
        });
      } finally {
        gradients.clear();
      }
    },

    saveState: (folder) =>
      writeSafetensors(join(folder, TRAINER_STATE_FILE), new Map(state()), { steps: String(optimiser.steps) }),

    async restoreState(folder) {
      const path = join(folder, TRAINER_STATE_FILE);
      const { tensors, metadata } = await openSafetensors(path);
      const misfit = new UserError(
        'bad-input',
        `${path} was saved by a training with another model or other settings.`,
      );
      if (tensors.size !== state().size || !/^\d+$/.test(metadata.steps)) throw misfit;
      const pairs = [...state()].map(([name, variable]) => {
        const stored = tensors.get(name);
        if (!stored || String(stored.shape) !== String(variable.shape)) throw misfit;
        return { variable, stored };
      });
      for (const { variable, stored } of pairs) variable.write(await stored.read());
      optimiser.steps = Number(metadata.steps);
    },

    dispose: () => optimiser.dispose(),
  };
}
