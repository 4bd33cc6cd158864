const DT = 0.001;

class Body {
  /** @param {number} orbit @param {number} speed @param {number} mass */
  constructor(orbit, speed, mass) {
    this.x = orbit;
    this.y = 0;
    this.z = orbit / 50;
    this.vx = 0;
    this.vy = speed;
    this.vz = 0;
    this.mass = mass;
  }
}

/** @type {(bodies: Body[]) => void} */
function advance(bodies) {
  for (let i = 0; i < bodies.length; i++) {
    const a = bodies[i];
    for (let j = i + 1; j < bodies.length; j++) {
      const b = bodies[j];
      const dx = a.x - b.x, dy = a.y - b.y, dz = a.z - b.z;
      const squared = dx * dx + dy * dy + dz * dz;
      const pull = DT / (squared * Math.sqrt(squared));
      a.vx -= dx * b.mass * pull;
      a.vy -= dy * b.mass * pull;
      a.vz -= dz * b.mass * pull;
      b.vx += dx * a.mass * pull;
      b.vy += dy * a.mass * pull;
      b.vz += dz * a.mass * pull;
    }
  }
  for (let i = 0; i < bodies.length; i++) {
    const body = bodies[i];
    body.x += DT * body.vx;
    body.y += DT * body.vy;
    body.z += DT * body.vz;
  }
}

const [count, steps] = process.argv.slice(2).map(Number);
const bodies = [new Body(0, 0, 1)];
for (let i = 1; i < count; i++) bodies.push(new Body(i, 1 / Math.sqrt(i), 0.00001));
for (let step = 0; step < steps; step++) advance(bodies);
for (const { x, y } of bodies) console.log(`${x.toFixed(6)} ${y.toFixed(6)}`);
