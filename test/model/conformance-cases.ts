/** Small graphs that between them have every kernel and every option of one, with values and windows to run them on. */
import { seededRandom } from '../../src-main/domain/random.ts';
import { elementCount } from '../../src-main/model/files/safetensors.ts';
import { Kernels } from '../../src-main/model/kernels.ts';

const VOCABULARY = 23;
const words = { name: 'words', rows: VOCABULARY, by: 'id' };
const positions = (rows) => ({ name: 'positions', rows: rows + 2, by: 'position', offset: 2 });
const head = (k, x) => k.dense(x, 'head', 2, { exact: true });

/** Lengths end inside a block, on its edge and just past it. */
const CASES = {
  'lookups, normalisation and dropout, wider than a workgroup': {
    lengths: [1, 130, 127, 3],
    network(k) {
      const embedded = k.embed([words, positions(130), { name: 'types', rows: 2, by: 'type' }], 261);
      head(k, k.dropout(k.normalise(embedded, 'norm', 1e-5), 0.3));
    },
  },

  'dense layers and activations of odd sizes': {
    lengths: [34, 1, 6],
    network(k) {
      const x = k.activate(k.dense(k.embed([words], 37), 'first', 35), 'gelu');
      const gated = k.activate(k.dense(x, ['gate', 'signal'], 35, { bias: false }), 'geluTanh', { gated: true });
      const joined = k.add(k.activate(x, 'tanh'), k.dropout(gated, 0.2));
      head(k, k.activate(k.normalise(joined, 'norm', 1e-12, { bias: false }), 'relu'));
    },
  },

  'attention with dropout, in heads of the usual size': {
    lengths: [65, 32, 1],
    network(k) {
      head(k, k.attend(k.embed([words, positions(65)], 3 * 2 * 64), { heads: 2, scale: 0.25 }, 0.2));
    },
  },

  'rotary attention with a reach': {
    lengths: [101, 4, 33],
    network(k) {
      const attention = { heads: 3, scale: 0.6, rotaryBase: 100, reach: 9 };
      head(k, k.attend(k.embed([words], 3 * 3 * 6), attention, 0));
    },
  },

  'relative attention on a shared table, and a convolution': {
    lengths: [67, 2, 17],
    network(k) {
      const x = k.convolve(k.embed([words], 3), 'convolution', 10, 5);
      const table = k.dropout(k.table('distances', 11, 10), 0.2);
      const relative = {
        queries: k.dense(table, 'query', 10),
        keys: k.dense(table, 'key', 10),
        // Lopsided, so that a distance cannot be mistaken for its opposite.
        rowAt: (distance) => (distance < 0 ? Math.max(0, 3 + Math.floor(distance / 15)) : 3 + (distance % 8)),
      };
      head(k, k.attend(k.dense(x, ['query', 'key', 'value'], 10), { heads: 2, scale: 0.3, relative }, 0.1));
    },
  },
};

export const SEEDS = { step: 4_000_000_001, windows: [7, 3_999_999_999, 0, 2 ** 31] };

/** Sums of them stay near 1, and no gain or bias is left at a value that would hide it. */
function randomValues(graph, random) {
  const tables = new Set(
    graph.kernels.flatMap(({ lookups = [], table }) => [table, ...lookups.map((lookup) => lookup.table)]),
  );
  const valuesOf = (weight) => {
    const length = elementCount(weight.shape);
    const spread = tables.has(weight) ? 1 : Math.sqrt((3 * weight.shape[0]) / length);
    return Float32Array.from({ length }, () => spread * (2 * random() - 1));
  };
  return new Map([...graph.weights].map(([name, weight]) => [name, valuesOf(weight)]));
}

export function caseOf(title, { lengths, network }) {
  const random = seededRandom('conformance', title);
  const kernels = new Kernels();
  network(kernels);
  const graph = kernels.graph();
  const windows = lengths.map((length) => ({
    ids: Int32Array.from({ length }, () => random() * VOCABULARY),
    types: Int32Array.from({ length }, (_, position) => Number(position > length / 3)),
    // A teacher's probabilities beside a gold position.
    start: spreadOver(length, random()),
    end: length - 1,
  }));
  return { title, graph, values: randomValues(graph, random), windows };
}

export const conformanceCases = Object.entries(CASES).map(([title, definition]) => caseOf(title, definition));

function spreadOver(length, place) {
  const weights = Float32Array.from({ length }, (_, position) => 2 ** -Math.abs(position - place * length));
  const total = weights.reduce((sum, weight) => sum + weight);
  return weights.map((weight) => weight / total);
}
