import { auditProbe, type Audit } from './audit';
import type { LabTarget, LayerScores } from './curve';
import { scoreLayers } from './fit-curves';
import type { LayerChoice } from './fold-probes';
import { judgeAnswer, type Judgement } from './judge-answer';
import { fitPathways, type Pathways } from './pathways';
import { PATHWAY_POSITION, type ModelShape, type Site } from './places';
import { ActivationStore, type KeptCapture, type Place, type Sample } from './store';
import { fitTokenMap, probeDirection } from './token-probes';
import { fitTransfer, fitVerdicts, type Transfer } from './transfer';

/** One run's activations, and every probe on them. Each fit is told its items' labels, so it can take any of them. */
export class Probes {
  private readonly store = new ActivationStore();

  /** An item that comes again counts once. Returns the bytes held. */
  add(shape: ModelShape, captures: [index: number, capture: KeptCapture][]): number {
    this.store.add(shape, captures);
    return this.store.bytes;
  }

  captures(indices: number[]): KeptCapture[] {
    return indices.map((index) => this.store.captureOf(index));
  }

  curve(samples: Sample[], place: Place, target: LabTarget): LayerScores {
    return scoreLayers(samples, this.store.at(place), [target])[0];
  }

  audit(samples: Sample[], place: Place): Audit {
    return auditProbe(samples, this.store.at(place));
  }

  transfer(parts: { name: string; items: Sample[] }[], place: Place, layer: LayerChoice): Transfer {
    return fitTransfer(parts, this.store.at(place), layer);
  }

  verdicts(samples: Sample[], place: Place, layer: LayerChoice): ReturnType<typeof fitVerdicts> {
    return fitVerdicts(samples, this.store.at(place), layer);
  }

  pathways(samples: Sample[], site: Site): Pathways {
    const answered = this.store.at({ site, position: PATHWAY_POSITION });
    const knockedOut = this.store.at({ site, position: 'knockedOut' });
    return fitPathways(samples, answered, knockedOut);
  }

  tokenMap(...given: Parameters<typeof fitTokenMap>): ReturnType<typeof fitTokenMap> {
    return fitTokenMap(...given);
  }

  direction(...given: Parameters<typeof probeDirection>): Float32Array {
    return probeDirection(...given);
  }

  /** Of an answer that is none of the samples, from its activations at that place. */
  judge(samples: Sample[], place: Place, activations: Float32Array): Judgement {
    const { width } = this.store.shape;
    return judgeAnswer(samples, this.store.at(place), (layer) =>
      activations.subarray(layer * width, (layer + 1) * width),
    );
  }
}
