export const metadataChanges = ``;
