export const annotationChanges = ``;
