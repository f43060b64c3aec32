import { readFile } from 'node:fs/promises';
import { gunzipSync } from 'node:zlib';
import { schemasOf } from '../support/planned-model.ts';
import { startStackProcess } from '../support/stack.ts';
import { signIn, until } from '../support/user.ts';
import { prefixOf } from './context-prefix.ts';
import { firstText } from './first-text.ts';
import { median, type Result } from './measure.ts';

const MAX_BYTES = 12_000;
const TURNS = 100;
const SETTINGS = { CHAT_MAX_SENDS_PER_MINUTE: '10000', CHAT_LLM_CONTEXT_WINDOW_TOKENS: '200000' };

const questionOf = ({ name, description }) => `${name}\n${description}`;
const percent = (share: number) => `${(share * 100).toFixed(1)}%`;

/** What the first prompt holds of the schema, and what that costs, on a graph of over 1,100 labels. */
export async function firstPrompt({ model, data }): Promise<Result[]> {
  const cases = JSON.parse(gunzipSync(await readFile(data.cases)).toString());
  const stack = await startStackProcess({ ...model.settings, ...SETTINGS, SEXTANT_GRAPH_FILE: data.everyKind });
  const user = await signIn(stack);
  try {
    model.script = () => 'Noted.';
    const schemaFor = async (text) => (await user.ask(text), schemasOf(model.requests.at(-1).body)[0]);
    await until(async () => (await schemaFor('Hello'))?.notes.every((note) => !note.includes('estimates')), 300_000);

    let asked = 0;
    const nextQuestion = () => cases[asked++ % cases.length].name;
    return [
      ...(await labelRecall(cases, schemaFor, model)),
      ...(await firstText({ stack, model }, 'First text with 1,100 labels', nextQuestion)),
      ...(await repeatedPrefix(cases, user, model)),
    ];
  } finally {
    user.client.close();
    await stack.stop();
  }
}

async function labelRecall(cases, schemaFor, model): Promise<Result[]> {
  const held = { named: 0, detailed: 0 };
  const sizes: number[] = [];
  for (const one of cases) {
    const schema = await schemaFor(questionOf(one));
    const sent = model.requests.at(-1).body.messages.at(-1).content.slice(questionOf(one).trim().length);
    sizes.push(Buffer.byteLength(JSON.stringify(sent)));
    const hasAll = (text) => one.labels.every((label) => new RegExp(`[:|]${label}\\b`).test(text));
    // A label that always comes with a detailed one has been given that one's properties.
    const headings = (schema.labels ?? []).map((line) => line.split(/\{|some also| values: /)[0]);
    if (hasAll(JSON.stringify(schema))) held.named++;
    if (hasAll(headings.join())) held.detailed++;
  }
  const share = (count) => `${count} of ${cases.length} (${percent(count / cases.length)})`;
  return [
    {
      name: 'Cases whose first prompt names every label that the query needs',
      baseline: `with their properties too: ${share(held.detailed)}`,
      measured: share(held.named),
      target: '≥ 90%',
      met: held.named >= 0.9 * cases.length,
    },
    {
      name: 'Schema in the first prompt, on the wire (largest)',
      baseline: `median: ${median(sizes)} bytes`,
      measured: `${Math.max(...sizes)} bytes`,
      target: `≤ ${MAX_BYTES} bytes`,
      met: Math.max(...sizes) <= MAX_BYTES,
    },
  ];
}

async function repeatedPrefix(cases, user, model): Promise<Result[]> {
  // Neighbouring cases are often about the same labels, so a stride makes each question a new subject.
  const chats = {
    'one subject': (turn) => `What about bucket ${turn}?`,
    'a new subject every turn': (turn) => cases[(turn * 37) % cases.length].name,
  };
  model.script = () => 'That one is open to anyone on the public internet. '.repeat(10);
  const results: Result[] = [];
  for (const [name, question] of Object.entries(chats)) {
    model.requests.length = 0;
    let chatId;
    for (let turn = 0; turn < TURNS; turn++) ({ chatId } = await user.ask(question(turn), { chatId }));
    const { share, rewrites } = prefixOf(model.requests);
    results.push({
      name: `Repeated prefix over ${TURNS} turns with 1,100 labels: ${name}`,
      baseline: '',
      measured: `${percent(share)}, ${rewrites} rewrites`,
      target: '≥ 90%',
      met: share >= 0.9,
    });
  }
  return results;
}
