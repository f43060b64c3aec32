import { z } from 'zod';
import { buildCatalog } from '../shared/graph/catalog/build-catalog.ts';
import { GraphConnection } from '../shared/graph/graph-connection.ts';
import { lambda } from '../shared/runtime/lambda.ts';
import { openTable } from '../shared/runtime/open-table.ts';
import { readSettings } from '../shared/runtime/read-settings.ts';
import { createSecretReader } from '../shared/runtime/secret-reader.ts';

/** Kept back for the piece that is being read, and for saving the scan. */
const RESERVE_MS = 90_000;

const eventSchema = z.object({ contradicted: z.boolean() });
const settings = readSettings();
const runtime = { settings, table: openTable(), connection: new GraphConnection(settings, createSecretReader()) };

export const handler = lambda((event: unknown, context) =>
  buildCatalog({
    ...runtime,
    ...eventSchema.parse(event),
    hasTime: () => context.getRemainingTimeInMillis() > RESERVE_MS,
  }),
);
