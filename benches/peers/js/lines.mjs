// Reading all at once and writing in blocks is several times faster than readline and console.log.
import { readFileSync, writeFileSync } from "node:fs";

/** @type {(input: string) => void} */
function addUp(input) {
  let total = 0, block = "";
  for (let from = 0, to; (to = input.indexOf("\n", from)) >= 0; from = to + 1) {
    const line = input.slice(from, to);
    total += Number(line);
    block += `${line} makes ${total}\n`;
    if (block.length > 65536) {
      writeFileSync(1, block);
      block = "";
    }
  }
  writeFileSync(1, block);
}

addUp(readFileSync(0, "utf8"));
