/** `units / 10^scale`. Binary fractions would make 0.1 + 0.2 come out wrong. */
export class Decimal {
  static readonly zero = new Decimal(0n, 0)
  readonly units: bigint
  readonly scale: number

  private constructor(units: bigint, scale: number) {
    this.units = units
    this.scale = scale
  }

  /** Reads a number as programs write it, such as `-1234.5` or `1e-7`. */
  static parse(text: string): Decimal | undefined {
    const match = /^([+-]?)(?=\.?\d)(\d*)(?:\.(\d*))?(?:e([+-]?\d{1,3}))?$/i.exec(text)
    if (!match) return undefined
    const [, sign, whole, fraction = '', exponent = '0'] = match
    const scale = fraction.length - Number(exponent)
    const units = BigInt(`${sign}${whole}${fraction}`)
    return scale < 0 ? new Decimal(units * 10n ** BigInt(-scale), 0) : new Decimal(units, scale)
  }

  plus(other: Decimal): Decimal {
    const scale = Math.max(this.scale, other.scale)
    return new Decimal(this.#unitsAt(scale) + other.#unitsAt(scale), scale)
  }

  /** Rounded to ten more places than this number has. */
  dividedBy(count: number): Decimal {
    const scale = this.scale + 10
    const half = BigInt(this.units < 0n ? -count : count) / 2n
    return new Decimal((this.#unitsAt(scale) + half) / BigInt(count), scale)
  }

  compare(other: Decimal): number {
    const scale = Math.max(this.scale, other.scale)
    return Math.sign(Number(this.#unitsAt(scale) - other.#unitsAt(scale)))
  }

  toString(): string {
    const digits = String(this.units < 0n ? -this.units : this.units).padStart(this.scale + 1, '0')
    const point = digits.length - this.scale
    const fraction = digits.slice(point).replace(/0+$/, '')
    return `${this.units < 0n ? '-' : ''}${digits.slice(0, point)}${fraction && `.${fraction}`}`
  }

  /** A number, or its digits if a number would lose some. */
  toJSON(): number | string {
    const text = this.toString()
    return String(Number(text)) === text ? Number(text) : text
  }

  #unitsAt(scale: number): bigint {
    return scale === this.scale ? this.units : this.units * 10n ** BigInt(scale - this.scale)
  }
}
