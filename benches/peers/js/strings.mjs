/** @type {(rows: number, round: number) => string} */
function build(rows, round) {
  const lines = [];
  for (let row = 0; row < rows; row++) lines.push(`item${row},${row * 7 + round},shelf ${row % 13}`);
  return lines.join("\n");
}

/** @type {(table: string) => number} */
function tally(table) {
  let total = 0;
  for (const line of table.split("\n")) {
    const fields = line.split(",");
    total += Number(fields[1]);
    if (fields[2].endsWith("7")) total += fields[0].toUpperCase().replaceAll("ITEM", "#").length;
  }
  return total;
}

const [rows, rounds] = process.argv.slice(2).map(Number);
let total = 0;
for (let round = 0; round < rounds; round++) total += tally(build(rows, round));
console.log(String(total));
