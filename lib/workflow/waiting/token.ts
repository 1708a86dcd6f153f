import { createHmac, timingSafeEqual } from 'node:crypto'
import { digest, digestLength } from '../digest.ts'

// A token is the run's address, a digest of the event's name, a digest of the call that asked for
// it, and a signature. So it need not be stored, and a repeated call gets the same one.

const signatureLength = 22
const callLength = 2 * digestLength

export interface Signer {
  readonly address: string
  readonly secret: string
}

export function makeToken(eventName: string, call: string, signer: Signer): string {
  return sign(signer.address + digest(eventName) + digest(call), signer.secret)
}

/** The token that the same call would have got in another run. */
export function readdress(token: string, { address, secret }: Signer): string {
  return sign(address + callOf(token), secret)
}

/** The `address` of the run that a token claims to be from. Check it with `isGenuineToken`. */
export function addressOfToken(token: string): string {
  return token.slice(0, -callLength - signatureLength)
}

/** Whether the run with this `secret` made the token. */
export function isGenuineToken(token: string, secret: string): boolean {
  const given = Buffer.from(token)
  const expected = Buffer.from(sign(token.slice(0, -signatureLength), secret))
  return given.length === expected.length && timingSafeEqual(given, expected)
}

export function isTokenFor(token: string, eventName: string): boolean {
  return callOf(token).startsWith(digest(eventName))
}

export function toUrl(token: string, basePath = ''): string {
  return `${basePath}/api/events/${token}`
}

export function toToken(urlOrToken: string): string {
  return urlOrToken.slice(urlOrToken.lastIndexOf('/') + 1)
}

function callOf(token: string): string {
  return token.slice(-callLength - signatureLength, -signatureLength)
}

function sign(text: string, secret: string): string {
  const signature = createHmac('sha256', secret).update(text).digest('base64url')
  return text + signature.slice(0, signatureLength)
}
