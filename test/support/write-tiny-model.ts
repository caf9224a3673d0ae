import { writeTinyModel } from './tiny-model.ts';

await writeTinyModel(process.argv[2]);
