import { createHash, randomBytes } from 'node:crypto'
import type { ChatStore } from '../../db/chat-store.ts'
import type { Identity } from '../caller.ts'

export interface Session {
  user: Identity
  /** The issuer wants it back at sign-out. */
  idToken?: string
}

/** Sign-ins, kept in the store so that every instance knows them and signing out ends them. */
export class Sessions {
  readonly #store: ChatStore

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
}

function idOf(secret: string): string {
  return createHash('sha256').update(secret).digest('base64url')
}
