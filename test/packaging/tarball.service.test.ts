// One pack, two installs and one Next build serve all these tests, so they run in order.
import { randomUUID } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { get } from 'node:http'
import { join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { describe, expect, it, onTestFinished } from 'vitest'
import type { Client } from '../client.ts'
import { startScriptedModel } from '../scripted-model.ts'
import { temporaryFolder } from '../temporary-folder.ts'
import { Program, run, startServer } from './program.ts'

const { TEST_QDRANT_URL, TEST_QDRANT_API_KEY = '' } = process.env
const repository = fileURLToPath(new URL('../..', import.meta.url))
const fixtures = fileURLToPath(new URL('fixtures', import.meta.url))
const project = temporaryFolder({ 'package.json': '{}' })
// Outside the project, whose node_modules would hide a dependency that is missing.
const ejected = temporaryFolder()
const packed = temporaryFolder()
const install = 'npm install --prefer-offline --no-audit --no-fund --engine-strict'
const timeout = 900_000
const pdfQuestion = 'How often should I water a raised bed?'

const read = (...path: string[]) => readFileSync(join(...path), 'utf8')
const edit = (file: string, from: string, to: string) =>
  writeFileSync(file, read(file).replace(from, to))

async function expectPageAndComponents(client: Client) {
  const page = await (await client.fetch('')).text()
  const script = /src="([^"]*\/_next\/static\/[^"]+)"/.exec(page)?.[1] ?? 'no script'
  expect((await fetch(new URL(script, client.url))).status).toBe(200)

  const compiled = [
    ...(await client.json('/api/components')),
    ...(await client.json('/api/layout')),
  ]
  expect(compiled.filter((each) => !each.code || !each.css)).toEqual([])
  expect(compiled.map(({ type }) => type)).toEqual(
    expect.arrayContaining(['search', 'save_digest', 'header']),
  )
  const code = `import { Button } from '@/components/ui/button'\nexport default () => <Button />`
  const preview = await client.send('POST', '/api/preview', { language: 'react', code })
  expect(preview.status, await preview.text()).toBe(200)
  expect((await client.fetch('/api/preview')).status).toBe(200)
}

async function expectPdfToBeCited(client: Client, body: object) {
  const ask = async () => (await client.ask({ message: pdfQuestion, ...body })).raw
  await expect.poll(ask, { timeout: 120_000 }).toContain('raised-bed-guide.pdf')
}

/** `fetch` cannot set a Host header. */
function statusOf(url: string, headers: Record<string, string>) {
  return new Promise((resolve, reject) => {
    get(url, { headers }, (response) => resolve(response.resume().statusCode)).on('error', reject)
  })
}

describe('the tarball', { timeout }, () => {
  let tarball = ''

  it('holds the built page and library, and no tests, caches or secrets', async () => {
    const { stdout } = await run(`npm pack --json --pack-destination "${packed}"`, repository)
    const [{ filename, files }] = JSON.parse(stdout)
    const paths: string[] = files.map(({ path }: { path: string }) => path)
    tarball = join(packed, filename)

    expect(paths).toEqual(expect.arrayContaining(['.next/BUILD_ID', 'dist/lib/index.d.ts']))
    const unwanted = /\.test[.-]|fixtures\/|\.map$|^\.next\/(cache|dev)|(^|\/)\.env$|^storage/
    expect(paths.filter((path) => unwanted.test(path))).toEqual([])
  })

  it('installs in under 750 MB, with no compiler and no peer conflict', async () => {
    const { output } = await run(`${install} --foreground-scripts "${tarball}"`, project)
    expect(output).not.toMatch(/ERESOLVE|peer|gyp|EBADENGINE|Building/)
    const megabytes = parseInt((await run('du -sm node_modules', project)).stdout)
    expect(megabytes).toBeLessThan(750)
  })

  it.each([
    ['a module', 'module', 'example.ts', 'await new'],
    ['CommonJS, as .mts', undefined, 'example.mts', 'await new'],
    ['CommonJS, without await', undefined, 'example.ts', 'new'],
  ])('runs the first example in %s', async (_, type, name, start) => {
    const manifest = read(project, 'package.json')
    const model = await startScriptedModel(() => 'A young llama.')
    onTestFinished(async () => {
      writeFileSync(join(project, 'package.json'), manifest)
      rmSync(join(project, name))
      await model.close()
    })
    writeFileSync(join(project, 'package.json'), JSON.stringify({ ...JSON.parse(manifest), type }))
    writeFileSync(
      join(project, name),
      read(fixtures, 'first-example.ts').replace('await new', start),
    )

    const env = { NODE_ENV: 'production', OPENAI_BASE_URL: model.url }
    const { client } = await startServer(`npx tsx ${name}`, project, { env })
    expect((await client.ask({ message: 'What is a cria?' })).text).toBe('A young llama.')
    expect((await client.fetch('/')).status).toBe(200)
  })

  it('serves its prebuilt page under a base path', async () => {
    const example = read(fixtures, 'first-example.ts').replace(
      'ChatServer({',
      "ChatServer({ basePath: '/help',",
    )
    writeFileSync(join(project, 'based.mts'), example)
    onTestFinished(() => rmSync(join(project, 'based.mts')))
    const { client } = await startServer('npx tsx based.mts', project, { basePath: '/help' })
    const script = /src="(\/help\/_next\/static\/[^"]+)"/.exec(
      await (await client.fetch('')).text(),
    )?.[1]
    expect((await fetch(new URL(script ?? 'no script', client.url))).status).toBe(200)
    expect(await client.json('/api/health')).toEqual({ status: 'ok' })
  })

  it('is mounted in a plain Next route, as the docs say', async () => {
    const site = join(project, 'site')
    const route = /```js\n(\/\/ app\/api[^]*?)```/.exec(read(repository, 'docs/mounting.md'))![1]!
    const config = { serverExternalPackages: ['flowhost'], turbopack: { root: project } }
    mkdirSync(join(site, 'app/api/[...path]'), { recursive: true })
    writeFileSync(join(site, 'app/api/[...path]/route.js'), route)
    writeFileSync(join(site, 'next.config.mjs'), `export default ${JSON.stringify(config)}`)
    const model = await startScriptedModel(() => 'A young llama.')
    onTestFinished(async () => (rmSync(site, { recursive: true }), await model.close()))

    const next = '../node_modules/.bin/next'
    await run(`${next} build`, site)
    expect(existsSync(join(site, 'storage'))).toBe(false)
    const env = { OPENAI_BASE_URL: model.url }
    const { client } = await startServer(`${next} start --hostname 127.0.0.1`, site, { env })
    expect((await client.ask({ id: 'chat', message: 'What is a cria?' })).text).toBe(
      'A young llama.',
    )
    expect(await client.texts('chat')).toHaveLength(2)
  })
})

describe('a scaffolded project', { timeout }, () => {
  it('passes the type checker, which knows the package', async () => {
    await run('npx flowhost init', project, { npm_config_prefer_offline: 'true' })
    const wrong = `import { ChatServer } from 'flowhost'\nnew ChatServer({ workflow: () => 1 })\n`
    writeFileSync(join(project, 'wrong.ts'), wrong)
    cpSync(join(fixtures, 'first-example.ts'), join(project, 'example.mts'))
    const check = new Program('npx tsc', project)
    await check.exited
    for (const name of ['wrong.ts', 'example.mts']) rmSync(join(project, name))
    expect(check.output.match(/^\S+(?=\(\d+,)/gm), check.output).toEqual(['wrong.ts'])
  })

  it('serves its page, components and PDF, and writes nothing in node_modules', async () => {
    // Root ignores permissions, so the times of change are compared as well.
    const listing = async () =>
      (await run(`find node_modules -printf '%p %C@\\n' | cksum`, project)).stdout
    await run('chmod -R a-w node_modules', project)
    onTestFinished(async () => void (await run('chmod -R u+w node_modules', project)))
    const before = await listing()

    const env = { NODE_ENV: 'production' }
    const { client, program } = await startServer('npm start', project, { env })
    await expectPdfToBeCited(client, {})
    await expectPageAndComponents(client)
    // Next keeps a cache of prerendered routes, which it might want to write to.
    const paths = ['/icon.svg', '/pdfjs/cmaps/78-H.bcmap', '/pdfjs/cmaps/none', '/nowhere']
    const responses = await Promise.all(paths.map((path) => client.fetch(path)))
    expect(responses.map(({ status }) => status)).toEqual([200, 200, 404, 404])
    await program.stop('SIGTERM')
    expect(await listing()).toBe(before)
  })

  it('applies an edit of its workflow under npm run dev', async () => {
    const { client } = await startServer('npm run dev', project)
    const { content, file_path } = await client.json('/api/dev/files/workflow')
    expect(file_path).toBe('src/app/workflow.ts')
    const changed = content.replace('No passage matches', 'Nothing found')
    await client.send('PUT', '/api/dev/files/workflow', { content: changed })
    expect((await client.ask({ message: 'quokka' })).text).toContain('Nothing found')
  })

  it('has the flowhost command', async () => {
    expect((await run('npx flowhost draw', project)).stdout).toMatch(/^flowchart TD[^]*"search"/)
    const found = await run(`npx flowhost search "${pdfQuestion}" --json`, project)
    const hits = JSON.parse(found.stdout)
    expect(hits[0].metadata.file_name).toBe('raised-bed-guide.pdf')
  })

  it.skipIf(!TEST_QDRANT_URL)('keeps its index in Qdrant when told to', async () => {
    const name = `packaging-${randomUUID()}`
    const collection = `${TEST_QDRANT_URL}/collections/${name}`
    const headers = { 'api-key': TEST_QDRANT_API_KEY }
    onTestFinished(async () => void (await fetch(collection, { method: 'DELETE', headers })))
    const env = {
      QDRANT_URL: TEST_QDRANT_URL,
      QDRANT_API_KEY: TEST_QDRANT_API_KEY,
      QDRANT_COLLECTION: name,
    }
    const { client } = await startServer('npm start', project, { env })
    await expectPdfToBeCited(client, {})
    expect((await fetch(collection, { headers })).status).toBe(200)
  })
})

describe('a project ejected from it', { timeout }, () => {
  const basePath = '/assistant'
  const start = (command: string) => startServer(command, ejected, { basePath })

  it('is written while the server has a run under way', async () => {
    cpSync(join(fixtures, 'project'), project, { recursive: true })
    writeFileSync(join(project, '.env'), `SIGNER=Ada\nNEXT_PUBLIC_BASE_PATH=${basePath}\n`)
    await run(`${install} ./packages/shout`, project)
    const { client } = await startServer('npm start', project, { env: { HOLD: '1' } })
    const greeting = await client.ask({ id: 'stored', workflow: 'greet', message: 'Bo' })
    expect(greeting.text).toBe('Hello BO, from Ada')
    const live = await client.open({ id: 'live', workflow: 'slow', message: 'Go' })
    await live.until(({ types }) => types.includes('data-event'))

    await run(`npm run eject -- "${ejected}"`, project)
    const { scripts, ...manifest } = JSON.parse(read(ejected, 'package.json'))
    expect(JSON.stringify(manifest)).not.toContain('"flowhost"')
  })

  it('builds without running the entry file or touching the store', async () => {
    await run(install, ejected)
    const store = async () => (await run('ls -lR --full-time storage loads.log', ejected)).stdout
    const before = await store()
    const { output } = await run('npm run build', ejected)
    expect(output).not.toMatch(/warn/i)
    expect(await store()).toBe(before)
  })

  it('finishes the live run before any request, and has the stored chats', async () => {
    const { client } = await start('npm start')
    await expect.poll(() => existsSync(join(ejected, 'finished.log'))).toBe(true)
    await expect.poll(() => client.texts('live')).toEqual(['Go', 'Finished'])
    expect(await client.texts('stored')).toEqual(['Bo', 'Hello BO, from Ada'])
    expect((await client.ask({ workflow: 'greet', message: 'Cy' })).text).toBe('Hello CY, from Ada')
    await expectPageAndComponents(client)

    const health = `${client.url}/api/health`
    expect(await statusOf(health, {})).toBe(200)
    expect(await statusOf(health, { host: 'rebound.example' })).toBe(403)
    expect((await client.fetch('/api/dev/files/workflow')).status).toBe(404)
  })

  it('ingests documents', async () => {
    cpSync(join(ejected, 'data/raised-bed-guide.pdf'), join(ejected, 'data/copy.pdf'))
    const { stdout } = await run('npm run --silent ingest -- --json', ejected)
    expect(JSON.parse(stdout)).toMatchObject({ indexed: 1, removed: 0, skipped: [] })
    rmSync(join(ejected, 'data/copy.pdf'))
    const { client } = await start('npm start')
    const upload = await client.upload(
      'new.pdf',
      readFileSync(join(ejected, 'data/raised-bed-guide.pdf')),
    )
    expect(await upload.json()).toEqual({
      id: expect.any(String),
      name: 'new.pdf',
      size: expect.any(Number),
      type: 'application/pdf',
      url: expect.any(String),
    })
    await expectPdfToBeCited(client, { workflow: 'scaffolded' })
  })

  it('passes the core browser tests', async () => {
    const { client } = await start('npm start')
    const results = temporaryFolder()
    const command = `npx playwright test --grep @core --output "${results}"`
    const { output } = await run(command, repository, { E2E_BASE_URL: client.url })
    expect(output).toMatch(/\d+ passed/)
  })

  it('passes lint and the type checker', async () => {
    await Promise.all([run('npm run lint', ejected), run('npm run typecheck', ejected)])
  })

  it('applies an edit under next dev, and keeps dev routes from other machines', async () => {
    const { client, program } = await start('npm run dev')
    const greeting = async () => (await client.ask({ workflow: 'greet', message: 'Di' })).text
    expect(await greeting()).toBe('Hello DI, from Ada')
    edit(join(ejected, 'app/api/chat/src/text/index.ts'), ', from', ', edited by')
    await expect.poll(greeting, { timeout: 120_000 }).toBe('Hello DI, edited by Ada')

    const editor = `${client.url}/api/dev/files/workflow`
    expect(await statusOf(editor, {})).toBe(200)
    const forged = {
      'x-flowhost-connection': '{"local":true}',
      'x-flowhost-application': 'fallback',
    }
    expect(await statusOf(editor, { ...forged, 'x-forwarded-for': '192.0.2.1' })).toBe(403)
    expect(program.output).not.toMatch(/"level":(40|50)/)
  })
})
