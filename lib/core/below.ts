import { isAbsolute, relative, sep } from 'node:path'

/** The path of `file` inside `folder`, with `/` on every system. Undefined if it is outside. */
export function below(folder: string, file: string): string | undefined {
  const inside = relative(folder, file)
  return isAbsolute(inside) || inside.split(sep)[0] === '..'
    ? undefined
    : inside.replaceAll(sep, '/')
}
