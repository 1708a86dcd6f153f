import { report } from '../messages.ts'

function memoryStorage(): Storage {
  const items = new Map<string, string>()
  return {
    get length() {
      return items.size
    },
    key: (index) => [...items.keys()][index] ?? null,
    getItem: (key) => items.get(key) ?? null,
    setItem: (key, value) => void items.set(key, String(value)),
    removeItem: (key) => void items.delete(key),
    clear: () => items.clear(),
  }
}

/** Replaces what models often use and a sandbox refuses, or would let them misuse by accident. */
export function installStandIns(): void {
  for (const name of ['localStorage', 'sessionStorage']) {
    Object.defineProperty(window, name, { value: memoryStorage() })
  }
  window.alert = (message?: unknown) => report('alert', String(message ?? ''))

  // Chromium enforces the ban on WebRTC by ending the process, which the chat page may share.
  for (const name of ['RTCPeerConnection', 'webkitRTCPeerConnection']) {
    Reflect.deleteProperty(window, name)
  }

  // An `autoFocus` in a preview that has just opened must not take the keys from the message box.
  const { focus } = HTMLElement.prototype
  HTMLElement.prototype.focus = function (options) {
    if (document.hasFocus()) focus.call(this, options)
  }
}
