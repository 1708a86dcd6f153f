import { existsSync } from 'node:fs'
import { codeOf, FlowhostError, messageOf } from '../core/error.ts'
import { withoutSecrets } from '../core/log.ts'
import { storageUnavailable } from './database.ts'

/** Where Debian, Red Hat, and Alpine or macOS keep the authorities that the system trusts. */
const systemBundles = [
  '/etc/ssl/certs/ca-certificates.crt',
  '/etc/pki/tls/certs/ca-bundle.crt',
  '/etc/ssl/cert.pem',
]

const permissionDenied = '42501'
const untrusted = /^(SELF_SIGNED_CERT_IN_CHAIN|DEPTH_ZERO_SELF_SIGNED_CERT|UNABLE_TO_(VERIFY|GET)_)/

/**
 * The URL as `pg` needs it. Unlike in psql, `sslmode=require` verifies the server's certificate,
 * and that is spelled out here, because a later `pg` will stop doing so by itself.
 */
export function connectionString(url: string): string {
  if (!/^postgres(ql)?:\/\//.test(url)) {
    throw invalid('DATABASE_URL must start with postgres://. Unset it to keep chats in storage/.')
  }
  const [address, query] = url.split(/\?(.*)/s)
  const params = new URLSearchParams(query)
  const mode = params.get('sslmode')
  const authority = params.get('sslrootcert') ?? (mode ? process.env.PGSSLROOTCERT : undefined)
  if ((!mode && !authority) || mode === 'disable') return url

  const bundles = [process.env.SSL_CERT_FILE ?? '', ...systemBundles]
  const file = authority === 'system' ? bundles.find((path) => existsSync(path)) : authority
  if (file && !existsSync(file)) {
    throw invalid(`There is no file ${file}, which sslrootcert in DATABASE_URL names.`)
  }
  params.delete('sslrootcert')
  if (file) params.set('sslrootcert', file)
  if (mode === 'verify-ca' && file && authority !== 'system') params.set('uselibpqcompat', 'true')
  else if (mode !== 'no-verify' && !params.has('uselibpqcompat'))
    params.set('sslmode', 'verify-full')
  return `${address}?${params}`
}

export function unreachable(error: unknown): FlowhostError {
  const code = codeOf(error) ?? ''
  const reason = withoutSecrets(messageOf(error) || code || 'no answer').replace(/\.$/, '')
  return storageUnavailable(`${reason}. ${adviceFor(code)}`, error)
}

function adviceFor(code: string): string {
  if (untrusted.test(code)) {
    return "Flowhost verifies the server's certificate, also with sslmode=require. Name its authority by adding sslrootcert=<file> or sslrootcert=system to DATABASE_URL, or opt out with sslmode=no-verify."
  }
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID') {
    return 'Use a host name that the certificate holds, or check only its authority with sslmode=verify-ca&sslrootcert=<file> in DATABASE_URL.'
  }
  if (code === permissionDenied) {
    return 'Make the user in DATABASE_URL the owner of the database, or grant it CREATE on the schema.'
  }
  return 'Check PostgreSQL and DATABASE_URL.'
}

function invalid(message: string): FlowhostError {
  return new FlowhostError('invalid_setting', message)
}
