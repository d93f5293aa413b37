// Sends a folder's paths with its files, and stops an upload that the server would cut off.
"use strict";

const upload = document.getElementById("upload");

upload.addEventListener("change", () => {
  const { photos, folder, paths } = upload.elements;
  const chosen = [...photos.files, ...folder.files];
  const megabytes = chosen.reduce((sum, file) => sum + file.size, 0) / 1e6;
  const { mostFiles, mostMegabytes } = upload.dataset;
  paths.value = JSON.stringify([...folder.files].map((file) => file.webkitRelativePath));
  let problem = "";
  if (chosen.length > mostFiles) problem = `That is over ${mostFiles} files: pack them as a ZIP.`;
  if (megabytes > mostMegabytes) problem = `That is over ${mostMegabytes} MB: send it in parts.`;
  photos.setCustomValidity(problem);
  photos.reportValidity();
});
