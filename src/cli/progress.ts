/** A terminal gets one line that rewrites itself; a log gets a line now and then. */
export class ProgressLine {
  private shownAt = -Infinity;
  private shown = '';

  private hasResults = false;

  /** The first line with results is never held back. */
  readonly update = (line: string, hasResults = false): void => {
    if (hasResults && !this.hasResults) {
      this.hasResults = true;
      this.shownAt = -Infinity;
    }
    const { isTTY, columns } = process.stderr;
    if (!line || line === this.shown || performance.now() - this.shownAt < (isTTY ? 200 : 10_000)) return;
    this.shownAt = performance.now();
    this.shown = line;
    process.stderr.write(isTTY ? `\r\x1b[K${line.slice(0, columns - 1)}` : `${line}\n`);
  };

  /** A line that stays. */
  note(line: string): void {
    this.clear();
    process.stderr.write(`${line}\n`);
  }

  clear(): void {
    if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
  }
}
