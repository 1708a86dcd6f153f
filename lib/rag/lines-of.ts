import { createReadStream } from 'node:fs'

/**
 * A file's lines. Only a line feed ends one, as in JSON Lines. Node 24's own reader also ends a
 * line at U+2028 and U+2029, which JSON leaves unescaped inside strings.
 */
export async function* linesOf(path: string): AsyncGenerator<string> {
  let start = ''
  for await (const text of createReadStream(path, 'utf8') as AsyncIterable<string>) {
    const lines = text.split('\n')
    lines[0] = start + lines[0]
    start = lines.pop() ?? ''
    yield* lines
  }
  if (start) yield start
}
