/** What a worker process can do. Each task is `(input, emit) => Promise<output>`, and is loaded on demand. */
export const tasks = {
};
