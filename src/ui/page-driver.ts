import { EngineClient } from '../engine/engine-client';
import type { PageDriver } from '../experiment/host';
import type { Session } from './session.svelte';
import { backendLine, statusOf } from './status';

export function pageDriver(session: Session): PageDriver {
  return {
    run(experiment) {
      session.draft = experiment;
      return session.start();
    },
    stop: () => session.stop(),
    status() {
      const { headline, detail } = statusOf(session);
      const { backend } = session.model;
      return {
        line: detail ? `${headline}: ${detail}` : headline,
        error: session.error,
        backend: backend && `${backendLine(backend)}. ${backend.reason}`,
      };
    },
    save: () => session.runFileText(),
    openEngine: (request) => new EngineClient(request),
  };
}
