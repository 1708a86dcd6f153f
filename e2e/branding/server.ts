import {
  artifactEvent,
  ChatServer,
  createWorkflow,
  getContext,
  startAgentEvent,
  stopAgentEvent,
} from 'flowhost'

function poster() {
  return createWorkflow().handle([startAgentEvent], () => {
    const data = { file_name: 'poster.html', language: 'html', code: '<h1>Sale</h1>' }
    getContext().sendEvent(
      artifactEvent.with({ type: 'data-artifact', data: { type: 'code', created_at: 1, data } }),
    )
    return stopAgentEvent.with({ result: 'Here is [the offer](https://shop.example).' })
  })
}

await new ChatServer({ workflow: poster, ...JSON.parse(process.env.OPTIONS!) }).start()
