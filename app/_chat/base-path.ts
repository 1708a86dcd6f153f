export const basePath = globalThis.document?.documentElement.dataset.basePath ?? ''
