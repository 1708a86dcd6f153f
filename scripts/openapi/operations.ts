import { z } from 'zod'
import { chatListQuerySchema } from '../../lib/http/chats.ts'
import { cancelQuerySchema } from '../../lib/http/chat.ts'
import { file, operation, type Resources, unchanged } from './operation.ts'
import { admin, people } from './people.ts'
import { runs } from './runs.ts'

const events = 'text/event-stream'

function components(path: string, name: string, what: string): Resources {
  const query = z.object({ compile: z.enum(['true', 'false']).default('true') })
  return {
    [path]: { GET: operation(`list${name}s`, `List the ${what}s`, 'ComponentList', { query }) },
    [`${path}/:type`]: {
      GET: {
        id: `get${name}`,
        summary: `Get one ${what}, compiled`,
        headers: ['If-None-Match'],
        outcomes: { 200: { description: 'Its code or error', json: 'Component' }, 304: unchanged },
      },
    },
  }
}

const chatting: Resources = {
  '/api/chat': {
    POST: {
      id: 'sendMessage',
      summary: 'Answer a `message`, or the last of `messages`',
      body: 'ChatRequest',
      outcomes: {
        200: {
          description:
            'A UI message stream, or with `stream: false`, the message. See `X-Chat-Id`.',
          json: 'Message',
          type: events,
        },
      },
    },
  },
  '/api/chat/:id/stream': {
    GET: {
      id: 'followAnswer',
      summary: 'Replay and follow the answer in progress',
      headers: ['Last-Event-ID'],
      outcomes: {
        200: { description: 'A UI message stream', type: events },
        204: { description: 'No answer is in progress' },
      },
    },
  },
  '/api/chat/:id/cancel': {
    POST: operation('cancelRun', "Stop the chat's run", 'Cancellation', {
      query: cancelQuerySchema,
    }),
  },
  '/api/chats': {
    GET: operation('listChats', 'List or search chats', 'ChatList', { query: chatListQuerySchema }),
  },
  '/api/chats/:id': {
    GET: {
      id: 'getChat',
      summary: 'Get a chat and its messages',
      headers: ['If-None-Match'],
      outcomes: { 200: { description: 'Done', json: 'Chat' }, 304: unchanged },
    },
    PATCH: operation('changeChat', 'Rename, or select a branch', 'Chat', { body: 'ChatChange' }),
    DELETE: {
      id: 'deleteChat',
      summary: 'Delete a chat',
      outcomes: { 204: { description: 'Deleted' } },
    },
  },
  '/api/chats/:id/artifacts': {
    POST: operation('editArtifact', 'Store an edit of an artifact', 'ArtifactEdit', {
      body: 'ArtifactEditRequest',
    }),
  },
  '/api/runs/:id': { GET: operation('getRun', "Get a run's status, trace and usage", 'Run') },
  '/api/files': {
    POST: operation('uploadFile', 'Upload a file', 'Upload', { body: 'UploadRequest', form: true }),
  },
  '/api/files/data/*': { GET: file('getDataFile', 'data/') },
  '/api/files/output/*': { GET: file('getOutputFile', 'output/') },
  '/api/files/indexed/*': { GET: file('getIndexedFile', 'another folder that was indexed') },
  '/api/health': { GET: operation('getHealth', 'Check readiness', 'Health', { open: true }) },
}

const page: Resources = {
  '/api/config': { GET: operation('getConfig', 'Get workflows and page settings', 'Config') },
  '/api/session': {
    POST: {
      id: 'startSession',
      summary: 'Trade the API key for a cookie',
      body: 'SessionRequest',
      open: true,
      outcomes: { 204: { description: 'The cookie is set' } },
    },
  },
  ...components('/api/components', 'Component', 'custom component'),
  ...components('/api/layout', 'LayoutSection', 'layout section'),
  '/api/preview': {
    GET: {
      id: 'getPreviewFrame',
      summary: 'Get the frame in which the canvas runs code',
      outcomes: { 200: { description: 'The frame', type: 'text/html' } },
    },
    POST: operation('compilePreview', 'Compile a preview', 'Preview', { body: 'PreviewRequest' }),
  },
  '/api/chat/config/llamacloud': {
    GET: operation('listLlamaCloudIndexes', 'List projects and indexes', 'LlamaCloudSelector'),
  },
  '/api/dev/files/workflow': {
    GET: operation('getWorkflowFile', 'Read the workflow file, in dev mode', 'WorkflowFile'),
    PUT: operation('saveWorkflowFile', 'Save and reload it, in dev mode', 'WorkflowFile', {
      body: 'WorkflowChange',
    }),
  },
}

const integrations: Resources = {
  '/v1/models': { GET: operation('listModels', 'List workflows as OpenAI models', 'ModelList') },
  '/v1/models/:model': { GET: operation('getModel', 'Get one workflow as a model', 'Model') },
  '/v1/chat/completions': {
    POST: {
      id: 'createChatCompletion',
      summary: 'Run a workflow as an OpenAI model',
      body: 'CompletionRequest',
      outcomes: {
        200: {
          description: 'The completion, or with `stream: true`, a `CompletionChunk` per event',
          json: 'Completion',
          type: events,
        },
      },
    },
  },
  '/v1/responses': {
    POST: {
      id: 'createResponse',
      summary: "Run a workflow through OpenAI's Responses API",
      body: 'ResponseRequest',
      outcomes: {
        200: {
          description: 'The response, or with `stream: true`, its events',
          json: 'Response',
          type: events,
        },
      },
    },
  },
  '/mcp': {
    POST: {
      id: 'sendMcpMessage',
      summary: 'Call workflows as MCP tools, over Streamable HTTP',
      body: 'JsonRpcMessage',
      outcomes: {
        200: { description: 'JSON-RPC messages', type: events },
        202: { description: 'A notification was accepted' },
        400: { description: 'A JSON-RPC error, or a refusal', type: 'application/json' },
        406: { description: 'Accept JSON and event streams', type: 'application/json' },
        415: { description: 'Send JSON', type: 'application/json' },
      },
    },
  },
}

/** By tag, and then by the router's own patterns. */
export const operations: Record<string, Resources> = {
  chatting,
  runs,
  people,
  admin,
  page,
  integrations,
}
