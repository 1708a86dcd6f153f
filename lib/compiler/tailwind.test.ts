import { describe, expect, it } from 'vitest'
import { generateCss } from './tailwind.ts'

const scope = ':where([data-flowhost-scope=s1])'

describe('generateCss', () => {
  it('puts every utility under the scope, and repeats nothing of the page', async () => {
    const css = await generateCss('<p className="hidden md:flex" />', { scope: 's1' })
    expect(css).toBe(
      `@layer utilities{${scope} .hidden{display:none}@media(width>=48rem){${scope} .md\\:flex{display:flex}}}\n`,
    )
  })

  it("knows the page's tokens and its dark mode", async () => {
    const css = await generateCss('"bg-card dark:text-primary"', { scope: 's1' })
    expect(css).toContain('background-color:var(--card)')
    expect(css).toMatch(/\.dark\\:text-primary:where\(\.dark,\.dark \*\)\{color:var\(--primary\)/)
  })

  it('brings the colours and keyframes that the page does not use itself', async () => {
    const css = await generateCss('"bg-fuchsia-700 animate-bounce w-[137px]"', { scope: 's1' })
    expect(css).toMatch(/var\(--color-fuchsia-700, ?oklch\(/)
    expect(css).toContain('@keyframes bounce')
    expect(css).toContain('width:137px')
  })

  it("keeps one sheet's classes out of the next", async () => {
    await generateCss('"underline"', { scope: 's1' })
    expect(await generateCss('"italic"', { scope: 's1' })).not.toContain('underline')
  })

  it('gives a whole sheet when there is no scope', async () => {
    const css = await generateCss('"p-7"')
    expect(css).toContain('box-sizing:border-box')
    expect(css).toContain('--primary:')
    expect(css).toContain('.p-7{')
    expect(css).not.toContain('flowhost-scope')
  })
})
