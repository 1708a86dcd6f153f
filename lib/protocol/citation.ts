/** Matches `[citation:<id>]`, capturing the id. */
export const citationPattern = /\[citation:\s?([^\s[\]]{1,200})\]/g
