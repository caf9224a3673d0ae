export const lineageChanges = ``;
