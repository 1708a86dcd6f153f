import { createHash, randomBytes } from 'node:crypto'
import { logger } from '../../core/log.ts'
import type { ChatStore } from '../../db/chat-store.ts'
import type { Caller, Identity } from '../caller.ts'

export interface Session {
  user: Identity
  /** The issuer wants it back at sign-out. */
  idToken?: string
}

const rememberedProfiles = 10_000

/** Sign-ins, kept in the store so that every instance knows them and signing out ends them. */
export class Sessions {
  readonly #store: ChatStore
  /** By owner, to save a write on each request. */
  readonly #savedProfiles = new Map<string, string>()

  constructor(store: ChatStore) {
    this.#store = store
  }

  /** Gives the secret for the cookie. */
  async start(session: Session, lifeMs: number): Promise<string> {
    const secret = randomBytes(32).toString('base64url')
    await this.#store.transaction(({ sessions }) =>
      sessions.create(idOf(secret), JSON.stringify(session), lifeMs),
    )
    return secret
  }

  async find(secret: string | undefined): Promise<Session | undefined> {
    const content = secret && (await this.#store.use(({ sessions }) => sessions.get(idOf(secret))))
    return content ? JSON.parse(content) : undefined
  }

  async end(secret: string | undefined): Promise<void> {
    if (secret) await this.#store.transaction(({ sessions }) => sessions.delete(idOf(secret)))
  }

  /** Keeps a user's name and groups for the admins, since an issuer's ids tell them nothing. It never rejects. */
  async note({ owner, user }: Caller): Promise<void> {
    const isText = (value: unknown): value is string => typeof value === 'string' && value !== ''
    const name = [user?.name, user?.email].find(isText)
    const profile = { name, groups: Array.isArray(user?.groups) ? user.groups.filter(isText) : [] }
    const text = JSON.stringify(profile)
    if (this.#savedProfiles.get(owner) === text) return
    try {
      await this.#store.transaction(({ sessions }) => sessions.saveProfile(owner, profile))
      if (this.#savedProfiles.size >= rememberedProfiles) this.#savedProfiles.clear()
      this.#savedProfiles.set(owner, text)
    } catch (err) {
      logger().warn({ err }, "Could not store a user's name")
    }
  }
}

function idOf(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url')
}
