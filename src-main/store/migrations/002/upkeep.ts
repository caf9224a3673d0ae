export const upkeepChanges = ``;
