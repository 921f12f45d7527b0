// Usage: node lockstep.mjs FLASH WIRING. Answers each line of JSON with one, as machine.py expects.
// Time passes only when it is asked to.

import { readFileSync, writeFileSync } from "node:fs";
import { createInterface } from "node:readline";

import { Chip } from "./chip.mjs";
import { Circuit } from "./circuit.mjs";

const circuit = new Circuit(JSON.parse(process.argv[3]));
let chip = new Chip(readFileSync(process.argv[2]));
let startMs = 0;
circuit.attach(chip.mcu, startMs);

for await (const line of createInterface({ input: process.stdin })) {
  const { until, send, levels, driven, reset, save } = JSON.parse(line);
  circuit.levels = levels;
  circuit.drive(driven);
  for (const byte of Buffer.from(send, "hex")) chip.unread.push(byte);
  chip.runUntil(until - startMs);
  circuit.latch();
  if (save) writeFileSync(save, chip.flash);
  const answer = {
    said: Buffer.from(chip.said.splice(0)).toString("hex"),
    scans: circuit.scans.splice(0),
    frames: circuit.frames.splice(0),
    pulses: [...circuit.pulses],
    swings: circuit.swings.splice(0),
    clashes: circuit.clashes,
    backlog: chip.backlog,
    reset: chip.hasReset || Boolean(reset),
  };
  if (answer.reset) {
    [chip, startMs] = [new Chip(chip.flash), until];
    circuit.attach(chip.mcu, startMs);
  }
  console.log(JSON.stringify(answer));
}
