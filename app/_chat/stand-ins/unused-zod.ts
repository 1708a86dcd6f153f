/**
 * Stands in for `zod/v4` in the browser, through an alias in next.config.mjs.
 *
 * The AI SDK builds schemas for all its features as it loads. They would be a sixth of the page's
 * JavaScript, and the page runs none of them, since it has a transport of its own.
 * Imports of plain `zod` are not affected.
 */

function refuse(): never {
  throw new Error('To use "zod/v4" in the browser, remove its alias from next.config.mjs.')
}

/** Lets a schema be declared, and fails if one is used. */
export const z: unknown = new Proxy(() => {}, {
  get: (_target, name) => (/parse/i.test(String(name)) ? refuse : z),
  apply: () => z,
})

export { refuse as safeParseAsync, refuse as toJSONSchema }
