export type Fetch = (
  url: string,
  init?: { headers?: Record<string, string>; signal?: AbortSignal; referrerPolicy?: 'no-referrer' },
) => Promise<Response>;

export const PATIENCE_MS = 20_000;

/** A host that keeps the connection open, and sends nothing. */
export class Silence extends Error {
  constructor(milliseconds: number) {
    super(`it sent nothing for ${milliseconds / 1000} s`);
  }
}

/** A fetch that throws `Silence` where the answer, or any piece of its body, is that long in coming. */
export function withPatience(fetchUrl: Fetch, milliseconds = PATIENCE_MS): Fetch {
  return async (url, init) => {
    const request = new AbortController();
    const inTime = <T>(coming: Promise<T>) => {
      const timer = setTimeout(() => request.abort(new Silence(milliseconds)), milliseconds);
      return coming.finally(() => clearTimeout(timer));
    };
    // The Hub refuses requests that some hosts' pages refer.
    const response = await inTime(fetchUrl(url, { ...init, signal: request.signal, referrerPolicy: 'no-referrer' }));
    const reader = response.body?.getReader();
    if (!reader) return response;
    const body = new ReadableStream<Uint8Array>({
      async pull(controller) {
        const { value } = await inTime(reader.read());
        if (value) controller.enqueue(value);
        else controller.close();
      },
      cancel: () => reader.cancel(),
    });
    return new Response(body, { status: response.status, headers: [...response.headers] });
  };
}
