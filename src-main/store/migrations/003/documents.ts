export const documentChanges = ``;
