// Users' text reaches the page only through textContent and attributes, never as markup.
"use strict";

const ROLES = {
  segment_on: "Segment on",
  describe_with: "Describe with",
  unused: "Leave out",
  id: "Id",
  weight: "Weight",
  compare_with: "Known groups",
  text: "Text to segment",
  customer: "Purchase: customer",
  date: "Purchase: date",
  amount: "Purchase: amount",
};
const SHARED_ROLES = ["segment_on", "describe_with", "unused"]; // the others fit one column each
const DOWNLOADS = {
  "report.html": "Report",
  "results.xlsx": "Workbook",
  "deck.pptx": "Slides",
  "assignments.csv": "Assignments",
  "assignments.parquet": "Assignments (Parquet)",
  "study.yaml": "Study",
  "model.json": "Model",
};
const VERDICTS = { natural: "natural", reproducible: "reproducible", unstable: "unstable" };

const $ = (selector) => document.querySelector(selector);
const roleMenus = () => [...document.querySelectorAll("#columns select")];
const openedId = () => location.hash.slice(1);

let file, guessed, timer;
let refreshes = 0;
const drawn = {}; // what each part last showed: drawing it again would lose the focus, or reload the report

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function changed(part, content) {
  const before = drawn[part];
  drawn[part] = JSON.stringify(content);
  return drawn[part] !== before;
}

async function call(method, path, body) {
  const headers = { Authorization: `Bearer ${sessionStorage.token}` };
  if (typeof body === "string") headers["Content-Type"] = "application/json";
  const response = await fetch(path, { method, headers, body }).catch(() => {
    throw new Error("The service does not answer. Start it again, and open the link that it prints.");
  });
  if (response.status === 401) throw new Error("This page's link is no longer valid. Open the one that the service printed.");
  const answer = await response.json().catch(() => null);
  if (!response.ok) throw new Error(answer?.detail ?? `The service failed (${response.status}). Its log has the details.`);
  return answer;
}

// One action at a time, so that a double click starts one run. Its fault is shown.
function action(work) {
  return async (event) => {
    event.preventDefault();
    if ($("main").ariaBusy === "true") return;
    $("main").ariaBusy = "true";
    $("#fault").textContent = "";
    try {
      await work(event);
    } catch (error) {
      $("#fault").textContent = error.message;
    }
    $("main").ariaBusy = "false";
  };
}

// A new study

function form(roles) {
  const lines = Object.entries(roles).map(([key, value]) => `${key}: ${JSON.stringify(value)}`);
  const parts = new FormData();
  parts.append("data", file);
  parts.append("study", [$("#settings").value, ...lines].join("\n"));
  parts.append("language", $("#language").value);
  return parts;
}

async function choose(chosen) {
  if (!chosen) return;
  const { megabytes } = document.body.dataset;
  if (chosen.size > megabytes * 1e6) throw new Error(`${chosen.name} is over the limit of ${megabytes} MB.`);
  [file, guessed, location.hash] = [chosen, null, ""];
  $("#chosen").textContent = file.name;
  $("#reading").textContent = "Reading the file…";
  $("#columns").hidden = true;
  $("#columns tbody").replaceChildren();
  try {
    guessed = await call("POST", "/roles", form({}));
  } finally {
    $("#choices").hidden = false;
    $("#reading").textContent = "";
  }
  if (guessed.roles.data) {
    $("#reading").textContent = `This is a matrix of ${guessed.roles.data.holds}, so its columns need no roles.`;
    return;
  }
  $("#reading").textContent = guessed.error ?? `${guessed.columns.length} columns. Their roles are guesses: check them, then run.`;
  $("#columns tbody").replaceChildren(...guessed.columns.map(columnRow));
  $("#columns").hidden = false;
}

function guessedRole(name) {
  const { transactions, text, ...roles } = guessed.roles;
  const columns = { ...roles, ...transactions, text: text?.column };
  const found = Object.keys(ROLES).find((role) => [columns[role]].flat().includes(name));
  return found ?? (text && !roles.describe_with ? "describe_with" : "unused");
}

function columnRow({ name, examples }) {
  const options = Object.entries(ROLES).map(([value, label]) => new Option(label, value));
  const menu = element("select", { name, ariaLabel: `Role of ${name}` }, ...options);
  menu.value = guessedRole(name);
  menu.onchange = () => (guessed.edited = true);
  const cells = [element("th", { scope: "row" }, name), element("td", {}, examples.join(" · ")), element("td", {}, menu)];
  return element("tr", {}, ...cells);
}

// Left as they are, the roles are guessed again by the run, exactly as on the command line.
function chosenRoles() {
  if (!guessed?.edited) return {};
  const roles = { describe_with: [] };
  for (const { name, value: role } of roleMenus()) {
    if (SHARED_ROLES.includes(role)) (roles[role] ??= []).push(name);
    else if (role in roles) throw new Error(`Both ${roles[role]} and ${name} have the role “${ROLES[role]}”. Keep one.`);
    else roles[role] = name;
  }
  const { unused, text, customer, date, amount, ...study } = roles;
  if (text) study.text = { column: text };
  if (customer || date || amount) study.transactions = { customer, date, amount };
  if (!study.segment_on && !study.text && !study.transactions) throw new Error("Give at least one column the role “Segment on”.");
  return study;
}

async function start() {
  const parts = form(chosenRoles());
  parts.append("k", $("#k").value);
  location.hash = (await call("POST", "/runs", parts)).id;
}

// The runs

function stateText({ state, step_text, summary }) {
  if (state === "done") return [`${summary.k} segments`, VERDICTS[summary.verdict]].filter(Boolean).join(" · ");
  return { queued: "Waiting for its turn", running: `${step_text}…`, failed: "Failed" }[state];
}

function drawList(runs) {
  const entries = runs.map((run) => [run.id, run.name, run.summary ? `${run.summary.k} segments` : run.state, run.created]);
  if (!changed("list", [entries, openedId()])) return;
  const focused = document.activeElement.closest("#runs a")?.hash;
  const links = entries.map(([id, name, state, created]) => {
    const time = new Date(created).toLocaleString([], { month: "short", day: "numeric", hour: "2-digit", minute: "2-digit" });
    return element("a", { href: `#${id}`, ariaCurrent: id === openedId() }, name, element("small", {}, `${state} · ${time}`));
  });
  $("#runs").replaceChildren(...links.map((link) => element("li", {}, link)));
  links.find((link) => link.hash === focused)?.focus();
  $("#no-runs").hidden = runs.length > 0;
  $("#home").ariaCurrent = !openedId();
}

const isUnfinished = (run) => ["queued", "running"].includes(run.state);

function drawRun(run) {
  $("#new").hidden = Boolean(run);
  $("#run").hidden = !run;
  if (!run || !changed("run", run)) return;
  $("#run h2").textContent = run.name;
  $("#state").textContent = stateText(run);
  $("#error").textContent = run.error ?? "";
  $("#progress").hidden = !isUnfinished(run);
  $("#again").hidden = isUnfinished(run);
  $("#delete").textContent = isUnfinished(run) ? "Cancel" : "Delete";
  $("#results").hidden = run.state !== "done";
  const item = (label, properties) => element("li", {}, element("a", properties, label));
  const download = (name) => item(DOWNLOADS[name] ? `↓ ${DOWNLOADS[name]}` : name, { href: run.files[name], download: "" });
  const report = run.files["report.html"];
  $("#downloads").replaceChildren(...Object.keys(DOWNLOADS).filter((name) => name in run.files).map(download));
  $("#other-files").replaceChildren(...Object.keys(run.files).filter((name) => !(name in DOWNLOADS)).map(download));
  $("#report").replaceChildren();
  if (!report) return;
  $("#downloads").prepend(item("Open the report in a new tab", { href: report, target: "_blank", rel: "noopener" }));
  $("#report").append(element("iframe", { title: "Report", sandbox: "allow-scripts allow-modals allow-downloads", src: report }));
}

async function refresh() {
  clearTimeout(timer);
  const mine = ++refreshes;
  try {
    const runs = await call("GET", "/runs");
    if (mine !== refreshes) return;
    drawList(runs);
    drawRun(runs.find((run) => run.id === openedId()));
    if (runs.some(isUnfinished)) timer = setTimeout(refresh, 400);
  } catch (error) {
    $("#fault").textContent = error.message;
  }
}

async function runAgain() {
  const changes = JSON.stringify({ k: $("#again-k").value || "auto" });
  location.hash = (await call("POST", `/runs/${openedId()}/again`, changes)).id;
}

async function remove() {
  if (!confirm("Remove this run and its uploaded data from the server?")) return;
  await call("DELETE", `/runs/${openedId()}`);
  location.hash = "";
}

const token = new URLSearchParams(location.search).get("token");
if (token) sessionStorage.token = token;
history.replaceState(null, "", document.body.dataset.address + location.hash);
$("#language").value = navigator.language.startsWith("ja") ? "ja" : "en";

$("#file").onchange = action(async ({ target }) => {
  const [chosen] = target.files;
  target.value = ""; // so that the same file can be chosen again, once it is corrected
  await choose(chosen);
});
$("#reread").onclick = action(() => choose(file));
// The language also says which legacy encoding to try first.
$("#language").onchange = (event) => {
  if (!guessed?.edited && /[^\0-\x7f]/.test($("#columns").textContent.replaceAll("·", ""))) $("#reread").onclick(event);
};
$("#new").onsubmit = action(start);
$("#again").onsubmit = action(runAgain);
$("#delete").onclick = action(remove);
ondragover = (event) => {
  event.preventDefault();
  document.body.classList.add("dragging");
};
ondragleave = () => document.body.classList.remove("dragging");
addEventListener("drop", ondragleave);
ondrop = action((event) => choose(event.dataTransfer.files[0]));
onhashchange = async () => {
  $("#fault").textContent = "";
  await refresh();
  $("main > :not([hidden]) h2").focus();
};
refresh();
