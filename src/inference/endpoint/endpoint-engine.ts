import type { EndpointSource } from '../../model/sources/source';
import { beforeStops } from '../answer';
import type { Engine, LoadPlan, ModelInfo, ModelRequest, Stepped } from '../engine';
import { PromptTooLong } from '../job';
import type { Completion, DecodeRequest } from '../request';
import { EndpointClient, Refused, Setback, Unanswered, type Caller } from './client';
import { listModels, modelNamed, type ServedModel } from './served-models';
import type { Server } from './servers';

/** Enough to fill a server's batch. It queues those that it has no slot for. */
const AT_ONCE = 8;
/** A step ends after this long, so that a pause, a stop or a time budget need not wait for the server. */
const STEP_MS = 250;
const OVER_CONTEXT = /context (size|length|window)|maximum (model )?length|prompt is too long/i;
const MORE_CONTEXT = 'Give the server a longer context, or use shorter items.';
/** A reply that ends so, such as with "abort" or "content_filter", is no answer of the model's. */
const BROKEN_OFF = /\w*(abort|error|filter|cancel|load)\w*/;

/** The requests since the last reset. */
class Batch {
  readonly waiting: DecodeRequest[] = [];
  readonly running = new Set<Promise<unknown>>();
  readonly completions: Completion[] = [];
  readonly tooLong: Stepped['tooLong'] = [];
  readonly stopper = new AbortController();
  /** Those that the server kept failing on. The rest are asked first, or one item could block a run for good. */
  readonly unanswered: Error[] = [];
  /** Retries that are due. */
  readonly retries: (() => void)[] = [];
  failure: Error | undefined;
}

/** Asks a server for free answers. A request that fails gives no completion, so it is never scored. */
export class EndpointEngine implements Engine {
  private opened: { client: EndpointClient; server: Server; model: ServedModel; plan: LoadPlan } | undefined;
  private batch = new Batch();

  constructor(private readonly caller: Caller) {}

  /** The names that a user can choose from. */
  async models(source: Omit<EndpointSource, 'kind' | 'name'>): Promise<string[]> {
    return (await this.connect(source)).listing.models.map(({ name }) => name);
  }

  async prepare({ source }: ModelRequest): Promise<LoadPlan> {
    if (source.kind !== 'endpoint') throw new Error('It names no endpoint.');
    const { client, listing } = await this.connect(source);
    const { server } = listing;
    const model = modelNamed(listing, source.name, client.host);
    const device = `${server.name} at ${client.host}`;
    const backend = { engine: 'endpoint', name: 'endpoint', device, reason: '' } as const;
    this.opened = { client, server, model, plan: { from: 'endpoint', bytes: 0, backend } };
    return this.opened.plan;
  }

  refusal(): undefined {
    return undefined;
  }

  load(): Promise<ModelInfo> {
    const { model, plan } = this.open();
    return Promise.resolve({ ...model, hasChatTemplate: true, backend: plan.backend, unkept: false });
  }

  /** Only the server has the tokenizer. */
  assertFits(): void {}

  reset(): void {
    this.batch.stopper.abort();
    this.batch = new Batch();
    // It may have been restarted between two runs.
    if (this.opened) this.opened.client.wasDown = true;
  }

  async step(requests: DecodeRequest[]): Promise<Stepped> {
    const { batch } = this;
    batch.waiting.push(...requests);
    const hasNews = () => batch.completions.length + batch.tooLong.length > 0;
    this.fill(batch);
    if (!hasNews() && !batch.failure && batch.running.size > 0) {
      void this.open().client.hangUpIfGone(batch.stopper.signal);
      let timer: ReturnType<typeof setTimeout> | undefined;
      await Promise.race([...batch.running, new Promise((resolve) => (timer = setTimeout(resolve, STEP_MS)))]);
      clearTimeout(timer);
      this.fill(batch);
    }
    const isLast = batch.running.size === 0 || batch.unanswered.length >= AT_ONCE;
    if (isLast && !hasNews()) batch.failure ??= batch.unanswered.at(0);
    // The answers that came before a failure are handed over first.
    if (batch.failure && !hasNews()) throw batch.failure;
    const { delay } = this.open().client;
    return { completions: batch.completions.splice(0), traces: [], tooLong: batch.tooLong.splice(0), delay };
  }

  close(): void {
    this.batch.stopper.abort();
  }

  private open() {
    if (!this.opened) throw new Error('No model is prepared.');
    return this.opened;
  }

  private async connect({ url, key = '' }: Omit<EndpointSource, 'kind' | 'name'>) {
    const client = new EndpointClient(url, key.trim(), this.caller);
    const { signal } = this.batch.stopper;
    return { client, listing: await client.patiently(() => listModels(client, signal), signal) };
  }

  /** Only a step sends requests, so none leaves while the run is paused. */
  private fill(batch: Batch): void {
    for (const retry of batch.retries.splice(0)) retry();
    for (const request of batch.failure ? [] : batch.waiting.splice(0, AT_ONCE - batch.running.size)) {
      const running = this.complete(request, batch)
        .then(
          (completion) => batch.completions.push(completion),
          (error: unknown) => {
            if (error instanceof PromptTooLong) batch.tooLong.push({ id: request.id, problem: error.message });
            else if (error instanceof Unanswered)
              batch.unanswered.push(new Error(`${error.message} Item ${request.id} has no answer, and is not scored.`));
            else batch.failure ??= error as Error;
          },
        )
        .finally(() => batch.running.delete(running));
      batch.running.add(running);
    }
  }

  private async complete(request: DecodeRequest, { stopper: { signal }, retries }: Batch): Promise<Completion> {
    const { client, server, model } = this.open();
    const { path, body } = server.ask(model.name, request);
    const attempt = async () => {
      if (client.wasDown) await this.assertSameModel(signal);
      const reply = await client.send(path, server.reply, signal, body);
      const [reason] = BROKEN_OFF.exec(reply.finish ?? '') ?? [];
      if (reason) throw new Setback(`${client.host} broke off its answer (${reason})`, 'fault');
      return reply;
    };
    const untilNextStep = () => new Promise<void>((resolve) => retries.push(resolve));
    const reply = await client.patiently(attempt, signal, untilNextStep).catch((error: unknown) => {
      throw explained(error, request);
    });
    const { id, prompt, maxTokens, stops = [] } = request;
    const { text, finish, promptTokens, answerTokens = maxTokens } = reply;
    if (finish === 'length' && answerTokens < maxTokens)
      throw new PromptTooLong(`${client.host} ran out of context within an answer. ${MORE_CONTEXT}`);
    // llama.cpp sends the opening back, and a server that cannot continue one may have the model write it again.
    const opening = prompt.replyOpening ?? '';
    const written = opening && text.trimStart().startsWith(opening) ? text.trimStart().slice(opening.length) : text;
    const answer = beforeStops(written, stops);
    return {
      id,
      prompt: opening ? `${prompt.text}\n${opening}` : prompt.text,
      promptTokens,
      text: answer.trim(),
      tokens: [],
      cutOff: finish === 'length' && answer === written,
      logProbabilities: [],
    };
  }

  private async assertSameModel(signal: AbortSignal): Promise<void> {
    const { client, model } = this.open();
    const { models } = await listModels(client, signal);
    if (models.length > 0 && !models.some(({ fingerprint }) => fingerprint === model.fingerprint))
      throw new Error(`${client.host} no longer serves ${model.name}. Start it with that model again, and resume.`);
    client.wasDown = false;
  }
}

function explained(error: unknown, { prompt }: DecodeRequest): unknown {
  if (!(error instanceof Refused) || ![400, 404, 405, 413, 422, 501].includes(error.status)) return error;
  if (OVER_CONTEXT.test(error.message)) return new PromptTooLong(`${error.message} ${MORE_CONTEXT}`);
  const other = prompt.replyOpening === undefined ? 'plain text, choose the chat' : 'chats, choose the published';
  const advice = `Check that the address ends in /v1. If the server takes no ${other} layout.`;
  return Object.assign(new Error(`${error.message} ${advice}`), { name: 'RefusedLayout' });
}
