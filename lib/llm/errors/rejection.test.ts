import { expect, test } from 'vitest'
import { streamed } from '../../../test/model-call.ts'
import { modelForTest } from '../../../test/model-for-test.ts'

const gateway = (code: number, raw: string) => ({
  error: { code, message: 'Provider returned error', metadata: { raw } },
})

test.each([
  [
    400,
    [{ error: { code: 400, message: 'Unknown name "x"', status: 'INVALID_ARGUMENT' } }],
    'model_rejected_request',
    /request: Unknown name "x"$/,
  ],
  [
    400,
    [{ error: { message: 'API key not valid. Please pass a valid API key.' } }],
    'invalid_api_key',
    /OPENAI_API_KEY/,
  ],
  [
    429,
    [{ error: { message: 'Quota exceeded', details: [{ retryDelay: '90s' }] } }],
    'model_rate_limited',
    /in 90 s.*Quota exceeded/,
  ],
  [
    400,
    { object: 'error', message: 'Invalid model: m', type: 'invalid_model' },
    'model_not_found',
    /Invalid model: m/,
  ],
  [
    422,
    { object: 'error', message: { detail: [{ loc: ['body', 'x'], msg: 'Bad value' }] } },
    'model_rejected_request',
    /body\.x: Bad value$/,
  ],
  [
    400,
    gateway(400, '{"error":{"message":"prompt is too long: 9 tokens > 8 maximum"}}'),
    'context_length_exceeded',
    /too long/,
  ],
  [502, gateway(502, 'Upstream is restarting'), 'model_unavailable', /Upstream is restarting/],
  [200, gateway(402, 'Out of credits'), 'model_quota_exceeded', /Out of credits/],
  [
    400,
    { error: { message: 'Your credit balance is too low' } },
    'model_quota_exceeded',
    /billing/,
  ],
  [
    404,
    { error: { message: 'No endpoints found matching your data policy' } },
    'model_rejected_request',
    /data policy/,
  ],
  [
    404,
    { error: { message: 'No endpoints found that support tool use.' } },
    'model_rejected_request',
    /tool use/,
  ],
  [
    404,
    { error: { code: 'DeploymentNotFound', message: 'No such deployment' } },
    'model_not_found',
    /Check MODEL/,
  ],
  [
    422,
    { detail: [{ msg: 'Bad value', input: 'What is a context window? My API key is invalid.' }] },
    'model_rejected_request',
    /Bad value$/,
  ],
  [
    400,
    gateway(400, '{"error":{"message":"Bad call","failed_generation":"That model was not found"}}'),
    'model_rejected_request',
    /Bad call$/,
  ],
  [
    400,
    { error: { message: "'max_tokens' is too large. The maximum context length is 4096 tokens." } },
    'context_length_exceeded',
    /'max_tokens' is too large/,
  ],
  [404, { detail: 'Not Found' }, 'model_api_not_found', /OPENAI_BASE_URL/],
  [404, '<html>nginx</html>', 'model_api_not_found', /OPENAI_BASE_URL/],
  [500, { error: { message: 'Traceback in /srv/app.py' } }, 'model_unavailable', /log\.$/],
])('%i %j is %s', async (status, body, code, message) => {
  const { llm } = await modelForTest([{ status, body }], { maxRetries: 0 })
  await expect(streamed(llm)).rejects.toMatchObject({
    code,
    message: expect.stringMatching(message),
  })
})

test.each([
  ['maximum prompt length is 9000 but the request contains 9500 tokens', 9000],
  ['Range of input length should be [1, 9000]', 9000],
  ['the model is loaded with context length of only 9000 tokens', 9000],
  ['maximum context length is 9,000 tokens', 128_000],
  ['Please reduce the length of the messages or completion.', 128_000],
  ['prompt token count of 9500 exceeds the limit', 128_000],
])('%j is about size, and leaves a window of %i', async (error, window) => {
  const { llm } = await modelForTest([{ status: 400, error }])
  await expect(streamed(llm)).rejects.toMatchObject({ code: 'context_length_exceeded' })
  expect(llm.metadata.contextWindow).toBe(window)
})
