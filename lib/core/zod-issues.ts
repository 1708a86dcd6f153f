import { z } from 'zod'

/** The first few problems that zod found, on one line, each with the field that it is about. */
export function describeIssues(error: z.ZodError): string {
  const described = error.issues.slice(0, 3).map(({ path, message }) => {
    const text = message.replace(/\.$/, '')
    return path.length > 0 ? `${z.core.toDotPath(path)}: ${text}.` : `${text}.`
  })
  return described.join(' ')
}
