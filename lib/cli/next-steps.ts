import { relative } from 'node:path'

/** Commands to run in `folder`, as indented lines that can be pasted into a shell. */
export function nextSteps(folder: string, commands: string[]): string {
  const path = relative(process.cwd(), folder)
  const shortest = path.startsWith('..') ? folder : path
  const quoted = /^[\w./\\:-]+$/.test(shortest)
    ? shortest
    : `'${shortest.replaceAll("'", `'\\''`)}'`
  return [...(path ? [`cd ${quoted}`] : []), ...commands].map((line) => `  ${line}`).join('\n')
}
