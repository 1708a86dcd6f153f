import type { BuildFailure, Message } from 'esbuild'
import type { CodeProblem } from '../protocol/components.ts'

const mostProblems = 10
const longestLine = 200

/** What esbuild found wrong with the code. A failure of any other kind is thrown on. */
export function buildProblems(failure: unknown): CodeProblem[] {
  if (!isBuildFailure(failure)) throw failure
  return failure.errors.slice(0, mostProblems).map(toProblem)
}

/** The problems as a compiler prints them: `file:line:column: message`, then the line itself. */
export function describeProblems(problems: CodeProblem[]): string {
  return problems
    .map(({ message, file, line, column, lineText }) => {
      const place = [file, line, column].filter((part) => part !== undefined).join(':')
      const heading = place ? `${place}: ${message}` : message
      return lineText?.trim() ? `${heading}\n    ${lineText.trim()}` : heading
    })
    .join('\n')
}

export function isBuildFailure(failure: unknown): failure is BuildFailure {
  return failure instanceof Error && 'errors' in failure && Array.isArray(failure.errors)
}

function toProblem({ text, location }: Message): CodeProblem {
  if (!location) return { message: text }
  const { file, line, column, lineText } = location
  // esbuild counts bytes, and editors count characters.
  const before = Buffer.from(lineText).subarray(0, column).toString()
  return {
    message: text,
    file,
    line,
    column: before.length + 1,
    lineText: lineText.slice(0, longestLine),
  }
}
