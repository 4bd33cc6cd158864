// Absence and refusals are negative codes. Mixing undefined with numbers makes Bun several times slower.
/** @typedef {number} Outcome */
const UNKNOWN = -1;
const TOO_DEAR = -2;

/** @type {(item: number) => Outcome} */
const priceOf = (item) => (item % 11 === 0 ? UNKNOWN : item % 1000);

/** @type {(item: number) => Outcome} */
function discountOn(item) {
  const price = priceOf(item + 1);
  return price > 100 ? (price / 10) | 0 : 0;
}

/** @type {(item: number) => Outcome} */
function quote(item) {
  const price = priceOf(item);
  return price < 0 ? price : price * 2 - discountOn(item);
}

/** @type {(amount: Outcome) => Outcome} */
function approve(amount) {
  if (amount < 0) return amount;
  return amount > 1800 ? TOO_DEAR : amount + 5;
}

/** @type {(order: number) => Outcome} */
function bill(order) {
  const first = approve(quote(order));
  if (first < 0) return first;
  const second = approve(quote(order + 3));
  return second >= 0 ? first + second : second;
}

/** @type {(orders: number) => string} */
function trade(orders) {
  let takings = 0, unknown = 0;
  for (let order = 0; order < orders; order++) {
    const outcome = bill(order);
    if (outcome >= 0) takings += outcome;
    else if (outcome === UNKNOWN) unknown++;
  }
  return `${takings} ${unknown}`;
}

console.log(trade(Number(process.argv[2])));
