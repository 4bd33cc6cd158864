/** @type {(n: number, step: number) => Float64Array[]} */
function filled(n, step) {
  return Array.from({ length: n }, (_, i) => new Float64Array(n).map((_, j) => (i * step + j) % 17));
}

/** @type {(scales: Float64Array, b: Float64Array[]) => Float64Array} */
function multiplyRow(scales, b) {
  const n = scales.length;
  const row = new Float64Array(n);
  for (let k = 0; k < n; k++) {
    const scale = scales[k], other = b[k];
    for (let j = 0; j < n; j++) row[j] += scale * other[j];
  }
  return row;
}

const n = Number(process.argv[2]);
const b = filled(n, 5);
const product = filled(n, 3).map((row) => multiplyRow(row, b));
console.log(String(product.reduce((total, row) => row.reduce((sum, cell) => sum + cell, total), 0)));
