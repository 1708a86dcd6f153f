import { logger } from '../core/log.ts'
import type { DocumentAccess } from '../rag/indexing/app-index.ts'
import type { User } from './caller.ts'

/** The groups that are let in, or a function that says whether a user is. It must not be async. */
export type AccessRule<Person = User> =
  | readonly string[]
  // As a method, a rule for a richer user still fits where any user is expected.
  | { allows(user: Person): boolean | undefined }['allows']

export interface AccessRules<Person = User> {
  /** By path below `data/`. A document follows the rule of its longest matching prefix. */
  documents?: Record<string, AccessRule<Person>>
  workflows?: Record<string, AccessRule<Person>>
  /** Who manages documents and sees usage. It lets them read nothing more. */
  admins?: AccessRule<Person>
}

/** No rule admits someone who is not signed in, and one that throws admits nobody. */
export function admits(rule: AccessRule, user: User | null): boolean {
  if (!user) return false
  try {
    if (typeof rule !== 'function') {
      return Array.isArray(user.groups) && user.groups.some((group) => rule.includes(group))
    }
    const verdict: unknown = rule(user)
    if (!verdict || verdict === true) return verdict === true
    if (verdict instanceof Promise) verdict.catch(() => {})
    // An empty list and a promise are both truthy.
    throw new Error('An access rule must give true or false, and must not be async.')
  } catch (err) {
    logger().error({ err }, 'An access rule failed, so it denies')
    return false
  }
}

/** An application's rules. They are applied anew for each request and each start of a run. */
export class Access {
  readonly #rules: AccessRules

  constructor(rules: AccessRules = {}) {
    this.#rules = rules
  }

  isAdmin(user: User | null): boolean {
    return admits(this.#rules.admins ?? [], user)
  }

  mayUse(user: User | null, workflow: string): boolean {
    const { workflows = {} } = this.#rules
    return !Object.hasOwn(workflows, workflow) || admits(workflows[workflow]!, user)
  }

  /** Whether any document or workflow is closed to them. */
  restricts(user: User | null): boolean {
    const { documents = {}, workflows = {} } = this.#rules
    return [documents, workflows].flatMap(Object.values).some((rule) => !admits(rule, user))
  }

  /** For the scope's `mayRead`, which every way to a document obeys. */
  documentsOf(user: User | null): DocumentAccess {
    const rules = Object.entries(this.#rules.documents ?? {})
    return rules.map(([prefix, rule]) => ({ prefix, allowed: admits(rule, user) }))
  }
}
