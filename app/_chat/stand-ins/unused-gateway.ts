/**
 * Stands in for `@ai-sdk/gateway` in the browser, through an alias in next.config.mjs. The AI SDK
 * sets up this model provider as it loads, and with it all of zod. The page never calls a model.
 */

function refuse(): never {
  throw new Error('To use the AI gateway in the browser, remove its alias from next.config.mjs.')
}

export {
  refuse as createGateway,
  refuse as gateway,
  refuse as GatewayAuthenticationError,
  refuse as GatewayError,
}
