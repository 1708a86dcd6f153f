import { renderRuns } from '../../rendering/render-runs.ts'

// How an equation is written on one line, whichever format it was stored in. A NUL marks the edge
// of a structure until `finished` sees its neighbours, so that 2¾ does not read as 23/4.

/** Brackets a term unless it is one number or name, or is in brackets already. */
function grouped(term: string): string {
  const core = finished(term)
  const isOne = /^([\p{N}.]*|[∂d]?\p{L}\p{M}*\p{No}*|\p{L}{3,}|\([^()]*\))$/u.test(core)
  return isOne ? core : `(${core})`
}

export function fraction(numerator: string, denominator: string): string {
  return `\0${grouped(numerator)}/${grouped(denominator)}\0`
}

export function scripted(base: string, lower = '', upper = ''): string {
  const core = finished(base)
  const scripts =
    renderRuns([{ text: finished(lower), position: 'subscript' }]) +
    renderRuns([{ text: finished(upper), position: 'superscript' }])
  const isCompound = /.[+−/=-]./.test(core) && !/^[([{|].*[)\]}|]$/.test(core)
  return `${isCompound ? `(${core})` : core}${scripts}${/[\p{L}\p{Nd}]$/u.test(scripts) ? '\0' : ''}`
}

export function root(radicand: string, degree = ''): string {
  return `${degree.trim() && `\0${scripted('', '', degree)}`}√${grouped(radicand)}\0`
}

export function overlined(term: string): string {
  return term.replace(/[\p{L}\p{N}]/gu, '$&\u0305')
}

export function matrix(rows: string[][]): string {
  return `[${rows.map((row) => row.map(finished).join(', ')).join('; ')}]`
}

/** The equation, with a space wherever the edge of a structure would run into its neighbour. */
export function finished(equation: string): string {
  return equation
    .replace(/(?<=[\p{L}\p{N})])\0+(?=[\p{L}\p{N}(√])/gu, ' ')
    .replace(/[\0\u2061-\u2064\u200b]/g, '')
    .replace(/[\u{1d400}-\u{1d7ff}]/gu, (letter) => letter.normalize('NFKC'))
    .replace(/\s+/g, ' ')
    .trim()
}
