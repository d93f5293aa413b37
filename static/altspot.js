// Behaviour that pages ask for by data attributes, since the content security policy bars inline script.
"use strict";

const TOAST_MILLISECONDS = 5000;
let toastTimer;

function toast(text) {
  const box = document.getElementById("toast");
  box.textContent = text;
  clearTimeout(toastTimer);
  toastTimer = setTimeout(() => (box.textContent = ""), TOAST_MILLISECONDS);
}

async function copyText(source) {
  try {
    await navigator.clipboard.writeText(source.value ?? source.textContent);
    toast("Copied.");
  } catch {
    // Browsers keep the clipboard from pages on plain http.
    if (source.select) source.select();
    else getSelection().selectAllChildren(source);
    toast("Selected. Press Ctrl+C or ⌘C to copy it.");
  }
}

document.addEventListener("click", ({ target }) => {
  const { opens, copies } = target.closest("[data-opens], [data-copies]")?.dataset ?? {};
  if (opens) document.getElementById(opens).showModal();
  if (copies) copyText(document.getElementById(copies));
  if (target.closest("[data-closes]")) target.closest("dialog").close();
  for (const menu of document.querySelectorAll(".menu[open]")) {
    if (!menu.contains(target)) menu.open = false;
  }
});

document.addEventListener("keydown", ({ key }) => {
  if (key === "Escape") document.querySelector(".menu[open]")?.removeAttribute("open");
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-submits]")) target.form.requestSubmit();
});

// A slow form shows that it is working, and cannot be sent twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (event.defaultPrevented || !form.matches("[data-slow]")) return;
  if (form.ariaBusy) event.preventDefault();
  form.ariaBusy = "true";
});
addEventListener("pageshow", () => {
  for (const form of document.querySelectorAll("[data-slow]")) form.ariaBusy = null;
});

document.addEventListener("htmx:load", ({ target }) => {
  const style = { dateStyle: "medium", timeStyle: "short" };
  for (const time of target.querySelectorAll("time[datetime]")) {
    const local = new Date(time.dateTime).toLocaleString("en-GB", style);
    if ("local" in time.dataset) time.textContent = local;
    else time.title = local;
  }
  for (const dialog of target.querySelectorAll("dialog:has(.error):not([open])")) dialog.showModal();
  const tabs = target.querySelector(".tabs");
  const current = tabs?.querySelector("[aria-current]");
  if (current) tabs.scrollLeft = current.offsetLeft - tabs.clientWidth / 2;
});

document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (new URL(detail.xhr.responseURL).pathname === document.body.dataset.signIn) {
    detail.shouldSwap = false;
    location.reload();
  }
});
document.addEventListener("htmx:sendError", () => toast("The server cannot be reached."));
document.addEventListener("htmx:responseError", ({ detail }) =>
  toast(`That did not work (error ${detail.xhr.status}). Reload the page and try again.`),
);
document.addEventListener("toast", ({ detail }) => toast(detail.value));
