// A developer's own keys and databases must never be reached by a test. The service tests find
// theirs under TEST_ names instead.
for (const name of ['QDRANT_URL', 'QDRANT_API_KEY']) {
  if (process.env[name]) process.env[`TEST_${name}`] ??= process.env[name]
}

for (const name of [
  'OPENAI_API_KEY',
  'OPENAI_BASE_URL',
  'OPENAI_API',
  'ANTHROPIC_API_KEY',
  'ANTHROPIC_BASE_URL',
  'GEMINI_API_KEY',
  'GOOGLE_GEMINI_BASE_URL',
  'MODEL',
  'MODEL_CALLS_TOOLS',
  'MODEL_CONTEXT_WINDOW',
  'REASONING_EFFORT',
  'EMBEDDING_MODEL',
  'OCR_LANGUAGES',
  'QDRANT_URL',
  'QDRANT_API_KEY',
  'QDRANT_COLLECTION',
  'DATABASE_URL',
  'FLOWHOST_API_KEY',
  'FLOWHOST_ADMIN_GROUPS',
  'OIDC_ISSUER',
  'OIDC_CLIENT_ID',
  'OIDC_CLIENT_SECRET',
  'LLAMA_CLOUD_API_KEY',
  'PORT',
  'HOST',
]) {
  delete process.env[name]
}

process.env.LOG_LEVEL ??= 'silent'
