import type { LabTarget, LayerScores } from '../curve';
import { scoreLayers } from '../fit-curves';
import type { LayerChoice } from '../fold-probes';
import { fitPathways, type Pathways } from './pathways';
import { PATHWAY_POSITION, type ModelShape, type Site, type TokenPosition } from './places';
import { ActivationStore, type PackedCapture, type Sample } from './store';
import { fitTransfer, fitVerdicts, type Transfer } from '../transfer';

export interface Place {
  site: Site;
  position: TokenPosition;
}

/** One lab run's activations, and every probe on them. */
export class LabProbes {
  private store = new ActivationStore({ layers: 0, width: 0 });

  open(shape: ModelShape): void {
    this.store = new ActivationStore(shape);
  }

  /** Returns the bytes held. */
  add(captures: PackedCapture[]): number {
    for (const capture of captures) this.store.add(capture);
    return this.store.bytes;
  }

  curve(samples: Sample[], { site, position }: Place, target: LabTarget): LayerScores {
    return scoreLayers(samples, this.store.at(site, position), [target])[0];
  }

  transfer(parts: { name: string; items: Sample[] }[], { site, position }: Place, layer: LayerChoice): Transfer {
    return fitTransfer(parts, this.store.at(site, position), layer);
  }

  verdicts(samples: Sample[], { site, position }: Place, layer: LayerChoice): ReturnType<typeof fitVerdicts> {
    return fitVerdicts(samples, this.store.at(site, position), layer);
  }

  pathways(samples: Sample[], site: Site): Pathways {
    return fitPathways(samples, this.store.at(site, PATHWAY_POSITION), this.store.at(site, 'knockedOut'));
  }
}
