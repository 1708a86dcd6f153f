/** A string in a source file. `start` and `end` enclose its text, without the quotes. */
export interface Literal {
  text: string
  start: number
  end: number
  /** Whether it names a module, as in `import`, `export … from` or `require()`. */
  isImport: boolean
}

// esbuild's own list of imports will not do: it has no positions, and drops imports of types.
const comment = String.raw`(?<![:\w])//.*|/\*[\s\S]*?\*/`
const importing = String.raw`(?<![.\w$])(?:from|import|(?:import|require)\s*\()\s*`
const quoted = String.raw`'(?:[^'\\\n]|\\.)*'|"(?:[^"\\\n]|\\.)*"|\x60[^\x60\n]*\x60`
const token = new RegExp(`${comment}|(${importing})?(${quoted})`, 'dg')
// An import statement is also sought by itself, in case a regular expression above it held a quote
// or the opening of a comment.
const statement = /^(?:import|(?:import |export |\} ).*?\bfrom)\s*('[^'\n]+'|"[^"\n]+")/dgm

export function isCode(path: string): boolean {
  return /\.[cm]?[jt]sx?$/.test(path)
}

/** The one-line strings of `code`, in order. */
export function literalsIn(code: string): Literal[] {
  const found = new Map<number, Literal>()
  const add = (span: [number, number] | undefined, isImport: boolean): void => {
    if (!span) return
    const [start, end] = [span[0] + 1, span[1] - 1]
    found.set(start, { text: code.slice(start, end), start, end, isImport })
  }
  for (const match of code.matchAll(token)) add(match.indices?.[2], match[1] !== undefined)
  for (const match of code.matchAll(statement)) add(match.indices?.[1], true)
  return [...found.values()].sort((a, b) => a.start - b.start)
}

/** `code` with other text in the strings for which `replace` gives one. */
export function replaceLiterals(
  code: string,
  replace: (literal: Literal) => string | undefined,
): string {
  return literalsIn(code).reduceRight((result, literal) => {
    const text = replace(literal)
    if (text === undefined) return result
    return result.slice(0, literal.start) + text + result.slice(literal.end)
  }, code)
}

/** `zod` for `zod/v4`, and nothing for a path or an alias. */
export function packageOf(specifier: string): string | undefined {
  return /^(?:@[\w.-]+\/)?\w[\w.-]*(?=\/|$)/.exec(specifier)?.[0]
}

export function importedPackages(code: string): string[] {
  return literalsIn(code).flatMap(({ text, isImport }) => (isImport && packageOf(text)) || [])
}
