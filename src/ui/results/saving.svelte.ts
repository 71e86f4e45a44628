import { messageOf } from '../../text/errors';

/** An export on its way. */
export class Saving {
  isUnderWay = $state(false);

  constructor(private readonly report: (error: string) => void) {}

  async run(save: () => Promise<unknown>): Promise<void> {
    this.isUnderWay = true;
    await save().catch((error: unknown) => this.report(`Cannot export the run: ${messageOf(error)}`));
    this.isUnderWay = false;
  }
}
