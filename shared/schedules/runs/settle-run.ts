import type { ChatItem } from '../../chats/chat-item.ts';
import { readExchanges } from '../../chats/exchanges.ts';
import { readKeptResult } from '../../chats/kept-results.ts';
import { excerpt, oneLine } from '../../context/clip.ts';
import { loadingOnce, readableAnswer } from '../../protocol/dashboards/readable-answer.ts';
import { spendSchema } from '../../protocol/events.ts';
import { faultsAsText } from '../../protocol/problem-text.ts';
import { problemsShownTo } from '../../protocol/problems.ts';
import type { Runtime } from '../../runtime/runtime.ts';
import { expr } from '../../store/expression.ts';
import { keys, type ChatKey } from '../../store/keys.ts';
import type { Table } from '../../store/table.ts';
import { settleChat } from '../../turns/settle-chat.ts';
import { readRefusal } from '../../turns/unattended.ts';
import { sourceKeys, take } from '../source.ts';
import { endRun, type RunItem } from './run-item.ts';
import type { PreviousAnswer } from './run-note.ts';
import { problemsOfRun } from './run-problems.ts';

const SUMMARY_LENGTH = 300;
/** About 4,000 tokens, which every run pays for. */
const PREVIOUS_ANSWER_LENGTH = 16_000;

export const chatOf = ({ user, chatId }: RunItem): ChatKey => ({ userId: user!.id, chatId: chatId! });

/** A run is read in mail, in events and by others than its owner, so its dashboards become tables. */
export const resultsOf = (table: Table, run: RunItem) =>
  loadingOnce(async (ref) => problemsShownTo({ permissions: [] }, await readKeptResult(table, chatOf(run), ref)));

export async function readRunExchange(table: Table, run: RunItem) {
  const [exchange] = await take(readExchanges(table, chatOf(run), 1, 1), 1);
  if (!exchange?.answer) return undefined;
  const { reply, answeredAt } = exchange.answer;
  const text = await readableAnswer(reply.text, resultsOf(table, run));
  return { turnId: exchange.turnId, answeredAt, reply: { ...reply, text } };
}

/** A run that is a turn, brought up to date with its chat. */
export const settleRun = async (runtime: Runtime, run: RunItem): Promise<RunItem> =>
  run.status === 'running' ? copyFromChat(runtime, run) : run;

/** Safe to repeat, and a repeat picks up a cost that was settled later. The answer is written before the run. */
export async function copyFromChat(runtime: Runtime, run: RunItem): Promise<RunItem> {
  const { table } = runtime;
  const chat = await table.get<ChatItem>(keys.chat(chatOf(run)));
  if (chat?.activeTurn && (await settleChat(runtime, chat)) !== 'freed')
    return { ...run, turnId: chat.activeTurn.turnId };

  const exchange = await readRunExchange(table, run);
  if (!exchange) {
    const isLost = run.status === 'running' && Date.now() > run.deadline;
    return isLost ? endRun(table, run, { outcome: 'failure', reason: 'The run could not be started.' }) : run;
  }
  const { turnId, reply, answeredAt } = exchange;
  const { status, outcome, error } = reply.ending!;
  const problems = problemsOfRun(reply.problems);
  if (status === 'completed' && run.source.kind === 'schedule') {
    // The next run must not take a false "none" for how things stood.
    const warned = [faultsAsText('answer', problems), reply.text].filter(Boolean).join('\n\n');
    const answer = excerpt(warned, PREVIOUS_ANSWER_LENGTH);
    const previous: PreviousAnswer = { runId: run.id, at: answeredAt, outcome, answer };
    await table.put(sourceKeys.answer(run.source), previous, expr`attribute_not_exists(#at) OR #at < ${answeredAt}`);
  }
  const refusal = outcome === 'blocked' ? await readRefusal(table, { ...chatOf(run), turnId }) : undefined;
  return endRun(table, run, {
    turnId,
    outcome,
    endedAt: answeredAt,
    reason: error?.message ?? refusal ?? (status === 'stopped' ? 'The run was stopped.' : undefined),
    summary: oneLine(reply.text, SUMMARY_LENGTH),
    problems,
    usage: reply.usage && spendSchema.parse(reply.usage),
  });
}
