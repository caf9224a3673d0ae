/** DistilBERT with a span head, top to bottom. Each kernel brings its own backward step. */
import { EMBEDDINGS, HEAD, layerName } from '../files/checkpoint.ts';
import type { TokenIds } from '../network.ts';
import { attention } from '../tensorflow/kernels/attention.ts';
import { activatedDense, dense, forProducts } from '../tensorflow/kernels/dense.ts';
import { dropout } from '../tensorflow/kernels/dropout.ts';
import { embed } from '../tensorflow/kernels/embed.ts';
import { normalise } from '../tensorflow/kernels/normalise.ts';
import { perRow } from '../tensorflow/kernels/padding.ts';
import type { Pass, Rows } from '../tensorflow/kernels/pass.ts';
import { withoutPadding } from '../tensorflow/kernels/without-padding.ts';
import type { Model } from '../tensorflow/model.ts';
import { weightNamed, type Affine } from '../tensorflow/weights.ts';

function affine({ weights }: Model, name: string): Affine {
  return { weight: weightNamed(weights, `${name}.weight`), bias: weightNamed(weights, `${name}.bias`) };
}

function embeddings(model: Model, pass: Pass, windows: readonly TokenIds[]): Rows {
  const sum = embed(pass, [
    {
      table: weightNamed(model.weights, `${EMBEDDINGS}.word_embeddings.weight`),
      indices: perRow(windows),
    },
    {
      table: weightNamed(model.weights, `${EMBEDDINGS}.position_embeddings.weight`),
      indices: perRow(windows.map((ids) => ids.map((_, position) => position))),
    },
  ]); // [tokens, dim]
  const normal = normalise(pass, [sum], affine(model, `${EMBEDDINGS}.LayerNorm`));
  return dropout(pass, normal, { name: EMBEDDINGS, rate: model.config.dropout });
}

function selfAttention(model: Model, pass: Pass, x: Rows, layer: string): Rows {
  const { n_heads: heads, attention_dropout: rate } = model.config;
  const name = `${layer}.attention`;
  const input = forProducts(pass, x);
  const queryKeyValue = ['q', 'k', 'v'].map((part) => dense(pass, input, affine(model, `${name}.${part}_lin`)));
  const context = attention(pass, queryKeyValue, heads, { name, rate });
  const update = dense(pass, context, affine(model, `${name}.out_lin`));
  return normalise(pass, [x, update], affine(model, `${layer}.sa_layer_norm`));
}

function feedForward(model: Model, pass: Pass, x: Rows, layer: string): Rows {
  const { activation, dropout: rate } = model.config;
  const name = `${layer}.ffn`;
  const hidden = activatedDense(pass, forProducts(pass, x), affine(model, `${name}.lin1`), activation); // [tokens, hidden]
  const update = dense(pass, hidden, affine(model, `${name}.lin2`)); // [tokens, dim]
  return normalise(pass, [x, dropout(pass, update, { name, rate })], affine(model, `${layer}.output_layer_norm`));
}

/** Start and end logits, [tokens, 2]. The head is float32 at any precision, since answers turn on small gaps. */
export function distilbert(model: Model, pass: Pass, windows: readonly TokenIds[]): Rows {
  let x = pass.part(() => embeddings(model, pass, windows));
  for (let index = 0; index < model.config.n_layers; index++) {
    x = pass.part(() => selfAttention(model, pass, x, layerName(index)));
    x = pass.part(() => feedForward(model, pass, x, layerName(index)));
  }
  x = dropout(pass, x, { name: HEAD, rate: model.config.qa_dropout });
  return withoutPadding(pass, dense(pass, x, affine(model, HEAD)));
}
