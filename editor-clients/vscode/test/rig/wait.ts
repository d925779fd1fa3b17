import { setTimeout as pause } from "node:timers/promises";

/** Generous, since it only matters when a test fails or the machine is overloaded. */
export const PATIENCE_MS = Number(process.env.PATIENCE_MS ?? 90_000);

/** Repeats an attempt until it stops throwing. */
export async function eventually<T>(
  attempt: () => T | Promise<T>,
  patience = PATIENCE_MS,
): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await pause(200);
    }
  }
}
