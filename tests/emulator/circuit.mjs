// What is wired to the chip: multiplexers with their sensors, switches, a buzzer and a chain of WS2812 pixels.

const [LOW, HIGH] = [0, 1];
const FIRST_CONVERTER_PIN = 26;
const LONGEST_ZERO_NANOS = 550;
const LATCH_NANOS = 50_000;

/** @typedef {{select: number[], inputs: number[], enable: number[], leds: number | null, buzzer: number | null}} Wiring GPIO numbers. */

export class Circuit {
  /** @type {number[]} By channel, in counts at 10 bits. */
  levels = [];
  /** @type {number[]} When each scan ended. */
  scans = [];
  /** @type {[number, string][]} When each frame's last bit left, and its bytes in hex. */
  frames = [];
  /** @type {Set<string>} Each shape of bit that was sent, as its nanoseconds high and low. */
  pulses = new Set();
  /** @type {number[]} When the buzzer's pin rose or fell. */
  swings = [];
  /** How often two multiplexers on one input were switched on together. */
  clashes = 0;
  /** @type {Record<number, boolean>} */
  #driven = {};
  /** @type {number[]} */
  #bits = [];
  #rose = 0;
  #fell = 0;
  #wiring;
  #mcu;
  #startMs = 0;

  /** @param {Wiring} wiring */
  constructor(wiring) {
    this.#wiring = wiring;
  }

  /**
   * @param {any} mcu
   * @param {number} startMs The time at which its clock read 0.
   */
  attach(mcu, startMs) {
    [this.#mcu, this.#startMs, this.#bits] = [mcu, startMs, []];
    const { select, enable, leds, buzzer } = this.#wiring;
    const convert = mcu.adc.onADCRead;
    mcu.adc.onADCRead = (input) => {
      mcu.adc.channelValues[input] = this.#sample(input);
      convert(input);
    };
    // The highest select line falls once in each round of the sixteen addresses. A shared input takes two rounds.
    mcu.gpio[enable[0] ?? select[3]].addListener((_, was) => was === HIGH && this.scans.push(this.#ms(mcu.clock.nanos)));
    for (const pin of enable) mcu.gpio[pin].addListener(() => (this.clashes += Number(enable.every(this.#isLow))));
    if (buzzer !== null) {
      mcu.gpio[buzzer].addListener(
        (is, was) => (is === HIGH || was === HIGH) && this.swings.push(this.#ms(mcu.clock.nanos)),
      );
    }
    if (leds !== null) mcu.gpio[leds].addListener((is, was) => this.#dataEdge(is, was));
    for (const pin of mcu.gpio) {
      if (![leds, buzzer, ...select, ...enable].includes(pin.index)) pin.addListener(() => this.#settle(pin));
    }
    this.drive(this.#driven);
  }

  /** @param {Record<number, boolean>} driven The pins that are held high or low. The rest follow their pulls. */
  drive(driven) {
    this.#driven = driven;
    for (const pin of this.#mcu.gpio) this.#settle(pin);
  }

  /** Ends the frame if the data line has been low for long enough. */
  latch() {
    if (!this.#bits.length || this.#mcu.clock.nanos - this.#fell < LATCH_NANOS) return;
    const bytes = Buffer.alloc(this.#bits.length >> 3);
    this.#bits.splice(0).forEach((bit, n) => (bytes[n >> 3] |= bit << (7 - (n % 8))));
    this.frames.push([this.#ms(this.#fell), bytes.toString("hex")]);
  }

  /** @param {any} pin */
  #settle(pin) {
    const level = this.#driven[pin.index] ?? pin.pullupEnabled;
    if (level !== pin.rawInputValue) pin.setInputValue(level);
  }

  /** @param {number} pin One that is not driven counts as high, for its resistor. */
  #isLow = (pin) => this.#mcu.gpio[pin].value === LOW;

  /** @param {number} input */
  #sample(input) {
    const { select, inputs, enable } = this.#wiring;
    let channel = 16 * inputs.indexOf(FIRST_CONVERTER_PIN + input);
    if (enable.length && FIRST_CONVERTER_PIN + input === inputs.at(-1)) {
      if (!enable.some(this.#isLow)) return 0;
      channel += 16 * enable.findIndex(this.#isLow);
    }
    select.forEach((pin, bit) => (channel += Number(this.#mcu.gpio[pin].value === HIGH) << bit));
    return Math.max(0, Math.min(4095, Math.floor(4 * (this.levels[channel] ?? 0) + 2)));
  }

  /**
   * @param {number} is
   * @param {number} was
   */
  #dataEdge(is, was) {
    if (is === HIGH) {
      this.latch();
      if (this.#bits.length) {
        this.pulses.add(`${this.#fell - this.#rose} ${this.#mcu.clock.nanos - this.#fell}`);
      }
      this.#rose = this.#mcu.clock.nanos;
    } else if (was === HIGH) {
      this.#fell = this.#mcu.clock.nanos;
      this.#bits.push(Number(this.#fell - this.#rose > LONGEST_ZERO_NANOS));
    }
  }

  /** @param {number} nanos */
  #ms(nanos) {
    return this.#startMs + nanos / 1e6;
  }
}
