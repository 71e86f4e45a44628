// What kind of server an endpoint is, and which of its models a name means.
import * as z from 'zod';
import { hexHash } from '../../stats/random';
import { Refused, type EndpointClient } from './client';
import { ANY_SERVER, LLAMA_CPP, OLLAMA, VLLM, type Server } from './servers';

export interface ServedModel {
  name: string;
  /** Of the little that a server tells of its weights. */
  fingerprint: string;
}

export interface Listing {
  server: Server;
  models: ServedModel[];
}

const listSchema = z.object({
  data: z.array(
    z.object({
      id: z.string(),
      owned_by: z.unknown().optional(),
      meta: z.object({ n_params: z.number(), size: z.number() }).optional().catch(undefined),
    }),
  ),
});
const tagsSchema = z.object({ models: z.array(z.object({ name: z.string(), digest: z.string() })) });
const MOST_NAMED = 12;

const served = (name: string, facts: unknown) => ({ name, fingerprint: hexHash(JSON.stringify(facts)) });

export async function listModels(client: EndpointClient, signal: AbortSignal): Promise<Listing> {
  const { data } = await client.send('models', listSchema, signal).catch((error: unknown) => {
    // Some servers answer prompts and list nothing, and some keys may not list.
    if (error instanceof Refused && [403, 404].includes(error.status)) return { data: [] };
    throw error;
  });
  const owner = data.at(0)?.owned_by;
  // llama.cpp names a model by its file, perhaps with the whole path.
  if (owner === 'llamacpp') {
    const models = data.map(({ id, meta }) => ({ id: id.replace(/^.*[/\\](?=.*\.gguf$)/i, ''), meta }));
    return { server: LLAMA_CPP, models: models.map((model) => served(model.id, model)) };
  }
  const models = data.map(({ id }) => served(id, id));
  if (owner === 'vllm') return { server: VLLM, models };
  // Each of Ollama's names has a tag.
  const mayBeOllama = data.length > 0 && data.every(({ id }) => id.includes(':'));
  const unlessOllama = (error: unknown) => {
    // "library" owns Ollama's own models. One lost request must not make it pass for another server.
    if (owner === 'library' && !(error instanceof Refused)) throw error;
  };
  const tags = mayBeOllama && (await client.send('../api/tags', tagsSchema, signal).catch(unlessOllama));
  if (!tags) return { server: ANY_SERVER, models };
  return { server: OLLAMA, models: tags.models.map(({ name, digest }) => served(name, digest)) };
}

/** llama.cpp answers with its one model, whatever name it is sent. */
export function modelNamed({ server, models }: Listing, name: string, host: string): ServedModel {
  if (models.length === 0) return served(name, name);
  const model = models.find((listed) => listed.name === name || listed.name === `${name}:latest`);
  if (model) return model;
  if (server === LLAMA_CPP && models.length === 1) return models[0];
  const names = models.slice(0, MOST_NAMED).map((listed) => listed.name);
  throw new Error(
    `${host} has no such model. It has ${names.join(', ')}${models.length > MOST_NAMED ? ' and more' : ''}.`,
  );
}
