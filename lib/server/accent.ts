import { type Colord, colord, extend } from 'colord'
import a11y from 'colord/plugins/a11y'
import names from 'colord/plugins/names'

extend([a11y, names])

/** Per theme of `app/globals.css`, `--muted`: of the surfaces that carry links, it has the least contrast. */
const surfaces = { light: '#f3f4f3', dark: '#242827' }

/** What WCAG asks of text, and of shapes. */
const contrasts = { text: 4.5, shape: 3 }

export interface AccentColours {
  /** For buttons. In the light theme it is the accent itself. */
  fill: string
  onFill: string
  /** For links and focus rings: the accent, as much darker or lighter as it takes to be read. */
  text: string
}

export function isColour(text: string): boolean {
  return colord(text).isValid() && colord(text).alpha() === 1
}

export function accentColours(accent: string, theme: keyof typeof surfaces): AccentColours {
  function withContrast(least: number): Colord {
    let colour = colord(accent)
    while (colour.contrast(surfaces[theme]) < least) {
      colour = colord(colour.lighten(theme === 'dark' ? 0.02 : -0.02).toHex())
    }
    return colour
  }
  const fill = theme === 'dark' ? withContrast(contrasts.shape) : colord(accent)
  return {
    fill: fill.toHex(),
    onFill: fill.contrast('#ffffff') >= contrasts.text ? '#ffffff' : '#000000',
    text: withContrast(contrasts.text).toHex(),
  }
}

/** The CSS that puts `accent` in the place of the page's own colour. */
export function accentStyle(accent: string): string {
  const variables = ({ fill, onFill, text }: AccentColours): string =>
    `--primary:${text};--primary-fill:${fill};--primary-foreground:${onFill}`
  const light = variables(accentColours(accent, 'light'))
  return `html:root{${light}}html:root.dark{${variables(accentColours(accent, 'dark'))}}`
}
