// These do not extend Error, which would record a stack trace at each throw.
class Refusal {
  /** @param {string} message */
  constructor(message) {
    this.message = message;
  }
}
class OutOfStock extends Refusal {}
class Declined extends Refusal {}

/** @type {(order: number) => number} */
function reserve(order) {
  if (order % 32 === 7) throw new OutOfStock(`no item ${order}`);
  return (order % 5) + 1;
}

/** @type {(order: number, quantity: number) => number} */
function charge(order, quantity) {
  if (order % 32 === 19) throw new Declined("card declined");
  return quantity * (order % 100);
}

/** @type {(order: number) => number} */
const place = (order) => charge(order, reserve(order)) + 3;

/** @type {(orders: number) => string} */
function trade(orders) {
  let takings = 0, complaints = 0, declined = 0;
  for (let order = 0; order < orders; order++) {
    try {
      takings += place(order);
    } catch (refusal) {
      if (refusal instanceof OutOfStock) complaints += refusal.message.length;
      else declined++;
    }
  }
  return `${takings} ${complaints} ${declined}`;
}

console.log(trade(Number(process.argv[2])));
