export const trainingChanges = ``;
