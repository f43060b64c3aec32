import { startTestStack } from '../support/stack.ts';
import { signIn } from '../support/user.ts';
import type { Result } from './measure.ts';

const TURNS = 100;
const CHATS = { 'short replies, message limit': 10, 'long replies, token limit': 100 };

const prompt = ({ body }) => Buffer.from(JSON.stringify([body.tools, body.messages]));

function sharedBytes(before: Buffer, after: Buffer) {
  const differs = after.findIndex((byte, at) => byte !== before[at]);
  return differs < 0 ? after.length : differs;
}

export function prefixOf(requests) {
  const prompts: Buffer[] = requests.map(prompt);
  const shared = prompts.map((bytes, at) => (at === 0 ? 0 : sharedBytes(prompts[at - 1]!, bytes)));
  return {
    share: shared.reduce((sum, bytes) => sum + bytes) / Buffer.concat(prompts).length,
    // An extended request differs from the last only in the brackets that closed it.
    rewrites: shared.filter((bytes, at) => at > 0 && bytes < prompts[at - 1]!.length - 2).length,
  };
}

async function measure(model, compaction: boolean) {
  const stack = await startTestStack({
    settings: {
      ...model.settings,
      CHAT_LLM_HISTORY_COMPACTION: compaction,
      CHAT_LLM_CONTEXT_WINDOW_TOKENS: 200_000,
      CHAT_MAX_SENDS_PER_MINUTE: 10_000,
    },
  });
  const user = await signIn(stack);
  const results: { share: number; rewrites: number }[] = [];
  for (const sentences of Object.values(CHATS)) {
    model.requests.length = 0;
    model.script = ({ lastUserText }) =>
      `${lastUserText} ${'That bucket is open to anyone on the public internet. '.repeat(sentences)}`;
    let chatId;
    for (let turn = 0; turn < TURNS; turn++) ({ chatId } = await user.ask(`What about bucket ${turn}?`, { chatId }));
    results.push(prefixOf(model.requests));
  }
  user.client.close();
  await stack.stop();
  return results;
}

/** The share of the tools and messages on the wire that repeats the start of the request before. */
export async function contextPrefix({ model }): Promise<Result[]> {
  const [sliding, compacted] = [await measure(model, false), await measure(model, true)];
  const describe = ({ share, rewrites }) => `${(share * 100).toFixed(1)}%, ${rewrites} rewrites`;
  return Object.keys(CHATS).map((name, at) => ({
    name: `Repeated prefix over ${TURNS} turns: ${name}`,
    baseline: `compaction off: ${describe(sliding[at]!)}`,
    measured: describe(compacted[at]!),
    target: '≥ 90%, ≥ 3 rewrites',
    met: compacted[at]!.share >= 0.9 && compacted[at]!.rewrites >= 3,
  }));
}
