import { join } from 'node:path';
import { seededRandom } from '../../src-main/domain/random.ts';
import { addDataset, addRun } from './runs.ts';
import { shared } from './workspace.ts';

const NAMES = 'Ada Bruno Celia Dov Edda Farid Greta Hugo'.split(' ');
const TOWNS = ['Ulm', 'Port Alder', 'the Old Ford', 'Saint Brigid on the Marsh'];
export const MARKUP = '<img src=x onerror="alert(1)">';

/**
 * Invented questions in three domains, some unanswerable, unlabelled or out of reach. `skill(run, domain)` is a
 * run's chance to be right. The first run has no confidences, and each run misses a few questions.
 */
export async function addTowns(core, runNames, { passages = 60, skill = (_run, _domain) => 0.5, name = 'towns' } = {}) {
  const random = seededRandom('towns');
  const pick = (list) => list[Math.floor(random() * list.length)];
  const domains = ['north', 'south side', '=east'];
  const asked = [];
  const contents = Array.from({ length: passages }, (_, index) => {
    const person = pick(NAMES);
    const town = pick(TOWNS);
    const year = String(1700 + index);
    const text = `${person} came to ${town} in ${year}. ${'Rain fell. '.repeat(index % 7)}A sign read ${MARKUP} there.`;
    const questions = [
      [`${index}-who`, `Who came to ${town}?`, person],
      [`${index}-where`, `Where did ${person} go?`, town],
      [
        `${index}-when`,
        `When was the sign ${MARKUP} put up?`,
        pick([year, year, 'long ago', 'unanswerable', 'unlabelled']),
      ],
    ];
    for (const [key, , gold] of questions) {
      const others = [
        '',
        `${person} came`,
        `to ${town} in`,
        town.toUpperCase(),
        town.split(' ')[0],
        year,
        MARKUP,
        'nowhere',
      ];
      asked.push({ key, domain: domains[index % 3], gold: gold.startsWith('un') ? '' : gold, others });
    }
    return [domains[index % 3], text, questions];
  });
  const dataset = await addDataset(core, name, contents);
  const runIds = [];
  for (const [run, runName] of runNames.entries()) {
    const answers = asked
      .filter(() => random() > 0.03)
      .map(({ key, domain, gold, others }) => {
        const text = random() < skill(run, domain) ? gold : pick(others);
        return [key, { text, confidence: run === 0 ? null : Math.round(random() * 20) / 20 }];
      });
    runIds.push((await addRun(core, dataset, runName, Object.fromEntries(answers))).id);
  }
  return { dataset, runIds };
}

export async function importShared(core, name, files, predictions) {
  const { id: datasetId } = await core.run('datasets.import', {
    name,
    files: files.map((file) => shared('data', file)),
  });
  const runIds = [];
  for (const [run, file] of Object.entries(predictions)) {
    runIds.push((await core.run('predictions.import', { name: run, datasetId, file: shared('data', file) })).id);
  }
  return runIds;
}

export const ROBUSTQA_VAL = ['duorc', 'race', 'relation_extraction'].map((domain) => join('robustqa/val', domain));

/** A table's cell by its column's label and the texts that its row starts with. */
export function cellOf({ tables }, title, row, column) {
  const { columns, rows } = tables.find((table) => table.title === title);
  const cells = rows.find((each) => [row].flat().every((text, place) => text === null || each[place].text === text));
  return cells[columns.findIndex(({ label }) => label === column)];
}
