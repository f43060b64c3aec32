import { open } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { pipeline, type Readable } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { messageOf, StartError } from '../../start-error.ts';

const GZIP = Buffer.from([0x1f, 0x8b]);

export interface Line {
  number: number;
  text: string;
}

/** What is wrong with a graph file, and where. */
export const fileError = (path: string, cause: string, line?: number): StartError =>
  new StartError(`The graph file ${path} cannot be loaded${line ? `, line ${line}` : ''}: ${cause}`);

async function openContent(path: string): Promise<Readable> {
  await using onFailure = new AsyncDisposableStack();
  const file = onFailure.use(await open(path));
  const { buffer } = await file.read({ buffer: Buffer.alloc(GZIP.length), position: 0 });
  onFailure.move();
  const bytes = file.createReadStream();
  // The pipeline hands an error to its last stream, whose reader throws it.
  return buffer.equals(GZIP) ? pipeline(bytes, createGunzip(), () => {}) : bytes;
}

/** The lines of a UTF-8 file, gzipped or not, without the blank ones. */
export async function* readLines(path: string, signal?: AbortSignal): AsyncGenerator<Line> {
  const utf8 = new TextDecoder('utf-8', { fatal: true });
  let number = 0;
  let input: Readable | undefined;
  try {
    input = await openContent(path);
    // Split as bytes: a bad one then has a line number, and U+2028 in a string ends no line.
    for await (const bytes of createInterface({ input: input.setEncoding('latin1'), crlfDelay: Infinity })) {
      signal?.throwIfAborted();
      number++;
      const text = utf8.decode(Buffer.from(bytes, 'latin1')).trim();
      if (text) yield { number, text };
    }
  } catch (error) {
    signal?.throwIfAborted();
    const { code = '' } = error as NodeJS.ErrnoException;
    if (code === 'ERR_ENCODING_INVALID_ENCODED_DATA') throw fileError(path, 'save it as UTF-8.', number);
    if (code === 'ENOENT') throw fileError(path, 'there is no such file.');
    if (code.startsWith('Z_')) throw fileError(path, `its gzip data is damaged or cut short (${messageOf(error)}).`);
    throw fileError(path, messageOf(error));
  } finally {
    input?.destroy();
  }
}
