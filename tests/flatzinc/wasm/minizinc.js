// Runs one of MiniZinc's WebAssembly builds, which can flatten a model but cannot start a solver.
//
//     node minizinc.js VERSION < requests.json > replies.json
//
// The build is a web worker. This plays the page: it posts each request of a JSON array to the
// worker, and prints the array of its replies. One process serves many, since starting takes seconds.
//
//     {"args": […], "files": {NAME: TEXT}, "outputFiles": [NAME]}  →  {"code", "stdout", "stderr", "outputFiles"}
//     {"readStdlibFiles": ["std/NAME"]}                            →  {"files": {"std/NAME": TEXT or null}}

import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname } from "node:path";
import process from "node:process";
import { json } from "node:stream/consumers";
import { setFlagsFromString } from "node:v8";
import { compileFunction } from "node:vm";

/**
 * Starts the build, and gives a function from a request to its reply.
 * @param {string} version
 * @returns {Promise<(request: object) => Promise<object>>}
 */
async function start(version) {
  const require = createRequire(import.meta.url);
  /** @type {(name: string) => string} */
  const path = (name) => require.resolve(`minizinc-${version}/${name}`);
  /** @type {(event: {data: object}) => Promise<void>} */
  let listener;
  /** @type {object[]} */
  const replies = [];
  const scope = {
    /** @type {(type: string, handler: typeof listener) => void} */
    addEventListener: (_type, handler) => void (listener = handler),
    /** @type {(reply: object) => void} */
    postMessage: (reply) => void replies.push(reply),
    require,
    __dirname: dirname(path("minizinc-worker.js")),
  };
  const source = readFileSync(path("minizinc-worker.js"), "utf8");
  compileFunction(source, Object.keys(scope))(...Object.values(scope));

  /** @type {(request: object) => Promise<object>} */
  const ask = async (request) => {
    await listener({ data: request });
    // After each reply, the worker also says that it is ready.
    const [reply] = replies.splice(0);
    if (!reply) throw new Error(`MiniZinc ${version} did not reply`);
    return reply;
  };
  await ask({ wasmURL: path("minizinc.wasm"), dataURL: path("minizinc.data") });
  return ask;
}

// Optimising the build's code takes longer than it saves on small models.
setFlagsFromString("--liftoff-only");
const ask = await start(process.argv[2]);
const replies = [];
for (const request of /** @type {object[]} */ (await json(process.stdin))) {
  replies.push(await ask(request));
}
// The build sets this to the status of its last run, which is in that run's reply.
process.exitCode = 0;
process.stdout.write(JSON.stringify(replies));
