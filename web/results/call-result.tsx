import { useQuery } from '@tanstack/react-query';
import type { QueryOutput } from '../../shared/protocol/queries.ts';
import { useSession } from '../session/session.ts';
import { Notice } from '../ui/notice.tsx';
import { keptResult } from './kept-result.ts';
import { ResultViewer } from './result-viewer.tsx';

/** When the rows went to the sandbox, the model got samples, and the result itself is fetched. The card shows its problems. */
export default function CallResult({ chatId, output }: { chatId: string; output: QueryOutput }) {
  const { ref, rows, rowCount } = output;
  const isSample = rows.length < rowCount;
  const enabled = isSample && ref !== undefined;
  const { data, isLoading } = useQuery({ ...keptResult(useSession().client, chatId, ref ?? ''), enabled });
  if (isLoading) return <Notice>Loading the whole result…</Notice>;
  const result = isSample ? (data ?? { ...output, truncated: true as const }) : output;
  return <ResultViewer title="Query result" result={result} hidesProblems />;
}
