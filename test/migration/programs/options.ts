import { agent, LlamaIndexServer } from 'flowhost'

new LlamaIndexServer({
  workflow: () => agent({ tools: [] }),
  uiConfig: {
    enableFileUpload: true,
    componentsDir: 'components',
    layoutDir: 'sections',
    dev_mode: true,
  },
  suggestNextQuestions: false,
  llamaCloud: { outputDir: 'output/llamacloud', indexSelector: true },
  hostname: '127.0.0.1',
  port: 0,
  dev: false,
  quiet: true,
}).start()
