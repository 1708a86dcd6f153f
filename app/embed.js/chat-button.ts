export interface ButtonOptions {
  title: string
  locale: string
  openLabel: string
  closeLabel: string
  fill: string
  onFill: string
}

/**
 * Runs on another site, to which it is sent as source text: it may use nothing outside itself.
 * It writes no markup and no `<style>`, which that site's security policy may forbid.
 */
export function addChatButton(options: ButtonOptions): void {
  const script = document.currentScript as HTMLScriptElement
  const address = script.src.replace(/\/embed\.js([?#].*)?$/, '')
  const { position, label = options.openLabel } = script.dataset
  const side = position === 'left' || position === 'right' ? position : 'inset-inline-end'

  const sheet = new CSSStyleSheet()
  sheet.replaceSync(`
    button, iframe { position: fixed; ${side}: 16px; z-index: 2147483000; box-sizing: border-box }
    button {
      bottom: 16px; width: 56px; height: 56px; padding: 15px; border: 0; border-radius: 50%;
      background: ${options.fill}; color: ${options.onFill}; cursor: pointer;
      box-shadow: 0 4px 16px #0004; outline-offset: 3px;
    }
    svg { display: block; fill: none; stroke: currentColor; stroke-width: 2; stroke-linecap: round; stroke-linejoin: round }
    iframe {
      bottom: 84px; width: min(420px, 100vw - 32px); height: min(680px, 100dvh - 100px);
      border: 1px solid #8884; border-radius: 16px; background: Canvas; box-shadow: 0 8px 40px #0003;
    }
    @media print { button, iframe { display: none } }`)

  const svg = 'http://www.w3.org/2000/svg'
  const button = document.createElement('button')
  const icon = button.appendChild(document.createElementNS(svg, 'svg'))
  const shape = icon.appendChild(document.createElementNS(svg, 'path'))
  icon.setAttribute('viewBox', '0 0 24 24')
  icon.setAttribute('aria-hidden', 'true')
  const frame = document.createElement('iframe')
  frame.title = options.title
  frame.allow = 'clipboard-write'

  function show(isOpen: boolean): void {
    frame.hidden = !isOpen
    button.title = isOpen ? options.closeLabel : label
    button.setAttribute('aria-label', button.title)
    button.setAttribute('aria-expanded', String(isOpen))
    shape.setAttribute(
      'd',
      isOpen ? 'M6 6l12 12M18 6L6 18' : 'M6 4h12q3 0 3 3v7q0 3-3 3H8l-5 4V7q0-3 3-3z',
    )
    if (!isOpen) return
    // The chat loads when it is first opened, and then stays, with whatever is typed in it.
    if (!frame.isConnected) button.before(Object.assign(frame, { src: address }))
    frame.focus()
  }
  button.addEventListener('click', () => show(Boolean(frame.hidden)))
  show(false)

  // A shadow root keeps the site's styles and ours apart.
  const host = document.createElement('flowhost-chat')
  host.lang = options.locale
  const root = host.attachShadow({ mode: 'open' })
  root.adoptedStyleSheets = [sheet]
  root.append(button)
  const mount = (): void => {
    if (!document.querySelector(host.localName)) document.body.append(host)
  }
  if (document.body) mount()
  else addEventListener('DOMContentLoaded', mount)
}
