// A game in JavaScript whose guard is played by guard.yaml, through `bt serve`.
const { spawn } = require("node:child_process");
const path = require("node:path");
const readline = require("node:readline");

const server = spawn("bt", ["serve", path.join(__dirname, "guard.yaml")], { stdio: ["pipe", "pipe", "inherit"] });
const replies = readline.createInterface({ input: server.stdout })[Symbol.asyncIterator]();
server.on("error", (error) => stop(`Cannot start bt: ${error.message}`));

function stop(message) {
  console.error(message);
  process.exit(1);
}

// One line out, one line back.
async function ask(request) {
  server.stdin.write(JSON.stringify(request) + "\n");
  const { value, done } = await replies.next();
  const reply = done ? { error: "bt serve has stopped" } : JSON.parse(value);
  return reply.error ? stop(reply.error) : reply;
}

async function play() {
  let guard = 3, thief = 9, order = null, results = {};
  for (let now = 0; now < 20; now++) {
    const view = { thief_distance: thief === null ? null : Math.abs(thief - guard) };
    const plan = await ask({ agent: "guard", now, view, results });
    results = {};

    // Cancellations first, then commands.
    if (plan.cancelled.some((command) => command.id === order?.id)) order = null;
    for (order of plan.commands) console.log(`${now}: ${plan.says}`);
    if (!order) continue;

    const goal = order.name === "chase" ? thief : order.args.to;
    guard += Math.sign(goal - guard);
    if (guard === goal) {
      if (order.name === "chase") thief = null;
      results[order.id] = "done";
      order = null;
    }
  }
  console.log(thief === null ? "The thief was caught." : "The thief got away.");
  console.log((await ask({ agent: "guard", why: "Chase" })).why.text);
  server.stdin.end();
}

play();
