/** What each kernel means: a graph's forward pass in float64, as plainly as it can be written. A matrix is its rows. */
import { draw, leastKeptDraw, ROWS_PER_HEAD } from '../../src-main/model/dropout.ts';

const range = (length, at) => Array.from({ length }, (_, index) => at(index));
const sum = (values) => values.reduce((total, value) => total + value, 0);
const dot = (a, b) => a.reduce((total, value, index) => total + value * b[index], 0);
const addRows = (a, b) => a.map((value, index) => value + b[index]);

/** By its series of positive terms, which loses nothing to cancellation. */
function erf(x) {
  if (Math.abs(x) > 6) return Math.sign(x);
  let total = 0;
  for (let n = 0, term = x; Math.abs(term) > 1e-17 * Math.abs(total); n++) {
    total += term;
    term *= (2 * x * x) / (2 * n + 3);
  }
  return (2 / Math.sqrt(Math.PI)) * Math.exp(-x * x) * total;
}

const ACTIVATIONS = {
  gelu: (x) => (x * (1 + erf(x / Math.SQRT2))) / 2,
  geluTanh: (x) => (x * (1 + Math.tanh(Math.sqrt(2 / Math.PI) * (x + 0.044715 * x ** 3)))) / 2,
  relu: (x) => Math.max(x, 0),
  tanh: Math.tanh,
};

function softmax(scores) {
  const largest = Math.max(...scores);
  const powers = scores.map((score) => Math.exp(score - largest));
  const total = sum(powers);
  return powers.map((power) => power / total);
}

function dropRow(values, { rate, site }, seed, row) {
  if (seed === undefined) return values;
  return values.map((value, column) => (draw(seed, site, row, column) >= leastKeptDraw(rate) ? value / (1 - rate) : 0));
}

function rotate(values, position, base) {
  const half = values.length / 2;
  return values.map((value, column) => {
    const angle = position * base ** (-(column % half) / half);
    const partner = column < half ? -values[column + half] : values[column - half];
    return value * Math.cos(angle) + partner * Math.sin(angle);
  });
}

function attendHead(kernel, head, { of, seeds }) {
  const { width, heads, scale, rotaryBase, reach = Infinity, relative } = kernel;
  const size = width / heads;
  const columns = (rows, first) => rows.map((row) => row.slice(first + head * size, first + (head + 1) * size));
  const turned = (rows) => (rotaryBase ? rows.map((row, position) => rotate(row, position, rotaryBase)) : rows);
  const queries = turned(columns(of(kernel.input), 0));
  const keys = turned(columns(of(kernel.input), width));
  const values = columns(of(kernel.input), 2 * width);
  const distanceQueries = relative && columns(of(relative.queries), 0);
  const distanceKeys = relative && columns(of(relative.keys), 0);

  return queries.map((query, i) => {
    const scores = keys.map((key, j) => {
      if (Math.abs(i - j) > reach) return -Infinity;
      if (!relative) return scale * dot(query, key);
      const row = relative.rowAt(i - j);
      return scale * (dot(query, key) + dot(query, distanceKeys[row]) + dot(key, distanceQueries[row]));
    });
    const shares = dropRow(softmax(scores), kernel.dropout, seeds?.window, head * ROWS_PER_HEAD + i);
    return range(size, (column) => sum(shares.map((share, j) => share * values[j][column])));
  });
}

const KERNELS = {
  embed({ lookups }, { window, rowsOf }) {
    const indices = { id: window.ids, type: window.types, position: range(window.ids.length, (index) => index) };
    const lookedUp = lookups.map(({ table, by, offset }) => {
      const rows = rowsOf(table);
      return Array.from(indices[by], (index) => rows[index + offset]);
    });
    return lookedUp.reduce((a, b) => a.map((row, token) => addRows(row, b[token])));
  },

  table: ({ table }, { rowsOf }) => rowsOf(table),

  dense({ input, weights, biases }, { of, rowsOf }) {
    const outputs = weights.flatMap(rowsOf);
    const bias = biases.flatMap(rowsOf).flat();
    return of(input).map((row) => outputs.map((weight, column) => dot(row, weight) + (bias[column] ?? 0)));
  },

  activate: ({ input, activation, gated, width }, { of }) =>
    of(input).map((row) =>
      range(width, (column) => ACTIVATIONS[activation](row[column]) * (gated ? row[width + column] : 1)),
    ),

  add: ({ input, other }, { of }) => of(input).map((row, index) => addRows(row, of(other)[index])),

  normalise({ input, gain, bias, epsilon, width }, { of, rowsOf }) {
    const gains = rowsOf(gain).flat();
    const biases = bias ? rowsOf(bias).flat() : [];
    return of(input).map((row) => {
      const mean = sum(row) / width;
      const spread = Math.sqrt(sum(row.map((value) => (value - mean) ** 2)) / width + epsilon);
      return row.map((value, column) => ((value - mean) / spread) * gains[column] + (biases[column] ?? 0));
    });
  },

  dropout: ({ input, dropout, tableRows }, { of, seeds }) =>
    of(input).map((row, index) => dropRow(row, dropout, tableRows ? seeds?.step : seeds?.window, index)),

  attend(kernel, pass) {
    const heads = range(kernel.heads, (head) => attendHead(kernel, head, pass));
    return heads[0].map((_, token) => heads.flatMap((head) => head[token]));
  },

  neighbours({ input, size }, { of }) {
    const rows = of(input);
    return rows.map((row, token) =>
      row.flatMap((_, column) => range(size, (place) => rows[token + place - (size - 1) / 2]?.[column] ?? 0)),
    );
  },
};

/**
 * The result of every kernel for one window. `values` maps a weight's name to its numbers, in any kind of array.
 * `seeds` is `{ step, window }`; without it, nothing is dropped.
 */
export function plainResults(graph, values, window, seeds = undefined) {
  const results = new Map();
  const rowsOf = ({ name, shape: [rows] }) => {
    const flat = values.get(name);
    const width = flat.length / rows;
    return range(rows, (row) => Array.from(flat.slice(row * width, (row + 1) * width)));
  };
  const pass = { window, seeds, rowsOf, of: (kernel) => results.get(kernel) };
  for (const kernel of graph.kernels) results.set(kernel, KERNELS[kernel.kind](kernel, pass));
  return results;
}

/** `seeds` is that of a back end's `Step`. */
export function plainLogits(graph, values, windows, seeds = undefined) {
  return windows.map((window, index) => {
    const own = seeds && { step: seeds.step, window: seeds.windows[index] };
    const pairs = plainResults(graph, values, window, own).get(graph.kernels.at(-1));
    return { start: pairs.map(([start]) => start), end: pairs.map(([, end]) => end) };
  });
}

const crossEntropy = (logits, target) =>
  typeof target === 'number'
    ? -Math.log(softmax(logits)[target])
    : -sum(softmax(logits).map((chance, position) => target[position] * Math.log(chance)));

/** The mean over windows of start plus end cross-entropy. */
export function plainLoss(graph, values, windows, seeds = undefined) {
  const losses = plainLogits(graph, values, windows, seeds).map(({ start, end }, index) => {
    const answer = windows[index];
    return crossEntropy(start, answer.start) + crossEntropy(end, answer.end);
  });
  return sum(losses) / windows.length;
}
