/** What a worker process can do. Each task is `(input, emit) => Promise<output>`, and is loaded on demand. */
export const tasks = {
  neighbours: async () => (await import('../augment/neighbours-task.ts')).neighboursTask,
  translate: async () => (await import('../augment/translate-task.ts')).translateTask,
};
