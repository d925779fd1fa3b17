/** Keeps a burst of changes from becoming a burst of work. */
import type * as vscode from "vscode";

const PAUSE_MS = 200;
const REST_FACTOR = 4;

/** Calls back once `soon` has not been called for a while. */
export class AfterPause implements vscode.Disposable {
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly milliseconds: number,
    private readonly callback: () => unknown,
  ) {}

  readonly soon = (): void => {
    clearTimeout(this.timer);
    this.timer = setTimeout(this.callback, this.milliseconds);
  };

  dispose(): void {
    clearTimeout(this.timer);
  }
}

/**
 * Work that has the server read every skill. It runs once at a time, and then rests for a multiple
 * of the time that it took, so that it never keeps the server of a large workspace busy.
 */
export class Paced implements vscode.Disposable {
  private isDue = false;
  private isRunning = false;
  private isDisposed = false;
  private restsUntil = 0;
  private timer?: NodeJS.Timeout;

  /** `work` reports its own failures. */
  constructor(
    private readonly work: () => Promise<void>,
    private readonly isWanted: () => boolean,
  ) {}

  readonly outdate = (): void => {
    this.isDue = true;
    this.resume();
  };

  /** Call it when `isWanted` may have become true. */
  readonly resume = (): void => {
    clearTimeout(this.timer);
    if (!this.isDue || this.isRunning || this.isDisposed) return;
    this.timer = setTimeout(() => this.run(), Math.max(PAUSE_MS, this.restsUntil - Date.now()));
  };

  dispose(): void {
    this.isDisposed = true;
    clearTimeout(this.timer);
  }

  private async run(): Promise<void> {
    if (!this.isWanted()) return;
    this.isDue = false;
    this.isRunning = true;
    const started = Date.now();
    await this.work();
    this.restsUntil = Date.now() + REST_FACTOR * (Date.now() - started);
    this.isRunning = false;
    this.resume();
  }
}
