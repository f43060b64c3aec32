const STAGES = {
  router: 'You are the router',
  planner: 'You are the planner',
  worker: 'You are the worker',
  verifier: 'You are the verifier',
  items: 'You are the item lister',
  synthesizer: 'You are the synthesizer',
};

export const PLANS_ON = { CHAT_ORCHESTRATOR_ENABLED: true };

/** A reply that starts and never ends. */
export const HANG = ['Working', { hang: true }];

/** Which part a request asks the model to play. `assistant` is the direct call. */
export const stageOf = (body) =>
  Object.entries(STAGES).find(([, mark]) => body.messages[0].content.includes(mark))?.[0] ?? 'assistant';

const attachedTo = (body) =>
  body.messages
    .filter(({ role }) => role === 'user')
    .flatMap(({ content }) => content.split('\n').filter((line) => line.startsWith('{"about":')))
    .map((line) => JSON.parse(line));

const isSchema = ({ about }) => about.includes("graph's schema");

/** The `{about, content}` entries attached to a request's user messages, apart from the graph's schema. */
export const materialOf = (body) => attachedTo(body).filter((entry) => !isSchema(entry));

/** Each part of the graph's schema in a request's user messages. */
export const schemasOf = (body) => attachedTo(body).flatMap((entry) => (isSchema(entry) ? entry.content : []));

/** A planner's step, titled with its id. */
export const step = (id, dependsOn: string[] = [], fields = {}) => ({
  id,
  title: id,
  instructions: `Look into ${id}.`,
  dependsOn,
  tools: ['graph__query'],
  ...fields,
});

export const accept = (reason = 'It matches.') => JSON.stringify({ reason, accepted: true });
export const reject = (reason) => JSON.stringify({ reason, accepted: false });

/**
 * A script that routes to a plan of these steps and plays every stage, unless `stages` plays it. Those get the usual
 * request, and `title` and `item` (of the step), `attempt` (a worker's, from 1) and `material`. One that returns
 * nothing leaves the reply to the default.
 */
export function planned(steps, stages = {}) {
  const defaults = {
    assistant: () => 'A direct answer.',
    router: () => '{"route": "plan"}',
    planner: () => JSON.stringify({ steps }),
    worker: ({ title, item }) => `Found ${item ?? title}.`,
    verifier: () => accept(),
    items: () => '{"items": []}',
    synthesizer: () => 'The answer.',
  };
  return async (request) => {
    const stage = stageOf(request.body);
    const assignment = request.messages[1].content;
    const item = /The item: (".*")$/m.exec(assignment)?.[1];
    const more = {
      ...request,
      title: /^Step: (.*)$/m.exec(assignment)?.[1],
      item: item && JSON.parse(item),
      attempt: 1 + request.messages.filter(({ content }) => content?.startsWith('The verifier rejected')).length,
      material: materialOf(request.body),
    };
    return (await stages[stage]?.(more)) ?? defaults[stage](more);
  };
}

export const requestsOf = (model, stage) => model.requests.filter(({ body }) => stageOf(body) === stage);

export const planOf = (reply) => reply.parts.find(({ type }) => type === 'plan');

/** Each step's status, by id. */
export const statuses = (reply) => Object.fromEntries(planOf(reply).steps.map(({ id, status }) => [id, status]));

/** Steps that depend on nothing, from a string of their ids. */
export const independent = (ids: string) => Array.from(ids, (id) => step(id));

export const query = (cypher = 'RETURN 42 AS answer') => ({ tool: 'graph__query', input: { query: cypher } });

/** The contents of the material in a stage's first request. */
export const contentsFor = (model, stage) => materialOf(requestsOf(model, stage)[0].body).map(({ content }) => content);

/** Records which function claims each step, by step id, until the result's `stop`. */
export function watchClaims(stack) {
  const by = {};
  const stop = stack.intercept((call, proceed) => {
    const id = changed(call, 'claim');
    if (id && !id.startsWith('(')) by[id] = call.functionName;
    return proceed();
  });
  return { by, stop };
}

/** The step whose `claim` or `end` this AWS call writes. */
export const changed = (call, what: 'claim' | 'end') =>
  call.action === 'dynamodb:UpdateItem'
    ? new RegExp(`^${what}:(.*)`).exec(call.input.ExpressionAttributeNames['#_1'] ?? '')?.[1]
    : undefined;
