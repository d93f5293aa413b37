// Ties each word to its outline, and takes an image that is chosen, dropped or pasted.
"use strict";

document.addEventListener("mouseover", ({ target }) => {
  for (const lit of document.querySelectorAll(".lit")) lit.classList.remove("lit");
  if (!target.matches(".word, .words path")) return;
  const twins = [".word", ".words path"].map((kind) => [...document.querySelectorAll(kind)]);
  const position = Math.max(...twins.map((all) => all.indexOf(target)));
  for (const all of twins) all[position]?.classList.add("lit");
});

const upload = document.getElementById("upload");

function sendImage(files) {
  if (!files.length) return;
  const { megabytes } = upload.dataset;
  if (files.length > 1) return toast("Try one image at a time.");
  if (files[0].size > megabytes * 1e6) return toast(`The file is over the limit of ${megabytes} MB.`);
  upload.files = files;
  upload.form.requestSubmit();
}

if (upload) {
  const showDragging = (event) => {
    event.preventDefault();
    document.body.classList.toggle("dragging", event.type === "dragover");
  };
  for (const type of ["dragover", "dragleave", "drop"]) document.addEventListener(type, showDragging);
  document.addEventListener("drop", ({ dataTransfer }) => sendImage(dataTransfer.files));
  document.addEventListener("paste", ({ clipboardData }) => sendImage(clipboardData.files));
  upload.addEventListener("change", () => sendImage(upload.files));
}
