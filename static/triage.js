// Triage by mouse and keyboard, in the list of findings and on one finding's page.
"use strict";

const REFUSED = 422;
const byId = (id) => document.getElementById(id);
const region = () => byId("triage");
const inList = "list" in region().dataset;
const rows = () => [...document.querySelectorAll("[data-finding]")];
const linkOf = (row) => byId(`finding-${row?.dataset.finding}`);
const tickOf = (row) => byId(`tick-${row?.dataset.finding}`);
const ticked = () => rows().filter((row) => tickOf(row)?.checked);
const cursor = () => (inList ? document.activeElement.closest("[data-finding]") : region());
const here = () => location.pathname + location.search;
const counted = (number) => `${number.toLocaleString("en-GB")} finding${number === 1 ? "" : "s"}`;

// Deciding

let requests = Promise.resolve(); // one after another, so that quick keys keep their order
let requestsWaiting = 0;
let asking; // the findings that an open dialog is about

function scopeOf(row) {
  const chosen = row ? [row] : ticked().length ? ticked() : [cursor()].filter(Boolean);
  const all = !row && byId("all-matching")?.checked;
  return {
    rows: chosen,
    count: all ? Number(region().dataset.total) : chosen.length,
    values: all
      ? { all_matching: "on", filters: location.search.slice(1) }
      : { finding: chosen.map((one) => one.dataset.finding) },
  };
}

function act(action, row) {
  if (action === "untick") return tick(rows(), false);
  if (!byId("deciding")) return;
  if (action === "undo") return send({ action });
  const scope = scopeOf(row);
  if (!scope.count) return toast("Move to a finding with j, or select some, first.");
  if (byId(action)) ask(byId(action), scope);
  else decide(action, scope);
}

function ask(dialog, scope) {
  asking = scope;
  const form = dialog.querySelector("form");
  const { note = "", assignee } = scope.count === 1 ? scope.rows[0].dataset : {};
  form.reset();
  if (dialog.id === "note") form.elements.text.value = note;
  if (dialog.id === "assign" && assignee) form.elements.assignee.value = assignee;
  dialog.querySelector("[data-scope]").textContent = counted(scope.count);
  dialog.showModal();
}

function decide(action, scope, fields = {}) {
  if (inList) {
    const ids = scope.rows.map((row) => row.dataset.finding);
    const isDecided = (row) => ids.includes(row.dataset.finding);
    const last = rows().findLastIndex(isDecided);
    const movesOn = action === "accept" || action === "dismiss";
    tick(rows().filter(isDecided), false);
    linkOf((movesOn && rows()[last + 1]) || rows()[last])?.focus();
  }
  send({ action, ...scope.values, ...fields });
}

function send(values) {
  const source = byId("deciding");
  requestsWaiting += 1;
  requests = requests
    .then(() => htmx.ajax("POST", source.dataset.url, { source, values, swap: "none" }))
    .finally(() => (requestsWaiting -= 1))
    .then(() => requestsWaiting || refresh())
    .catch(() => {}); // the page has already said that the server cannot be reached
}

function refresh() {
  const options = { source: byId("deciding"), target: "#triage", select: "#triage" };
  return htmx.ajax("GET", here(), { ...options, swap: "outerHTML" });
}

document.addEventListener("htmx:responseError", ({ detail: { xhr } }) => {
  if (xhr.status === REFUSED) toast(xhr.responseText);
});

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-action]");
  if (button) act(button.dataset.action, button.closest("[data-finding]"));
});

byId("deciding")?.addEventListener("submit", (event) => {
  event.preventDefault();
  const dialog = event.target.closest("dialog");
  dialog.close();
  decide(dialog.id, asking, Object.fromEntries(new FormData(event.target)));
});

// Selecting

function tick(some, state) {
  for (const box of some.map(tickOf)) if (box) box.checked = state;
  showSelection();
}

function showSelection() {
  if (!byId("bulk")) return;
  const count = ticked().length;
  const wholePage = count > 0 && count === rows().length;
  const total = Number(region().dataset.total);
  const header = byId("tick-page");
  if (header) Object.assign(header, { checked: wholePage, indeterminate: count > 0 && !wholePage });
  byId("bulk").hidden = !count;
  byId("widen").hidden = !wholePage || total <= count;
  if (byId("widen").hidden) byId("all-matching").checked = false;
  byId("ticked").textContent = `${counted(byId("all-matching").checked ? total : count)} selected`;
}

document.addEventListener("change", ({ target }) => {
  if (target.id === "tick-page") tick(rows(), target.checked);
  else if (target.id === "shortcuts-on") localStorage.shortcuts = target.checked ? "on" : "off";
  else showSelection();
});

// The list is drawn again after each decision. The selection and the place in it stay.

let before;

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (!inList || detail.target !== region()) return;
  // An answer for filters that have changed since it was asked for would show the wrong list.
  const { elt, path } = detail.requestConfig;
  if (elt === byId("deciding") && path !== here()) detail.shouldSwap = false;
  if (!detail.shouldSwap) return;
  before = { ticks: ticked().map((row) => tickOf(row).id), place: rows().indexOf(cursor()) };
});

document.addEventListener("htmx:afterSwap", () => {
  if (!before) return;
  for (const box of before.ticks.map(byId)) if (box) box.checked = true;
  if (before.place >= 0 && !cursor()) linkOf(rows()[before.place] ?? rows().at(-1))?.focus();
  before = undefined;
  showSelection();
  rememberList();
});

// A finding's page walks the list that it was opened from, as that list then stood.

function rememberList() {
  const links = rows().map((row) => linkOf(row).pathname);
  sessionStorage.findings = JSON.stringify({ address: here(), links });
}

function joinList() {
  const { address, links = [] } = JSON.parse(sessionStorage.findings ?? "{}");
  const place = links.indexOf(location.pathname);
  if (place < 0) return;
  byId("to-list").href = `${address}#finding-${region().dataset.finding}`;
  const steps = { "to-previous": links[place - 1], "to-next": links[place + 1] ?? byId("to-list").href };
  for (const [id, href] of Object.entries(steps)) {
    if (href) Object.assign(byId(id), { href, hidden: false });
  }
}

addEventListener("pageshow", ({ persisted }) => {
  if (inList && persisted && byId("deciding")) requests = requests.then(refresh).catch(() => {});
  if (inList) showSelection();
});
(inList ? rememberList : joinList)();

// Keys

function follow(selector) {
  requests.then(() => document.querySelector(`${selector}:not([hidden])`)?.click());
}

function move(step) {
  const all = rows();
  const next = cursor() ? all[all.indexOf(cursor()) + step] : all[0];
  if (next) linkOf(next).focus();
  else follow(`#triage [rel=${step > 0 ? "next" : "prev"}]`);
}

function toggle(some) {
  if (cursor()) tick(some, !tickOf(cursor())?.checked);
}

function switchOutlines() {
  const levels = [...document.getElementsByName("level")];
  levels[(levels.findIndex((level) => level.checked) + 1) % levels.length]?.click();
}

const ACTIONS = { a: "accept", d: "dismiss", r: "reopen", s: "assign", n: "note", u: "undo" };
const KEYS = inList
  ? {
      j: () => move(1),
      k: () => move(-1),
      o: () => cursor() && follow(`#${linkOf(cursor()).id}`),
      x: () => toggle([cursor()]),
      X: () => toggle([...(cursor()?.parentElement.children ?? [])]),
      "/": () => byId("filters").elements.q.focus(),
      Escape: () => act("untick"),
    }
  : {
      j: () => follow("#to-next"),
      k: () => follow("#to-previous"),
      l: () => follow("#to-list"),
      c: () => document.querySelector("[data-copies]")?.click(),
      e: () => byId("correct")?.showModal(),
      v: switchOutlines,
    };
KEYS["?"] = () => byId("keys").showModal();
for (const [key, action] of Object.entries(ACTIONS)) KEYS[key] = () => act(action);

byId("shortcuts-on").checked = localStorage.shortcuts !== "off";

document.addEventListener("keydown", (event) => {
  const { key, target, ctrlKey, metaKey, altKey, repeat } = event;
  if (document.querySelector("dialog[open]")) {
    const sends = target.matches("select") || (target.matches("textarea") && (ctrlKey || metaKey));
    if (key !== "Enter" || !sends) return;
    event.preventDefault();
    return target.form.requestSubmit();
  }
  const isTyping = target.matches("textarea, select, input:not([type=checkbox], [type=radio])");
  if (isTyping || ctrlKey || metaKey || altKey || !byId("shortcuts-on").checked) return;
  // A key that is held down may move, but must not decide on finding after finding.
  if (!Object.hasOwn(KEYS, key) || (repeat && key in ACTIONS)) return;
  event.preventDefault();
  KEYS[key]();
});
