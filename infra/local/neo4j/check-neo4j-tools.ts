import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { jarsFolder, maven } from './neo4j-jars.ts';

const OLDEST_JAVA = 17;
const OTHERWISE = 'or set NEO4J_URI to a Neo4j of your own.';

/** The same Java that Maven picks. */
export const javaCommand = (): string => (process.env.JAVA_HOME ? join(process.env.JAVA_HOME, 'bin', 'java') : 'java');

async function javaVersion(): Promise<number | undefined> {
  const result = await promisify(execFile)(javaCommand(), ['-version']).catch(() => undefined);
  // Java 8 calls itself "1.8.0".
  const major = /version "(?:1\.)?(\d+)/.exec(result?.stderr ?? '')?.[1];
  return major ? Number(major) : undefined;
}

/** Says what this machine lacks to run Neo4j, if anything. */
export async function checkNeo4jTools(): Promise<string | undefined> {
  const version = await javaVersion();
  if (version === undefined) {
    const where = process.env.JAVA_HOME ? `in JAVA_HOME (${process.env.JAVA_HOME})` : 'on the PATH';
    return `Java was not found ${where}: install Java ${OLDEST_JAVA} or later and Maven for the sample graph, ${OTHERWISE}`;
  }
  if (version < OLDEST_JAVA) {
    return `Java ${version} is too old for Neo4j: install Java ${OLDEST_JAVA} or later for the sample graph, ${OTHERWISE}`;
  }
  if (existsSync(jarsFolder())) return undefined;
  return maven(['--version']).then(
    () => undefined,
    () => `Maven (mvn) was not found on the PATH: install it to download Neo4j for the sample graph, ${OTHERWISE}`,
  );
}
