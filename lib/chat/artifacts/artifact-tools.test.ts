import { expect, it, onTestFinished } from 'vitest'
import { runChat } from '../../../test/chat-run.ts'
import { agent } from '../../agent/index.ts'
import { textWithSelection } from '../../protocol/artifact.ts'
import { type Script, scriptedModel } from '../../testing/scripted-model.ts'
import { testChat } from '../../testing/test-chat.ts'
import { artifactTools } from './artifact-tools.ts'
import { currentArtifacts } from './current-artifacts.ts'

const call = (name: string, args = {}) => ({ toolCalls: [{ name: `${name}_artifact`, args }] })
const write = (name: string, text: string) => call('write', { type: 'document', name, text })
const edit = (id: string, find: string, replace: string, name?: string) =>
  call('edit', { id, edits: [{ find, replace }], ...(name && { name }) })

function chatWith(script: Script) {
  const llm = scriptedModel(script)
  const chat = testChat({
    workflow: ({ messages }) => agent({ llm, tools: artifactTools({ messages }) }),
    suggestNextQuestions: false,
  })
  onTestFinished(() => chat.close())
  return { llm, chat }
}

it('lets an agent write, read, patch and rename, with one version for each answer', async () => {
  const { llm, chat } = chatWith([
    write('Note', 'Tea at five. Bring cake.'),
    write('Note', 'Another note.'),
    'Done',
    call('read'),
    edit('Note', 'five', 'six'),
    edit('document:Note', 'five', 'six'),
    edit('document:Note', 'cake', 'jam', 'Invitation'),
    call('read', { id: 'Invitation' }),
    'Done',
  ])
  await chat.send('Write two notes')
  const selection = { artifact_id: 'document:Note', text: 'five', before: 'Tea at ' }
  const answer = await chat.send([textWithSelection('Later', selection)])

  expect(llm.requests[4]?.prompt).toContain('"selectedByUser":"five"')
  expect(llm.requests[5]?.prompt).toContain('No artifact has the id')
  expect(llm.requests[8]?.prompt).toContain('\n\nTea at six. Bring jam.')
  expect(answer.data('artifact')).toHaveLength(1)
  expect(currentArtifacts(await chat.messages())).toMatchObject([
    { artifact_id: 'document:Note (2)', data: { content: 'Another note.' } },
    {
      artifact_id: 'document:Note',
      data: { title: 'Invitation', content: 'Tea at six. Bring jam.' },
    },
  ])
})

it('builds on its own patch after a crash, in a file that has no identity and CRLF', async () => {
  const data = { file_name: 'a.bat', language: 'bat', code: 'one\r\ntwo\r\nthree' }
  const parts = [{ type: 'data-artifact', data: { type: 'code', created_at: 1, data } }]
  const agentWith = (script: Script) =>
    agent({
      llm: scriptedModel(script),
      tools: artifactTools({ messages: [{ role: 'assistant', parts }] }),
    })
  const first = await runChat(agentWith([edit('a.bat', 'one\ntwo', '1\n2'), 'Done']), 'Go')
  const snapshot = first.snapshots.find((each) => JSON.stringify(each).includes('write_state'))!
  const second = await runChat(agentWith([edit('a.bat', 'three', '3'), 'Done']), { snapshot })
  expect(second.parts('data-artifact')).toMatchObject([
    { artifact_id: 'code:a.bat', data: { code: '1\r\n2\r\n3' } },
  ])
})
