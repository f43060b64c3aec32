import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { bundleFunctions } from '../../infra/build/bundle-functions.ts';
import { FUNCTION_NAMES, FUNCTION_SPECS } from '../../infra/function-specs.ts';
import { matchRoute } from '../../infra/local/front/match-route.ts';

test('only the functions that reach the graph carry its driver and its parser', () => {
  const bundles = bundleFunctions();
  const carrying = (mark) =>
    FUNCTION_NAMES.filter((name) =>
      readdirSync(join(bundles, name), { withFileTypes: true }).some(
        (file) => file.isFile() && readFileSync(join(bundles, name, file.name)).includes(mark),
      ),
    );
  const expected = FUNCTION_NAMES.filter((name) => FUNCTION_SPECS[name].reachesGraph);
  expect([carrying('neo4j-javascript'), carrying('CypherCmdParser')]).toEqual([
    expected,
    expected.filter((name) => name !== 'catalog'),
  ]);
});

const ROUTES = ['ANY /api/{proxy+}', 'PUT /api/a/{id}', 'PUT /api/a/fixed'].map((key) => ({ key }));

test.each([
  ['PUT', '/api/a/1', { id: '1' }],
  ['PUT', '/api/a/fixed', {}],
  ['GET', '/api/a/1', { proxy: 'a/1' }],
  ['PUT', '/api/a/1/more', { proxy: 'a/1/more' }],
  ['PUT', '/api/', undefined],
])('%s %s takes the most specific route', (method, path, parameters) => {
  expect(matchRoute(ROUTES, method, path)?.parameters).toEqual(parameters);
});
