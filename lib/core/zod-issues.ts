import { z } from 'zod'

/** What zod 3, zod 4 and any Standard Schema say about one field. */
export interface Issue {
  readonly path?: readonly (PropertyKey | { readonly key: PropertyKey })[]
  readonly message: string
}

/** The first `limit` problems that a schema found, on one line, each with its field. */
export function describeIssues(
  { issues }: { readonly issues: readonly Issue[] },
  limit = 3,
): string {
  const described = issues.slice(0, limit).map(({ path = [], message }) => {
    const text = /[.?!]$/.test(message) ? message : `${message}.`
    return path.length > 0 ? `${z.core.toDotPath(path)}: ${text}` : text
  })
  return described.join(' ')
}
