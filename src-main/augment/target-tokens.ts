/** A model that writes several languages or scripts is told which by a token before its input. */
export const TARGET_TOKENS: Partial<Record<string, string>> = { zh: '>>cmn_Hans<<' };
