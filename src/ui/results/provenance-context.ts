import { getContext, setContext } from 'svelte';

type Provenance = () => string | undefined;
const KEY = Symbol();

/** A view says what its figures are of, for the foot of an exported one. */
export const setProvenance = (provenance: Provenance) => void setContext(KEY, provenance);

export const provenanceInView = (): Provenance => getContext<Provenance | undefined>(KEY) ?? (() => undefined);
