export const answerChanges = ``;
