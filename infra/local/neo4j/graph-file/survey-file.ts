import { createHash } from 'node:crypto';
import { readLines } from './read-lines.ts';

/** What tells one content from another, wherever the file lies and whatever its date, and how much of it there is. */
export async function surveyFile(path: string, signal?: AbortSignal): Promise<{ digest: string; characters: number }> {
  const hash = createHash('sha256');
  let characters = 0;
  for await (const { text } of readLines(path, signal)) {
    hash.update(`${text}\n`);
    characters += text.length;
  }
  return { digest: hash.digest('hex'), characters };
}
