export const languageChanges = ``;
