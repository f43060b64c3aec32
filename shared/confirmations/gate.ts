import { randomUUID } from 'node:crypto';
import { writeAudit } from '../audit/audit-log.ts';
import { oneLine } from '../context/clip.ts';
import type { Card, Change, Confirmation } from '../protocol/confirmations.ts';
import { deriveId } from '../store/keys.ts';
import type { ToolContext, ToolSpec } from '../tools/tool-spec.ts';
import { ToolError } from '../tools/tool.ts';
import { noteRefusal } from '../turns/unattended.ts';
import { ConfirmationStore } from './confirmation-store.ts';
import {
  actionOf,
  cardOf,
  describeConfirmation,
  scopeOf,
  type ConfirmationItem,
  type Session,
} from './confirmation.ts';
import { rule } from './policy.ts';

export interface GatedCall {
  session: Session;
  /** The user asked for it. It counts only while they hold the permission. */
  bypass?: boolean;
  /** Nobody could answer a card. */
  unattended?: boolean;
  showCard?: (card: Card) => void;
}

/**
 * Resolves to nothing when a changing call may run now, once, and otherwise to the confirmation that it waits for.
 * A refusal is a `ToolError`. Nothing runs before its audit entry is stored.
 */
export async function passGate(
  { tool, input, described }: { tool: ToolSpec; input: unknown; described: Change | undefined },
  context: ToolContext,
  { session, bypass, unattended, showCard }: GatedCall,
): Promise<Confirmation | undefined> {
  const { table, settings, user } = context;
  const store = new ConfirmationStore(table, user.id);
  const scope = scopeOf(session);
  const id = `${scope}-${session.source === 'chat' ? deriveId(session.turnId, session.stepId, session.callId) : deriveId(randomUUID())}`;
  // Once a call has a card, its answer decides, even if the call would need none by now.
  const asked = await store.get(id);
  if (!described && !asked) return undefined;
  const summary = oneLine(described?.summary ?? '', 500);
  const [change, args] = [JSON.stringify({ ...described, summary }), JSON.stringify(input)];

  if (bypass && !asked && user.permissions.includes('chat:bypass_permissions')) {
    const chatId = session.source === 'chat' ? session.chatId : undefined;
    const who = { user: { id: user.id, name: user.name }, source: session.source, chatId };
    await writeAudit(table, {
      id: randomUUID(),
      at: new Date().toISOString(),
      action: 'bypassed',
      ...who,
      tool: tool.name,
      summary,
      arguments: args,
    });
    return undefined;
  }

  if (unattended && session.source === 'chat') {
    await noteRefusal(table, { ...session, userId: user.id }, `Nobody was present to approve this: ${summary}`);
    throw new ToolError('Not run. It needs approval, and nobody is present to give it. Say so in your answer.');
  }

  const action = actionOf(tool.name, input);
  const now = Date.now();
  const ruling = rule(
    { earlier: await store.list(scope), id, action, change, sharesPending: session.source === 'mcp', now },
    settings,
  );

  if (ruling.do === 'ask') {
    const until = now + settings.ACTION_CONFIRMATION_TTL_SECONDS * 1000;
    const item: ConfirmationItem = {
      id,
      session,
      tool: tool.name,
      action,
      arguments: args,
      change,
      status: 'pending',
      createdAt: now,
      until,
    };
    if (!(await store.create(item))) throw new ToolError('Not run: the change is too large to show for approval.');
    showCard?.(cardOf(item));
    return describeConfirmation(item);
  }
  if (ruling.do === 'wait') return describeConfirmation(ruling.item);

  if (ruling.item) await store.audit(ruling.item, user);
  if (ruling.do === 'refuse') {
    if (ruling.item) {
      // The owner may be overriding a denial at this moment.
      if (ruling.item.status === 'approved') await store.close(id);
      showCard?.(cardOf((await store.get(id)) ?? ruling.item));
    }
    throw new ToolError(`Not run. ${ruling.why}`);
  }
  const claimed = await store.claim(ruling.item.id);
  if (!claimed) throw new ToolError('Not run. The approval has just been used, closed or has expired.');
  showCard?.(cardOf(claimed));
  return undefined;
}
