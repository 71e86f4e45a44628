import type { LabTarget } from '../probes/curve';
import type { Site, TokenPosition } from '../probes/places';

export const SITE_NAMES: Record<Site, string> = {
  residual: 'Residual stream',
  attention: 'Attention output',
  mlp: 'MLP output',
};

export const POSITION_NAMES: Record<TokenPosition, string> = {
  prompt: 'Last prompt token',
  before: 'Before the answer',
  first: 'First answer token',
  last: 'Last answer token',
  after: 'After the answer',
  final: 'Last generated token',
};

export const TARGET_NAMES: Record<LabTarget, string> = {
  correctness: 'Correctness',
  type: 'Type',
  length: 'Length',
  answer: 'Right answer',
};
