import { cpSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import { expect, it, onTestFinished } from 'vitest'
import { startScriptedModel } from '../scripted-model.ts'
import { temporaryFolder } from '../temporary-folder.ts'
import { run, startServer } from './program.ts'

/** The path of another Node to install and run with. */
const node = process.env.TEST_NEWEST_NODE ?? process.execPath
const env = { PATH: dirname(node) + delimiter + process.env.PATH }
const checkout = fileURLToPath(new URL('../..', import.meta.url))

/** A repository with the checkout's files as they are now, committed or not. */
async function repositoryUrl() {
  const folder = temporaryFolder()
  await run('git init --quiet', folder)
  const git = `git --git-dir "${folder}/.git" -c user.name=Test -c user.email=test@example.com`
  await run(`${git} add --all && ${git} commit --quiet --no-gpg-sign --message Test`, checkout)
  return `git+${pathToFileURL(folder)}`
}

it('installs from a git URL, and serves a chat', { timeout: 900_000 }, async () => {
  const project = temporaryFolder({ 'package.json': '{ "type": "module" }' })
  cpSync(new URL('fixtures/first-example.ts', import.meta.url), join(project, 'index.ts'))
  const install = 'npm install --prefer-offline --no-audit --no-fund tsx zod'
  await run(`${install} ${await repositoryUrl()}`, project, env)

  const model = await startScriptedModel(() => 'A young llama.')
  onTestFinished(model.close)
  const { client, program } = await startServer('npx tsx index.ts', project, {
    env: { ...env, OPENAI_BASE_URL: model.url },
  })
  await client.ask({ id: 'chat', message: 'What is a cria?' })
  expect(await client.texts('chat')).toEqual(['What is a cria?', 'A young llama.'])
  const script = /src="(\/_next\/static\/[^"]+)"/.exec(await (await client.fetch('/')).text())
  expect((await client.fetch(script?.[1] ?? '/no-script')).status).toBe(200)

  // A running server would index the files too, and a search shows an index as far as it has got.
  await program.stop('SIGTERM')
  cpSync(join(checkout, 'data'), join(project, 'data'), { recursive: true })
  await run('npx flowhost ingest', project, env)
  const found = await run('npx flowhost search "water a raised bed" --json', project, env)
  expect(JSON.parse(found.stdout)[0].metadata.file_name).toBe('raised-bed-guide.pdf')
})
