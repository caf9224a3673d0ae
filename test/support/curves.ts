/** Learning curves whose truth is known, with the noise of passages, of the labels drawn and of training. */
import { seededRandom, shuffle } from '../../src-main/domain/random.ts';
import { projectGain, weighted, WORTHWHILE } from '../../src-main/domain/statistics/projection.ts';

/** The expected score, from 0 to 1, by the number of labels. */
export const CURVES = {
  flat: () => 0.55,
  faint: (labels) => 0.5 + 0.005 * Math.log2(labels),
  steady: (labels) => 0.35 + 0.025 * Math.log2(labels),
  steep: (labels) => 0.05 + 0.06 * Math.log2(labels),
  flattening: (labels) => 0.7 - 1.2 / Math.sqrt(labels),
  accelerating: (labels) => 0.4 + 0.007 * Math.sqrt(labels),
  // None of the projection's shapes: it has all but stopped at 150 labels.
  plateau: (labels) => 0.65 - 0.25 * Math.exp(-labels / 40),
};

const SHARES = [0.125, 0.25, 0.5, 1];
const SEEDS = 3;
/** The share of questions whose outcome each training draws anew. */
const UNSTABLE = 0.1;
/** Standard deviations of the score: for one label's worth, which averages out over a training set, and for a training. */
const NOISE = { label: 0.1, training: 0.01 };

export function simulateCurves({ curve, labels, more, runs }) {
  const random = seededRandom('curves', labels, curve(labels));
  const normal = () => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random());
  const truth = 100 * (curve(labels + more) - curve(labels));
  const counts = { projectionHeld: 0, pointsHeld: 0, gainsHeld: 0, wrong: 0, helps: 0, little: 0, cannotTell: 0 };
  const holds = ({ low, high }, value) => Number(low <= value && value <= high);

  for (let run = 0; run < runs; run++) {
    // A question is answered once the model's level passes its difficulty, which half of a passage's questions share.
    const passages = Array.from({ length: Math.round(labels / 9) }, () => {
      const shared = random();
      return Array.from({ length: 1 + Math.floor(5 * random()) }, () => (random() < 0.5 ? shared : random()));
    });
    const pool = Array.from({ length: Math.round((2 * labels) / 3) }, () => NOISE.label * normal());
    const orders = Array.from({ length: SEEDS }, () => shuffle([...pool], random));
    const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
    const sizes = SHARES.map((share) => {
      const size = Math.round(share * pool.length);
      const seeds = orders.map((order) => {
        const level = curve(size) + mean(order.slice(0, size)) + NOISE.training * normal();
        return passages.map((own) => own.filter((hard) => (random() < UNSTABLE ? random() : hard) < level).length);
      });
      return { labels: size, seeds };
    });

    const questions = passages.map(({ length }) => length);
    const gain = projectGain(questions, sizes, labels, more);
    counts.projectionHeld += holds(gain, truth);
    counts[gain.outlook === 'helps' || gain.outlook === 'little' ? gain.outlook : 'cannotTell']++;
    counts.wrong += Number(gain.outlook === 'helps' ? truth < 0.1 : gain.outlook === 'little' && truth >= WORTHWHILE);
    for (const [at, size] of sizes.entries()) {
      counts.pointsHeld +=
        holds(weighted(questions, [size], [1]), 100 * (curve(size.labels) + mean(pool))) / sizes.length;
      if (at === 0) continue;
      const step = 100 * (curve(size.labels) - curve(sizes[at - 1].labels));
      counts.gainsHeld += holds(weighted(questions, [sizes[at - 1], size], [-1, 1]), step) / (sizes.length - 1);
    }
  }
  return { ...Object.fromEntries(Object.entries(counts).map(([name, count]) => [name, count / runs])), truth };
}
