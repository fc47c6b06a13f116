/** Lets a limited number of requests run for each key; the others wait their turn. */
export class Slots {
  readonly #queues = new Map<string, { running: number; waiting: Set<() => void> }>();

  async run<T>(key: string, limit: number, signal: AbortSignal, job: () => Promise<T>): Promise<T> {
    signal.throwIfAborted();
    const queue = this.#queues.get(key) ?? { running: 0, waiting: new Set() };
    this.#queues.set(key, queue);
    if (queue.running < limit) queue.running++;
    else {
      await new Promise<void>((resolve, reject) => {
        const leave = (): void => {
          queue.waiting.delete(enter);
          reject(signal.reason);
        };
        const enter = (): void => {
          queue.waiting.delete(enter);
          signal.removeEventListener("abort", leave);
          resolve();
        };
        queue.waiting.add(enter);
        signal.addEventListener("abort", leave, { once: true });
      });
    }
    try {
      return await job();
    } finally {
      // The slot passes straight to the next in line, so that a newcomer cannot take it.
      const [next] = queue.waiting;
      if (next) next();
      else queue.running--;
    }
  }
}
