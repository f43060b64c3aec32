import { setTimeout as sleep } from 'node:timers/promises';
import { stageOf } from '../support/planned-model.ts';
import { signIn } from '../support/user.ts';
import { interleave, median, ratio } from './measure.ts';

const REPLY = [{ wait: 400 }, 'First', ' and the rest.'];

export function firstText({ stack, model }, name = 'First text', question?: () => string) {
  model.script = () => REPLY;
  return timeFirstText({ stack, model }, name, 1.15, question);
}

/** The router takes as long to start as the reply does. */
export function routedFirstText({ stack, model }) {
  model.script = ({ body }) => (stageOf(body) === 'router' ? [REPLY[0], '{"route": "direct"}'] : REPLY);
  return timeFirstText({ stack, model }, 'First text with the router', 1.25);
}

/** From a send on an open socket to the first text, beside one HTTP request to the same model. */
async function timeFirstText({ stack, model }, name: string, limit: number, question = () => 'Hello') {
  const user = await signIn(stack);
  const { chatId } = await user.ask('Hello');

  async function direct() {
    const start = performance.now();
    const body = JSON.stringify({ model: 'scripted', stream: true, messages: [{ role: 'user', content: 'Hello' }] });
    const response = await fetch(`${model.url}/chat/completions`, { method: 'POST', body });
    let elapsed = 0;
    for await (const _ of response.body!) elapsed ||= performance.now() - start;
    return elapsed;
  }

  const throughSextant = (fields) => async () => {
    const start = performance.now();
    let elapsed = 0;
    for await (const { events } of user.client.watch(await user.client.send({ text: question(), ...fields }))) {
      if (events.some(({ type }) => type === 'text')) elapsed ||= performance.now() - start;
    }
    // Nobody types the next message while the last one is still being committed.
    await sleep(150);
    return elapsed;
  };

  const arms = [direct, throughSextant({}), throughSextant({ chatId })];
  const [base, fresh, ongoing] = (await interleave(arms, { warmUp: 10, rounds: 21 })).map(median);
  user.client.close();
  return [
    ratio(`${name}, new chat (median)`, ['model alone', base], fresh, limit),
    ratio(`${name}, ongoing chat (median)`, ['model alone', base], ongoing, limit),
  ];
}
