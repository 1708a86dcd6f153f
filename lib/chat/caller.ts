import { FlowhostError } from '../core/error.ts'

/** The least that `auth` returns. */
export interface Identity {
  id: string
}

/** Someone who has signed in. Whatever else `auth` returns reaches the workflow factory too. */
export interface User extends Identity {
  name?: string | null
  email?: string | null
  /** What access rules go by. */
  groups?: readonly string[]
}

/** A user as a factory or a rule gets them, given what `auth` returns. */
export type SignedIn<Person> = Person & Omit<User, keyof Person>

/** Who is asking. */
export interface Caller {
  /** Recorded on the chats and uploads that this caller makes. */
  owner: string
  user: User | null
}

/** A caller with no identity, such as curl. */
export const nobody: Caller = { owner: '', user: null }

export function signedIn(user: User): Caller {
  return { owner: `user:${user.id}`, user }
}

export function visitor(id: string): Caller {
  return { owner: `visitor:${id}`, user: null }
}

/** How admins see an owner: a user's id, a schedule, a short name for a browser, or null for no one. */
export function userOf(owner: string): string | null {
  // All of a browser's id is its credential.
  if (owner.startsWith('visitor:')) return owner.slice(0, 16)
  return owner.replace(/^user:/, '') || null
}

/** Visitors also reach what has no owner, since dropping their cookie would get them there. */
export function reaches(caller: Caller, thing: { owner: string }): boolean {
  return thing.owner === caller.owner || (thing.owner === nobody.owner && caller.user === null)
}

/** Someone else's thing looks exactly like one that does not exist. */
export function owned<Thing extends { owner: string }>(
  caller: Caller,
  thing: Thing | undefined,
  kind: 'chat' | 'run' | 'upload',
): Thing {
  if (thing && reaches(caller, thing)) return thing
  throw new FlowhostError('not_found', `You have no ${kind} with that id.`)
}
