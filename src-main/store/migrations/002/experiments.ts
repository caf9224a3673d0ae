export const experimentChanges = ``;
