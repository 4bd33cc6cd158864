/** @type {(limit: number) => number} */
function countPrimes(limit) {
  const composite = new Uint8Array(limit + 1);
  const root = Math.floor(Math.sqrt(limit));
  let primes = 0;
  for (let n = 2; n <= limit; n++) {
    if (composite[n] !== 0) continue;
    primes++;
    // Larger squares would leave the range of small integers.
    if (n > root) continue;
    for (let multiple = n * n; multiple <= limit; multiple += n) composite[multiple] = 1;
  }
  return primes;
}

const [limit, rounds] = process.argv.slice(2).map(Number);
let total = 0;
for (let round = 0; round < rounds; round++) total += countPrimes(limit + round);
console.log(String(total));
