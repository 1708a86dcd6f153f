import { execFileSync } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { type AddressInfo, connect, createServer } from 'node:net'
import { join } from 'node:path'
import { TLSSocket } from 'node:tls'
import { expect, it, onTestFinished, vi } from 'vitest'
import '../../test/postgres-per-test.ts'
import { temporaryFolder } from '../../test/temporary-folder.ts'
import { openStore } from './chat-store.ts'

/** Puts TLS, with a certificate for `localhost` from a private authority, before the database. */
async function behindTls() {
  const folder = temporaryFolder()
  const [key, cert] = [join(folder, 'key.pem'), join(folder, 'authority.pem')]
  const subject = ['-subj', '/CN=localhost', '-addext', 'subjectAltName=DNS:localhost']
  const files = ['-keyout', key, '-out', cert]
  execFileSync('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject, ...files], {
    stdio: 'ignore',
  })

  const database = new URL(process.env.DATABASE_URL!)
  const front = createServer((client) => {
    client
      .on('error', () => {})
      .once('data', () => {
        client.write('S')
        const secure = new TLSSocket(client, {
          isServer: true,
          key: readFileSync(key),
          cert: readFileSync(cert),
        })
        const upstream = connect(Number(database.port), database.hostname)
        for (const socket of [secure, upstream]) socket.on('error', () => {})
        secure
          .on('close', () => upstream.destroy())
          .pipe(upstream)
          .pipe(secure)
      })
  })
  await once(front.listen(0, '127.0.0.1'), 'listening')
  onTestFinished(() => void front.close())

  async function open(settings: string, host = 'localhost') {
    const url = new URL(database)
    url.host = `${host}:${(front.address() as AddressInfo).port}`
    await (await openStore({ url: `${url}&${settings}` })).close()
  }
  return { open, authority: cert }
}

it('verifies the server, and says how to name its authority or opt out', async () => {
  const { open, authority } = await behindTls()
  await expect(open('sslmode=require')).rejects.toThrow(/sslrootcert=<file>.*sslmode=no-verify/)
  await expect(open('sslrootcert=system')).rejects.toThrow(/sslrootcert=<file>/)
  await expect(open('sslrootcert=missing.pem')).rejects.toThrow(/no file missing\.pem/)
  await open(`sslmode=require&sslrootcert=${authority}`)
  await open('sslmode=no-verify')

  onTestFinished(() => void vi.unstubAllEnvs())
  vi.stubEnv('SSL_CERT_FILE', authority)
  await open('sslmode=verify-full&sslrootcert=system')
})

it('checks the host name, unless only the authority is asked for', async () => {
  const { open, authority } = await behindTls()
  await expect(open(`sslmode=require&sslrootcert=${authority}`, '127.0.0.1')).rejects.toThrow(
    /verify-ca/,
  )
  await open(`sslmode=verify-ca&sslrootcert=${authority}`, '127.0.0.1')
})
