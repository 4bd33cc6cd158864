// The pages of examples/http_server.axle, on each runtime's own server. Usage: http_server.mjs PORT
const HOST = "127.0.0.1";
const TYPE = "text/plain; charset=utf-8";
const HELLO = "Hello from hotframe\n";
const MISSING = "There is no such page\n";

/** @type {(port: number) => void} */
const announce = (port) => console.log(`listening on ${HOST}, port ${port}`);

/** @type {(port: number) => void} */
function serveOnBun(port) {
  const found = { headers: { "Content-Type": TYPE } };
  const server = Bun.serve({
    hostname: HOST,
    port,
    development: false,
    // Handlers, not fixed responses, so that the program runs for each request as the others do.
    routes: {
      "/": () => new Response(HELLO, found),
      "/echo": async (request) => new Response(await request.bytes(), found),
    },
    fetch: () => new Response(MISSING, { ...found, status: 404 }),
  });
  announce(server.port);
}

/** @type {(response: import("node:http").ServerResponse, status: number, body: string | Buffer) => void} */
function reply(response, status, body) {
  response.sendDate = false;
  response.writeHead(status, ["Content-Type", TYPE, "Content-Length", Buffer.byteLength(body)]).end(body);
}

/** @type {(port: number) => Promise<void>} */
async function serveOnNode(port) {
  const { createServer } = await import("node:http");
  const server = createServer(async (request, response) => {
    const [path] = request.url.split("?", 1);
    if (path === "/") reply(response, 200, HELLO);
    else if (path === "/echo") reply(response, 200, Buffer.concat(await request.toArray()));
    else reply(response, 404, MISSING);
  });
  server.listen(port, HOST, () => announce(server.address().port));
}

(process.versions.bun ? serveOnBun : serveOnNode)(Number(process.argv[2]));
