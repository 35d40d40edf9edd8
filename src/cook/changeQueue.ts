/** Long enough to gather one save's events, or one checkout's, into a batch. */
const GATHER_MS = 150;

/** Gathers changed paths and hands them on, one batch at a time. What arrives meanwhile forms the next batch. */
export class ChangeQueue {
  private paths = new Set<string>();
  private isDue = false;
  private isBusy = false;
  private timer?: NodeJS.Timeout;

  constructor(
    private readonly handle: (paths: string[]) => Promise<void>,
    private readonly onError: (error: unknown) => void,
  ) {}

  /** With no paths it still asks for a batch. */
  add(paths: Iterable<string> = []): void {
    for (const path of paths) this.paths.add(path);
    this.isDue = true;
    if (this.isBusy) return;
    this.isBusy = true;
    this.timer = setTimeout(() => void this.flush(), GATHER_MS);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.isDue = false;
  }

  private async flush(): Promise<void> {
    const paths = [...this.paths];
    this.paths.clear();
    this.isDue = false;
    await this.handle(paths).catch(this.onError);
    this.isBusy = false;
    if (this.isDue) this.add();
  }
}
