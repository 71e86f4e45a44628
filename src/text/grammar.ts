/** A part of a constrained answer. */
export interface OptionList {
  /** Stands before the first option. */
  opening: string;
  options: string[];
  separator: string;
  /** One option; one or more, each at most once; or one or more with repeats. */
  take: 'one' | 'distinct' | 'any';
}

/** The lists in their order, and then an ending or the model's end token. */
export interface Grammar {
  lists: OptionList[];
  endings: string[];
}
