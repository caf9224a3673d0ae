import { annotationChanges } from './annotations.ts';
import { experimentChanges } from './experiments.ts';
import { lineageChanges } from './lineage.ts';
import { trainingChanges } from './training.ts';
import { upkeepChanges } from './upkeep.ts';

export const format2 = [lineageChanges, upkeepChanges, trainingChanges, experimentChanges, annotationChanges].join(
  '\n',
);
