import type { Result } from 'neo4j-driver';
import type { Problem } from '../protocol/problems.ts';
import { ToolError } from '../tools/tool.ts';
import { jsonBytes, shrinkToFit } from './shrink-to-fit.ts';
import { entriesToJson, type Json } from './to-json.ts';

export interface QueryResult {
  columns: string[];
  rows: Record<string, Json>[];
  /** Rows in `rows`, not rows that matched. */
  rowCount: number;
  truncated?: true;
  warnings?: string[];
  problems?: Problem[];
}

/** Room for the row count and for the sentence that explains a cut. */
const RESERVED_BYTES = 260;
const ADVICE = 'Aggregate, filter, return fewer properties, or page with SKIP and LIMIT.';

/** Reads records until a cap is met and no further. The whole result, as JSON, stays within `maxBytes`. */
export async function collectRows(
  records: Result,
  notices: string[],
  { maxRows, maxBytes }: { maxRows: number; maxBytes: number },
): Promise<QueryResult> {
  const stream = records[Symbol.asyncIterator]();
  let next = await stream.next();
  const columns = await records.keys();
  const warnings = notices.filter((_, index) => jsonBytes(notices.slice(0, index + 1)) <= maxBytes / 3);
  const rows: QueryResult['rows'] = [];
  let room = maxBytes - RESERVED_BYTES - jsonBytes({ columns, rows, warnings });
  if (room < 0)
    throw new ToolError('The column names alone are over the size limit of a result. Shorten them with AS.');

  const truncated = (reason: string): QueryResult => ({
    columns,
    rows,
    rowCount: rows.length,
    truncated: true,
    warnings: [`Truncated: ${reason}. ${ADVICE}`, ...warnings],
  });

  for (; !next.done; next = await stream.next()) {
    if (rows.length === maxRows) return truncated(`only the first ${maxRows} rows are shown, and there are more`);
    const row = entriesToJson([...next.value.entries()] as [string, unknown][]);
    const bytes = jsonBytes(row) + 1;
    if (bytes > room) {
      if (rows.length > 0)
        return truncated(`only the first ${rows.length} rows fit in ${maxBytes} bytes, and there are more`);
      const shortened = shrinkToFit(row, room);
      if (shortened) rows.push(shortened);
      return truncated(`the first row alone is over ${maxBytes} bytes, so it was cut and no others were read`);
    }
    rows.push(row);
    room -= bytes;
  }
  return { columns, rows, rowCount: rows.length, ...(warnings.length > 0 && { warnings }) };
}
