import { expect, test } from 'vitest';
import { mockEndpoint, rightSum } from '../../e2e/support/mock-endpoint';
import { memoryStore } from '../../e2e/support/node-host';
import { localProbes } from '../cli/machine';
import { EndpointEngine } from '../inference/endpoint/endpoint-engine';
import { localLink } from '../workers/link';
import { taskExperiment } from '../experiments/presets';
import { Host } from './host';
import { RunStudy } from './run-study';

test('where one arm needs the chat layout, all arms get it', async () => {
  const server = await mockEndpoint();
  // Like many instruct models, it answers plain text only after examples.
  server.answer = (prompt, { messages }) => (messages || prompt.split('add:').length > 2 ? rightSum(prompt) : '');
  const host = new Host({
    openEngine: () => localLink(new EndpointEngine({ fetch })),
    find: async () => ({ source: { kind: 'endpoint', name: 'adder', url: server.url } }),
  });
  const settings = { model: 'adder', endpoint: server.url, answerMode: 'free', instructions: '' };
  const planned = ['mind', 'baseline'].map((prompt) => ({
    id: prompt,
    spec: { experiment: { ...taskExperiment('addition'), ...settings, prompt, types: [1], lengths: [1], perCell: 2 } },
  }));
  const study = new RunStudy({ ledger: memoryStore(), openProbes: localProbes });
  await host.borrow('test', (loan) => study.runSeed(loan, planned)).ended;
  server.close();
  expect(study.jobs.map(({ job }) => job.spec.experiment.layout)).toEqual(['chat', 'chat']);
});
