/** Answers wait in the browser's storage until the server has them, so a lost connection loses none. */

const RETRY_MS = 3000;
const AT_ONCE = 500;

export interface Answer {
  id: string;
  eye: string;
  answer: string;
  seconds: number;
}

export class Outbox {
  private isSending = false;

  constructor(
    private readonly memory: string,
    private readonly send: (answers: Answer[]) => Promise<void>,
    private readonly settled: (error?: unknown) => void,
  ) {}

  /** Read afresh each time, since another tab may have added to it. */
  get waiting(): Answer[] {
    return JSON.parse(localStorage.getItem(this.memory) ?? "[]") as Answer[];
  }

  add(answer: Answer): void {
    this.keep([...this.waiting, answer]);
    void this.flush();
  }

  async flush(): Promise<void> {
    if (this.isSending) return;
    this.isSending = true;
    try {
      for (let sent = this.waiting.slice(0, AT_ONCE); sent.length; sent = this.waiting.slice(0, AT_ONCE)) {
        await this.send(sent);
        const ids = new Set(sent.map(({ id }) => id));
        this.keep(this.waiting.filter(({ id }) => !ids.has(id)));
      }
      this.isSending = false;
      this.settled();
    } catch (error) {
      this.settled(error);
      setTimeout(() => {
        this.isSending = false;
        void this.flush();
      }, RETRY_MS);
    }
  }

  private keep(answers: Answer[]): void {
    if (answers.length) localStorage.setItem(this.memory, JSON.stringify(answers));
    else localStorage.removeItem(this.memory);
  }
}
