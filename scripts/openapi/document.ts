import { z } from 'zod'
import manifest from '../../package.json' with { type: 'json' }
import type { Operation, Outcome } from './operation.ts'
import { operations } from './operations.ts'
import { requestSchemas, responseSchemas } from './schemas.ts'

const uri = (name: string): string => `#/components/schemas/${name}`
const jsonOf = (name: string): object => ({ 'application/json': { schema: { $ref: uri(name) } } })

const fileForm = {
  'multipart/form-data': {
    schema: {
      type: 'object',
      properties: { file: { type: 'string', format: 'binary' } },
      required: ['file'],
    },
  },
}

export function openApiDocument(): object {
  const paths = Object.entries(operations).flatMap(([tag, resources]) =>
    Object.entries(resources).map(([pattern, methods]) => {
      const path = toPathTemplate(pattern)
      const described = Object.entries(methods).map(([method, operation]) => [
        method.toLowerCase(),
        describeOperation(path, tag, operation),
      ])
      return [path, Object.fromEntries(described)]
    }),
  )
  return {
    openapi: '3.1.0',
    info: { title: 'Flowhost', description: manifest.description, version: manifest.version },
    servers: [{ url: 'http://localhost:3000' }],
    // The key is needed only where FLOWHOST_API_KEY is set. With oidc(), it is the issuer's token.
    security: [{}, { apiKey: [] }],
    paths: Object.fromEntries(paths),
    components: {
      securitySchemes: { apiKey: { type: 'http', scheme: 'bearer' } },
      schemas: { ...convert(requestSchemas, 'input'), ...convert(responseSchemas, 'output') },
    },
  }
}

export function toPathTemplate(pattern: string): string {
  return pattern.replace(/:(\w+)/g, '{$1}').replace(/\*$/, '{path}')
}

function describeOperation(path: string, tag: string, operation: Operation): object {
  const { id, summary, body, bytes, form, open, outcomes } = operation
  const refusal: Outcome = {
    description: 'A refusal',
    json: path.startsWith('/v1/') ? 'OpenAIError' : 'Refusal',
  }
  const responses = Object.entries({ ...outcomes, default: refusal }).map(([status, outcome]) => [
    status,
    describeOutcome(outcome),
  ])
  const content = bytes ? { '*/*': {} } : body && { ...jsonOf(body), ...(form && fileForm) }
  return {
    operationId: id,
    summary,
    tags: [tag],
    security: open ? [] : undefined,
    parameters: parametersOf(path, operation),
    requestBody: content && { required: true, content },
    responses: Object.fromEntries(responses),
  }
}

function describeOutcome({ description, json, type }: Outcome): object {
  const content = { ...(json && jsonOf(json)), ...(type && { [type]: {} }) }
  return json || type ? { description, content } : { description }
}

function parametersOf(path: string, { query, headers = [] }: Operation): object[] {
  const text = { type: 'string' }
  const inPath = path.match(/(?<=\{)\w+/g) ?? []
  const { properties = {}, required = [] } = query ? z.toJSONSchema(query, { io: 'input' }) : {}
  return [
    ...inPath.map((name) => ({ name, in: 'path', required: true, schema: text })),
    ...Object.entries(properties).map(([name, schema]) => {
      return { name, in: 'query', required: required.includes(name) || undefined, schema }
    }),
    ...headers.map((name) => ({ name, in: 'header', schema: text })),
  ]
}

function convert(named: Record<string, z.ZodType>, io: 'input' | 'output'): object {
  const registry = z.registry<{ id: string }>()
  for (const [id, schema] of Object.entries(named)) registry.add(schema, { id })
  const { schemas } = z.toJSONSchema(registry, { io, uri })
  return Object.fromEntries(
    Object.entries(schemas).map(([name, { $schema, $id, ...schema }]) => [name, schema]),
  )
}
