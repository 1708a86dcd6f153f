import type { ValidateFunction } from 'ajv'
import type { ZodType } from 'zod'
import { FlowhostError, messageOf } from '../core/error.ts'
import type { JsonObject } from '../core/json.ts'
import { describeIssues, type Issue } from '../core/zod-issues.ts'
import { isZodSchema, jsonSchemaOf } from '../llm/structured/json-schema.ts'
import type { Validation } from './types.ts'

export interface ArgumentSchema {
  jsonSchema: JsonObject
  validate(args: unknown): Promise<Validation<unknown>>
}

/** What a model is told about a tool's arguments, and the check that they must pass. */
export function argumentSchema(parameters: ZodType | object = {}): ArgumentSchema {
  if (!isZodSchema(parameters)) {
    const schema = parameters as JsonObject
    return { jsonSchema: forModel(schema), validate: (args) => validateJson(schema, args) }
  }
  return {
    jsonSchema: forModel(jsonSchemaOf(parameters)),
    async validate(args) {
      const parsed = await parameters.safeParseAsync(args)
      return parsed.success ? { input: parsed.data } : problemOf(parsed.error.issues)
    },
  }
}

/** A model can mend more problems in one go than a person would care to read. */
export function problemOf(issues: readonly Issue[]): { problem: string } {
  return { problem: describeIssues({ issues }, 10) }
}

/** OpenAI refuses a schema without `type` and `properties`, and Gemini one with `$schema`. */
function forModel({ $schema, ...schema }: JsonObject): JsonObject {
  return { type: 'object', properties: {}, ...schema }
}

export async function validateJson(
  schema: JsonObject,
  args: unknown,
): Promise<Validation<unknown>> {
  const validate = await validatorFor(schema)
  // Defaults are written into the value, which belongs to the conversation.
  const input = structuredClone(args)
  if (validate(input)) return { input }
  const issues = (validate.errors ?? []).map(({ instancePath, message = 'is invalid', params }) => {
    const detail = params.additionalProperty ?? params.allowedValues
    return {
      path: instancePath
        .split('/')
        .slice(1)
        .map((name) => (/^\d+$/.test(name) ? Number(name) : name)),
      message: detail === undefined ? message : `${message} (${JSON.stringify(detail)})`,
    }
  })
  return problemOf(issues)
}

const validators = new Map<string, Promise<ValidateFunction>>()
const keptValidators = 500

/** Keyed by text, because a workflow factory makes equal schemas for every request. */
export function validatorFor(schema: JsonObject): Promise<ValidateFunction> {
  const key = JSON.stringify(schema)
  if (!validators.has(key)) {
    if (validators.size >= keptValidators) validators.clear()
    validators.set(key, compile(schema))
  }
  return validators.get(key)!
}

async function compile({ $schema, ...schema }: JsonObject): Promise<ValidateFunction> {
  const [{ Ajv }, { Ajv2020 }, { fullFormats: formats }] = await Promise.all([
    import('ajv'),
    import('ajv/dist/2020.js'),
    import('ajv-formats/dist/formats.js'),
  ])
  // Many schemas name no draft, and only the old ones give `items` as a list.
  const isOldDraft = /draft-0\d/.test(String($schema)) || /"items":\[/.test(JSON.stringify(schema))
  const ajv = new (isOldDraft ? Ajv : Ajv2020)({
    formats,
    allErrors: true,
    useDefaults: true,
    strict: false,
    logger: false,
    meta: false,
    code: { regExp: Object.assign(lenientRegExp, { code: 'lenientRegExp' }) },
    validateSchema: false,
  })
  try {
    return ajv.compile({ type: 'object', ...schema })
  } catch (cause) {
    const message = `The tool's schema is not valid JSON Schema: ${messageOf(cause)}`
    throw new FlowhostError('invalid_tool', message, { cause })
  }
}

/** Patterns written for Python often hold escapes such as `\_`, which the `u` flag refuses. */
function lenientRegExp(pattern: string, flags: string): RegExp {
  try {
    return new RegExp(pattern, flags)
  } catch {
    return new RegExp(pattern)
  }
}
