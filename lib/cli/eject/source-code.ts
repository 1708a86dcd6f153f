import type { Program } from '@babel/types'
import { messageOf } from '../../core/error.ts'
import { type Literal, literalsIn } from './literals.ts'
import { parseProgram, type Place, placesIn } from './syntax-tree.ts'

/** A source file, parsed. */
export interface SourceCode {
  text: string
  program: Program
  places: Place[]
  literals: Literal[]
  /** Why it could not be parsed. It then counts as holding nothing. */
  problem?: string
}

export function readCode(path: string, text: string): SourceCode {
  try {
    const program = parseProgram(path, text)
    const places = placesIn(program)
    return { text, program, places, literals: literalsIn(places) }
  } catch (error) {
    // A folder that is copied whole may hold samples or templates that were never meant to run.
    return { ...readCode(path, ''), text, problem: messageOf(error) }
  }
}

/** Replaces the text from `start` to `end`. */
export interface Edit {
  start: number
  end: number
  text: string
}

export function replacing({ node }: Place, text: string): Edit {
  return { start: node.start ?? 0, end: node.end ?? 0, text }
}

export function applyEdits(code: string, edits: Edit[]): string {
  return edits
    .toSorted((a, b) => b.start - a.start || b.end - a.end)
    .reduce(
      (result, { start, end, text }) => result.slice(0, start) + text + result.slice(end),
      code,
    )
}
