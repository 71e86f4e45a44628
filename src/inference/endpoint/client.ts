// Requests to one endpoint. It waits out a busy or restarting server, and words every other failure.
import * as z from 'zod';
import { tryJson } from '../../text/records';
import { clipped, formatDuration } from '../../text/units';
import { baseOf, hostOf, isLoopback } from './address';
import { originAdvice } from './servers';

/** What differs between a page and a command. */
export interface Caller {
  fetch: (url: string, init: RequestInit) => Promise<Response>;
  /** Of the page, which a server must allow. */
  origin?: string;
  /** Where its user gives a key, as a sentence. */
  keyAdvice: string;
}

/** The server answered, and said no. */
export class Refused extends Error {
  constructor(
    message: string,
    readonly status: number,
  ) {
    super(message);
  }
}

/** The server keeps failing on one request, and may yet answer others. */
export class Unanswered extends Error {}

/** Worth another try. */
export class Setback extends Error {
  constructor(
    message: string,
    readonly kind: 'down' | 'busy' | 'fault',
    readonly askedMs = 0,
  ) {
    super(message);
  }
}

/** Since the last answer to any request. */
export const PATIENCE_MS = 120_000;
/** What a Retry-After may ask for. */
const LONGEST_ASKED_MS = 600_000;
const BACK_OFF_MS = { first: 500, most: 10_000 };
/** A fault of the server's own is seldom cured by waiting. */
const TRIES_AFTER_A_FAULT = 5;
const TIMEOUT_MS = { listing: 20_000, answer: 600_000 };
/** After this long with no answer, it checks that the server still listens. */
const SILENCE_MS = 3000;
const BUSY_STATUSES = [408, 429, 502, 503, 504, 529];

const errorSchema = z.union([
  z.object({ error: z.object({ message: z.string() }) }).transform(({ error }) => error.message),
  z.object({ error: z.string() }).transform(({ error }) => error),
  z.object({ message: z.string() }).transform(({ message }) => message),
  z.object({ detail: z.string() }).transform(({ detail }) => detail),
]);

export class EndpointClient {
  readonly host: string;
  /** It has been down since this was last cleared, and may have come back with another model. */
  wasDown = false;
  private answeredAt = 0;
  private checkedAt = Date.now();
  /** Ends the requests that are under way. */
  private hangUp = new AbortController();
  private readonly delays = new Set<Setback>();

  constructor(
    private readonly endpoint: string,
    private readonly key: string,
    private readonly caller: Caller,
  ) {
    if (!/^[!-~]*$/.test(key)) throw new Error('The key has a space or an odd character. Paste it again.');
    this.host = hostOf(endpoint);
  }

  /** Why requests are waiting, if any are. */
  get delay(): string | undefined {
    const [setback] = this.delays;
    return this.delays.size > 0 ? `${setback.message}; trying again` : undefined;
  }

  /** One try. With a body it is a POST. */
  async send<T>(path: string, schema: z.ZodType<T>, signal: AbortSignal, body?: object): Promise<T> {
    const headers = {
      ...(body && { 'Content-Type': 'application/json' }),
      ...(this.key && { Authorization: `Bearer ${this.key}` }),
    };
    const url = new URL(path, `${baseOf(this.endpoint)}/`).href;
    const timeout = AbortSignal.timeout(body ? TIMEOUT_MS.answer : TIMEOUT_MS.listing);
    const init = { method: body ? 'POST' : 'GET', headers, body: body && JSON.stringify(body) };
    let response: Response;
    let json: unknown;
    try {
      const signals = AbortSignal.any([signal, timeout, this.hangUp.signal]);
      response = await this.caller.fetch(url, { ...init, signal: signals, referrerPolicy: 'no-referrer' });
      json = tryJson(await response.text());
    } catch {
      signal.throwIfAborted();
      this.wasDown = true;
      throw new Setback(`${this.host} ${timeout.aborted ? 'does not answer' : 'cannot be reached'}`, 'down');
    }
    if (!response.ok) throw this.failureOf(response, json);
    const parsed = schema.safeParse(json);
    if (!parsed.success) throw new Setback(`${this.host} did not answer as an OpenAI-compatible server does`, 'fault');
    if (body) this.answeredAt = Date.now();
    return parsed.data;
  }

  /** llama.cpp, told to stop, closes its port but neither answers nor ends the requests that it has, until we do. */
  async hangUpIfGone(signal: AbortSignal): Promise<void> {
    if (this.delay || Date.now() - Math.max(this.answeredAt, this.checkedAt) < SILENCE_MS) return;
    this.checkedAt = Infinity;
    const sentAt = Date.now();
    const failure = await this.send('models', z.unknown(), signal).then(
      () => undefined,
      (error: unknown) => error,
    );
    this.checkedAt = Date.now();
    // A server that is only slow takes the connection, and times out.
    const isGone = failure instanceof Setback && failure.kind === 'down' && this.checkedAt - sentAt < SILENCE_MS;
    if (!isGone) return;
    this.hangUp.abort();
    this.hangUp = new AbortController();
  }

  /**
   * Tries again after each setback, once `untilWanted` resolves. Without that it is the first contact, and a server that
   * is down is not waited for.
   */
  async patiently<T>(attempt: () => Promise<T>, signal: AbortSignal, untilWanted?: () => Promise<void>): Promise<T> {
    let firstFailedAt: number | undefined;
    let faults = 0;
    for (let tries = 0; ; tries++) {
      try {
        return await attempt();
      } catch (error) {
        if (!(error instanceof Setback)) throw error;
        if (error.kind === 'down' && !untilWanted) throw new Error(this.unreachable(error), { cause: error });
        firstFailedAt ??= Date.now();
        const isTooLong = Date.now() - Math.max(firstFailedAt, this.answeredAt) > PATIENCE_MS;
        if (isTooLong)
          throw new Error(`${error.message}, after ${formatDuration(PATIENCE_MS / 1000)} of trying.`, { cause: error });
        if (error.kind === 'fault' && ++faults === TRIES_AFTER_A_FAULT)
          throw new Unanswered(`${error.message}.`, { cause: error });
        this.delays.add(error);
        const backOff = Math.min(BACK_OFF_MS.most, BACK_OFF_MS.first * 2 ** tries);
        await sleep(Math.max(error.askedMs, backOff), signal);
        const dueAt = Date.now();
        await untilWanted?.();
        // A pause uses up no patience.
        firstFailedAt += Date.now() - dueAt;
        this.delays.delete(error);
        signal.throwIfAborted();
      }
    }
  }

  private failureOf({ status, headers }: Response, json: unknown): Error {
    const given = errorSchema.safeParse(json).data?.replace(/[.\s]+$/, '');
    // A server may quote the key, and an error is shown and logged.
    const said = given && clipped(this.key ? given.replaceAll(this.key, '…') : given, 300);
    const answered = `${this.host} answered ${status}${said ? ` (${said})` : ''}`;
    if (status === 401 || status === 403) {
      const problem = this.key ? 'it refuses the key' : 'it needs a key';
      return new Refused(`${this.host} answered ${status}: ${problem}. ${this.caller.keyAdvice}`, status);
    }
    const retryAfter = headers.get('Retry-After') ?? '';
    const askedMs = 1000 * Number(retryAfter) || Date.parse(retryAfter) - Date.now() || 0;
    if (askedMs > LONGEST_ASKED_MS)
      return new Refused(`${answered}, and asks for a wait of ${formatDuration(askedMs / 1000)}.`, status);
    // A proxy answers for a server that is down, and llama.cpp while it loads.
    if (status > 501) this.wasDown = true;
    if (BUSY_STATUSES.includes(status)) return new Setback(answered, 'busy', askedMs);
    return status >= 500 && status !== 501 ? new Setback(answered, 'fault') : new Refused(`${answered}.`, status);
  }

  /** A browser tells a page nothing of why a request failed. */
  private unreachable({ message }: Setback): string {
    const { origin } = this.caller;
    const running = `${message}. Check the address, and that the server is running.`;
    if (!origin) return running;
    if (origin.startsWith('https:') && this.endpoint.startsWith('http:') && !isLoopback(this.endpoint))
      return `${message}: a page that came over HTTPS may ask only HTTPS servers, or this machine's own.`;
    return `${running} If it is, it refuses this page's origin (CORS): ${originAdvice(this.endpoint, origin)}.`;
  }
}

/** An abort ends it early, so that no timer keeps a command alive. */
function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, milliseconds);
    signal.addEventListener('abort', wake);
    function wake() {
      clearTimeout(timer);
      signal.removeEventListener('abort', wake);
      resolve();
    }
  });
}
