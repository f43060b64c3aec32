import type { Settings } from '../settings/schema.ts';
import type { Secrets } from '../settings/secrets.ts';
import { logger } from '../telemetry/logger.ts';
import { ToolError, type ResultLimits } from '../tools/tool.ts';
import type { CatalogReader, Patience } from './catalog/catalog-reader.ts';
import type { Catalog } from './catalog/catalog.ts';
import { withCheckedQuery, type QueryRequest } from './check-query.ts';
import { collectRows } from './collect-rows.ts';
import { describePlan } from './describe-plan.ts';
import { GraphConnection } from './graph-connection.ts';
import { InvalidQuery, NO_GRAPH } from './graph-errors.ts';

export type Graph = ReturnType<typeof createGraph>;

export type QueryShape = { parameters: string[]; columns: string[] };

export type Validation = { valid: boolean; errors: string[]; warnings?: string[] };

const INSTEAD = 'Use graph__query instead: CALL db.labels(), CALL db.relationshipTypes(), and keys(n) of a few nodes.';

/**
 * The one way to the graph, which only reads. Keep it: it holds the connection pool and the catalog. Nothing
 * connects until it is used, and every failure is a `ToolError`.
 */
export function createGraph(
  settings: Settings,
  getSecrets: () => Promise<Secrets>,
  catalogs: Pick<CatalogReader, 'read' | 'contradict'>,
) {
  const graph = new GraphConnection(settings, getSecrets);
  const access = (signal: AbortSignal) => ({ graph, alsoAllowed: settings.QUERY_VALIDATOR_ALLOWED_PROCEDURES, signal });

  /** For work that can do without. */
  async function catalog(signal: AbortSignal, patience: Patience): Promise<Catalog | undefined> {
    if (!settings.NEO4J_URI) return undefined;
    try {
      return (await catalogs.read(signal, patience)).catalog;
    } catch (error) {
      signal.throwIfAborted();
      logger.warn('The catalog could not be read', { error });
      return undefined;
    }
  }

  return {
    catalog,

    /** The catalog, for someone who has asked for it. */
    async schema(signal: AbortSignal): Promise<Catalog> {
      if (!settings.NEO4J_URI) throw new ToolError(NO_GRAPH);
      const { catalog: found, failure } = await catalogs.read(signal, 'schema');
      if (!found) throw new ToolError(`${failure ?? 'The schema is still being read.'} ${INSTEAD}`);
      return found;
    },

    query: (request: QueryRequest, limits: ResultLimits, signal: AbortSignal) =>
      withCheckedQuery({ ...access(signal), maxRows: limits.maxRows }, request, ({ tx, parameters, warnings }) =>
        collectRows(tx.run(request.query, parameters), warnings, limits),
      ),

    async validate(request: QueryRequest, signal: AbortSignal): Promise<Validation> {
      try {
        return await withCheckedQuery(access(signal), request, ({ warnings }) => ({
          valid: true,
          errors: [],
          ...(warnings.length > 0 && { warnings }),
        }));
      } catch (error) {
        if (error instanceof InvalidQuery) return { valid: false, errors: error.errors };
        throw error;
      }
    },

    /** What a query reads and returns, or why it may not run. */
    async inspect(request: QueryRequest, signal: AbortSignal): Promise<QueryShape | { errors: string[] }> {
      try {
        const columns = await withCheckedQuery(access(signal), request, (checked) => checked.columns);
        const { parameterNames } = await import('./guard/parameter-names.ts');
        return { columns, parameters: parameterNames(request.query) };
      } catch (error) {
        if (error instanceof InvalidQuery) return { errors: error.errors };
        throw error;
      }
    },

    explain: ({ query, params }: QueryRequest, signal: AbortSignal) =>
      withCheckedQuery(
        access(signal),
        { query: query.replace(/^(EXPLAIN|PROFILE)\s+/i, ''), params },
        ({ plan, warnings }) => ({
          plan: plan ? describePlan(plan) : [],
          ...(warnings.length > 0 && { warnings }),
        }),
      ),
  };
}
