/** How models, and their runs, are named and described. */
import {
  DEFAULT_MODEL,
  type ModelFacts,
  type ModelRef,
  type ModelShape,
  type ModelSource,
  type Teaching,
} from '../contract/models.ts';
import { findStart, STAND_IN_DATA, type TimedJob } from '../contract/starts.ts';
import { bytes, count, plural } from './wording.ts';

/** The last part of a folder's path or a hub name. */
export const shortName = (name: string): string => name.split(/[\\/]/).findLast(Boolean) ?? name;

/** A path ends with the text, or at the ", " or " / " between the parts of a name. */
const PATH = /(?<=^|[\s+])(?:[A-Za-z]:|~|\.{1,2})?[\\/](?=\S)(?:(?!, | \/ |\+(?:[A-Za-z]:)?[\\/]).)*/g;

/** A name with each path in it cut to its last part. */
export const withoutPaths = (name: string): string => name.replace(PATH, shortName);

export const refOf = (source: ModelSource): ModelRef => (source.kind === 'workspace' ? source.id : source.name);

export const runNameFor = (model: string, dataset: string): string =>
  `${model === DEFAULT_MODEL ? 'squad' : shortName(model) || 'model'}-on-${dataset}`;

export const describeSize = (parameters: number): string =>
  `${parameters < 1e6 ? count(parameters) : `${count(Math.round(parameters / 1e6))} million`} parameters`;

export const describeShape = ({ architecture, layers, parameters }: ModelShape): string =>
  `${architecture}, ${plural(layers, 'layer')}, ${describeSize(parameters)}`;

export function describeAnswering({ hasHead, canAbstain }: ModelShape): string {
  if (!hasHead) return 'Only once trained';
  return canAbstain ? 'Yes, or abstains' : 'Yes';
}

/** The line under a model's field. */
export function describeModel({ ref, isHere, shape }: ModelFacts): string {
  if (!shape) return 'Will be downloaded from the hub, once.';
  const start = findStart(ref);
  const sentences = [
    describeShape(shape),
    start && `Languages: ${start.languages}. Licence: ${start.licence}`,
    !shape.hasHead && 'It has no question-answering head, so it answers only once trained',
    shape.canAbstain && 'It can abstain',
    !isHere && `${bytes(shape.bytes)} to download, once`,
  ];
  return `${sentences.filter(Boolean).join('. ')}.`;
}

export function describeTimedJob({ job, datasetId }: TimedJob): string {
  const data = datasetId ? 'the chosen set' : plural(STAND_IN_DATA.questions, 'question');
  return job === 'train' ? `to train on ${data}` : `to answer ${data}`;
}

export function describeTeaching({ run, teachers, data }: Teaching): string {
  const by = teachers.length > 0 ? ` (${teachers.join(', ')})` : '';
  return `${plural(data.questions, 'model-labelled question')} of ${data.name}, from the run ${run.name}${by}`;
}
